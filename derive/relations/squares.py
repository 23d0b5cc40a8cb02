"""Guess the squares that a polynomial may hold. A wrong guess costs time and nothing else."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import gcd

from derive.algebra import EPS, Monomial, Poly
from derive.relations.combination import quotient
from derive.relations.factored import expand, size
from derive.relations.work import Work


def likely_roots(poly: Poly, work: Work) -> list[Poly]:
    """Polynomials whose squares may help to show that `poly` is not negative.

    >>> x, y = Poly.atom("x"), Poly.atom("y")
    >>> x - 3 * y in likely_roots(x * x - 6 * x * y + 10 * y * y, Work(1000))
    True
    """
    return [_primitive(root) for root in (*_completions(poly, work), *_binomials(poly, work))]


def _completions(poly: Poly, work: Work) -> Iterator[Poly]:
    """Complete the square in one atom after another, wherever that needs no division."""
    for atom in sorted(poly.atoms, key=lambda atom: (atom == EPS, atom)):
        work.spend(size(poly))
        powers = poly.collect(atom)
        if max(powers, default=0) != 2 or 1 not in powers or len(powers[2].terms) > 1:
            continue
        [(lead, weight)] = powers[2].terms.items()
        root = 2 * powers[2] * Poly.atom(atom) + powers[1]
        squared = expand([root, root], work).terms
        divided = {rest: x for key, x in squared.items() if (rest := quotient(key, lead)) is not None}
        if len(divided) == len(squared):
            yield root
            poly = 4 * weight * poly - Poly(divided)


def _binomials(poly: Poly, work: Work) -> Iterator[Poly]:
    """For each three terms g·(ax² + bxy + cy²): the squares that use up a, or c, or both alike."""
    by_odd_part: dict[Monomial, list[tuple[Monomial, int]]] = {}
    for key, weight in poly.terms.items():
        counts = Counter(key)
        half = tuple(atom for atom, count in counts.items() for _ in range(count // 2))
        by_odd_part.setdefault(tuple(x for x in counts if counts[x] % 2), []).append((half, weight))
    for odd, terms in by_odd_part.items():
        work.spend(len(terms) ** 2 // 2)
        for (x, a), (y, c) in combinations(terms, 2):
            if a * c > 0 and (b := poly.terms.get(tuple(sorted(odd + x + y)))):
                work.spend(60)
                alike = 1 if a * b > 0 else -1
                yield from (Poly({x: 2 * a, y: b}), Poly({x: b, y: 2 * c}), Poly({x: 1, y: alike}))


def _primitive(root: Poly) -> Poly:
    """Without the number and the monomial that divide every term, and with the first term positive."""
    first = min(root.terms, key=lambda key: (len(key), key))
    common = Counter(first)
    for key in root.terms:
        common &= Counter(key)
    content = gcd(*root.terms.values()) * (1 if root.terms[first] > 0 else -1)
    return Poly({tuple((Counter(key) - common).elements()): x // content for key, x in root.terms.items()})
