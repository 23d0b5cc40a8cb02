"""Where a value of c comes from. The paper's recipe is unsound, and is used nowhere else."""

from itertools import pairwise
from typing import Any

import mpmath
import numpy as np
from flint import arb_mat

from derive.claims.cases import ORDERS, Deletion, Estimate
from derive.claims.claim import Claim, Outcomes, Trial, agreement, require, short
from derive.claims.quantifiers import clearly, for_deletions, for_estimates
from derive.claims.statements.examples import example
from derive.claims.study import Study
from numeric import bounds
from numeric.precise import frobenius_bound, to_mpf


def _family(e: Estimate) -> list[Estimate]:
    """The estimates of the same order, for each simple component."""
    return [e.deletion.estimates[k, e.m] for k in e.deletion.study.simple]


def _is_above(high: Estimate, low: Estimate) -> bool:
    return clearly(high.deletion.study, low.interval[1], high.interval[0])


def all_disjoint(e: Estimate) -> str | None:
    study = e.deletion.study
    if len(study.simple) < study.p:
        return "beside a tie" if len(study.components) == study.p else "with components left out"
    return None if all(_is_above(*pair) for pair in pairwise(_family(e))) else "not disjoint"


def _printed_gap(e: Estimate) -> Any:
    """The distance from the interval to those of the neighbouring components."""
    family = _family(e)
    pairs = pairwise(family[max(e.k - 1, 0) : e.k + 2])
    return min((high.interval[0] - low.interval[1] for high, low in pairs), default=mpmath.inf)


def _isolated(letter: str) -> Estimate:
    e = example(letter)
    others = [other for other in _family(e) if other.k != e.k]
    isolated = all(_is_above(e, other) or _is_above(other, e) for other in others)
    require(
        isolated and len(others) == e.deletion.study.p - 1, f"the interval of case {letter} is not isolated"
    )
    return e


def _held(e: Estimate) -> list[int]:
    """The components whose eigenvalue lies in the interval, counted from 1."""
    study, exact = e.deletion.study, e.deletion.exact
    return [j + 1 for j, value in enumerate(exact) if not clearly(study, e.eta, abs(value - e.q))]


def _holds_two(study: Study) -> str:
    e = _isolated("F")
    values = " and ".join(short(e.deletion.exact[j - 1], 3) for j in _held(e))
    require(len(_held(e)) > 1, f"case F holds only {values}")
    return f"case F: it holds {values}"


def _holds_another(study: Study) -> str:
    found = []
    for letter in "GH":
        e = _isolated(letter)
        require(e.k + 1 not in _held(e), f"case {letter} holds its own eigenvalue")
        found.append(f"{letter}: k = {e.k + 1} holds number {_held(e)[0]}")
    return f"cases {', '.join(found)}"


def _recipe_fails(study: Study) -> str:
    found = []
    for letter in "IJK":
        e = _isolated(letter)
        gap, own = _printed_gap(e), e.deletion.study
        bound = bounds.eigenvalue_error(e.eta, gap)
        in_order = all(high.q > low.q for high, low in pairwise(_family(e)))
        require(
            in_order and bounds.separated(e.eta, gap), f"case {letter} does not meet the paper's hypotheses"
        )
        require(clearly(own, e.c, gap) and clearly(own, bound, e.error), f"(12) holds in case {letter}")
        found.append(f"{letter}: {short(e.error)} > {short(bound)}")
        # The tangent is larger still, so this breaks (16) too.
        require(letter != "J" or e.sin > bounds.sine(e.eta, gap), "(13) holds in case J")
    return f"error > η²/c in cases {', '.join(found)}"


def _only_one(e: Estimate) -> Any:
    nearest, second, *_ = sorted([*abs(e.deletion.exact - e.q), mpmath.inf])
    return min(e.eta - nearest, second - e.eta)


def _only_its_own(e: Estimate) -> Any:
    return min(e.eta - e.error, e.c - e.eta)


def _interlacing(deletion: Deletion) -> tuple[Any, Any]:
    return bounds.interlacing(deletion.study.eigenvalues, deletion.eps, deletion.size)


def _least(*margins: Any) -> Any:
    """`min` would pass over a NaN."""
    return mpmath.nan if any(map(mpmath.isnan, margins)) else min(margins)


def _between(deletion: Deletion, lower: Any, upper: Any) -> Any:
    return _least(*(deletion.exact - lower), *(upper - deletion.exact))


def _weyl(deletion: Deletion) -> Any:
    reach = to_mpf(frobenius_bound(arb_mat(deletion.covariance) - arb_mat(deletion.study.covariance)))
    return reach - max(abs(deletion.exact - deletion.study.eigenvalues))


def _secular_signs(study: Study) -> Outcomes:
    """As many eigenvalues as poles lie above x, less one where the secular function is negative."""
    for deletion in (deletion for deletion in study.deletions if deletion.size == 1):
        eps, poles = deletion.eps, study.eigenvalues * (1 + deletion.eps)
        for k in study.components:
            upper, lower = [*deletion.exact, -study.scale][k : k + 2]
            x = lower + (upper - lower) / mpmath.e
            if not clearly(study, lower, x) or not clearly(study, 0, min(abs(poles - x))):
                yield "tied"
                continue
            secular = 1 - eps * (1 + eps) * mpmath.fsum(deletion.scores[0] ** 2 / (poles - x))
            yield agreement(
                int((poles > x).sum()) - (secular < 0) - (k + 1), f"{deletion.where}, k = {k + 1}"
            )


def _refinement(study: Study) -> Outcomes:
    for deletion in study.deletions:
        for m in ORDERS:
            found = {k: deletion.estimates[k, m] for k in study.simple}
            q, eta = np.full((2, study.p), mpmath.nan)
            q[study.simple], eta[study.simple] = (
                [e.q for e in found.values()],
                [e.eta for e in found.values()],
            )
            with np.errstate(invalid="ignore"):
                gap, *ends = bounds.refine(q, eta, *_interlacing(deletion), study.allowance * study.scale)
            margins = [e.c - gap[k] for k, e in found.items() if study.p > 1]
            margin = _least(_between(deletion, *ends), *margins) / study.scale
            yield Trial(margin, f"{deletion.where}, m = {m}") if found else study.tie(0)


CLAIMS = [
    Claim(
        "paper",
        "Each interval q ± η holds an eigenvalue",
        cases=for_estimates(
            lambda e: max(min(value - e.interval[0], e.interval[1] - value) for value in e.deletion.exact)
        ),
    ),
    Claim(
        "paper",
        "An isolated interval holds exactly one",
        example=_holds_two,
        correction=Claim(
            "derived",
            "Exactly one, if all p intervals are disjoint",
            cases=for_estimates(_only_one, all_disjoint),
        ),
    ),
    Claim(
        "paper",
        "The k-th interval, if isolated, holds λ̃_k",
        example=_holds_another,
        correction=Claim(
            "derived",
            "So it does if all are disjoint and in order",
            cases=for_estimates(_only_its_own, all_disjoint),
        ),
    ),
    Claim(
        "paper",
        "An isolated interval's neighbours give a valid c",
        example=_recipe_fails,
        correction=Claim(
            "derived",
            "So they do if all are disjoint and in order",
            cases=for_estimates(
                lambda e: e.c - _printed_gap(e),
                lambda e: "with p = 1" if e.deletion.study.p == 1 else all_disjoint(e),
            ),
        ),
    ),
    Claim(
        "derived",
        "Interlacing: (1+ε)λ_{j+r} ≤ λ̃_j ≤ (1+ε)λ_j",
        cases=for_deletions(lambda d: _between(d, *_interlacing(d))),
    ),
    Claim("derived", "Weyl: |λ̃_j − λ_j| ≤ ‖S̃ − S‖_F", cases=for_deletions(_weyl)),
    Claim("derived", "For one row, the secular sign counts the λ̃_j > x", cases=_secular_signs),
    Claim("paper", "Refining c by (12) keeps a valid start valid", cases=_refinement),
]
