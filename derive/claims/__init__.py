"""Check every statement of the two sources, and the package's own code."""

from typing import Any

from derive.claims.claim import assess
from derive.claims.report import Report, Result
from derive.claims.statements import SECTIONS
from derive.claims.study import Study
from numeric.progress import progress
from numeric.reading import soil

__all__ = ["Report", "Result", "verify"]


def verify(data: Any = None, digits: int = 50) -> Report:
    """Prove the identities, evaluate the counterexamples, and test the rest on `data` or the soil data.

    >>> report = verify([[4, 0], [-2, 1], [-2, -1], [1, 3]], digits=20)
    >>> report.ok, report.results[0].source, report.results[0].status
    (True, 'paper (1)', 'proved')
    """
    study = Study(soil() if data is None else data, digits)
    results = []
    with progress(sum(map(len, SECTIONS.values())), "Checking") as advance:
        for section, claims in SECTIONS.items():
            for claim in claims:
                results.append(assess(claim, section, study))
                advance(1)
    return Report(study.n, study.p, study.digits, tuple(study.notes), tuple(results))
