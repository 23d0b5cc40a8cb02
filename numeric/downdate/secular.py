"""The second stage for single rows: brackets on the roots of the secular equation, entry by entry."""

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma
from numeric.downdate.screen import single_row_slack


def solve(fit: Fit, rows: Indices, k: Indices, guesses: Floats, aim: float) -> tuple[Floats, Floats]:
    """Eigenvalue k[i] after deleting rows[i], and its bound, to a relative `aim` where the fit allows."""
    equations = Equations(fit, rows, k)
    tau, absolute = (column[k] for column in single_row_slack(fit, fit.rank))
    target = (fit.n - 1) - equations.at_zero
    margin = (fit.n - 1) * tau + equations.rounding * equations.at_zero
    low, high = equations.bracket(target - margin, target + margin, guesses * (1 - 1 / fit.n), aim)
    return equations.eigenvalues(low, high, tau, absolute)


class Equations:
    """For each entry, F(x) = Σ α_j²/(λ_j − x) on the interval below λ_k, where it rises."""

    def __init__(self, fit: Fit, rows: Indices, k: Indices) -> None:
        self.fit, self.spectrum = fit, fit.eigenvalues[: fit.rank]
        self.distinct, self.position = np.unique(rows, return_inverse=True)
        self.squares = np.square(fit.scores_by_component(self.distinct).T, order="C")
        self.at_zero = (self.squares @ (1 / self.spectrum))[self.position]
        self.above, self.below = self.spectrum[k], np.append(self.spectrum[1:], -np.inf)[k]
        self.rounding = 2 * gamma(fit.rank + 8)

    def bracket(self, least: Floats, most: Floats, guesses: Floats, aim: float) -> tuple[Floats, Floats]:
        """Ends that hold every root of F(x) − F(0) = target, for targets from `least` to `most`.

        Interlacing gives the first bracket, so a tie needs no step, and each step at least halves it, so
        a zero score needs no deflation.
        """
        low, high = np.maximum(self.below, 0), self.above.copy()
        closeness, negligible = aim + 32 * UNIT_ROUNDOFF, UNIT_ROUNDOFF**2 * self.above
        active = np.flatnonzero(high - low > closeness * low + negligible)
        points = np.where((low < guesses) & (guesses < high), guesses, (low + high) / 2)[active]
        width = np.full(len(active), np.inf)
        while active.size:
            value, slope = self._evaluate(self.position[active], points)
            blur = self.rounding * (points * slope + np.abs(value))
            rise = self._least_step(least[active] - value - blur, slope, self.above[active] - points)
            fall = self._least_step(value - most[active] - blur, slope, points - self.below[active])
            pad = 8 * UNIT_ROUNDOFF * points
            low[active] = lower = np.clip(points + rise - pad, low[active], high[active])
            high[active] = upper = np.clip(points - fall + pad, lower, high[active])
            going = (upper - lower > closeness * lower + negligible[active]) & (upper - lower < 0.75 * width)
            active, width, points = active[going], (upper - lower)[going], (lower + upper)[going] / 2
        return low, high

    def eigenvalues(self, low: Floats, high: Floats, tau: Floats, absolute: Floats) -> tuple[Floats, Floats]:
        """Values and bounds, when the brackets are for a model that is off by τ·x + absolute."""
        growth = self.fit.n / (self.fit.n - 1)
        middle = np.where(low > 0, (low + high) / 2, 0)
        errors = high - middle + (tau + self.fit.stretch + 16 * UNIT_ROUNDOFF) * high + absolute
        return growth * middle, MARGIN * growth * errors

    def _evaluate(self, rows: Indices, points: Floats) -> tuple[Floats, Floats]:
        """F(x) − F(0), summed so that F(0) never cancels, and F′(x)."""
        value, slope = np.empty((2, len(rows)))
        weights = 1 / self.spectrum
        for part in blocks(len(rows), CACHE_CELLS // len(weights)):
            inverse = self.spectrum - points[part, None]
            np.reciprocal(inverse, out=inverse)
            terms = self.squares.take(rows[part], axis=0)
            terms *= inverse
            value[part], slope[part] = terms @ weights, np.vecdot(terms, inverse)
        return points * value, slope

    def _least_step(self, shortfall: Floats, slope: Floats, distance: Floats) -> Floats:
        """A lower bound on the step w, towards a pole at `distance`, that changes F by `shortfall`.

        Such a step changes F by at most w·F′/(1 − w/distance), for w of either sign.
        """
        denominator = slope * (1 + np.copysign(2 * self.rounding, shortfall)) + shortfall / distance
        step: Floats = np.full(len(slope), -np.inf)
        np.divide(shortfall, denominator, out=step, where=denominator > 0)
        return step
