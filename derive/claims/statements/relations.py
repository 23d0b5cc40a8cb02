"""Which approximation lies above which."""

from itertools import pairwise

import derive
from derive.claims.claim import Claim, require, short
from derive.claims.quantifiers import FIRST, LAST, by_prover, clearly, for_deletions, for_estimates, same
from derive.claims.statements.examples import example
from derive.claims.statements.series import COUPLING, over_gaps, same_sums
from derive.claims.study import Study
from derive.symbols import alpha, eigenvalues, eps, k


def _second_order_term() -> str:
    difference = derive.eigenvalue(2, "deletion").expr - derive.rayleigh(0, "deletion").expr
    return same_sums(difference, -(eps**2) * over_gaps(COUPLING**2))


def _either_sign(study: Study) -> str:
    A, B = example("A"), example("B")
    found = f"A: {short(A.series(2))} < {short(A.q)}, B: {short(B.series(2))} > {short(B.q)}"
    require(
        clearly(A.deletion.study, A.series(2), A.q) and clearly(B.deletion.study, B.q, B.series(2)), found
    )
    return f"cases {found}"


def _ceiling_is_attained() -> str:
    """q₁(0) ≤ λ̃₁ ≤ (1+ε)λ₁, and the two ends meet."""
    same(derive.rayleigh(0, "single").expr.subs(alpha[k], 0), (1 + eps) * eigenvalues[k])
    return by_prover("exact >= q(0)", "exact <= (1 + eps) * lambda(0)", component="first", size=1)()


def _not_in_general(study: Study) -> str:
    e = example("A").deletion.estimates[0, 0]
    values = e.series(1), e.exact, e.series(2)
    found = f"case A: {' < '.join(map(short, values))}"
    require(all(clearly(e.deletion.study, *pair) for pair in pairwise(values)), f"not so in {found}")
    return found


CLAIMS = [
    Claim(
        "paper",
        "λ̃(1) ≥ q(0), for every k",
        by_prover("lambda(1) >= q(0)"),
        for_estimates(lambda e: e.series(1) - e.q, orders=[0]),
    ),
    Claim("paper", "λ̃(2) − q(0) = −ε²Σ_j (Σα_kiα_ji/r)²/(λ_j − λ_k)", _second_order_term),
    Claim(
        "paper",
        "λ̃₁(2) ≥ q₁(0)",
        by_prover("lambda(2) >= q(0)", component="first"),
        for_estimates(lambda e: e.series(2) - e.q, components=FIRST, orders=[0]),
    ),
    Claim(
        "paper",
        "λ̃ₚ(2) ≤ qₚ(0)",
        by_prover("lambda(2) <= q(0)", component="last"),
        for_estimates(lambda e: e.q - e.series(2), components=LAST, orders=[0]),
    ),
    Claim("derived", "For 1 < k < p, λ̃(2) − q(0) takes either sign", example=_either_sign),
    Claim(
        "derived",
        "q₁(m) ≤ λ̃₁, for m ≤ 2",
        by_prover(*(f"exact >= q({m})" for m in range(3)), component="first"),
        for_estimates(lambda e: e.exact - e.q, components=FIRST),
    ),
    Claim(
        "paper",
        "λ̃₁ ≤ nλ₁/(n−1) for one row, attained if α₁ = 0",
        _ceiling_is_attained,
        for_deletions(
            lambda d: d.study.eigenvalues[0] * d.study.n / (d.study.n - 1) - d.exact[0], single=True
        ),
    ),
    Claim("derived", "λ̃₁(1) < λ̃₁ < λ̃₁(2) can happen", example=_not_in_general),
]
