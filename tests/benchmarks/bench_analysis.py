"""What the analyst asks for beyond the eigenvalues, beside the plain NumPy that would do it."""

import itertools
from math import comb

import numpy as np

import numeric
from tests.benchmarks.timing import best_time, report

SAMPLE = 200


def rotated(n, p):
    rng = np.random.default_rng(n + p)
    return rng.normal(size=(n, p)) / np.sqrt(np.arange(1, p + 1)) @ np.linalg.qr(rng.normal(size=(p, p)))[0]


def stacked(solver, X, subsets, count):
    """The time that `solver` would take on `count` downdated matrices, from a sample of them."""
    centred = X - X.mean(axis=0)
    scatter, rows = centred.T @ centred, centred[np.array(subsets)]

    def work():
        sums = rows.sum(axis=1, keepdims=True)
        solver(scatter - rows.mT @ rows - sums.mT @ sums / (len(X) - rows.shape[1]))

    return best_time(work) * count / len(subsets)


def single_rows(n, p):
    X, size = rotated(n, p), f"{n:,} × {p}"
    report(f"influence, {size}", best_time(lambda: numeric.influence(X), 5))
    eigh = stacked(np.linalg.eigh, X, [[row] for row in range(SAMPLE)], n)
    result = numeric.influence(X)
    report("then the top 10 rows", best_time(lambda: result.table(10), 1))
    report("then all angles", best_time(lambda: result.angles, 1), **{"stacked eigh": eigh})
    report("then the jackknife", best_time(result.jackknife, 1), **{"stacked eigh": eigh})


def approximation(n, p):
    X = rotated(n, p)
    peer = {"stacked eigvalsh": stacked(np.linalg.eigvalsh, X, [[row] for row in range(SAMPLE)], n)}
    for name in "values", "error_bound":
        seconds = best_time(lambda name=name: getattr(numeric.approximate(X, "q(1)"), name), 2)
        report(f"q(1), {name}, {n:,} × {p}", seconds, **peer)


def given_subsets(n, p, size, count):
    X, rng = rotated(n, p), np.random.default_rng(0)
    subsets = np.array([rng.choice(n, size, replace=False) for _ in range(count)])
    seconds = best_time(lambda: numeric.influence(X, subsets), 2)
    peer = stacked(np.linalg.eigvalsh, X, subsets[:SAMPLE], count)
    report(f"{count:,} subsets of {size}, {n:,} × {p}", seconds, **{"stacked eigvalsh": peer})


def sweep(n, p, size):
    X, count = rotated(n, p), comb(n, size)
    sample = list(itertools.islice(itertools.combinations(range(n), size), 10 * SAMPLE))
    seconds = best_time(lambda: numeric.most_influential(X, size, 10), 1)
    peer = stacked(np.linalg.eigvalsh, X, sample, count)
    report(f"best of {count:,} subsets of {size}, {n:,} × {p}", seconds, **{"stacked eigvalsh": peer})


def masking(n, p):
    X = rotated(n, p)
    peer = stacked(np.linalg.eigvalsh, X, [[row] for row in range(SAMPLE)], sum(range(n - n // 4, n)))
    report(f"masking, {n:,} × {p}", best_time(lambda: numeric.masking(X), 1), **{"stacked eigvalsh": peer})


def correlation(n, p):
    X = rotated(n, p)
    refit = best_time(lambda: np.linalg.eigvalsh(np.corrcoef(np.delete(X, 0, axis=0).T)))
    seconds = best_time(lambda: numeric.influence(X, standardize=True), 1)
    report(f"standardize, {n:,} × {p}", seconds, refits=n * refit)


if __name__ == "__main__":
    for shape in (100_000, 10), (20_000, 50), (4_000, 200):
        single_rows(*shape)
    for shape in (100_000, 10), (20_000, 200):
        approximation(*shape)
    for shape in (20_000, 50, 2), (300, 50, 2), (5_000, 20, 20):
        given_subsets(*shape, count=20_000)
    for shape in (3_000, 10, 2), (200, 10, 3), (300, 50, 2):
        sweep(*shape)
    masking(5_000, 10)
    correlation(20_000, 20)
