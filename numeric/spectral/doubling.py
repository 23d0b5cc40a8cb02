"""The sign of a symmetric matrix by doubling the nodes, and its error bound, for floats and balls alike.

With s = 1 − 2g, the identity g_2k = g_k²/(g_k² + (1 − g_k)²) reads 1/s ← (s + 1/s)/2. Once a Möbius map has
turned the circle into the vertical line through the cut, the iteration starts from A − cut·I, and each
inverse doubles the number of nodes. docs/projector.md proves the bound.
"""

from collections.abc import Callable
from typing import Any, NamedTuple


class Sign(NamedTuple):
    """sign(A − cut·I), certified."""

    matrix: Any
    above: int
    """How many eigenvalues lie above the cut."""
    error_bound: Any
    """On the projector (I + sign)/2, in the 2-norm."""


def double_nodes(
    X: Any, inverse: Any, low: Any, high: Any, invert: Callable[[Any], Any], until: Any
) -> tuple[Any, Any]:
    """Move the eigenvalues of X from ±[low, high] into ±[1, top], top ≤ until. Return the matrix and top.

    Each step first centres the spectrum on 1, which takes high/low to about half its square root.
    """
    while True:
        centre = (low * high) ** 0.5
        X = X * (0.5 / centre) + inverse * (0.5 * centre)
        low, high = 1, (high / centre + centre / high) / 2
        if not high > until:
            return X, high
        inverse = invert(X)


def certify(X: Any, trace: float, size: int, defect: Any, commutator: Any, floor: Any) -> Sign | None:
    """Bound the error of a symmetric X as the sign of B, or return None if that bound would reach ½.

    Given: ‖X² − I‖ ≤ defect, ‖BX − XB‖ ≤ commutator and (BX + XB)/2 ⪰ floor·I.
    """
    if not (floor > 0 and size * defect < 0.5):
        return None
    distance = floor / (1 + defect)
    tilt = commutator / (2 * distance)
    bound = (tilt + tilt * tilt + defect) / 2
    return Sign(X, round((size + trace) / 2), bound) if bound < 0.5 else None
