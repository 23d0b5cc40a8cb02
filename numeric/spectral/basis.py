"""An orthonormal basis from a projector's own columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def orthonormal_basis(P: NDArray[Any], rank: int) -> NDArray[Any]:
    """V with VVᵀ = P, by Cholesky's method with pivoting; P² = P then makes VᵀV = I.

    What is left of P after each step is a projector still, so no pivot is below 1/p.
    """
    rows = np.zeros((rank, len(P)), dtype=P.dtype)
    pivots = P.diagonal().copy()
    for step in range(rank):
        j = pivots.argmax()
        column = P[j] - rows[:step, j] @ rows[:step]
        rows[step] = column / (column @ column) ** 0.5
        pivots -= rows[step] ** 2
    return rows.T
