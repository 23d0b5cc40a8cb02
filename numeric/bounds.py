"""The paper's bounds, for floats, mpmath numbers, or arrays of either.

η is the residual of a unit vector v with Rayleigh quotient q, and the gap c is any number with
|λ̃_j − q| ≥ c for all j ≠ k. Signs are chosen so that the cosine between v and φ̃_k is not negative.
"""

from typing import Any

import numpy as np

_MOST_REFINEMENTS = 8


def separated(eta: Any, gap: Any) -> Any:
    """Condition (14), which (8), (12), (13) and (16) need."""
    return eta < gap


def squared_distance(eta: Any, gap: Any) -> Any:
    """(7): at least ‖φ̃_k − v‖²."""
    a = sine(eta, gap) ** 2
    return a * (1 + a)


def wilkinson(eta: Any, gap: Any) -> Any:
    """(8): at least |λ̃_k − q|."""
    return eigenvalue_error(eta, gap) / (1 - sine(eta, gap) ** 2)


def cosine(eta: Any, gap: Any) -> Any:
    """(9): at most the cosine between v and φ̃_k."""
    return 1 - squared_distance(eta, gap) / 2


def eigenvalue_error(eta: Any, gap: Any) -> Any:
    """(12): at least |λ̃_k − q|."""
    return eta * sine(eta, gap)


def sine(eta: Any, gap: Any) -> Any:
    """(13): at least the sine between v and φ̃_k. For k = 1 and k = p it bounds the tangent, which is (16)."""
    return eta / gap


def krylov_weinstein(q: Any, eta: Any) -> tuple[Any, Any]:
    """The ends of an interval that holds an eigenvalue of S̃. It need not hold the k-th."""
    return q - eta, q + eta


def interlacing(eigenvalues: Any, eps: Any, size: int) -> tuple[Any, Any]:
    """(1+ε)λ_{j+r} ≤ λ̃_j ≤ (1+ε)λ_j, for an array of all p eigenvalues of S; beyond the last, λ is 0."""
    upper = eigenvalues * (1 + eps)
    return np.concatenate([upper[size:], 0 * upper[:size]]), upper


def sound_gap(q: Any, lower: Any, upper: Any) -> Any:
    """A valid c for each q, from ends with lower[j] ≤ λ̃_j ≤ upper[j]. It is 0 where they allow none.

    Components run along the last axis. The ends cover one more component than q does, or all p.

    >>> sound_gap(np.array([9.0, 4.0]), np.array([8.0, 3.0, 0.0]), np.array([10.0, 5.0, 1.0]))
    array([4., 3.])
    """
    count = q.shape[-1]
    nothing = np.full_like(q[..., :1], np.inf)
    above = np.concatenate([nothing, lower[..., : count - 1]], axis=-1)
    below = np.concatenate([upper[..., 1:], -nothing], axis=-1)[..., :count]
    return np.maximum(np.minimum(above - q, q - below), 0)


def refine(q: Any, eta: Any, lower: Any, upper: Any, rounding: Any = 0) -> tuple[Any, Any, Any]:
    """Shrink by (12) the ends of each component that meets (14), which widens its neighbours' gaps; repeat.

    Returns c and the new ends. The true quotients may differ from q by `rounding`. A q of NaN is passed over.
    """
    lower, upper = lower.copy(), upper.copy()
    own = np.s_[..., : q.shape[-1]]
    gap = sound_gap(q, lower, upper) - rounding
    for _ in range(_MOST_REFINEMENTS):
        usable = separated(eta, gap)
        reach = eigenvalue_error(eta, np.where(usable, gap, 1)) + rounding
        lower[own] = np.where(usable, np.maximum(lower[own], q - reach), lower[own])
        upper[own] = np.where(usable, np.minimum(upper[own], q + reach), upper[own])
        before, gap = gap, sound_gap(q, lower, upper) - rounding
        if not (gap * 100 > before * 101)[gap > 0].any():
            break
    return np.maximum(gap, 0), lower, upper
