"""Files of every kind as tables."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from numeric.reading.columns import Choice
from numeric.reading.objects import from_object
from numeric.reading.table import Table

SOIL = Path(__file__).with_name("soil.csv")


def read(
    source: str | PathLike[str] | IO[bytes],
    *,
    columns: str | Iterable[str | int] | None = None,
    labels: str | int | None = None,
    drop_missing: bool = False,
    **layout: Any,
) -> Table:
    """Read a table from a file."""
    content = Path(source).read_bytes() if isinstance(source, str | PathLike) else source.read()
    header, *rows = (line.split(",") for line in content.decode().splitlines())
    cells = np.array(list(map(tuple, rows)), dtype=[(name, object) for name in header])
    return from_object(cells, Choice(columns, labels, drop_missing, from_file=True))


def soil() -> Table:
    """The paper's 20 soil samples, usually credited to Kendall (1975)."""
    return read(SOIL)
