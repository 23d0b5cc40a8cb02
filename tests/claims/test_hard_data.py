import numpy as np
import pytest

import numeric
from derive.claims.study import Study
from numeric.arguments import MAX_DIGITS
from tests.claims.running import failures, on_the_data, run

PLAIN = np.array([[3.0, 1], [-2, 2], [0.5, -3], [-1, 0.25]])
CROSS = np.array([[3.0, 0, 0], [-3, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
HARD = {
    "large": (PLAIN * 1e100, 30),
    "small": (PLAIN * 1e-100, 30),
    "beyond float64": (PLAIN * 1e200, 15),
    "offset": (PLAIN + 1e9, 15),
    "outlier": ([[1, 0], [-1, 0], [0, 2], [0, -2], [1e9, 1e9]], 30),
    "equality": ([[3, 0], [-3, 0], [0, 2], [0, -2]], 1),
    "near tie": (CROSS @ np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0], 20),
    "singular": ([[1, 1, 0], [1, 0, 1], [0, 1, 1], [2, 0, 0]], 15),
    "one column": ([[0.1], [0.1], [0.1], [5]], 15),
    "constant": (np.ones((3, 2)), 15),
    "wide": (np.arange(21).reshape(3, 7) ** 2 % 11, 15),
    "many digits": (PLAIN[:3], 400),
}


@pytest.mark.parametrize("name", HARD)
def test_nothing_fails_on_hard_data(name):
    assert failures(on_the_data(Study(*HARD[name]))) == {}


@pytest.mark.parametrize(
    ("data", "reason"),
    [(CROSS, "tied"), (np.eye(5)[:3], "tied at 0 (p ≥ n)"), (np.c_[PLAIN, PLAIN], "tied at 0 (p ≥ n)"),
     (CROSS * [1, 0, 0], "tied at 0 (singular S)")],
)  # fmt: skip
def test_a_tied_component_is_set_apart_with_its_reason(data, reason):
    assert reason in run("paper (12)", Study(data, 15)).set_apart


def test_large_data_is_sampled_with_its_most_influential_rows_and_says_so():
    X = np.random.default_rng(1).normal(size=(3000, 2))
    X[1234] = 40
    study = Study(X, 15)
    assert study.subsets[0] == (1234,)
    assert study.subsets == Study(X, 15).subsets
    assert "most influential rows (80) and a seeded sample" in study.notes[0]
    assert (study.excerpt.n, "the first 100 rows" in study.notes[-1]) == (100, True)


def test_many_components_are_sampled_with_the_first_and_the_last():
    study = Study(np.random.default_rng(2).normal(size=(40, 30)), 15)
    assert (study.components[0], study.components[-1]) == (0, 29)
    assert "Components: a sample" in study.notes[0]


def test_a_real_singular_table(shared_data):
    assert failures(on_the_data(Study(numeric.read(shared_data / "tables" / "Skye.csv"), 20))) == {}


def test_the_highest_precision_is_not_exceeded_by_guard_digits():
    assert run("numeric.projector", Study(PLAIN[:3], MAX_DIGITS)).status == "holds"
