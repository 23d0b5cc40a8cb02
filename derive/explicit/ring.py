"""Matrices of SymPy expressions as matrices of flint polynomials, which multiply far faster.

Whatever is not a sum or a product is a generator: a symbol, cos(t), √2, an inverse gap. Nothing divides, so
relations among the generators cannot make a result wrong, and SymPy applies them on the way back.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import prod
from operator import add, mod, mul, neg
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx
from sympy.core.exprtools import decompose_power

from derive.expressions import assembled, sympy_order

MAX_TERMS = 1_000_000
"""In one matrix. SymPy needs about half a gigabyte to hold as many."""


@dataclass(frozen=True, eq=False)
class Block:
    """A matrix of polynomials. `*` is the matrix product, or scales by a number."""

    rows: Sequence[Sequence[Any]]

    def __post_init__(self) -> None:
        if sum(len(entry) for row in self.rows for entry in row) > MAX_TERMS:
            raise ValueError(f"the result passes {MAX_TERMS:,} terms: lower the order, or use fewer symbols")

    @property
    def T(self) -> "Block":
        return Block(list(zip(*self.rows, strict=True)))

    def map(self, convert: Callable[[Any], Any]) -> "Block":
        return Block([list(map(convert, row)) for row in self.rows])

    def trace(self) -> "Block":
        return Block([[sum(row[i] for i, row in enumerate(self.rows))]])

    def __add__(self, other: "Block") -> "Block":
        return Block([list(map(add, *rows)) for rows in zip(self.rows, other.rows, strict=True)])

    def __neg__(self) -> "Block":
        return self.map(neg)

    def __mul__(self, other: Any) -> "Block":
        if not isinstance(other, Block):
            return self.__rmul__(other)
        columns = list(zip(*other.rows, strict=True))
        return Block([[sum(map(mul, row, column)) for column in columns] for row in self.rows])

    def __rmul__(self, number: Any) -> "Block":
        return self.map(lambda entry: entry * number)


class Ring:
    """The polynomials over the generators that these matrices hold."""

    def __init__(self, matrices: Iterable[sympy.Matrix]) -> None:
        found: dict[sympy.Expr, fmpq] = {}
        for entry in {entry for matrix in matrices for entry in matrix.values()}:
            _fold(entry, lambda generator: found.setdefault(generator, fmpq(0)))
        self._generators = sorted(found, key=sympy_order)
        self._context = fmpq_mpoly_ctx.get(("x", len(found)), "lex")
        self._variables = dict(zip(self._generators, self._context.gens(), strict=True))
        roots = (x for x in self._generators if x.is_Pow and x.base.is_Integer and x.exp == sympy.S.Half)
        self._relations = [self._variables[root] ** 2 - int(root.base) for root in roots]

    def block(self, matrix: sympy.Matrix) -> Block:
        zero, variable = self._context.constant(0), self._variables.__getitem__
        return Block([[zero + _fold(entry, variable) for entry in row] for row in matrix.tolist()])

    def reduced(self, block: Block) -> Block:
        """With the squares of roots of integers multiplied out, which keeps the polynomials short."""
        return block.map(lambda entry: reduce(mod, self._relations, entry)) if self._relations else block

    def matrix(self, block: Block) -> sympy.Matrix:
        return sympy.Matrix([list(map(self._expression, row)) for row in self.reduced(block).rows])

    def _expression(self, polynomial: Any) -> sympy.Expr:
        power, number = cache(self._power), cache(sympy.Rational)
        terms = [
            [number(int(weight.p), int(weight.q)), *(power(i, int(n)) for i, n in enumerate(exponents) if n)]
            for exponents, weight in polynomial.terms()
        ]
        degrees = {x: n for x, n in zip(self._generators, polynomial.degrees(), strict=True) if n > 0}
        return assembled(terms) if _independent(degrees) else sympy.Add(*map(_multiplied, terms))

    def _power(self, position: int, exponent: int) -> sympy.Expr:
        return self._generators[position] ** exponent


def _fold(entry: sympy.Expr, variable: Callable[[sympy.Expr], Any]) -> Any:
    if entry.is_Rational:
        return fmpq(entry.p, entry.q)
    if entry.is_Add or entry.is_Mul:
        parts = [_fold(part, variable) for part in entry.args]
        return sum(parts) if entry.is_Add else prod(parts)
    base, exponent = decompose_power(entry)
    if exponent < 0:
        return variable(1 / base) ** -exponent
    return variable(entry) if exponent == 1 else _fold(base, variable) ** exponent


def _independent(degrees: Mapping[sympy.Expr, int]) -> bool:
    """Whether SymPy leaves products of these generators as they are. It joins x and 1/x, or √2 and √3."""

    def has_plain_powers(generator: sympy.Expr) -> bool:
        base, exponent = generator.as_base_exp()
        return exponent in (1, -1) and (generator**2).as_base_exp() == (base, 2 * exponent)

    are_apart = degrees.keys() <= set(sympy.Mul.make_args(sympy.Mul(*degrees)))
    return are_apart and all(degree == 1 or has_plain_powers(x) for x, degree in degrees.items())


def _multiplied(factors: list[sympy.Expr]) -> sympy.Expr:
    """The product, with any sum that comes out of a root distributed. Denominators stay in factors."""
    sums, rest = sympy.sift(
        sympy.Mul.make_args(sympy.Mul(*factors)),
        lambda x: bool(x.is_Add or (x.is_Pow and x.base.is_Add and x.exp.is_Integer and x.exp > 0)),
        binary=True,
    )
    return sympy.Add(*(sympy.Mul(term, *rest) for term in sympy.Add.make_args(sympy.Mul(*sums).expand())))
