from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from flint import arb, fmpq, fmpq_mat

from numeric import precise


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("0.1", fmpq(1, 10)),
        (" -1.5e-3", fmpq(-3, 2000)),
        ("2/6", fmpq(1, 3)),
        ("0e999999999", 0),
        pytest.param("1" + "0" * 5000, fmpq(10) ** 5000, id="long"),
        (0.1, fmpq(3602879701896397, 2**55)),
        (np.float32(0.1), fmpq(13421773, 2**27)),
        (np.float16(0.1), fmpq(819, 2**13)),
        (1 + np.finfo(np.longdouble).eps, 1 + fmpq(1, 2 ** np.finfo(np.longdouble).nmant)),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (Fraction(1, 3), fmpq(1, 3)),
        (Decimal("1." + "0" * 40 + "1"), 1 + fmpq(1, 10**41)),
        (mpmath.mpf(-(2**90) - 1, prec=100), -(2**90) - 1),
        (mpmath.mpf(0), 0),
        (sympy.Rational(2, 7), fmpq(2, 7)),
        (sympy.Float(0.25), fmpq(1, 4)),
    ],
)
def test_numbers_are_taken_exactly(number, expected):
    assert precise.rational(number) == expected


@pytest.mark.parametrize(
    ("numbers", "reason"),
    [
        ([np.nan, np.float32("inf"), "nan", "-inf", Decimal("sNaN"), mpmath.nan, -mpmath.inf], "not finite"),
        (
            ["1e999999999", "1e-999999999", mpmath.ldexp(1, 10**12), mpmath.ldexp(1, -(10**12))],
            "out of range",
        ),
        ([1j, np.complex64(1), mpmath.mpc(1), None, sympy.sqrt(2), sympy.Symbol("x")], "not a real number"),
        (["", "one", "1/2/3", "1+2j"], "not a decimal"),
        (["1/0"], "divides by zero"),
    ],
)
def test_bad_numbers_are_refused(numbers, reason):
    for number in numbers:
        with pytest.raises(ValueError, match=reason):
            precise.rational(number)


@pytest.mark.parametrize("kind", [list, np.array, mpmath.matrix, sympy.Matrix, pd.DataFrame])
def test_kinds_of_matrix(kind):
    assert precise.rational_matrix(kind([[1, 0.5], [3, 4]])) == fmpq_mat([[2, 1], [6, 8]]) / 2


def test_a_large_integer_is_not_rounded_to_suit_a_float_beside_it():
    for kind in list, pd.DataFrame:
        assert precise.rational_matrix(kind([[2**60 + 1, 0.5]]))[0, 0] == 2**60 + 1


@pytest.mark.parametrize("matrix", [[], [[]], [1, 2], [[1, 2], [3]], np.ones((2, 2, 2)), "12", None])
def test_bad_shapes_are_refused(matrix):
    with pytest.raises(ValueError, match="rows of equal"):
        precise.rational_matrix(matrix)


def test_a_masked_entry_is_refused():
    with pytest.raises(ValueError, match="not a real number"):
        precise.eigh(np.ma.masked_equal([[1, 2], [2, 1]], 2))


@pytest.mark.parametrize("integer", [0, 1, -12, 3**200, -(2**300)])
def test_midpoints_reach_mpmath_unrounded(integer):
    assert precise.to_mpf(arb(integer, 1))._mpf_ == mpmath.mpf(integer, prec=400)._mpf_
