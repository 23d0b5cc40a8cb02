"""Rows that alone span a direction, so that deleting one leaves an eigenvalue of 0."""

from math import sqrt

import numpy as np

from numeric.arguments import Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma


def lost_rank_bounds(fit: Fit, rows: Indices) -> Floats:
    """For each row, a bound on the last non-zero eigenvalue once it is deleted; inf unless that is noise.

    If the row alone spans a direction, that direction is Λ⁻¹z, and the other rows' variance along it
    can be summed with nothing to cancel. This costs one product for all such rows, not a fit each.
    """
    spectrum, slack = fit.eigenvalues[: fit.rank], fit.slack(1)
    scores = fit.scores_by_component(rows)
    directions = scores / spectrum[:, None]
    with np.errstate(invalid="ignore"):
        directions /= np.linalg.norm(directions, axis=0)
    centres = np.einsum("jm,jm->m", scores, directions) / (1 - fit.n)
    squares = np.zeros(len(rows))
    for part in blocks(fit.n, max(CACHE_CELLS // max(fit.rank, len(rows)), 64)):
        along = fit.scores_by_component(part).T @ directions - centres
        own = np.flatnonzero((part.start <= rows) & (rows < part.stop))
        along[rows[own] - part.start, own] = 0
        squares += np.einsum("im,im->m", along, along)
    noise = slack.delta + slack.theta * np.sqrt(spectrum @ directions**2)
    noise += gamma(fit.rank) * sqrt(spectrum.sum())
    deviation = np.sqrt(squares / fit.n)
    return np.where(deviation <= noise, MARGIN * fit.n / (fit.n - 1) * (deviation + noise) ** 2, np.inf)
