"""Files, arrays and frames as checked tables."""

from numeric.reading.objects import as_table
from numeric.reading.sources import read, soil
from numeric.reading.table import Table

__all__ = ["Table", "as_table", "read", "soil"]
