"""Signs that a row of numbers, such as years or wavelengths, names the columns below it."""

from dataclasses import dataclass

import numpy as np

from numeric.arguments import Floats
from numeric.reading.cells import nearest_float
from numeric.reading.notation import evident_mark, plain_decimal


@dataclass(frozen=True)
class Signs:
    names: bool
    """Whole, and far from the data: beside words, such numbers are names too."""
    suspect: bool
    """Too like a header to be taken for data unasked. A gross outlier is not enough."""


def header_signs(first: list[str], below: list[list[str]]) -> Signs:
    cells = [first, *below[:50]]
    mark = evident_mark(cell for row in cells for cell in row) or "."
    numbers = np.array([[nearest_float(plain_decimal(cell, mark)) for cell in row] for row in cells])
    top, rest = numbers[0], numbers[1:]
    if not len(rest):
        return Signs(names=False, suspect=False)
    with np.errstate(all="ignore"):
        whole = bool((top % 1 == 0).all())
        low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
        far = len(rest) > 2 and bool((np.maximum(low - top, top - high) > high - low).all())
        apart = far or (whole and bool(np.mean(rest % 1 > 0) > 0.5))
        stepping = _stepping(top) and not (len(top) > 2 and any(map(_stepping, rest)))
        years = _years(top) and not any(map(_years, rest))
        ordered = _ordered(top) and len(top) > 3 and (far or not any(map(_ordered, rest)))
        long = len(top) > 5 and len(rest) > 2
    suspect = years or (apart and ordered) or (stepping and (long or (apart and len(top) > 2)))
    return Signs(years or (whole and far), suspect)


def _ordered(row: Floats) -> bool:
    steps = np.diff(row)
    return len(row) > 1 and bool((steps > 0).all() or (steps < 0).all())


def _stepping(row: Floats) -> bool:
    return _ordered(row) and np.allclose(np.diff(row), row[1] - row[0], rtol=1e-6, atol=0)


def _years(row: Floats) -> bool:
    return _ordered(row) and bool(((row >= 1800) & (row <= 2100) & (row % 1 == 0)).all())
