"""Covariance PCA: eigenvalues from the certified downdate, and vectors by the cheapest accurate route."""

from collections.abc import Iterator
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.analysis.axes import Axes, Flags, apart_from_next, ties
from numeric.analysis.blocks import pieces, slices
from numeric.analysis.combinations import as_subsets
from numeric.analysis.pruning import largest_change
from numeric.analysis.secular import secular_vectors
from numeric.analysis.small_angles import SmallAngles
from numeric.analysis.turn import Turn, angles_and_swaps
from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices, Subsets, divisor_factor
from numeric.downdate import Fit, deleted_eigenvalues, enclose, full_eigenvalues
from numeric.downdate.centring import OUT_OF_RANGE

# A deletion that leaves less than this share of the variance in some direction cancels too many digits.
LEAST_LEFT = 0.01


class Covariance:
    def __init__(self, values: NDArray[Any], components: int, ddof: int, rtol: float) -> None:
        self.fit, self.ddof = Fit(values, rtol), ddof
        full, bounds = full_eigenvalues(self.fit, components, rtol)
        self._change_divisor(full[:, None], bounds[:, None], 0)
        self.full = full

    def __str__(self) -> str:
        return f"covariance with divisor {'n − 1' if self.ddof else 'n'}"

    @cached_property
    def axes(self) -> Axes:
        return _axes(self.fit)

    def eigenvalues(self, subsets: Subsets) -> tuple[Floats, Floats]:
        values, bounds = deleted_eigenvalues(self.fit, subsets, len(self.full), self.fit.rtol)
        self._change_divisor(values, bounds, subsets.sizes if self.ddof else 0)
        return values, bounds

    def tightened(self, subsets: Subsets, eigenvalues: Floats, error_bound: Floats) -> tuple[Floats, Floats]:
        """The eigenvalues and bounds to the last digits that the fit allows, whatever its rtol."""
        with np.errstate(over="ignore"):
            values, bounds = np.ldexp(enclose(self.fit, subsets, len(self.full)), 2 * self.fit.exponent)
        self._change_divisor(values, bounds, subsets.sizes)
        return np.where(bounds < error_bound, values, eigenvalues), np.fmin(bounds, error_bound)

    def share_change(self, subsets: Subsets, eigenvalues: Floats) -> Floats:
        fit, count = self.fit, len(self.full)
        total, shares = fit.eigenvalues.sum(), np.empty(eigenvalues.shape)
        for positions, rows in pieces(subsets, len(fit.eigenvalues)):
            left = total - _squared_norms(self._factor(rows))
            safe = left > LEAST_LEFT * total
            shares[positions[safe]] = self._poles_scale(eigenvalues[positions[safe]], rows) / left[safe, None]
            for position, deleted in zip(positions[~safe], rows[~safe], strict=True):
                shares[position] = _shares(fit.without(deleted, fit.rtol), count)
        return np.subtract(_shares(fit, count), shares, out=shares)

    def contenders(self, rows: Indices, floor: float) -> Indices:
        """Which of these subsets may have an influence of `floor` or more. Few need their eigenvalues."""
        fit, count = self.fit, len(self.full)
        poles, factor = fit.eigenvalues, self._factor(rows)
        growth = (fit.n - self.ddof) / (fit.n - rows.shape[1] - self.ddof)
        counted = poles[:count].sum() or 1
        needed = (floor - 10 * fit.rtol * growth) * counted
        found = np.flatnonzero(largest_change(poles, count, growth, factor) >= needed)
        changes = np.empty(len(found))
        for part in slices(len(found), len(poles) ** 2):
            some = factor[found[part]]
            values = np.linalg.eigvalsh(np.diag(poles) - some.mT @ some)[:, ::-1]
            changes[part] = abs(growth * values - poles)[:, :count].sum(axis=1)
        return found.compress(changes >= needed)

    def quick_angles(self, subsets: Subsets, eigenvalues: Floats) -> Iterator[tuple[Indices, Floats, Flags]]:
        """Positions, angles and swaps of single rows that need no dense route. Few vectors are formed."""
        poles, count = self.fit.eigenvalues, eigenvalues.shape[1]
        untied = np.flatnonzero(~ties(self._apart[:count]))
        small_angles = SmallAngles(poles, self._margins, untied)
        for positions, rows in pieces(subsets, len(poles), min(8 * len(untied), 1024)):
            if rows.shape[1] > 1:
                return
            weights, starts = self._factor(rows)[:, 0], self._poles_scale(eigenvalues[positions], rows)
            angles, swapped = np.zeros(starts.shape), np.zeros(starts.shape, bool)
            angles[:, untied] = small_angles(weights, starts[:, untied])
            missed = np.argwhere(np.isnan(angles))
            for part in slices(len(missed), len(poles)):
                row, k = missed[part].T
                vectors = secular_vectors(poles, self._margins, weights, row, k, starts[row, k])
                angles[row, k], swapped[row, k] = angles_and_swaps(self.axes, vectors, k)
            done = ~np.isnan(angles).any(axis=1) & (starts[:, 0] > LEAST_LEFT * poles[0])
            angles[:, np.setdiff1d(np.arange(count), untied)] = np.nan
            yield positions[done], angles[done], swapped[done]

    def turns(self, subsets: Subsets, eigenvalues: Floats, spanning: bool) -> Iterator[Turn]:
        """The vectors of these deleted eigenvalues. With `spanning`, tied ones still span their space."""
        fit, d = self.fit, len(self.fit.eigenvalues)
        count = min(eigenvalues.shape[1], d)
        secular = not spanning or self.axes.apart[: count - 1].all()
        for positions, rows in pieces(subsets, d, count * d):
            if rows.shape[1] == 1 and secular:
                turn, done = self._secular(positions, rows, eigenvalues[positions, :count])
                if done.any():
                    yield turn
                positions, rows = positions[~done], rows[~done]
            for part, some in pieces(as_subsets(rows), d, d * d):
                turn, done = self._dense(positions[part], some, count)
                if done.any():
                    yield turn
                for position in part[~done]:
                    refit = _axes(fit.without(rows[position], fit.rtol))
                    yield Turn.from_refit(self.axes, positions[position], refit, count)

    def _secular(self, positions: Indices, rows: Indices, eigenvalues: Floats) -> tuple[Turn, Flags]:
        poles, (size, count) = self.fit.eigenvalues, eigenvalues.shape
        apart, starts = self._apart[:count], self._poles_scale(eigenvalues, rows)
        untied = np.flatnonzero(~ties(apart))
        row, k = np.repeat(np.arange(size), len(untied)), np.tile(untied, size)
        found = secular_vectors(poles, self._margins, self._factor(rows)[:, 0], row, k, starts[row, k])
        vectors = found = found.reshape(size, len(untied), len(poles))
        done = ~np.isnan(found[:, :, 0]).any(axis=1) & (starts[:, 0] > LEAST_LEFT * poles[0])
        if len(untied) < count:
            vectors = np.zeros((size, count, len(poles)))
            vectors[:, untied] = found
        vectors = vectors if done.all() else vectors[done]
        return Turn(self.axes, positions[done], vectors, np.tile(apart, (len(vectors), 1))), done

    @cached_property
    def _apart(self) -> Flags:
        """What is apart before any deletion, and may still be in the n − 2 dimensions that one leaves."""
        apart = self.axes.apart.copy()
        apart[self.fit.n - 2 : self.fit.p - 1] = False
        return apart

    @cached_property
    def _margins(self) -> Floats:
        """Eigenvalues this near to each other are left to the dense route, which decides on ties."""
        return 4 * self._errors(self.fit.eigenvalues, 1)

    def _dense(self, positions: Indices, rows: Indices, count: int) -> tuple[Turn, Flags]:
        """The SVD of a square root of Λ − BBᵀ, which keeps the small components that `eigh` would lose."""
        fit, size = self.fit, rows.shape[1]
        d, rank = len(fit.eigenvalues), fit.rank
        deviations = np.sqrt(fit.eigenvalues[:rank])
        whitened = self._factor(rows)[:, :, :rank] / deviations
        removed = whitened.mT @ whitened
        done = np.trace(removed, axis1=1, axis2=2) < 1 - LEAST_LEFT
        done[~done] = (np.linalg.eigvalsh(removed[~done]) < 1 - LEAST_LEFT).all(axis=1)
        roots = np.linalg.cholesky(np.eye(rank) - removed[done]).mT * deviations
        singular, vectors = np.zeros((len(roots), d)), np.tile(np.eye(d), (len(roots), 1, 1))
        _, singular[:, :rank], vectors[:, :rank, :rank] = np.linalg.svd(roots)
        apart = apart_from_next(singular**2, self._errors(vectors**2 @ fit.eigenvalues, size), fit.p)
        return Turn(
            self.axes, positions[done], vectors[:, :count], (apart & self.axes.apart)[:, :count]
        ), done

    def _errors(self, variances: Floats, size: int) -> Floats:
        errors: Floats = self.fit.slack(size).at(variances) + self.fit.stretch * variances
        return errors

    def _factor(self, rows: Indices) -> Floats:
        """Bᵀ for each subset, along the signed axes: the deleted covariance is (1 + ε)(Λ − BBᵀ)."""
        n, size = self.fit.n, len(rows.T)
        factor: Floats = self.fit.scores(rows) * (self.axes.signs / sqrt(n))
        factor += np.einsum("irj->ij", factor)[:, None] * ((sqrt(n / (n - size)) - 1) / size)
        return factor

    def _poles_scale(self, eigenvalues: Floats, rows: Indices) -> Floats:
        """Deleted eigenvalues as those of Λ − BBᵀ."""
        scaled: Floats = np.ldexp(eigenvalues, -2 * self.fit.exponent)
        scaled *= (self.fit.n - rows.shape[1] - self.ddof) / self.fit.n
        return scaled

    def _change_divisor(self, values: Floats, bounds: Floats, sizes: Any) -> None:
        """In place. The bounds take in the rounding of the factor and of both products."""
        if not self.ddof:
            return
        factor = divisor_factor(self.fit.n, sizes, self.ddof)
        for value, bound in zip(values.T, bounds.T, strict=True):
            bound += 4 * UNIT_ROUNDOFF * value
            bound *= factor * (1 + 8 * UNIT_ROUNDOFF)
            with np.errstate(over="ignore"):
                value *= factor
        if np.isinf(values[:, 0]).any():
            raise ValueError(OUT_OF_RANGE)


def _axes(fit: Fit) -> Axes:
    return Axes.of(fit.basis, fit.eigenvalues, fit.errors)


def _squared_norms(factor: Floats) -> Floats:
    return np.asarray(np.einsum("irj,irj->i", factor, factor))


def _shares(fit: Fit, count: int) -> Floats:
    return np.pad(fit.eigenvalues, (0, count))[:count] / (fit.eigenvalues.sum() or np.nan)
