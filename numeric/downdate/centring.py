"""The data, centred and scaled one block at a time, so that it is never copied whole."""

from collections.abc import Iterator
from math import frexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices
from numeric.downdate.rounding import CACHE_CELLS, blocks
from numeric.progress import progress

EVERYTHING = slice(None)
OUT_OF_RANGE = (
    "an eigenvalue lies outside float64's normal range, 2.2e-308 to 1.8e308: "
    "rescale the data, or use numeric.precise"
)


class Centred:
    """The rows of `values` other than `deleted`, less a point near their mean, times 2^−exponent."""

    def __init__(self, values: NDArray[Any], deleted: Indices | None) -> None:
        self.values = values
        self.kept = None if deleted is None else np.delete(np.arange(len(values)), deleted)
        self.n = len(values if self.kept is None else self.kept)
        self.p: int = values.shape[1]
        self.block_rows = max(CACHE_CELLS // self.p, min(self.n // 16, 512), 1)

        # Measuring from cells of the data keeps a constant column exactly zero, and offsets out of the sums.
        sample = self._cells(np.linspace(0, self.n - 1, min(self.n, 15), dtype=np.intp), EVERYTHING)
        sample.sort(axis=0)
        self.centre = sample[len(sample) // 2, :, None].astype(np.float64)
        self.exponent = -1000

    def survey(self, covariance: bool) -> tuple[Floats, Floats]:
        """Set the scale and move the centre to the mean. Return what is left of the mean, and the covariance.

        Both are only estimates, and the covariance is empty unless asked for.
        """
        held = self.p if covariance else 0
        total, moments = np.zeros(self.p), np.zeros((held, held))
        for rows in self.row_blocks(self.block_rows):
            with np.errstate(over="ignore"):
                block = self._differences(rows, EVERYTHING)
            reach = max(block.max(), -block.min())
            if not reach < 2.0**900:
                raise ValueError(OUT_OF_RANGE)
            if reach >= 2.0**self.exponent:
                shift, self.exponent = self.exponent - frexp(reach)[1], frexp(reach)[1]
                total, moments = np.ldexp(total, shift), np.ldexp(moments, 2 * shift)
            block *= 2.0**-self.exponent
            total += block @ np.ones(block.shape[1])
            moments += block[:held] @ block[:held].T
        mean, start = total / self.n, self.centre
        self.centre = start + np.ldexp(mean, self.exponent)[:, None]
        rest = mean - np.ldexp(self.centre - start, -self.exponent)[:, 0]
        return rest, moments / self.n - np.outer(mean[:held], mean[:held])

    def row_blocks(self, length: int) -> Iterator[slice]:
        """One pass over the rows. A refit shows no progress, as its caller does."""
        if self.kept is not None:
            yield from blocks(self.n, length)
            return
        with progress(self.n, "Fitting the PCA") as advance:
            for rows in blocks(self.n, length):
                yield rows
                advance(rows.stop - rows.start)

    def block(self, rows: slice | Indices, columns: slice = EVERYTHING) -> Floats:
        """A new (columns, rows) array, each cell rounded once."""
        block = self._differences(rows, columns)
        block *= 2.0**-self.exponent
        return block

    def _cells(self, rows: slice | Indices, columns: slice) -> NDArray[Any]:
        return self.values[rows if self.kept is None else self.kept[rows], columns]

    def _differences(self, rows: slice | Indices, columns: slice) -> Floats:
        # NumPy is slow on short inner loops, so narrow data is laid out by column.
        cells, centre = self._cells(rows, columns).T, self.centre[columns]
        block: Floats = np.subtract(cells, centre, dtype=np.float64, order="C" if self.p < 32 else "K")
        return block
