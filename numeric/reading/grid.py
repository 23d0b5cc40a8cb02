"""Rows of text, from a delimited file or a sheet, as columns."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from numeric.reading.cells import quoted
from numeric.reading.columns import Choice, Column, assemble
from numeric.reading.layout import Hints, Layout, Row, count_footer, skipped
from numeric.reading.notation import parse_column
from numeric.reading.table import Table

SAMPLE_ROWS = 300
SAMPLE_CELLS = 3000
_SUMMARY = re.compile(
    r"(?:grand |column )?(?:totals?|totaux|totale|sum|summe|somme|gesamt|mean|average|avg|moyenne|mittelwert"
    r"|median|sd|std|stdev|std\.? dev\.?|variance|minimum|maximum):?",
    re.IGNORECASE,
)


def first_rows(rows: Iterator[Row]) -> list[Row]:
    """Take enough rows to see the layout."""
    taken: list[Row] = []
    cells = 0
    for row in rows:
        taken.append(row)
        cells += len(row.cells)
        if len(taken) == SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(taken) > 7):
            break
    return taken


def from_rows(rows: Iterable[Row], layout: Layout, hints: Hints, choice: Choice) -> Table:
    width, held = len(layout.names), SAMPLE_ROWS + (hints.footer or 0)
    cells: list[str] = []
    last: deque[Row] = deque()  # held back, as they may be the footer
    for row in rows:
        if row.line >= layout.start:
            last.append(row)
            if len(last) > held:
                cells += _fit(last.popleft(), layout, choice)
    tail = list(last)
    end = len(tail) - count_footer(tail, layout.shape, hints)
    if end < 1:
        raise ValueError(f"--footer {hints.footer} leaves none of the {len(tail):,} rows")
    for row in tail[:end]:
        cells += _fit(row, layout, choice)
    columns = [parse_column(name, cells[j::width], layout.notation) for j, name in enumerate(layout.names)]
    return finish(columns, layout.remarks + skipped(tail[end:], "below the table"), hints, choice)


def _fit(row: Row, layout: Layout, choice: Choice) -> list[str]:
    """No cell of a ragged row is surely in its column, so the whole row is bad."""
    width = len(layout.names)
    if len(row.cells) == width:
        return row.cells
    if len(row.cells) >= layout.needed_cells and not "".join(row.cells[width:]).strip():
        return (row.cells + [""] * width)[:width]
    if choice.drop_missing:
        return [""] * width
    raise ValueError(
        f"line {row.line:,} has {len(row.cells)} cells where the table has {width} "
        f"({quoted(layout.notation.delimiter.join(row.cells))}): mend it, or drop it with --drop-missing"
    )


def finish(columns: list[Column], remarks: list[str], hints: Hints, choice: Choice) -> Table:
    """Assemble the columns, without a last row of totals."""
    if hints.footer is None and (name := _totals(columns)):
        remarks = [*remarks, f"skipped the last row, {quoted(name)}, which sums up the others"]
        columns = list(map(_without_last, columns))
    table = assemble(columns, choice)
    return replace(table, remarks=(*remarks, *table.remarks))


def _totals(columns: Sequence[Column]) -> str | None:
    """The last row's name if both it and the numbers show a summary. Just one of the two is a doubt."""
    n = len(columns[0].numbers)
    numeric = [column.numbers for column in columns if np.isfinite(column.numbers[-1])]
    texts = (str(column.cells()[-1]) for column in columns[:2] if np.isnan(column.numbers[-1]))
    name = next(filter(_SUMMARY.fullmatch, texts), None)
    if n < 3 or not numeric:
        return None

    def sums_up(divisor: int, tolerance: float) -> bool:
        with np.errstate(all="ignore"):
            sums = ((np.nansum(numbers[:-1]) / divisor, numbers[-1]) for numbers in numeric)
            return all(abs(total - last) <= tolerance * abs(last) for total, last in sums)

    if name and (sums_up(1, 0.01) or sums_up(n - 1, 0.01)):
        return name
    if name or (n > 4 and sum(numbers[-1] != 0 for numbers in numeric) > 1 and sums_up(1, 1e-4)):
        cause = f"is named {quoted(name)}" if name else "is the sum of the others"
        raise ValueError(
            f"the last row, row {n:,}, {cause}, so it may not be data: "
            "say how many rows to leave out with --footer, or --footer 0 to keep them all"
        )
    return None


def _without_last(column: Column) -> Column:
    return replace(
        column,
        numbers=column.numbers[:-1],
        cells=lambda: column.cells()[:-1],
        exact=lambda: column.exact()[:-1],
    )
