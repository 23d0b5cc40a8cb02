"""The second stage for single rows: brackets on the roots of the secular equation, entry by entry."""

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma
from numeric.downdate.screen import single_row_slack


def solve(fit: Fit, rows: Indices, k: Indices, guesses: Floats, aim: float) -> tuple[Floats, Floats]:
    """Eigenvalue k[i] after deleting rows[i], and its bound, to a relative `aim` where the fit allows.

    Interlacing gives the first bracket, so a tie needs no step, and each step at least halves it, so a
    zero score needs no deflation.
    """
    spectrum, growth = fit.eigenvalues[: fit.rank], fit.n / (fit.n - 1)
    tau, absolute = (column[k] for column in single_row_slack(fit, fit.rank))
    above, below = spectrum[k], np.append(spectrum[1:], -np.inf)[k]
    low, high = np.maximum(below, 0), above.copy()

    def still_wide(entries: Indices | slice) -> NDArray[np.bool_]:
        enough: Floats = aim * low[entries] + 8 * UNIT_ROUNDOFF * above[entries]
        return high[entries] - low[entries] > enough

    active = np.flatnonzero(still_wide(slice(None)))
    points = guesses / growth
    points = np.where((low < points) & (points < high), points, (low + high) / 2)[active]
    width = np.inf
    distinct, position = np.unique(rows, return_inverse=True)
    squares = np.square(fit.scores_by_component(distinct).T, order="C")
    rounding = 4 * gamma(fit.rank + 8)
    while active.size:
        value, slope = _secular_function(spectrum, squares, position[active], points)
        shortfall, margin = (fit.n - 1) - value, (fit.n - 1) * tau[active]
        rise = _least_step(shortfall - margin, slope, above[active] - points, rounding)
        fall = _least_step(-shortfall - margin, slope, points - below[active], rounding)
        low[active] = np.clip(points + rise, low[active], high[active])
        high[active] = np.clip(points - fall, low[active], high[active])
        narrower = high[active] - low[active]
        going = still_wide(active) & (narrower < 0.75 * width)
        active, width = active[going], narrower[going]
        points = (low[active] + high[active]) / 2

    bounds = (high - low) / 2 + (tau + fit.stretch) * high + absolute
    return growth * (low + high) / 2, MARGIN * growth * bounds


def _secular_function(spectrum: Floats, squares: Floats, rows: Indices, points: Floats) -> Floats:
    """F(x) = Σ α_j²/(λ_j − x) and F′(x), for each row at its own point."""
    sums, ones = np.empty((2, len(rows))), np.ones(len(spectrum))
    for part in blocks(len(rows), CACHE_CELLS // len(spectrum)):
        inverse = spectrum - points[part, None]
        np.reciprocal(inverse, out=inverse)
        terms = squares.take(rows[part], axis=0)
        terms *= inverse
        sums[0, part] = terms @ ones
        sums[1, part] = np.vecdot(terms, inverse)
    return sums


def _least_step(shortfall: Floats, slope: Floats, distance: Floats, rounding: float) -> Floats:
    """A lower bound on the step w, towards a pole at `distance`, that changes F by `shortfall`.

    Such a step changes F by at most w·F′/(1 − w/distance), for w of either sign.
    """
    denominator = slope * (1 + np.copysign(rounding, shortfall)) + shortfall / distance
    step: Floats = np.full(len(slope), -np.inf)
    np.divide(shortfall, denominator, out=step, where=denominator > 0)
    return step
