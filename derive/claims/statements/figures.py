"""The paper's numerical study: the 20 single deletions from the soil data. Rows and k count from 1."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import combinations
from typing import Any

import mpmath
import numpy as np

import numeric
from derive.claims.cases import Estimate
from derive.claims.claim import Claim, Outcomes, Trial, require, short
from derive.claims.statements.gaps import all_disjoint
from derive.claims.study import Study
from numeric import bounds

ROWS = range(1, 21)
Measure = Callable[[Estimate], Any]
figure = partial(Claim, "paper", soil_only=True)


def _column(study: Study, measure: Measure, k: int, m: int) -> dict[int, Any]:
    return {row: measure(study.deletion((row - 1,)).estimates[k - 1, m]) for row in ROWS}


def _rounds_to(value: Any, printed: str) -> bool:
    last_place = mpmath.mpf(10) ** Decimal(printed).as_tuple().exponent
    return bool(abs(value - mpmath.mpf(printed)) <= last_place / 2)


def _confirmed(value: Any, printed: str, digits: int = 6) -> str:
    require(_rounds_to(value, printed), f"it is {short(value, digits)}")
    return short(value, digits)


def _worst(
    measure: Measure, k: int, m: int, row: int, printed: str, without: int = 0
) -> Callable[[Study], str]:
    """The largest value over the rows is this row's, and rounds as printed."""

    def evaluate(study: Study) -> str:
        column = _column(study, measure, k, m)
        worst = max(set(ROWS) - {without}, key=column.__getitem__)
        require(worst == row, f"the worst is row {worst}")
        return _confirmed(column[row], printed)

    return evaluate


def _at(measure: Measure, k: int, m: int, row: int, printed: str) -> Callable[[Study], str]:
    return lambda study: _confirmed(_column(study, measure, k, m)[row], printed)


def _every_row(margin: Measure, k: int, m: int = 0, without: int = 0) -> Callable[[Study], Outcomes]:
    return lambda study: [
        Trial(value / study.scale, f"row {row}")
        for row, value in _column(study, margin, k, m).items()
        if row != without
    ]


def _error(e: Estimate) -> Any:
    return e.error


def _sine(e: Estimate) -> Any:
    return e.sin


def _degrees(e: Estimate) -> Any:
    return mpmath.degrees(mpmath.asin(e.sin))


def _best_bound(e: Estimate) -> Any:
    return bounds.eigenvalue_error(e.eta, e.c)


def _errors(e: Estimate) -> list[Any]:
    """Of λ̃(1), q(0), λ̃(2) and q(1)."""
    q = [e.deletion.estimates[e.k, m].q for m in (0, 1)]
    return [abs(value - e.exact) for value in (e.series(1), q[0], e.series(2), q[1])]


def _eigenvalues(study: Study) -> str:
    printed = ["82.3082682765", "6.73890722776", "0.447833207867", "0.245516287899"]
    return ", ".join(_confirmed(*pair, digits=8) for pair in zip(study.eigenvalues, printed, strict=True))


def _highest(study: Study) -> str:
    column = _column(study, lambda e: e.exact, 1, 0)
    rows = sorted(sorted(ROWS, key=column.__getitem__)[-7:])
    require(rows == [3, 5, 10, 12, 14, 16, 20], f"they are {rows}")
    return ", ".join(map(str, rows))


def _row_16(study: Study) -> str:
    error = _column(study, _error, 1, 1)[16]
    require(not _rounds_to(error, "2.13e-13"), "it is as printed")
    return f"it is {short(error, 6)}"


def _bound_exceeded(study: Study) -> str:
    bound = _column(study, _best_bound, 2, 1)[8]
    require(bound > mpmath.mpf("1.025e-3"), f"row 8 has {short(bound)}")
    return f"row 8 has {short(bound)}, even with the exact gap"


def _disjoint_rows(study: Study) -> str:
    counts = [sum(_column(study, lambda e: not all_disjoint(e), 1, m).values()) for m in (0, 1)]
    require(counts == [7, 18], f"the counts are {counts}")
    return f"{counts[0]} and {counts[1]}"


def _worst_pair(study: Study) -> str:
    pairs = list(combinations(range(study.n), 2))
    exact = numeric.influence(study.table, pairs, components=1).eigenvalues
    worst = pairs[
        np.abs(exact - numeric.approximate(study.table, "q(1)", pairs, components=1).values).argmax()
    ]
    deletion = study.deletion(worst)
    require(worst == (3, 7), f"the worst is {deletion.where}")
    return _confirmed(deletion.estimates[0, 1].error, "0.0260")


CLAIMS = [
    Claim("derived", "The eigenvalues of S", example=_eigenvalues, soil_only=True),
    figure(
        "20λ₁/19 = 86.64028", example=lambda study: _confirmed(study.eigenvalues[0] * 20 / 19, "86.64028", 9)
    ),
    figure("Rows 3, 5, 10, 12, 14, 16, 20 leave the highest λ̃₁", example=_highest),
    figure("q₁(1) is worst at row 4, off by 1.76e-3", example=_worst(_error, 1, 1, 4, "1.76e-3")),
    figure(
        "At row 16, q₁(1) is off by 2.13e-13",
        example=_row_16,
        correction=Claim("derived", "It is off by 2.44e-13", example=_at(_error, 1, 1, 16, "2.44e-13")),
    ),
    figure(
        "λ̃₁(1) overestimates, and λ̃₁(2) underestimates",
        cases=_every_row(lambda e: min(e.series(1) - e.exact, e.exact - e.series(2)), 1),
    ),
    figure(
        "For k = 1, errors fall along λ̃(1), q(0), λ̃(2), q(1)",
        cases=_every_row(lambda e: min(-np.diff(_errors(e))), 1),
    ),
    figure("q₂(1) is worst at row 13, off by 7.69e-4", example=_worst(_error, 2, 1, 13, "7.69e-4")),
    figure("λ̃₂(1) overestimates", cases=_every_row(lambda e: e.series(1) - e.exact, 2)),
    figure(
        "For k = 2, q(1) is the best except at row 13",
        cases=_every_row(lambda e: min(_errors(e)[:3]) - e.error, 2, 1, without=13),
    ),
    figure(
        "Except at row 4, (12) bounds q₂(1) by 1.02e-3",
        example=_bound_exceeded,
        correction=Claim(
            "derived",
            "The errors stay below 1.02e-3; the bounds reach 2.1e-3",
            cases=_every_row(lambda e: mpmath.mpf("1.02e-3") - e.error, 2, 1),
            example=_worst(_best_bound, 2, 1, 8, "2.1e-3", without=4),
        ),
    ),
    figure("φ₁ turns most at row 4, by 2.85°", example=_worst(_degrees, 1, 0, 4, "2.85")),
    figure("There sin(φ̃₁, φ̃₁(1)) = 0.00494", example=_at(_sine, 1, 1, 4, "0.00494")),
    figure("φ₂ turns most at row 4, by a sine of 0.08114", example=_worst(_sine, 2, 0, 4, "0.08114")),
    figure("There sin(φ̃₂, φ̃₂(1)) = 0.01954", example=_at(_sine, 2, 1, 4, "0.01954")),
    Claim(
        "derived",
        "All intervals are disjoint at 7 rows (m = 0), 18 (m = 1)",
        example=_disjoint_rows,
        soil_only=True,
    ),
    Claim("derived", "Of the 190 pairs, q₁(1) is worst at 4, 8: 0.0260", example=_worst_pair, soil_only=True),
]
