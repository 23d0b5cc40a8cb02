"""Which columns are variables, which one labels the rows, and which rows are complete."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats, Indices, check_integer
from numeric.reading.cells import describe, is_missing, is_word
from numeric.reading.table import Table

# With the names that R and pandas give to an empty header when they save it again.
LABEL_HEADERS = {"", "id", "rownames", "row.names", "rowname", "unnamed: 0", "...1"}
SHOWN = 5
_DATE_NAME = re.compile(r"(?:\w+(?<!to)[ _.])?(?:date|datum|datetime|timestamp)", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    numbers: Floats
    """Not finite where the cell is not a number."""
    cells: Callable[[], Sequence[Any]]
    exact: Callable[[], Sequence[Any]]
    remark: str = ""
    """Said if the column is used."""
    doubt: str = ""
    """Why the column cannot be used as it stands."""


@dataclass(frozen=True)
class Choice:
    """What the user asked for. The rows of a file count from 1, and those of Python's objects from 0."""

    columns: str | Iterable[str | int] | None = None
    labels: str | int | None = None
    drop_missing: bool = False
    from_file: bool = False


def listing(items: Sequence[object], limit: int = SHOWN) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(str, items[:limit])) + more


def assemble(columns: Sequence[Column], choice: Choice, index: Sequence[Any] | None = None) -> Table:
    """Make a table of the numeric columns, labelled by `index` or by one of the others."""
    if not columns or not len(columns[0].numbers):
        raise ValueError("the data is empty")
    kinds = [_kind(column) for column in columns]
    if columns[0].name.lower() in LABEL_HEADERS and len(columns) > 1 and kinds[0] != "empty":
        kinds[0] = "row names"
    names = _distinct_names(columns)
    chosen = None if choice.columns is None else _positions(choice.columns, names)
    label = None
    if choice.labels is not None:
        label = _position(choice.labels, names)
        if label in (chosen or ()):
            raise ValueError(f"column {names[label]!r} cannot be both the labels and a variable")
    elif index is None:
        others = (j for j in range(len(columns)) if j not in (chosen or ()))
        label = next((j for j in others if _names_rows(columns[j], kinds[j], first=j == 0)), None)
    used = chosen or [j for j, kind in enumerate(kinds) if kind == "numbers" and j != label]
    if not used:
        hint = ": --delimiter says what separates the cells" if choice.from_file and len(names) == 1 else ""
        raise ValueError(f"there is no column of numbers among {listing(list(map(repr, names)))}{hint}")

    variables = [replace(columns[j], name=names[j]) for j in used]
    for doubt in filter(None, (column.doubt for column in variables)):
        raise ValueError(doubt)
    labels = index if label is None else columns[label].cells()
    values = np.array([column.numbers for column in variables]).T
    incomplete = incomplete_rows(values)
    remarks = [remark for column in variables for remark in _remarks(column, len(incomplete))]
    if incomplete.size:
        if not choice.drop_missing or len(incomplete) == len(values):
            raise _refusal(values, incomplete, variables, labels, choice)
        values = np.delete(values, incomplete, axis=0)
        gone = set(incomplete.tolist())
        labels = None if labels is None else [text for row, text in enumerate(labels) if row not in gone]
    skipped = set(range(len(columns))) - {*used, label}
    return Table(
        values,
        partial(_exact_cells, [column.exact for column in variables], incomplete),
        labels=labels,
        columns=[column.name for column in variables],
        remarks=tuple(remarks),
        label_column=None if label is None else names[label],
        left_out={
            names[j]: "not chosen" if kinds[j] == "numbers" else kinds[j]
            for j in sorted(skipped)
            if columns[j].name or kinds[j] != "empty"
        },
        dropped=tuple((incomplete + 1).tolist()),
    )


def incomplete_rows(values: NDArray[Any]) -> Indices:
    """The rows with a NaN or an infinity, found a block at a time."""
    step = max(1, 2**20 // values.shape[1])
    found = [np.empty(0, np.intp)]
    for start in range(0, len(values), step):
        finite = np.isfinite(values[start : start + step])
        if not finite.all():
            found.append(start + np.flatnonzero(~finite.all(axis=1)))
    return np.concatenate(found)


def _kind(column: Column) -> str:
    """A column is numeric unless words outnumber the rest, so that a bad cell is refused, not hidden."""
    holes = np.flatnonzero(~np.isfinite(column.numbers))
    numbers = len(column.numbers) - len(holes)
    if numbers >= len(holes):
        return "dates" if _are_dates(column.name, column.numbers) else "numbers"
    cells = column.cells()
    stride = 1 + len(holes) // 1000
    filled = [cells[row] for row in holes[::stride] if not is_missing(cells[row])]
    if not filled and not numbers:
        return "empty" if all(map(is_missing, set(map(str, cells)))) else "text"
    words = sum(map(is_word, filled))
    if numbers + stride * (len(filled) - words) >= stride * words:
        return "numbers"
    return f"text, with {numbers:,} of {len(cells):,} cells numeric" if numbers else "text"


def _are_dates(name: str, numbers: Floats) -> bool:
    """Counts of days or seconds that are called dates, or else dates written as 20201231."""
    if _DATE_NAME.fullmatch(name) and np.nanmin(numbers) > 20_000:
        return True
    if len(numbers) < 4 or not 1900_01_01 <= numbers[0] <= 2100_12_31 or not np.isfinite(numbers).all():
        return False
    year, month, day = numbers // 10_000, numbers // 100 % 100, numbers % 100
    valid = np.isin(year, range(1900, 2101)) & np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))
    return bool(valid.all() and np.ptp(numbers) > 31)


def _names_rows(column: Column, kind: str, first: bool) -> bool:
    """Text after the first column labels the rows only if it tells them apart, as a class does not."""
    if not kind.startswith(("text", "dates")):
        return kind == "row names"
    some = column.cells()[:1000]
    return first or 2 * len(set(map(str, some))) > len(some)


def _distinct_names(columns: Sequence[Column]) -> list[str]:
    names = [column.name or f"V{number}" for number, column in enumerate(columns, 1)]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({number})" for number, name in enumerate(names, 1)]


def _position(key: str | int, names: list[str]) -> int:
    """A name; else a number as typed, from 1. A Python integer counts from 0."""
    if not isinstance(key, str):
        return check_integer("a column's position", key, 0, len(names) - 1)
    if key in names:
        return names.index(key)
    if key.isdecimal():
        return check_integer("a column's number", int(key), 1, len(names)) - 1
    close = get_close_matches(key, names)
    advice = f"did you mean {' or '.join(map(repr, close))}?" if close else f"there are {listing(names, 20)}"
    raise ValueError(f"there is no column {key!r}: {advice}")


def _positions(keys: str | Iterable[str | int], names: list[str]) -> list[int]:
    if isinstance(keys, str):
        keys = [keys] if keys in names else [key.strip() for key in keys.split(",") if key.strip()]
    positions: list[int] = []
    for key in keys:
        span = isinstance(key, str) and key not in names and re.fullmatch(r"(.+):(.+)|(\d+)-(\d+)", key)
        ends = [_position(end, names) for end in (filter(None, span.groups()) if span else [key])]
        positions += range(min(ends), max(ends) + 1)
    if not positions:
        raise ValueError("no column was chosen")
    [(commonest, count)] = Counter(positions).most_common(1)
    if count > 1:
        raise ValueError(f"column {names[commonest]!r} is chosen twice")
    return positions


def _remarks(column: Column, incomplete: int) -> Iterable[str]:
    n = len(column.numbers)
    if column.remark:
        yield f"column {column.name!r} {column.remark}"
    if n > 2 and column.numbers[-1] == n and np.array_equal(column.numbers, np.arange(1, n + 1)):
        yield (
            f"column {column.name!r} runs from 1 to {n:,} and is used as a variable: "
            "if it only numbers the rows, name it with --labels"
        )
    if 2 * incomplete > n:
        yield from _mostly_missing(column)


def _mostly_missing(column: Column) -> list[str]:
    n, holes = len(column.numbers), np.count_nonzero(~np.isfinite(column.numbers))
    return [f"column {column.name!r} has no number in {holes:,} of {n:,} rows"] if 2 * holes > n else []


def name_cells(values: NDArray[Any], rows: Indices, name: Callable[[int, int], str]) -> str:
    """Describe the first few cells of these incomplete rows."""
    cells = [(row, j) for row in rows[:SHOWN].tolist() for j in np.flatnonzero(~np.isfinite(values[row]))]
    lines = [name(row, int(j)) for row, j in cells[:SHOWN]]
    lines += ["..."] * (len(cells) > SHOWN or len(rows) > SHOWN)
    verb = "has" if len(rows) == 1 else "have"
    return "\n  ".join([f"{len(rows):,} of {len(values):,} rows {verb} a missing or bad cell:", *lines])


def _refusal(
    values: Floats, rows: Indices, columns: list[Column], labels: Sequence[Any] | None, choice: Choice
) -> ValueError:
    def name(row: int, j: int) -> str:
        label = "" if labels is None else f" ({str(labels[row])!r})"
        cell = describe(columns[j].cells()[row])
        return f"row {row + choice.from_file}{label}, column {columns[j].name!r} {cell}"

    if not choice.from_file:
        remedy = "remove those rows or fill the cells"
    elif len(rows) < len(values):
        remedy = "--drop-missing drops those rows, and --columns chooses the columns"
    else:
        remedy = "no row is complete: --columns chooses the columns"
    sparse = [remark for column in columns for remark in _mostly_missing(column)]
    return ValueError("\n".join([name_cells(values, rows, name), *sparse[:SHOWN], remedy]))


def _exact_cells(columns: list[Callable[[], Sequence[Any]]], dropped: Indices) -> NDArray[Any]:
    return np.delete(np.array([cells() for cells in columns], dtype=object).T, dropped, axis=0)
