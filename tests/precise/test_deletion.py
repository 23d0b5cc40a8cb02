from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb_mat
from hypothesis import given

from numeric import precise, soil
from numeric.precise.wide import wide_eigenballs
from numeric.testing import hard_deletions


def covariance(X, deleted, ddof=0):
    rows = np.array([[Fraction(cell) for cell in row] for row in np.delete(X, deleted, axis=0).tolist()])
    centred = rows - rows.sum(axis=0) / len(rows)
    return centred.T @ centred / (len(rows) - ddof)


def assert_agrees_with_mpmath(X, deleted, ddof):
    fit = precise.deletion(X, deleted, 30, ddof)
    with mpmath.workdps(200):
        values, vectors = mpmath.eigsy(mpmath.matrix(covariance(X, deleted, ddof).tolist()))
        values, cosines = list(values)[::-1], (fit.vectors.T * vectors).tolist()
        slack = mpmath.mpf(10) ** -150
        for cluster in fit.clusters:
            for k in cluster:
                assert fit.values[k] >= 0
                assert abs(fit.values[k] - values[k]) <= fit.error_bound[k] + slack * values[0]
                assert fit.error_bound[k] <= 1e-30 * values[0]
                outside = [cosine for j, cosine in enumerate(cosines[k][::-1]) if j not in cluster]
                assert mpmath.norm(outside) <= fit.sine_bound[k] + slack <= 1e-30
        assert mpmath.mnorm(fit.vectors.T * fit.vectors - mpmath.eye(len(values))) < 1e-30


@given(hard_deletions(max_rows=8, max_columns=9))
def test_hard_data_against_mpmath(case):
    assert_agrees_with_mpmath(*case, ddof=len(case[0]) % 2)


@pytest.mark.parametrize(
    "X",
    [
        np.eye(3, 9),
        -np.eye(4, 9)[:, ::-1],
        np.ones((3, 9)),
        np.diag([1, 1, 1e-14, 1e-16, 1e-40]) @ np.random.default_rng(0).normal(size=(5, 12)),
    ],
    ids=["tied", "zero columns first", "constant", "graded"],
)
def test_wide_data_against_mpmath(X):
    assert_agrees_with_mpmath(X, [], 0)
    assert_agrees_with_mpmath(X, [0], 1)


def test_wide_balls_hold_an_orthogonal_matrix():
    V = wide_eigenballs(precise.rational_matrix(np.eye(4, 9)), 4, 20).vectors
    with precise.working_precision(400):
        assert (V.transpose() * V).contains(arb_mat(np.eye(9).tolist()))


@pytest.mark.parametrize(
    ("X", "deleted", "expected"),
    [
        ([[1, 0], [-1, 0], [0, 2], [0, -2], [1e9, 1e9]], [4], [2, 0.5]),
        (np.tile(np.eye(2), (10, 1)) + 1e9, [], [0.5, 0]),
        (np.tile(np.eye(2, dtype=np.float32), (10, 1)) + 10_000, [], [0.5, 0]),
        ([[1, 0], [-1, 0], [0, 1], [0, -1]], [0], [2 / 3, 2 / 9]),
        ([[0.1], [0.1], [0.1], [5]], [3], [0]),
        ([[1, 1, 0], [1, 0, 1], [0, 1, 1], [2, 0, 0]], [3], [1 / 3, 1 / 3, 0]),
        (np.eye(3, 5), [1], [0.5, 0, 0, 0, 0]),
        (np.eye(3, 5), [], [1 / 3, 1 / 3, 0, 0, 0]),
        ([["0.1"], ["0.3"]], [], [0.01]),
    ],
)
def test_known_answers(X, deleted, expected):
    assert [float(value) for value in precise.deletion(X, deleted).values] == expected


def test_the_soil_data():
    values = [mpmath.nstr(value, 12) for value in precise.deletion(soil(), []).values]
    assert values == ["82.3082682765", "6.73890722776", "0.447833207867", "0.245516287899"]


@pytest.mark.parametrize(
    "X",
    [
        np.array([[1e300, 5e-324], [0, -0.1], [3, 1e-200], [-7, 2]]),
        np.array([[1e300], [2e300], [-1e299], [4e300]]),
        np.array([[2**64 - 1, 0], [1, 2], [3, 2**63], [5, 6]], dtype=np.uint64),
        np.asfortranarray(np.arange(8).reshape(4, 2) ** 2 / 7, dtype=np.float16),
        np.array([["0.1", Fraction(1, 3)], [0.1, 2], [2**70 + 1, "1e-30"], [0, 1]], dtype=object),
    ],
)
def test_the_covariance_is_exact_for_many_subsets(X):
    data = precise.ExactData(X)
    for deleted, ddof in ([], 0), ([0], 1), ([3, 1], 0):
        assert data.covariance(deleted, ddof) == precise.rational_matrix(covariance(X, deleted, ddof))


@pytest.mark.parametrize(
    ("X", "deleted", "reason"),
    [
        (np.eye(4), 1, "list of rows"),
        (np.eye(4), [4], "out of range"),
        (np.eye(4), [-1], "out of range"),
        (np.eye(4), [1, 1], "repeated"),
        (np.eye(4), [0, 1, 2], "fewer than two"),
        ([[1, 2]], [], "two rows"),
        (np.zeros((3, 1001)), [], "too large"),
    ],
)
def test_refusals(X, deleted, reason):
    with pytest.raises(ValueError, match=reason):
        precise.deletion(X, deleted)
