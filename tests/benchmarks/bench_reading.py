"""Reading files and printing results, beside Polars."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from derive.cli.output import render_table, to_json
from numeric.reading import as_table, read
from numeric.reading.sources import SOIL
from tests.benchmarks.timing import best_time, process, report


def compare(name, path, drop_missing=False, **polars_options):
    ours = best_time(partial(read, path, drop_missing=drop_missing))
    peer = best_time(partial(pl.read_csv, path, **polars_options))
    report(f"read {path.stat().st_size / 1e6:.0f} MB, {name}", ours, Polars=peer)


def compare_starts(name, path):
    ours = process(sys.executable, "-c", f"import numeric; numeric.read({str(path)!r})")
    peer = process(sys.executable, "-c", f"import polars; polars.read_csv({str(path)!r}).to_numpy()")
    report(f"start Python and read {name}", ours, Polars=peer)


def main(path):
    rng = np.random.default_rng(0)
    data = rng.normal(size=(1_050_000, 10)).round(6)
    frame = pl.DataFrame(data)
    compare_starts("the soil CSV", SOIL)
    frame.write_csv(path)
    compare("10 columns", path)
    compare_starts("100 MB", path)
    frame.select(pl.format("row {}", pl.row_index()).alias("name"), pl.all()).head(950_000).write_csv(path)
    compare("with labels", path)
    frame.write_csv(path, separator=";", decimal_comma=True)
    compare("decimal commas", path, separator=";", decimal_comma=True)
    frame.with_columns(pl.when(pl.nth(3) < 2.5).then(pl.nth(3))).write_csv(path, null_value="NA")
    compare("dropping rows with NA", path, drop_missing=True, null_values="NA")
    pl.DataFrame(rng.normal(size=(5000, 1000))).write_csv(path)
    compare("1,000 columns of 17 digits", path)

    report("check a 1,050,000 × 10 array", best_time(partial(as_table, data)))
    report("check a 100,000 × 10 list", best_time(partial(as_table, data[:100_000].tolist())))
    report("1,050,000 × 10 as JSON", best_time(partial(to_json, data)))
    report("1,050,000 × 10 as CSV", best_time(partial(render_table, frame.columns, data.T, "csv")))
    report("10,000 × 10 as text", best_time(partial(render_table, frame.columns, data[:10_000].T), 1))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder, "data.csv"))
