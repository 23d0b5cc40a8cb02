"""Test each coefficient of a series against exact eigenpairs, at an ε that hides the next coefficient.

For complex |ε| ≤ ε₀, where ‖εM + ε²N‖ ≤ gap/4, an eigenvalue moves by at most gap/4, and its vector or a
projector by at most ½. By Cauchy's estimate the remainder after order m, at ε = θε₀, is below θ^(m+1) in
those units. Divided by θ^m it is below θ, while a wrong coefficient leaves its own error there.
"""

from typing import Any, NamedTuple

import mpmath
import numpy as np

from derive.claims.cases import Array, Deletion
from derive.claims.claim import Outcomes, Trial, agreement
from derive.claims.study import Study
from derive.codegen.catalogue import COMMITTED
from numeric import precise


class Step(NamedTuple):
    eps: Any
    theta: Any
    matrix: Array
    """S + εM + ε²N, in the eigenbasis of S."""
    digits: int
    """What it takes to see the remainder."""


def small_step(deletion: Deletion, gap: Any, order: int) -> Step:
    study, scores = deletion.study, deletion.scores
    digits = (order + 1) * (study.digits + 1) + int(mpmath.log10(study.scale / gap)) + 20
    with mpmath.workdps(digits):
        S, centre = np.diag(study.eigenvalues), scores.sum(axis=0) / deletion.size
        M, N = S - scores.T @ scores / deletion.size, -np.outer(centre, centre)
        theta = study.allowance / 10
        eps = theta * gap / max(gap, 4 * (mpmath.norm(list(M.flat)) + mpmath.norm(list(N.flat))))
        return Step(eps, theta, S + M * eps + N * eps**2, digits)


def remainders(study: Study, kind: str) -> Outcomes:
    """Each generated λ̃(m) or φ̃(m)."""
    for deletion in study.few_deletions:
        for k in study.components:
            yield from _remainders(deletion, kind, k) if k in study.simple else [study.tie(k)]


def _remainders(deletion: Deletion, kind: str, k: int) -> list[Trial]:
    gap = deletion.study.gap(k, k)
    step = small_step(deletion, gap, COMMITTED[kind])
    values, vectors = (pairs := precise.eigh(step.matrix, step.digits)).values, pairs.vectors
    with mpmath.workdps(step.digits):
        exact, unit = values[k], gap
        if kind == "eigenvector":
            exact, unit = np.array(list(vectors[:, k])) / vectors[k, k], 1
        return [
            agreement(
                (deletion.run(module, f"{kind}_{m}", step.eps, [k])[0] - exact) / (unit * step.theta**m),
                f"{deletion.where}, k = {k + 1}, in {module}.{kind}_{m}",
            )
            for module in deletion.modules
            for m in range(COMMITTED[kind] + 1)
        ]
