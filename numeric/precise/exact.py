"""Numbers and matrices of any kind as exact rationals."""

from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz
from numpy.typing import NDArray

MAX_EXPONENT = 50_000
_MAX_BINARY_EXPONENT = MAX_EXPONENT * 3.322
_FLOATS = (float, np.floating)
_OUT_OF_RANGE = f"is out of range: magnitudes run from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT}"


def rational(number: Any) -> fmpq:
    """The exact value of a float, integer, decimal or "a/b" string, fraction, or mpmath or SymPy number.

    >>> rational("0.1"), rational(0.1)
    (1/10, 3602879701896397/36028797018963968)
    """
    if isinstance(number, _FLOATS):
        if not -np.inf < number < np.inf:
            raise ValueError(f"{number} is not finite")
        return fmpq(*number.as_integer_ratio())
    if isinstance(number, int | fmpz | fmpq):
        return fmpq(number)
    if isinstance(number, str) and number.count("/") == 1:
        top, bottom = map(_decimal, number.split("/"))
        if not bottom:
            raise ValueError(f"{number!r} divides by zero")
        return top / bottom
    if isinstance(number, str | Decimal):
        return _decimal(number)
    if hasattr(number, "denominator"):
        return fmpq(int(number.numerator), int(number.denominator))
    if hasattr(number, "_mpf_"):
        negative, mantissa, exponent, length = number._mpf_
        if exponent and not mantissa:
            raise ValueError(f"{number} is not finite")
        if abs(exponent + length) > _MAX_BINARY_EXPONENT:
            raise ValueError(f"a number near 2**{exponent + length} {_OUT_OF_RANGE}")
        return int(-mantissa if negative else mantissa) * fmpq(2) ** exponent
    raise ValueError(
        f"{number!r:.60} is not a real number: give a float, integer, fraction or decimal string"
    )


def _decimal(text: str | Decimal) -> fmpq:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise ValueError(f"{str(text)!r:.60} is not a decimal number") from None
    if not number.is_finite():
        raise ValueError(f"{number} is not finite")
    if number and abs(number.adjusted()) > MAX_EXPONENT:
        raise ValueError(f"{text!s:.60} {_OUT_OF_RANGE}")
    return fmpq(*number.as_integer_ratio())


def cells(matrix: Any) -> NDArray[Any]:
    """A matrix as a two-dimensional array, with no entry converted."""
    if hasattr(matrix, "iloc"):  # pandas would round integer columns to match float ones.
        matrix = matrix.astype(object)
    if not isinstance(matrix, np.ndarray):
        try:
            matrix = np.array(matrix.tolist() if hasattr(matrix, "tolist") else matrix, dtype=object)
        except ValueError:
            raise ValueError("a matrix must have rows of equal length") from None
    if matrix.ndim != 2 or not matrix.size:
        raise ValueError(f"a matrix must have rows of equal, nonzero length, not the shape {matrix.shape}")
    array: NDArray[Any] = matrix
    return array


def rational_matrix(matrix: Any) -> fmpq_mat:
    """The exact value of an array, a nested list, or an mpmath, SymPy or flint matrix.

    >>> rational_matrix([["0.1", 0.5]])
    [1/10, 1/2]
    """
    if isinstance(matrix, fmpq_mat):
        return matrix
    return fmpq_mat([[rational(entry) for entry in row] for row in cells(matrix).tolist()])


def symmetric_matrix(matrix: Any, first: int = 0) -> fmpq_mat:
    """`rational_matrix`, for a matrix that must be exactly symmetric. Messages count rows from `first`.

    >>> symmetric_matrix([[1, 2], [0, 1]])
    Traceback (most recent call last):
    ValueError: the matrix is not symmetric: entries (0, 1) and (1, 0) differ; ...
    """
    A = rational_matrix(matrix)
    if A.nrows() != A.ncols():
        raise ValueError(f"the matrix must be square, not {A.nrows()} × {A.ncols()}")
    if A.transpose() != A:
        i, j = np.argwhere(cells(A - A.transpose()))[0] + first
        raise ValueError(
            f"the matrix is not symmetric: entries ({i}, {j}) and ({j}, {i}) differ; "
            "if rounding is the cause, pass (A + A.T) / 2"
        )
    return A
