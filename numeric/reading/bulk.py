"""Large text files through Polars, with the result that reading them row by row would give."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import polars as pl

from numeric.reading.cells import NUMERIC
from numeric.reading.columns import Choice, Column
from numeric.reading.grid import finish
from numeric.reading.layout import Hints, Layout, count_footer, skipped
from numeric.reading.notation import Notation, parse_column
from numeric.reading.table import Table

if TYPE_CHECKING:
    from numeric.reading.delimited import Text

_EDGE_BYTES = 20_000


def read_in_bulk(text: "Text", layout: Layout, hints: Hints, choice: Choice) -> Table | None:
    """None if the rows are too irregular for Polars to split them as `Text.rows` does."""
    text = _regularized(text)
    try:
        text, remarks = _without_footer(text, layout, hints)
        frame = _split(text, layout)
    except (ValueError, pl.exceptions.PolarsError):
        return None
    numbers = frame.select(_plain(pl.all(), layout.notation).cast(pl.Float64, strict=False))
    columns = [
        _column(name, cells, floats, layout.notation)
        for name, cells, floats in zip(layout.names, frame, numbers, strict=False)
    ]
    return finish(columns, layout.remarks + remarks, hints, choice)


def _regularized(text: "Text") -> "Text":
    """As UTF-8, with lines that end in a line feed, and with single spaces where spaces separate."""
    content = text.content
    if text.encoding != "utf_8":
        content = content.decode(text.encoding, "replace").encode()
    head = content[:_EDGE_BYTES]
    if head.count(b"\r") > head.count(b"\r\n") + 1:
        content = b"\n".join(content.splitlines())
    if text.delimiter == " " and any(gap in head for gap in (b"  ", b"\t", b"\n ", b" \n", b" \r")):
        content = b"\n".join(b" ".join(line.split()) for line in content.splitlines())
    return replace(text, content=content, encoding="utf_8")


def _without_footer(text: "Text", layout: Layout, hints: Hints) -> tuple["Text", list[str]]:
    start = text.content.rfind(b"\n", 0, -_EDGE_BYTES) + 1
    tail = text.content[start:]
    rows = list(replace(text, content=tail).rows())
    footer = rows[len(rows) - count_footer(rows, layout.shape, hints) :]
    if not footer:
        return text, []
    if len(rows) <= (hints.footer or len(footer)):
        raise ValueError("the footer is longer than the tail")
    end = start + sum(map(len, tail.splitlines(keepends=True)[: footer[0].line - 1]))
    return replace(text, content=text.content[:end]), skipped(footer, "below the table")


def _split(text: "Text", layout: Layout) -> pl.DataFrame:
    """The cells of the rows that are not blank, as text."""
    content, width, skip = text.content, len(layout.names), layout.start - 1
    frame = pl.read_csv(
        content,
        has_header=False,
        skip_lines=skip,
        separator=text.delimiter,
        quote_char=text.quote,
        schema=dict.fromkeys(map(str, range(width)), pl.String),
        encoding="utf8-lossy",
    )
    if text.quote.encode() in content and skip + len(frame) != content.count(b"\n", 0, -1) + 1:
        raise ValueError("a quotation runs over several lines")
    needed = layout.needed_cells
    if not any(frame.to_series(j).has_nulls() for j in (needed - 1, width - 1)):
        return frame
    blank = frame.select(pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")).to_series()
    # Polars fills up a short row without a word.
    unfilled = (frame.to_series(needed - 1).is_null() & ~blank).arg_true()
    if len(unfilled):
        lines, delimiter = content.split(b"\n"), text.delimiter.encode()
        if any(lines[skip + row].count(delimiter) < needed - 1 for row in unfilled):
            raise ValueError("a row is short")
    return frame.filter(~blank)


def _plain(cells: pl.Expr, notation: Notation) -> pl.Expr:
    """With a decimal point. Under a decimal comma, a cell with a point must not pass for a plain number."""
    if notation.mark != ",":
        return cells
    return cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)


def _column(name: str, cells: pl.Series, numbers: pl.Series, notation: Notation) -> Column:
    if numbers.has_nulls():
        cells = cells.str.strip_chars().fill_null("")
        numbers = pl.select(_plain(pl.lit(cells), notation).cast(pl.Float64, strict=False)).to_series()
        if cells.filter(numbers.is_null()).str.contains(f"^(?:{NUMERIC.pattern})$").any():
            return parse_column(name, cells.to_list(), notation)
    if notation.mark is None and notation.delimiter != "," and cells.str.contains(".", literal=True).any():
        return parse_column(name, cells.to_list(), notation)

    def exact() -> list[str]:
        return pl.select(_plain(pl.lit(cells), notation)).to_series().to_list()

    return Column(name, numbers.to_numpy(), cache(cells.to_list), exact)
