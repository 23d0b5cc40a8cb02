"""Workbooks and Parquet files."""

from dataclasses import replace
from typing import IO, Any

import polars as pl

from numeric.reading.cells import is_numeric
from numeric.reading.columns import Choice, listing
from numeric.reading.grid import SAMPLE_ROWS, first_rows, from_rows
from numeric.reading.layout import Hints, Row, find_layout
from numeric.reading.notation import evident_mark
from numeric.reading.objects import from_object
from numeric.reading.table import Table

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(stream: IO[bytes], choice: Choice) -> Table:
    try:
        frame = pl.read_parquet(stream)
    except pl.exceptions.PolarsError as error:
        raise ValueError(f"the Parquet file cannot be read: {error}") from None
    if _PANDAS_INDEX in frame.columns and choice.labels is None:
        choice = replace(choice, labels=_PANDAS_INDEX)
    return from_object(frame, choice)


def read_workbook(content: bytes, sheet: str | int | None, hints: Hints, choice: Choice) -> Table:
    """The sheet asked for, or else the first that has numbers."""
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        for name in book.sheet_names if sheet is None else [_sheet_name(book.sheet_names, sheet)]:
            cells = _cells(book, name)
            if any(text and is_numeric(text) for row in cells for text, _ in row):
                break
    except fastexcel.FastExcelError as error:
        raise ValueError(f"the file is not a workbook that can be read: {error}".splitlines()[0]) from None
    typed_as_text = (text for row in cells[:SAMPLE_ROWS] for text, number in row if text and number is None)
    mark = hints.decimal or evident_mark(typed_as_text)
    rows = [
        Row(line, [_cell(text, number, mark or ".") for text, number in row])
        for line, row in enumerate(cells, 1)
        if line > (hints.skip or 0) and any(text and text.strip() for text, _ in row)
    ]
    layout = find_layout(first_rows(iter(rows)), hints, ",")
    remarks = layout.remarks
    if sheet is None and len(book.sheet_names) > 1:
        remarks = [f"read sheet {name!r}: --sheet chooses among {listing(book.sheet_names)}", *remarks]
    layout = replace(layout, notation=replace(layout.notation, mark=mark), remarks=remarks)
    return from_rows(rows, layout, hints, choice)


def _sheet_name(names: list[str], sheet: str | int) -> str:
    """By name; else by a number as typed, from 1. A Python integer counts from 0."""
    by_number = (name for place, name in enumerate(names) if sheet in (place, str(place + 1)))
    name = str(sheet) if sheet in names else next(by_number, None)
    if name is None:
        raise ValueError(f"there is no sheet {sheet!r}: the workbook has {listing(names, 20)}")
    return name


def _cells(book: Any, name: str) -> list[list[tuple[str | None, float | None]]]:
    """Each cell's text, and its number unless it was typed as text.

    As text, a number comes rounded to nine decimals; as floats, text such as 1.200 comes converted; and
    as truth values, text alone comes empty.
    """
    texts, numbers, truths = (
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars().rows()
        for kind in ("string", "float", "boolean")
    )
    return [
        [(text, None if truth is None else number) for text, number, truth in zip(*row, strict=True)]
        for row in zip(texts, numbers, truths, strict=True)
    ]


def _cell(text: str | None, number: float | None, mark: str) -> str:
    """A number as the shortest decimal that gives its float, which is what was typed."""
    if number is None or text in ("true", "false"):
        return (text or "").removesuffix(" 00:00:00")
    return repr(number).removesuffix(".0").replace(".", mark)
