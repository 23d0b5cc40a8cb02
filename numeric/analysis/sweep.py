"""`most_influential`: every subset of one size, in bounded memory and on any executor."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from math import comb, lgamma, log
from typing import Any

import numpy as np

from numeric.analysis.blocks import ranking, slices
from numeric.analysis.combinations import as_subsets, combinations
from numeric.analysis.models import Model, fit_model, influence_scores
from numeric.analysis.result import Influence
from numeric.arguments import Floats, Indices, check_integer
from numeric.parallel import in_order
from numeric.progress import progress
from numeric.reading import as_table

MAX_SUBSETS = 10**8
MAX_KEPT = 10**6
TASKS_IN_FLIGHT = 128
TASK_CELLS = 2**23
FIRST_TRIED = 200

Best = tuple[Floats, Indices]
"""Scores, and the ranks of their subsets in dictionary order."""


def most_influential(
    X: Any,
    size: int,
    keep: int = 10,
    executor: Executor | None = None,
    *,
    components: int | None = None,
    ddof: int = 0,
    standardize: bool = False,
    limit: int = MAX_SUBSETS,
) -> Influence:
    """Of all subsets of `size` rows, the `keep` with the most influence, largest first.

    With `components=1` that is the relative change in λ₁. More than `limit` subsets are refused.

    >>> import numeric
    >>> list(most_influential(numeric.soil(), size=2, keep=2).subsets)
    [(7, 8), (3, 8)]
    """
    data = as_table(X)
    n, p = data.values.shape
    if n < 3:
        raise ValueError(f"deleting any of {n} rows leaves fewer than two rows")
    size, keep = check_integer("size", size, 1, n - 2), check_integer("keep", keep, 1, MAX_KEPT)
    count = _count(n, size, check_integer("limit", limit, 1, 10**15))
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError("executor must be a concurrent.futures executor, such as client.get_executor()")
    model, keep = fit_model(data, components, ddof, standardize), min(keep, count)

    # The tasks do not depend on the executor, so neither does the result.
    length = max(min(count // TASKS_IN_FLIGHT, TASK_CELLS // p), n, 1000)
    stretches = ((start, min(start + length, count)) for start in range(0, count, length))
    task = partial(_best_of_stretch, model, n, size, keep, _floor(model, n, size, keep))
    best: Best = np.empty(0), np.empty(0, np.intp)
    with progress(count, "Trying subsets") as advance, closing(_run(task, stretches, executor)) as results:
        for found in results:
            best = _merge(best, found, keep)
            advance(length)
    result = Influence.of(data, model, as_subsets(combinations(n, size, best[1])))
    return result.take(ranking(result.scores, keep))


def _count(n: int, size: int, limit: int) -> int:
    digits = (lgamma(n + 1) - lgamma(size + 1) - lgamma(n - size + 1)) / log(10)
    if digits < 24 and comb(n, size) <= limit:
        return comb(n, size)
    count = f"{comb(n, size):,}" if digits < 24 else f"about 1e{digits:.0f}"
    raise ValueError(
        f"{n:,} rows have {count} subsets of {size:,}, and the limit is {limit:,}: "
        "take a smaller size, search for masking instead, or raise the limit"
    )


def _scores(model: Model, rows: Indices) -> Floats:
    return influence_scores(model.full, model.eigenvalues(as_subsets(rows))[0])


def _floor(model: Model, n: int, size: int, keep: int) -> float:
    """A score that `keep` subsets reach, found among the rows that matter most on their own."""
    few = next((m for m in range(size, n) if comb(m, size) >= max(keep, FIRST_TRIED)), None)
    if few is None or comb(few, size) > MAX_KEPT:
        return -np.inf
    alone = _scores(model, np.arange(n)[:, None])
    scores = _scores(model, ranking(alone, few)[combinations(few, size, np.arange(comb(few, size)))])
    return float(np.fmax(scores[ranking(scores, keep)[-1]], -np.inf))


def _best_of_stretch(model: Model, n: int, size: int, keep: int, floor: float, start: int, stop: int) -> Best:
    best: Best = np.empty(0), np.empty(0, np.intp)
    for part in slices(stop - start, size * len(model.axes.vectors)):
        ranks = start + np.arange(part.start, part.stop)
        rows = combinations(n, size, ranks)
        hopeful = model.contenders(rows, floor)
        if hopeful.size:
            best = _merge(best, (_scores(model, rows[hopeful]), ranks[hopeful]), keep)
    return best


def _merge(earlier: Best, later: Best, keep: int) -> Best:
    scores, ranks = (np.concatenate(pair) for pair in zip(earlier, later, strict=True))
    order = ranking(scores, keep)
    return scores[order], ranks[order]


def _run(
    task: Callable[[int, int], Best], stretches: Iterable[tuple[int, int]], executor: Executor | None
) -> Generator[Best, None, None]:
    if executor is None:
        return (task(*stretch) for stretch in stretches)
    return in_order((executor.submit(task, *stretch) for stretch in stretches), TASKS_IN_FLIGHT)
