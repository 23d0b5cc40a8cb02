"""One table as terminal text, CSV or LaTeX. Text stays text in each."""

import re
from collections.abc import Sequence
from typing import Any

from derive.cli.output.latex import latex_number, tabular

# Control codes, line breaks, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*(?:[eE][+-]?[0-9]+)?|inf)"
_NOTHING = "-"


def printable(text: str) -> str:
    r"""Text with its control codes spelled out, so that a terminal shows them and does not obey them.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def render_table(
    headers: Sequence[str], columns: Sequence[Any], format: str = "text", digits: int = 6
) -> str:
    """Columns (lists or arrays) as "text", "csv" or "latex". CSV keeps every digit of a float.

    >>> print(render_table(["row", "change"], [["[b]a", "=b"], [0.25, -1 / 3]]), end="")
    row       change
    ────────────────
    [b]a        0.25
    =b     -0.333333
    """
    if format == "csv":
        return _csv([[header] for header in headers], digits) + _csv(columns, digits)
    texts = [[_cell(value, digits) for value in column] for column in columns]
    is_number = re.compile(_NUMBER).fullmatch
    numeric = [all(is_number(text) or text in ("", _NOTHING) for text in column) for column in texts]
    if format == "text":
        return _text(headers, texts, numeric)
    for column, cells in zip(columns, texts, strict=True):
        for row, value in enumerate(column):
            if not isinstance(value, str) and is_number(cells[row]):
                cells[row] = latex_number(cells[row])
    return tabular(headers, texts, numeric)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return _NOTHING
    if hasattr(value, "_mpf_"):
        import mpmath

        return str(mpmath.nstr(value, digits)).lstrip("+")
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _text(headers: Sequence[str], columns: list[list[str]], numeric: list[bool]) -> str:
    # rich.table lays out 25,000 cells a second, so rich only measures the cells.
    from rich.cells import cell_len

    def aligned(cells: list[str], right: bool) -> list[str]:
        lengths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        width = max(lengths)
        gaps = (" " * (width - length) for length in lengths)
        return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]

    padded = [
        aligned([printable(header), *(column if right else map(printable, column))], right)
        for header, column, right in zip(headers, columns, numeric, strict=True)
    ]
    head, *body = map("   ".join, zip(*padded, strict=True))
    return "".join(f"{line.rstrip()}\n" for line in [head, "─" * cell_len(head), *body])


def _csv(columns: Sequence[Any], digits: int) -> str:
    import numpy as np
    import polars as pl

    def series(column: Any) -> pl.Series:
        if isinstance(column, np.ndarray) and column.dtype.kind in "fiub":
            return pl.Series(column, nan_to_null=True)
        if set(map(type, column)) != {str}:
            column = [_csv_cell(value, digits) for value in column]
        return pl.Series(column, dtype=pl.String)

    frame = pl.DataFrame({str(position): series(column) for position, column in enumerate(columns)})
    text = pl.col(pl.String)
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    formula = text.str.contains(r"^\s*[=+\-@]|^[\t\r]") & ~text.str.contains(f"^{_NUMBER}$")
    guarded = pl.when(formula).then("'" + text).otherwise(text).name.keep()
    return frame.with_columns(guarded).write_csv(include_header=False)


def _csv_cell(value: Any, digits: int) -> str | None:
    if value is None or value != value:
        return None
    return _cell(value, max(digits, 17)) if hasattr(value, "_mpf_") else str(value)
