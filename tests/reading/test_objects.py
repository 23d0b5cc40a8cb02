"""Arrays, nested lists and frames."""

import subprocess
import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import polars as pl
import pytest

from numeric.reading import as_table


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16, np.uint64, bool])
def test_an_array_is_viewed_and_stays_writable(dtype):
    array = np.eye(3, dtype=dtype)
    table = as_table(array)
    assert np.shares_memory(table.values, array)
    assert (table.values.flags.writeable, array.flags.writeable) == (False, True)
    assert table.exact().tolist() == np.asarray(table).tolist() == np.eye(3).tolist()


def test_a_mapped_array_is_checked_to_its_end_without_a_large_temporary(tmp_path):
    array = np.lib.format.open_memmap(tmp_path / "x.npy", "w+", np.float32, (1_000_000, 10))
    array[-1, 7] = np.inf
    tracemalloc.start()
    with pytest.raises(ValueError, match="row 999999, column 7 holds 'inf'"):
        as_table(array)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < array.size / 3


def test_a_mixed_list_keeps_each_cell_exact():
    with mpmath.workdps(60):
        third = mpmath.mpf(1) / 3
    row = [0.1, 2**70 + 1, " 0.1", Fraction(1, 3), Decimal("0.3"), third, np.float32(0.1)]
    table = as_table([row, row])
    assert table.exact()[0].tolist() == [
        0.1,
        2**70 + 1,
        "0.1",
        Fraction(1, 3),
        "0.3",
        third,
        13421773 / 2**27,
    ]
    assert table.values[0].tolist() == [0.1, 2.0**70, 0.1, 1 / 3, 0.3, 1 / 3, 13421773 / 2**27]
    assert as_table([[2**53 + 1], [0.5]]).exact().tolist() == [[2**53 + 1], [0.5]]
    assert as_table(mpmath.matrix([[third, 1], [1, 2]])).exact()[0, 0] == third


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_follow_the_rules_of_files(frame):
    table = as_table(frame({"id": [7, 8, 9], "x": [0.5, 2, 4], "kind": list("aab"), "n": [2**53 + 1, 0, 1]}))
    assert (table.labels, table.columns, table.left_out) == ([7, 8, 9], ["x", "n"], {"kind": "text"})
    assert table.exact()[0].tolist() == [0.5, 2**53 + 1]


def test_a_pandas_index_gives_the_labels():
    frame = pd.DataFrame(
        {"x": [1.0, 2, 4], "when": pd.date_range("2020-01-01", periods=3)}, index=list("abc")
    )
    table = as_table(frame)
    assert (table.labels, table.columns) == (["a", "b", "c"], ["x"])
    assert as_table(pd.DataFrame(np.eye(3))).labels is None
    assert as_table(pd.DataFrame(np.eye(3)).drop(1)).labels == [0, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1.0, 2.0], "two-dimensional"),
        (np.zeros((2, 2, 2)), "two-dimensional"),
        (pd.Series([1.0, 2.0]), "two-dimensional"),
        ([[1, 2], [3]], "row 0 has 2 cells, row 1 has 1"),
        ([], "empty"),
        (np.zeros((3, 0)), "empty"),
        (pd.DataFrame({"x": []}), "empty"),
        (np.eye(2) * 1j, "complex"),
        ([[1, 2j], [3, 4]], "complex"),
        ([[1, mpmath.mpc(1, 1)], [3, 4]], "complex"),
        ([[1, None], [3, 4]], "row 0, column '1' is missing"),
        ([[1, None], [3, None]], "column 1 is missing"),
        ([[1, 2], ["x", 4], [5, 6]], "row 1, column '0' holds 'x'"),
        ([[1, 2], [10**400, 4]], "beyond the range of float64"),
        ([[1, [2, 3]], [3, 4]], "row 0, column '1' holds"),
        (np.array([[1, 1, np.nan], [np.nan, 1, 1]]), r"row 0, column 2 is missing\s+row 1, column 0"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 3), "row 1, column 0 is missing"),
        (pd.DataFrame({"x": pd.array([1, None], "Int64")}), "row 1, column 'x' is missing"),
        (pd.DataFrame({"x": [1, "n.d.", 3]}), "row 1, column 'x' holds 'n.d.'"),
        (pl.DataFrame({"x": [1, None]}), "row 1, column 'x' is missing"),
        ("soil.csv", "numeric.read"),
        ({"x": [1, 2]}, "not dict"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(ValueError, match=message):
        as_table(data)


def test_small_inputs_import_nothing_heavy():
    code = """
import sys
from numeric.reading import as_table, read, soil
from numeric.reading.sources import SOIL
as_table(soil().exact().tolist())
assert "clevercsv" not in sys.modules
read(SOIL)
assert not {"polars", "pandas", "mpmath", "rich", "sympy"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
