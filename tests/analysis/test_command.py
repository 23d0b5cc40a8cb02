"""`eigenshift influence`, and the plots."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import numeric
from numeric import precise
from numeric.plots.influence import MAX_STEMS, error_plot
from numeric.reading.sources import SOIL


@pytest.fixture
def sites(tmp_path):
    """Site b has no x, and site e alone has a z."""
    path = tmp_path / "sites.csv"
    path.write_text(
        "site,x,y,z,batch\na,1,2,0,1\nb,,1,0,1\nc,2,7,0,2\nd,4,1,0,2\ne,9,3,1,3\nf,3,3,0,1\ng,0,1,0,3\n"
    )
    return path


def test_the_top_rows_with_units_and_divisor(eigenshift):
    printed = eigenshift("influence", SOIL, "--top", 3).stdout
    assert [line.split()[0] for line in printed.splitlines()[4:7]] == ["9", "8", "4"]
    assert all(text in printed for text in ("PC1 (deg)", "2.851", "divisor n.", "full − deleted"))


def test_json_has_every_row_in_file_order(eigenshift):
    found = json.loads(
        eigenshift("influence", SOIL, "--json", "--ddof", 1, "--jackknife", "--masking").stdout
    )
    assert found["labels"] == [str(row) for row in range(1, 21)]
    assert (found["columns"], found["ddof"]) == (["silt", "clay", "organic_matter", "pH"], 1)
    X = numeric.soil().values
    expected = [np.linalg.eigvalsh(np.cov(np.delete(X, row, axis=0).T))[::-1] for row in range(20)]
    assert_allclose(found["eigenvalues"], expected, rtol=1e-8)
    assert np.shape(found["error_bound"]) == (20, 4)
    assert_allclose(found["jackknife"]["eigenvalue_se"], np.sqrt(19 * np.var(expected, axis=0)))
    assert found["masking"]["rows"] == [9, 8, 4]


@pytest.mark.parametrize(
    ("options", "labels", "rows"),
    [
        (["--delete", "3-4", "--delete", "7"], ["c, d", "g"], [[3, 4], [7]]),
        (["--groups", "batch"], ["1", "2", "3"], [[1, 6], [3, 4], [5, 7]]),
        (["--size", 2, "--top", 1], ["c, e"], [[3, 5]]),
    ],
)
def test_subsets_keep_the_numbers_of_the_file(eigenshift, sites, options, labels, rows):
    found = json.loads(eigenshift("influence", sites, "--drop-missing", "--json", *options).stdout)
    assert (found["labels"], found["rows"]) == (labels, rows)
    assert ("batch" in found["columns"]) == ("--groups" not in options)


def test_a_constant_column_is_named_with_its_row(eigenshift, sites):
    arguments = "influence", sites, "--drop-missing", "--standardize"
    assert "Deleting row e leaves column z constant" in eigenshift(*arguments).stdout
    assert json.loads(eigenshift(*arguments, "--json").stdout)["eigenvalues"][3] == [None] * 4


def test_jackknife_and_masking_are_printed(eigenshift):
    printed = eigenshift("influence", SOIL, "--jackknife", "--masking", "--steps", 4).stdout
    assert all(text in printed for text in ("18.44", "PC1 loading", "of 4 steps", "Deleting 9, 8, 4 takes"))


def test_files_hold_the_whole_table_and_the_plot(eigenshift, tmp_path):
    eigenshift("influence", SOIL, "--top", 1, "--by", "degrees_1", "-o", tmp_path / "all.csv")
    lines = list(csv.DictReader((tmp_path / "all.csv").read_text().splitlines()))
    assert (len(lines), lines[0]["deleted"]) == (20, "4")
    assert_allclose(float(lines[0]["degrees_1"]), 2.8511, atol=5e-5)
    run = eigenshift(
        "influence", SOIL, "--json", "-o", tmp_path / "all.json", "--plot", tmp_path / "index.png"
    )
    assert json.loads((tmp_path / "all.json").read_text()) == json.loads(run.stdout)
    assert (tmp_path / "index.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--delete", "21"], "rows run from 1 to 20"),
        (["--size", 10, "--limit", 1000], "184,756 subsets"),
        (["--size", 2, "--jackknife"], "choose one"),
        (["--size", 2, "--by", "degrees_1"], "leave out --by"),
        (["--groups", "pH", "--labels", "silt"], "leave out --labels"),
        (["--steps", 3], "needs --masking"),
        (["--components", 5], "from 1 to 4"),
        (["--by", "size"], "cannot rank by"),
        (["--by", "size", "--json"], "cannot rank by"),
        (["-o", "all.txt"], "must end in .csv or .json"),
        (["--plot", "no/such/folder.png"], "does not exist"),
    ],
)
def test_bad_input_exits_2(eigenshift, options, message):
    run = eigenshift("influence", SOIL, *options)
    assert (run.exit_code, run.stdout) == (2, "")
    assert message in run.stderr


def test_the_command_needs_no_heavy_library():
    script = (
        f"import sys, derive.cli; derive.cli.main(['influence', {str(SOIL)!r}], standalone_mode=False);"
        "print({'sympy', 'matplotlib', 'mpmath', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"set()"


def test_index_plot_names_the_largest_and_the_undefined():
    ax = numeric.influence(numeric.soil()).plot(Figure().subplots(), label=2)
    assert [(text.get_text(), text.xy[0]) for text in ax.texts] == [("9", 9), ("8", 8)]
    result = numeric.influence([["a", 1, 0], ["b", 2, 0], ["c", 4, 0], ["$\\d$", 4, 1]], standardize=True)
    ax = result.plot(Figure().subplots(), label=1)
    ax.figure.draw_without_rendering()
    assert ax.texts[-1].get_text() == "$\\d$ (undefined)"


def test_index_plot_of_many_rows_keeps_the_tallest_stems():
    result = numeric.influence(np.random.default_rng(0).normal(size=(10_001, 2)))
    stems = result.plot(Figure().subplots(), label=0).collections[0].get_segments()
    assert len(stems) <= MAX_STEMS
    assert max(stem[1, 1] for stem in stems) == result.scores.max()


def test_error_plot_shows_true_errors_below_their_bounds():
    X = numeric.soil().values
    lines = {line.get_label(): line.get_ydata() for line in error_plot(X, ax=Figure().subplots()).lines}
    exact = [float(precise.deletion(X, [row]).values[0]) for row in range(20)]
    assert_allclose(lines["q(0) error"], abs(numeric.approximate(X, "q(0)").values[:, 0] - exact), rtol=1e-5)
    assert_allclose(np.nanmax(lines["q(1) error"]), 1.75801e-3, rtol=1e-5)
    assert not (lines["q(1) error"] > lines["q(1) bound"]).any()


def test_error_plot_marks_the_rows_where_the_papers_bound_fails():
    ax = error_plot([[3, 0], [-3, 0], [0, 2], [0, -2]], "q(0)", bound="12", ax=Figure().subplots())
    assert (ax.lines[-1].get_label(), ax.lines[-1].get_xdata().tolist()) == ("q(0): no bound", [1, 2])


@pytest.mark.parametrize(("name", "bound"), [("phi(1)", None), ("lambda(2)", "12"), ("q(1)", "13")])
def test_error_plot_refuses_what_is_no_bound_of_an_eigenvalue(name, bound):
    with pytest.raises(ValueError, match=r"q\("):
        error_plot(numeric.soil(), name, bound=bound)
