"""Eigenpairs in balls, proved from their residual and their loss of orthogonality."""

from dataclasses import dataclass
from itertools import pairwise

from flint import arb, arb_mat, fmpq_mat

from numeric.precise.balls import (
    bits_for,
    diagonal,
    frobenius_bound,
    orthogonality_defect,
    widened,
    working_precision,
)
from numeric.precise.refinement import candidates

MAX_SIZE = 1_000
MAX_TOTAL_DIGITS = 10**8


@dataclass(frozen=True)
class EigenBalls:
    """A proved eigendecomposition. Compute with it inside `working_precision`."""

    values: list[arb]
    """values[k] holds the k-th largest eigenvalue."""
    vectors: arb_mat
    """Holds an orthogonal matrix in which each cluster's columns span that cluster's invariant subspace.
    So a column holds a unit eigenvector if it is alone in its cluster, and need not otherwise."""
    clusters: tuple[tuple[int, ...], ...]
    """A partition of the components into runs. One that is alone has a simple eigenvalue."""
    vector_bounds: list[arb]
    """For each component: how far the midpoints of its cluster's columns are from the true ones, in the
    2-norm. This also bounds the sine of the largest angle between the two subspaces."""

    def meets(self, digits: int) -> bool:
        """Whether values are within 10**-digits·‖A‖₂, and vectors within 10**-digits."""
        norm = max(value.abs_lower() for value in self.values)
        return all(value.rad() * 10**digits <= norm for value in self.values) and all(
            bound * 10**digits <= 1 for bound in self.vector_bounds
        )


def check_size(p: int, digits: int) -> None:
    """Refuse work that would take hours or exhaust memory."""
    if p > MAX_SIZE or p * p * digits > MAX_TOTAL_DIGITS:
        raise ValueError(
            f"{p:,} columns at {digits:,} digits is too large for high precision: the limits are "
            f"{MAX_SIZE:,} columns and columns² × digits ≤ {MAX_TOTAL_DIGITS:,}"
        )


def eigenballs(A: fmpq_mat, digits: int = 50) -> EigenBalls:
    """Enclose the eigenpairs of a symmetric matrix, to 10**-digits·‖A‖₂ and vectors to 10**-digits.

    >>> balls = eigenballs(fmpq_mat([[2, 1, 1], [1, 2, 1], [1, 1, 2]]))
    >>> balls.clusters, balls.values[0].contains(4)
    (((0,), (1, 2)), True)
    """
    if A.transpose() != A:
        raise ValueError("the matrix is not symmetric")
    bits = bits_for(digits) + 4
    with working_precision(2 * bits + 128):
        for values, X in candidates(A, bits):
            balls = enclose(A, values, X, digits)
            if balls and balls.meets(digits):
                return balls
    raise ArithmeticError(f"the eigenpairs could not be certified to {digits} digits")


def enclose(A: fmpq_mat, values: list[arb], X: arb_mat, digits: int) -> EigenBalls | None:
    """What can be proved of any exact, decreasing `values` and any exact square X; None if nothing.

    Let ρ = √2‖AX − XΛ‖/σ_min(X). The k-th eigenvalue is within ρ of values[k] (Kahan, 1967). If a cluster
    is g from the other values, its subspace is within a sine of ρ/(√2(g − ρ)) (Davis and Kahan, 1970), and
    an orthonormal basis moves by at most √2 times that sine.
    """
    defect = orthogonality_defect(X)
    if not defect < 1:
        return None
    residual = frobenius_bound(arb_mat(A) * X - X * diagonal(values))
    radius = (residual * (2 / (1 - defect)).sqrt()).upper()

    clusters = find_clusters(values, digits)
    bounds = []
    for cluster in clusters:
        edges = [k for k in (cluster[0], cluster[-1] + 1) if 0 < k < len(values)]
        gaps = [values[k - 1] - values[k] - radius for k in edges]
        if not all(gap > radius for gap in gaps):
            return None
        turn = max(((radius / gap).upper() for gap in gaps), default=0)
        bounds += [(defect + turn).upper()] * len(cluster)

    # Centring on zero spares a singular covariance matrix its tiny negative eigenvalues.
    balls = [value + arb(0, radius) if abs(value) > radius else arb(0, 2 * radius) for value in values]
    return EigenBalls(balls, widened(X, bounds), clusters, bounds)


def find_clusters(values: list[arb], digits: int) -> tuple[tuple[int, ...], ...]:
    """Split decreasing values wherever a gap exceeds 10**-digits of the largest magnitude."""
    least = max(abs(value) for value in values) / 10**digits
    cuts = [k for k in range(1, len(values)) if values[k - 1] - values[k] > least]
    return tuple(tuple(range(start, stop)) for start, stop in pairwise([0, *cuts, len(values)]))
