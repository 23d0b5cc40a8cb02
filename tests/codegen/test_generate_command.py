import json
import runpy
import shutil

import numpy as np


def test_the_committed_files_are_fresh(eigenshift):
    result = eigenshift("generate", "--check", "--json")
    assert (result.exit_code, json.loads(result.stdout)["stale"]) == (0, [])


def test_check_notices_an_edit_and_leaves_it(copy):
    path = copy.root / "numeric" / "generated" / "single.py"
    edited = path.read_text("utf-8").replace(" - ", " + ", 1)
    path.write_text(edited, "utf-8")
    result = copy.run("-m", "derive.cli", "generate", "--check")
    assert result.returncode == 1
    assert "single.py" in result.stdout
    assert path.read_text("utf-8") == edited


def test_deleted_code_comes_back_the_same_under_any_hash_seed(copy):
    folder = copy.root / "numeric" / "generated"
    before = {path.name: path.read_bytes() for path in folder.glob("*.py")}
    for seed in "12":
        shutil.rmtree(folder)
        assert copy.run("-m", "derive.cli", "generate", PYTHONHASHSEED=seed).returncode == 0
        assert {path.name: path.read_bytes() for path in folder.glob("*.py")} == before


def test_a_users_file_approaches_the_refitted_eigenvalues(eigenshift, tmp_path):
    path = tmp_path / "order9.py"
    assert eigenshift("generate", "--order", 9, "--out", path).exit_code == 0
    assert eigenshift("generate", "--order", 9, "--out", path, "--check").exit_code == 0
    assert eigenshift("generate", "--order", 8, "--out", path, "--check").exit_code == 1
    X = np.random.default_rng(0).normal(size=(300, 3)) * [4, 2, 1]
    eigenvalues, vectors = np.linalg.eigh(np.cov(X.T, ddof=0))
    scores = (X - X.mean(axis=0)) @ vectors
    code = runpy.run_path(path)
    for values, rest in (
        (code["single_eigenvalue_9"](eigenvalues, scores, 1 / 299), X[1:]),
        (code["subset_eigenvalue_9"](eigenvalues, scores[None, :2], 2 / 298), X[2:]),
    ):
        np.testing.assert_allclose(values[0], np.linalg.eigvalsh(np.cov(rest.T, ddof=0)), rtol=1e-13)


def test_a_file_that_was_not_generated_is_never_replaced(eigenshift, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("work = 1\n")
    result = eigenshift("generate", "--order", 2, "--out", path)
    assert (result.exit_code, path.read_text()) == (2, "work = 1\n")


def test_bad_options(eigenshift, tmp_path):
    assert "go together" in eigenshift("generate", "--order", 2).stderr
    assert "from 0 to 30" in eigenshift("generate", "--order", 31, "--out", tmp_path / "x.py").stderr
