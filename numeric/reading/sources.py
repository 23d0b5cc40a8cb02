"""Files of every kind as tables. The kind is told from the content, not the name."""

import io
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from numeric.arguments import check_integer
from numeric.reading.columns import Choice
from numeric.reading.delimited import read_text
from numeric.reading.layout import Hints
from numeric.reading.objects import from_object
from numeric.reading.table import Table

SOIL = Path(__file__).with_name("soil.csv")
_NPY, _PARQUET, _WORKBOOKS = b"\x93NUMPY", b"PAR1\x15", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKS = {None: None, ".": ".", "point": ".", ",": ",", "comma": ","}
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read(
    source: str | PathLike[str] | IO[bytes] | IO[str],
    *,
    columns: str | Iterable[str | int] | None = None,
    labels: str | int | None = None,
    drop_missing: bool = False,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    footer: int | None = None,
    sheet: str | int | None = None,
) -> Table:
    r"""Read CSV, TSV, a table set out with spaces, a workbook, Parquet or .npy, from a path or a stream.

    The keywords are the command's options. A column or a sheet is a name, or a position from 0. The
    last six are needed only where a refusal asks for one.

    >>> table = read(io.StringIO("Survey\n\n;a;b\nOslo;1,5;2\nRome;0,1;7\n"))
    >>> table.labels, table.columns, table.exact().tolist()
    (['Oslo', 'Rome'], ['a', 'b'], [['1.5', '2'], ['0.1', '7']])
    """
    choice = Choice(columns, labels, drop_missing, from_file=True)
    hints = _checked_hints(header, delimiter, decimal, skip, footer)
    if isinstance(source, str | PathLike):
        with open(source, "rb", buffering=0) as stream:
            if stream.seekable():
                if stream.read(len(_NPY)) == _NPY:
                    return from_object(_load_array(source, mmap_mode="r"), choice)
                stream.seek(0)
            content = stream.read()
    elif hasattr(source, "read"):
        given = source.read()
        content = given.encode() if isinstance(given, str) else given
    else:
        raise ValueError(f"read takes a path or an open file, not {type(source).__name__}")

    if content.startswith(_NPY):
        return from_object(_load_array(io.BytesIO(content)), choice)
    if content.startswith((_PARQUET, *_WORKBOOKS)):
        from numeric.reading.binary import read_parquet, read_workbook

        if content.startswith(_PARQUET):
            return read_parquet(io.BytesIO(content), choice)
        return read_workbook(content, sheet, hints, choice)
    return read_text(content, hints, choice)


def soil() -> Table:
    """The paper's 20 soil samples, usually credited to Kendall (1975).

    >>> soil().columns
    ['silt', 'clay', 'organic_matter', 'pH']
    """
    return read(SOIL, delimiter=",")


def _load_array(source: Any, **options: Any) -> Any:
    try:
        return np.load(source, **options)
    except ValueError as error:
        raise ValueError(f"the .npy file cannot be read: {error}") from None


def _checked_hints(
    header: bool | None, delimiter: str | None, decimal: str | None, skip: int | None, footer: int | None
) -> Hints:
    if header is not None and not isinstance(header, bool):
        raise ValueError(f"header must be True or False, not {header!r}")
    if decimal not in _MARKS:
        raise ValueError(f"the decimal mark must be point or comma, not {decimal!r}")
    if delimiter is not None:
        delimiter = _DELIMITERS.get(delimiter, delimiter)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter.isalnum() or delimiter in '"\r\n.':
            raise ValueError(f"the delimiter must be tab, space or one sign such as ';', not {delimiter!r}")
    for name, count in {"skip": skip, "footer": footer}.items():
        if count is not None:
            check_integer(name, count, 0, 10**9)
    return Hints(header, delimiter, _MARKS[decimal], skip, footer)
