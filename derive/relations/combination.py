"""Search for a certificate: a polynomial as a positive combination of products of facts.

A term of the polynomial is safe if the signs of its atoms make it nonnegative. Any other must come from
a product of facts that holds the same term. Subtracting that product leaves new terms, which must be safe
or be covered in turn. The products met on this walk are the columns of a linear program.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from derive.algebra import Monomial, Poly
from derive.relations.certificate import Fact, Term, confirm, square
from derive.relations.factored import expand
from derive.relations.simplex import nonnegative_weights
from derive.relations.work import Work

Column = tuple[Monomial, tuple[int, ...]]
"""A monomial of known sign, and the positions of the facts that multiply it."""


class Combinations:
    def __init__(self, facts: list[Fact], nonzero: set[Poly], work: Work) -> None:
        self.nonzero, self.work = nonzero, work
        self.atoms: dict[str, Fact] = {}
        self.facts: list[Fact] = []
        for fact in map(self._sharpened, facts):
            if [len(monomial) for monomial in fact.poly.terms] == [1]:
                self.atoms.setdefault(min(fact.poly.atoms), fact)
            else:
                self.facts.append(fact)
        self._terms = [
            (frozenset(monomial), monomial, _sign(weight), position)
            for position, fact in enumerate(self.facts)
            for monomial, weight in fact.poly.terms.items()
        ]
        self._covers, self._sign = cache(self._find_covers), cache(self._monomial_sign)

    def find(self, target: Poly, strict: bool, depth: int) -> list[Term] | None:
        """A checked certificate in which each term has at most `depth` facts besides the signs of atoms."""
        top = _degree(target) + max((_degree(fact.poly) for fact in self.facts), default=0)
        # A strict fact may be needed even where every term is safe.
        seeds: list[Column] = [((), (i,)) for i, fact in enumerate(self.facts) if strict and fact.strict]
        columns = {column: self._expanded(column) for column in seeds}
        seen: set[tuple[Monomial, int]] = set()
        fresh, solved = [target, *(-poly for poly in columns.values())], -1
        while True:
            # The linear program is the costly part, so it waits until there are half as many columns again.
            if len(columns) > 1.5 * solved or (not fresh and len(columns) > solved):
                solved = len(columns)
                if terms := self._solve(target, columns, strict):
                    confirm(target, terms, strict)
                    return terms
            if not fresh:
                return None
            needs = [(key, _sign(weight)) for poly in fresh for key, weight in poly.terms.items()]
            fresh = []
            for monomial, sign in needs:
                if (monomial, sign) in seen or self._sign(monomial) == sign or len(monomial) > top:
                    continue
                seen.add((monomial, sign))
                for column, found in (x for d in range(depth) for x in self._covers(monomial, d + 1)):
                    if found == sign and column not in columns:
                        columns[column] = self._expanded(column)
                        fresh.append(-columns[column])

    def _solve(self, target: Poly, columns: dict[Column, Poly], strict: bool) -> list[Term] | None:
        monomials = dict.fromkeys(key for poly in (target, *columns.values()) for key in poly.terms)
        self.work.spend(len(monomials))
        plain: dict[Column, Any] = {(key, ()): {key: self._sign(key)} for key in monomials if self._sign(key)}
        vectors = plain | {column: poly.terms for column, poly in columns.items()}
        keys, matrix = list(vectors), list(vectors.values())
        goal: dict[Any, int] = dict(target.terms)
        if strict:
            # Ask that the strict terms of some multiple 1 + t of the target weigh 1 or more.
            sharp = (all(fact.strict for fact in self._factors(key)) for key in keys)
            matrix = [{**x, "strict": 1} if counts else x for x, counts in zip(matrix, sharp, strict=True)]
            matrix += [(-target).terms, {"strict": -1}]
            goal["strict"] = 1
        weights = nonnegative_weights(matrix, goal, self.work)
        if weights is None:
            return None
        multiple = 1 + weights.get(len(keys), Fraction(0))
        return [Term(x / multiple, self._factors(keys[j])) for j, x in weights.items() if j < len(keys)]

    def _find_covers(self, monomial: Monomial, depth: int) -> list[tuple[Column, int]]:
        """The columns of `depth` facts in which this monomial arises, each with its sign there."""
        if depth == 0:
            return [((monomial, ()), self._sign(monomial))] if self._sign(monomial) else []
        covers: dict[tuple[Column, int], None] = {}
        for rest, sign, position in self._divisions(monomial):
            for (cofactor, others), other_sign in self._covers(rest, depth - 1):
                self.work.spend(1)
                covers[(cofactor, tuple(sorted((*others, position)))), sign * other_sign] = None
        return list(covers)

    def _divisions(self, monomial: Monomial) -> Iterator[tuple[Monomial, int, int]]:
        self.work.spend(2 + len(self._terms) // 16)
        present = set(monomial)
        for atoms, divisor, sign, position in self._terms:
            if atoms <= present and (rest := quotient(monomial, divisor)) is not None:
                self.work.spend(1)
                yield rest, sign, position

    def _monomial_sign(self, monomial: Monomial) -> int:
        """1 or −1 if the monomial is never negative or never positive, and otherwise 0."""
        sign = 1
        for atom, count in Counter(monomial).items():
            if count % 2:
                sign *= _sign(self.atoms[atom].poly.terms[atom,]) if atom in self.atoms else 0
        return sign

    def _expanded(self, column: Column) -> Poly:
        monomial, positions = column
        self.work.spend(10)
        polys = [Poly({monomial: self._sign(monomial)}), *(self.facts[i].poly for i in positions)]
        return expand(polys, self.work)

    def _factors(self, column: Column) -> tuple[Fact, ...]:
        monomial, positions = column
        facts = []
        for atom, count in Counter(monomial).items():
            if atom in self.atoms:
                facts += [self.atoms[atom]] * count
            else:
                facts += [self._sharpened(square(Poly.atom(atom)))] * (count // 2)
        return (*facts, *(self.facts[i] for i in positions))

    def _sharpened(self, fact: Fact) -> Fact:
        base = fact.root or fact.poly
        if self.nonzero and not fact.strict and (base in self.nonzero or -base in self.nonzero):
            return fact._replace(strict=True, reason=f"{fact.reason}, and it divides a denominator")
        return fact


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    """None where the division leaves a remainder."""
    rest = list(monomial)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def _sign(number: int) -> int:
    return 1 if number > 0 else -1


def _degree(poly: Poly) -> int:
    return max(map(len, poly.terms), default=0)
