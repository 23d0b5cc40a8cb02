"""`eigenshift show`: print a formula."""

import click


@click.command(short_help="Print a formula as text, LaTeX, SymPy or NumPy.")
@click.argument("name")
@click.option(
    "--model",
    type=click.Choice(["general", "deletion", "single"]),
    default="general",
    show_default=True,
    help="Any M and N; r deleted rows; or one deleted row.",
)
@click.option("--series", type=int, metavar="ORDER", help="Expand in ε through this order.")
@click.option(
    "--group", is_flag=True, help="For P(m) and trace(m): a group of eigenvalues, not a simple one."
)
@click.option("--format", "form", type=click.Choice(["text", "latex", "sympy", "numpy"]), default="text")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(name: str, model: str, series: int | None, group: bool, form: str, as_json: bool) -> None:
    """Print the formula NAME, with its symbols defined.

    NAME is gamma(m), psi(m), lambda(m), phi(m), q(m), eta(m), P(m) or trace(m), for an order m. The last
    two are the coefficients of ε^m in the projector and in its eigenvalues' sum.

    \b
    Examples:
      eigenshift show "q(1)"
      eigenshift show "lambda(2)" --model deletion --format latex
      eigenshift show "q(1)" --series 4
    """
    import derive
    from derive.cli.output import print_json
    from numeric.names import parse_name

    kind, order = parse_name(name)
    if group and kind not in ("projector", "trace"):
        raise ValueError(f"--group applies to P(m) and trace(m); {name} needs a simple eigenvalue")
    formula = getattr(derive, kind)(order, model, **({"group": True} if group else {}))
    if series is not None:
        formula = formula.series(series)
    if form in ("text", "latex"):
        written = getattr(formula, form)(definitions=True)
    else:
        written = str(formula.expr) if form == "sympy" else formula.source().rstrip()
    if as_json:
        print_json({"name": name, "model": model, "series": series, "format": form, "formula": written})
    else:
        click.echo(written)
