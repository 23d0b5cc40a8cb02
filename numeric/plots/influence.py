"""Plots of influence, and of how well the approximations follow it."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

import numeric
from numeric.analysis.blocks import ranking
from numeric.arguments import SubsetsLike, check_integer, check_subsets
from numeric.reading import as_table

if TYPE_CHECKING:
    from numeric.analysis.result import Influence

MAX_STEMS = 2000


def index_plot(result: "Influence", ax: Axes | None = None, label: int = 5) -> Axes:
    """Each deletion's influence against its number, with the `label` largest named."""
    label = check_integer("label", label, 0, 1000)
    ax = ax or plt.subplots(figsize=(8, 4), layout="constrained")[1]
    scores, subsets = result.scores, result.subsets
    single = len(subsets.rows) == len(subsets) and result.groups is None
    numbers = result.data.row_numbers[subsets.rows] if single else np.arange(1, len(scores) + 1)
    # Stems that would share a pixel hide behind the tallest of them.
    width = -(-len(scores) // MAX_STEMS)
    bins = np.pad(np.nan_to_num(scores, nan=-1), (0, -len(scores) % width), constant_values=-1)
    drawn = bins.reshape(-1, width).argmax(axis=1) + np.arange(0, len(scores), width)
    ax.vlines(numbers[drawn], 0, scores[drawn], color="C0", linewidth=1)
    if width == 1:
        ax.plot(numbers, scores, "o", color="C0", markersize=3 if len(scores) < 200 else 1)

    named = ranking(scores, label) if label else np.arange(0)
    named = np.append(named[~np.isnan(scores[named])], np.flatnonzero(np.isnan(scores))[:label])
    placed: list[tuple[float, float]] = []
    for position, name in zip(named, result.take(named).labels, strict=True):
        point, undefined = (numbers[position], np.nan_to_num(scores[position])), np.isnan(scores[position])
        text = (name if len(name) < 25 else f"{name[:23]}…") + " (undefined)" * int(undefined)
        ax.plot(*point, "x" if undefined else "o", color="C3", markersize=5, clip_on=False)
        # A name that would cover another goes a line higher. Both measures are shares of the plot.
        x, y = point[0] / np.ptp(numbers).clip(1), point[1] / (np.fmax.reduce(scores, initial=0) or 1)
        lines = 0
        while any(abs(x - a) < 0.014 * len(text) and abs(y + lines / 20 - b) < 0.049 for a, b in placed):
            lines += 1
        placed.append((x, y + lines / 20))
        ax.annotate(
            text, point, (0, 5 + 11 * lines), textcoords="offset points", ha="center", parse_math=False
        )
    ax.margins(y=0.1)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(f"Deleted {'row' if single else 'subset' if result.groups is None else 'group'}")
    ax.set_ylabel("Influence, Σ|Δλ| / Σλ")
    ax.set_title(f"PCA of the {result.model}")
    return ax


def error_plot(
    X: Any,
    approximations: Iterable[str] = ("q(0)", "q(1)", "q(2)"),
    component: int = 0,
    subsets: SubsetsLike = None,
    bound: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each approximation's error (a dot) below its bound (a dash), for one eigenvalue, counted from 0.

    The bound is `error_bound`, or for q(m) the paper's "8" or "12". A triangle on the upper edge marks a
    deletion that has none. The grey band is the uncertainty of the eigenvalues that the errors are measured
    against; an error inside it is not drawn.
    """
    data = as_table(X)
    n, p = data.values.shape
    k, checked = check_integer("component", component, 0, p - 1), check_subsets(subsets, n)
    names = [approximations] if isinstance(approximations, str) else list(approximations)
    if not names or not all(str(name).startswith(("q", "l", "λ")) for name in names):
        raise ValueError("the plot takes approximations of an eigenvalue, such as q(1) or lambda(2)")
    if bound is not None and (bound not in ("8", "12") or not all(name[0] == "q" for name in names)):
        raise ValueError('bound must be None, or "8" or "12" for the approximations q(m)')
    found = [numeric.approximate(data, name, checked, k + 1) for name in names]
    result = numeric.influence(data, checked, k + 1)
    exact, doubt = (
        array[:, k] for array in result.model.tightened(checked, result.eigenvalues, result.error_bound)
    )
    numbers = data.row_numbers if subsets is None else np.arange(1, len(checked) + 1)

    ax = ax or plt.subplots(figsize=(8, 4), layout="constrained")[1]
    for index, (name, approximation) in enumerate(zip(names, found, strict=True)):
        errors = abs(approximation.values[:, k] - exact)
        bounds = (approximation.bounds[bound] if bound else approximation.error_bound)[:, k]
        x = numbers + 0.6 * ((index + 0.5) / len(names) - 0.5)
        draw = partial(ax.plot, color=f"C{index}")
        errors[errors <= doubt] = np.nan
        draw(x, errors, "o", markersize=4, label=f"{name} error")
        draw(
            x,
            np.where(bounds > 0, bounds, np.nan),
            "_",
            markersize=8,
            label=f"{name} bound {bound or ''}".strip(),
        )
        unbounded = x[np.isinf(bounds)]
        if unbounded.size:
            edge: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "clip_on": False}
            draw(unbounded, np.ones(len(unbounded)), "^", markersize=5, label=f"{name}: no bound", **edge)
    ax.fill_between(numbers, 0, doubt, step="mid", color="0.85", linewidth=0, label="not resolved")
    ax.set_yscale("log")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(f"Deleted {'row' if subsets is None else 'subset'}")
    ax.set_ylabel(f"Error in λ{k + 1}, with divisor n")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
