"""Helpers whose text is copied into each generated module that calls them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

# Of floats, or of any objects with arithmetic, such as mpmath numbers.
Array = Any
ALL = slice(None)


def inverse_gaps(eigenvalues: Array, components: Any = ALL) -> Array:
    """R[j, k] = 1/(λ_j − λ_k), and 0 at j = k."""
    same = np.eye(len(eigenvalues), dtype=int)[:, components]
    others = 1 - same
    return others / (others * (eigenvalues[:, None] - eigenvalues[components]) + same)


def dot(left: Array, right: Array) -> Array:
    """Inner products along the last axis, which stays with length 1."""
    return (left[..., None, :] @ right[..., None])[..., 0]


def second_moment(scores: Array) -> Callable[[Array], Array]:
    """v -> Av, for A = (1/r)Σ α_i α_iᵀ: through the r score rows, or as a matrix where r ≥ p."""
    _, r, p = scores.shape
    columns = scores.swapaxes(1, 2) / r
    if r < p:
        return lambda vectors: vectors @ columns @ scores
    matrix = columns @ scores
    return lambda vectors: vectors @ matrix


def in_blocks(degree: int, axes: int) -> Callable[[Callable[..., Array]], Callable[..., Array]]:
    """Run a formula of this degree in λ on blocks of scores, which have this many axes.

    Floats are scaled by a power of two, so that no intermediate power overflows or vanishes.
    """

    def decorate(formula: Callable[..., Array]) -> Callable[..., Array]:
        @wraps(formula)
        def run(eigenvalues: Array, scores: Array, *arguments: Any, **options: Any) -> Array:
            eigenvalues, scores = np.asarray(eigenvalues), np.asarray(scores)
            if scores.ndim != axes or scores.shape[-1:] != eigenvalues.shape:
                raise ValueError(f"scores must have {axes} axes, the last as long as the eigenvalues")
            unit: Any = 1
            if eigenvalues.dtype != object:
                unit = np.ldexp(1.0, np.frexp(abs(eigenvalues).max())[1] // 2)
            size = max(4, 2**20 // len(eigenvalues) ** 2, 256 * (axes == 2))
            blocks = (scores[start : start + size] / unit for start in range(0, len(scores), size))
            results = [formula(eigenvalues / unit / unit, block, *arguments, **options) for block in blocks]
            return np.concatenate(results) * unit ** (2 * degree)

        return run

    return decorate
