"""`eigenshift tables`: the paper's comparisons of approximations, errors and bounds."""

from typing import Any

import click

from derive.cli.files import FILE, Reader, reader_options, reading_facts


@click.command(short_help="Compare the approximations with the exact values, as the paper does.")
@click.argument("file", type=FILE, required=False)
@click.option("--pairs", is_flag=True, help="Delete each pair of rows, instead of each row.")
@click.option(
    "--delete", multiple=True, metavar="ROWS", help="Delete these rows together: 4,8 or 1-3. Repeatable."
)
@click.option(
    "--component", "-k", "components", type=int, multiple=True, help="Repeatable.  [default: 1 and 2]"
)
@click.option("--kind", type=click.Choice(["eigenvalues", "sines"]), help="Only this kind of table.")
@click.option(
    "--format", "style", type=click.Choice(["text", "csv", "latex"]), default="text", show_default=True
)
@click.option(
    "--ddof", type=click.IntRange(0, 1), default=0, help="The divisor is the number of rows - DDOF."
)
@click.option("--digits", type=int, default=50, show_default=True, help="The precision of the work.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@reader_options
def command(
    file: str | None,
    pairs: bool,
    delete: tuple[str, ...],
    components: tuple[int, ...],
    kind: str | None,
    style: str,
    ddof: int,
    digits: int,
    as_json: bool,
    reader: Reader,
) -> None:
    """For the soil data or FILE, print each approximation beside the exact value, its error and its bound.

    \b
    Examples:
      eigenshift tables -k 1 --kind eigenvalues
      eigenshift tables mine.csv --delete 4,8 --delete 13 --format latex
    """
    from derive.cli.output import print_json
    from derive.tables import KINDS, all_pairs, compare, render

    if pairs and delete:
        raise ValueError("give --pairs or --delete, not both")
    table = reader.load(file)
    subsets: Any = table.subsets(delete) if delete else all_pairs(len(table.values)) if pairs else None
    comparison = compare(table, subsets, components, ddof, digits)
    kinds = [kind] if kind else list(KINDS)
    if as_json:
        facts = {"divisor": comparison.divisor, "digits": digits, "rows": comparison.records(kinds)}
        print_json(reading_facts(table) | facts, digits)
    else:
        click.echo(render(comparison, kinds, style), nl=False)
