"""The filter g_k(λ) = λ₀^k/(λ^k + λ₀^k): the k-point trapezoid rule on the circle of radius λ₀."""

from typing import Any

import numpy as np

from numeric.arguments import check_integer
from numeric.spectral.arithmetic import Arithmetic, Array, working_in
from numeric.spectral.inputs import check_number

MAX_NODES = 2**20


def nodes(radius: Any, k: int, digits: int | None = None) -> Any:
    """The k roots z_j = λ₀·exp((2j + 1)πi/k) of z^k + λ₀^k: an array or, with `digits`, a list of `mpc`.

    >>> nodes(2, 4).round(3)
    array([ 1.414+1.414j, -1.414+1.414j, -1.414-1.414j,  1.414-1.414j])
    """
    k = check_integer("k", k, 1, MAX_NODES)
    with working_in(digits) as numbers:
        points = _unit_nodes(k, numbers) * _radius(radius, numbers)
    return points if digits is None else list(points)


def closed_form(A: Any, radius: Any, k: int, digits: int | None = None) -> Any:
    """g_k(A) = λ₀^k·(A^k + λ₀^k·I)⁻¹ for a symmetric A, in O(log k) solves.

    >>> closed_form([[1, 0], [0, 4]], radius=2, k=2).round(12)
    array([[0.8, 0. ],
           [0. , 0.2]])
    """
    k = check_integer("k", k, 1, 2**62)
    with working_in(digits) as numbers:
        X = _relative(A, radius, k, numbers)
        identity = np.eye(len(X), dtype=int)

        # X^j itself would drown its small eigenvalues, so it is held as (I + iX^j)⁻¹, of norm at most 1.
        def multiply(left: Array, right: Array) -> Any:
            both = left @ right
            return numbers.inverse(both - 1j * (identity - left) @ (identity - right)) @ both

        power = first = numbers.inverse(identity + 1j * X)
        for bit in f"{k:b}"[1:]:
            power = multiply(power, power)
            if bit == "1":
                power = multiply(power, first)
        return _finish(numbers.inverse(power - 1j * (identity - power)) @ power, X, k, numbers)


def resolvent_sum(A: Any, radius: Any, k: int, digits: int | None = None) -> Any:
    """g_k(A) = −(1/k)·Σ z_j·(A − z_j·I)⁻¹ for a symmetric A; conjugate nodes share one solve.

    >>> resolvent_sum([[1, 0], [0, 4]], radius=2, k=2).round(12)
    array([[0.8, 0. ],
           [0. , 0.2]])
    """
    k = check_integer("k", k, 1, MAX_NODES)
    with working_in(digits) as numbers:
        X = _relative(A, radius, k, numbers)
        total = 0 * X
        for j, z in enumerate(_unit_nodes(k, numbers)[: (k + 1) // 2]):
            copies = 1 if 2 * j + 1 == k else 2
            total = total - numbers.resolvent(X, z) * (copies * z / k)
        return _finish(total, X, k, numbers)


def _unit_nodes(k: int, numbers: Arithmetic) -> Array:
    upper = numbers.exp(np.arange(1, k, 2) * (1j * numbers.pi / k))
    return np.concatenate([upper, numbers.array([-1] * (k % 2)), upper[::-1].conj()])


def _radius(radius: Any, numbers: Arithmetic) -> Any:
    exact = check_number("radius", radius)
    if not 0 < exact < np.inf:
        raise ValueError(f"the radius must be positive and finite, not {radius}; `projector` takes any cut")
    return numbers.real(exact)


def _relative(A: Any, radius: Any, k: int, numbers: Arithmetic) -> Array:
    """A/λ₀, provided that its rounding errors leave the eigenvalues near the circle known."""
    X: Array = numbers.matrix(A) / _radius(radius, numbers)
    if not _rounding(X, k, numbers) <= numbers.tolerance:
        raise ValueError("k·‖A‖/radius is too large for the working precision: ask for more digits")
    return X


def _rounding(X: Array, k: int, numbers: Arithmetic) -> Any:
    return numbers.roundoff * k * len(X) * (1 + np.abs(X).max())


def _finish(filtered: Array, X: Array, k: int, numbers: Arithmetic) -> Any:
    # The slope of g_k is about k·g_k², and only the pole of an odd k takes g_k beyond [0, 1].
    if not np.abs(filtered).max() <= (numbers.tolerance / _rounding(X, k, numbers)) ** 0.5:
        raise ValueError(f"an eigenvalue is at or near −radius, the pole of g_{k}: take an even k")
    return numbers.export(filtered)
