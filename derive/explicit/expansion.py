"""`expand`: both derivations, run on a user's matrices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import sympy
from flint import fmpq

from derive.algebra import is_zero, total
from derive.contour.pole import Pole, product
from derive.explicit.eigenspace import Eigenspace, eigenspace
from derive.explicit.ring import Block, Ring
from derive.matrices import symmetric_matrix
from derive.series import Series
from numeric.arguments import check_integer

MAX_ORDER = 100
MAX_RESIDUE_ORDER = 30
"""The work for the residues grows as the fourth power of the order."""


def expand(S: Any, terms: Iterable[Any], order: int, component: int) -> "Expansion":
    """The series of one eigenvalue of S + ε·terms[0] + ε²·terms[1] + ..., through ε^order.

    If S is diagonal, `component` is a position on its diagonal. Otherwise its eigenvalues must be rational,
    and `component` counts them in decreasing order. Both start at 0. Floats are taken exactly.

    >>> a, b, c = sympy.symbols("a b c")
    >>> expand(sympy.diag(a, b), [[[0, c], [c, 0]]], order=2, component=0).gamma
    [a, 0, -c**2/(-a + b)]
    """
    order = check_integer("the order", order, 0, MAX_ORDER)
    S = symmetric_matrix(S, "S")
    component = check_integer("component", component, 0, S.rows - 1)
    if not isinstance(terms, Iterable) or getattr(terms, "is_Matrix", False):
        raise ValueError("terms must be a list of matrices, such as [M] or [M, N]")
    names = ((f"terms[{i}]", term) for i, term in enumerate(terms))
    operators = {name: symmetric_matrix(term, name, S.rows) for name, term in names}
    return Expansion(eigenspace(S, component), operators, order)


class Coefficients(Sequence[Any]):
    """A list whose entry m, the coefficient of ε^m, is computed when it is first read."""

    def __init__(self, coefficient: Callable[[int], Any], order: int) -> None:
        self._coefficient, self._order = cache(coefficient), order

    def __len__(self) -> int:
        return self._order + 1

    def __getitem__(self, m: Any) -> Any:
        if isinstance(m, slice):
            return [self[i] for i in range(len(self))[m]]
        if not -len(self) <= m < len(self):
            raise IndexError(f"the series was expanded through order {self._order}, and has no entry {m}")
        value = self._coefficient(range(len(self))[m])
        return value.copy() if value.is_Matrix else value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class Expansion:
    """Each series is a list of expanded SymPy results, by powers of ε, in the coordinates of S.

    `gamma` and `psi` need a simple eigenvalue. `projector`, `trace` and `effective` belong to all the
    eigenvalues that start at it. `basis` has orthonormal columns that span its eigenspace.
    """

    def __init__(self, eigenspace: Eigenspace, operators: Mapping[str, sympy.Matrix], order: int) -> None:
        self.order, self.basis = order, eigenspace.basis
        self._value, self._size = eigenspace.value, eigenspace.basis.cols
        self._space = space = _BlockSpace(eigenspace, operators)
        terms = [{name: 1} for name in operators]
        self._series, self._pole = Series(space, terms), Pole(space, terms, order)
        self._inverse_root = cache(self._inverse_root_of_overlap)

        self._gamma, self._psi = Coefficients(self._gamma_at, order), Coefficients(self._psi_at, order)
        self.projector = self._from_residues(self._projector_at)
        """P(ε)."""
        self.trace = self._from_residues(self._trace_at)
        """The sum of the eigenvalues."""
        self.effective = self._from_residues(self._effective_at)
        """The symmetric (des Cloizeaux) matrix that has those eigenvalues, in the columns of `basis`."""

    def __repr__(self) -> str:
        return (
            f"<Expansion of the eigenvalue {self._value}, multiplicity {self._size}, through ε^{self.order}>"
        )

    @property
    def gamma(self) -> Coefficients:
        """λ, γ₁, γ₂, ..."""
        self._check_simple()
        return self._gamma

    @property
    def psi(self) -> Coefficients:
        """φ, ψ₁, ψ₂, ..., as columns, with φᵀψ_m = 0."""
        self._check_simple()
        return self._psi

    def _check_simple(self) -> None:
        if self._size > 1:
            raise ValueError(
                f"the eigenvalue {self._value} is repeated (a tie of {self._size}), and gamma and psi need a "
                "simple one: use .projector, .trace or .effective"
            )

    def _from_residues(self, coefficient: Callable[[int], Any]) -> Coefficients:
        name = "the order of a projector, trace or effective matrix"
        return Coefficients(lambda m: coefficient(check_integer(name, m, 0, MAX_RESIDUE_ORDER)), self.order)

    def _gamma_at(self, m: int) -> sympy.Expr:
        return self._matrix(self._series.gamma(m), 1, 1)[0]

    def _psi_at(self, m: int) -> sympy.Matrix:
        for lower in range(1, m):  # From below, which keeps the recursion shallow.
            self._series.psi(lower)
        return self._matrix(self._series.psi(m) if m else self._space.phi, self.basis.rows, 1)

    def _projector_at(self, m: int) -> sympy.Matrix:
        products = (left * right.T for left, right in self._pole.projector(m, self._space.phi))
        return self._matrix(total(products), self.basis.rows, self.basis.rows)

    def _trace_at(self, m: int) -> sympy.Expr:
        block = self._pole.trace(m)
        return self._matrix(0 if is_zero(block) else block.trace(), 1, 1)[0]

    def _effective_at(self, m: int) -> sympy.Matrix:
        """λ + D·φᵀ(S̃ − λ)P̃φ·D, where the middle is the residue of w·g."""
        root, g = self._inverse_root, self._pole.g
        value = _product_at(m, root, lambda i: _product_at(i, lambda j: g(j, -2), root))
        return self._matrix(value if m else self._space.eigenvalue, self._size, self._size)

    def _inverse_root_of_overlap(self, m: int) -> Any:
        """The coefficient of ε^m in D, from D·φᵀP̃φ·D = 1, where the middle is the residue of g."""

        def lower(i: int) -> Any:
            return self._inverse_root(i) if i < m else 0

        if m == 0:
            return 1
        rest = _product_at(m, lower, lambda i: _product_at(i, lambda j: self._pole.g(j, -1), lower))
        return product(rest, fmpq(-1, 2))

    def _matrix(self, block: Any, rows: int, columns: int) -> sympy.Matrix:
        return sympy.zeros(rows, columns) if is_zero(block) else self._space.ring.matrix(block)


class _BlockSpace:
    """A `Space` whose vectors have as many columns as the basis, and whose scalars are square matrices."""

    eps = None
    """Only coefficients are asked for."""

    def __init__(self, eigenspace: Eigenspace, operators: Mapping[str, sympy.Matrix]) -> None:
        value, *matrices = eigenspace
        matrices = [value * sympy.eye(eigenspace.basis.cols), *matrices]
        self.ring = ring = Ring([*matrices, *operators.values()])
        self.eigenvalue, self.phi, self._complement, self._resolvent = map(ring.block, matrices)
        self._operators = {name: ring.block(matrix) for name, matrix in operators.items()}

    def corner(self, operator: str) -> Block:
        return self.dot(self.phi, self._operators[operator] * self.phi)

    def column(self, operator: str) -> Block:
        return self.apply(operator, self.phi)

    def apply(self, operator: str, vector: Block) -> Block:
        return self.ring.reduced(self._complement * (self._operators[operator] * vector))

    def gaps(self, vector: Block) -> Block:
        raise AssertionError("no term of the perturbation is named S")

    def resolve(self, vector: Block) -> Block:
        return self.ring.reduced(self._resolvent * vector)

    def dot(self, left: Block, right: Block) -> Block:
        return self.ring.reduced(left.T * right)


def _product_at(m: int, left: Callable[[int], Any], right: Callable[[int], Any]) -> Any:
    """The coefficient of ε^m in the product of two series."""
    return total(product(left(i), right(m - i)) for i in range(m + 1))
