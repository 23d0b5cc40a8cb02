"""One eigenvalue of a user's S, with what the series need of it, in the user's own coordinates."""

from math import prod
from typing import NamedTuple

import sympy

from derive.matrices import equal


class Eigenspace(NamedTuple):
    value: sympy.Expr
    basis: sympy.Matrix
    """Orthonormal columns."""
    complement: sympy.Matrix
    """Q = 1 − P."""
    resolvent: sympy.Matrix
    """R, which inverts S − λ away from the eigenspace."""


def eigenspace(S: sympy.Matrix, component: int) -> Eigenspace:
    is_diagonal = all(
        equal(entry, sympy.S.Zero) for (row, column), entry in S.todok().items() if row < column
    )
    return (_of_diagonal if is_diagonal else _of_rational_spectrum)(S, component)


def _of_diagonal(S: sympy.Matrix, component: int) -> Eigenspace:
    value = S[component, component]
    gaps = [0 if equal(other, value) else other - value for other in S.diagonal()]
    return Eigenspace(
        value,
        sympy.eye(S.rows)[:, [j for j, gap in enumerate(gaps) if gap == 0]],
        sympy.diag(*(int(gap != 0) for gap in gaps)),
        sympy.diag(*(0 if gap == 0 else 1 / gap for gap in gaps)),
    )


def _of_rational_spectrum(S: sympy.Matrix, component: int) -> Eigenspace:
    eigenvalues = _rational_eigenvalues(S)
    value, identity = eigenvalues[component], sympy.eye(S.rows)

    # P and R are polynomials in S: the one is 1 at λ and 0 at the other eigenvalues, and the other is
    # (1 − P)²/(x − λ), which is 0 at λ and the inverse gap elsewhere.
    others = sorted(set(eigenvalues) - {value})
    x = sympy.Poly(sympy.Dummy(), domain=sympy.QQ)
    inside = prod(((x - other) * (1 / (value - other)) for other in others), start=x.one)
    inverse = ((1 - inside) ** 2).exquo(x - value) % (inside * (x - value))

    def at_S(polynomial: sympy.Poly) -> sympy.Matrix:
        result = sympy.zeros(S.rows)
        for coefficient in polynomial.all_coeffs():
            result = (result * S + coefficient * identity).expand()
        return result.applyfunc(_simplified)

    projector = at_S(inside)
    return Eigenspace(value, _orthonormal_columns(projector), identity - projector, at_S(inverse))


def _rational_eigenvalues(S: sympy.Matrix) -> list[sympy.Rational]:
    """In decreasing order, each as often as it is repeated."""
    coefficients = [_simplified(coefficient) for coefficient in S.charpoly(sympy.Dummy()).all_coeffs()]
    if all(coefficient.is_Rational for coefficient in coefficients):
        roots = sympy.Poly(coefficients, sympy.Dummy()).ground_roots()
        if sum(roots.values()) == S.rows:
            return sorted((root for root, count in roots.items() for _ in range(count)), reverse=True)
    raise ValueError(
        "S is not diagonal and its eigenvalues are not all rational: pass every matrix in the eigenbasis of S"
    )


def _orthonormal_columns(projector: sympy.Matrix) -> sympy.Matrix:
    """Gram–Schmidt on its columns. The first nonzero entry of each result is positive."""
    columns = []
    for i in range(projector.rows):
        column, square = projector[:, i], projector[i, i]
        if not equal(square, sympy.S.Zero):
            columns.append(column / sympy.sqrt(square))
            projector = (projector - column * column.T / square).applyfunc(_simplified)
    return sympy.Matrix.hstack(*columns)


def _simplified(entry: sympy.Expr) -> sympy.Expr:
    return entry if entry.is_Rational else sympy.simplify(entry)
