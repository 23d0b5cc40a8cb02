"""The committed generated code and the float64 fronts, against `numeric.precise`."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import mpmath
import numpy as np

import numeric
from derive.claims.cases import ORDERS, generated
from derive.claims.claim import Claim, Outcomes, Trial, agreement, require
from derive.claims.statements.taylor import remainders
from derive.claims.study import Study
from derive.codegen import catalogue

GENERIC = [[5, 1, 2], [-4, 3, 1], [2, -3, 0], [-6, -1, -1], [1, 4, -2], [7, -2, 1], [-3, 0, 3]]
"""No term of a formula vanishes here, so a wrong sign shows whatever the user's data is like."""
FLOAT_RANGE = 1e250


def _generic(study: Study) -> list[Study]:
    return [Study(GENERIC, study.excerpt.digits)]


def _fresh(study: Study) -> str:
    files = catalogue.generated_code()
    stale = ", ".join(path.name for path in catalogue.stale(files))
    require(not stale, f"stale: {stale}; run `eigenshift generate`")
    return f"{len(files)} files generated anew and compared"


def _quotients(study: Study) -> Outcomes:
    for deletion in study.few_deletions:
        yield from (study.tie(k) for k in study.components if k not in study.simple)
        for module in deletion.modules if study.simple else ():
            for m in ORDERS:
                estimates = [deletion.estimates[k, m] for k in study.simple]
                for name, power, expected in (
                    (f"rayleigh_{m}", 1, [e.q for e in estimates]),
                    (f"residual_{m}", 2, [e.eta**2 for e in estimates]),
                ):
                    difference = deletion.run(module, name, deletion.eps, study.simple) - expected
                    yield agreement(difference / study.scale**power, f"{deletion.where}, in {module}.{name}")


def _kernels(study: Study) -> Outcomes:
    """The quotients from the sums t_a, on which `influence` runs."""
    deletion = study.deletions[0]
    squares, eigenvalues = deletion.scores[0] ** 2, study.eigenvalues
    for k in study.simple:
        gaps = np.delete(eigenvalues, k) - eigenvalues[k]
        known = {"lam": eigenvalues[k], "eps": deletion.eps, "a2": squares[k]}
        known |= {f"t{power}": mpmath.fsum(np.delete(squares, k) / gaps**power) for power in range(1, 5)}
        for m in (1, 2):
            kernel = getattr(generated("single"), f"rayleigh_{m}_from_sums")
            value = kernel(*(np.array([known[name]]) for name in signature(kernel).parameters))
            yield agreement(
                (value - deletion.estimates[k, m].q) / study.scale, f"k = {k + 1}, in {kernel.__name__}"
            )


def _in_float64(
    check: Callable[[Study, list[tuple[int, ...]], Any], Outcomes],
) -> Callable[[Study], Outcomes]:
    """Hand `check` the subsets and their exact eigenvalues, for the data as float64 holds it."""

    def cases(study: Study) -> Outcomes:
        if not 1 / FLOAT_RANGE < study.scale < FLOAT_RANGE:
            return ["with λ₁ at the limits of float64"]
        return check(study, [deletion.rows for deletion in study.deletions], study.rounded_eigenvalues)

    return cases


def _within(study: Study, values: Any, bound: Any, exact: Any, what: str) -> Outcomes:
    for row, deletion in enumerate(study.deletions):
        for k in study.components:
            if bound[row, k] == np.inf:
                yield "with no finite bound"
            else:
                margin = mpmath.mpf(bound[row, k]) - abs(exact[row, k] - values[row, k])
                yield Trial(margin / study.scale, f"{deletion.where}, k = {k + 1}, in {what}")


def _approximate(study: Study, subsets: list[tuple[int, ...]], exact: Any) -> Outcomes:
    for name in ("lambda(2)", "q(0)", "q(1)", "q(2)"):
        result = numeric.approximate(np.asarray(study.table, dtype=float), name, subsets)
        yield from _within(study, result.values, result.error_bound, exact, name)


def _gaps(study: Study, subsets: list[tuple[int, ...]], exact: Any) -> Outcomes:
    result = numeric.approximate(np.asarray(study.table, dtype=float), "q(1)", subsets)
    for row, deletion in enumerate(study.deletions):
        for k in study.components:
            if study.p > 1 and result.gap[row, k] > 0:
                nearest = min(abs(np.delete(exact[row], k) - result.values[row, k]))
                yield Trial((nearest - result.gap[row, k]) / study.scale, f"{deletion.where}, k = {k + 1}")
            else:
                yield "with no c"


def _influence(study: Study, subsets: list[tuple[int, ...]], exact: Any) -> Outcomes:
    result = numeric.influence(np.asarray(study.table, dtype=float), subsets)
    return _within(study, result.eigenvalues, result.error_bound, exact, "influence")


CLAIMS = [
    Claim("package", "numeric/generated is what the derivation gives", example=_fresh),
    Claim(
        "package",
        "Generated λ̃(m) and φ̃(m): every coefficient",
        cases=lambda study: [*remainders(study, "eigenvalue"), *remainders(study, "eigenvector")],
        on=_generic,
    ),
    Claim(
        "package",
        "Generated q(m) and η(m)² meet their definitions",
        cases=_quotients,
        on=lambda study: [study, *_generic(study)],
    ),
    Claim("package", "So do the quotients from the sums t_a", cases=_kernels, on=_generic),
    Claim("package", "approximate: error_bound holds in float64", cases=_in_float64(_approximate)),
    Claim("package", "approximate: its c is valid in float64", cases=_in_float64(_gaps)),
    Claim("package", "influence: error_bound holds in float64", cases=_in_float64(_influence)),
]
