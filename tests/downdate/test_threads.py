"""Large tables run in blocks on several threads."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import numeric
from numeric.downdate import Fit
from numeric.parallel import side_by_side
from tests.downdate.oracle import escapes, exact_eigenvalues, gaussian

# Rows grow, so that every block of the first pass has a scale of its own.
X = gaussian(40_000, 16) * np.geomspace(1e-6, 1, 40_000)[:, None] * np.arange(1, 17)


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2):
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


def test_refits_run_on_the_calling_thread_where_an_interrupt_stops_them(monkeypatch):
    callers, without = [], Fit.without
    monkeypatch.setattr(Fit, "without", lambda *given: callers.append(current_thread()) or without(*given))
    found = numeric.influence(
        np.vstack([X, np.full(16, 1e12)]), [[row, 40_000][: 1 + (row % 9_999 == 0)] for row in range(20_000)]
    )
    assert callers == [current_thread()] * 3
    expected = np.linalg.eigvalsh(np.cov(np.delete(X, 19_998, axis=0).T, ddof=0))[::-1]
    np.testing.assert_allclose(found.eigenvalues[19_998], expected, rtol=1e-8)


@pytest.mark.parametrize("later", ["atexit.register(work)", "threading.Timer(0.2, work).start()"])
def test_a_call_works_after_the_main_script_has_ended(later):
    script = f"""
import atexit, threading, numpy, numeric, threadpoolctl
threadpoolctl.threadpool_limits(2)
work = lambda: print(len(numeric.influence(numpy.random.default_rng(0).random((40_000, 16))).eigenvalues))
work()
{later}
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (ended.stdout.split(), ended.stderr) == (["40000"] * 2, "")
