"""sign(A − cut·I) in float64, with a certificate that covers every rounding error."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import UNIT_ROUNDOFF, Floats
from numeric.spectral.doubling import Sign, certify, double_nodes
from numeric.spectral.inputs import Number, Scaled
from numeric.spectral.norms import SLACK, absolute_norm, estimated_norm

GOOD_ENOUGH = 30  # times p·u·‖A‖_F/distance, so that two cuts stay well under 100
MARGIN = 1.25
POLISH_FROM = 5e-6  # Its cube is the unit roundoff.
MAX_POLISHES = 10


def float_sign(A: Scaled, cut: Number) -> Sign | None:
    """sign(A − cut·I), or None if the cut is too near an eigenvalue."""
    p, norm = len(A.matrix), float(np.linalg.norm(A.matrix))
    if isinstance(cut, Fraction):
        cut *= Fraction(2) ** -A.exponent
    if max(cut, -cut) > SLACK * (norm + A.radius):
        return Sign(np.eye(p), p, 0.0) if cut < 0 else Sign(-np.eye(p), 0, 0.0)
    B = _plus_diagonal(A.matrix.copy(), -float(cut))
    size = absolute_norm(B)
    radius = A.radius + UNIT_ROUNDOFF * (abs(float(cut)) + size)
    try:
        with np.errstate(all="ignore"):
            X, nearest = _iterate(B)
            sign = check_sign(B, size, radius, X, nearest)
            if sign and sign.error_bound * nearest <= GOOD_ENOUGH * p * UNIT_ROUNDOFF * norm:
                return sign
            return check_sign(B, size, radius, _iterate_stably(B, size, nearest), nearest) or sign
    except np.linalg.LinAlgError:
        return None


def _iterate(B: Floats) -> tuple[Floats, float]:
    """An approximate sign, and an estimate from above of the least |eigenvalue|."""
    inverse = _invert(B)
    growth, high = estimated_norm(inverse), estimated_norm(B)
    if not 0 < growth * high < 1 / UNIT_ROUNDOFF:
        raise np.linalg.LinAlgError
    X, top = double_nodes(B, inverse, 1 / (growth * MARGIN), high * MARGIN, _invert, 1 + POLISH_FROM)
    return _polish(X / top**0.5), 1 / growth


def _iterate_stably(B: Floats, size: float, nearest: float) -> Floats:
    """A slower way, for the structured, ill-conditioned matrices whose LU inverses are not backward stable.

    Weighted Halley steps (QDWH) lower the condition first. Each adds to X its resolvents at ±i/√c, taken
    from a QR factorisation; a random rotation stands in for column pivoting.
    """
    p = len(B)
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((p, p))).Q
    X, low = rotation.T @ B @ rotation / size, nearest / (MARGIN * size)
    while low < 0.1:
        d = (4 * (1 - low**2) / low**4) ** (1 / 3)
        a = (1 + d) ** 0.5 + (2 - d + 2 * (2 - low**2) / (low**2 * (1 + d) ** 0.5)) ** 0.5
        b = (a - 1) ** 2 / 4
        c = a + b - 1
        Q = np.linalg.qr(np.vstack([c**0.5 * X, np.eye(p)])).Q
        X = _symmetric(b / c * X + (a - b / c) / c**0.5 * (Q[:p] @ Q[p:].T))
        low *= (a + b * low**2) / (1 + c * low**2)
    return _polish(rotation @ _iterate(X)[0] @ rotation.T)


def _invert(X: Floats) -> Floats:
    return _symmetric(np.linalg.inv(X))


def _polish(X: Floats) -> Floats:
    """Third-order Newton–Schulz steps. One is enough, unless the norms were badly estimated."""
    for _ in range(MAX_POLISHES):
        defect = _plus_diagonal(X.T @ X, -1)
        X = _symmetric(X + X @ (0.375 * (defect.T @ defect) - 0.5 * defect))
        if not estimated_norm(defect) > 2 * POLISH_FROM:
            break
    return X


def check_sign(B: Floats, size: float, radius: float, X: Floats, nearest: float) -> Sign | None:
    """Certify a symmetric X as the sign of any matrix within `radius` of B, where ‖|B|‖₂ ≤ size."""
    p = len(B)
    gamma = (p + 2) * UNIT_ROUNDOFF
    spread = absolute_norm(X)
    if not spread < 2 * p:
        return None
    defect = SLACK * (absolute_norm(_plus_diagonal(X @ X.T, -1)) + gamma * spread**2)
    product = B @ X
    noise = SLACK * (gamma * size * spread + radius * (1 + defect))
    commutator = SLACK * (absolute_norm(product - product.T) + 2 * noise)
    floor = _least_eigenvalue(_symmetric(product), nearest) - noise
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


def _symmetric(matrix: NDArray[Any]) -> Floats:
    return np.asarray((matrix + matrix.T) / 2)


def _plus_diagonal(matrix: Floats, value: float) -> Floats:
    matrix.flat[:: len(matrix) + 1] += value
    return matrix
