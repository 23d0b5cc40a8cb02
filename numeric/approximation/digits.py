"""The arithmetic of an approximation in high precision: balls inside, mpmath numbers outside."""

from contextlib import AbstractContextManager
from itertools import pairwise
from typing import Any

import mpmath
import numpy as np
from flint import arb, arb_mat

from numeric.approximation.arithmetic import Array, Generated
from numeric.arguments import Indices, Subsets
from numeric.precise import ExactData, bits_for, deleted_balls, to_mpf, working_precision
from numeric.precise.enclosure import check_size
from numeric.reading import Table

_GUARD_DIGITS = 10
_POWERS_OF_THE_GAP = 12
"""No committed formula divides by more."""

_middles = np.frompyfunc(to_mpf, 1, 1)
_radii = np.frompyfunc(lambda ball: to_mpf(ball.rad()), 1, 1)


class Digits:
    def __init__(self, table: Table, digits: int) -> None:
        check_size(table.values.shape[1], digits)
        self._data = data = ExactData(table)
        self.n, self.p, self.dimension = data.n, data.p, data.p
        self._digits = digits + _GUARD_DIGITS
        first = deleted_balls(data, (), self._digits)
        self.tied = np.array([len(cluster) > 1 for cluster in first.clusters for _ in cluster])

        # The formulas lose digits to each narrow gap beside a simple eigenvalue, and a root halves the rest.
        values = [to_mpf(value) for value in first.values]
        edges = [(above, below) for above, below in pairwise(first.clusters) if 1 in (len(above), len(below))]
        lost = max((mpmath.log10(values[0] / (values[a[-1]] - values[b[0]])) for a, b in edges), default=0)
        working_digits = 2 * self._digits + int(_POWERS_OF_THE_GAP * lost)
        self._bits = bits_for(working_digits) + 64
        balls = deleted_balls(data, (), working_digits)

        with self.working():
            self._eigenvalues, self._vectors = np.array(balls.values), balls.vectors
            self._widest_cluster = max(
                to_mpf((balls.values[cluster[0]] - balls.values[cluster[-1]]).upper())
                for cluster in balls.clusters
            )
            self.largest = to_mpf(balls.values[0].upper())
            self.roundoff = mpmath.ldexp(1, -self._bits)
            self.basis = _middles(np.array(balls.vectors.tolist()))
            self.basis_error = 2 * self.p * mpmath.mpf(10) ** -working_digits

    def working(self) -> AbstractContextManager[Any]:
        return working_precision(self._bits)

    def numbers(self, values: Any) -> Array:
        return np.asarray(np.frompyfunc(mpmath.mpf, 1, 1)(np.asarray(values, dtype=object)))

    def evaluate(self, formula: Generated, rows: Indices, components: Indices, radius: bool) -> list[Array]:
        size = rows.shape[1]
        centred = arb_mat(self._data.centred(rows.ravel().tolist()))
        scores = np.array((centred * self._vectors).tolist()).reshape(*rows.shape, self.p)
        eps = np.array([arb(size) / (self.n - size)])
        balls = formula(self._eigenvalues, scores[:, 0] if size == 1 else scores, eps, components)
        return [_middles(balls), _radii(balls)][: 1 + radius]

    def model_error(self, size: int) -> Any:
        # Within a cluster the basis need not diagonalise S.
        return 2 * self._widest_cluster * self.n / (self.n - size)

    def enclose(self, subsets: Subsets, components: int) -> tuple[Array, Array]:
        balls = [deleted_balls(self._data, rows, self._digits).values[:components] for rows in subsets]
        return (
            np.array([[to_mpf(ball.lower()) for ball in row] for row in balls]),
            np.array([[to_mpf(ball.upper()) for ball in row] for row in balls]),
        )

    def in_data_units(self, values: Array, outward: int = 0) -> Array:
        return self.numbers(values)
