"""The exact covariance of the rows that remain."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq_mat, fmpz, fmpz_mat
from numpy.typing import NDArray

from numeric.arguments import check_ddof, check_subsets
from numeric.precise.exact import rational_matrix
from numeric.reading import as_table


class ExactData:
    """A data set, converted once, from which any number of subsets can be deleted.

    >>> data = ExactData([[1, 0], [-1, 0], [0, 1], [0, -1]])
    >>> data.covariance([0])
    [2/9,   0]
    [  0, 2/3]
    """

    def __init__(self, X: Any) -> None:
        self._integers, self._denominator = _over_one_denominator(as_table(X).exact())
        self.n: int = self._integers.nrows()
        self.p: int = self._integers.ncols()

    def rows(self, rows: Iterable[int]) -> fmpq_mat:
        """These rows of the data."""
        return fmpq_mat(self._select(rows)) / self._denominator

    def centred(self, rows: Sequence[int]) -> fmpq_mat:
        """These rows, less the mean of all rows."""
        sums = fmpz_mat(len(rows), 1, [1] * len(rows)) * self._moments[0]
        return fmpq_mat(self.n * self._select(rows) - sums) / (self.n * self._denominator)

    def covariance(self, deleted: Iterable[int] = (), ddof: int = 0) -> fmpq_mat:
        """The covariance of the other rows about their own mean. Its cost does not grow with n."""
        deleted = check_deleted(deleted, self.n)
        count = self.n - len(deleted)
        sums, products = self._moments
        lost_sums, lost_products = _moments(self._select(deleted))
        sums, products = sums - lost_sums, products - lost_products
        scatter = count * products - sums.transpose() * sums
        return fmpq_mat(scatter) / (count * (count - check_ddof(ddof)) * self._denominator**2)

    @cached_property
    def _moments(self) -> tuple[fmpz_mat, fmpz_mat]:
        return _moments(self._integers)

    def _select(self, rows: Iterable[int]) -> fmpz_mat:
        entries = [self._integers[row, column] for row in rows for column in range(self.p)]
        return fmpz_mat(len(entries) // self.p, self.p, entries)


def check_deleted(deleted: Iterable[int], n: int) -> tuple[int, ...]:
    """One subset of rows, which may be empty."""
    try:
        rows = list(deleted)
    except TypeError:
        raise ValueError(f"deleted must be a list of rows, such as [0] or [2, 5], not {deleted!r}") from None
    if n < 2:
        raise ValueError("a covariance needs at least two rows")
    return check_subsets([rows], n)[0] if rows else ()


def _moments(rows: fmpz_mat) -> tuple[fmpz_mat, fmpz_mat]:
    return fmpz_mat(1, rows.nrows(), [1] * rows.nrows()) * rows, rows.transpose() * rows


def _over_one_denominator(cells: NDArray[Any]) -> tuple[fmpz_mat, fmpz]:
    if cells.dtype.kind in "iu":
        return fmpz_mat(cells.tolist()), fmpz(1)
    if cells.dtype.kind == "f" and cells.itemsize <= 8:
        fractions, exponents = np.frexp(cells.astype(float))
        lowest = min(int(exponents.min()), 53)
        integers = np.ldexp(fractions, 53).astype(np.int64).astype(object) << (exponents - lowest)
        return fmpz_mat(*cells.shape, integers.ravel().tolist()), fmpz(2) ** (53 - lowest)
    numerators, denominator = rational_matrix(cells).numer_denom()
    return numerators, denominator
