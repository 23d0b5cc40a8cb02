"""The leading term of a relation's margin as ε → 0, with the deleted rows' moments held fixed."""

from contextlib import suppress
from fractions import Fraction

from derive.algebra import EPS, Poly
from derive.notation import Mark
from derive.relations.atoms import BRIEF, Atoms, named
from derive.relations.certificate import Fact
from derive.relations.factored import Factored, add
from derive.relations.facts import theorems
from derive.relations.proving import WORK
from derive.relations.signs import Signs
from derive.relations.tree import Number, Quantity, Relation, evaluate, show
from derive.relations.work import Exhausted, Work

_EPS = Poly.atom(EPS)
_REST = "…"


def leading_term(relation: Relation, kind: str, size: int | None) -> str | None:
    """The term as text, or None if it is too large to write or lies beyond the terms that are kept.

    >>> from derive.relations.parsing import parse
    >>> leading_term(parse("exact >= lambda(4)"), "first", None)
    'ε⁵·γ₅'
    """
    with suppress(Exhausted, ZeroDivisionError):
        expansion = _Expansion(relation, kind, size)
        term = expansion.leading(expansion.margin())
        return expansion.signs.wording.factored(term)
    return None


class _Expansion:
    """Each quantity as a few powers of ε and an unknown rest."""

    def __init__(self, relation: Relation, kind: str, size: int | None) -> None:
        self.relation, self.work = relation, Work(WORK)
        self.atoms = Atoms(size, BRIEF, self.work)
        self.signs = Signs(self.atoms, kind, list(theorems([], kind, size, self.atoms)), [])
        self.kept = 2 * max((x.order or 0 for x in relation.quantities), default=0) + 4

    def margin(self) -> Factored:
        total, invert = (lambda terms: add(terms, self.work)), Factored.inverse
        value: Factored = evaluate(self.relation.margin, self._leaf, total, invert, self._absolute)
        return value

    def leading(self, value: Factored) -> Factored:
        term = Factored(value.unit)
        for factor, power in value.powers.items():
            order, coefficient = next(iter(factor.collect().items()))
            if any(_REST in atom for atom in coefficient.atoms):
                raise Exhausted
            term *= Factored.of(coefficient * _EPS**order, self.work) ** power
        return term

    def _absolute(self, value: Factored) -> Factored:
        """For small ε a value has the sign of its leading term."""
        term = self.leading(value)
        value = -value if term.unit < 0 else value
        for factor in (factor for factor, power in term.powers.items() if power % 2):
            if known := self.signs.either(factor):
                value *= Factored(Fraction(known[0]))
            else:
                # Nested signs would double in length at each level.
                text = self.signs.wording.poly(factor)
                self.work.spend(100 * len(text))
                value *= Factored.of(named(f"sign({text})"), self.work)
        return value

    def _leaf(self, leaf: Number | Quantity) -> Factored:
        rest = _EPS * named(_REST + show(leaf))
        match leaf:
            case Quantity("exact"):
                return Factored.of(self._partial_sum(self.kept) + _EPS**self.kept * rest, self.work)
            case Quantity("q" | "eta" | "sin" as name, int(m)) if name != "q" or m:
                # φ̃(m) misses the eigenvector by ε^(m+1)·ψ_{m+1}, and each of these measures that miss.
                psi = Mark("ψ").sub(m + 1).text
                text = {"q": f"{psi}ᵀ(S − λ_k){psi}", "eta": f"‖(S − λ_k){psi}‖", "sin": f"‖{psi}‖"}[name]
                miss, order = named(text), (m + 1) * (2 if name == "q" else 1)
                if sign := {"first": -1, "last": 1}.get(self.signs.kind, 0) if name == "q" else 1:
                    self.signs.facts.append(Fact(miss * sign, "a Gram form"))
                start = self._partial_sum(order) if name == "q" else 0
                return Factored.of(start + _EPS**order * (miss + rest), self.work)
        return self.atoms.value(leaf)

    def _partial_sum(self, order: int) -> Poly:
        return Poly.of(self.atoms.series.in_eps(self.atoms.gamma, range(order + 1)))
