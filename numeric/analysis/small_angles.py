"""Angles for the many rows that move an eigenvalue by a small part of its gap, from one matrix product.

With τ = d_k − μ and F(τ) = Σ a_j²/(d_j − d_k + τ) over j ≠ k, the secular equation is τ(1 − F) = a_k², and
the angle's tangent is |a_k|·√(−F′)/(1 − F). F is a power series in τ/gap, which needs no vector.
"""

import numpy as np

from numeric.analysis.secular import CANCELLATION
from numeric.arguments import Floats, Indices

TERMS = 10
# At this τ/gap the terms that are left out of F′ are below 1e-11 of it.
REACH = 0.045
# One Newton step that is this share of the gap leaves its square.
LONGEST_STEP = 1e-6


class SmallAngles:
    """For untied `components` of diag(poles) − aaᵀ. The arguments are those of `secular_vectors`."""

    def __init__(self, poles: Floats, margins: Floats, components: Indices) -> None:
        self.components, self.poles = components, poles[components, None]
        self.margins = margins[components, None]
        distances = poles - self.poles
        distances[np.arange(len(components)), components] = np.inf
        self.gaps = abs(distances).min(axis=1, keepdims=True).clip(max=poles[0] or 1)
        self.ratios = self.gaps / distances

    def __call__(self, weights: Floats, starts: Floats) -> Floats:
        """(rows, components) angles, and NaN where the series does not reach or the angle is not small."""
        squares = np.square(weights.T, order="C")
        own, power, moments = squares[self.components] / self.gaps, self.ratios / self.gaps, []
        spread = abs(power) @ squares
        for _ in range(TERMS):
            moments.append(power @ squares)
            power = power * -self.ratios
        slopes = [-order * moment for order, moment in enumerate(moments[1:], 1)]
        with np.errstate(all="ignore"):
            start = (self.poles - starts.T) / self.gaps
            level, slope = 1 - _horner(moments, start), _horner(slopes, start)
            step = (own - start * level) / (level + start * slope)
            level += slope * step
            offset = start + step
            slope = _horner(slopes, offset)
            tangents = np.sqrt(own * slope) / level
            sound = (abs(step) < LONGEST_STEP) & (abs(offset) < REACH) & (tangents < 0.5)
            sound &= CANCELLATION * level > 1 + spread
            sound &= self.gaps * np.minimum(1 - REACH, level / slope) > self.margins
        return np.where(sound, np.arctan(tangents), np.nan).T


def _horner(coefficients: list[Floats], x: Floats) -> Floats:
    total = coefficients[-1].copy()
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total
