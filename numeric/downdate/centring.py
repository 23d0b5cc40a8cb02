"""The data, centred and scaled one block at a time, so that it is never copied whole."""

from collections.abc import Callable
from functools import reduce
from math import frexp
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices
from numeric.downdate.rounding import CACHE_CELLS, blocks
from numeric.parallel import side_by_side
from numeric.progress import progress

T = TypeVar("T")

SHARE_CELLS = 2**18
EVERYTHING = slice(None)
OUT_OF_RANGE = (
    "an eigenvalue lies outside float64's normal range, 2.2e-308 to 1.8e308: "
    "rescale the data, or use numeric.precise"
)


class Centred:
    """The rows of `values` other than `deleted`, less a point near their mean, times 2^−exponent."""

    exponent: int
    """Set by `survey`."""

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

    def survey(self, covariance: bool) -> tuple[Floats, Floats]:
        """Set the scale and move the centre to the mean. Return what is left of the mean, and the covariance.

        Both are only estimates, and the covariance is empty unless asked for.
        """
        held = self.p if covariance else 0

        def measure(rows: slice) -> tuple[int, Floats, Floats]:
            with np.errstate(over="ignore"):
                block = self._differences(rows, EVERYTHING)
            reach = max(block.max(), -block.min())
            if not reach < 2.0**900:
                raise ValueError(OUT_OF_RANGE)
            exponent = frexp(max(reach, 2.0**-1001))[1]
            block *= 2.0**-exponent
            return exponent, block @ np.ones(block.shape[1]), block[:held] @ block[:held].T

        def merge(*parts: tuple[int, Floats, Floats]) -> tuple[int, Floats, Floats]:
            (low, low_total, low_moments), (high, total, moments) = sorted(parts, key=lambda part: part[0])
            factor = 2.0 ** (low - high)
            return high, total + factor * low_total, moments + factor**2 * low_moments

        self.exponent, total, moments = self.gather(measure, merge, self.block_rows)
        mean, start = total / self.n, self.centre
        self.centre = start + np.ldexp(mean, self.exponent)[:, None]
        rest = mean - np.ldexp(self.centre - start, -self.exponent)[:, 0]
        return rest, moments / self.n - np.outer(mean[:held], mean[:held])

    def gather(self, measure: Callable[[slice], T], merge: Callable[[T, T], T], length: int) -> T:
        """One pass over blocks of rows. The order of merging does not depend on the number of threads."""
        parts = list(blocks(self.n, length))
        shares = [parts[share] for share in blocks(len(parts), SHARE_CELLS // (length * self.p))]
        with (
            progress(len(shares), "Fitting the PCA") as advance,
            side_by_side(lambda share: reduce(merge, map(measure, share)), shares, self.p) as results,
        ):
            total = next(results)
            for result in results:
                total = merge(total, result)
                advance(1)
        return total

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
