"""Large text files through Polars, with the result that reading them row by row would give."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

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


@dataclass(frozen=True)
class _Texts(Sequence[str]):
    """A column's cells, which become Python strings only when they are looked at."""

    cells: pl.Series

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: Any) -> Any:
        return _Texts(self.cells[rows]) if isinstance(rows, slice) else (self.cells[int(rows)] or "").strip()

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells.str.strip_chars().fill_null("").to_list())


def read_in_bulk(text: "Text", layout: Layout, hints: Hints, choice: Choice) -> Table | None:
    """None if the rows are too irregular for Polars to split them as `Text.rows` does."""
    try:
        text, remarks = _without_footer(_regularized(text), layout, hints)
        numbers, holed = _numbers_and_holed(text, layout)
        filled = _filled_rows(text, layout, numbers, holed)
    except (ValueError, pl.exceptions.PolarsError):
        return None
    numbers, holed = numbers.filter(filled), holed.filter(filled) if holed.width else holed
    everything = cache(lambda: _split(text, layout).filter(filled))

    def cells(key: str) -> pl.Series:
        return (holed if key in holed else everything())[key]

    columns = [
        _column(name, series, partial(cells, series.name), layout.notation)
        for name, series in zip(layout.names, numbers, strict=True)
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
    if len(rows) <= (hints.footer or len(footer)):
        raise ValueError("the footer is longer than the tail")
    above = tail.splitlines(keepends=True)[: footer[0].line - 1 if footer else None]
    end = start + len(b"".join(above).rstrip(b"\r\n"))
    if text.content[end:] not in (b"", b"\n", b"\r\n"):  # cutting makes a copy
        text = replace(text, content=text.content[:end])
    return text, skipped(footer, "below the table")


def _split(text: "Text", layout: Layout, numeric: Iterable[int] = (), **options: Any) -> pl.DataFrame:
    """The numeric columns as floats, null where a cell is not a plain number, and the others as text."""
    schema: dict[str, Any] = dict.fromkeys(map(str, range(len(layout.names))), pl.String)
    return pl.read_csv(
        text.content,
        has_header=False,
        skip_lines=layout.start - 1,
        separator=text.delimiter,
        quote_char=text.quote,
        schema=schema | dict.fromkeys(map(str, numeric), pl.Float64),
        decimal_comma=layout.notation.mark == ",",
        encoding="utf8-lossy",
        ignore_errors=True,
        truncate_ragged_lines=False,
        **options,
    )


def _numbers_and_holed(text: "Text", layout: Layout) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every column as floats, and as text too those that have a cell without a plain number."""
    if layout.notation.mark == "," and b"." in text.content:  # Polars would take a point for a mark as well
        frame = _split(
            replace(text, content=text.content.replace(b".", b"?")), layout, range(len(layout.names))
        )
    else:
        frame = _split(text, layout, layout.shape.numeric)
    texts = [series for series in frame if series.dtype == pl.String]
    holed = [j for j, series in enumerate(frame) if series.dtype != pl.String and series.has_nulls()]
    if holed:
        texts += _split(text, layout, columns=holed).get_columns()
    return frame.cast(pl.Float64, strict=False).rechunk(), pl.DataFrame(texts)


def _filled_rows(
    text: "Text", layout: Layout, numbers: pl.DataFrame, holed: pl.DataFrame
) -> pl.Series | bool:
    """Which rows are not blank. Polars says nothing of a short row or a stray quotation mark."""
    content, skip, needed = text.content, layout.start - 1, layout.needed_cells
    if text.quote.encode() in content and skip + len(numbers) != content.count(b"\n", 0, -1) + 1:
        raise ValueError("a quotation runs over several lines")
    filled: pl.Series | bool = True
    if holed.width == numbers.width:
        filled = holed.select(pl.any_horizontal(pl.all().str.strip_chars().fill_null("") != "")).to_series()
    last = holed.get_column(str(needed - 1), default=None)
    if last is not None and len(unended := (last.is_null() & filled).arg_true()):
        lines, delimiter = content.split(b"\n"), text.delimiter.encode()
        if any(lines[skip + row].count(delimiter) < needed - 1 for row in unended):
            raise ValueError("a row is short")
    return filled


def _column(name: str, numbers: pl.Series, cells: Callable[[], pl.Series], notation: Notation) -> Column:
    texts = cache(lambda: _Texts(cells()))
    unread = numbers.has_nulls() and (
        (cells().str.contains(rf"^\s*{NUMERIC.pattern}\s*$") & numbers.is_null()).any()
    )
    # Where the first rows show no decimal mark, a later 1.234 may hold a thousands mark.
    unsure = notation.mark is None and notation.delimiter != "," and (numbers % 1 != 0).any()
    if unread or unsure:
        return parse_column(name, list(texts()), notation)
    return Column(name, numbers.to_numpy(), texts, lambda: [text.replace(",", ".") for text in texts()])
