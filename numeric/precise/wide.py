"""More columns than rows: eigenpairs of YᵀY from those of the small matrix YYᵀ."""

import numpy as np
from flint import arb, arb_mat, fmpq_mat

from numeric.precise.balls import (
    bits_for,
    diagonal,
    frobenius_bound,
    orthogonality_defect,
    widened,
    working_precision,
)
from numeric.precise.enclosure import EigenBalls, eigenballs, find_clusters


def wide_eigenballs(rows: fmpq_mat, divisor: int, digits: int) -> EigenBalls:
    """`eigenballs` of the covariance of n rows of p > n columns."""
    n, p = rows.nrows(), rows.ncols()
    Y = rows - fmpq_mat([[1]] * n) * (fmpq_mat([[1] * n]) * rows / n)
    gram = Y * Y.transpose() / divisor
    # Dividing by the root of an eigenvalue costs up to half of the digits, and the complement up to n bits.
    inner_digits = 3 * digits // 2 + n // 3 + 20
    small = eigenballs(gram, inner_digits)
    with working_precision(bits_for(inner_digits) + 64):
        values = small.values + [arb(0)] * (p - n)
        # Centring makes the Gram matrix singular, so the last cluster takes in one of its values at least.
        clusters = find_clusters([value.mid() for value in values], digits)
        rank = clusters[-1][0]
        if not rank:
            return EigenBalls(values, diagonal([1] * p), clusters, [arb(0)] * p)
        U = arb_mat([row[:rank] for row in small.vectors.tolist()])
        V = arb_mat(Y.transpose()) * (U * diagonal([(divisor * value).rsqrt() for value in values[:rank]]))
        # V holds bases of the right subspaces; within a cluster they are not quite orthonormal.
        V = widened(V, [orthogonality_defect(V)] * rank)
        rest = _complement(V)
        vectors = arb_mat([left + right for left, right in zip(V.tolist(), rest.tolist(), strict=True)])
        balls = EigenBalls(values, vectors, clusters, [frobenius_bound(vectors - vectors.mid())] * p)
        if not balls.meets(digits):
            raise ArithmeticError(f"the eigenpairs could not be certified to {digits} digits")
    return balls


def _complement(V: arb_mat) -> arb_mat:
    """Complete orthonormal columns V to an orthogonal matrix.

    With E the first columns of the identity, each with any sign, and W = V + E, the matrix I − W(WᵀE)⁻¹Wᵀ
    is orthogonal and takes E to −V. Its other columns are the answer.
    """
    p, rank = V.nrows(), V.ncols()
    rows = V.tolist()
    head = arb_mat(rows[:rank])
    signs = diagonal(_safe_signs(head))
    W = arb_mat((head + signs).tolist() + rows[rank:])
    rest = -W * ((head + signs).transpose() * signs).solve(arb_mat(rows[rank:]).transpose())
    for k in range(p - rank):
        rest[rank + k, k] += 1
    return rest


def _safe_signs(head: arb_mat) -> list[int]:
    """Signs that, added to the diagonal, make every pivot of Gaussian elimination at least 1 in size."""
    remainder, signs = np.array(head.tolist(), dtype=float), []
    while remainder.size:
        signs.append(1 if remainder[0, 0] >= 0 else -1)
        pivot = remainder[0, 0] + signs[-1]
        remainder = remainder[1:, 1:] - np.outer(remainder[1:, 0], remainder[0, 1:]) / pivot
    return signs
