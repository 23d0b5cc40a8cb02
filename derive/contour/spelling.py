"""How the terms of a projector are written: as text, as LaTeX and in SymPy."""

from functools import cache

import sympy

from derive import symbols
from derive.algebra import Poly, Vector
from derive.contour.group import Word, transposed
from derive.expressions import expression
from derive.notation import Mark, Notation, letters
from derive.quotients import Direction

TAU = Mark("τ", r"\tau")
_OPEN, _CLOSE = Mark("𝒮(", r"\mathcal{S}("), Mark.plain(")")


def outer(words: str, notation: Notation) -> Mark:
    """xyᵀ, for two words with a space between them."""
    left, right = words.split(" ")
    if notation.model == "general":
        return letters(f"{left}P{right[::-1]}")
    return notation.vector(left).closed() + _transpose(notation.vector(right).closed())


def outer_expression(weight: sympy.Expr, left: str, right: str, model: str) -> sympy.Expr:
    if model == "general":
        return _scaled(weight, [getattr(symbols, letter) for letter in f"{left}P{right[::-1]}"])
    return weight * _vector(left, model) * _row(right, model)


@cache
def product(word: Word) -> Mark:
    def factor(part: str | Word) -> Mark:
        if isinstance(part, str):
            return Mark.plain(part)
        return (
            _OPEN + product(part[1:-1]) + _CLOSE if part[0] == "Q" else _transpose(factor(transposed(part)))
        )

    return Mark.join(map(factor, _needed(word)))


def trace_of(word: Word) -> Mark:
    return Mark("tr(", r"\operatorname{tr}(") + product(word) + _CLOSE


def product_expression(word: Word, weight: int = 1) -> sympy.MatrixExpr:
    return _scaled(weight, list(map(_factor_expression, _needed(word))))


def matrix_sum(terms: list[sympy.MatrixExpr]) -> sympy.MatrixExpr:
    return sympy.MatAdd(*terms) if len(terms) > 1 else terms[0]


def _needed(word: Word) -> list[str | Word]:
    """The factors without the sides that a neighbour implies, since 𝒮(W) = Q𝒮(W)P = 𝒮(QWP)."""
    return [
        part
        for i, part in enumerate(word)
        if part not in ("P", "Q") or all(isinstance(near, str) for near in word[max(i - 1, 0) : i + 2])
    ]


@cache
def _factor_expression(part: str | Word) -> sympy.MatrixExpr:
    if isinstance(part, str):
        return getattr(symbols, part)
    if part[0] == "P":
        return sympy.Transpose(_factor_expression(transposed(part)))
    return symbols.Sylvester(product_expression(part[1:-1]), symbols.S, symbols.P)


def _scaled(weight: sympy.Expr, matrices: list[sympy.MatrixExpr]) -> sympy.MatrixExpr:
    factors = [weight] * (weight != 1) + matrices
    return sympy.MatMul(*factors) if len(factors) > 1 else factors[0]


@cache
def _vector(word: str, model: str) -> sympy.Expr:
    return expression(Direction(0, Vector({word: Poly.of(1)})) if word else Direction(1, 0), model)


@cache
def _row(word: str, model: str) -> sympy.Expr:
    return _vector(word, model).xreplace({symbols.eigenvectors: symbols.transposed_eigenvectors})


def _transpose(mark: Mark) -> Mark:
    return Mark(f"{mark.text}ᵀ", rf"{mark.latex}^\top")


SIMPLE = Mark("P = φ_k φ_kᵀ", r"P = \phi_k \phi_k^\top")
PERTURBED = Mark(
    "P̃ = P + εP₁ + ε²P₂ + …: the projector of S̃ that is P at ε = 0",
    r"\tilde P = P + \varepsilon P_1 + \varepsilon^2 P_2 + \dots \text{ is the projector of } \tilde S",
)
TRACE = Mark(
    "tr(S̃P̃) = τ₀ + ετ₁ + ε²τ₂ + …",
    r"\operatorname{tr}(\tilde S \tilde P) = \tau_0 + \varepsilon \tau_1 + \varepsilon^2 \tau_2 + \dots",
)
GROUP = [
    Mark(
        "P = Σ_i φ_i φ_iᵀ, over the eigenpairs (λ_i, φ_i) of S inside the group; j runs over those outside",
        r"P = \sum_i \phi_i \phi_i^\top, \quad i \text{ inside the group and } j \text{ outside}",
    ),
    Mark(
        "𝒮(W) = (1 − P)𝒮(W)P, with the entries W_ji/(λ_j − λ_i) in the eigenbasis",
        r"\mathcal{S}(W) = (1 - P) \mathcal{S}(W) P, \quad"
        r" \mathcal{S}(W)_{ji} = W_{ji}/(\lambda_j - \lambda_i)",
    ),
]
MODELS = {
    "general": Mark("S̃ = S + εM + ε²N", r"\tilde S = S + \varepsilon M + \varepsilon^2 N"),
    "deletion": Mark(
        "S has divisor n;  I: the r deleted rows;  ε = r/(n − r);"
        "  y_l = x_l − x̄;  A = (1/r)Σ_{l∈I} y_l y_lᵀ;  B = ȳȳᵀ",
        r"S \text{ has divisor } n, \quad \varepsilon = r/(n - r), \quad y_l = x_l - \bar x, \quad"
        r" A = \tfrac{1}{r} \sum_{l \in I} y_l y_l^\top, \quad B = \bar y \bar y^\top",
    ),
    "single": Mark(
        "S: the covariance (divisor n);  ε = 1/(n − 1);  B = (x − x̄)(x − x̄)ᵀ for the deleted row x",
        r"S \text{ has divisor } n, \quad \varepsilon = 1/(n - 1), \quad B = (x - \bar x)(x - \bar x)^\top",
    ),
}
