"""The contour projector against eigendecompositions, and against summing resolvents in mpmath."""

from functools import partial

import mpmath
import numpy as np

from numeric import projector
from tests.benchmarks.timing import best_time, report


def matrix_and_cut(p, gap=None):
    """A random symmetric matrix, and a cut midway between two eigenvalues or gap·‖A‖₂ from one."""
    A = np.random.default_rng(p).normal(size=(p, p))
    A += A.T
    values = np.linalg.eigvalsh(A)
    j = 3 * p // 4
    return A, values[j] + (gap * np.abs(values).max() if gap else (values[j + 1] - values[j]) / 2)


def by_eigh(A, cut):
    values, vectors = np.linalg.eigh(A)
    chosen = vectors[:, values > cut]
    return chosen @ chosen.T


def by_eigsy(A, cut):
    values, vectors = mpmath.eigsy(mpmath.matrix(A))
    chosen = vectors[:, sum(value < cut for value in values) :]
    return chosen * chosen.T


def high_precision(p=60, digits=50):
    A, cut = matrix_and_cut(p)
    with mpmath.workdps(digits):
        eigsy = best_time(partial(by_eigsy, A, cut), 1)
        node = best_time(lambda: mpmath.inverse(mpmath.matrix(A) - mpmath.eye(p) * (cut + 1j)), 1)
    # The peer gets the circle through the cut that is centred on the least eigenvalue, and shared solves.
    values = np.linalg.eigvalsh(A)
    ratios = (values[1:] - values[0]) / (cut - values[0])
    solves = int(digits / np.abs(np.log10(ratios)).min() / 2)
    report(
        f"projector, p = {p}, {digits} digits",
        best_time(partial(projector, A, above=cut, digits=digits)),
        **{"mpmath.eigsy": eigsy, "one mpmath resolvent": node, f"all {solves:,} resolvents": solves * node},
    )
    for gap in (1e-3, 1e-6, 1e-12):
        seconds = best_time(partial(projector, A, above=matrix_and_cut(p, gap)[1], digits=digits))
        report(f"projector, p = {p}, {digits} digits, gap {gap:g}", seconds, **{"mpmath.eigsy": eigsy})


def float64():
    for p, repeats in ((100, 30), (1000, 3)):
        for gap in (None, 1e-9):
            A, cut = matrix_and_cut(p, gap)
            report(
                f"projector, p = {p:,}, float64, {f'gap {gap:g}' if gap else 'cut midway'}",
                best_time(partial(projector, A, above=cut), repeats),
                **{"numpy.linalg.eigh": best_time(partial(by_eigh, A, cut), repeats)},
            )


if __name__ == "__main__":
    high_precision()
    float64()
