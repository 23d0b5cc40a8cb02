"""The projector for the eigenvalues between two cuts: half the difference of the signs at the cuts."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, check_ddof, check_digits
from numeric.reading import Table
from numeric.spectral.basis import orthonormal_basis
from numeric.spectral.doubling import Sign
from numeric.spectral.floats import float_sign
from numeric.spectral.inputs import Number, Scaled, check_number, float_covariance, float_matrix
from numeric.spectral.norms import SLACK

if TYPE_CHECKING:
    from flint import fmpq_mat


@dataclass(frozen=True, eq=False)
class Projector:
    """An orthogonal projector: NumPy arrays and a float or, with `digits`, unrounded mpmath numbers."""

    matrix: Any = field(repr=False)
    rank: int
    """How many eigenvalues were selected. It is proved, not estimated."""
    error_bound: Any
    """On the 2-norm distance from `matrix` to the exact projector, rounding included."""
    digits: int | None = None

    @cached_property
    def basis(self) -> Any:
        """Orthonormal columns, p × rank, that span the subspace. They are not eigenvectors."""
        if self.digits is None:
            return orthonormal_basis(self.matrix, self.rank)
        import mpmath

        with mpmath.workdps(self.digits + 20):
            columns = orthonormal_basis(np.array(self.matrix.tolist()), self.rank)
            return mpmath.matrix(columns.tolist()) if self.rank else mpmath.matrix(len(columns), 0)


def projector(
    A: Any,
    *,
    below: Any = None,
    above: Any = None,
    between: Any = None,
    digits: int | None = None,
    ddof: int = 0,
) -> Projector:
    """The spectral projector for the eigenvalues below a cut, above one, or between two.

    A is a symmetric matrix, or a table from `numeric.read`, which stands for its covariance with divisor
    n − ddof. With `digits`, the error bound is at most 10**-digits, and entries and cuts are taken exactly.
    A cut on an eigenvalue, or too near one for a bound under ½, raises ValueError.

    >>> result = projector([[2, 1], [1, 2]], above=2)
    >>> result.matrix.round(12)
    array([[0.5, 0.5],
           [0.5, 0.5]])
    >>> result.rank, result.error_bound < 1e-14
    (1, True)
    """
    cuts = check_cuts(below, above, between)
    if check_ddof(ddof) and not isinstance(A, Table):
        raise ValueError("ddof sets the divisor of a table's covariance, and means nothing for a matrix")
    if digits is None:
        return _in_floats(scaled_matrix(A, ddof), cuts)
    return _in_balls(_exact_matrix(A, ddof, check_digits(digits)), cuts, check_digits(digits))


def check_cuts(below: Any, above: Any, between: Any) -> tuple[Number, Number]:
    """The ends of the selected interval."""
    if sum(cut is not None for cut in (below, above, between)) != 1:
        raise ValueError("give exactly one of below, above and between")
    if below is not None:
        return -np.inf, check_number("below", below)
    if above is not None:
        return check_number("above", above), np.inf
    if np.shape(between) != (2,):
        raise ValueError(f"between must be a pair (low, high), not {between!r}")
    low, high = (check_number("between", end) for end in between)
    if not low < high:
        raise ValueError(f"between needs low < high, not {between!r}")
    return low, high


def scaled_matrix(A: Any, ddof: int) -> Scaled:
    """A matrix, or a table's covariance, in float64."""
    return float_covariance(A, ddof) if isinstance(A, Table) else float_matrix(A)


def _exact_matrix(A: Any, ddof: int, digits: int) -> "fmpq_mat":
    from numeric.precise import ExactData, symmetric_matrix
    from numeric.precise.enclosure import check_size
    from numeric.precise.exact import cells

    if isinstance(A, Table):
        check_size(A.values.shape[1], digits)
        return ExactData(A).covariance(ddof=ddof)
    check_size(cells(A).shape[1], digits)
    return symmetric_matrix(A)


def _in_floats(A: Scaled, cuts: tuple[Number, Number]) -> Projector:
    p = len(A.matrix)
    low, high = (float_sign(A, cut) for cut in cuts)
    if low and high:
        rank = low.above - high.above
        if rank in (0, p):
            return Projector(np.eye(p) * (rank > 0), rank, 0.0)
        bound = SLACK * (low.error_bound + high.error_bound + 2 * UNIT_ROUNDOFF * p**0.5)
        if bound < 0.5:
            return Projector((low.matrix - high.matrix) / 2, rank, float(bound))
    raise ValueError(
        f"{_blame(cuts, low, high)} is on an eigenvalue, or so near one that float64 cannot bound the error "
        "by ½: move the cut, or ask for digits"
    )


def _in_balls(A: "fmpq_mat", cuts: tuple[Number, Number], digits: int) -> Projector:
    from flint import arb

    from numeric.precise import bits_for, frobenius_bound, to_matrix, to_mpf, working_precision
    from numeric.precise.balls import diagonal
    from numeric.spectral.balls import MAX_EXTRA_BITS, ball_sign

    p = A.nrows()
    # The guard bits let the basis, too, reach `digits`.
    bits = bits_for(digits) + 2 * p.bit_length() + 4
    low, high = (ball_sign(A, cut, bits) for cut in cuts)
    if not (low and high):
        raise ValueError(
            f"{_blame(cuts, low, high)} is on an eigenvalue, or too near one for the cap of "
            f"{MAX_EXTRA_BITS:,} extra bits of working precision: move the cut"
        )
    rank = low.above - high.above
    with working_precision(bits + 64):
        if rank in (0, p):
            return Projector(to_matrix(diagonal([int(rank > 0)] * p)), rank, to_mpf(arb(0)), digits)
        matrix = (low.matrix - high.matrix) / 2
        bound = low.error_bound + high.error_bound + frobenius_bound(matrix - matrix.mid())
    with working_precision(53):
        return Projector(to_matrix(matrix), rank, to_mpf((+bound).upper()), digits)


def _blame(cuts: tuple[Number, Number], low: Sign | None, high: Sign | None) -> str:
    if not all(isinstance(cut, Fraction) for cut in cuts):
        return "the cut"
    return "the lower cut" if not low else "the upper cut" if not high else "a cut"
