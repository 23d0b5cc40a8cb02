"""Send each entry through the cheapest stage that can certify it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices, Subsets
from numeric.downdate import secular
from numeric.downdate.fit import DEFAULT_RTOL, Fit
from numeric.downdate.promise import broken, check_rtol, full_eigenvalues, unreachable, unscale
from numeric.downdate.lost_rank import lost_rank_bounds
from numeric.downdate.rounding import MARGIN, blocks
from numeric.downdate.screen import Screen
from numeric.downdate.subsets import LARGEST_ITERATED, diagonalise, iterate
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
    if rtol < fit.rtol and not fit.meets(rtol).all():
        fit = Fit(fit.values, rtol)
    if not fit.meets(4 * rtol)[:components].all():
        raise unreachable(fit, rtol)
    results = np.zeros((2, components, len(subsets)))
    with progress(len(subsets), "Deleting rows") as advance:
        for rows, values, bounds in _batches(fit, subsets, rtol, results):
            cancelled = _cancelled(fit, rows, values, bounds, rtol)
            values[:, cancelled] = bounds[:, cancelled] = 0
            unscale(values, bounds, fit.exponent, rtol)
            advance(len(rows) - len(cancelled))
            for position in cancelled:
                remaining = Fit(fit.values, rtol, deleted=rows[position])
                values[:, position], bounds[:, position] = full_eigenvalues(remaining, len(values), rtol)
                advance(1)
    return results[0].T, results[1].T


def enclose(fit: Fit, subsets: Subsets, components: int) -> tuple[Floats, Floats]:
    """(subsets, components) eigenvalues and bounds in the fit's units, as tight as it allows, with no refit.

    >>> from numeric.arguments import check_subsets
    >>> fit = Fit(np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]))
    >>> values, bounds = enclose(fit, check_subsets([[0]], fit.n), 2)
    >>> np.ldexp(values, 2 * fit.exponent), bool(bounds.max() < 1e-13)
    (array([[0.66666667, 0.22222222]]), True)
    """
    results = np.zeros((2, components, len(subsets)))
    for _ in _batches(fit, subsets, 0, results):
        pass
    return results[0].T, results[1].T


def cancels(fit: Fit, subsets: Subsets, components: int, rtol: float = DEFAULT_RTOL) -> NDArray[np.bool_]:
    """Which subsets the downdate cannot serve, so that they need `Fit(values, rtol, deleted=rows)`.

    >>> from numeric.arguments import check_subsets
    >>> cancels(Fit(np.array([[1.0], [2.0], [4.0], [1e9]])), check_subsets(None, 4), 1)
    array([False, False, False,  True])
    """
    found = np.zeros(len(subsets), dtype=bool)
    results = np.zeros((2, components, len(subsets)))
    for rows, values, bounds in _batches(fit, subsets, rtol, results):
        bounds[:, _cancelled(fit, rows, values, bounds, rtol)] = np.inf
    return found | np.isinf(results[1, 0])


def _batches(
    fit: Fit, subsets: Subsets, rtol: float, results: Floats
) -> Iterator[tuple[Indices, Floats, Floats]]:
    """Downdate subsets of one size at a time. What the caller does to the yielded arrays is kept."""
    small = len(subsets) * results.shape[1] * fit.rank <= SMALL_WORK
    aim = 0 if small else min(rtol, 0.01) / 2
    for positions, rows in subsets.by_size():
        size = rows.shape[1]
        # The remaining rows span at most n − r − 1 dimensions, so later eigenvalues stay exactly 0.
        spanned = results[:, : fit.n - size - 1]
        live = min(spanned.shape[1], fit.rank)
        stage = _SingleRows(fit, live, aim) if size == 1 else _SeveralRows(fit, live, aim)
        null_bounds = MARGIN * fit.n / (fit.n - size) * fit.errors[live : spanned.shape[1], None]
        in_order = len(positions) == len(subsets)
        for part in blocks(len(rows), BATCH_CELLS // len(fit.eigenvalues)):
            batch = spanned[:, :, part] if in_order else spanned[:, :, positions[part]]
            values, bounds = batch
            if live:
                stage.run(rows[part], values[:live], bounds[:live])
            bounds[live:] = null_bounds
            yield rows[part], values, bounds
            if not in_order:
                spanned[:, :, positions[part]] = batch


class _SingleRows:
    def __init__(self, fit: Fit, components: int, aim: float) -> None:
        self.fit, self.components, self.aim = fit, components, aim
        self.screen: Screen | None = None

    def run(self, rows: Indices, values: Floats, bounds: Floats) -> None:
        fit, rows = self.fit, rows[:, 0]
        screen = self.screen = self.screen or Screen(fit, self.components, order=1)
        screen.run(rows, values, bounds)
        certified = bounds <= 0.75 * self.aim * screen.lam + screen.fit_error
        missed, k = np.divmod(np.flatnonzero(~certified.T), len(values))
        if missed.size:
            found = secular.solve(fit, rows[missed], k, values[k, missed], self.aim)
            values[k, missed], bounds[k, missed] = found
        # q(2) costs less than solving this many entries.
        if screen.order == 1 and len(missed) * (fit.rank + 50) > 4 * values.size:
            self.screen = Screen(fit, self.components, order=2)


class _SeveralRows:
    def __init__(self, fit: Fit, components: int, aim: float) -> None:
        self.fit, self.components, self.aim = fit, components, aim

    def run(self, rows: Indices, values: Floats, bounds: Floats) -> None:
        missed = np.arange(len(rows))
        if rows.shape[1] <= LARGEST_ITERATED and self.aim:
            iterate(self.fit, rows, values, bounds, self.aim)
            allowed = self.aim * values + 2 * self.fit.errors[: len(values), None]
            missed = np.flatnonzero(~(bounds <= allowed).all(axis=0))
        found, errors = diagonalise(self.fit, rows[missed])
        values[:, missed], bounds[:, missed] = found[: len(values)], errors[: len(values)]


def _cancelled(fit: Fit, rows: Indices, values: Floats, bounds: Floats, rtol: float) -> Indices:
    """The subsets whose bounds break the promise, once rows that only take a dimension away are settled."""
    if not broken(values.min(axis=1, keepdims=True), bounds.max(axis=1, keepdims=True), rtol).any():
        return np.arange(0)
    failed = broken(values, bounds, rtol)
    last = fit.rank - 1
    if rows.shape[1] == 1 and 0 < last < len(values):
        suspects = np.flatnonzero(failed[last] & (values[last] <= bounds[last]))
        if suspects.size:
            values[last, suspects], bounds[last, suspects] = 0, lost_rank_bounds(fit, rows[suspects, 0])
            failed = broken(values, bounds, rtol)
    return np.flatnonzero(failed.any(axis=0))
