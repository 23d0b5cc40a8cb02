"""Polynomials and vectors over named atoms. Equal values have equal dictionaries: the form is canonical."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import prod
from typing import Any

EPS = "ε"
LAMBDA = "λ"

Monomial = tuple[str, ...]
"""Atoms in sorted order, each as often as its exponent."""


class Poly:
    """An immutable polynomial with integer coefficients in commuting atoms.

    >>> x = Poly.atom("x")
    >>> (x + 1) * (x - 1)
    Poly({('x', 'x'): 1, (): -1})
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Monomial, int]) -> None:
        self.terms = {monomial: weight for monomial, weight in terms.items() if weight}

    @staticmethod
    def atom(name: str) -> "Poly":
        return Poly({(name,): 1})

    @staticmethod
    def of(value: "Poly | int") -> "Poly":
        return value if isinstance(value, Poly) else Poly({(): value})

    @staticmethod
    def sum(values: Iterable["Poly | int"]) -> "Poly":
        terms: defaultdict[Monomial, int] = defaultdict(int)
        for value in values:
            for monomial, weight in Poly.of(value).terms.items():
                terms[monomial] += weight
        return Poly(terms)

    def __add__(self, other: "Poly | int") -> "Poly":
        return Poly.sum((self, other))

    __radd__ = __add__

    def __neg__(self) -> "Poly":
        return self * -1

    def __sub__(self, other: "Poly | int") -> "Poly":
        return self + -other

    def __rsub__(self, other: int) -> "Poly":
        return -self + other

    def __mul__(self, other: "Poly | int") -> "Poly":
        if isinstance(other, int):
            return self if other == 1 else Poly({key: weight * other for key, weight in self.terms.items()})
        if not isinstance(other, Poly):
            return NotImplemented
        terms: defaultdict[Monomial, int] = defaultdict(int)
        for left, left_weight in self.terms.items():
            for right, right_weight in other.terms.items():
                terms[tuple(sorted(left + right))] += left_weight * right_weight
        return Poly(terms)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Poly":
        return prod([self] * exponent, start=Poly.of(1))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly | int) and self.terms == Poly.of(other).terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        return f"Poly({self.terms})"

    @property
    def atoms(self) -> set[str]:
        return set().union(*self.terms)

    def collect(self, atom: str = EPS) -> dict[int, "Poly"]:
        """The nonzero coefficient of each power of `atom`, lowest first."""
        powers: defaultdict[int, dict[Monomial, int]] = defaultdict(dict)
        for monomial, weight in self.terms.items():
            powers[monomial.count(atom)][tuple(name for name in monomial if name != atom)] = weight
        return {power: Poly(powers[power]) for power in sorted(powers)}

    def truncate(self, order: int) -> "Poly":
        """The terms through ε^order."""
        return Poly({key: weight for key, weight in self.terms.items() if key.count(EPS) <= order})

    def evaluate(self, value_of: Callable[[str], Any], add: Callable[[Iterable[Any]], Any]) -> Any:
        """Substitute numbers for the atoms, and `add` the terms."""
        values = {atom: value_of(atom) for atom in self.atoms}
        return add(prod(map(values.__getitem__, key), start=weight) for key, weight in self.terms.items())


class Vector:
    """A linear combination of words, each of which names a vector. Any scalars serve as coefficients."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[str, Any]) -> None:
        self.terms = {word: weight for word, weight in terms.items() if weight}

    def __add__(self, other: "Vector | int") -> "Vector":
        terms = dict(self.terms)
        for word, weight in Vector.of(other).terms.items():
            terms[word] = terms[word] + weight if word in terms else weight
        return Vector(terms)

    __radd__ = __add__

    @staticmethod
    def of(value: "Vector | int") -> "Vector":
        """An empty sum is the integer 0; here it becomes the zero vector."""
        return value if isinstance(value, Vector) else Vector({})

    def __mul__(self, scalar: Any) -> "Vector":
        return Vector({word: weight * scalar for word, weight in self.terms.items()})

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and self.terms == other.terms

    def __repr__(self) -> str:
        return f"Vector({self.terms})"


def total(values: Iterable[Any]) -> Any:
    """The sum, or 0 if there is nothing to add. Polynomials are added in one pass."""
    items = [value for value in values if not is_zero(value)]
    if any(isinstance(item, Poly) for item in items):
        return Poly.sum(items)
    return sum(items[1:], items[0]) if items else 0


def is_zero(value: Any) -> bool:
    """Whether `value` is the empty sum, which stands for a zero of any kind."""
    return type(value) is int and value == 0
