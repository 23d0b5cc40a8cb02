"""Assertions for your own tests, checked against `numeric.precise`, and hard data to run them on."""

from numeric.testing.assertions import assert_eigenvalues, assert_eigenvectors, assert_projector
from numeric.testing.hard_data import KINDS, hard_batch, hard_deletions
from numeric.testing.order import assert_order

__all__ = [
    "KINDS",
    "assert_eigenvalues",
    "assert_eigenvectors",
    "assert_order",
    "assert_projector",
    "hard_batch",
    "hard_deletions",
]
