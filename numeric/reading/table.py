"""A data set as every computation receives it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Indices, Subsets, check_subsets


def default_names(count: int) -> list[str]:
    return [f"V{number}" for number in range(1, count + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """n observations of p variables, all finite."""

    values: NDArray[Any]
    """(n, p) and read-only. A caller's real array is viewed, not copied, so it may be float32 or mapped."""
    exact: Callable[[], NDArray[Any]]
    """The cells as given: floats, integers, decimal strings, fractions or mpmath numbers."""
    labels: Sequence[Any] | None = None
    columns: Sequence[str] | None = None
    remarks: tuple[str, ...] = ()
    label_column: str | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The columns that are neither variables nor the labels, each with the reason."""
    dropped: tuple[int, ...] = ()
    """The file's rows, counted from 1, that were dropped for a missing or bad cell."""

    def __post_init__(self) -> None:
        view = self.values.view()
        view.flags.writeable = False
        object.__setattr__(self, "values", view)

    def __repr__(self) -> str:
        return "<Table of {:,} rows and {:,} columns>".format(*self.values.shape)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    @property
    def column_names(self) -> list[str]:
        """The columns' names, or V1, V2, ... where the data has none."""
        return default_names(self.values.shape[1]) if self.columns is None else list(self.columns)

    @cached_property
    def row_numbers(self) -> Indices:
        """Each row's number in the file, from 1. The header is not counted, and dropped rows are."""
        numbers = np.arange(1, len(self.values) + len(self.dropped) + 1)
        return np.delete(numbers, np.array(self.dropped, dtype=np.intp) - 1)

    def row_labels(self, rows: Iterable[int] | None = None) -> list[str]:
        """How to print the rows at these positions (all by default): by label, or else by number.

        >>> from numeric.reading import soil
        >>> soil().row_labels([0, 3])
        ['1', '4']
        """
        names = self.row_numbers.data if self.labels is None else self.labels
        return list(map(str, names if rows is None else (names[row] for row in rows)))

    def subsets(self, deletions: Iterable[str]) -> Subsets:
        """Turn row numbers as a user types them, one text a subset, into checked positions from 0.

        >>> from numeric.reading import soil
        >>> list(soil().subsets(["4,8", "1-3"]))
        [(3, 7), (0, 1, 2)]
        """
        numbers = self.row_numbers
        last = len(numbers) + len(self.dropped)
        typed = check_subsets([_typed_rows(text, last) for text in deletions], last, first=1)
        gone = np.intersect1d(typed.rows + 1, self.dropped)
        if gone.size:
            raise ValueError(f"row {gone[0]:.0f} cannot be deleted: it was dropped for a missing or bad cell")
        return check_subsets(Subsets(np.searchsorted(numbers, typed.rows + 1), typed.starts), len(numbers))


def _typed_rows(text: str, last: int) -> list[int]:
    rows: list[int] = []
    for part in text.replace(",", " ").split():
        ends = part.split("-")
        if len(ends) > 2 or not all(map(str.isdecimal, ends)) or int(ends[0]) > int(ends[-1]):
            raise ValueError(f"{text!r} is not a list of row numbers, such as 4,8 or 1-3")
        start, stop = int(ends[0]), int(ends[-1])
        rows += range(start, stop + 1) if stop <= last else [stop]  # which is then refused by name
    return rows
