"""Arrays that carry a bound on their own rounding error through any generated formula."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF
from numeric.downdate.rounding import gamma


@dataclass(frozen=True)
class Rounded:
    """The value in exact arithmetic lies within `radius` of `middle`, up to the rounding of the radius.

    >>> third = Rounded.of(1.0) / 3
    >>> bool(0 < (3 * third - 1).radius < 1e-15)
    True
    """

    middle: Any
    radius: Any

    __array_ufunc__ = None  # So that `array * rounded` comes here.

    @staticmethod
    def of(value: Any) -> "Rounded":
        if isinstance(value, Rounded):
            return value
        return Rounded(np.asarray(value, float), np.broadcast_to(0.0, np.shape(value)))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(np.shape(self.middle))

    @property
    def T(self) -> "Rounded":
        return self._rearranged(np.transpose)

    def swapaxes(self, first: int, second: int) -> "Rounded":
        return self._rearranged(lambda array: array.swapaxes(first, second))

    def __getitem__(self, index: Any) -> "Rounded":
        return self._rearranged(lambda array: array[index])

    def __len__(self) -> int:
        return len(self.middle)

    def __neg__(self) -> "Rounded":
        return Rounded(-self.middle, self.radius)

    def __add__(self, other: Any) -> "Rounded":
        other = Rounded.of(other)
        return _once_rounded(self.middle + other.middle, self.radius + other.radius)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Rounded":
        return self + -Rounded.of(other)

    def __rsub__(self, other: Any) -> "Rounded":
        return Rounded.of(other) - self

    def __mul__(self, other: Any) -> "Rounded":
        other = Rounded.of(other)
        if np.size(other.middle) > np.size(self.middle):
            return Rounded.of(other) * self  # Most of the work below is on `other`.
        size = abs(other.middle)
        radius = abs(self.middle) * (other.radius + UNIT_ROUNDOFF * size) + self.radius * (
            size + other.radius
        )
        return Rounded(self.middle * other.middle, radius)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Rounded":
        return prod([self] * (exponent - 1), start=self)

    def __truediv__(self, other: Any) -> "Rounded":
        other = Rounded.of(other)
        middle, least = self.middle / other.middle, abs(other.middle) - other.radius
        radius = np.where(least > other.radius, (self.radius + abs(middle) * other.radius) / least, np.inf)
        return _once_rounded(middle, radius)

    def __rtruediv__(self, other: Any) -> "Rounded":
        return Rounded.of(other) / self

    def __rmatmul__(self, other: Any) -> "Rounded":
        return Rounded.of(other) @ self

    def __matmul__(self, other: Any) -> "Rounded":
        other = Rounded.of(other)
        size = abs(other.middle)
        radius = abs(self.middle) @ (other.radius + gamma(self.shape[-1]) * size)
        return Rounded(self.middle @ other.middle, radius + self.radius @ (size + other.radius))

    def sum(self, axis: int) -> "Rounded":
        radius = self.radius + gamma(self.shape[axis]) * abs(self.middle)
        return Rounded(self.middle.sum(axis), radius.sum(axis))

    def _rearranged(self, move: Callable[[Any], Any]) -> "Rounded":
        return Rounded(move(self.middle), move(self.radius))


def _once_rounded(middle: Any, radius: Any) -> Rounded:
    return Rounded(middle, radius + UNIT_ROUNDOFF * abs(middle))
