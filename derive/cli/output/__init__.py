"""What the subcommands print and write: JSON, tables and files."""

from derive.cli.output.json_text import print_json, to_json
from derive.cli.output.latex import Latex, escape_latex
from derive.cli.output.rendering import printable, render_table
from derive.cli.output.writing import check_output, write_file

__all__ = [
    "Latex",
    "check_output",
    "escape_latex",
    "print_json",
    "printable",
    "render_table",
    "to_json",
    "write_file",
]
