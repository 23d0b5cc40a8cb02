"""Run the blocks of a large job side by side, on the threads that BLAS would otherwise use.

A block is too small for BLAS to share out well, and on a busy machine its threads then wait for each other
at every product, which can cost fifty times the work. NumPy releases the GIL, so whole blocks share well.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import copy_context
from functools import cache
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 8
"""Each holds a block's working memory, and more would mostly wait for the GIL."""
FEWEST_COLUMNS = 16
"""The steps on narrower blocks are too short to pay for passing the GIL."""


@contextmanager
def borrowed_threads(wanted: bool) -> Iterator[int]:
    """Hold BLAS to one thread, and yield how many it had.

    The limit is the whole process's, so only the main thread borrows; and not at exit, when no pool starts.
    """
    if not (wanted and current_thread() is main_thread() and main_thread().is_alive()):
        yield 1
        return
    threads = min((library["num_threads"] for library in _blas().info()), default=1)
    with _blas().limit(limits=1):
        yield min(threads, MOST_THREADS)


@contextmanager
def side_by_side(
    work: Callable[[Part], Result], parts: Sequence[Part], columns: int
) -> Iterator[Iterator[Result]]:
    """Yield `map(work, parts)`, in order, for parts of a table with so many columns.

    >>> with side_by_side(abs, [-1, 2, -3], columns=50) as results:
    ...     list(results)
    [1, 2, 3]
    """
    with borrowed_threads(len(parts) > 1 and columns >= FEWEST_COLUMNS) as threads:
        if threads == 1:
            yield map(work, parts)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            # The context carries NumPy's error state to the thread.
            submitted = (pool.submit(copy_context().run, work, part) for part in parts)
            with closing(in_order(submitted, 2 * threads + 1)) as results:
                yield results


def in_order(submitted: Iterable["Future[Result]"], in_flight: int) -> Generator[Result, None, None]:
    """The results, drawing on `submitted` only as room frees up. `Executor.map` would submit all at once."""
    pending: deque[Future[Result]] = deque()
    try:
        for future in submitted:
            pending.append(future)
            if len(pending) == in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
