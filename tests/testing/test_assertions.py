import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given

import numeric
from numeric.testing import (
    KINDS,
    assert_eigenvalues,
    assert_eigenvectors,
    assert_projector,
    hard_batch,
    hard_deletions,
)

Q = np.array([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) / 3
A = np.array([[21, 24, 6], [24, 45, 30], [6, 30, 60]])
VALUES, VECTORS = (np.flip(part, -1) for part in np.linalg.eigh(A))


def turned(V, angle):
    """V with its last two columns rotated."""
    return V @ [[1, 0, 0], [0, np.cos(angle), -np.sin(angle)], [0, np.sin(angle), np.cos(angle)]]


@given(hard_deletions())
def test_a_careful_pca_passes_on_hard_data(case):
    X, deleted = case
    rows = np.delete(X, deleted, axis=0)
    rows = rows - rows[0]
    _, singular, right = np.linalg.svd(rows - rows.mean(axis=0))
    values = np.pad(singular, (0, len(right) - len(singular))) ** 2 / (len(rows) - 1)
    assert_eigenvalues(values, data=X, deleted=deleted, ddof=1)
    assert_eigenvectors(right.T, data=X, deleted=deleted)


def test_the_strategy_catches_a_one_pass_covariance():
    @given(hard_deletions())
    def one_pass(case):
        X, mean = case[0], case[0].mean(axis=0)
        assert_eigenvalues(np.linalg.eigvalsh(X.T @ X / len(X) - np.outer(mean, mean))[::-1], data=X)

    with pytest.raises(AssertionError, match="should be"):
        one_pass()


@pytest.mark.parametrize("scale", [2.0**-900, 1, 2.0**900])
def test_tolerances_follow_the_scale(scale):
    assert_eigenvalues((VALUES + 0.9e-12 * VALUES[0]) * scale, matrix=A * scale)
    with pytest.raises(AssertionError, match=r"(?s)eigenvalue 2 is .*\n1 of 3"):
        assert_eigenvalues((VALUES + np.array([0, 0, 1.1e-12]) * VALUES[0]) * scale, matrix=A * scale)
    assert_eigenvectors(turned(VECTORS, 0.9e-9) * [1, -1, 1], matrix=A * scale)
    with pytest.raises(AssertionError, match=r"eigenvector 1 is off by a sine of 1.1e-9"):
        assert_eigenvectors(turned(VECTORS, 1.1e-9), matrix=A * scale)


def test_tolerances_beyond_float64():
    with mpmath.workdps(500):
        values, vectors = mpmath.eigsy(mpmath.matrix(A))
        values, vectors = list(values)[::-1], mpmath.matrix([row[::-1] for row in vectors.tolist()])
        P, nudge = vectors[:, 0] * vectors[:, 0].T, mpmath.mpf("1e-390")
        cases = [
            (assert_eigenvalues, mpmath.matrix(values), mpmath.matrix(values) + nudge, {}),
            (assert_eigenvectors, vectors, vectors + nudge, {}),
            (assert_projector, P, P + nudge, {"components": 1}),
        ]
    for check, right, wrong, options in cases:
        check(right, matrix=A, rtol="1e-400", **options)
        with pytest.raises(AssertionError):
            check(wrong, matrix=A, rtol="1e-400", **options)


def test_the_zero_matrix_allows_no_error():
    assert_eigenvalues([0, 0], matrix=np.zeros((2, 2)))
    assert_eigenvectors(Q, matrix=np.zeros((3, 3)))
    with pytest.raises(AssertionError):
        assert_eigenvalues([5e-324, 0], matrix=np.zeros((2, 2)))


@pytest.mark.parametrize("gap", [0, 1e-15])
def test_any_orthonormal_basis_of_a_tie_passes(gap):
    tied = np.diag([2, 1 + gap, 1])
    assert_eigenvectors(turned(np.eye(3), 0.7), matrix=tied)
    assert_eigenvectors(turned(np.eye(3), 0.7)[:, :2], matrix=tied, components=2)
    for columns, reason in ([0, 1, 1], "not orthogonal"), ([1, 0, 2], "sine of 1.0"):
        with pytest.raises(AssertionError, match=reason):
            assert_eigenvectors(np.eye(3)[:, columns], matrix=tied)


@pytest.mark.parametrize(
    ("values", "tie"), [([2, 1 + 1e-15, 1], 0), ([1e9, 2e-2, 1e-2], None)], ids=["strict", "graded"]
)
def test_a_narrow_gap_is_no_excuse_for_a_large_turn(values, tie):
    with pytest.raises(AssertionError, match="towards eigenvector 2"):
        assert_eigenvectors(turned(np.eye(3), 0.1), matrix=np.diag(values), tie=tie)


@pytest.mark.parametrize(
    ("choice", "columns"),
    [({"components": 2}, [0, 1]), ({"below": 50}, [1, 2]), ({"between": (10, 50)}, [1]), ({"above": 99}, [])],
)
def test_projectors(choice, columns):
    P = VECTORS[:, columns] @ VECTORS[:, columns].T
    assert_projector(P + 0.3e-9, matrix=A, **choice)
    with pytest.raises(AssertionError, match=r"off by 1.2e-9 in the 2-norm"):
        assert_projector(P + 0.4e-9, matrix=A, **choice)


def test_an_exact_projector_passes():
    assert_projector([[1, 0], [0, 0]], matrix=[[2, 0], [0, 1]], components=1)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda right: right * np.nan,
        lambda right: right + np.inf,
        lambda right: right + 1j,
        lambda right: right[..., :2],
        lambda right: right[:0],
        lambda right: right[None],
        lambda right: right * 0,
        lambda right: right * 1e300,
        lambda right: right[::-1],
        lambda right: np.ma.masked_all_like(right),
        lambda right: None,
    ],
)
def test_nonsense_never_passes(spoil):
    with pytest.raises(AssertionError):
        assert_eigenvalues(spoil(VALUES), matrix=A)
    with pytest.raises(AssertionError):
        assert_eigenvectors(spoil(VECTORS), matrix=A)
    with pytest.raises(AssertionError):
        assert_projector(spoil(np.eye(3)), matrix=A, components=3)


def test_the_failure_can_be_reproduced_from_its_message():
    X = np.array([["0.1", 2], [Fraction(1, 3), 0.1], [np.float32(0.7), 5], [1, 1]], dtype=object)
    with pytest.raises(AssertionError) as failure:
        assert_eigenvalues([1, 0], data=X, deleted=np.array([3]), ddof=1)
    fit = eval(str(failure.value).split("Reproduce: ")[1], {"numeric": numeric, "Fraction": Fraction})
    assert fit == numeric.precise.deletion(X, [3], ddof=1, digits=43)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"components": 1}, "either matrix= or data="),
        ({"components": 1, "matrix": A, "data": A}, "either matrix= or data="),
        ({"components": 1, "matrix": A, "deleted": [0]}, "go with data="),
        ({"components": 1, "matrix": A, "rtol": 1}, "rtol"),
        ({"components": 1, "matrix": A, "rtol": np.nan}, "not finite"),
        ({"components": 0, "matrix": A}, "components"),
        ({"matrix": A}, "exactly one"),
        ({"matrix": A, "between": (2, 1)}, "increasing"),
        ({"matrix": np.eye(3), "components": 2}, "tied"),
        ({"matrix": np.eye(3), "below": 1}, "on the cut"),
    ],
)
def test_ill_posed_questions_are_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        assert_projector(np.eye(3), **options)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("n", "p"), [(2, 1), (3, 5), (8, 3)])
def test_batches_are_seeded_whole_numbers(kind, n, p):
    batch, again = (hard_batch(kind, np.random.default_rng(0), 200, n, p) for _ in range(2))
    assert batch.shape == (200, n, p)
    assert np.array_equal(batch, again.round())
    assert 0 < abs(batch).max() < 2**53


def test_ties_are_exact():
    for X in hard_batch("tie", np.random.default_rng(0), 10, 7, 3):
        assert len(numeric.precise.deletion(X, []).clusters) < 3


def test_the_assertions_need_neither_hypothesis_nor_the_formulas():
    code = (
        "import sys, numeric.testing; print({'hypothesis', 'sympy', 'numeric.generated'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
