"""Every deletion's eigenvalues with bounds, fit included, beside eigvalsh, dlaed4 and a plain fit."""

import ctypes
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numba
import numpy as np
from numba.extending import get_cython_function_address
from threadpoolctl import threadpool_limits

import numeric
from numeric.downdate import Fit
from tests.benchmarks.timing import best_time, report

SIZES = [(100_000, 10), (50_000, 50), (20_000, 200)]
_DLAED4 = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 8)(
    get_cython_function_address("scipy.linalg.cython_lapack", "dlaed4")
)


def make(kind, n, p):
    rng = np.random.default_rng(n + p)
    X = rng.standard_normal((n, p))
    if kind == "heavy-tailed":
        X /= np.sqrt(rng.chisquare(3, (n, 1)) / 3)
    if kind != "flat":
        X /= np.sqrt(np.arange(1, p + 1))
    if kind == "graded":
        X *= np.geomspace(1, 1e-7, p)
    if kind == "rank-deficient":
        X[:, -max(p // 5, 1) :] = 0
    return X @ np.linalg.qr(rng.standard_normal((p, p)))[0] if p <= n else X


def ours(X, components=None, subsets=None):
    result = numeric.influence(X, subsets, components)
    return result.eigenvalues, result.error_bound


def plain_fit(X):
    centred = X - X.mean(axis=0)
    eigenvalues, vectors = np.linalg.eigh(centred.T @ centred / len(X))
    return eigenvalues, centred @ vectors


def with_eigvalsh(eigenvalues, scores, eps):
    return (1 + eps) * np.linalg.eigvalsh(np.diag(eigenvalues) - eps * scores[:, :, None] * scores[:, None])


@numba.njit
def with_dlaed4(eigenvalues, scores, eps):
    """LAPACK solves D + ρzzᵀ with D increasing and z of unit length, so D = −Λ."""
    rows, p = scores.shape
    poles, found, work = -eigenvalues[::-1], np.empty((rows, p)), np.empty(p)
    size, index, info = np.full(1, p, np.int32), np.empty(1, np.int32), np.empty(1, np.int32)
    rho, root = np.empty(1), np.empty(1)
    for row in range(rows):
        length = np.sqrt(np.sum(scores[row] ** 2))
        z = scores[row, ::-1] / length
        rho[0] = eps * length**2
        for k in range(p):
            index[0] = k + 1
            _DLAED4(
                size.ctypes,
                index.ctypes,
                poles.ctypes,
                z.ctypes,
                work.ctypes,
                rho.ctypes,
                root.ctypes,
                info.ctypes,
            )
            found[row, p - 1 - k] = -(1 + eps) * root[0]
    return found


def peers(X, values):
    """The peers' times for all rows, scaled from a sample on which they must agree with `values`."""
    n, p = X.shape
    times = {"plain fit": best_time(partial(plain_fit, X), 5)}
    eigenvalues, scores = plain_fit(X)
    for name, peer, sample in ("eigvalsh", with_eigvalsh, 2 * 10**6), ("dlaed4", with_dlaed4, 10**7):
        sample = min(sample // p**2, n)
        work = partial(peer, eigenvalues, scores[:sample], 1 / (n - 1))
        np.testing.assert_allclose(work()[:, ::-1], values[:sample], rtol=1e-8, atol=1e-13)
        times[name] = times["plain fit"] + best_time(work) * n / sample
    return times


def working_memory(X, components=None):
    """The peak beyond the results, over the size of the input."""
    tracemalloc.start()
    values, bounds = ours(X, components)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - values.nbytes - bounds.nbytes) / X.nbytes


def main():
    for n, p in SIZES:
        for kind in "1/j", "heavy-tailed", "flat":
            X = make(kind, n, p)
            seconds = best_time(partial(ours, X), 5 if kind == "1/j" else 2)
            times = peers(X, ours(X)[0])
            report(f"{n:,} × {p}, {kind}: {seconds / times['plain fit']:.1f} plain fits", seconds, **times)
        X = make("1/j", n, p)
        with threadpool_limits(1):  # dlaed4's loop has one thread, whatever BLAS has.
            report(f"{n:,} × {p}, 1/j, one thread", best_time(partial(ours, X), 5), **peers(X, ours(X)[0]))
        full = {"full rank": best_time(partial(ours, X))}
        for kind in "rank-deficient", "graded":
            report(f"{n:,} × {p}, {kind}", best_time(partial(ours, make(kind, n, p)), 2), **full)
        report(
            f"{n:,} × {p}, top 3", best_time(partial(ours, X, 3)), **{"our fit": best_time(partial(Fit, X))}
        )

    for n, p in (300, 30), (1_000, 200), (5_000, 1_000):
        X = make("1/j", n, p)
        with threadpool_limits(1):
            report(f"{n:,} × {p:,}, 1/j, one thread", best_time(partial(ours, X), 2), **peers(X, ours(X)[0]))

    X = make("flat", 500, 5_000)
    refits = 500 * best_time(lambda: np.linalg.eigvalsh((Y := X[1:] - X[1:].mean(axis=0)) @ Y.T))
    report("500 × 5,000, flat", best_time(partial(ours, X), 1), **{"refits by the Gram matrix": refits})

    X = make("1/j", 1_000, 10)
    pairs = np.column_stack(np.triu_indices(len(X), 1))
    for components in 1, 10:
        report(
            f"all pairs of 1,000 × 10, top {components}", best_time(partial(ours, X, components, pairs), 1)
        )

    with tempfile.TemporaryDirectory() as folder:
        for n in 100_000, 1_000_000:
            np.save(path := Path(folder, f"{n}.npy"), make("1/j", n, 50))
            X = np.load(path, mmap_mode="r")
            work = f"{n:,} × 50, memory-mapped, working memory {working_memory(X):.2f} × input"
            report(work, best_time(partial(ours, X), 2), **{"plain fit": best_time(partial(plain_fit, X), 2)})
    for X in make("1/j", 200_000, 50).astype(np.float32), make("flat", 200, 20_000):
        work = f"{len(X):,} × {X.shape[1]:,}, {X.dtype}, top 3, memory {working_memory(X, 3):.2f} × input"
        report(work, best_time(partial(ours, X, 3), 1))


if __name__ == "__main__":
    main()
