"""Correlation PCA, standardised anew after each deletion. docs/influence.md gives the bound's argument."""

from collections.abc import Iterator
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.analysis.axes import Axes, Flags, apart_from_next
from numeric.analysis.blocks import pieces
from numeric.analysis.turn import Turn
from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices, Subsets
from numeric.downdate import Fit
from numeric.downdate.rounding import MARGIN, blocks, gamma, summation_depth
from numeric.progress import progress

# A column whose sum of squares falls by more than this factor is standardised from its remaining cells.
MAX_FALL = 16


def constant_columns(values: NDArray[Any]) -> Indices:
    return np.flatnonzero(values.min(axis=0).astype(float) == values.max(axis=0).astype(float))


class Correlation:
    """The data must have no constant column. A deletion that leaves one gives NaN."""

    def __init__(self, values: NDArray[Any], components: int) -> None:
        self.values, self.n, self.p = values, len(values), len(values.T)
        self.block_rows = isqrt(self.n)
        self.depth = summation_depth(self.n, self.block_rows)
        self.standard = self._standardised(values)
        self.axes, full, _ = self._fit(self.standard)
        self.full = full[:components]

    def __str__(self) -> str:
        return "correlation (the same for any divisor)"

    def eigenvalues(self, subsets: Subsets) -> tuple[Floats, Floats]:
        count = len(self.full)
        values, bounds = np.full((len(subsets), count), np.nan), np.full((len(subsets), count), np.inf)
        with progress(len(subsets), "Deleting rows") as advance:
            for positions, rows in pieces(subsets, self.p, self.p**2):
                done = np.zeros(len(rows), bool)
                if self._downdates(rows):
                    done, found, errors, _ = self._downdate(rows)
                    values[positions[done]], bounds[positions[done]] = found[:, :count], errors[:, :count]
                for position, (_, found, errors) in self._refits(positions[~done], rows[~done]):
                    values[position], bounds[position] = found[:count], errors[:count]
                advance(len(rows))
        return values, bounds

    def tightened(self, subsets: Subsets, eigenvalues: Floats, error_bound: Floats) -> tuple[Floats, Floats]:
        return eigenvalues, error_bound

    def share_change(self, subsets: Subsets, eigenvalues: Floats) -> Floats:
        return (self.full - eigenvalues) / self.p

    def contenders(self, rows: Indices, floor: float) -> Indices:
        return np.arange(len(rows))

    def quick_angles(self, subsets: Subsets, eigenvalues: Floats) -> Iterator[tuple[Indices, Floats, Flags]]:
        return iter(())

    def turns(self, subsets: Subsets, eigenvalues: Floats, spanning: bool) -> Iterator[Turn]:
        count = min(eigenvalues.shape[1], len(self.axes.vectors))
        for positions, rows in pieces(subsets, self.p, self.p**2):
            done = np.zeros(len(rows), bool)
            if self._downdates(rows):
                done, found, errors, vectors = self._downdate(rows)
                apart = apart_from_next(found, errors, self.p)[:, :count]
                if done.any():
                    yield Turn.from_loadings(self.axes, positions[done], vectors.mT[:, :count], apart)
            for position, (axes, _, _) in self._refits(positions[~done], rows[~done]):
                yield Turn.from_refit(self.axes, position, axes, count)

    def _downdates(self, rows: Indices) -> bool:
        return self.p <= self.n and len(rows[0]) <= min(self.depth, self.n // 2)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        parts = [self.standard[rows] for rows in blocks(self.n, self.block_rows)]
        return sum((part.T @ part for part in parts), np.zeros((self.p, self.p))), self._sums(self.standard)

    def _downdate(self, rows: Indices) -> tuple[Flags, Floats, Floats, Floats]:
        """Which subsets cancel little, and for those the eigenvalues, their bounds and the vectors."""
        (products, sums), deleted, size = self._moments, self.standard[rows], rows.shape[1]
        left = sums - deleted.sum(axis=1)
        scatter = products - deleted.mT @ deleted - left[:, :, None] * left[:, None] / (self.n - size)
        squares = np.diagonal(scatter, axis1=1, axis2=2)
        done = (MAX_FALL * squares > products.diagonal()).all(axis=1)
        falls, lengths = products.diagonal() / squares[done], np.sqrt(squares[done])
        values, errors, vectors = verified_eigh(scatter[done] / (lengths[:, :, None] * lengths[:, None]))
        # An entry of the scatter is off by at most `rounding` times the full lengths of its two columns.
        rounding = gamma(4 * self.depth + 3 * size + 12)
        errors += rounding * falls.sum(axis=1, keepdims=True) + gamma(4) * self.p
        errors += rounding * falls.max(axis=1, keepdims=True) * (values + errors)
        return done, values, MARGIN * errors, vectors

    def _refits(self, positions: Indices, rows: Indices) -> Iterator[tuple[int, tuple[Axes, Floats, Floats]]]:
        for position, deleted in zip(positions.tolist(), rows, strict=True):
            remaining = np.delete(self.values, deleted, axis=0)
            if not constant_columns(remaining).size:
                yield position, self._fit(self._standardised(remaining))

    def _standardised(self, values: NDArray[Any]) -> Floats:
        """Columns of variance 1 about a median, which is within one deviation of the mean and rounds once."""
        columns = values.astype(float)
        np.ldexp(columns, -np.frexp(abs(columns).max(axis=0))[1], out=columns)
        columns -= np.partition(columns, len(columns) // 2, axis=0)[len(columns) // 2]
        deviations = columns - self._sums(columns) / len(columns)
        columns /= np.sqrt(self._sums(np.square(deviations, out=deviations)) / len(columns))
        return columns

    def _sums(self, columns: Floats) -> Floats:
        parts = np.add.reduceat(columns, np.arange(0, len(columns), self.block_rows))
        return np.asarray(parts.sum(axis=0))

    def _fit(self, standard: Floats) -> tuple[Axes, Floats, Floats]:
        """The axes, and all p eigenvalues with their bounds."""
        fit = Fit(standard)
        values, errors = np.ldexp([fit.eigenvalues, fit.errors], 2 * fit.exponent)
        # Two roundings of each cell move the singular values; the error in each deviation only scales them.
        moved = 3 * UNIT_ROUNDOFF * self.p**0.5
        errors += moved * (2 * np.sqrt(values + errors) + moved)
        errors = MARGIN * (errors + gamma(self.depth + 12) * (values + errors))
        zeros = (0, self.p - len(values))
        return Axes.of(fit.basis, values, errors), np.pad(values, zeros), np.pad(errors, zeros)


def verified_eigh(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Decreasing eigenvalues of nearly positive matrices, bounds that do not trust LAPACK, and vectors."""
    p = matrices.shape[-1]
    values, vectors = (array[..., ::-1].copy() for array in np.linalg.eigh(matrices))
    residual = np.linalg.norm(matrices - (vectors * values[:, None]) @ vectors.mT, axis=(1, 2))[:, None]
    defect = np.linalg.norm(vectors.mT @ vectors - np.eye(p), axis=(1, 2))[:, None] + p * gamma(p)
    rounding = gamma(p + 1) * abs(values).sum(axis=1, keepdims=True) * (1 + defect)
    return values.clip(0), residual + rounding + defect * abs(values), vectors
