"""`eigenshift check`: prove or refute a relation."""

import click

from derive.cli.files import FILE, Reader, reader_options, reading_facts

_EXIT_CODES = {"proved": 0, "refuted": 1, "undecided": 3}


# A relation may start with a minus sign.
@click.command("check", context_settings={"ignore_unknown_options": True})
@click.argument("relation")
@click.option(
    "--component",
    type=click.Choice(["any", "first", "interior", "last"]),
    default="any",
    help="Which component the claim is about. By default each kind is reported apart.",
)
@click.option("--size", type=int, metavar="R", help="Claim it only for deletions of R rows.")
@click.option("--data", type=FILE, help="Also evaluate it on this table: on each row, or each R rows.")
@click.option(
    "--delete", multiple=True, metavar="ROWS", help="A subset of --data, such as 4,8. May be repeated."
)
@click.option("--seed", default=0, show_default=True, help="Of the search.")
@click.option("--budget", type=int, metavar="N", help="How many cases to try for each kind of component.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@reader_options
def command(
    relation: str,
    component: str,
    size: int | None,
    data: str | None,
    delete: tuple[str, ...],
    seed: int,
    budget: int | None,
    as_json: bool,
    reader: Reader,
) -> None:
    """Prove or refute a relation, for every data set.

    RELATION compares, by >=, <=, >, < or =, two expressions in lambda(m), q(m), gamma(m), eta(m), sin(m),
    exact, eps, numbers, + - * / ^ and abs(). The paper's spelling works too.

    Exits with 1 if any part is refuted, otherwise with 3 if any is undecided, and otherwise with 0.

    \b
    Examples:
      eigenshift check "λ̃(2) ≥ q(0)"
      eigenshift check "lambda(1) >= exact" --component first --data soil.csv
    """
    from derive.cli.output import print_json, printable
    from derive.relations import report
    from derive.relations.checking import BUDGET, check

    given = [name for name, value in reader.options.items() if value is not None and name != "drop_missing"]
    if data is None and (delete or given or reader.options["drop_missing"]):
        raise ValueError("--delete and the reading options describe a table, so give --data FILE too")
    table = None if data is None else reader.load(data)
    subsets = table.subsets(delete) if table and delete else None
    budget = BUDGET if budget is None else budget
    verdict = check(relation, component, size, table, seed, subsets=subsets, budget=budget)
    if table is None:
        print_json(report.as_json(verdict)) if as_json else click.echo(verdict)
    elif as_json:
        numbers = table.row_numbers.tolist()
        print_json(
            report.as_json(verdict, lambda rows: [numbers[row] for row in rows]) | reading_facts(table)
        )
    else:
        click.echo(report.as_text(verdict, lambda rows: list(map(printable, table.row_labels(rows)))))
    raise SystemExit(_EXIT_CODES[verdict.status])
