"""Results as JSON."""

from fractions import Fraction
from functools import partial
from typing import Any

import click
import orjson


def to_json(result: Any, digits: int = 50) -> bytes:
    """NaN and infinity become null, and an mpmath number a string of all its digits, `digits` at least.

    >>> to_json({"bound": float("inf"), "third": Fraction(1, 3)})
    b'{"bound":null,"third":"1/3"}'
    """
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.dumps(result, default=partial(_plain, digits=digits), option=options)


def print_json(result: Any, digits: int = 50) -> None:
    click.echo(to_json(result, digits))


def _plain(value: Any, digits: int) -> Any:
    if isinstance(value, Fraction):
        return str(value)
    if hasattr(value, "_mpf_"):
        import mpmath

        *_, bits = value._mpf_
        return mpmath.nstr(value, max(digits, bits // 3) + 3) if mpmath.isfinite(value) else None
    if hasattr(value, "flags") and not value.flags.c_contiguous:
        return value.copy()
    return value.tolist() if hasattr(value, "tolist") else list(value)
