"""Matrix products whose rounding errors are known, and kept small."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isqrt, sqrt

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats

MARGIN = 1.01
"""Covers products of small errors, underflow, and the rounding of a bound's own few operations."""

CACHE_CELLS = 2**15


def gamma(operations: int, unit: float = UNIT_ROUNDOFF) -> float:
    """A bound on the relative error that so many roundings build up."""
    return operations * unit / (1 - operations * unit)


def blocks(total: int, length: int) -> Iterator[slice]:
    length = max(length, 1)
    return (slice(start, min(start + length, total)) for start in range(0, total, length))


@contextmanager
def unbuffered() -> Iterator[None]:
    """Stop NumPy copying broadcast operands into long buffers, which doubles the cost of each operation."""
    with np.errstate():  # restores the buffer size
        np.setbufsize(256)
        yield


def summation_depth(total: int, length: int) -> int:
    """The most roundings that a term meets in a sum of products taken block by block, then averaged."""
    return min(total, length) + -(-total // length) + 1


def product(basis: Floats, columns: Floats, careful: bool) -> Floats:
    """basis @ columns, where no row of `basis` is much longer than 1.

    The careful product splits off leading parts short enough to multiply without any rounding.
    """
    if not careful:
        return basis @ columns
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    high_basis, high = _leading(basis, 0), _leading(columns, np.frexp(lengths)[1])
    result = (basis - high_basis) @ high
    result += basis @ (columns - high)
    result += high_basis @ high
    return result


def product_error(shape: tuple[int, ...], careful: bool) -> float:
    """The error in a column of `product`, over that column's length, for a near-isometry of this shape."""
    outer, inner = shape
    if careful:
        return UNIT_ROUNDOFF + gamma(inner + 1) * sqrt(outer * inner) * 2.0**-24
    return gamma(inner) * sqrt(min(shape))


def _leading(values: Floats, exponents: int | np.ndarray) -> Floats:
    """Round to a multiple of 2^(exponent − 25)."""
    shift = np.ldexp(1.5, exponents + 27)
    rounded: Floats = values + shift
    rounded -= shift
    return rounded


def balanced_length(total: int) -> int:
    """A block length that keeps the summation depth near its least, 2√total."""
    return 2 * isqrt(total) + 16


def gram_matrix(rows: Floats) -> tuple[Floats, int]:
    """rowsᵀ·rows and its summation depth."""
    length = balanced_length(len(rows))
    gram = np.zeros((rows.shape[1], rows.shape[1]))
    for part in blocks(len(rows), length):
        gram += rows[part].T @ rows[part]
    return gram, summation_depth(len(rows), length)


def orthogonality_defect(basis: Floats) -> float:
    """A bound on ‖VᵀV − I‖₂."""
    gram, depth = gram_matrix(basis)
    return MARGIN * (float(np.linalg.norm(gram - np.eye(len(gram)))) + len(gram) * gamma(depth))
