"""The data, centred and scaled one block at a time, so that it is never copied whole."""

from math import frexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices
from numeric.downdate.rounding import CACHE_CELLS, blocks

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

        # Measuring from a row first keeps a constant column exactly zero, and an offset out of the sums.
        self.centre = self._cells(slice(1), EVERYTHING).T.astype(np.float64)
        total, reach = np.zeros(self.p), 0.0
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(self.n, self.block_rows):
                block = self._differences(rows, EVERYTHING)
                total += block @ np.ones(block.shape[1])
                reach = max(reach, block.max(), -block.min())
        if not reach < 2.0**900:
            raise ValueError(OUT_OF_RANGE)
        self.centre += total[:, None] / self.n
        self.exponent = max(frexp(reach)[1], -1000)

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
