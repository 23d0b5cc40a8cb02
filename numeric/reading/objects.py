"""Arrays, nested lists and frames as tables. Neither pandas nor Polars is imported for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.reading.cells import describe, exact_number, nearest_float
from numeric.reading.columns import Choice, Column, assemble, incomplete_rows, name_cells
from numeric.reading.table import Table, default_names


def as_table(data: Any) -> Table:
    """Check an array, nested list, mpmath matrix, pandas or Polars frame, or Table.

    >>> table = as_table([["a", "0.1", 2], ["b", "0.3", 5]])
    >>> table.labels, table.values.tolist(), table.exact().tolist()
    (['a', 'b'], [[0.1, 2.0], [0.3, 5.0]], [['0.1', 2], ['0.3', 5]])
    """
    return data if isinstance(data, Table) else from_object(data, Choice())


def from_object(data: Any, choice: Choice) -> Table:
    if isinstance(data, str | bytes | PathLike):
        raise ValueError("the data must be a table, not a file's name: numeric.read(path) reads a file")
    if hasattr(data, "iloc") and data.ndim == 2:
        counted = data.index.dtype.kind == "i" and np.array_equal(data.index, np.arange(len(data)))
        columns = [_pandas_column(str(name), series) for name, series in data.items()]
        return assemble(columns, choice, None if counted else data.index.tolist())
    if hasattr(data, "get_columns"):
        return assemble(list(map(_polars_column, data.get_columns())), choice)
    if isinstance(data, np.ndarray) and data.dtype.names and data.ndim == 1:
        return assemble([_array_column(name, data[name]) for name in data.dtype.names], choice)
    return _from_array(_two_dimensional(data), choice)


def _two_dimensional(data: Any) -> NDArray[Any]:
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        array = np.where(data.mask, np.nan if data.dtype.kind in "fiub" else np.array(None), data.data)
    elif hasattr(data, "tolist") and not isinstance(data, np.ndarray):  # a matrix of mpmath or SymPy
        array = np.array(data.tolist(), dtype=object)
    elif hasattr(data, "__array__"):
        array = np.asarray(data)
    else:
        array = np.array(data, dtype=object)
    if array.ndim == 0:
        raise ValueError(f"the data must be an array, a list of rows or a frame, not {type(data).__name__}")
    if array.size == 0:
        raise ValueError("the data is empty")
    if array.ndim == 1 and array.dtype == object:
        lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in array]
        for row, length in enumerate(lengths):
            if length != lengths[0]:
                raise ValueError(
                    f"rows differ in length: row 0 has {lengths[0]} cells, row {row} has {length}"
                )
    if array.ndim != 2:
        hint = ": for a single variable, give each row as a list of one" if array.ndim == 1 else ""
        raise ValueError(
            f"the data must be two-dimensional, rows by columns, not of shape {array.shape}{hint}"
        )
    return array.view(np.uint8) if array.dtype == bool else array


def _from_array(array: NDArray[Any], choice: Choice) -> Table:
    if array.dtype.kind == "c":
        raise ValueError("the data is complex: only real numbers are supported")
    if array.dtype.kind in "fiu" and choice.columns is None and choice.labels is None:
        rows = incomplete_rows(array) if array.dtype.kind == "f" else np.empty(0, np.intp)
        if not rows.size:
            return Table(array, array.view)
        if not choice.from_file:
            cells = name_cells(array, rows, lambda i, j: f"row {i}, column {j} {describe(array[i, j])}")
            raise ValueError(f"{cells}\nremove those rows or fill the cells")
    p = array.shape[1]
    names = default_names(p) if choice.from_file else list(map(str, range(p)))
    table = assemble(list(map(_array_column, names, array.T)), choice)
    if choice.from_file:
        return table
    if "empty" in table.left_out.values():
        raise ValueError(
            f"column {next(j for j, why in table.left_out.items() if why == 'empty')} is missing"
        )
    return replace(table, columns=None, remarks=())


def _array_column(name: str, array: NDArray[Any]) -> Column:
    if array.dtype.kind in "fiu":
        return Column(name, array.astype(float, copy=False), array.tolist, partial(_exact, array))
    return _column(name, (array.astype(str) if array.dtype.kind in "SMm" else array).tolist())


def _exact(cells: Any) -> list[Any]:
    return list(map(exact_number, cells))


def _column(name: str, cells: Sequence[Any]) -> Column:
    types = set(map(type, cells))
    if any(issubclass(kind, complex | np.complexfloating) or hasattr(kind, "_mpc_") for kind in types):
        raise ValueError(f"column {name!r} is complex: only real numbers are supported")
    exact = cells if types <= {float, int} else _exact(cells)
    numbers = np.array(cells if types == {float} else list(map(nearest_float, exact)))
    return Column(name, numbers, partial(list, cells), partial(list, exact))


def _pandas_column(name: str, series: Any) -> Column:
    if series.dtype.kind in "fiu":
        return Column(name, series.to_numpy(float, na_value=np.nan), series.tolist, series.tolist)
    return _column(name, series.tolist())


def _polars_column(series: Any) -> Column:
    if series.dtype.is_float() or series.dtype.is_integer():
        return Column(series.name, series.cast(float).to_numpy(), series.to_list, series.to_list)
    return _column(series.name, series.to_list())
