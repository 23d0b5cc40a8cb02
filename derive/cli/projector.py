"""eigenshift projector: the spectral projector of a data file's covariance, or of a matrix."""

from typing import Any

import click

from derive.cli.files import FILE, Reader, reader_options, reading_facts

LARGEST_SHOWN = 12
GUARD_DIGITS = 10


@click.command()
@click.argument("file", type=FILE)
@click.option("--below", metavar="CUT", help="Select the eigenvalues below CUT, a decimal or a fraction.")
@click.option("--above", metavar="CUT", help="Select the eigenvalues above CUT.")
@click.option("--between", nargs=2, metavar="LOW HIGH", help="Select the eigenvalues between two cuts.")
@click.option("--matrix", "is_matrix", is_flag=True, help="FILE holds a symmetric matrix, not observations.")
@click.option("--digits", type=int, metavar="N", help="Bound the error by 10^-N, instead of using float64.")
@click.option("--ddof", type=click.IntRange(0, 1), default=0, help="The covariance's divisor is n - DDOF.")
@click.option("--basis", is_flag=True, help="Also give an orthonormal basis of the subspace.")
@click.option("--plot", metavar="PATH", help="Draw the contour, filter and convergence: .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every entry in full.")
@reader_options
def command(
    file: str,
    is_matrix: bool,
    digits: int | None,
    ddof: int,
    basis: bool,
    plot: str | None,
    as_json: bool,
    reader: Reader,
    **cuts: Any,
) -> None:
    """Project onto the components that a cut selects.

    Their eigenvalues lie below a cut, above one, or between two. The projector comes from resolvents, with
    no eigendecomposition. Its rank is proved, and its error bound covers all rounding, that of the
    covariance included.

    \b
    Examples:
      eigenshift projector soil.csv --above 1 --basis
      eigenshift projector A.csv --matrix --between -1/3 2.5 --digits 50
    """
    from derive.cli.output import check_output, print_json
    from numeric.spectral.selection import check_cuts, projector

    ends = check_cuts(**cuts)
    if plot:
        check_output(plot, source=file)
    table = reader.load(file)
    A = _as_matrix(table, digits) if is_matrix else table
    result = projector(A, **cuts, digits=digits, ddof=ddof)
    if plot:
        _draw(A, ddof, ends, plot, file)
    # With digits, the true bound is far enough below this one to leave room for printing in decimal.
    bound = f"1e-{digits}" if digits and result.error_bound else float(result.error_bound)
    matrices = {"matrix": result.matrix, **({"basis": result.basis} if basis else {})}
    report = {
        **{name: cut for name, cut in cuts.items() if cut is not None},
        "divisor": None if is_matrix else len(table.values) - ddof,
        "rank": result.rank,
        "error_bound": bound,
    }
    if as_json:
        print_json(reading_facts(table) | report | matrices, digits=(digits or 0) + GUARD_DIGITS)
    else:
        _print(report, matrices, table.column_names, digits or 6, ddof)


def _as_matrix(table: Any, digits: int | None) -> Any:
    """The cells, checked here so that a refusal counts rows from 1."""
    import numpy as np

    from numeric.spectral.inputs import float_matrix

    if digits is not None:
        from numeric.precise import symmetric_matrix

        return symmetric_matrix(table.exact(), first=1)
    # Near underflow, reading a cell as a float changes it by more than the bound allows for.
    cells = table.values if np.abs(table.values).max() > 1e-290 else table.exact()
    float_matrix(cells, first=1)
    return cells


def _draw(A: Any, ddof: int, ends: tuple[Any, Any], path: str, source: str) -> None:
    from io import BytesIO
    from pathlib import Path

    from derive.cli.output import write_file
    from numeric.plots.spectral import overview
    from numeric.spectral.selection import scaled_matrix

    picture = BytesIO()
    overview(scaled_matrix(A, ddof), *ends).savefig(picture, format=Path(path).suffix[1:] or "png")
    write_file(path, picture.getvalue(), source=source)


def _print(
    report: dict[str, Any], matrices: dict[str, Any], names: list[str], digits: int, ddof: int
) -> None:
    from derive.cli.output import render_table

    kind, cut = next(iter(report.items()))
    subject = "the matrix"
    if report["divisor"]:
        subject = f"the covariance (divisor {'n − 1' if ddof else 'n'} = {report['divisor']:,})"
    bound = report["error_bound"]
    if isinstance(bound, float):
        bound = f"{bound * 1.01:.3g}"  # so that it is rounded up
    click.echo(f"Eigenvalues of {subject} {kind} {' and '.join(cut) if kind == 'between' else cut}")
    click.echo(f"Rank: {report['rank']:,} of {len(names):,}")
    click.echo(f"Error bound: {bound} in the 2-norm, for the entries in full as --json gives them")
    for name, matrix in matrices.items():
        title = {"matrix": "Projector", "basis": "Basis"}[name]
        columns = matrix.T.tolist()
        if len(columns) > LARGEST_SHOWN:
            click.echo(f"\n{title}: {len(columns):,} columns are too many to show; use --json")
        elif columns:
            headers = names if name == "matrix" else [str(k + 1) for k in range(len(columns))]
            click.echo("\n" + render_table([title, *headers], [names, *columns], digits=digits), nl=False)
