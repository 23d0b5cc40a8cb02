"""Each quantity as a rational function of atoms: words from the derivation, or a name of its own."""

from fractions import Fraction
from functools import cache

from derive import quotients
from derive.algebra import EPS, Poly
from derive.models import canonical_series
from derive.notation import Mark
from derive.relations.factored import Factored, add
from derive.relations.tree import Number, Quantity
from derive.relations.work import Work

NAMED = "'"
"""Starts the name of an atom that is not a word. The rest is how it is printed."""
EXACT = Quantity("exact")

NAMES, BRIEF, FULL = range(3)
"""How much is written out in words. These are the highest orders at each level of detail."""
_NAMES = {"gamma": 0}
_BRIEF = {"gamma": 2, "q": 0}
_FULL = {"deletion": {"gamma": 6, "q": 2, "eta": 1}, "single": {"gamma": 12, "q": 3, "eta": 2}}


def named(text: str) -> Poly:
    return Poly.atom(NAMED + text)


def own_atom(quantity: Quantity) -> Poly:
    name, m = quantity.name, quantity.order or 0
    texts = {"exact": "λ̃_k", "gamma": Mark("γ").sub(m).text, "eta": f"η({m})"}
    return named(texts.get(name, f"{name}({m})"))


def levels_to_try(quantities: list[Quantity], size: int | None) -> list[int]:
    """Names alone give the shortest proof, but know nothing of the series. `FULL` must see something new."""
    brief, full = (Atoms(size, level, Work(0)) for level in (BRIEF, FULL))
    has_series = any(x.name in ("lambda", "gamma") and x.order for x in quantities)
    has_more = any(full.is_written_out(x) and not brief.is_written_out(x) for x in quantities)
    return [NAMES] * (not has_series) + [BRIEF] + [FULL] * has_more


class Atoms:
    """Large quantities keep a name of their own at first, since most proofs never look inside them."""

    def __init__(self, size: int | None, level: int, work: Work) -> None:
        self.model = "single" if size == 1 else "deletion"
        self.series, self.work = canonical_series(self.model), work
        self.limits = (_NAMES, _BRIEF, _FULL[self.model])[level]
        self.value = cache(self._value)

    def is_written_out(self, quantity: Quantity) -> bool:
        name = "gamma" if quantity.name == "lambda" else quantity.name
        return (quantity.order or 0) <= self.limits.get(name, -1)

    def gamma(self, m: int) -> Poly:
        quantity = Quantity("gamma", m)
        return Poly.of(self.series.gamma(m)) if self.is_written_out(quantity) else own_atom(quantity)

    def norm(self, m: int) -> Poly:
        """‖φ̃(m)‖², the denominator of q(m) and of η(m)²."""
        return Poly.of(quotients.rayleigh(self.series, m).norm)

    def eta_squared(self, m: int) -> Factored:
        eta = Quantity("eta", m)
        if self.is_written_out(eta):
            return self._combined(quotients.residual(self.series, m))
        return self.value(eta) * self.value(eta)

    def _value(self, leaf: Number | Quantity) -> Factored:
        match leaf:
            case Number(value):
                return Factored(Fraction(value))
            case Quantity("q", int(m)) if self.is_written_out(leaf):
                return self._combined(quotients.rayleigh(self.series, m))
            case Quantity("lambda", int(m)):
                poly = self.series.in_eps(self.gamma, range(m + 1))
            case Quantity("gamma", int(m)):
                poly = self.gamma(m)
            case _:
                poly = Poly.atom(EPS) if leaf.name == "eps" else own_atom(leaf)
        return Factored.of(poly, self.work)

    def _combined(self, scalar: quotients.Scalar) -> Factored:
        base, numerator, overlap, norm = (Factored.of(Poly.of(part), self.work) for part in scalar)
        ratio = overlap * norm.inverse()
        return add([base, numerator * norm.inverse(), -ratio * ratio], self.work)
