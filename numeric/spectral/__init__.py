"""Spectral projectors of a symmetric matrix, from resolvents and with no eigendecomposition."""

from numeric.spectral.circle import closed_form, nodes, resolvent_sum
from numeric.spectral.curves import Quadrature, contour_integral
from numeric.spectral.selection import Projector, projector

__all__ = [
    "Projector",
    "Quadrature",
    "closed_form",
    "contour_integral",
    "nodes",
    "projector",
    "resolvent_sum",
]
