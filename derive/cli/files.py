"""The options and the loader that every subcommand with a FILE shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from numeric.reading import Table

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)
_COUNT = click.IntRange(min=0)
_OPTIONS: dict[str, dict[str, Any]] = {
    "--columns": {"metavar": "LIST", "help": "The variables, by name or number: a,b,c or a:c or 2-5."},
    "--labels": {"metavar": "COLUMN", "help": "The column that names the rows."},
    "--drop-missing": {"is_flag": True, "help": "Drop the rows that have a missing or bad cell."},
    "--header/--no-header": {"default": None, "help": "Whether the first row names the columns."},
    "--delimiter": {"metavar": "CHAR", "help": "What separates the cells: a character, tab or space."},
    "--decimal": {"metavar": "MARK", "help": "The decimal mark: point or comma."},
    "--skip": {"type": _COUNT, "metavar": "N", "help": "How many lines stand above the table."},
    "--footer": {"type": _COUNT, "metavar": "N", "help": "How many rows at the end are not data."},
    "--sheet": {"metavar": "NAME", "help": "The sheet of a workbook, by name or number."},
}
_KEYWORDS = [flag[2:].partition("/")[0].replace("-", "_") for flag in _OPTIONS]


@dataclass(frozen=True)
class Reader:
    """The reading options that the user gave."""

    options: dict[str, Any] = field(default_factory=dict)

    def load(self, file: str | None) -> "Table":
        """Read FILE, standard input for "-" or the soil data for None, and say on standard error how."""
        from derive.cli.output import printable
        from numeric.reading import read
        from numeric.reading.sources import SOIL

        if file is None:
            options: dict[str, Any] = {**self.options, "delimiter": ","}  # spares the sniffer's import
            table = read(SOIL, **options)
        else:
            table = read(click.open_file(file, "rb") if file == "-" else file, **self.options)
        for line in _account({None: "Soil data", "-": "Standard input"}.get(file, str(file)), table):
            click.echo(printable(line), err=True)
        return table


def reader_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options to a subcommand, which receives them as one argument, `reader`."""

    @wraps(command)
    def with_reader(*arguments: Any, **options: Any) -> Any:
        reader = Reader({keyword: options.pop(keyword) for keyword in _KEYWORDS})
        return command(*arguments, reader=reader, **options)

    for flag, settings in reversed(_OPTIONS.items()):
        click.option(flag, **settings)(with_reader)
    return with_reader


def reading_facts(table: "Table") -> dict[str, Any]:
    """How the file was read, for a subcommand's JSON."""
    return {
        "columns": table.column_names,
        "label_column": table.label_column,
        "left_out": dict(table.left_out),
        "dropped_rows": table.dropped,
        "remarks": table.remarks,
    }


def _account(name: str, table: "Table") -> list[str]:
    from numeric.reading.columns import listing

    n, p = table.values.shape
    lines = [f"{name}: {n:,} rows, {p:,} column{'s' * (p > 1)} used ({listing(table.column_names, 25)})"]
    if table.label_column is not None:
        lines.append(f"Labels: column {table.label_column}")
    if table.left_out:
        lines.append(f"Left out: {listing([f'{name} ({why})' for name, why in table.left_out.items()], 25)}")
    if table.dropped:
        count = len(table.dropped)
        lines.append(f"Dropped {count:,} incomplete row{'s' * (count > 1)}: {listing(table.dropped, 200)}")
    return lines + [f"Remark: {remark}" for remark in table.remarks]
