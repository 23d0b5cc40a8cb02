"""High-precision eigenpairs, beside mpmath and python-flint at the same number of digits."""

import mpmath
import numpy as np
from flint import acb_mat

from numeric import precise
from tests.benchmarks.timing import best_time, report


def compare(A, digits):
    slow = len(A) > 10
    with precise.working_precision(precise.bits_for(digits)):
        peers = {
            "mpmath.eigsy": best_time(lambda: mpmath.eigsy(mpmath.matrix(A)), 1 if slow else 20),
            "acb_mat.eig": best_time(lambda: acb_mat(A.tolist()).eig(right=True), 5 if slow else 20),
        }
    ours = best_time(lambda: precise.eigh(A, digits), 5 if slow else 20)
    report(f"precise.eigh, p = {len(A)}, {digits} digits", ours, **peers)


def main():
    rng = np.random.default_rng(2025)

    def symmetric(p):
        A = rng.normal(size=(p, p))
        return A + A.T

    for p, digits in (4, 50), (10, 50), (60, 50), (20, 1000):
        compare(symmetric(p), digits)
    A = symmetric(200)
    report("precise.eigh, p = 200, 50 digits", best_time(lambda: precise.eigh(A), 1))
    for n, p in (100_000, 10), (60, 402):
        X = rng.normal(size=(n, p))
        report(f"precise.deletion, {n:,} × {p}", best_time(lambda X=X: precise.deletion(X, [0]), 2))


if __name__ == "__main__":
    main()
