from fractions import Fraction

import mpmath
import numpy as np
import pytest

from numeric import soil
from numeric.testing import assert_order

# The largest eigenvalue of S + εM is (3 + √(1 + 4ε²))/2, whose coefficients are Catalan numbers.
PATH = [[[2, 0], [0, 1]], [[0, 1], [1, 0]]]


def series(eps, terms):
    return 2 + sum(c * eps ** (2 * m + 2) for m, c in enumerate([1, -1, 2, -5, 14, -42][:terms]))


def in_mpmath(eps):
    with mpmath.workdps(150):
        return series(mpmath.mpf(eps), 6)


@pytest.mark.parametrize(
    ("approximation", "order", "options"),
    [
        (lambda eps: 2.0, 1, {}),
        (lambda eps: series(eps, 1), 3, {}),
        (lambda eps: series(eps, 2), 5, {}),
        (lambda eps: np.float32(1), 1, {"component": 1}),
        (lambda eps: series(Fraction(eps), 6), 13, {}),
        (in_mpmath, 13, {}),
        (lambda eps: 2 + eps**2 * (1 + 1e-4), 1, {}),
        (lambda eps: [-1, -eps], 2, {"of": "eigenvector"}),
        (lambda eps: np.array([1, eps - eps**3]), 4, {"of": "eigenvector"}),
    ],
)
def test_the_true_order_passes_and_the_next_fails(approximation, order, options):
    assert_order(approximation, order, matrices=PATH, **options)
    with pytest.raises(AssertionError, match=f"order {order + 1} needs"):
        assert_order(approximation, order + 1, matrices=PATH, **options)


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_the_rayleigh_quotient_has_order_one(scale):
    def rayleigh(X, deleted):
        vector = np.linalg.eigh(np.cov(X.T)).eigenvectors[:, -1]
        return np.var(np.delete(X, deleted, axis=0) @ vector, ddof=1)

    problem = {"data": soil().values * scale, "deleted": [3, 7], "ddof": 1}
    assert_order(rayleigh, 1, **problem)
    with pytest.raises(AssertionError, match=r"falls as ε\^(2\.0|1\.9)"):
        assert_order(rayleigh, 2, **problem)


@pytest.mark.parametrize(
    ("approximation", "options", "reason"),
    [
        (lambda eps: np.nan, {}, "not finite"),
        (lambda eps: [], {}, "shape"),
        (lambda eps: None, {}, "not a real number"),
        (lambda eps: 2.001, {}, "falls as"),
        (lambda eps: (3 + np.hypot(1, 2 * eps)) / 2, {}, "cannot be measured"),
        (lambda eps: [0, 0], {"of": "eigenvector"}, "is zero"),
    ],
)
def test_nonsense_and_unmeasurable_errors_never_pass(approximation, options, reason):
    with pytest.raises(AssertionError, match=reason):
        assert_order(approximation, 0, matrices=PATH, **options)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "either"),
        ({"matrices": PATH[:1]}, "two or more"),
        ({"matrices": PATH, "component": 2}, "component"),
        ({"matrices": PATH, "of": "projector"}, "of must be"),
        ({"matrices": [np.eye(2), np.eye(2)], "of": "eigenvector"}, "tied"),
        ({"data": np.eye(3)}, "at least one row"),
    ],
)
def test_ill_posed_questions_are_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        assert_order(lambda *_: [1, 0], 1, **options)
