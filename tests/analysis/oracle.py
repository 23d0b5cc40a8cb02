"""Expected values from the remaining rows at 50 digits, by no code that the analysis uses."""

from itertools import pairwise

import mpmath
import numpy as np

from numeric import precise


def eigenpairs(X, deleted=(), standardize=False):
    """Eigenvalues as mpf, and vectors as the columns of an mpmath matrix; None if a column is constant."""
    if not standardize:
        found = precise.deletion(X, list(deleted))
        return found.values, found.vectors
    S = precise.ExactData(X).covariance(list(deleted)).tolist()
    if any(S[j][j] == 0 for j in range(len(S))):
        return None
    with mpmath.workdps(60):
        S = [[mpmath.mpf(int(cell.p)) / int(cell.q) for cell in row] for row in S]
        R = [[cell / mpmath.sqrt(S[i][i] * S[j][j]) for j, cell in enumerate(row)] for i, row in enumerate(S)]
    found = precise.eigh(R)
    return found.values, found.vectors


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def overlaps(before, after):
    """Row k holds the deleted k-th vector along the full vectors, each entry to full relative accuracy."""
    with mpmath.workdps(60):
        return floats(after[1].T * before[1])


def angles(overlap):
    return np.arctan2(np.linalg.norm(overlap - np.diag(overlap.diagonal()), axis=1), abs(overlap.diagonal()))


def subspace_angle(overlap, leading):
    sine = np.linalg.norm(overlap[:leading, leading:], 2)
    return np.arctan2(sine, np.linalg.norm(overlap[:leading, :leading], -2))


def separations(pairs, root=True):
    """The distance from each singular value (or eigenvalue) to the next, as a share of the largest."""
    with mpmath.workdps(60):
        values = [mpmath.sqrt(max(value, 0)) if root else value for value in pairs[0]]
        gaps = [float((a - b) / (values[0] or 1)) for a, b in pairwise(values)]
    return np.array([*gaps, 1])


def gaps(pairs, root=True):
    below = separations(pairs, root)
    return np.minimum(below, np.append(1, below[:-1]))


def within_bounds(values, bounds, exact):
    with mpmath.workdps(60):
        slack = mpmath.mpf(10) ** -48 * exact[0]
        return all(
            abs(mpmath.mpf(v) - e) <= b + slack for v, b, e in zip(values, bounds, exact, strict=False)
        )
