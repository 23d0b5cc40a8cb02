"""Sweeps over subsets, on every kind of executor, and the search for masking."""

import io
import itertools
import multiprocessing
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numeric
from numeric import progress
from numeric.analysis import sweep
from numeric.analysis.combinations import combinations
from numeric.analysis.pruning import largest_change

X = np.random.default_rng(0).standard_t(4, (40, 4)) * [3, 2, 1.9, 0.1]


def spectrum(rows, components=None, ddof=0, standardize=False):
    matrix = np.corrcoef(rows.T) if standardize else np.cov(rows.T, ddof=ddof)
    return np.linalg.eigvalsh(matrix)[::-1][:components]


@pytest.mark.parametrize(("n", "size"), [(7, 1), (7, 3), (9, 7), (70, 68)])
def test_ranks_follow_dictionary_order(n, size):
    expected = list(itertools.combinations(range(n), size))
    assert_array_equal(combinations(n, size, np.arange(len(expected))), expected)


@pytest.mark.parametrize("options", [{}, {"components": 1}, {"ddof": 1}, {"standardize": True}])
@pytest.mark.parametrize(("n", "size", "keep"), [(40, 1, 5), (40, 2, 30), (20, 3, 400), (6, 2, 99)])
def test_sweeps_against_refits(options, n, size, keep):
    full, subsets = spectrum(X[:n], **options), list(itertools.combinations(range(n), size))
    scores = [abs(full - spectrum(np.delete(X[:n], rows, axis=0), **options)).sum() for rows in subsets]
    best = np.argsort(scores)[::-1][:keep]
    result = numeric.most_influential(X[:n], size, keep, **options)
    assert list(result.subsets) == [subsets[i] for i in best]
    assert_allclose(result.scores, np.take(scores, best) / full.sum(), rtol=1e-6)


def test_subsets_without_a_correlation_come_last():
    result = numeric.most_influential(np.column_stack([X[:8], np.arange(8) == 0]), 2, 28, standardize=True)
    assert np.isnan(result.scores).tolist() == [False] * 21 + [True] * 7
    assert result.notes[0].startswith("Deleting rows 1, 2 leaves column V5 constant")


@contextmanager
def local_dask():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client.get_executor()


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("start", [ThreadPoolExecutor, processes, local_dask])
def test_every_executor_gives_the_same_result(start):
    twice = np.vstack([X[:20], X[:20]])  # so that many scores are equal
    with start() as executor:
        result = numeric.most_influential(twice, 3, 25, executor)
    alone = numeric.most_influential(twice, 3, 25)
    assert list(result.subsets) == list(alone.subsets)
    assert_array_equal(result.eigenvalues, alone.eigenvalues)


class Idle(Executor):
    """Fails the first task, and never starts the others."""

    def __init__(self):
        self.futures = []

    def submit(self, task, *arguments):
        self.futures.append(Future())
        if len(self.futures) == 1:
            self.futures[0].set_exception(OSError("a worker died"))
        return self.futures[-1]


def test_few_tasks_are_in_flight_and_a_failure_cancels_them():
    executor, many = Idle(), np.random.default_rng(0).normal(size=(5000, 2))
    with pytest.raises(OSError, match="a worker died"):
        numeric.most_influential(many, 3, 5, executor, limit=10**11)
    assert len(executor.futures) == sweep.TASKS_IN_FLIGHT
    assert all(future.cancelled() for future in executor.futures[1:])


@pytest.mark.parametrize(
    ("n", "arguments", "message"),
    [
        (1000, (3, 5), "166,167,000 subsets of 3, and the limit is 100,000,000"),
        (10**6, (500_000, 5), "about 1e301027 subsets"),
        (10, (9, 5), "size must be a whole number from 1 to 8"),
        (10, (2, 0), "keep"),
        (10, (2, 5, "threads"), "executor"),
        (2, (1, 1), "fewer than two rows"),
    ],
)
def test_refusals(n, arguments, message):
    with pytest.raises(ValueError, match=message):
        numeric.most_influential(np.zeros((n, 1)), *arguments)


@pytest.mark.parametrize("options", [{}, {"ddof": 1}, {"standardize": True}])
def test_masking_against_refits(options):
    found, kept = numeric.masking(X, **options), list(range(40))
    assert len(found.path) == 10
    for row, change in zip(found.path, found.changes, strict=True):
        before = spectrum(X[kept], **options)[0]
        changes = [
            1 - spectrum(np.delete(X[kept], i, axis=0), **options)[0] / before for i in range(len(kept))
        ]
        best = np.argmax(np.abs(changes))
        assert kept.pop(best) == row
        assert_allclose(change, changes[best])


def test_masking_finds_a_cluster_that_no_single_deletion_shows():
    hidden = X + np.outer(np.arange(40) < 6, [200, 0, 0, 0])
    assert numeric.influence(hidden).scores.max() < 0.2
    assert sorted(numeric.masking(hidden).rows) == list(range(6))


def test_masking_stops_when_no_row_can_go():
    assert numeric.masking([[0], [0], [0], [0], [7]], steps=3).path.tolist() == [4]
    assert numeric.masking(np.eye(4), standardize=True).path.size == 0


@pytest.mark.parametrize(
    ("work", "title"),
    [
        (lambda: numeric.most_influential(X, 3, 5), "Trying subsets"),
        (lambda: numeric.masking(X), "Searching for masking"),
        (lambda: numeric.influence(X, [[0], [1, 2]]).angles, "Turning components"),
        (lambda: numeric.influence(X, [[0], [1, 2]], standardize=True), "Deleting rows"),
        (lambda: numeric.influence(np.vstack([X, X[0] * 1e12]), [[len(X)], [0, len(X)]]), "Refitting"),
    ],
)
@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal(monkeypatch, work, title, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    work()
    assert (title in screen.getvalue()) == terminal


@pytest.mark.parametrize("spectrum", [[9, 4, 2, 1, 0.5], [1, 1, 1, 0.99, 0], [1, 1e-4, 1e-9, 0, 0], [2]])
@pytest.mark.parametrize("count", [1, 3, 7])
@pytest.mark.parametrize("n", [6, 40, 5000])
def test_no_subset_passes_the_ceiling_that_prunes_a_sweep(spectrum, count, n):
    poles, growth = np.array(spectrum, dtype=float), n / (n - 2)
    factor = np.random.default_rng(n).standard_t(4, (2000, 2, len(poles))) * np.sqrt(poles / n)
    deleted = np.linalg.eigvalsh(np.diag(poles) - factor.mT @ factor)[:, ::-1]
    changes = abs(growth * deleted - poles)[:, :count].sum(axis=1)
    ceilings = largest_change(poles, count, growth, factor)
    # The ceiling is often attained, and each of eigvalsh's values is off by a few roundings of the norm.
    rounding = 4 * len(poles) * np.spacing(growth * abs(deleted).max(axis=1) + poles[0])
    assert (changes <= ceilings + rounding).all()
    if n == 5000 and spectrum[0] == 9:
        assert np.median(ceilings / changes) < 1.01
