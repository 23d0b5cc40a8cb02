"""The second stage for several rows: one eigenvalue of Λ − BBᵀ at a time, however near its neighbours.

As many eigenvalues lie above x as Λ has, less the negative pivots of the r × r matrix I − Bᵀ(Λ − x)⁻¹B.
"""

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma
from numeric.downdate.subsets import factor_of

STEPS = 40


def is_cheaper(entries: Indices, size: int, rank: int) -> NDArray[np.bool_]:
    """Whether so many entries of a subset cost less than its whole matrix. The weights are measured."""
    return entries * (rank + 50 * size) < 3 * rank**2


def solve(fit: Fit, rows: Indices, k: Indices, aim: float) -> tuple[Floats, Floats]:
    """Eigenvalue k[i] after deleting rows[i], and its bound: a relative `aim` or so, or else infinite."""
    pencils, size = Pencils(fit, rows), rows.shape[1]
    tau, absolute = fit.slack(size).linear(np.sqrt(fit.eigenvalues[k]))
    with np.errstate(all="ignore"):  # A point on a pole gives NaN, which certifies nothing.
        points = pencils.propose(k, aim / 16)
        low, high = points * (1 - aim / 2), points * (1 + aim / 2)
        enclosed = (pencils.certain_count(low, tau, -1) > k) & (pencils.certain_count(high, tau, 1) <= k)
    errors = high - points + (tau + fit.stretch + 16 * UNIT_ROUNDOFF) * high + absolute
    growth = fit.n / (fit.n - size)
    return growth * points, np.where(enclosed & (low > 0), MARGIN * growth * errors, np.inf)


class Pencils:
    """For each entry, T(x) = Bᵀ(Λ − x)⁻¹B."""

    def __init__(self, fit: Fit, rows: Indices) -> None:
        self.spectrum, self.size = fit.eigenvalues[: fit.rank], rows.shape[1]
        new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
        self.factors = np.ascontiguousarray(factor_of(fit, rows[new]).T)
        self.lengths = np.einsum("mrj,mrj->mj", self.factors, self.factors)
        self.position = np.cumsum(new) - 1

    def propose(self, k: Indices, closeness: float) -> Floats:
        """Bisect until the eigenvalue is alone in its bracket, then take Anderson–Björck steps."""
        active, found = np.arange(len(k)), np.empty(len(k))
        # Interlacing gives the bracket. Its ends are poles, so they are moved off them.
        lowest = np.append(self.spectrum, np.zeros(self.size))[k + self.size]
        old = self._probe(active, lowest * (1 - 2.0**-26), k)
        new = self._probe(active, self.spectrum[k] * (1 + 2.0**-26), k)
        for _ in range(STEPS):
            alone = (np.abs(new[2] - old[2]) == 1) & (new[1] * old[1] < 0)
            step = np.where(alone, new[1] / (new[1] - old[1]), 0.5) * (old[0] - new[0])
            found[active] = points = new[0] + step
            going = np.abs(step) > closeness * points
            if not going.any():
                break
            active, old, new, k = active[going], old[:, going], new[:, going], k[going]
            latest = self._probe(active, points[going], k)
            damping = 1 - latest[1] / new[1]
            old[1] *= np.where(alone[going], np.where(damping > 0, damping, 0.5), 1)
            old, new = np.where((latest[2] > k) == (new[2] > k), old, new), latest
        return found

    def certain_count(self, points: Floats, tau: Floats, side: int) -> Floats:
        """The most (side 1) or fewest (side −1) eigenvalues above each point, given τ; NaN if unknown."""
        mass = np.empty(len(points))
        for part in blocks(len(points), CACHE_CELLS // len(self.spectrum)):
            nearness = 1 / np.abs(self.spectrum - points[part, None])
            mass[part] = np.vecdot(self.lengths[self.position[part]], nearness)
        # Without pivoting, the rounding depends on the growth: so foresee it, shift by it, then check it.
        entries = np.arange(len(points))
        allowed = 2 * self._eliminate(entries, points, 1)[2] + self.size + mass
        shift = 2 * (tau + gamma(len(self.spectrum) + 4) * mass + gamma(2 * self.size + 4) * allowed)
        count, _, grown = self._eliminate(entries, points, 1 + side * shift)
        return np.where((grown < allowed) & (tau < 0.5), count, np.nan)

    def _probe(self, entries: Indices, points: Floats, k: Indices) -> Floats:
        """The points, the determinant there with its nearest poles cancelled, and the count."""
        count, determinant, _ = self._eliminate(entries, points, 1)
        near = k + np.arange(-1, self.size + 2)[:, None]
        distances = (self.spectrum.take(near, mode="clip") - points) / self.spectrum[k]
        determinant *= distances.prod(axis=0, where=(near >= 0) & (near < len(self.spectrum)))
        return np.array([points, determinant, count])

    def _eliminate(
        self, entries: Indices, points: Floats, diagonal: Floats | float
    ) -> tuple[Indices, Floats, Floats]:
        """From diagonal·I − T = LDLᵀ: the count of eigenvalues, the determinant, and the trace of L|D|Lᵀ."""
        size = self.size
        matrix = np.empty((size, size, len(points)))
        for part in blocks(len(points), 2 * CACHE_CELLS // (size * len(self.spectrum))):
            factors = self.factors.take(self.position[entries[part]], axis=0)
            scaled = factors * np.reciprocal(points[part, None] - self.spectrum)[:, None]
            matrix[:, :, part] = np.vecdot(scaled[:, :, None], factors[:, None]).T
        matrix[range(size), range(size)] += diagonal
        grown = np.zeros(len(points))
        for i in range(size):
            ratios = matrix[i, i:] / matrix[i, i]
            grown += np.abs(ratios * matrix[i, i:]).sum(axis=0)
            matrix[i + 1 :, i + 1 :] -= ratios[1:, None] * matrix[i, i + 1 :]
        pivots = matrix[range(size), range(size)]
        poles_above = np.searchsorted(-self.spectrum, -points)
        return poles_above - (pivots < 0).sum(axis=0), pivots.prod(axis=0), grown
