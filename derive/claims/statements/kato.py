"""The series of the contour integral: a second derivation of γ_m, and the generated code for a subspace."""

import mpmath
import numpy as np

import derive
from derive.claims.cases import Deletion, generated
from derive.claims.claim import Claim, Outcomes, Trial, agreement, require
from derive.claims.quantifiers import on_excerpt
from derive.claims.statements.taylor import small_step
from derive.claims.study import Study
from derive.contour.formulas import SimpleTrace
from derive.models import MODELS
from numeric import spectral

COMPARED_THROUGH = 6
SUBSPACE_ORDERS = (1, 2)

_ORBITS = [(9, 2, 3, 1), (4, -7, -1, 2), (5, 6, -4, -2)]
TIED = [[*pair, c, d] for a, b, c, d in _ORBITS for pair in ((a, b), (-b, a), (-a, -b), (b, -a))]
"""A quarter turn of the first two columns maps these rows onto themselves, so λ₁ = λ₂ exactly."""


def _second_derivation() -> str:
    for model in MODELS:
        for m in range(COMPARED_THROUGH + 1):
            require(
                SimpleTrace.of(m, model).value == derive.gamma(m, model).value,
                f"not for m = {m}, {model} model",
            )
    return "all p, M, N"


def _subspaces(study: Study) -> Outcomes:
    if not study.cuts:
        yield "with no gap in the spectrum"
    for deletion in study.few_deletions:
        for leading, gap in study.cuts:
            yield from _blocks(deletion, leading, gap)


def _blocks(deletion: Deletion, leading: int, gap: mpmath.mpf) -> list[Trial]:
    eigenvalues, step = deletion.study.eigenvalues, small_step(deletion, gap, max(SUBSPACE_ORDERS))
    trials = []
    with mpmath.workdps(step.digits):
        P = spectral.projector(step.matrix, above=eigenvalues[leading] + gap / 2, digits=step.digits).matrix
        exact = np.array(P.tolist())[leading:, :leading]
        for layout in deletion.modules:
            for m in SUBSPACE_ORDERS:
                function = getattr(generated("subspace"), f"{layout}_{m}")
                block = function(eigenvalues, deletion.scores_for(layout), np.array([step.eps]), leading)[0]
                where = f"{deletion.where}, K = {leading}, in subspace.{layout}_{m}"
                trials.append(agreement((block - exact) / step.theta**m, where))
    return trials


CLAIMS = [
    Claim(
        "derived", f"tr(S̃P) by residues gives the same γ_m, for m ≤ {COMPARED_THROUGH}", _second_derivation
    ),
    Claim(
        "package",
        "Generated subspace code has the series of P",
        cases=_subspaces,
        on=on_excerpt,
    ),
    Claim(
        "package",
        "It does so with an exact tie inside the group",
        cases=_subspaces,
        on=lambda study: [Study(TIED, study.excerpt.digits)],
    ),
]
