"""Pictures of the trapezoid rule on a circle. They compute the eigenvalues, in order to show them."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from numeric.arguments import UNIT_ROUNDOFF, Floats, check_integer
from numeric.spectral import nodes, projector, resolvent_sum
from numeric.spectral.inputs import Number, Scaled, float_matrix

WIDEST_VIEW = 5  # radii from the centre


def plot_contour(A: Any, radius: float, k: int = 16, centre: float = 0, ax: Axes | None = None) -> Axes:
    """The circle and its k nodes, with the eigenvalues of A."""
    points, values = centre + nodes(radius, k), _spectrum(A)
    offsets = (values - centre) / radius
    inside, far = np.abs(offsets) < 1, np.abs(offsets) > WIDEST_VIEW
    shown = centre + radius * offsets.clip(-WIDEST_VIEW, WIDEST_VIEW)
    circle = centre + radius * np.exp(2j * np.pi * np.linspace(0, 1, 361))
    ax = ax or plt.subplots(layout="constrained")[1]
    ax.plot(circle.real, circle.imag, "--", color="grey", linewidth=1, label="contour")
    ax.plot(points.real, points.imag, ".", color="black", label=f"{k} nodes")
    groups = {"inside": (inside, "o"), "outside": (~inside & ~far, "x"), "beyond the edge": (far, "d")}
    for where, (chosen, marker) in groups.items():
        if chosen.any():
            ax.plot(shown[chosen], 0 * shown[chosen], marker, label=f"eigenvalues {where}: {chosen.sum()}")
    ax.set(xlabel="Re z", ylabel="Im z", title="The contour and the spectrum")
    ax.set_aspect("equal", adjustable="datalim")
    ax.legend()
    return ax


def plot_filters(
    radius: float, ks: Sequence[int] = (2, 8, 32), centre: float = 0, ax: Axes | None = None
) -> Axes:
    """g_k from the circle's centre to twice its radius, for each k, and the step that is their limit."""
    if not 0 < radius < np.inf:
        raise ValueError(f"the radius must be positive and finite, not {radius}")
    ratios = np.linspace(0, 2, 1001)[1:]
    curves = [(k, (1 - np.tanh(check_integer("k", k, 1, 2**62) * np.log(ratios) / 2)) / 2) for k in ks]
    ax = ax or plt.subplots(layout="constrained")[1]
    for k, curve in curves:
        ax.plot(centre + radius * ratios, curve, label=f"k = {k}")
    ax.plot(centre + radius * np.array([0, 1, 1, 2]), [1, 1, 0, 0], "--", color="grey", label="limit")
    ax.set(xlabel="λ", ylabel="$g_k(λ)$", title="The filter")
    ax.legend()
    return ax


def plot_convergence(A: Any, radius: float, centre: float = 0, ax: Axes | None = None) -> Axes:
    """The measured ‖g_k(A) − P‖₂ for k = 2, 4, 8, …, beside the predicted ρ^k/(1 + ρ^k)."""
    matrix = float_matrix(A).unscaled()
    identity = np.eye(len(matrix))
    shifted = matrix - centre * identity
    filtered = resolvent_sum(shifted, radius, 2)
    exact = projector(shifted, between=(-radius, radius)).matrix
    ratios = np.abs(_spectrum(shifted)) / radius
    rate = float((np.minimum(ratios, 1) / np.maximum(ratios, 1)).max())
    ks, errors = [2], [np.linalg.norm(filtered - exact, 2)]
    while len(ks) < 3 or (rate ** ks[-1] > UNIT_ROUNDOFF and ks[-1] < 2**60):
        square = filtered @ filtered
        filtered = np.linalg.solve(2 * square - 2 * filtered + identity, square)
        ks.append(2 * ks[-1])
        errors.append(np.linalg.norm(filtered - exact, 2))
    between = np.linspace(2, ks[-1], 200)
    ax = ax or plt.subplots(layout="constrained")[1]
    ax.set(yscale="log", ylim=(1e-18, 2), xlabel="nodes k", ylabel="$‖g_k(A) − P‖_2$", title="Convergence")
    ax.plot(between, rate**between / (1 + rate**between), label=f"predicted, 1 − ρ = {1 - rate:.3g}")
    ax.plot(ks, errors, "o", label="measured")
    ax.axhspan(1e-18, 10 * UNIT_ROUNDOFF, color="0.9", zorder=0, label="float64 rounding")
    ax.legend()
    return ax


def overview(scaled: Scaled, *cuts: Number) -> Figure:
    """The three plots, for a circle through both cuts, or through one and round all that is below it."""
    try:
        with np.errstate(over="raise"):
            A, (low, high) = scaled.unscaled(), map(float, cuts)
    except ArithmeticError:
        raise ValueError("the plots need a matrix and cuts within the range of float64") from None
    if np.isinf(low) and np.isinf(high):
        raise ValueError("the plots need a finite cut")
    if np.isinf(low) or np.isinf(high):
        high = low if np.isinf(high) else high
        least = min(_spectrum(A)[0], high)
        low = -high if least > -1e-9 * high else least - (high - least or abs(high) or np.abs(A).max())
    centre, radius = low / 2 + high / 2, high / 2 - low / 2
    figure = Figure(figsize=(14, 4.2), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    plot_contour(A, radius, centre=centre, ax=left)
    plot_filters(radius, centre=centre, ax=middle)
    plot_convergence(A, radius, centre=centre, ax=right)
    return figure


def _spectrum(A: Any) -> Floats:
    return np.linalg.eigvalsh(float_matrix(A).unscaled()).astype(float)
