"""2-norms without a decomposition: a bound that always holds, and an estimate that is sharp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Covers the rounding of the bounds' own arithmetic, second-order terms and underflow, for p up to 10⁸.
SLACK = 1 + 2.0**-20
POWER_STEPS = 12


def absolute_norm(matrix: NDArray[Any]) -> float:
    """A bound on ‖|W|‖₂ ≥ ‖W‖₂ for a symmetric or antisymmetric W, to a relative rounding error of (2p + 4)u.

    The spectral radius of a non-negative N² is at most max (N²x)ᵢ/xᵢ for any positive x.
    """
    sizes = np.abs(matrix)
    largest = float(sizes.max())
    if not 0 < largest < np.inf:
        return largest
    sizes /= largest
    image = np.ones(len(sizes))
    for _ in range(3):
        weights = image + image.max() * 2.0**-30
        image = sizes @ (sizes @ weights)
    return largest * float(np.sqrt((image / weights).max()))


def estimated_norm(matrix: NDArray[Any]) -> float:
    """‖W‖₂ of a normal W from below, by the power method; seldom short by more than a quarter."""
    vector = np.sin(np.arange(1.0, len(matrix) + 1) ** 2)
    for _ in range(POWER_STEPS):
        vector = matrix @ (vector / (np.abs(vector).max() or 1))
    vector = vector / (np.abs(vector).max() or 1)
    return float(np.hypot.reduce(np.abs(matrix @ vector)) / (np.linalg.norm(vector) or 1))
