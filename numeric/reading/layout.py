"""Where the table stands among the rows of a file: its title, header and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from numeric.reading.cells import is_missing, is_numeric, is_word, quoted
from numeric.reading.columns import LABEL_HEADERS
from numeric.reading.notation import Notation, evident_mark
from numeric.reading.numeric_header import header_signs
from numeric.reading.table import default_names

_NOTE = re.compile(r"^(?:#|\*|```|\()|:(?: |$)")
_UNITS = re.compile(
    r"\(.*\)|\[.*\]|[:=-]{3,}:?|%|°[CF]?|units?|ppm|ppb|min|(?:[kcmµn]?(?:[mgslLK]|mol|Pa|Hz)[23²³]?/?){1,2}|"
)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Hints:
    """What the user said of the file; None leaves it to be worked out."""

    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    skip: int | None = None
    footer: int | None = None


@dataclass(frozen=True)
class Shape:
    """What the rows of data look like."""

    width: int
    numeric: list[int]
    rows: list[list[str]]

    def over_numbers(self, cells: list[str]) -> list[str]:
        return [cells[j] for j in self.numeric if j < len(cells)]

    def holds_data(self, cells: list[str]) -> bool:
        shaped = not cells[0].startswith("# ") and (len(cells) >= self.width or is_numeric(cells[0]))
        return shaped and 2 * sum(map(is_numeric, self.over_numbers(cells))) >= len(self.numeric)

    def is_note(self, cells: list[str], detached: bool) -> bool:
        """Whether a row is prose, such as a title, and not a damaged row of data."""
        first, *others = filter(None, cells)
        if not is_word(first) or (others and len(cells) == self.width):
            return False
        if _NOTE.search(first) or (self.width > 1 and 0 in self.numeric):
            return True
        return not any(map(is_numeric, others)) and (detached or len(first.split()) > 2)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int
    """The line on which the data starts."""
    shape: Shape
    notation: Notation
    remarks: list[str]

    @property
    def needed_cells(self) -> int:
        """A row may lack trailing text, unless spaces separate: then no one can tell which cell it lacks."""
        return len(self.names) if self.notation.delimiter == " " else max(self.shape.numeric, default=0) + 1


def find_layout(first_rows: Sequence[Row], hints: Hints, delimiter: str) -> Layout:
    """Work out the title, the header and the decimal mark from a file's first rows, none of them blank."""
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in first_rows]
    if not rows:
        raise ValueError("there is no data: the file is empty")
    shape = _shape([cells for _, cells in rows])
    at, named = _find_header(rows, shape, hints, delimiter)
    start = at + named
    while named and start < len(rows) and _is_units(rows[start].cells):
        start += 1
    if start == len(rows):
        raise ValueError("there is no data: the file has a header and no rows")
    remarks = skipped(rows[:at], "above the table") + skipped(rows[at + named : start], "below the header")
    if named:
        names = _names(rows[at], rows[start:], shape, hints, delimiter)
    else:
        names = default_names(shape.width)
        remarks += ["there is no header, so the first row is data"] * (hints.header is None)
    mark = hints.decimal or evident_mark(
        cell for row in rows[start:] for cell in shape.over_numbers(row.cells)
    )
    return Layout(names, rows[start].line, shape, Notation(mark, bool(hints.decimal), delimiter), remarks)


def count_footer(last_rows: Sequence[Row], shape: Shape, hints: Hints) -> int:
    """How many of a file's last rows are notes."""
    if hints.footer is not None:
        return hints.footer
    count = 0
    for above, row in reversed(list(pairwise(last_rows))):
        if not shape.is_note([cell.strip() for cell in row.cells], row.line > above.line + 1):
            break
        count += 1
    return count


def skipped(rows: Sequence[Row], where: str) -> list[str]:
    if not rows:
        return []
    text = quoted(" ".join(filter(None, rows[0].cells)))
    return [f"skipped {len(rows):,} line{'s' * (len(rows) > 1)} {where}: {text}{', ...' * (len(rows) > 1)}"]


def _shape(rows: list[list[str]]) -> Shape:
    body = [cells for cells in rows if cells[0][:2].strip() != "#" and any(map(is_numeric, cells))] or rows
    lengths = Counter(map(len, body))
    width = max(lengths, key=lambda length: (lengths[length], length))
    body = [cells for cells in body if len(cells) == width]
    columns = enumerate(zip(*body, strict=True))
    return Shape(width, [j for j, cells in columns if _mostly_numeric(cells[:50] + cells[50::10])], body)


def _mostly_numeric(cells: Sequence[str]) -> bool:
    numbers = sum(map(is_numeric, cells))
    return numbers > 0 and 2 * numbers >= len(cells) - sum(map(is_missing, cells))


def _is_units(cells: list[str]) -> bool:
    return all(_UNITS.fullmatch(cell) or cell == "-" for cell in cells) and any(map(is_word, cells))


def _uncommented(cells: list[str]) -> list[str]:
    """numpy.savetxt writes its header as a comment."""
    return [cells[0].removeprefix("# "), *cells[1:]]


def _find_header(rows: list[Row], shape: Shape, hints: Hints, delimiter: str) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header."""
    if not shape.numeric:
        return 0, hints.header is not False
    first_data = next((i for i, row in enumerate(rows) if shape.holds_data(row.cells)), 0)
    at = 0
    if hints.skip is None:
        detached = [following.line > row.line + 1 for row, following in pairwise(rows)]
        above = [i for i in range(first_data) if _could_name(rows[i].cells, detached[i], shape, delimiter)]
        if above and hints.header is not False:
            # Over a single variable, a second word is more likely a bad cell than a header under a title.
            order = 1 if len(shape.numeric) > 1 else -1
            at = max(above, key=lambda i: (*_merit(rows[i].cells), order * i))
        else:
            while at < first_data and shape.is_note(rows[at].cells, detached[at]):
                at += 1
    if hints.header is not None:
        return at, hints.header
    return at, _is_header(rows[at], shape, [row.cells for row in rows[at + 1 :]])


def _merit(cells: list[str]) -> tuple[bool, bool, int]:
    return not cells[0].startswith("# "), not _is_units(cells), len(set(filter(None, cells)))


def _could_name(cells: list[str], detached: bool, shape: Shape, delimiter: str) -> bool:
    cells = _uncommented(cells)
    if len(cells) == shape.width - 1 and not (detached and 0 in shape.numeric):
        cells = ["rownames", *cells]
    if len(cells) < shape.width or (delimiter == " " and len(cells) > shape.width > 1):
        return False
    return 2 * sum(map(is_word, shape.over_numbers(cells))) > len(shape.numeric)


def _is_header(row: Row, shape: Shape, below: list[list[str]]) -> bool:
    """Decide on a row by its cells above the numeric columns, or refuse to."""
    short = len(row.cells) == shape.width - 1 and 0 not in shape.numeric
    cells = [""] * short + row.cells
    over = shape.over_numbers(cells)
    words = list(filter(is_word, over))
    numbered = [j for j in shape.numeric if j < len(cells) and is_numeric(cells[j])]
    if not numbered:
        return bool(words)
    if not below:
        return False
    below = [other for other in below if len(other) == shape.width]
    signs = header_signs([cells[j] for j in numbered], [[other[j] for j in numbered] for other in below])
    if _heads_labels(cells[0], [other[0] for other in below]) or (words and signs.names):
        return True
    if words or signs.suspect:
        cause = f"both text ({quoted(words[0])}) and numbers" if words else "numbers unlike those below it"
        raise ValueError(
            f"line {row.line} holds {cause}, so it may be a header or data: say --header or --no-header, "
            "or --skip the lines above the table"
        )
    return False


def _heads_labels(corner: str, below: list[str]) -> bool:
    """An empty corner may be a missing number, unless text or a count of the rows stands under it."""
    counts = any(below == [str(start + i) for i in range(len(below))] for start in (0, 1))
    return corner.lower() in LABEL_HEADERS and bool(corner or counts or all(map(is_word, below)))


def _names(header: Row, below: list[Row], shape: Shape, hints: Hints, delimiter: str) -> list[str]:
    names = [" ".join(name.split()) for name in _uncommented(header.cells)]
    if delimiter == " " and shape.width == 1:
        return [" ".join(names)]
    given, used = _filled_length(names), max(map(_filled_length, shape.rows))
    if len(names) == shape.width - 1 and given < used:
        # R leaves out the name of its row names. They are distinct, and are not measurements.
        first = [cells[0] for _, cells in below]
        row_names = len(set(first)) == len(first) and all(map(str.isdecimal, first)) and given > 1
        if 0 in shape.numeric and not row_names and not hints.header:
            hint = "--decimal comma --delimiter ';' if there is one column, " * (
                given == 1 and delimiter == ","
            )
            raise ValueError(
                f"line {header.line} has {len(names)} cells and the rows below have {shape.width}: say {hint}"
                f"--header if the first column names the rows, or --skip {header.line} if the line is a title"
            )
        names.insert(0, "")
    elif given != used and (len(names) < shape.width - 1 or (delimiter == " " and given > used)):
        raise ValueError(
            f"the header on line {header.line} has {len(names)} cells and the rows below have "
            f"{shape.width}: check --delimiter, or leave the line out with --skip {header.line}"
        )
    return (names + [""] * shape.width)[: max(shape.width, given)]


def _filled_length(cells: list[str]) -> int:
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)
