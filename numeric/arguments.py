"""Checks of the arguments that the public functions share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

MAX_DIGITS = 10_000
UNIT_ROUNDOFF = 2.0**-53

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def check_integer(name: str, value: object, lowest: int, highest: int) -> int:
    """Return `value` as an int, or say why it is not one between the limits.

    >>> check_integer("order", 40, 0, 30)
    Traceback (most recent call last):
    ValueError: order must be a whole number from 0 to 30, not 40
    """
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise ValueError(f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}")
    return int(value)


def check_digits(digits: object) -> int:
    return check_integer("digits", digits, 1, MAX_DIGITS)


def check_ddof(ddof: object) -> int:
    return check_integer("ddof", ddof, 0, 1)


def check_components(components: object, p: int) -> int:
    """How many leading components to return; all p by default."""
    return p if components is None else check_integer("components", components, 1, p)


def divisor_factor(n: int, size: int, ddof: int) -> float:
    """What turns a divisor-n eigenvalue into its `ddof` value, once `size` of n rows are deleted."""
    return (n - size) / (n - size - ddof)


@dataclass(frozen=True)
class Subsets:
    """Checked subsets of rows, counted from 0: subset i is rows[starts[i]:starts[i + 1]]."""

    rows: Indices
    starts: Indices

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> tuple[int, ...]:
        position = range(len(self))[position]
        return tuple(self.rows[self.starts[position] : self.starts[position + 1]].tolist())

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return (self[position] for position in range(len(self)))

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    def by_size(self) -> Iterator[tuple[Indices, Indices]]:
        """For each size r: the positions of its subsets, and their rows as a (subsets, r) array."""
        sizes = self.sizes
        for size in np.flatnonzero(np.bincount(sizes)):
            positions = np.flatnonzero(sizes == size)
            yield positions, self.rows[self.starts[positions, None] + np.arange(size)]


SubsetsLike = Iterable[Iterable[int]] | Subsets | None


def check_subsets(subsets: SubsetsLike, n: int, first: int = 0) -> Subsets:
    """Check subsets of n rows, numbered from `first`; None stands for each single row.

    >>> list(check_subsets([[3, 1], [2]], n=5, first=1))
    [(2, 0), (1,)]
    """
    if subsets is None:
        checked = Subsets(np.arange(n), np.arange(n + 1))
    else:
        checked = subsets if isinstance(subsets, Subsets) else _pack(subsets, first)
        _check_rows(checked, n, first)
    largest = int(checked.sizes.max(initial=1))
    if n - largest < 2:
        raise ValueError(f"deleting {largest} of {n} rows leaves fewer than two rows")
    return checked


def _pack(subsets: Iterable[Iterable[int]], first: int) -> Subsets:
    if isinstance(subsets, np.ndarray) and subsets.ndim == 2 and subsets.dtype.kind in "iu":
        return Subsets(
            subsets.astype(np.intp).ravel() - first, np.arange(len(subsets) + 1) * subsets.shape[1]
        )
    try:
        lists: Sequence[Sequence[int]] = [list(subset) for subset in subsets]
    except TypeError:
        raise ValueError("subsets must be a list of lists of rows, such as [[0], [2, 5]]") from None
    rows = list(chain.from_iterable(lists))
    for row in rows:
        if type(row) is not int and not isinstance(row, np.integer):
            raise ValueError(f"rows must be whole numbers, not {row!r}")
    try:
        return Subsets(np.array(rows, dtype=np.intp) - first, np.cumsum([0, *map(len, lists)]))
    except OverflowError:
        raise ValueError(f"row {max(rows, key=abs)} is out of range") from None


def _check_rows(subsets: Subsets, n: int, first: int) -> None:
    if len(subsets) == 0:
        raise ValueError("there are no subsets to delete")
    if not subsets.sizes.all():
        raise ValueError("a subset is empty: each must name at least one row")
    outside = subsets.rows[(subsets.rows < 0) | (subsets.rows >= n)]
    if outside.size:
        raise ValueError(
            f"row {outside[0] + first} is out of range: rows run from {first} to {n - 1 + first}"
        )
    for _, rows in subsets.by_size():
        ordered = np.sort(rows, axis=1)
        repeated = ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]]
        if repeated.size:
            raise ValueError(f"row {repeated[0] + first} is repeated within a subset")
