"""Matrices whose eigenvectors are known exactly, and errors measured against them."""

from fractions import Fraction

import numpy as np


def rational_rotation(p, seed=0):
    """An orthogonal matrix of fractions: a product of three reflections."""
    rng = np.random.default_rng(seed)
    Q = np.eye(p, dtype=int).astype(object)
    for _ in range(3):
        v = rng.integers(1, 9, p).astype(object) * rng.choice([-1, 1], p).astype(object)
        Q = Q - np.outer(Q @ v, v) * Fraction(2, v @ v)
    return Q


def with_spectrum(values, function, seed=0):
    """A matrix of fractions with these eigenvalues, and `function` of it."""
    Q, values = rational_rotation(len(values), seed), [Fraction(value) for value in values]
    return (Q * values) @ Q.T, (Q * [Fraction(function(value)) for value in values]) @ Q.T


def exact(number):
    if hasattr(number, "_mpf_"):
        negative, mantissa, exponent, _ = number._mpf_
        return (-1) ** negative * int(mantissa) * Fraction(2) ** int(exponent)
    return Fraction(number)


def fractions(matrix):
    return np.array([[exact(entry) for entry in row] for row in matrix.tolist()], dtype=object)


def error(computed, expected):
    """The 2-norm of the exact difference, as a fraction, since it may be too small for a float."""
    difference = fractions(computed) - expected
    largest = np.abs(difference).max()
    return largest and largest * Fraction(np.linalg.norm((difference / largest).astype(float), 2))
