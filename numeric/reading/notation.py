"""Numbers as people write them: decimal marks, thousands marks and units."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from numeric.reading.cells import DECIMAL, nearest_float
from numeric.reading.columns import Column

_OTHER = {".": ",", ",": "."}
_SPACES = " \u00a0\u202f\u2009'’"
_UNIT = re.compile(r"\s*([%$€£])\s*")
_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_PLAIN = {mark: re.compile(f"[0-9eE+{mark}-]*") for mark in _OTHER}
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}{_SPACES}])[0-9]{{3}}(?:\1[0-9]{{3}})*)"
        rf"(?:[{mark}][0-9]*)?(?:[eE][+-]?[0-9]+|[dD][+-][0-9]+)?"
    )
    for mark, other in _OTHER.items()
}
_TO_PLAIN = {
    mark: str.maketrans(f"{mark}dD", ".ee", f"{other}{_SPACES}") for mark, other in _OTHER.items()
}  # Fortran writes an exponent with D.


@dataclass(frozen=True)
class Notation:
    mark: str | None
    """The decimal mark, if it was stated or the first rows show it."""
    stated: bool
    delimiter: str


def plain_decimal(cell: str, mark: str) -> str | None:
    """The same number with a decimal point and no thousands marks; None if the cell is not a number.

    >>> plain_decimal("1.234,50", ","), plain_decimal("1.23", ",")
    ('1234.50', None)
    """
    if mark == "." and DECIMAL.fullmatch(cell):
        return cell
    cell = cell.replace("−", "-")
    text = cell.translate(_TO_PLAIN[mark])
    return text if DECIMAL.fullmatch(text) and _WRITTEN[mark].fullmatch(cell) else None


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark under which more of the cells are numbers. 1,234 is a number under both."""
    marked = [_UNIT.sub("", cell) for cell in cells if "." in cell or "," in cell]
    point, comma = (sum(plain_decimal(cell, mark) is not None for cell in marked) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def parse_column(name: str, raw: Sequence[str], notation: Notation) -> Column:
    """Read a column of text, keeping each number's decimal digits."""
    cells = cache(lambda: list(map(str.strip, raw)))
    joined = "".join(raw)
    mark, doubt = notation.mark, ""
    if mark is None and ("." in joined or "," in joined):
        mark = evident_mark(cells())
        if mark is None and not _surely_points(cells(), notation.delimiter):
            doubt = _doubt(name, filter(_AMBIGUOUS.fullmatch, _without_unit(cells())[0]))
    mark = mark or "."
    if _PLAIN[mark].fullmatch(joined):
        plain = raw if mark == "." else [cell.replace(",", ".") for cell in raw]
        with suppress(ValueError):
            return Column(name, np.array(plain, dtype=float), cells, partial(list, plain), doubt=doubt)

    bare, unit = _without_unit(cells())
    texts = [plain_decimal(cell, mark) for cell in bare]
    grouped = [cell for cell, text in zip(bare, texts, strict=True) if text and _OTHER[mark] in cell]
    remarks = [f"without its {unit} sign"] if unit else []
    if grouped and not notation.stated:
        remarks.append(f"with thousands marks: {grouped[0]} is {plain_decimal(grouped[0], mark)}")
        # Among 9.5 and 8.25, a lone 1,234 is as likely a slip of the decimal mark.
        marked = sum("." in cell or "," in cell for cell in bare)
        if marked > len(grouped) and all(map(_AMBIGUOUS.fullmatch, grouped)):
            doubt = _doubt(name, grouped)
    remark = f"is read {' and '.join(remarks)}" if remarks else ""
    return Column(name, np.array(list(map(nearest_float, texts))), cells, texts.copy, remark, doubt)


def _without_unit(cells: list[str]) -> tuple[list[str], str]:
    """Take off a percent or currency sign, if every number has the same one."""
    units = set()
    for cell in filter(re.compile("[0-9]").search, cells):
        units.add("".join(_UNIT.findall(cell)))
        if len(units) > 1 or "" in units:
            return cells, ""
    return [_UNIT.sub("", cell) for cell in cells], "".join(units)


def _surely_points(cells: list[str], delimiter: str) -> bool:
    """Cells like 1.234 have three decimals, unless semicolons or a 987 among them suggest thousands."""
    if delimiter == ";" or any("," in cell for cell in cells):
        return False
    return delimiter == "," or not any(map(str.isdecimal, cells))


def _doubt(name: str, ambiguous: Iterable[str]) -> str:
    cell = next(iter(ambiguous), None)
    if cell is None:
        return ""
    return (
        f"column {name!r} holds {cell}, which may be {plain_decimal(cell, '.')} (--decimal point) "
        f"or {plain_decimal(cell, ',')} (--decimal comma): say which"
    )
