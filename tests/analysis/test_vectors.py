"""Eigenvalues, vectors, angles and ties against the remaining rows at 50 digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numeric
from numeric.analysis import correlation, covariance, secular, small_angles
from numeric.testing.hard_data import KINDS, hard_batch
from tests.analysis import oracle
from tests.analysis.test_hard_cases import both_signs, rotation

ACCURACY = 1e-12
"""An angle's error times its gap, which is a share of the largest singular value (or eigenvalue)."""


def compare(X, subsets, standardize=False):
    result, p = numeric.influence(X, subsets, standardize=standardize), X.shape[1]
    before, leading = oracle.eigenpairs(X, (), standardize), max(p // 2, 1)
    subspace_angles = result.subspace_angles(leading)
    for i, rows in enumerate(subsets):
        after = oracle.eigenpairs(X, rows, standardize)
        if after is None:
            assert np.isnan(result.eigenvalues[i]).all()
            continue
        assert oracle.within_bounds(result.eigenvalues[i], result.error_bound[i], after[0])
        assert not standardize or (result.error_bound[i] < 1e-12 * p).all()
        gaps = np.minimum(oracle.gaps(before, not standardize), oracle.gaps(after, not standardize))
        tied, overlap, vectors = result.tied[i], oracle.overlaps(before, after), oracle.floats(after[1]).T
        assert tied[gaps < 1e-40].all()
        assert not tied[gaps > 1e-11].any()
        distances = np.minimum(*(np.linalg.norm(result.vectors[i] - s * vectors, axis=1) for s in (1, -1)))
        assert (distances * gaps < ACCURACY)[~tied].all()
        assert (abs(result.angles[i] - oracle.angles(overlap)) * gaps < ACCURACY)[~tied].all()
        assert (np.vecdot(result.vectors[i], result.full_vectors) > -1e-14)[~tied].all()
        own = overlap.diagonal() ** 2
        clear = gaps > 1e-6
        assert not result.swapped[i, clear & (own > 0.501)].any()
        assert result.swapped[i, clear & ((overlap**2).max(axis=1) > own + 1e-3)].all()
        gap = min(oracle.separations(pairs, not standardize)[leading - 1] for pairs in (before, after))
        if gap > 1e-11 and leading < p:
            assert abs(subspace_angles[i] - oracle.subspace_angle(overlap, leading)) * gap < ACCURACY


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("standardize", [False, True])
def test_hard_data(kind, standardize):
    rng = np.random.default_rng(KINDS.index(kind))
    for n, p in (4, 1), (6, 2), (8, 3), (20, 4), (6, 5), (5, 5), (4, 6):
        for X in hard_batch(kind, rng, 1, n, p)[0], hard_batch(kind, rng, 1, n, p)[0] @ rotation(p):
            if standardize and not np.ptp(X, axis=0).all():
                continue
            scales = 10.0 ** rng.integers(-200, 200, p) if standardize else 1
            several = [rng.choice(n, size, replace=False) for size in (2, n - 2)]
            compare(X * scales, [[row] for row in range(min(n, 6))] + several, standardize)


def second_direction_from_one_row():
    X = np.random.default_rng(0).normal(size=(12, 4)) * [1e7, 1, 1, 1]
    X[0] = 0, 3e6, 2e6, 1e6
    return X


def test_a_row_that_alone_makes_a_minor_component():
    compare(second_direction_from_one_row(), [[0], [1], [0, 1]])


@pytest.mark.parametrize(
    ("module", "name", "value"), [(secular, "CANCELLATION", 1e99), (covariance, "LEAST_LEFT", 1e-99)]
)
def test_that_row_goes_wrong_without_the_guards(monkeypatch, module, name, value):
    monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(secular, "SETTLED", 1e-2 if module is secular else secular.SETTLED)
    monkeypatch.setattr(covariance.Covariance, "_errors", lambda self, variances, size: 0 * variances)
    with pytest.raises(AssertionError):
        compare(second_direction_from_one_row(), [[0], [0, 1]])


@pytest.mark.parametrize("tiny", [1e-5, 1e-10, 1e-30])
def test_tiny_angles_keep_their_digits(tiny):
    X = both_signs((3, 0, 0), (0, 2, 0), (0, 0, 1), (tiny, tiny, tiny))
    result, overlap = numeric.influence(X), oracle.overlaps(oracle.eigenpairs(X), oracle.eigenpairs(X, [6]))
    if tiny < 1e-20:  # beyond the oracle's digits; the first order is exact here
        gaps = np.array([[18 - 8, 18 - 2], [8 - 18, 8 - 2], [2 - 18, 2 - 8]])
        assert_allclose(result.angles[6], 8 / 7 * tiny**2 * np.linalg.norm(1 / gaps, axis=1), rtol=1e-12)
    else:
        assert_allclose(result.angles[6], oracle.angles(overlap), rtol=1e-10)
        assert_allclose(result.subspace_angles(2)[6], oracle.subspace_angle(overlap, 2), rtol=1e-10)


def test_a_tie_inside_the_leading_subspace():
    X = both_signs((3, 0, 1), (-3, 0, 1), (0, 3, 1), (0, -3, 1)) @ rotation(3)
    result = numeric.influence(X, components=2)
    overlap = oracle.overlaps(oracle.eigenpairs(X), oracle.eigenpairs(X, [0]))
    assert result.tied.all()
    assert_allclose(result.table()["degrees_subspace"], np.degrees(oracle.subspace_angle(overlap, 2)))


@pytest.mark.parametrize("rtol", [1e-8, 0.5])
@pytest.mark.parametrize(("n", "p", "rank"), [(600, 12, 12), (600, 12, 7), (30, 90, 90)])
def test_ordinary_rows_need_no_dense_route(monkeypatch, n, p, rank, rtol):
    rng = np.random.default_rng(1)
    X = rng.standard_t(3, (n, rank)) @ rng.normal(size=(rank, p))
    monkeypatch.delattr(covariance.Covariance, "_dense")
    result, live = numeric.influence(X, rtol=rtol), min(rank, n - 2)
    for row in range(0, n, n // 10):
        rest = np.delete(X, row, axis=0)
        vectors = np.linalg.svd(rest - rest.mean(axis=0), full_matrices=False)[2][:live]
        signs = np.sign(np.vecdot(vectors, result.full_vectors[:live]))[:, None]
        assert_allclose(result.vectors[row, :live], signs * vectors, atol=1e-10)
    sines = np.linalg.norm(result.vectors - result.full_vectors, axis=2) / 2
    assert_allclose(result.angles, 2 * np.arcsin(sines), rtol=1e-10, atol=1e-15)
    assert result.tied[:, live:].all()


def test_the_correlation_bound_needs_its_rounding_terms(monkeypatch):
    X = np.random.default_rng(0).normal(size=(40, 2))
    X[0] = 1e6, 1
    compare(X, [[0]], standardize=True)
    monkeypatch.setattr(correlation, "MAX_FALL", 1e20)
    result, exact = numeric.influence(X, [[0]], standardize=True), oracle.eigenpairs(X, [0], True)[0]
    assert oracle.within_bounds(result.eigenvalues[0], result.error_bound[0], exact)
    monkeypatch.setattr(correlation, "gamma", lambda operations: 0)
    result = numeric.influence(X, [[0]], standardize=True)
    assert not oracle.within_bounds(result.eigenvalues[0], result.error_bound[0], exact)


def test_the_correlation_bound_does_not_trust_lapack(monkeypatch):
    eigh, matrices = np.linalg.eigh, np.array([[[1, 0.5], [0.5, 1]]])
    monkeypatch.setattr(np.linalg, "eigh", lambda A: (eigh(A)[0] * 1.01, eigh(A)[1] / 1.01**0.5))
    values, bounds, _ = correlation.verified_eigh(matrices)
    assert (bounds >= abs(values - [1.5, 0.5])).all()


def test_the_series_for_small_angles_needs_its_reach(monkeypatch):
    X = np.random.default_rng(0).normal(size=(60, 5))
    compare(X, [[row] for row in range(20)])
    monkeypatch.setattr(small_angles, "REACH", 0.5)
    with pytest.raises(AssertionError):
        compare(X, [[row] for row in range(20)])
