"""Workbooks, Parquet, .npy, the third-party tables, and the numbering of rows."""

import datetime
import io
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from numeric.reading import read


@pytest.fixture
def workbook(tmp_path):
    rows = [
        ["Survey"],
        [],
        ["id", "x", "when", "y", "seen"],
        ["007", 0.1234567890123456, datetime.date(2020, 1, 2), 1.234, True],
        ["008", 1e-20, datetime.date(2020, 1, 3), "2.5", False],
    ]
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        first, second = book.add_worksheet("First"), book.add_worksheet("Second")
        for number, row in enumerate(rows):
            first.write_row(number, 1, row)
        second.write_column(0, 0, ["z", 5, "oops", 6])
    return tmp_path / "book.xlsx"


def test_a_workbook_keeps_every_digit(workbook):
    table = read(workbook)
    assert table.exact().tolist() == [["0.1234567890123456", "1.234"], ["1e-20", "2.5"]]
    assert (table.labels, table.left_out) == (["007", "008"], {"when": "text", "seen": "text"})
    assert "--sheet" in table.remarks[0]


@pytest.mark.parametrize("sheet", ["Second", "2", 1])
def test_another_sheet(workbook, sheet):
    with pytest.raises(ValueError, match="row 2, column 'z' holds 'oops'"):
        read(workbook, sheet=sheet)


def test_a_cover_sheet_is_passed_over_and_numbers_typed_as_text_are_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write(0, 0, "Read me")
        book.add_worksheet().write_column(0, 0, ["x", "1,5", 1.234, "1.200", "2.000,25"])
    assert read(tmp_path / "book.xlsx").values.tolist() == [[1.5], [1.234], [1200], [2000.25]]


def test_an_unknown_sheet(workbook):
    with pytest.raises(ValueError, match="has First, Second"):
        read(workbook, sheet="Third")


def test_parquet(tmp_path):
    columns = {"x": [Decimal("0.1"), None, Decimal("2.5")], "y": [1.5, 2, 3], "__index_level_0__": [4, 6, 9]}
    pl.DataFrame(columns).write_parquet(tmp_path / "data")
    table = read(tmp_path / "data", drop_missing=True)
    assert (table.exact().tolist(), table.labels) == ([["0.1", 1.5], ["2.5", 3]], [4, 9])


def test_npy(tmp_path):
    path = tmp_path / "x.npy"
    np.save(path, np.array([[1, 2], [np.nan, 4], [5, 7]], np.float32))
    with pytest.raises(ValueError, match="row 2, column 'V1' is missing"):
        read(path)
    assert read(io.BytesIO(path.read_bytes()), drop_missing=True).values.tolist() == [[1, 2], [5, 7]]
    assert read(path, columns="2").values.tolist() == [[2], [4], [7]]


@pytest.mark.parametrize(
    "start", [b"PK\x03\x04", b"PAR1\x15", b"\x93NUMPY", b"\x93NUMPY\x01\x00", b"\x1f\x8b\x08\0"]
)
def test_a_damaged_file_is_bad_input(start):
    with pytest.raises(ValueError, match=r"cannot be read|not a workbook"):
        read(io.BytesIO(start + b"rubbish"))


def test_rows_keep_the_numbers_that_they_have_in_the_file():
    table = read(io.StringIO("x\n5\nNA\n7\n1\n\n9\n3\n"), drop_missing=True)
    assert table.row_labels() == ["1", "3", "4", "5", "6"]
    assert table.row_labels(np.array([1])) == ["3"]
    assert list(table.subsets(["1, 6", "3-4"])) == [(0, 4), (1, 2)]
    refusals = {
        "2": "dropped",
        "7": "1 to 6",
        "0": "1 to 6",
        "1-99999999999": "range",
        "3,3": "row 3 is repeated",
    }
    for typed, message in (
        refusals | {"a": "such as", "4-3": "such as", "": "empty", "3-6": "fewer"}
    ).items():
        with pytest.raises(ValueError, match=message):
            table.subsets([typed])


@pytest.mark.parametrize(
    ("name", "shape", "dropped", "first_label", "first_value", "left_out"),
    [
        ("hbk.csv", (75, 4), 0, "1", 10.1, []),
        ("oils.csv", (96, 7), 0, "1", 9.7, ["class"]),
        ("milk.csv", (86, 8), 0, "1", 1.0318, []),
        ("Skye.csv", (23, 3), 0, "1", 52, []),
        ("longley.csv", (16, 7), 0, "1947", 83, []),
        ("USArrests.tab", (50, 4), 0, "Alabama", 13.2, []),
        ("airquality.tab", (111, 6), 42, "1", 41, []),
        ("decathlon.csv", (41, 12), 0, "Sebrle", 10.85, ["Competition"]),
        ("Temp_Tunisie.csv", (16, 14), 0, "Bizerte", 12.3, ["Region"]),
        ("QteVie.csv", (36, 22), 0, "Allemagne", 0.1, ["Région"]),
        ("gasoline.csv", (60, 402), 0, "1", 85.3, []),
        ("kamyr.csv", (44, 10), 52, "2", 27.6, []),
    ],
)
def test_real_tables(shared_data, name, shape, dropped, first_label, first_value, left_out):
    table = read(shared_data / "tables" / name, drop_missing=True)
    assert (table.values.shape, len(table.dropped), list(table.left_out)) == (shape, dropped, left_out)
    assert (table.row_labels()[0], table.values[0, 0]) == (first_label, first_value)
