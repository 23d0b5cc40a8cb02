"""What one cell holds: a number, nothing, or a word."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "missing", "\\n"}
MISSING |= {".", "..", "...", "-", "--", "–", "—", "?", "*"}
# Cells that show a column to be numeric although they cannot be read: <0.01, 1,5, inf, #DIV/0!
_FAILED_NUMBER = re.compile(
    r"[<>≤≥~=(+−$€£\s-]*(?:[0-9][0-9,.' ]*(?:e[+-]?[0-9]+)?|[.,][0-9]+|inf(?:inity)?|∞)[)%*$€£\s-]*"
    r"|#[a-z/0]+[!?a]",
    re.IGNORECASE,
)
_DOTTED_DATE = re.compile(r"\d{1,4}\.\d{1,2}\.\d{1,4}")


def is_missing(cell: object) -> bool:
    return str(cell).strip().lower() in MISSING


def is_word(cell: object) -> bool:
    """Whether a cell is something other than a number, a failed number or a gap.

    >>> [is_word(cell) for cell in ["Ohio", "31.12.2020", "1.5", "<0.01", "NA"]]
    [True, True, False, False, False]
    """
    text = str(cell).strip()
    return not is_missing(text) and bool(not _FAILED_NUMBER.fullmatch(text) or _DOTTED_DATE.fullmatch(text))


def exact_number(cell: Any) -> Any:
    """A cell as a float, integer, decimal string, fraction or mpmath number; None if it is none of them."""
    if isinstance(cell, str | Decimal):
        text = str(cell).strip()
        return text if DECIMAL.fullmatch(text) else None
    if isinstance(cell, np.longdouble):
        return Fraction(*cell.as_integer_ratio()) if np.isfinite(cell) else None
    if isinstance(cell, np.integer | np.floating):
        return cell.item()
    if type(cell) in (int, float) or hasattr(cell, "_mpf_"):
        return cell
    if isinstance(cell, Rational) and not isinstance(cell, bool):
        return Fraction(int(cell.numerator), int(cell.denominator))
    return None


def nearest_float(number: Any) -> float:
    """The float nearest to what `exact_number` gave."""
    try:
        return math.nan if number is None else float(number)
    except OverflowError:
        return math.inf


def describe(cell: object) -> str:
    """What is wrong with a cell that gave no finite float."""
    text = str(cell).strip()
    if is_missing(text):
        return "is missing"
    shown = repr(text if len(text) <= 40 else f"{text[:37]}...")
    if DECIMAL.fullmatch(text):
        return f"holds {shown}, which is beyond the range of float64"
    return f"holds {shown}, which is not a finite real number"
