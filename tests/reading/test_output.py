"""The shared options, and what the subcommands print and write."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction

import click
import mpmath
import numpy as np
import pytest
from click.testing import CliRunner

from derive.cli.files import FILE, reader_options, reading_facts
from derive.cli.output import Latex, print_json, render_table, to_json, write_file
from numeric import progress as progress_module
from numeric.progress import progress

AWKWARD = [
    "=1+1",
    "+A1",
    "-x",
    "@SUM(A1)",
    "\t=1",
    "[red]a[/red]",
    "a\x1b[2Jb",
    'a,"b"\nc',
    "*$_&%#{}~^\\<|>",
]


@click.command()
@click.argument("file", type=FILE, required=False)
@reader_options
def facts(file, reader):
    print_json(reading_facts(reader.load(file)))


def test_the_loader_keeps_its_account_off_standard_output():
    text = "n;x;y;kind\x1b\na;1,5;2;u\nb;;3;u\nc;2;1;u\n"
    result = CliRunner().invoke(facts, ["-", "--drop-missing", "--header"], input=text)
    assert json.loads(result.stdout) == {
        "columns": ["x", "y"],
        "label_column": "n",
        "left_out": {"kind\x1b": "text"},
        "dropped_rows": [2],
        "remarks": [],
    }
    assert result.stderr.splitlines() == [
        "Standard input: 2 rows, 2 columns used (x, y)",
        "Labels: column n",
        r"Left out: kind\x1b (text)",
        "Dropped 1 incomplete row: 2",
    ]


def test_no_file_means_the_soil_data():
    assert json.loads(CliRunner().invoke(facts, ["--columns", "pH,1"]).stdout)["columns"] == ["pH", "silt"]


def test_json():
    array = np.array([[1.5, np.nan], [np.inf, 0.1]])
    result = {
        "a": array.T,
        "b": array[:, 1],
        "c": np.array([mpmath.inf, Fraction(1, 3)]),
        "d": np.array(["x"]),
    }
    assert json.loads(to_json(result)) == {
        "a": [[1.5, None], [None, 0.1]],
        "b": [None, 0.1],
        "c": [None, "1/3"],
        "d": ["x"],
    }


def test_json_keeps_the_digits_of_a_precise_number():
    with mpmath.workdps(200):
        third = mpmath.mpf(1) / 3
    [[text]] = json.loads(to_json(mpmath.matrix([[third]])))
    assert abs(Fraction(text) - Fraction(1, 3)) < Fraction(1, 10**200)


def test_text_is_neither_cut_nor_obeyed():
    text = render_table(["[b]row", *"x" * 30], [AWKWARD, *[np.full(len(AWKWARD), -1 / 3)] * 30])
    head, _, *body = text.splitlines()
    assert [line.count("-0.333333") for line in body] == [30] * len(AWKWARD)
    assert head.startswith("[b]row")
    assert "[red]a[/red]" in text
    assert r"a\x1b[2Jb" in text


def test_wide_characters_line_up():
    assert render_table(["n", "x"], [["中文", "abcd"], [1, 2]]).splitlines()[2:] == ["中文   1", "abcd   2"]


def test_csv_has_no_formulas_and_loses_no_digits():
    numbers = -np.sqrt(np.arange(len(AWKWARD)) + 1.0)
    text = render_table(["=h", "x", "x"], [AWKWARD, numbers, numbers.tolist()], "csv")
    header, *rows = csv.reader(io.StringIO(text))
    assert header == ["'=h", "x", "x"]
    assert [row[0] for row in rows] == ["'" + label for label in AWKWARD[:5]] + AWKWARD[5:]
    assert [float(row[1]) for row in rows] == [float(row[2]) for row in rows] == numbers.tolist()


def test_latex_is_escaped():
    text = render_table(["a_b", Latex(r"$\eta$")], [["50% & co", "[x]"], [1.5e-9, -np.inf]], "latex")
    assert text.splitlines()[2:6] == [
        r"a\_b & $\eta$ \\",
        r"\hline",
        r"50\% \& co & $1.5 \times 10^{-9}$ \\",
        r"{[}x{]} & $-\infty$ \\",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")
def test_latex_compiles_whatever_the_labels(tmp_path):
    letters = [*map(chr, range(0x400)), *"–—‘’“”…€−≤≥≠≈∞‖₁⁴中😀", "λ̃", "q̃"]
    labels = AWKWARD + ["".join(letters[start : start + 20]) for start in range(0, len(letters), 20)]
    table = render_table(["λ̃(2)", "x"], [labels, np.logspace(-30, 30, len(labels))], "latex")
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", "utf-8"
    )
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, input=b"", capture_output=True
    )
    assert run.returncode == 0, run.stdout[-600:]


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_written_over(tmp_path, link):
    source = target = tmp_path / "data.csv"
    source.write_text("data")
    if link:
        link(source, target := tmp_path / "other.csv")
    with pytest.raises(ValueError, match="is the input"):
        write_file(target, "result", source)
    assert source.read_text() == "data"


def test_nor_is_the_file_behind_standard_input(tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_text("data")
    with open(tmp_path / "data.csv") as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        with pytest.raises(ValueError, match="is the input"):
            write_file(tmp_path / "data.csv", "result", "-")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("no space left")

    write_file(tmp_path / "out", "λ old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        write_file(tmp_path / "out", b"new")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["λ old"]


def test_permissions_and_links_are_those_of_a_plain_write(tmp_path):
    plain, ours, link = tmp_path / "plain", tmp_path / "ours", tmp_path / "link"
    plain.write_text("")
    write_file(ours, "first")
    assert ours.stat().st_mode == plain.stat().st_mode
    ours.chmod(0o640)
    link.symlink_to(ours)
    write_file(link, "second")
    assert (link.is_symlink(), ours.read_text(), ours.stat().st_mode & 0o777) == (True, "second", 0o640)


@pytest.mark.parametrize(
    ("terminal", "quiet", "shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_progress_shows_only_for_long_work_on_a_terminal(monkeypatch, terminal, quiet, shown):
    class Screen(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setattr(progress_module, "QUIET_SECONDS", quiet)
    with progress(4, "Deleting") as advance:
        advance(1)
        advance(2)
    assert ("75%" in screen.getvalue(), bool(screen.getvalue())) == (shown, shown)


def test_work_inside_other_work_shows_no_progress_of_its_own(monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress_module, "QUIET_SECONDS", 0)
    with progress(4, "Outer"), progress(4, "Inner") as advance:
        advance(1)
    with progress(4, "Later") as advance:
        advance(1)
    assert ("Inner" in screen.getvalue(), "Later" in screen.getvalue()) == (False, True)
