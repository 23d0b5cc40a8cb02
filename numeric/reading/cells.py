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
# Numbers, and what shows a column to be numeric although it cannot be read: <0.01, (12), inf, #DIV/0!
NUMERIC = re.compile(
    r"(?i:[<>≤≥~=(+−$€£%\s-]*(?:[.,]?[0-9][0-9,.'’\s]*(?:e[+−-]?[0-9]+|d[+-][0-9]+)?|inf(?:inity)?|∞)"
    r"(?:[)%*$€£-]\s*)*|#[a-z/0]+[!?a])"
)
_DOTTED_DATE = re.compile(r"\d{1,4}\.\d{1,2}\.\d{1,4}")


def is_missing(cell: object) -> bool:
    return str(cell).strip().lower() in MISSING


def is_numeric(text: str) -> bool:
    """Whether a cell is meant as a number, readable or not.

    >>> [is_numeric(cell) for cell in ["Ohio", "31.12.2020", "1,5", "<0.01", "NA"]]
    [False, False, True, True, False]
    """
    return bool(NUMERIC.fullmatch(text)) and not _DOTTED_DATE.fullmatch(text)


def is_word(cell: object) -> bool:
    return not is_missing(cell) and not is_numeric(str(cell).strip())


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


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
    if DECIMAL.fullmatch(text):
        return f"holds {quoted(text)}, which is beyond the range of float64"
    return f"holds {quoted(text)}, which is not a finite real number"
