"""A polynomial in few operations: factor it, then nest each factor by Horner's rule."""

from collections import Counter
from collections.abc import Callable
from math import prod
from typing import Any

from derive.algebra import EPS, LAMBDA, Poly, total
from derive.factoring import factors

_CHEAP = {EPS, LAMBDA}
"""These are the same for every subset, so they are combined before they meet a large array."""


def nested(poly: Poly, atom: Callable[[str], Any]) -> Any:
    constant, found = factors(poly)
    found.sort(key=lambda item: not item[0].atoms <= _CHEAP)
    return prod((_horner(factor, atom) ** power for factor, power in found), start=constant)


def _horner(poly: Poly, atom: Callable[[str], Any]) -> Any:
    uses = Counter(name for monomial in poly.terms for name in set(monomial))
    pivot = min(uses, key=lambda name: (name in _CHEAP, -uses[name], name))
    rest = poly.collect(pivot).get(0, Poly({}))
    multiple = Poly({_without(monomial, pivot): weight for monomial, weight in (poly - rest).terms.items()})
    return total([nested(rest, atom), atom(pivot) * nested(multiple, atom)])


def _without(monomial: tuple[str, ...], atom: str) -> tuple[str, ...]:
    position = monomial.index(atom)
    return monomial[:position] + monomial[position + 1 :]
