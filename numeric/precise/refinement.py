"""Approximate eigenpairs to any precision. Nothing here is trusted: `enclosure` checks the outcome.

Float64 eigenvectors are refined by Newton steps (Ogita and Aishima, 2018). Eigenvalues too close for such
a step form a block, which is shifted, magnified and diagonalised in float64. Numbers are in fixed point:
arrays of integers that stand for multiples of 2**-width.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat, fmpz, fmpz_mat
from numpy.typing import NDArray

Fixed = NDArray[Any]

_FLOAT_BITS = 60
_NEWTON_BITS = 20  # A Newton step turns a pair of vectors by less than 2**-20.
_GUARD_BITS = 40


def candidates(A: fmpq_mat, bits: int) -> Iterator[tuple[list[arb], arb_mat]]:
    """Decreasing eigenvalues and their vectors, as exact numbers, each time that they may be good enough.

    The aim is a residual below 2**-bits times every gap that exceeds 2**-bits·max|A|.
    """
    top, bottom = A.numer_denom()
    numerators = _array(top)
    scale = _length(numerators) - bottom.bit_length()
    X, width, wanted = _float_eigenvectors(numerators), _FLOAT_BITS, 2 * _FLOAT_BITS
    # Each step resolves at least one more level of a graded matrix.
    for _ in range(50 + bits // 4):
        X, width = _shifted(X, wanted - width), wanted
        basis = _matrix(X)
        AX = _array(_matrix(_shifted(numerators, width - scale) // bottom) * basis) >> width
        gram = _array(basis.transpose() * basis) >> width
        values = (X * AX).sum(axis=0) // gram.diagonal()
        residual = AX - (X * values >> width)
        defect = np.diag([fmpz(1) << width] * len(X)) - gram
        projected = _array(basis.transpose() * _matrix(residual))

        order = np.argsort(-values, kind="stable")
        values, pairs = values[order], np.ix_(order, order)
        coupling = (projected + projected.T)[pairs] >> (width + 1)
        X, rotated = _improved(X[:, order], values, coupling, defect[pairs], width)

        gaps = [gap.bit_length() for gap in -np.diff(values)]
        lost = max((width - gap for gap in gaps if gap > max(width - bits, 0)), default=0)
        reached = width - _length(residual)
        # The step squares the error. The narrowest gap loses bits, though seldom as many as it could.
        expected = min(width - 8, 2 * reached - lost + 8)
        if expected >= bits + lost and 2 * (width - _length(defect)) >= bits:
            yield [arb((value, scale - width)) for value in values], arb_mat(_matrix(X)) * arb(2) ** -width
        # A rotation in float64 gains a fixed number of bits, where Newton steps double them.
        wanted = min(bits + lost, reached + 3 * _FLOAT_BITS if rotated else 4 * reached) + _GUARD_BITS


def _improved(X: Fixed, values: Fixed, coupling: Fixed, defect: Fixed, width: int) -> tuple[Fixed, bool]:
    """One step: X(I + defect/2 + angles), then a rotation within each block; and whether there was one.

    coupling[i, j] is x_iᵀ(A − μ)x_j, with μ midway between values i and j; defect is I − XᵀX.
    """
    p = len(X)
    np.fill_diagonal(coupling, fmpz(0))
    sizes, gaps = np.abs(coupling), values - values[:, None]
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

    # Turning lengthens a vector; allowing for that now often saves a whole step.
    growth = np.diag((angles * angles).sum(axis=0) >> width)
    X += _product(X, ((defect - growth) >> 1) + angles) >> width
    for block in blocks:
        shifted = coupling[block, block] + np.diag(values[block] - values[block.start])
        X[:, block] = _product(X[:, block], _float_eigenvectors(shifted)) >> _FLOAT_BITS
    return X, bool(blocks)


def _blocks(linked: NDArray[np.bool_]) -> list[slice]:
    """The shortest runs of indices that hold every linked pair."""
    indices = np.arange(len(linked))
    reach = np.maximum.accumulate(np.maximum((linked * indices).max(axis=1), indices))
    stops = (np.flatnonzero(reach == indices) + 1).tolist()
    return [slice(start, stop) for start, stop in zip([0, *stops], stops, strict=False) if stop - start > 1]


def _float_eigenvectors(matrix: Fixed) -> Fixed:
    floats = _shifted(matrix, _FLOAT_BITS - _length(matrix)).astype(np.int64).astype(float)
    vectors = np.ldexp(np.linalg.eigh(floats).eigenvectors, _FLOAT_BITS)
    return _array(_matrix(vectors.astype(np.int64)))


def _length(matrix: Fixed) -> int:
    return int(max(map(fmpz.bit_length, matrix.flat)))


def _shifted(matrix: Fixed, bits: int) -> Fixed:
    return matrix << bits if bits >= 0 else matrix >> -bits


def _product(left: Fixed, right: Fixed) -> Fixed:
    return _array(_matrix(left) * _matrix(right))


def _array(matrix: fmpz_mat) -> Fixed:
    return np.fromiter(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def _matrix(array: Fixed) -> fmpz_mat:
    return fmpz_mat(*array.shape, array.ravel().tolist())
