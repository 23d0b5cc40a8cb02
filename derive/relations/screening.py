"""Evaluate a relation on a batch in float64. This only picks the cases to examine: it decides nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from derive.relations.cases import Batch
from derive.relations.space import After, Eigenbasis
from derive.relations.tree import Number, Quantity, Relation, evaluate
from numeric.arguments import UNIT_ROUNDOFF, Floats

_NOISE = 100 * UNIT_ROUNDOFF


@dataclass(frozen=True)
class Rough:
    """Values, and a guess at their rounding errors."""

    value: Any
    error: Any

    def __add__(self, other: "Rough") -> "Rough":
        return Rough(self.value + other.value, self.error + other.error)

    def __mul__(self, other: "Rough") -> "Rough":
        error = self.error * (abs(other.value) + other.error) + other.error * abs(self.value)
        return Rough(self.value * other.value, error)

    def __abs__(self) -> "Rough":
        return Rough(abs(self.value), self.error)

    def __rtruediv__(self, one: int) -> "Rough":
        value = np.where(abs(self.value) > self.error, one / self.value, np.nan)
        return Rough(value, self.error * abs(value) * abs(value))


def screen(relation: Relation, batch: Batch) -> Floats:
    """The margin in each case as a multiple of its rounding error: below −1 the relation seems to fail.

    It is NaN where the relation seems to be undefined.
    """
    with np.errstate(all="ignore"):
        quantities = _quantities(relation, batch)

        def leaf(node: Number | Quantity) -> Rough:
            if isinstance(node, Quantity):
                return quantities[node]
            return Rough(np.float64(node.value), _NOISE * abs(np.float64(node.value)))

        margin = evaluate(relation.margin, leaf)
        scores: Floats = np.zeros(len(batch)) + margin.value / (margin.error + np.finfo(float).tiny)
        return -abs(scores) if relation.comparison == "=" else scores


def _quantities(relation: Relation, batch: Batch) -> dict[Quantity, Rough]:
    cut, k, counts = batch.cut, batch.k, batch.counts[:, :, None]
    centred, covariance = _moments(batch.rows - batch.rows[:, -1:], counts)
    values, vectors = np.linalg.eigh(-covariance)
    values, scores = -values.T, centred @ vectors
    deleted = counts[:, :cut].sum(axis=1)
    eps = (deleted / counts[:, cut:].sum(axis=1))[:, 0]
    own = np.eye(len(values))[:, [k]]
    shares = counts[:, :cut] / deleted[:, None]
    space = Eigenbasis(values.copy(), own, _cases_last(scores[:, :cut]), _cases_last(shares), eps)

    noise = _noise(values, k)
    after, sine_noise = After(), noise
    if relation.uses("sin"):
        new_values, new_vectors = np.linalg.eigh(-_moments(scores[:, cut:], counts[:, cut:])[1])
        after = After(-new_values[:, k], new_vectors[:, :, k].T)
        sine_noise = noise + _noise(-new_values.T, k, values[0])
    elif relation.uses("exact"):
        after = After(np.linalg.eigvalsh(_moments(scores[:, cut:], counts[:, cut:])[1])[:, -1 - k])

    quantities, units = {}, 100.0**batch.scales
    for quantity in relation.quantities:
        value = space.quantity(quantity, after, lambda squares: np.sqrt(abs(squares)))
        if quantity.name == "eps":
            quantities[quantity] = Rough(value, _NOISE * value + 0 * noise)
        elif quantity.name == "sin":
            quantities[quantity] = Rough(value, sine_noise)
        else:
            quantities[quantity] = Rough(value * units, noise * (abs(value) + values[0] * (1 + eps)) * units)
    return quantities


def _moments(rows: Floats, counts: Floats) -> tuple[Floats, Floats]:
    shares = counts / counts.sum(axis=1, keepdims=True)
    centred = rows - shares.mT @ rows
    return centred, (centred * shares).mT @ centred


def _noise(values: Floats, k: int, scale: Floats | None = None) -> Floats:
    """The relative error of the k-th eigenvector, or NaN where its eigenvalue seems to be tied."""
    gap = np.delete(abs(values - values[k]), k, axis=0).min(axis=0)
    noise = _NOISE * (values[0] if scale is None else scale) / gap
    return np.where(abs(noise) < 1e-3, abs(noise), np.nan)


def _cases_last(array: Floats) -> Floats:
    return np.ascontiguousarray(np.moveaxis(array, 0, -1))
