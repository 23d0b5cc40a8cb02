"""A ceiling on a subset's influence, cheap enough to rule out nearly every subset of a sweep."""

import numpy as np

from numeric.arguments import Floats


def largest_change(poles: Floats, count: int, growth: float, factor: Floats) -> Floats:
    """At least Σ|growth·μ − λ| over the leading `count` eigenvalues μ of Λ − BBᵀ, for each Bᵀ in `factor`.

    A term is growth·|δ − even|, for the drop δ = λ − μ and the drop `even` that would leave λ as it was.
    """
    lengths, leading = np.einsum("irj,irj->ij", factor, factor), poles[:count]
    even = leading * (1 - 1 / growth)

    # μ_k is at most the largest eigenvalue of the block from k on, whose secular equation bounds δ_k below.
    reach = np.minimum(even, (leading - np.append(poles[1:], 0)[: len(leading)]) / 2)
    distances = leading - poles[:, None] - reach
    weights = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
    least_drops = np.minimum(lengths[:, :count] / (1 + lengths @ weights), reach)

    # |δ − even| = δ − even + 2·max(even − δ, 0), and Σδ is at most the leading block's loss of trace.
    ceiling: Floats = growth * ((lengths[:, :count] - 2 * least_drops) @ np.ones(len(leading)) + even.sum())
    return ceiling
