"""sign(A − cut·I) in float64, with a certificate that covers every rounding error."""

from fractions import Fraction

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats
from numeric.spectral.doubling import Sign, certify, double_nodes
from numeric.spectral.inputs import Number, Scaled
from numeric.spectral.norms import SLACK, absolute_norm, estimated_norm

MARGIN = 1.25
PRODUCTS_FROM = 8
MAX_PRODUCT_STEPS = 30


def float_sign(A: Scaled, exact_cut: Number) -> Sign | None:
    """sign(A − cut·I), or None if the cut is too near an eigenvalue."""
    p = len(A.matrix)
    if isinstance(exact_cut, Fraction):
        exact_cut *= Fraction(2) ** -A.exponent
    if abs(exact_cut) > SLACK * (float(np.linalg.norm(A.matrix)) + A.radius):
        return Sign(np.eye(p), p, 0.0) if exact_cut < 0 else Sign(-np.eye(p), 0, 0.0)
    cut = float(exact_cut)
    B = _plus_diagonal(A.matrix.copy(), -cut)
    size = absolute_norm(B)
    radius = A.radius + UNIT_ROUNDOFF * (abs(cut) + size)
    with np.errstate(all="ignore"):
        try:
            X, nearest = _iterate(B)
        except np.linalg.LinAlgError:
            return None
    return check_sign(B, size, radius, X, nearest) if np.abs(X).max() < 2 else None


def _iterate(B: Floats) -> tuple[Floats, float]:
    """An approximate sign, and an estimate from above of the least |eigenvalue|."""
    inverse = _invert(B)
    low, high = 1 / np.float64(estimated_norm(inverse)), estimated_norm(B)
    if not high / low < 1 / UNIT_ROUNDOFF:
        raise np.linalg.LinAlgError
    X, top = double_nodes(B, inverse, low / MARGIN, high * MARGIN, _invert, PRODUCTS_FROM)
    return _polish(X / top, 1 / top), float(low)


def _invert(X: Floats) -> Floats:
    inverse = np.linalg.inv(X)
    return (inverse + inverse.T) / 2


def _polish(X: Floats, low: float) -> Floats:
    """Take eigenvalues in ±[low, 1] to ±1 by scaled Newton–Schulz steps, which need no inverse."""
    for _ in range(MAX_PRODUCT_STEPS):
        square = X.T @ X
        if 1 - low < 1e-3:
            defect = _plus_diagonal(square, -1)
            X = X - X @ defect / 2
            X = (X + X.T) / 2
            if not np.linalg.norm(defect) > UNIT_ROUNDOFF**0.5:
                break
        else:
            stretch = (3 / (1 + low + low * low)) ** 0.5
            X = X @ _plus_diagonal(square * (-(stretch**3) / 2), 1.5 * stretch)
            low = 1.5 * stretch * low - (stretch * low) ** 3 / 2
    return X


def check_sign(B: Floats, size: float, radius: float, X: Floats, nearest: float) -> Sign | None:
    """Certify a symmetric X as the sign of any matrix within `radius` of B, where ‖|B|‖₂ ≤ size."""
    p = len(B)
    gamma = (p + 2) * UNIT_ROUNDOFF
    spread = absolute_norm(X)
    defect = SLACK * (absolute_norm(_plus_diagonal(X @ X.T, -1)) + gamma * spread**2)
    product = B @ X
    noise = SLACK * (gamma * size * spread + radius * (1 + defect))
    commutator = SLACK * (absolute_norm(product - product.T) + 2 * noise)
    floor = _least_eigenvalue((product + product.T) / 2, nearest) - noise
    return certify(X, float(X.trace()), p, defect, commutator, floor / SLACK)


def _least_eigenvalue(H: Floats, estimate: float) -> float:
    """A positive lower bound on the eigenvalues of H, or else one that is not positive.

    A Cholesky factorisation that runs to its end is exact for a matrix within (p + 1)u·trace.
    """
    rounding = SLACK * (len(H) + 3) * UNIT_ROUNDOFF * float(np.abs(H.diagonal()).sum())
    shift = 0.8 * estimate
    while shift > rounding > 0:
        try:
            np.linalg.cholesky(_plus_diagonal(H.copy(), -shift))
        except np.linalg.LinAlgError:
            shift *= 0.6
        else:
            return shift - rounding
    return 0.0


def _plus_diagonal(matrix: Floats, value: float) -> Floats:
    matrix.flat[:: len(matrix) + 1] += value
    return matrix
