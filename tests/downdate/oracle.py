"""Exact eigenvalues from the remaining rows, and the comparisons that the tests share."""

from fractions import Fraction

import numpy as np

from numeric import precise
from numeric.arguments import check_subsets
from numeric.downdate import Fit, deleted_eigenvalues


def fraction(number):
    exact = precise.rational(number)
    return Fraction(int(exact.p), int(exact.q))


def exact_eigenvalues(X, subsets):
    """For each subset, (eigenvalue, its error) pairs as fractions."""
    data = precise.ExactData(np.asarray(X, dtype=float))
    found = (precise.eigh(data.covariance(subset), digits=45) for subset in subsets)
    return [[(fraction(v), fraction(e)) for v, e in zip(f.values, f.error_bound, strict=True)] for f in found]


def escapes(exact, values, bounds, exponent=0):
    """The entries whose finite bound does not reach the exact eigenvalue."""
    unit = Fraction(4) ** exponent
    return [
        (i, k)
        for (i, k), bound in np.ndenumerate(bounds)
        if np.isfinite(bound)
        and abs(Fraction(values[i, k]) * unit - exact[i][k][0]) > Fraction(bound) * unit + exact[i][k][1]
    ]


def assert_promise(X, subsets=None, components=None, rtol=1e-8):
    """Check |value − exact| ≤ bound ≤ rtol·exact + 1e-16·trace, and return the values and bounds."""
    X = np.asarray(X)
    subsets = check_subsets(subsets, len(X))
    values, bounds = deleted_eigenvalues(Fit(X), subsets, components or X.shape[1], rtol)
    exact = exact_eigenvalues(X, subsets)
    assert escapes(exact, values, bounds) == []
    assert (values >= 0).all()
    assert (np.diff(values) <= 0).all()
    for pairs, row in zip(exact, bounds, strict=True):
        floor = Fraction(1e-16) * sum(value for value, _ in pairs)
        for (value, _), bound in zip(pairs, row, strict=False):
            assert Fraction(bound) <= Fraction(rtol) * abs(value) + floor
    return values, bounds


def plus_minus(*rows):
    return np.array([sign * np.array(row) for row in rows for sign in (1, -1)], dtype=float)


def rotated(X, seed=0):
    p = X.shape[1]
    return X @ np.linalg.qr(np.random.default_rng(seed).standard_normal((p, p)))[0]


def gaussian(n, p, seed=0):
    return np.random.default_rng(seed).standard_normal((n, p))
