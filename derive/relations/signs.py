"""Prove the sign of a rational function: factor by factor, and each factor by a certificate."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from derive.algebra import Poly
from derive.relations.atoms import Atoms, own_atom
from derive.relations.certificate import Fact, square
from derive.relations.combination import Combinations
from derive.relations.factored import Factored, add, expand
from derive.relations.facts import gram_forms
from derive.relations.squares import likely_roots
from derive.relations.tree import Quantity
from derive.relations.wording import Lines, Wording, comparison
from derive.relations.work import Exhausted, Work

# How many facts a product may have in an attempt at a certificate, and how much work the attempt may take.
_QUICK, _SUMS, _PAIRS, _TRIPLES = (1, 5_000), (1, 40_000), (2, 50_000), (3, 30_000)


class Signs:
    """What follows from some facts. Each method returns the lines of a proof, or None."""

    def __init__(self, atoms: Atoms, kind: str, facts: list[Fact], etas: list[Quantity]) -> None:
        self.atoms, self.kind, self.facts, self.etas = atoms, kind, facts, etas
        self.work, self.wording = atoms.work, Wording(atoms.model)
        self.nonzero: set[Poly] = set()
        """The factors of denominators."""
        self.roots: list[Poly] = []
        """Polynomials that the relation itself squares."""
        self._certified = cache(self._certify)

    def either(self, factor: Poly, strict: bool = False) -> tuple[int, Lines] | None:
        """The sign of a polynomial, if it has one that is easy to show."""
        for sign in (1, -1):
            if (lines := self._certified(factor * sign, strict, *_QUICK)) is not None:
                return sign, lines
        return None

    def of(self, value: Factored, wanted: int, strict: bool) -> Lines | None:
        """That wanted·value ≥ 0, or > 0."""
        if not value.unit:
            return None if strict else ()
        sign, lines, unknown = wanted * (1 if value.unit > 0 else -1), Lines(), []
        may_vanish = {x for x, power in value.powers.items() if strict and power > 0} - self.nonzero
        for factor, power in value.powers.items():
            if power % 2 == 0 and factor not in may_vanish:
                continue
            if known := self.either(factor, factor in may_vanish):
                sign, lines = sign * known[0] ** (power % 2), lines + known[1]
            else:
                unknown += [factor] * (2 - power % 2)
        if not unknown:
            return lines if sign > 0 else None
        rest = self._hard(expand(unknown, self.work) * sign, not may_vanish.isdisjoint(unknown))
        return None if rest is None else lines + rest

    def _hard(self, poly: Poly, strict: bool) -> Lines | None:
        return next((lines for lines in self._attempts(poly, strict) if lines is not None), None)

    def _attempts(self, poly: Poly, strict: bool) -> Iterator[Lines | None]:
        yield self._certified(poly, strict, *_SUMS)
        for eta in self.etas:
            if own_atom(eta).atoms <= poly.atoms:
                yield self._by_squaring(poly, eta, strict)
                break
        yield self._certified(poly, strict, *_PAIRS)
        yield self._certified(poly, strict, *_TRIPLES)

    def _certify(self, poly: Poly, strict: bool, depth: int, limit: int) -> Lines | None:
        work = Work(limit, self.work)
        with suppress(Exhausted):
            work.spend(100)
            roots = dict.fromkeys([*self.roots, *likely_roots(poly, work)])
            work.spend(sum(len(root.terms) ** 2 for root in roots))
            names = poly.atoms.union(*(fact.poly.atoms for fact in self.facts))
            facts = [*self.facts, *gram_forms(names, self.kind), *map(square, roots)]
            if terms := Combinations(facts, self.nonzero, work).find(poly, strict, depth):
                return self.wording.certificate(poly, terms, strict)
        return None

    def _by_squaring(self, poly: Poly, eta: Quantity, strict: bool) -> Lines | None:
        """With η² replaced, poly is v + uη. The part with the larger square gives the sum its sign."""
        atom, squared = own_atom(eta), self.atoms.eta_squared(eta.order or 0)
        halves: tuple[list[Factored], list[Factored]] = [], []
        for power, coefficient in poly.collect(min(atom.atoms)).items():
            halves[power % 2].append(Factored.of(coefficient, self.work) * squared ** (power // 2))
        v, u = (add(half, self.work) for half in halves)
        write, holds = self.wording.factored, comparison(1, strict)
        if not u.unit:
            lines = self.of(v, 1, strict) if self.atoms.is_written_out(eta) else None
            return None if lines is None else (f"{self.wording.poly(poly)} = {write(v)} {holds}", *lines)

        excess = add([v * v, -u * u * squared], self.work)
        for larger, sign in ((v, 1), (u, -1)):
            if (first := self.of(larger, 1, False)) is None:
                continue
            if (second := self._unfactored(excess, sign, strict)) is not None:
                claim = f"{self.wording.poly(poly)} {holds}, by squaring: {write(larger)} ≥ 0"
                return f"{claim} and {write(excess if sign > 0 else -excess)} {holds}", *first, *second
        return None

    def _unfactored(self, value: Factored, wanted: int, strict: bool) -> Lines | None:
        """The sign of a difference of squares, whose factors would only lead back to the first question."""
        if any(own_atom(eta).atoms & factor.atoms for eta in self.etas for factor in value.powers):
            if min(value.powers.values()) < 0:
                return None
            return self._certified(value.numerator(self.work) * wanted, strict, *_PAIRS)
        return self.of(value, wanted, strict)
