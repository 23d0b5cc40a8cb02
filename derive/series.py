"""The one derivation: equate the coefficients of ε in S̃φ̃ = λ̃φ̃, under the normalisation φᵀψ_m = 0.

It runs in any `Space`: on words for the canonical formulas, on exact matrices, or on a plan of array code.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

from derive.algebra import is_zero, total

MEAN = "a"
"""Not an operator but the mean ᾱ of the deleted rows' scores: its corner is φᵀᾱ and its column Qᾱ."""


class Space(Protocol):
    """Arithmetic around a simple eigenpair (λ, φ) of S. Vectors are orthogonal to φ, and Q = 1 − φφᵀ.

    Scalars and vectors add, and `vector * scalar` scales. An operator is a name, such as "M".
    """

    @property
    def eigenvalue(self) -> Any: ...

    @property
    def eps(self) -> Any: ...

    def corner(self, operator: str) -> Any:
        """φᵀWφ."""

    def column(self, operator: str) -> Any:
        """QWφ."""

    def apply(self, operator: str, vector: Any) -> Any:
        """QWv."""

    def gaps(self, vector: Any) -> Any:
        """(S − λ)v."""

    def resolve(self, vector: Any) -> Any:
        """Rv, where R inverts S − λ away from φ."""

    def dot(self, left: Any, right: Any) -> Any: ...


class Series:
    """The eigenpair of S + ε·terms[0] + ε²·terms[1] + ..., computed on demand and remembered.

    A term may hold S itself and B = ᾱᾱᵀ besides the space's operators. S acts as λ plus S − λ. The
    multiples of λ make up the `centre` and stay out of everything else, where they would only cancel.
    """

    def __init__(self, space: Space, terms: Sequence[Mapping[str, int]]) -> None:
        self.space = space
        self.terms = dict(enumerate(terms, start=1))
        self.psi = cache(self._psi)
        self._along = cache(self._along_phi)
        self._column = cache(self._term_on_phi)
        self._image = cache(self._term_on_psi)

    def centre(self, power: int) -> Any:
        weight = 1 if power == 0 else self.terms.get(power, {}).get("S", 0)
        return self.space.eigenvalue * weight if weight else 0

    def gamma(self, m: int) -> Any:
        """γ_m, from the component of the equation along φ. γ₀ is λ."""
        return total([self.centre(m), self.along(m, m - 1)])

    def _psi(self, m: int) -> Any:
        """ψ_m for m ≥ 1, from the rest of the equation: (S − λ)ψ_m + across(m, m − 1) = 0."""
        forcing = self.across(m, m - 1)
        return 0 if is_zero(forcing) else self.space.resolve(forcing) * -1

    def along(self, power: int, m: int) -> Any:
        """The coefficient of ε^power in μ − centre, where μ = φᵀS̃φ̃(m)."""
        return self._along(power, min(m, power - 1))

    def push(self, power: int, m: int) -> Any:
        """The coefficient of ε^power in Q(S̃ − S)φ̃(m), without the centre."""
        return total([self._column(power), *(self._image(power - j, j) for j in range(1, m + 1))])

    def across(self, power: int, m: int) -> Any:
        """The coefficient of ε^power, for power > m, in (S̃ − μ)φ̃(m). The lower ones vanish."""
        shifts = (_scaled(self.psi(j), -self.along(power - j, m)) for j in range(1, m + 1))
        return total([self.push(power, m), *shifts])

    def dot(self, left: Any, right: Any) -> Any:
        return 0 if is_zero(left) or is_zero(right) else self.space.dot(left, right)

    def in_eps(self, coefficient: Callable[[int], Any], powers: Iterable[int]) -> Any:
        """Σ coefficient(i)·ε^i."""
        return total(_scaled(coefficient(i), self.space.eps**i) for i in powers)

    def _along_phi(self, power: int, m: int) -> Any:
        def corner(operator: str) -> Any:
            if operator == "B":
                return self.space.corner(MEAN) * self.space.corner(MEAN)
            return 0 if operator == "S" else self.space.corner(operator)

        couplings = (self.dot(self._column(power - j), self.psi(j)) for j in range(1, m + 1))
        return total([self._combine(power, corner), *couplings])

    def _term_on_phi(self, power: int) -> Any:
        def column(operator: str) -> Any:
            if operator == "B":
                return self.space.column(MEAN) * self.space.corner(MEAN)
            return 0 if operator == "S" else self.space.column(operator)

        return self._combine(power, column)

    def _term_on_psi(self, power: int, j: int) -> Any:
        vector = self.psi(j)

        def image(operator: str) -> Any:
            if operator == "B":
                return self.space.column(MEAN) * self.space.dot(self.space.column(MEAN), vector)
            return self.space.gaps(vector) if operator == "S" else self.space.apply(operator, vector)

        return 0 if is_zero(vector) else self._combine(power, image)

    def _combine(self, power: int, action: Callable[[str], Any]) -> Any:
        return total(_scaled(action(name), weight) for name, weight in self.terms.get(power, {}).items())


def _scaled(value: Any, scalar: Any) -> Any:
    return 0 if is_zero(value) or is_zero(scalar) else value * scalar
