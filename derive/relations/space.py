"""The quantities as numbers: the derivation run on arrays, in the eigenbasis of S.

The last axis of every array runs over cases. Entries are floats, or exact rationals mixed with balls.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from derive import quotients
from derive.algebra import is_zero
from derive.models import perturbation
from derive.relations.tree import Quantity
from derive.series import MEAN, Series

Array = NDArray[Any]


@dataclass(frozen=True)
class After:
    """The k-th eigenpair of S̃, with the vector in the eigenbasis of S. Either is absent unless it is used."""

    value: Any = None
    vector: Any = None


class Eigenbasis:
    """A `Space` for the deletion model.

    `values` is (p, cases), and so is `own`, which is 1 at component k and 0 elsewhere. `scores` is
    (rows, p, cases), for the distinct deleted rows, and `shares` (rows, 1, cases) says how much each weighs.
    """

    def __init__(self, values: Array, own: Array, scores: Array, shares: Array, eps: Array) -> None:
        self.own, self.scores, self.weighted, self.eps = own, scores, scores * shares, eps
        self.eigenvalue = self.dot(values, own)
        self._others = 1 - own
        self._gaps = (values - self.eigenvalue) * self._others
        self._inverse_gaps = self._others / (self._gaps + own)
        self._on_phi = {MEAN: self.weighted.sum(axis=0), "A": self._second_moment(own)}
        self._series = Series(self, perturbation("deletion"))

    def corner(self, operator: str) -> Any:
        return self.dot(self._on_phi[operator], self.own)

    def column(self, operator: str) -> Any:
        return self._on_phi[operator] * self._others

    def apply(self, operator: str, vector: Array) -> Any:
        return self._second_moment(vector) * self._others

    def gaps(self, vector: Array) -> Any:
        return vector * self._gaps

    def resolve(self, vector: Array) -> Any:
        return vector * self._inverse_gaps

    def dot(self, left: Array, right: Array) -> Any:
        return (left * right).sum(axis=0)

    def quantity(self, quantity: Quantity, after: After, root: Callable[[Array], Array]) -> Any:
        """The value in each case. `root` is the square root of what is known not to be negative."""
        m = quantity.order or 0
        match quantity.name:
            case "eps":
                return self.eps
            case "exact":
                return after.value
            case "eta":
                return root(quotients.residual(self._series, m).combined())
            case "sin":
                turn = quotients.eigenvector(self._series, m).across
                vector = self.own if is_zero(turn) else self.own + turn
                away = vector - after.vector * self.dot(after.vector, vector)
                return root(self.dot(away, away) / self.dot(vector, vector))
        derive = {"lambda": quotients.eigenvalue, "gamma": quotients.gamma, "q": quotients.rayleigh}
        return derive[quantity.name](self._series, m).combined()

    def _second_moment(self, vector: Array) -> Any:
        return (self.weighted * (self.scores * vector).sum(axis=1, keepdims=True)).sum(axis=0)
