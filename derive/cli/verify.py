"""`eigenshift verify`: check every claim, on the soil data or on FILE."""

import click

from derive.cli.files import FILE, Reader, reader_options, reading_facts

_COLOURS = {"proved": "green", "holds": "green", "false as printed": "yellow", "failed": "red"}


@click.command(short_help="Check every statement of the sources, and the generated code.")
@click.argument("file", type=FILE, required=False)
@click.option(
    "--digits", type=int, default=50, show_default=True, help="Rounding is allowed 10^-DIGITS of λ₁."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@reader_options
def command(file: str | None, digits: int, as_json: bool, reader: Reader) -> None:
    """Check every statement of the paper and the note, and the generated code, on the soil data or on FILE.

    Each claim is proved in symbols, holds in the cases tried, is false as printed (with a counterexample
    and the correction), is not applicable to the data, or has failed. Only a failure exits with 1.

    \b
    Examples:
      eigenshift verify
      eigenshift verify mine.csv --columns 2-5 --digits 100
    """
    from dataclasses import asdict

    from derive.claims import verify
    from derive.cli.output import print_json
    from numeric.arguments import check_digits

    check_digits(digits)
    table = reader.load(file)
    report = verify(table, digits)
    if as_json:
        print_json(
            {"ok": report.ok, "counts": report.counts, "divisor": "n"}
            | reading_facts(table)
            | asdict(report),
            digits=14,
        )
    else:
        click.echo(
            report.text(lambda text, role: click.style(text, _COLOURS.get(role), bold=role == "heading"))
        )
    if not report.ok:
        raise SystemExit(1)
