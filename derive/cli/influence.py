"""`eigenshift influence`: which rows move the PCA."""

from typing import TYPE_CHECKING, Any

import click

from derive.cli.files import FILE, Reader, reader_options

if TYPE_CHECKING:
    from numeric.analysis.result import Influence
    from numeric.reading import Table

COUNT = click.IntRange(min=1)


@click.command()
@click.argument("file", type=FILE)
@click.option("--top", type=COUNT, default=10, show_default=True, metavar="N", help="How many to print.")
@click.option(
    "--by",
    default="influence",
    metavar="NAME",
    help="Rank by influence (the default), degrees_subspace, change_K, share_change_K or degrees_K.",
)
@click.option("--components", type=COUNT, metavar="K", help="Only the leading K components.")
@click.option("--standardize", is_flag=True, help="Correlation PCA, standardised anew after each deletion.")
@click.option("--ddof", type=click.IntRange(0, 1), default=0, metavar="0|1", help="Divide by n − ddof.")
@click.option(
    "--delete", multiple=True, metavar="ROWS", help="Delete a subset, such as 4,8 or 1-3. Repeatable."
)
@click.option("--groups", metavar="COLUMN", help="Delete each group of rows that share a value in COLUMN.")
@click.option("--size", type=COUNT, metavar="R", help="Try all subsets of R rows, and keep the --top best.")
@click.option("--limit", type=COUNT, metavar="N", help="The most subsets that --size may try: 100 million.")
@click.option("--masking", is_flag=True, help="Also search for rows that mask each other.")
@click.option("--steps", type=COUNT, metavar="N", help="How many rows --masking deletes: a quarter of them.")
@click.option("--jackknife", is_flag=True, help="Also give biases and standard errors.")
@click.option("--plot", metavar="PATH", help="Write the index plot to a .png, .svg or .pdf file.")
@click.option("-o", "--output", metavar="PATH", help="Write the whole table to a .csv or .json file.")
@click.option("--json", "as_json", is_flag=True, help="Print every deletion as JSON, in file order.")
@reader_options
def command(file: str, reader: Reader, **options: Any) -> None:
    """Show which rows of FILE move its PCA the most.

    \b
    Examples:
      eigenshift influence soil.csv
      eigenshift influence soil.csv --standardize --by degrees_1 -o all.csv
      eigenshift influence soil.csv --size 2 --masking
    """
    import numeric
    from derive.cli.influence_report import Report, checked_format
    from derive.cli.output import write_file
    from numeric.analysis.ranked import check_ranking

    _check_together(options, reader)
    plot, output = options["plot"], options["output"]
    plot_format = checked_format(plot, file, "png", "svg", "pdf")
    output_format = checked_format(output, file, "csv", "json")
    data = Reader(reader.options | {"labels": options["groups"] or reader.options["labels"]}).load(file)
    check_ranking(options["by"], options["components"] or len(data.column_names))
    kind = {"ddof": options["ddof"], "standardize": options["standardize"]}
    result = _deletions(data, options, kind)
    report = Report(
        result,
        options["by"],
        kind,
        result.jackknife() if options["jackknife"] else None,
        numeric.masking(data, options["steps"], **kind) if options["masking"] else None,
    )
    text = report.json() if options["as_json"] else report.text(options["top"])
    if output:
        write_file(output, report.csv() if output_format == "csv" else report.json(), file)
    if plot_format:
        write_file(plot, report.plot(plot_format), file)
    click.echo(text)


def _check_together(options: dict[str, Any], reader: Reader) -> None:
    given = [f"--{name}" for name in ("delete", "groups", "size", "jackknife") if options[name]]
    if len(given) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} delete different rows: choose one")
    if options["groups"] and reader.options["labels"]:
        raise click.UsageError("--groups already labels the rows: leave out --labels")
    if options["size"] and options["by"] != "influence":
        raise click.UsageError("--size keeps the subsets with the most influence: leave out --by")
    for detail, main in [("steps", "masking"), ("limit", "size")]:
        if options[detail] and not options[main]:
            raise click.UsageError(f"--{detail} needs --{main}")


def _deletions(data: "Table", options: dict[str, Any], kind: dict[str, Any]) -> "Influence":
    import numeric

    kind = kind | {"components": options["components"]}
    if options["size"]:
        limit = {"limit": options["limit"]} if options["limit"] else {}
        return numeric.most_influential(data, options["size"], options["top"], **kind, **limit)
    subsets = data.subsets(options["delete"]) if options["delete"] else None
    return numeric.influence(data, subsets, groups=data.labels if options["groups"] else None, **kind)
