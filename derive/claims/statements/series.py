"""The paper's identities as printed, and the facts about its series, against what is derived."""

from collections.abc import Callable
from typing import Any

import mpmath
import sympy
from flint import fmpq, fmpq_mat

import derive
from derive.algebra import EPS, LAMBDA, Poly, Vector
from derive.claims.cases import Deletion
from derive.claims.claim import Claim, Outcomes, agreement, require
from derive.claims.quantifiers import on_excerpt, same
from derive.claims.statements.examples import EXAMPLES
from derive.claims.statements.taylor import remainders
from derive.claims.study import Study
from derive.deletion import deletion_terms
from derive.quotients import Direction, Scalar
from derive.symbols import SumOthers, alpha, eigenvalues, eigenvectors, eps, i, k, p, r
from derive.words import WordSpace

ALL_SIZES = "all p, n, r"
TERM_COUNTS = [1, 2, 3, 9, 24, 72, 205, 603, 1731, 5002, 14262, 40607]
j = sympy.Symbol("j", integer=True, positive=True)


def mean(term: sympy.Expr) -> sympy.Expr:
    """Over the deleted rows."""
    return sympy.Sum(term / r, (i, 1, r))


def over_gaps(term: sympy.Expr) -> sympy.Expr:
    return SumOthers(term / (eigenvalues[j] - eigenvalues[k]), j, k, p)


COUPLING = mean(alpha[k, i] * alpha[j, i])
PRINTED = {
    4: eigenvalues[k] + eps * (eigenvalues[k] - mean(alpha[k, i] ** 2)),
    6: eigenvectors[k] + eps * over_gaps(COUPLING * eigenvectors[j]),
}
PRINTED[5] = PRINTED[4] + eps**2 * (-(mean(alpha[k, i]) ** 2) - over_gaps(COUPLING**2))
PRINTED[11] = PRINTED[4] - eps**2 * mean(alpha[k, i]) ** 2


def same_sums(left: sympy.Expr, right: sympy.Expr) -> str:
    """Compare two formulas as polynomials in their sums."""
    difference = left - right
    same(
        difference.xreplace(
            {part: sympy.Symbol(str(part)) for part in difference.atoms(sympy.Sum, SumOthers)}
        ),
        0,
    )
    return ALL_SIZES


def _derived_as(number: int, quantity: str, m: int) -> Callable[[], str]:
    return lambda: same_sums(getattr(derive, quantity)(m, "deletion").expr, PRINTED[number])


def _equation_1(S: Any, A: Any, B: Any, eps: Any) -> Any:
    """A is the mean of (x_i − x̄)(x_i − x̄)ᵀ over the deleted rows, and B is (x̄_I − x̄)(x̄_I − x̄)ᵀ."""
    return S + (S - A) * eps - B * eps**2


def _equation_10(S: Any, A: Any, B: Any, eps: Any) -> Any:
    return (S - B * eps) * (1 + eps)


def _covariance_claim(source: str, statement: str, printed: Callable[..., Any], single: bool) -> Claim:
    def proof() -> str:
        terms = (
            sum(weight * sympy.Symbol(name) for name, weight in term.items())
            for term in deletion_terms(single)
        )
        S, A, B = sympy.symbols("S A B")
        same(S + sum(term * eps**power for power, term in enumerate(terms, 1)), printed(S, A, B, eps))
        return "all p, n" if single else ALL_SIZES

    def cases(study: Study) -> Outcomes:
        S = study.covariance
        for deletion in study.deletions:
            if deletion.size == 1 or not single:
                difference = printed(S, *_moments(deletion)) - deletion.covariance
                require(difference == 0 * S, f"the sides differ, in exact arithmetic, at {deletion.where}")
                yield agreement(0, deletion.where)

    return Claim(source, statement, proof, cases)


def _moments(deletion: Deletion) -> tuple[fmpq_mat, fmpq_mat, fmpq]:
    rows, size = deletion.centred, deletion.size
    centre = fmpq_mat([[1] * size]) * rows / size
    return rows.transpose() * rows / size, centre.transpose() * centre, fmpq(size, deletion.study.n - size)


def _low_orders() -> str:
    M, N, MRM, MRN, MRRM, MRMRM = map(Poly.atom, ["M", "N", "MRM", "MRN", "MRRM", "MRMRM"])
    for m, value in enumerate([M, N - MRM, MRMRM - 2 * MRN - M * MRRM], 1):
        require(derive.gamma(m).value == Scalar(value), f"derived: {derive.gamma(m)!r}")
    return "all p, M, N"


def _vectors() -> str:
    first, second = Vector({"RM": -1}), Vector({"RMRM": 1, "RN": -1, "RRM": -Poly.atom("M")})
    for m, vector in enumerate([first, second], 1):
        require(derive.psi(m).value == Direction(0, vector), f"derived: {derive.psi(m)!r}")
    return "all p, M, N"


def _quotients() -> str:
    e, lam, M, N, MRM, MRN, MRRM, MRMRM, MRNRM = map(
        Poly.atom, [EPS, LAMBDA, "M", "N", "MRM", "MRN", "MRRM", "MRMRM", "MRNRM"]
    )
    numerator = e * M + e**2 * (N - MRM) + e**3 * (MRMRM - 2 * MRN) + e**4 * MRNRM
    for m, value in enumerate([Scalar(lam + e * M + e**2 * N), Scalar(lam, numerator, 0, 1 + e**2 * MRRM)]):
        require(derive.rayleigh(m).value == value, f"derived: {derive.rayleigh(m)!r}")
    return "all p, M, N"


def _quotients_double_the_order() -> str:
    for m in range(4):
        order = 2 * m + 1
        require(derive.rayleigh(m).series(order).value == derive.eigenvalue(order).value, f"not for m = {m}")
    return "all p, M, N"


def _error_of_first_quotient() -> str:
    words, psi = WordSpace(), derive.psi(2).value[1]
    error = derive.rayleigh(1).series(4).value[0] - derive.eigenvalue(4).value[0]
    require(error == words.eps**4 * words.dot(psi, words.gaps(psi)), "the leading term differs")
    return "all p, M, N"


def _term_counts() -> str:
    counts = [len(Poly.of(derive.gamma(m).value[0]).terms) for m in range(1, len(TERM_COUNTS) + 1)]
    require(counts == TERM_COUNTS, f"derived: {counts}")
    return "counted, for symbolic p"


def _one_row() -> str:
    for m in range(1, 11):
        gamma = Poly.of(derive.gamma(m, "single").value[0])
        others = {atom for atom in gamma.atoms - {LAMBDA} if set(atom.strip("a")) - {"R"}}
        require(not others and all(power % 2 == 0 for power in gamma.collect("a")), f"not for m = {m}")
    return "all p, n"


def _divergence(study: Study) -> str:
    """A simple root of the discriminant is a branch point of both eigenvalues."""
    data, (row,), *_ = EXAMPLES["L"]
    X = sympy.Matrix(data)
    X -= sympy.ones(X.rows) * X / X.rows
    B = X[row - 1, :].T * X[row - 1, :]
    changed = _equation_10(X.T * X / X.rows, B, B, eps)
    roots = sympy.roots(sympy.Poly(changed.trace() ** 2 - 4 * changed.det(), eps))
    radius = min((abs(root) for root, times in roots.items() if times % 2), default=mpmath.inf)
    actual = sympy.Rational(1, X.rows - 1)
    require(radius < actual, f"the radius is {radius}")
    return f"case L: radius {radius} < ε = {actual}"


CLAIMS = [
    _covariance_claim("paper (1)", "S̃ = S + εM + ε²N, where ε = r/(n−r)", _equation_1, single=False),
    _covariance_claim("paper (10)", "S̃ = (1+ε)(S − εaaᵀ) for one row", _equation_10, single=True),
    Claim(
        "paper (2)",
        "λ̃ = λ̃(m) + O(ε^(m+1)), for m ≤ 4",
        cases=lambda study: remainders(study, "eigenvalue"),
        on=on_excerpt,
    ),
    Claim(
        "paper (3)",
        "φ̃ = φ̃(m) + O(ε^(m+1)) if φᵀφ̃ = 1, for m ≤ 2",
        cases=lambda study: remainders(study, "eigenvector"),
        on=on_excerpt,
    ),
    Claim("derived", "The series can diverge at the actual ε", example=_divergence),
    Claim("paper (4)", "λ̃(1) = λ + ε(λ − Σα_ki²/r)", _derived_as(4, "eigenvalue", 1)),
    Claim("paper (5)", "λ̃(2) as printed, for a simple λ", _derived_as(5, "eigenvalue", 2)),
    Claim("paper (6)", "φ̃(1) as printed, for a simple λ", _derived_as(6, "eigenvector", 1)),
    Claim("paper (11)", "q(0) = λ̃(1) − ε²α_kI²", _derived_as(11, "rayleigh", 0)),
    Claim("derived", "γ₁ = ⟨M⟩, γ₂ = ⟨N⟩ − ⟨MRM⟩, and γ₃", _low_orders),
    Claim("derived", "ψ₁ = −RMφ, ψ₂ = RMRMφ − RNφ − ⟨M⟩R²Mφ", _vectors),
    Claim("derived", "q(0), and q(1) as a quartic over a quadratic in ε", _quotients),
    Claim("derived", "q(m) = λ̃ + O(ε^(2m+2)), for m ≤ 3", _quotients_double_the_order),
    Claim("derived", "q(1) − λ̃ = ε⁴ψ₂ᵀ(S−λ)ψ₂ + O(ε⁵)", _error_of_first_quotient),
    Claim("derived", "γ₁ … γ₁₂ have 1, 2, 3, 9, 24, … 40,607 terms", _term_counts),
    Claim("derived", "For one row, γ₁ … γ₁₀ need only λ, α_k² and t_a", _one_row),
]
