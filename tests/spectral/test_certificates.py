"""The certificates, given wrong signs on purpose: each must refuse, or give a bound that covers the error."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, arb_mat

from numeric import projector
from numeric.precise import working_precision
from numeric.spectral import balls, floats
from numeric.spectral.norms import absolute_norm

B = np.diag([2.0, 0.01, -0.01, -1.0])
SIGN = np.sign(B)


def in_floats(X):
    return floats.check_sign(B, 2.0, 0.0, X, 0.01)


def in_balls(X):
    with working_precision(100):
        return balls.check_sign(arb_mat(B.tolist()), arb_mat(X.tolist()), arb(0.008))


CHECKS = pytest.mark.parametrize("check", [in_floats, in_balls])


@CHECKS
def test_the_true_sign_passes(check):
    assert check(SIGN).above == 2
    assert check(SIGN).error_bound < 1e-12


@CHECKS
@pytest.mark.parametrize("diagonal", [(1, 1, 1, -1), (1, -1, 1, -1), (-1, 1, -1, -1), (1, 0, -1, -1)])
def test_an_eigenvalue_on_the_wrong_side_is_caught(check, diagonal):
    assert check(np.diag(np.array(diagonal, dtype=float))) is None


@CHECKS
@pytest.mark.parametrize("angle", [1e-10, 1e-4, 0.05])
def test_a_tilt_is_bounded_closely(check, angle):
    X = SIGN.copy()
    X[1:3, 1:3] = [[np.cos(2 * angle), np.sin(2 * angle)], [np.sin(2 * angle), -np.cos(2 * angle)]]
    assert np.sin(angle) <= check(X).error_bound < 2.5 * angle


@CHECKS
def test_an_unconverged_sign_is_bounded(check):
    assert 0.5e-3 <= check(SIGN * 0.999).error_bound < 3e-3


def test_uncertainty_in_the_matrix_enters_the_bound():
    assert floats.check_sign(B, 2.0, 1e-6, SIGN, 0.01).error_bound >= 1e-6 / 0.02
    assert floats.check_sign(B, 2.0, 0.01, SIGN, 0.01) is None


def test_an_overestimated_distance_is_not_believed():
    assert 0.004 < floats._least_eigenvalue(np.abs(B), estimate=1.0) < 0.01


def test_poor_norm_estimates_cost_only_time(monkeypatch):
    estimate = floats.estimated_norm
    monkeypatch.setattr(floats, "estimated_norm", lambda matrix: estimate(matrix) / 4)
    assert np.abs(projector(B, above=Fraction(0)).matrix - (B > 0)).max() < 1e-13


@pytest.mark.parametrize("seed", range(5))
def test_absolute_norm_is_a_close_upper_bound(seed):
    v = np.random.default_rng(seed).normal(size=50) ** (2 * seed + 1)
    W = np.outer(v, v) + np.diag(v)
    assert 1 - 1e-13 <= absolute_norm(W) / np.linalg.norm(np.abs(W), 2) < 1.2
