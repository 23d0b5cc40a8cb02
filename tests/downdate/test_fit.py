import pickle
import tracemalloc
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import numeric
from numeric.arguments import check_subsets
from numeric.downdate import Fit, deleted_eigenvalues
from numeric.downdate.rounding import product, product_error
from tests.downdate.oracle import assert_promise, escapes, exact_eigenvalues, gaussian, plus_minus, rotated

DATA = {
    "soil": numeric.soil().values,
    "graded": rotated(gaussian(30, 6) * np.geomspace(1, 1e-13, 6)),
    "offset": gaussian(30, 3) + 1e13,
    "outlier first": np.vstack([[1e9, -1e9, 3], gaussian(30, 3)]),
    "collinear": gaussian(30, 2) @ gaussian(2, 5, 1),
    "wide": gaussian(3, 14) + 1e6,
}


def full_escapes(fit, errors):
    return escapes(exact_eigenvalues(fit.values, [[]]), fit.eigenvalues[None], errors[None], fit.exponent)


@pytest.mark.parametrize("name", DATA)
def test_eigenvalue_errors_hold(name):
    fit = Fit(DATA[name])
    assert full_escapes(fit, fit.errors) == []
    assert full_escapes(fit, fit.errors / 1e5)


@pytest.mark.parametrize("name", DATA)
def test_rho_and_the_basis_error_hold(name):
    X = DATA[name]
    fit, rows = Fit(X), [0] if len(X) < 4 else [0, 2]
    with mpmath.workdps(60):
        basis, scores = mpmath.matrix(fit.basis.tolist()), mpmath.matrix(fit.scores(np.array(rows)).tolist())
        left, _, right = mpmath.svd(basis)
        exact_basis = left * right
        remaining = mpmath.matrix(np.delete(X, rows, axis=0).tolist()) / mpmath.mpf(2) ** fit.exponent
        remaining -= mpmath.ones(remaining.rows) * remaining / remaining.rows
        eps, mean = mpmath.mpf(len(rows)) / remaining.rows, mpmath.ones(1, len(rows)) * scores / len(rows)
        model = (1 + eps) * mpmath.diag(fit.eigenvalues.tolist()) - eps * scores.T * scores / len(rows)
        model -= eps**2 * mean.T * mean
        difference = remaining.T * remaining / remaining.rows - exact_basis * model * exact_basis.T
        distance = np.linalg.norm(np.array(difference.tolist(), dtype=float), 2)
        assert np.linalg.norm(np.array((basis - exact_basis).tolist(), dtype=float), 2) <= fit.basis_error
    assert fit.rho(len(rows)) / 1e5 < distance <= fit.rho(len(rows)) < 5e-13 * fit.eigenvalues.sum()


@pytest.mark.parametrize("name", ["soil", "wide"])
def test_errors_grow_to_cover_wrong_answers_from_lapack(name, monkeypatch):
    def spoil(matrix):
        return matrix + 1e-6 * gaussian(*matrix.shape)

    eigh, svd = np.linalg.eigh, np.linalg.svd
    monkeypatch.setattr(np.linalg, "eigh", lambda A: (eigh(A)[0], spoil(eigh(A)[1])))
    monkeypatch.setattr(np.linalg, "svd", lambda A, **how: (*svd(A, **how)[:2], spoil(svd(A, **how)[2])))
    fit = Fit(DATA[name])
    monkeypatch.undo()
    assert full_escapes(fit, fit.errors) == []
    assert full_escapes(fit, 1e-9 * fit.eigenvalues)


@pytest.mark.parametrize("careful", [False, True])
def test_product_errors_hold(careful):
    basis, columns = rotated(np.eye(60)), gaussian(60, 3) * [1e-30, 1, 1e3]
    exactly = np.vectorize(Fraction, otypes=[object])
    error = (exactly(product(basis, columns, careful)) - exactly(basis) @ exactly(columns)).astype(float)
    relative = np.linalg.norm(error, axis=0) / np.linalg.norm(columns, axis=0)
    assert (relative <= product_error(basis.shape, careful)).all()
    assert careful == (relative <= product_error(basis.shape, careful=True)).all()


def test_ties():
    assert Fit(rotated(plus_minus((3, 0, 0), (0, 1, 0), (0, 0, 1)))).tied.tolist() == [False, True, True]
    assert Fit(plus_minus((1, 0), (0, 1 + 1e-12))).tied.tolist() == [False, False]
    assert Fit(gaussian(3, 3)).tied.tolist() == [False, False, False]
    assert Fit(gaussian(3, 4)).tied.tolist() == [False, False, True]


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i1", "u1", ">f8"])
def test_any_real_dtype_and_order(dtype):
    X = np.random.default_rng(0).integers(-128, 128, (5_000, 8)).astype(dtype, order="F")
    assert_promise(X, [[0], [4_999], [1, 2]])
    fit, rows = pickle.loads(pickle.dumps(Fit(X))), np.array([[4, 1], [0, 4_999]])
    expected = (X - X.mean(axis=0, dtype=float)) @ fit.basis / 2.0**fit.exponent
    np.testing.assert_allclose(fit.scores(rows), expected[rows], atol=1e-13)
    np.testing.assert_allclose(fit.scores(slice(3, 9)), expected[3:9], atol=1e-13)


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((200_000, 10), "f8"), ((200_000, 20), "f4"), ((500_000, 3), "f8"), ((40, 30_000), "f8")],
)
def test_mapped_data_needs_less_than_twice_its_size(shape, dtype, tmp_path):
    X = gaussian(*shape).astype(dtype)
    X[7] *= 1e9 if shape[0] > shape[1] else 1  # A refit of wide data holds a second basis.
    np.save(tmp_path / "X.npy", X)
    X, subsets = np.load(tmp_path / "X.npy", mmap_mode="r"), check_subsets(None, len(X))
    tracemalloc.start()
    values, bounds = deleted_eigenvalues(Fit(X), subsets, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - values.nbytes - bounds.nbytes < 2 * X.nbytes
    remaining = np.delete(X, 7, axis=0).astype(float)
    expected = np.linalg.svd(remaining - remaining.mean(axis=0), compute_uv=False)[:2] ** 2 / len(remaining)
    assert values[7] == pytest.approx(expected, rel=1e-8)


def test_one_row_is_refused():
    with pytest.raises(ValueError, match="at least two rows"):
        Fit(np.ones((1, 3)))
