"""A proof that a polynomial is not negative, and its checker, which shares nothing with the search for it."""

from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple

from derive.algebra import Poly


class Fact(NamedTuple):
    """poly ≥ 0, or poly > 0 if it is strict."""

    poly: Poly
    reason: str
    strict: bool = False
    root: Poly | None = None
    """What poly is the square of, if that is why it is not negative."""


class Term(NamedTuple):
    weight: Fraction
    facts: tuple[Fact, ...]


def square(root: Poly) -> Fact:
    return Fact(root * root, "a square", root=root)


def confirm(target: Poly, terms: list[Term], strict: bool) -> None:
    """Check that `target` is the sum of the terms, and that this gives it its sign.

    >>> x = Poly.atom("x")
    >>> confirm(2 * x * x + 1, [Term(Fraction(2), (square(x),)), Term(Fraction(1), ())], strict=True)
    """
    scale = lcm(*(term.weight.denominator for term in terms))
    products = (prod((fact.poly for fact in facts), start=int(weight * scale)) for weight, facts in terms)
    if Poly.sum(products) != target * scale:
        raise ArithmeticError("the terms of a proof do not add up")
    if not all(term.weight > 0 for term in terms):
        raise ArithmeticError("a term of a proof has a weight that is not positive")
    if strict and not any(all(fact.strict for fact in term.facts) for term in terms):
        raise ArithmeticError("no term of a strict proof is strictly positive")
