"""Large tables run in blocks on several threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import numeric
from numeric.parallel import side_by_side
from tests.downdate.oracle import escapes, exact_eigenvalues, gaussian

# Rows grow, so that every block of the first pass has a scale of its own.
X = gaussian(40_000, 16) * np.geomspace(1e-6, 1, 40_000)[:, None] * np.arange(1, 17)


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def three_threads():
    with threadpool_limits(3):
        yield


def test_bounds_hold_in_every_block_and_do_not_depend_on_the_threads():
    found = numeric.influence(X)
    rows = np.array([0, 16_384, 39_999])
    assert (
        escapes(exact_eigenvalues(X, rows[:, None]), found.eigenvalues[rows], found.error_bound[rows]) == []
    )
    with threadpool_limits(1):
        np.testing.assert_array_equal(numeric.influence(X).eigenvalues, found.eigenvalues)


def test_callers_on_several_threads_get_their_results_and_their_blas_back():
    before = blas_threads()
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda scale: numeric.influence(X * scale).eigenvalues / scale**2, [1, 2, 4]))
    np.testing.assert_allclose(results[1:], [results[0]] * 2, rtol=2e-8)
    assert blas_threads() == before


def test_an_error_in_a_block_reaches_the_caller_and_frees_the_threads():
    before = blas_threads()
    with pytest.raises(ValueError, match="normal range"):
        numeric.influence(np.vstack([X, np.full(16, 1e300)]))
    assert blas_threads() == before
    with side_by_side(lambda _: blas_threads(), range(9), columns=50) as seen:
        assert all(threads <= {1} for threads in seen)
