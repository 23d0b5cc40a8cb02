"""`eigenshift verify` and `eigenshift tables`, as whole processes."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.timing import best_time, report


def timed(*arguments, repeats=1):
    command = [Path(sys.executable).with_name("eigenshift"), *arguments]
    return best_time(partial(subprocess.run, command, check=True, capture_output=True), repeats)


def main():
    report("`verify`, soil data (target: about 5 s)", timed("verify", repeats=3))
    report("`verify --digits 1000`, soil data", timed("verify", "--digits", "1000"))
    report("`tables`, soil data", timed("tables", repeats=3))
    report("`tables --pairs`, soil data", timed("tables", "--pairs"))
    with TemporaryDirectory() as folder:
        file = Path(folder) / "data.csv"
        for n, p in (100_000, 10), (60, 400):
            np.savetxt(file, np.random.default_rng(0).normal(size=(n, p)), fmt="%.6f", delimiter=",")
            report(f"`verify`, {n:,} × {p}", timed("verify", file))


if __name__ == "__main__":
    main()
