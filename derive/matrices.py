"""A user's exact or symbolic matrices: their checks, and the `Space` that they span."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from derive.symbols import eps


def exact_entry(value: Any, name: str) -> sympy.Expr:
    """A real SymPy expression. Floats and decimal strings are taken exactly, and no text is evaluated."""
    if not isinstance(value, sympy.Expr):
        from numeric.precise import rational

        number = rational(value)
        return sympy.Rational(int(number.p), int(number.q))
    if value.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo) or value.is_real is False:
        raise ValueError(f"{name} must hold finite real entries, not {value}")
    return value.xreplace({number: sympy.Rational(number) for number in value.atoms(sympy.Float)})


def symmetric_matrix(matrix: Any, name: str, size: int | None = None) -> sympy.Matrix:
    """An exact copy of a square symmetric matrix, of the given size if there is one."""
    try:
        rows = [list(row) for row in (matrix.tolist() if hasattr(matrix, "tolist") else matrix)]
    except TypeError:
        raise ValueError(f"{name} must be a square matrix with explicit entries") from None
    size = size or len(rows)
    if not rows or len(rows) != size or any(len(row) != size for row in rows):
        raise ValueError(f"{name} must be a square matrix" + f" of size {size} × {size}" * bool(size))
    result = sympy.Matrix([[exact_entry(value, name) for value in row] for row in rows])
    for row in range(size):
        for column in range(row):
            if not equal(result[row, column], result[column, row]):
                raise ValueError(f"{name} is not symmetric: [{row}, {column}] differs from [{column}, {row}]")
    return result


def equal(left: sympy.Expr, right: sympy.Expr) -> bool:
    """Whether two expressions agree for all values of their symbols."""
    difference = left - right
    if all(part.is_Rational or part.as_coeff_Mul()[1].is_Symbol for part in sympy.Add.make_args(difference)):
        return bool(difference == 0)
    verdict = difference.equals(0)
    if verdict is None and difference.is_number:
        raise ValueError(f"cannot tell whether {left} equals {right}: if so, write both the same way")
    return bool(sympy.simplify(difference) == 0 if verdict is None else verdict)


class EigenbasisSpace:
    """Explicit matrices in the eigenbasis of S, around its k-th diagonal entry."""

    eps = eps

    def __init__(self, eigenvalues: Sequence[sympy.Expr], operators: Mapping[str, sympy.Matrix], k: int):
        for j, other in enumerate(eigenvalues):
            if j != k and equal(other, eigenvalues[k]):
                raise ValueError(f"eigenvalue {k} is tied with eigenvalue {j}: the series needs a simple one")
        self.eigenvalue, self.operators, self.k = eigenvalues[k], operators, k
        self._gaps = sympy.diag(*(other - self.eigenvalue for other in eigenvalues))
        self._resolvent = self._gaps.applyfunc(lambda gap: gap and 1 / gap)
        self._complement = self._gaps.applyfunc(lambda gap: gap and 1)

    def corner(self, operator: str) -> sympy.Expr:
        return self.operators[operator][self.k, self.k]

    def column(self, operator: str) -> sympy.Matrix:
        return self._complement * self.operators[operator][:, self.k]

    def apply(self, operator: str, vector: sympy.Matrix) -> sympy.Matrix:
        return self._complement * (self.operators[operator] * vector)

    def gaps(self, vector: sympy.Matrix) -> sympy.Matrix:
        return self._gaps * vector

    def resolve(self, vector: sympy.Matrix) -> sympy.Matrix:
        return self._resolvent * vector

    def dot(self, left: sympy.Matrix, right: sympy.Matrix) -> sympy.Expr:
        return left.dot(right)
