"""The third stage for single rows: those that span a direction almost alone, as all do when p ≥ n − 1.

Their secular equation depends on 1 − leverage, which cancels. But that is the other rows' variance along
Λ⁻¹z, which can be summed from their scores with nothing to cancel: O(np) for a row, not a fit.
"""

from math import sqrt

import numpy as np

from numeric.arguments import Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma, summation_depth
from numeric.downdate.secular import Equations


def tighten(fit: Fit, rows: Indices, k: Indices, values: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    """Improve, where that is possible, on the value and bound of eigenvalue k[i] after deleting rows[i]."""
    equations, slack = Equations(fit, rows, k), fit.slack(1)
    with np.errstate(all="ignore"):
        least, most, length = _remaining_variance(fit, equations.distinct)[:, equations.position]
        # Estimates of the eigenvalue's size and sensitivity only choose how the errors are shared out.
        sensitivity = bounds / slack.linear(np.sqrt(equations.above))[0]
        for _ in range(2):
            size = values + bounds
            tau, absolute = slack.linear(np.sqrt(size))
            coupling = np.minimum(most, tau * (tau + absolute * length**2))
            share = np.minimum(np.sqrt(coupling * sensitivity / size), 1 / 8)
            relative, absolute = MARGIN * (tau + share * (1 + tau)), 2 * absolute * (1 + share / tau)
            spread = MARGIN * (coupling / share + absolute * length**2)
            ends = np.array([(least - spread) / (1 - relative), most + spread])
            targets = equations.at_zero * ends / (1 - ends)
            low, high = equations.bracket(targets[0], targets[1], values, 0)
            found, errors = equations.eigenvalues(low, high, relative, absolute)
            better = (ends[1] < 1 / 2) & (errors < bounds)
            values, bounds = np.where(better, found, values), np.where(better, errors, bounds)
    return values, bounds


def _remaining_variance(fit: Fit, rows: Indices) -> Floats:
    """For y along Λ⁻¹z with yᵀΛy = 1: bounds below and above on yᵀS̃y/(1+ε), and the length of y."""
    scores = fit.scores_by_component(rows)
    directions = scores / fit.eigenvalues[: fit.rank, None]
    directions /= np.sqrt((scores * directions).sum(axis=0))
    centres = (scores * directions).sum(axis=0) / (1 - fit.n)
    squares, block_rows = np.zeros(len(rows)), max(CACHE_CELLS // max(fit.rank, len(rows)), 64)
    for part in blocks(fit.n, block_rows):
        along = fit.scores_by_component(part).T @ directions - centres
        own = np.flatnonzero((part.start <= rows) & (rows < part.stop))
        along[rows[own] - part.start, own] = 0
        squares += np.einsum("im,im->m", along, along)
    deviation, length = np.sqrt(squares / fit.n), np.linalg.norm(directions, axis=0)
    relative, absolute = fit.score_slack()
    noise = 2 * (relative + absolute * length + sqrt(fit.rank) * gamma(fit.rank + 8))
    noise += deviation * gamma(summation_depth(fit.n, block_rows) + fit.rank + 16)
    return np.array([np.maximum(deviation - noise, 0) ** 2, (deviation + noise) ** 2, length])
