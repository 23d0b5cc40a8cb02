import csv
import io
import json

import numpy as np
import pytest

import numeric


@pytest.fixture
def rows(eigenshift):
    def run(*arguments, **options):
        return json.loads(eigenshift("tables", "--json", *arguments, **options).stdout)["rows"]

    return run


def column(rows, key, k):
    return {row["deleted"]: abs(float(row[key])) for row in rows if row["component"] == k}


def worst(values):
    row = max(values, key=values.get)
    return row, f"{values[row]:.6g}"


def test_the_papers_figures_at_their_right_values(rows):
    table = rows()
    assert worst(column(table, "q_1_error", 1)) == ("4", "0.00175801")
    assert worst(column(table, "q_1_error", 2)) == ("13", "0.000768697")
    assert f"{column(table, 'q_1_error', 1)['16']:.6g}" == "2.43649e-13"
    assert worst(column(table, "sine_0", 2)) == ("4", "0.0811403")
    assert worst(column(table, "sine_1", 1)) == ("4", "0.00493933")
    assert worst(column(table, "sine_1", 2)) == ("4", "0.0195438")
    assert np.degrees(np.arcsin(column(table, "sine_0", 1)["4"])).round(4) == 2.8511
    exact = column(table, "exact", 1)
    assert sorted(map(int, sorted(exact, key=exact.get)[-7:])) == [3, 5, 10, 12, 14, 16, 20]
    assert f"{column(table, 'q_1_bound', 2)['8']:.2g}" == "0.0021"
    for row in table:
        for name in ("q_0", "q_1"):
            assert abs(float(row[f"{name}_error"])) <= float(row[f"{name}_bound"])
        for name in ("sine_0", "sine_1"):
            assert float(row[name]) <= float(row[f"{name}_bound"])


def test_the_worst_of_all_pairs(rows):
    errors = column(rows("--pairs", "-k", 1, "--digits", 15), "q_1_error", 1)
    assert (len(errors), worst(errors)[0], round(errors["4, 8"], 4)) == (190, "4, 8", 0.026)


@pytest.mark.parametrize("ddof", [0, 1])
def test_chosen_subsets_against_numpy(eigenshift, ddof):
    printed = eigenshift(
        "tables", "--delete", "1-3", "--delete", 9, "-k", 3, "--ddof", ddof, "--format", "csv"
    )
    X = np.asarray(numeric.soil())
    vector = np.linalg.eigh(np.cov(X.T))[1][:, -3]
    for row, deleted in zip(csv.DictReader(io.StringIO(printed.stdout)), [[0, 1, 2], [8]], strict=True):
        changed = np.cov(np.delete(X, deleted, axis=0).T, ddof=ddof)
        values, vectors = np.linalg.eigh(changed)
        expected = [values[-3], vector @ changed @ vector, np.sqrt(1 - (vector @ vectors[:, -3]) ** 2)]
        assert [float(row[key]) for key in ("exact", "q_0", "sine_0")] == pytest.approx(expected)


def test_text_and_latex(eigenshift):
    arguments = "tables", "--delete", 16, "-k", 1, "--kind", "eigenvalues"
    text, latex = eigenshift(*arguments).stdout, eigenshift(*arguments, "--format", "latex").stdout
    assert ("divisor n" in text, "-2.43649e-13" in text, "sin" in text) == (True, True, False)
    assert (latex.isascii(), r"$-2.43649 \times 10^{-13}$" in latex) == (True, True)


def test_a_tie_leaves_only_the_exact_value(rows, eigenshift):
    data = "x,y\n1,0\n-1,0\n0,1\n0,-1\n"
    first = rows("-", input=data)[0]
    assert float(first["exact"]) == pytest.approx(2 / 3)
    assert [first[key] for key in ("q_1", "q_1_error", "q_1_bound", "sine_0")] == [None] * 4
    assert "nan" not in eigenshift("tables", "-", input=data).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-k", 5], "from 1 to 4"),
        (["--delete", 21], "rows run from 1 to 20"),
        (["--delete", "1-19"], "fewer than two"),
        (["--delete", 1, "--pairs"], "not both"),
        (["--digits", 0], "digits"),
        (["-", "--pairs"], "too many"),
    ],
)
def test_bad_input(eigenshift, arguments, message):
    result = eigenshift(
        "tables", *arguments, input="x,y\n" + "".join(f"{i % 7},{i % 5}\n" for i in range(200))
    )
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_tables_start_without_sympy(copy):
    assert copy.run("-c", "import sys, derive.tables; print('sympy' in sys.modules)").stdout == "False\n"


def test_an_exact_approximation_shows_no_rounding_as_its_error(rows):
    assert set(column(rows("-", input="x\n1\n2\n7\n"), "q_0_error", 1).values()) == {0}
