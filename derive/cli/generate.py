"""`eigenshift generate`: write or check generated code."""

from pathlib import Path

import click


@click.command(short_help="Write or check the generated NumPy code.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a file is stale.")
@click.option("--order", type=int, metavar="M", help="Generate this order into a stand-alone file.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The file for --order.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(check: bool, order: int | None, out: Path | None, as_json: bool) -> None:
    """Rewrite numeric/generated, and docs/formulas.md in a checkout, from the derivations.

    With --order and --out, write λ̃, φ̃, q and η of that order, for single rows and for subsets, to a
    file of your own that imports only NumPy.

    \b
    Examples:
      eigenshift generate --check
      eigenshift generate --order 6 --out order6.py
    """
    from derive.cli.output import print_json, write_file
    from derive.codegen import catalogue

    if order is not None and out is not None:
        files = {out: catalogue.standalone(order)}
        catalogue.check_replaceable(out)
    elif order is None and out is None:
        files = catalogue.generated_code() | catalogue.generated_pages()
    else:
        raise ValueError("--order and --out go together, as in: --order 6 --out order6.py")

    stale = catalogue.stale(files)
    if not check:
        for path in stale:
            path.parent.mkdir(exist_ok=True)
            write_file(path, files[path])
    outcome = "stale" if check else "written"
    if as_json:
        print_json({"files": list(map(str, files)), outcome: list(map(str, stale))})
    else:
        click.echo("\n".join(f"{outcome}: {path}" for path in stale) or "The generated files are fresh.")
    if check and stale:
        click.echo("Run the command without --check to rewrite them.", err=True)
        raise SystemExit(1)
