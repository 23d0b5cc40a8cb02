import json
from fractions import Fraction

import numpy as np
import pytest

from numeric.reading.sources import SOIL
from tests.spectral.matrices import error

# Eigenvalues 2.5 and 0.1, with the eigenvectors (3, 4)/5 and (4, −3)/5.
MATRIX = "0.964,1.152\n1.152,1.636\n"
LEADING = np.array([[9, 12], [12, 16]]) * Fraction(1, 25)


@pytest.fixture
def run(eigenshift, tmp_path):
    def run(text, *options):
        (tmp_path / "input.csv").write_text(text)
        return eigenshift("projector", tmp_path / "input.csv", *options)

    return run


def assert_printed_bound_holds(result, largest):
    report = json.loads(result.stdout, parse_float=str)
    assert error(np.array(report["matrix"]), LEADING) <= Fraction(report["error_bound"]) <= largest
    return report


@pytest.mark.parametrize(("options", "largest"), [([], 1e-13), (["--digits", 40], Fraction(1, 10**40))])
@pytest.mark.parametrize("cut", [["--above", "1/3"], ["--between", "1", "inf"]])
def test_matrix(run, cut, options, largest):
    report = assert_printed_bound_holds(run(MATRIX, "--matrix", *cut, *options, "--basis", "--json"), largest)
    assert (report["rank"], report["divisor"]) == (1, None)
    assert np.array(report["basis"], dtype=float) == pytest.approx(np.array([[0.6], [0.8]]))


@pytest.mark.parametrize("options", [[], ["--digits", 20]])
def test_the_bound_covers_reading_and_centring_the_data(run, options):
    rows = [(0.3, 0.4), (-0.3, -0.4), (0.04, -0.03), (-0.04, 0.03)]
    text = "x,y\n" + "".join(f"{1e9 + x:.2f},{1e9 + y:.2f}\n" for x, y in rows)
    assert assert_printed_bound_holds(run(text, "--above", 0.05, "--json", *options), 1e-13)["divisor"] == 4


def test_text_states_the_divisor_which_moves_the_eigenvalues(eigenshift):
    # The second eigenvalue is 6.74 with the divisor n, and 7.09 with n − 1.
    assert "Rank: 1 of 4" in eigenshift("projector", SOIL, "--above", 7).stdout
    printed = eigenshift("projector", SOIL, "--above", 7, "--ddof", 1, "--basis").stdout
    assert all(part in printed for part in ("divisor n − 1 = 19", "Rank: 2 of 4", "Basis"))


@pytest.mark.parametrize("options", [[], ["--digits", 20], ["--digits", 20, "--json"]])
def test_an_empty_selection(run, options):
    assert run(MATRIX, "--matrix", "--below", -1, "--basis", *options).exit_code == 0


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (MATRIX, ["--above", "0.1"], "move the cut"),
        (MATRIX, ["--above", "0.1", "--digits", 20], "on an eigenvalue"),
        (MATRIX, [], "exactly one"),
        (MATRIX, ["--above", "x"], "not a decimal"),
        (MATRIX, ["--above", 1, "--digits", 0], "digits must"),
        ("1,2\n0,1\n", ["--above", 0], "entries (1, 2) and (2, 1)"),
        ("1,2\n0,1\n", ["--above", 0, "--digits", 9], "entries (1, 2) and (2, 1)"),
        ("1,2\n0,1\n5,5\n", ["--above", 0], "square"),
    ],
)
def test_refusals(run, text, options, cause):
    result = run(text, "--matrix", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_matrix_whose_first_column_counts_is_read_whole(run):
    assert "Rank: 1 of 3" in run("1,2,3\n2,4,6\n3,6,9\n", "--matrix", "--above", 1).stdout


@pytest.mark.parametrize("cut", [["--above", 1], ["--below", -1], ["--between", 1, 3]])
def test_plot(run, tmp_path, cut):
    assert run(MATRIX, "--matrix", *cut, "--plot", tmp_path / "plot.svg").exit_code == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()
