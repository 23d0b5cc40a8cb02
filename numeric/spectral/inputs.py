"""A user's matrix or data as float64, scaled by a power of two, with a bound on what rounding changed."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats
from numeric.spectral.norms import SLACK

if TYPE_CHECKING:
    from numeric.reading import Table

Number = Fraction | float
"""A float stands only for ±∞."""

MAX_EXACT_CELLS = 10**6
_INFINITIES = {"inf": np.inf, "+inf": np.inf, "-inf": -np.inf}


@dataclass(frozen=True)
class Scaled:
    """A symmetric matrix is 2**exponent times one within `radius` of `matrix`, in the 2-norm."""

    matrix: Floats
    """Its largest entry, or else the radius, is about 1, unless both are 0."""
    exponent: int
    radius: float

    def unscaled(self) -> Floats:
        return np.ldexp(self.matrix, self.exponent)


def check_number(name: str, value: Any) -> Number:
    """The exact value of a float, integer, fraction, decimal string or mpmath number."""
    if isinstance(value, float | int | Fraction) and -np.inf < value < np.inf:
        return Fraction(value)
    if (infinity := _INFINITIES.get(str(value).lower().removesuffix("inity"))) is not None:
        return infinity
    from numeric.precise import rational

    try:
        exact = rational(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return Fraction(int(exact.numerator), int(exact.denominator))


def float_matrix(A: Any, first: int = 0) -> Scaled:
    """The symmetric part of a matrix that is symmetric to rounding. Messages count rows from `first`."""
    try:
        cells = np.asarray(A if isinstance(A, np.ndarray) or not hasattr(A, "tolist") else A.tolist())
    except ValueError:
        raise ValueError("a matrix must have rows of equal length") from None
    if cells.ndim != 2 or not 0 < len(cells) == cells.shape[1]:
        raise ValueError(f"the matrix must be square and not empty, not of the shape {cells.shape}")
    if cells.dtype.kind in "biuf" and cells.itemsize <= 8:
        if not np.isfinite(cells).all() or np.ma.is_masked(A):
            raise ValueError("the matrix has an entry that is missing or not finite")
        matrix, exponent = _normalised(cells.astype(float))
    else:
        matrix, exponent = _round_rationals(A)
    norm, skew = float(np.linalg.norm(matrix)), np.abs(matrix - matrix.T)
    precision = np.finfo(cells.dtype if cells.dtype == np.float32 else float).eps
    if np.linalg.norm(skew) > 16 * len(matrix) ** 0.5 * precision * norm:
        i, j = np.argwhere(skew == skew.max())[0] + first
        raise ValueError(
            f"the matrix is not symmetric: entries ({i}, {j}) and ({j}, {i}) differ by more than rounding; "
            "to use its symmetric part, pass (A + A.T) / 2"
        )
    return Scaled((matrix + matrix.T) / 2, exponent, SLACK * 2 * UNIT_ROUNDOFF * norm)


def float_covariance(table: "Table", ddof: int) -> Scaled:
    """The covariance of the cells as given, so the radius covers reading them as floats too."""
    n, p = table.values.shape
    if n < 2:
        raise ValueError("a covariance needs at least two rows")
    Y, exponent = _normalised(table.values.astype(float))
    reading = UNIT_ROUNDOFF * np.linalg.norm(Y) + np.ldexp(np.sqrt(n * p), -1074 - exponent)
    Y -= Y.mean(axis=0)
    size = np.linalg.norm(Y)
    block = max(32, p)
    scatter = _gram(Y, block)

    moved = reading + UNIT_ROUNDOFF * size
    off_centre = np.sqrt(n) * np.linalg.norm(Y.mean(axis=0)) + n * UNIT_ROUNDOFF * size
    summing = (min(n, block) + n.bit_length() + 2) * UNIT_ROUNDOFF * size**2
    underflow = 2.0**-900
    radius = SLACK * (moved * (2 * size + moved) + off_centre**2 + summing + underflow)
    if radius > 40 * p * UNIT_ROUNDOFF * np.linalg.norm(scatter) and n * p <= MAX_EXACT_CELLS:
        from numeric.precise import ExactData

        return float_matrix(ExactData(table).covariance(ddof=ddof))
    shift = int(np.frexp(max(scatter.max(), radius) / (n - ddof))[1])
    factor = 2.0**-shift / (n - ddof)
    return Scaled(scatter * factor, 2 * exponent + shift, float(radius * factor))


def _gram(Y: Floats, block: int) -> Floats:
    """YᵀY summed by halves, so that its rounding error grows with log n and not with n."""
    if len(Y) <= block:
        return Y.T @ Y
    return _gram(Y[: len(Y) // 2], block) + _gram(Y[len(Y) // 2 :], block)


def _normalised(values: Floats) -> tuple[Floats, int]:
    exponent = int(np.frexp(max(values.max(), -values.min()))[1])
    return np.ldexp(values, -exponent, out=values), exponent


def _round_rationals(A: Any) -> tuple[Floats, int]:
    """Scale before rounding, as the entries may lie outside the range of float64."""
    from numeric.precise import rational, rational_matrix

    exact = rational_matrix(A)
    largest = max(map(abs, exact.entries()))
    exponent = int(largest.numerator.bit_length() - largest.denominator.bit_length())
    rows = (exact * rational(2) ** -exponent).tolist()
    matrix, shift = _normalised(
        np.array([[int(x.numerator) / int(x.denominator) for x in row] for row in rows])
    )
    return matrix, exponent + shift
