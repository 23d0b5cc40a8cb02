"""Eigenpairs to any number of digits, as mpmath numbers with rigorous bounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import mpmath
from flint import arb

from numeric.arguments import check_ddof, check_digits
from numeric.precise.balls import to_matrix, to_mpf
from numeric.precise.covariance import ExactData, check_deleted
from numeric.precise.enclosure import EigenBalls, check_size, eigenballs
from numeric.precise.exact import cells, symmetric_matrix
from numeric.precise.wide import wide_eigenballs
from numeric.reading import as_table


@dataclass(frozen=True)
class Eigenpairs:
    """Unrounded results: arithmetic on them runs at mpmath's precision, so use `mpmath.workdps`."""

    values: list[mpmath.mpf]
    """In decreasing order."""
    vectors: mpmath.matrix = field(repr=False)
    """Column k belongs to values[k]. Its sign is arbitrary."""
    error_bound: list[mpmath.mpf]
    """The distance from values[k] to the k-th largest eigenvalue is at most this."""
    clusters: tuple[tuple[int, ...], ...]
    """The components, in runs whose neighbours are within 10**-digits·‖A‖₂. Most runs have one member."""
    sine_bound: list[mpmath.mpf]
    """For each component, on the largest angle between its cluster's columns and the true subspace."""


def eigh(A: Any, digits: int = 50) -> Eigenpairs:
    """The eigenvalues of a symmetric matrix to 10**-digits·‖A‖₂, and its vectors to a sine of 10**-digits.

    Each entry is taken exactly, so "0.1" and 0.1 differ.

    >>> mpmath.nstr(eigh([[1, 1], [1, 0]]).values[0], 40)
    '1.61803398874989484820458683436563811772'
    """
    digits, A = check_digits(digits), cells(A)
    check_size(max(A.shape), digits)
    return _midpoints(eigenballs(symmetric_matrix(A), digits))


def deletion(X: Any, deleted: Iterable[int], digits: int = 50, ddof: int = 0) -> Eigenpairs:
    """`eigh` of the exact covariance of X without the `deleted` rows; with none deleted, the full fit.

    >>> fit = deletion([[1, 0], [-1, 0], [0, 2], [0, -2], [1e9, 1e9]], [4])
    >>> [float(value) for value in fit.values]
    [2.0, 0.5]
    """
    digits, ddof, table = check_digits(digits), check_ddof(ddof), as_table(X)
    n, p = table.values.shape
    check_size(p, digits)
    deleted = check_deleted(deleted, n)
    return _midpoints(deleted_balls(ExactData(table), deleted, digits, ddof))


def deleted_balls(data: ExactData, deleted: Sequence[int], digits: int, ddof: int = 0) -> EigenBalls:
    """`deletion` in balls, for data that is converted once and used for many subsets."""
    remaining = data.n - len(deleted)
    if data.p > 2 * remaining:
        rows = data.rows(sorted(set(range(data.n)) - set(deleted)))
        return wide_eigenballs(rows, remaining - ddof, digits)
    return eigenballs(data.covariance(deleted, ddof), digits)


def _midpoints(balls: EigenBalls) -> Eigenpairs:
    return Eigenpairs(
        [to_mpf(value) for value in balls.values],
        to_matrix(balls.vectors),
        [to_mpf(value.rad()) for value in balls.values],
        balls.clusters,
        [to_mpf(arb(0, bound).rad()) for bound in balls.vector_bounds],  # Rounded up to 30 bits.
    )
