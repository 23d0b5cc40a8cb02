"""Residues of the expanded resolvent at one eigenvalue λ of S, simple or repeated.

With w = z − λ and V = S̃ − S, the resolvent is (z − S̃)⁻¹ = G + GVG + GVGVG + ..., where
G = φφᵀ/w + H and H = −R − wR² − w²R³ − ... has no pole. Cut each product at its factors φφᵀ/w:

    (z − S̃)⁻¹ = (φ + u)·g·(φ + u)ᵀ + terms with no pole,
    u = HVφ + HVHVφ + ...,    σ = φᵀV(φ + u),    g = 1/w + σ/w² + σ²/w³ + ...

Each is a series in ε and w, and a residue is a coefficient of 1/w. No eigenvalue equation is solved.
At a repeated eigenvalue φ has several columns and the scalars are matrices, so factors keep their order.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from derive.algebra import is_zero, total
from derive.contour.rescaling import rescaled
from derive.series import MEAN, Space


class Pole:
    """`u`, `sigma` and `g` take (m, a), and give their coefficient of ε^m·w^a for m up to `order`."""

    def __init__(self, space: Space, terms: Sequence[Mapping[str, int]], order: int) -> None:
        self.space = space
        self.scale, self.terms = rescaled(terms, order)
        self.u, self.sigma, self.g = cache(self._u), cache(self._sigma), cache(self._g)
        self._column = cache(self._term_on_phi)

    def projector(self, m: int, phi: Any) -> Iterator[tuple[Any, Any]]:
        """Pairs (x, y) whose products xyᵀ add up to the coefficient of ε^m in the projector."""

        def end(i: int, a: int) -> Any:
            return phi if i == a == 0 else self.u(i, a)

        for i in range(m + 1):
            for a in range(m - i + 1):
                if not is_zero(end(i, a)) and not is_zero(rest := self._times_g(end, m - i, -1 - a)):
                    yield rest, end(i, a)

    def trace(self, m: int) -> Any:
        """The scalar whose trace is the coefficient of ε^m in tr(S̃P), the residue of z·tr(z − S̃)⁻¹."""

        def gram(i: int, a: int) -> Any:
            """(φ + u)ᵀ(φ + u), which is 1 − dσ/dw."""
            return 1 if i == a == 0 else product(self.sigma(i, a + 1), -(a + 1))

        def residue(i: int) -> Any:
            return self._times_g(gram, i, -2) if i else self.space.eigenvalue

        return total(product(residue(m - i), weight) for i, weight in self.scale.items() if i <= m)

    def _u(self, m: int, a: int) -> Any:
        """From u = HV(φ + u), where H = R(wH − 1)."""
        if m == 0 or a < 0:
            return 0
        pushed = [self._column(m) if a == 0 else 0]
        pushed += [self._term_on(power, self.u(m - power, a)) for power in self.terms if power < m]
        inner = total([self.u(m, a - 1), product(total(pushed), -1)])
        return 0 if is_zero(inner) else self.space.resolve(inner)

    def _sigma(self, m: int, a: int) -> Any:
        def corner(name: str) -> Any:
            return self.space.corner(MEAN) ** 2 if name == "B" else self.space.corner(name)

        pairs = ((self._column(power), self.u(m - power, a)) for power in self.terms if power < m)
        couplings = (self.space.dot(column, vector) for column, vector in pairs if not is_zero(vector))
        return total([self._combine(m, corner) if a == 0 else 0, *couplings])

    def _g(self, m: int, a: int) -> Any:
        """From wg = 1 + σg."""
        return self._times_g(self.sigma, m, a + 1) if m else int(a == -1)

    def _times_g(self, series: Callable[[int, int], Any], m: int, a: int) -> Any:
        """A coefficient of series·g, for a series with no pole. That of g at ε^i has order i + 1."""
        factors = ((series(m - i, b), i, a - b) for i in range(m + 1) for b in range(a + i + 2))
        return total(product(factor, self.g(i, c)) for factor, i, c in factors if not is_zero(factor))

    def _term_on_phi(self, power: int) -> Any:
        def column(name: str) -> Any:
            space = self.space
            return space.column(MEAN) * space.corner(MEAN) if name == "B" else space.column(name)

        return self._combine(power, column)

    def _term_on(self, power: int, vector: Any) -> Any:
        def image(name: str) -> Any:
            if name != "B":
                return self.space.apply(name, vector)
            mean = self.space.column(MEAN)
            return mean * self.space.dot(mean, vector)

        return 0 if is_zero(vector) else self._combine(power, image)

    def _combine(self, power: int, action: Callable[[str], Any]) -> Any:
        return total(action(name) * weight for name, weight in self.terms.get(power, {}).items())


def product(left: Any, right: Any) -> Any:
    """Either factor may be the empty sum."""
    return 0 if is_zero(left) or is_zero(right) else left * right
