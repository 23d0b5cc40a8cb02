"""Files, arrays and frames as checked tables."""

from importlib.resources import files

from numeric.reading.table import Table, as_table

__all__ = ["Table", "as_table", "soil"]


def soil() -> Table:
    """The paper's 20 soil samples, usually credited to Kendall (1975)."""
    _, *lines = (files(__name__) / "soil.csv").read_text().split()
    return as_table([line.split(",") for line in lines])
