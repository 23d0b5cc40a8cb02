"""A data set as every computation receives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Table:
    """n observations of p variables, all finite."""

    values: NDArray[Any]
    """(n, p) and read-only. A caller's real array is viewed, not copied, so it may be float32 or mapped."""
    exact: Callable[[], NDArray[Any]]
    """The cells as given: floats, integers, decimal strings, fractions or mpmath numbers."""
    labels: Sequence[Any] | None = None
    columns: Sequence[str] | None = None
    remarks: tuple[str, ...] = ()


def as_table(data: Any) -> Table:
    """Check an array, nested list, frame or Table."""
    if isinstance(data, Table):
        return data
    cells = np.asarray(data)
    values = cells.view() if cells.dtype.kind in "fiu" else cells.astype(float)
    values.flags.writeable = False
    if values.ndim != 2 or not np.isfinite(values).all():
        raise ValueError("the data must be a two-dimensional table of finite numbers")
    return Table(values, lambda: cells)
