"""Approximate eigenpairs to any precision. Nothing here is trusted: `enclosure` checks the outcome.

Float64 eigenvectors are refined by Newton steps (Ogita and Aishima, 2018). Eigenvalues too close for such
a step form a block, which is shifted, magnified and diagonalised in float64. Numbers are in fixed point:
arrays of integers that stand for multiples of 2**-width.
"""

from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat, fmpz, fmpz_mat
from numpy.typing import NDArray

Fixed = NDArray[Any]

_FLOAT_BITS = 60
_NEWTON_BITS = 20  # A Newton step turns a pair of vectors by less than 2**-20.
_GUARD_BITS = 40


def approximate_eigenpairs(A: fmpq_mat, bits: int) -> tuple[list[arb], arb_mat]:
    """Decreasing eigenvalues and their vectors, as exact numbers.

    Columns are orthonormal to 2**-bits. Residuals are below 2**-bits times each gap above 2**-bits·max|A|.
    """
    top, bottom = A.numer_denom()
    numerators = _array(top)
    scale = abs(numerators).max().bit_length() - bottom.bit_length()
    X, width, wanted = _float_eigenvectors(numerators), _FLOAT_BITS, 2 * _FLOAT_BITS + _GUARD_BITS
    # Each step resolves at least one more level of a graded matrix.
    for _ in range(50 + bits // 4):
        X, width = _shifted(X, wanted - width), wanted
        AX = _product(_shifted(numerators, width - scale) // bottom, X) >> width
        gram = _product(X.T, X) >> width
        values = (X * AX).sum(axis=0) // gram.diagonal()
        residual = AX - (X * values >> width)
        defect = np.diag([fmpz(1) << width] * len(X)) - gram

        order = np.argsort(-values, kind="stable")
        gaps = [gap for gap in -np.diff(values[order]) if gap << bits > fmpz(1) << width]
        needed = bits + width - min([width, *(gap.bit_length() for gap in gaps)])
        reached = width - _length(residual)
        if reached >= needed and width - _length(defect) >= bits:
            unit = arb(2) ** -width
            return [arb((value, scale - width)) for value in values[order]], _balls(X[:, order]) * unit

        X = _improved(X[:, order], values[order], residual[:, order], defect[np.ix_(order, order)], width)
        wanted = min(needed, 4 * reached) + _GUARD_BITS
    raise ArithmeticError("the eigenvectors did not converge")


def _improved(X: Fixed, values: Fixed, residual: Fixed, defect: Fixed, width: int) -> Fixed:
    """One step: X(I + defect/2 + angles), and then a rotation within each block."""
    p = len(X)
    projected = _product(X.T, residual)
    coupling = (projected + projected.T) >> (width + 1)
    np.fill_diagonal(coupling, fmpz(0))
    sizes, gaps = abs(coupling), values - values[:, None]
    apart = abs(gaps) > sizes << _NEWTON_BITS
    angles = np.full((p, p), fmpz(0))
    angles[apart] = (coupling[apart] << width) // gaps[apart]

    # Couplings below this step's own error mean nothing. Chasing them would spin tied vectors for ever.
    second_order = abs(angles * coupling).max() >> width
    significant = sizes > 4 * p * (second_order + 16)
    angles[~significant] = fmpz(0)
    blocks = _blocks(significant & ~apart)
    for block in blocks:
        angles[block, block] = fmpz(0)

    X = X + (_product(X, (defect >> 1) + angles) >> width)
    for block in blocks:
        shifted = coupling[block, block] + np.diag(values[block] - values[block.start])
        X[:, block] = _product(X[:, block], _float_eigenvectors(shifted)) >> _FLOAT_BITS
    return X


def _blocks(linked: NDArray[np.bool_]) -> list[slice]:
    """The shortest runs of indices that hold every linked pair."""
    indices = np.arange(len(linked))
    reach = np.maximum.accumulate(np.maximum((linked * indices).max(axis=1), indices))
    stops = (np.flatnonzero(reach == indices) + 1).tolist()
    return [slice(start, stop) for start, stop in zip([0, *stops], stops, strict=False) if stop - start > 1]


def _float_eigenvectors(matrix: Fixed) -> Fixed:
    floats = _shifted(matrix, _FLOAT_BITS - _length(matrix)).astype(np.int64).astype(float)
    vectors = np.ldexp(np.linalg.eigh(floats).eigenvectors, _FLOAT_BITS)
    return _array(fmpz_mat(vectors.astype(np.int64).tolist()))


def _length(matrix: Fixed) -> int:
    return int(max(map(fmpz.bit_length, matrix.flat)))


def _shifted(matrix: Fixed, bits: int) -> Fixed:
    return matrix << bits if bits >= 0 else matrix >> -bits


def _product(left: Fixed, right: Fixed) -> Fixed:
    return _array(fmpz_mat(left.tolist()) * fmpz_mat(right.tolist()))


def _array(matrix: fmpz_mat) -> Fixed:
    return np.fromiter(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def _balls(matrix: Fixed) -> arb_mat:
    return arb_mat(fmpz_mat(matrix.tolist()))
