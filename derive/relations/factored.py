"""Rational functions in canonical form: a number times powers of irreducible polynomials."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from derive.algebra import Poly
from derive.factoring import factors
from derive.relations.work import Work


@dataclass(frozen=True)
class Factored:
    unit: Fraction
    powers: Mapping[Poly, int] = field(default_factory=dict)
    """No exponent is 0. A factor that has a constant term has a positive one."""

    @staticmethod
    def of(poly: Poly, work: Work) -> "Factored":
        # Factoring lifts from a prime to the length of the coefficients, which is slow at a high degree.
        degree = max(map(len, poly.terms), default=0)
        bits = max((weight.bit_length() for weight in poly.terms.values()), default=0)
        work.spend(50 + size(poly) * (10 + len(poly.atoms)) + degree**2 * bits // 32)
        unit, found = factors(poly)
        return Factored(Fraction(unit), dict(found))

    def __mul__(self, other: "Factored") -> "Factored":
        unit, powers = self.unit * other.unit, Counter(self.powers)
        powers.update(other.powers)
        return Factored(unit, {factor: power for factor, power in powers.items() if power and unit})

    def __pow__(self, exponent: int) -> "Factored":
        powers = {factor: power * exponent for factor, power in self.powers.items() if exponent}
        return Factored(self.unit**exponent, powers)

    def __neg__(self) -> "Factored":
        return Factored(-self.unit, self.powers)

    def inverse(self) -> "Factored":
        """Raises ZeroDivisionError for the zero function."""
        return self**-1

    def numerator(self, work: Work) -> Poly:
        """The expanded numerator, which carries the sign of the unit."""
        top = (factor for factor, power in self.powers.items() for _ in range(power))
        return expand(top, work) * self.unit.numerator


def size(poly: Poly) -> int:
    """The number of terms, where one of high degree or with a long coefficient counts for several."""
    return sum(1 + len(key) // 8 + weight.bit_length() // 128 for key, weight in poly.terms.items())


def expand(polys: Iterable[Poly], work: Work) -> Poly:
    product = Poly.of(1)
    for poly in polys:
        work.spend(size(product) * size(poly))
        product *= poly
    return product


def add(values: Iterable[Factored], work: Work) -> Factored:
    """The sum. What the terms have in common is never expanded.

    >>> x, work = Poly.atom("x"), Work(1000)
    >>> add([Factored.of(x * x, work), Factored(Fraction(-1))], work).powers == {1 - x: 1, 1 + x: 1}
    True
    """
    terms = [value for value in values if value.unit]
    if len(terms) < 2:
        return terms[0] if terms else Factored(Fraction(0))
    lowest = {factor: min(x.powers.get(factor, 0) for x in terms) for term in terms for factor in term.powers}
    common = Factored(Fraction(1, lcm(*(term.unit.denominator for term in terms))), lowest)
    return common * Factored.of(Poly.sum((term * common.inverse()).numerator(work) for term in terms), work)
