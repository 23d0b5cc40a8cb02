"""The promise |value − exact| ≤ bound ≤ rtol·exact + 1e-16·trace, and the refusals that protect it."""

from numbers import Real

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats
from numeric.downdate.centring import OUT_OF_RANGE
from numeric.downdate.fit import DEFAULT_RTOL, FLOOR, Fit

MIN_RTOL = 1e-10
ROOM = 0.99
"""The share of the promise that is used here; the rest is for a caller's change of divisor."""
FLOAT = np.finfo(np.float64)


def check_rtol(rtol: object) -> float:
    """Return `rtol` as a float, or say why it cannot be met.

    >>> check_rtol(1e-15)
    Traceback (most recent call last):
    ValueError: rtol must be a number from 1e-10 to 1, not 1e-15; numeric.precise gives more digits
    """
    if isinstance(rtol, bool) or not isinstance(rtol, Real) or not MIN_RTOL <= float(rtol) <= 1:
        raise ValueError(
            f"rtol must be a number from {MIN_RTOL:g} to 1, not {rtol!r}; numeric.precise gives more digits"
        )
    return float(rtol)


def broken(values: Floats, bounds: Floats, rtol: float) -> NDArray[np.bool_]:
    """Which entries of (components, subsets) arrays do not keep the promise."""
    lowest = np.maximum(values - bounds, 0)
    allowed: Floats = ROOM * (rtol * lowest + FLOOR * lowest.sum(axis=0))
    return ~(bounds <= allowed)


def unscale(values: Floats, bounds: Floats, exponent: int, rtol: float) -> None:
    """Put (components, subsets) arrays that keep the promise into the data's units, in place."""
    if abs(exponent) < 200:
        values *= 4.0**exponent
        bounds *= 4.0**exponent
        return
    positive, inexact = values > bounds, bounds > 0
    with np.errstate(over="ignore"):
        np.ldexp(values, 2 * exponent, out=values)
        np.ldexp(bounds, 2 * exponent, out=bounds)
    if np.isinf(values).any() or (values[positive] < FLOAT.smallest_normal).any():
        raise ValueError(OUT_OF_RANGE)
    # Subnormal numbers round by an absolute amount, which the promise may have no room for.
    bounds[inexact] += 2 * FLOAT.smallest_subnormal
    lift = 2.0**200 if exponent < 0 else 2.0**-200
    if broken(values * lift, bounds * lift, rtol).any():
        raise ValueError(OUT_OF_RANGE)


def unreachable(fit: Fit, rtol: float) -> ValueError:
    return ValueError(
        f"rtol={rtol:g} cannot be certified in float64 for {fit.n:,} × {fit.p:,} data: use a larger rtol"
    )


def full_eigenvalues(fit: Fit, components: int, rtol: float = DEFAULT_RTOL) -> tuple[Floats, Floats]:
    """The fit's own leading eigenvalues and bounds, in the data's units, under the same promise.

    >>> full_eigenvalues(Fit(np.array([[3, 0], [-3, 0], [0, 2], [0, -2]])), 2)[0]
    array([4.5, 2. ])
    """
    fit = fit.refined(rtol)
    values, bounds = np.zeros((2, components, 1))
    held = min(components, len(fit.eigenvalues))
    values[:held, 0], bounds[:held, 0] = fit.eigenvalues[:held], fit.errors[:held]
    if broken(values, bounds, rtol).any():
        raise unreachable(fit, rtol)
    unscale(values, bounds, fit.exponent, rtol)
    return values[:, 0], bounds[:, 0]
