"""The integral −(1/2πi)∮(A − zI)⁻¹dz on a closed curve that the user gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, check_integer
from numeric.spectral.arithmetic import Arithmetic, Array, working_in

MAX_CURVE_NODES = 4096
FEWEST_SAMPLES = 1024
LARGEST_DEFECT = 0.01

Curve = Callable[[Any], Any] | Sequence[Any] | Array


@dataclass(frozen=True, eq=False)
class Quadrature:
    """The projector for the eigenvalues inside a curve, as a sum over k nodes."""

    matrix: Any
    rank: int
    k: int
    error_estimate: Any
    """‖Q² − Q‖_F, which measures the error of the rule. It is not a bound, and leaves rounding out."""


class _Rule(NamedTuple):
    points: Array
    arcs: Array
    """The length of the curve from each node to the next."""
    steps: Callable[[], Array]
    """The dz of each node, which is costly, so it waits until the nodes are known to suffice."""


def contour_integral(A: Any, curve: Curve, k: int | None = None, digits: int | None = None) -> Quadrature:
    """The projector for the eigenvalues of a symmetric A that `curve` circles once, anticlockwise.

    `curve` is a smooth function of t from 0 to 1, or the vertices of a polygon. Without `k`, the nodes
    double until the sum has converged. A sum that is not close to a projector is refused.

    >>> box = [2 - 1j, 4 - 1j, 4 + 1j, 2 + 1j]
    >>> contour_integral([[2, 1], [1, 2]], box).matrix.round(12)
    array([[0.5, 0.5],
           [0.5, 0.5]])
    """
    with working_in(digits) as numbers:
        matrix = numbers.matrix(A)
        fewest = 3 if callable(curve) else 8 * len(_points(curve, numbers))
        counts = [2**j for j in range(5, MAX_CURVE_NODES.bit_length()) if 2**j >= fewest]
        if k is not None or not counts:
            counts = [check_integer("k", k, fewest, max(fewest, MAX_CURVE_NODES))]
        previous = np.inf
        for count in counts:
            rule = _smooth(curve, count, numbers) if callable(curve) else _polygon(curve, count, numbers)
            if not _resolves(matrix, rule):
                continue
            total, rounding = _integrate(matrix, rule, numbers)
            defect = (np.abs(total @ total - total) ** 2).sum() ** 0.5
            if defect > 1:
                raise ValueError(
                    "the curve's winding number about an eigenvalue is neither 0 nor 1: "
                    "it must go round once, anticlockwise"
                )
            converged = defect <= (rounding if digits is None else numbers.tolerance)
            if defect <= LARGEST_DEFECT and (converged or k is not None):
                return Quadrature(numbers.export(total), round(float(total.trace().real)), count, defect)
            if callable(curve) and defect > previous / 10:
                raise ValueError(
                    "the sum does not converge: the curve must be smooth, and with digits computed in "
                    "mpmath. Give a polygon by its vertices, or fix k"
                )
            previous = defect
    raise ValueError(
        f"{counts[-1]:,} nodes are too few: an eigenvalue lies on the curve or near it. "
        "Move the curve, raise k, or use `projector`, which needs no curve"
    )


def _smooth(curve: Callable[[Any], Any], k: int, numbers: Arithmetic) -> _Rule:
    """The trapezoid rule. The curve is also sampled between the nodes, lest they skip a part of it."""
    stride = -(-FEWEST_SAMPLES // k)
    samples = _points([curve(numbers.real(j) / (k * stride)) for j in range(k * stride + 1)], numbers)
    if abs(samples[-1] - samples[0]) > 1e-6 * np.abs(samples - samples[0]).max():
        raise ValueError("the curve is not closed: curve(1) must equal curve(0)")
    points = samples[:-1:stride]
    arcs = np.abs(np.diff(samples)).reshape(k, stride).sum(axis=1)
    return _Rule(points, arcs, lambda: _periodic_steps(points, numbers))


def _points(values: Any, numbers: Arithmetic) -> Array:
    try:
        points = numbers.array(values)
    except (TypeError, ValueError):
        points = np.array([])
    if points.ndim != 1 or not (np.abs(points) < np.inf).all() or len(set(points)) < 3:
        raise ValueError(
            "the curve must be a function of t from 0 to 1, or a list of vertices, "
            "with at least three different points, all finite complex numbers"
        )
    return points


def _periodic_steps(points: Array, numbers: Arithmetic) -> Array:
    """z′(t_j)/k, from the trigonometric polynomial through the points."""
    k = len(points)
    shifts = np.arange(1, (k + 1) // 2)
    turn = numbers.exp(shifts * (1j * numbers.pi / k))
    cosine = 1 if k % 2 else (turn + 1 / turn) / 2
    kernel = (-1) ** (shifts + 1) * cosine * 2j / (turn - 1 / turn) * (numbers.pi / k)
    return numbers.array([kernel @ (points[(j + shifts) % k] - points[j - shifts]) for j in range(k)])


def _polygon(corners: Any, k: int, numbers: Arithmetic) -> _Rule:
    """The tanh-sinh rule on each edge, which corners do not slow."""
    vertices = _points(corners, numbers)
    points, steps = [], []
    for edge, (start, end) in enumerate(zip(vertices, np.roll(vertices, -1), strict=True)):
        count = len(range(edge, k, len(vertices)))
        # The tails are cut where they fall below the error of the rule, or below rounding.
        tail = min(count, 0.7 * int(1 / numbers.roundoff).bit_length() + 5)
        width = numbers.real(Fraction(np.arcsinh(tail / np.pi))) / count
        growth = numbers.exp(np.arange(1 - count, count, 2) * width)
        odds = numbers.exp((growth - 1 / growth) * (numbers.pi / 2))
        points.append(odds / (1 + odds) * (end - start) + start)
        steps.append((growth + 1 / growth) / (odds + 2 + 1 / odds) * (numbers.pi * width * (end - start)))
    nodes = np.concatenate(points)
    return _Rule(nodes, np.abs(np.roll(nodes, -1) - nodes), lambda: np.concatenate(steps))


def _resolves(matrix: Array, rule: _Rule) -> bool:
    """Whether each node is further from every eigenvalue than, along the curve, from its neighbours.

    Otherwise the sum can be a projector but the wrong one, having missed what lies between the nodes.
    """
    size = max(np.abs(matrix).max(), np.abs(rule.points).max())
    A, z = (matrix / size).astype(float), (rule.points / size).astype(complex)
    arcs = (rule.arcs / size).astype(float)
    spacings = np.maximum(arcs, np.roll(arcs, 1)) + 1e3 * len(A) * UNIT_ROUNDOFF
    for node, spacing in zip(z, spacings, strict=True):
        if abs(node.imag) > spacing:
            continue
        # The node is raised to the height of one spacing, so that the solve cannot be singular.
        reach = np.linalg.inv((A - node.real * np.eye(len(A))) / spacing - 1j * np.eye(len(A)))
        try:
            np.linalg.cholesky(np.eye(len(A)) / (2 - (node.imag / spacing) ** 2) - reach.imag)
        except np.linalg.LinAlgError:
            return False
    return True


def _integrate(matrix: Array, rule: _Rule, numbers: Arithmetic) -> tuple[Array, Any]:
    """The sum, and the size that its rounding error may reach."""
    size = max(np.abs(matrix).max(), np.abs(rule.points).max())
    A = matrix / size
    total, rounding = 0 * A, 0
    for z, step in zip(rule.points / size, rule.steps() / size, strict=True):
        resolvent = numbers.resolvent(A, z)
        total = total + resolvent * (step * 1j / (2 * numbers.pi))
        rounding += abs(step) * (np.abs(resolvent) ** 2).sum()
    return total, numbers.roundoff * (len(A) + len(rule.points)) * (1 + rounding)
