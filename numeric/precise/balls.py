"""Working precision, and the passage between flint's numbers and mpmath's without rounding."""

import copyreg
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, log2
from typing import Any

import flint
import mpmath
from flint import arb, arb_mat
from mpmath.libmp import MPZ


def bits_for(digits: int) -> int:
    """The bits that hold so many decimal digits."""
    return ceil(digits * log2(10))


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Set the precision of both mpmath and flint, and restore it on the way out.

    >>> with working_precision(200):
    ...     mpmath.mp.prec, flint.ctx.prec
    (200, 200)
    """
    before = mpmath.mp.prec, flint.ctx.prec
    try:
        mpmath.mp.prec = flint.ctx.prec = bits
        yield
    finally:
        mpmath.mp.prec, flint.ctx.prec = before


def to_mpf(ball: arb) -> mpmath.mpf:
    """The midpoint of a ball, unrounded. For a bound, pass `ball.rad()` or `ball.upper()`.

    >>> to_mpf(arb(2**80 + 1)) - 2**80
    mpf('1.0')
    """
    # flint's mantissa is odd or zero, which is mpmath's normal form.
    mantissa, exponent = map(int, ball.mid().man_exp())
    return mpmath.mp.make_mpf((int(mantissa < 0), MPZ(abs(mantissa)), exponent, mantissa.bit_length()))


def to_matrix(balls: arb_mat) -> mpmath.matrix:
    """The midpoints of a matrix of balls, unrounded."""
    return mpmath.matrix([[to_mpf(ball) for ball in row] for row in balls.tolist()])


def _matrix_from_rows(rows: list[list[mpmath.mpf]]) -> mpmath.matrix:
    return mpmath.matrix(rows)


# mpmath builds its matrix class at run time, under a name that pickle cannot find.
copyreg.pickle(mpmath.matrix, lambda matrix: (_matrix_from_rows, (matrix.tolist(),)))


def frobenius_bound(matrix: arb_mat) -> arb:
    """An exact number that is at least the Frobenius norm, and so the 2-norm, of all that `matrix` holds.

    >>> frobenius_bound(arb_mat([[3, -4]]))
    5.00000000000000
    """
    sizes = arb_mat([[entry.abs_upper() for entry in matrix.entries()]])
    return (sizes * sizes.transpose())[0, 0].upper().sqrt().upper()


def diagonal(entries: list[Any]) -> arb_mat:
    """The diagonal matrix with these entries."""
    matrix = arb_mat(len(entries), len(entries))
    for k, entry in enumerate(entries):
        matrix[k, k] = entry
    return matrix


def orthogonality_defect(X: arb_mat) -> arb:
    """A bound on ‖XᵀX − I‖₂. It also bounds the distance from X to the nearest orthonormal columns."""
    return frobenius_bound(X.transpose() * X - diagonal([1] * X.ncols()))


def widened(matrix: arb_mat, radii: list[arb]) -> arb_mat:
    """`matrix` with each column's balls widened by that column's radius."""
    return matrix + arb_mat([[1]] * matrix.nrows()) * arb_mat([[arb(0, radius) for radius in radii]])
