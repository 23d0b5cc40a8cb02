"""Each subcommand as a whole process, on the soil data and on large files."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import numeric
from numeric.reading.sources import SOIL
from tests.benchmarks.timing import best_time, process, report

command = partial(process, Path(sys.executable).with_name("eigenshift"))


def small():
    for line in [
        ["--help"],
        ["show", "q(1)"],
        ["generate", "--check"],
        ["verify"],
        ["verify", "--digits", "1000"],
        ["tables"],
        ["tables", "--pairs"],
    ]:
        report(" ".join(line), command(*line))
    report("check λ̃(2) ≥ q(0)", command("check", "λ̃(2) ≥ q(0)", status=1))
    report("influence, soil", command("influence", SOIL))
    report("projector, soil", command("projector", SOIL, "--above", "1"))


def large(file):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(250_000, 20)) / np.sqrt(np.arange(1, 21))
    pl.DataFrame(X).write_csv(file)
    reading = process(sys.executable, "-c", f"import polars; polars.read_csv({str(file)!r}).to_numpy()")
    peer = {"Polars and the computation": reading + best_time(partial(numeric.influence, X))}
    report(f"influence, {file.stat().st_size / 1e6:.0f} MB", command("influence", file), **peer)
    table = file.with_name("table.csv")
    seconds = command("influence", file, "-o", table, repeats=1)
    report(f"the same, writing a table of {table.stat().st_size / 1e6:.0f} MB", seconds)
    report("projector, the same file", command("projector", file, "--above", "0.3"))
    for n, p in (100_000, 10), (60, 400), (1_000, 400):
        np.savetxt(file, rng.normal(size=(n, p)), fmt="%.6f", delimiter=",")
        report(f"verify, {n:,} × {p}", command("verify", file, repeats=1))


if __name__ == "__main__":
    small()
    with TemporaryDirectory() as folder:
        large(Path(folder, "data.csv"))
