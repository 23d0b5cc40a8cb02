"""Prove a relation for one kind of component, for every p and n."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import starmap

from derive.algebra import Poly
from derive.relations.atoms import NAMES, Atoms, levels_to_try
from derive.relations.certificate import Fact
from derive.relations.factored import Factored, add
from derive.relations.facts import theorems
from derive.relations.signs import Signs
from derive.relations.tree import Abs, Node, Power, Product, Relation, Sum, evaluate, is_constant, show, walk
from derive.relations.wording import Lines, Wording, comparison
from derive.relations.work import Exhausted, Work

WORK = 200_000
"""For each way to a proof. All of them together may take three times as much, besides a try with names."""
MAX_SPLITS = 6


class _UnknownSign(Exception):
    """An absolute value holds this factor, which must be taken case by case."""

    def __init__(self, factor: Poly) -> None:
        self.factor = factor


def prove(relation: Relation, kind: str, size: int | None) -> str | None:
    """A proof that the relation holds wherever it is defined, or None if none is found.

    >>> from derive.relations.parsing import parse
    >>> print(prove(parse("lambda(1) >= q(0)"), "interior", size=1))
    lambda(1) - q(0) = ε²·α_k² ≥ 0
    where ...
    """
    work = Work(3 * WORK)
    ways = [_Case.by_canonical_form, _Case.by_parts]
    ways += [_Case.by_cases] * any(isinstance(node, Abs) for node in relation.nodes)
    for level in levels_to_try(relation.quantities, size):
        allowance = Work(WORK // 2) if level == NAMES else work
        for way in ways:
            with suppress(Exhausted, _UnknownSign):
                atoms = Atoms(size, level, Work(WORK, allowance))
                facts = list(theorems(relation.quantities, kind, size, atoms))
                if (lines := way(_Case(relation, atoms, kind, facts))) is not None:
                    return _written(lines, relation, Wording(atoms.model))
    return None


def _written(lines: Lines, relation: Relation, wording: Wording) -> str:
    proviso = [f"taken to be nonzero: {show(denominator)}" for denominator in relation.denominators]
    proviso += ["taken to be simple: λ̃_k"] * relation.uses("sin")
    first, *others = wording.definitions("\n".join(lines))
    return "\n".join([*lines, *proviso, f"where {first}", *(f"      {line}" for line in others)])


def _is_bulky(node: Node) -> bool:
    return any(isinstance(x, Abs) or (isinstance(x, Power) and isinstance(x.base, Sum)) for x in walk(node))


def _once(lines: Lines) -> Lines:
    return tuple(dict.fromkeys(lines))


class _Case:
    """The relation under some facts, among which are the signs assumed for its absolute values."""

    def __init__(self, relation: Relation, atoms: Atoms, kind: str, facts: list[Fact]) -> None:
        self.relation, self.atoms = relation, atoms
        self.signs = Signs(atoms, kind, facts, [x for x in relation.quantities if x.name == "eta"])
        self.shown: list[str] = []
        """The proofs of the signs by which absolute values were removed."""
        self._value, self._part = cache(self._evaluate), cache(self._part_sign)

    def by_canonical_form(self) -> Lines | None:
        try:
            self._value(self.relation.margin)
        except ZeroDivisionError:
            return "a denominator is zero, so nothing is claimed", *_once(tuple(self.shown))
        for node in self.relation.nodes:
            if isinstance(node, Power) and node.exponent not in (-1, 0, 1):
                powers = self._value(node.base).powers
                self.signs.roots += [factor for factor in powers if len(factor.terms) > 1]
        return self._relation(self._canonical)

    def by_parts(self) -> Lines | None:
        """From the signs of its terms and factors as written, none of which is multiplied out."""
        return self._relation(self._from_parts)

    def by_cases(self, splits: int = 0) -> Lines | None:
        try:
            return self.by_canonical_form()
        except _UnknownSign as unknown:
            factor = unknown.factor
        if splits == MAX_SPLITS:
            return None
        lines = Lines()
        for sign, strict in ((1, False), (-1, True)):
            facts = [*self.signs.facts, Fact(factor * sign, "this case", strict)]
            proof = _Case(self.relation, self.atoms, self.signs.kind, facts).by_cases(splits + 1)
            if proof is None:
                return None
            heading = f"if {self.signs.wording.poly(factor)} {comparison(sign, strict)}:"
            lines += (heading, *(f"    {line}" for line in proof))
        return lines

    def _relation(self, has_sign: Callable[[Node, int, bool], Lines | None]) -> Lines | None:
        lines = Lines()
        for sign in (1, -1) if self.relation.comparison == "=" else (1,):
            if (proof := has_sign(self.relation.margin, sign, self.relation.strict)) is None:
                return None
            lines += proof
        return _once((*lines, *self.shown))

    def _canonical(self, node: Node, sign: int, strict: bool) -> Lines | None:
        value = self._value(node)
        if (lines := self.signs.of(value, sign, strict)) is None:
            return None
        sides = f"{show(node)} = {self.signs.wording.factored(value)}"
        return f"{sides} {comparison(sign, strict)}" if value.unit else sides, *lines

    def _evaluate(self, node: Node) -> Factored:
        def invert(value: Factored) -> Factored:
            self.signs.nonzero.update(value.powers)
            return value.inverse()

        def absolute(value: Factored) -> Factored:
            unit = abs(value.unit)
            for factor in (factor for factor, power in value.powers.items() if power % 2):
                if (known := self.signs.either(factor)) is None:
                    raise _UnknownSign(factor)
                unit *= known[0]
                self.shown += known[1]
            return Factored(unit, value.powers)

        total = partial(add, work=self.atoms.work)
        value: Factored = evaluate(node, self.atoms.value, total, invert, absolute)
        return value

    def _part_sign(self, node: Node, sign: int, strict: bool) -> Lines | None:
        if is_constant(node):
            return self.signs.of(self._value(node), sign, strict)
        if (lines := self._from_parts(node, sign, strict)) is not None:
            return lines
        with suppress(Exhausted, _UnknownSign, ZeroDivisionError):
            return self._canonical(node, sign, strict)
        return None

    def _from_parts(self, node: Node, sign: int, strict: bool) -> Lines | None:
        """Each need is met by any one of its options, which are a node, a sign and whether it is strict."""
        needs: list[list[tuple[Node, int, bool]]]
        match node:
            case Sum(parts):
                # Plain terms may offset each other, so they stay together unless each has the right sign.
                apart = [part for part in parts if self._part(part, sign, False) is not None]
                if len(apart) < len(parts):
                    apart = list(filter(_is_bulky, apart))
                if not apart:
                    return None
                if rest := tuple(part for part in parts if part not in apart):
                    apart.append(Sum(rest))
                needs = [[(part, sign, False)] for part in apart]
                needs += [[(part, sign, True) for part in apart]] * strict
            case Product((*others, last)):
                signs = [1 if self._part(part, 1, strict) is not None else -1 for part in others]
                needs = [[(part, x, strict)] for part, x in zip(others, signs, strict=True)]
                needs.append([(last, sign * (-1) ** signs.count(-1), strict)])
            case Power(base, exponent) if exponent % 2:
                needs = [[(base, sign, strict and exponent > 0)]]
            case Power(base, exponent) if sign > 0:
                needs = [[(base, 1, True), (base, -1, True)]] * (strict and exponent > 0)
            case Abs(base) if sign > 0:
                needs = [[(base, 1, True), (base, -1, True)]] * strict
            case _:
                return None
        lines: Lines = (f"{show(node)} {comparison(sign, strict)}",)
        for options in needs:
            proof = next((x for x in starmap(self._part, options) if x is not None), None)
            if proof is None:
                return None
            lines += proof
        return lines
