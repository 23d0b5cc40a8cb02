"""Send each entry through the cheapest stage that can certify it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices, Subsets
from numeric.downdate import inertia, secular
from numeric.downdate.fit import DEFAULT_RTOL, Fit
from numeric.downdate.leverage import tighten
from numeric.downdate.promise import broken, check_rtol, full_eigenvalues, unreachable, unscale
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks
from numeric.downdate.screen import Screen
from numeric.downdate.subsets import LARGEST_ITERATED, diagonalise, iterate
from numeric.parallel import side_by_side
from numeric.progress import progress

BATCH_CELLS = 2**18
SMALL_WORK = 2**15
"""Up to this many operations for each step, every entry is solved as tightly as the fit allows."""


def deleted_eigenvalues(
    fit: Fit, subsets: Subsets, components: int, rtol: float = DEFAULT_RTOL
) -> tuple[Floats, Floats]:
    """(subsets, components) eigenvalues with divisor n, and bounds within rtol·exact + 1e-16·trace.

    >>> from numeric.arguments import check_subsets
    >>> fit = Fit(np.array([[1, 0], [-1, 0], [0, 2], [0, -2], [1e9, 1e9]]))
    >>> deleted_eigenvalues(fit, check_subsets([[4]], fit.n), 2)[0]
    array([[2. , 0.5]])
    """
    rtol = check_rtol(rtol)
    fit = fit.refined(rtol)
    if not fit.meets(rtol, share=1 / 2)[:components].all():
        raise unreachable(fit, rtol)
    values, bounds, cancelled = _downdate(fit, subsets, components, rtol, promising=True)
    with progress(len(cancelled), "Refitting") as advance:
        for i in cancelled:
            rows = np.array(subsets[i])
            spanned = min(components, fit.n - len(rows) - 1)
            values[i, :spanned], bounds[i, :spanned] = full_eigenvalues(
                fit.without(rows, rtol), spanned, rtol
            )
            advance(1)
    return values, bounds


def enclose(fit: Fit, subsets: Subsets, components: int, rtol: float = 0) -> tuple[Floats, Floats]:
    """(subsets, components) eigenvalues and bounds in the fit's units, with no refit and no refusal.

    The work stops at a relative `rtol`, or by default once a bound is as tight as the fit allows.

    >>> from numeric.arguments import check_subsets
    >>> fit = Fit(np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]))
    >>> values, bounds = enclose(fit, check_subsets([[0]], fit.n), 2)
    >>> np.ldexp(values, 2 * fit.exponent), bool(bounds.max() < 1e-13)
    (array([[0.66666667, 0.22222222]]), True)
    """
    return _downdate(fit, subsets, components, rtol, promising=False)[:2]


def _downdate(
    fit: Fit, subsets: Subsets, components: int, rtol: float, promising: bool
) -> tuple[Floats, Floats, list[int]]:
    """Values and bounds. If `promising`: in the data's units, with the subsets that need a refit."""
    d, results = len(fit.eigenvalues), np.zeros((2, components, len(subsets)))
    aim = 0 if len(subsets.rows) * components * fit.rank <= SMALL_WORK else min(rtol, 0.01) / 2
    screen = cache(lambda live: Screen(fit, live, aim))

    def run(part: slice) -> list[int]:
        refits = []
        batch = Subsets(subsets.rows, subsets.starts[part.start : part.stop + 1])
        for positions, rows in batch.by_size():
            size = rows.shape[1]
            # The remaining rows span at most n − r − 1 dimensions, so later eigenvalues stay exactly 0.
            spanned = results[:, : fit.n - size - 1, part]
            values, bounds = found = spanned if len(rows) == len(batch) else spanned[:, :, positions]
            live = min(len(values), fit.rank)
            if live and size == 1:
                _single_rows(screen(live), rows[:, 0], values[:live], bounds[:live], aim)
            elif promising and aim and size * fit.rank > max(BATCH_CELLS, fit.n * fit.p // 8):
                bounds[:live] = np.inf  # A refit is as quick, and needs less memory.
            elif live:
                _several_rows(fit, rows, values[:live], bounds[:live], aim)
            bounds[live:] = MARGIN * fit.n / (fit.n - size) * fit.errors[live : len(values), None]
            if promising:
                cancelled = _cancelled(fit, rows, values, bounds, rtol)
                values[:, cancelled] = bounds[:, cancelled] = 0
                unscale(values, bounds, fit.exponent, rtol)
                refits += (part.start + positions[cancelled]).tolist()
            if found is not spanned:
                spanned[:, :, positions] = found
        return refits

    cost = max(d, 16) if len(subsets.rows) == len(subsets) else max(d, 16, d * d // 16)
    parts = list(blocks(len(subsets), BATCH_CELLS // cost))
    cancelled = []
    with progress(len(parts), "Deleting rows") as advance, side_by_side(run, parts, d) as finished:
        for refits in finished:
            cancelled += refits
            advance(1)
    return results[0].T, results[1].T, cancelled


def _single_rows(screen: Screen, rows: Indices, values: Floats, bounds: Floats, aim: float) -> None:
    screen.run(rows, values, bounds)
    entries = np.flatnonzero(~(bounds <= screen.enough))
    for part in blocks(len(entries), CACHE_CELLS // 2):
        k, missed = np.divmod(entries[part], len(rows))
        found = secular.solve(screen.fit, rows[missed], k, values[k, missed], aim)
        values[k, missed], bounds[k, missed] = found


def _several_rows(fit: Fit, rows: Indices, values: Floats, bounds: Floats, aim: float) -> None:
    bounds[:] = np.inf

    def misses() -> NDArray[np.bool_]:
        return ~(bounds <= aim * values + 4 * fit.errors[: len(values), None])

    if aim and rows.shape[1] <= LARGEST_ITERATED:
        iterate(fit, rows, values, bounds, aim)
        missed = misses()
        entries = np.argwhere((missed & inertia.is_cheaper(missed.sum(axis=0), rows.shape[1], fit.rank)).T)
        for part in blocks(len(entries), 2 * BATCH_CELLS // (rows.shape[1] * max(fit.rank // 4, 32))):
            subset, k = entries[part].T
            values[k, subset], bounds[k, subset] = inertia.solve(fit, rows[subset], k, aim)
    left = np.flatnonzero(misses().any(axis=0))
    found, errors = diagonalise(fit, rows[left])
    values[:, left], bounds[:, left] = found[: len(values)], errors[: len(values)]
    _restore_order(values, bounds)


def _restore_order(values: Floats, bounds: Floats) -> None:
    """Close eigenvalues, solved apart, may cross. The lower then serves both, with the wider bound."""
    for k in range(1, len(values)):
        crossed = np.flatnonzero(values[k] > values[k - 1])
        values[k, crossed] = values[k - 1, crossed]
        bounds[k, crossed] = bounds[k - 1 : k + 1, crossed].max(axis=0)


def _cancelled(fit: Fit, rows: Indices, values: Floats, bounds: Floats, rtol: float) -> Indices:
    """The subsets whose bounds break the promise, once single rows have had the third stage."""
    if not broken(values.min(axis=1, keepdims=True), bounds.max(axis=1, keepdims=True), rtol).any():
        return np.arange(0)
    failed = broken(values, bounds, rtol)
    k, missed = np.nonzero(failed[: fit.rank])
    if rows.shape[1] == 1 and missed.size:
        found = tighten(fit, rows[missed, 0], k, values[k, missed], bounds[k, missed])
        values[k, missed], bounds[k, missed] = found
        failed = broken(values, bounds, rtol)
    return np.flatnonzero(failed.any(axis=0))
