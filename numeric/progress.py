"""A progress bar for long work, on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

QUIET_SECONDS = 1.0

_showing = Lock()  # Work inside other work shows no bar of its own.


@contextmanager
def progress(total: int, description: str) -> Iterator[Callable[[int], None]]:
    """Yield `advance(count)`. The bar appears on standard error once the work has taken a second.

    >>> with progress(10, "Deleting rows") as advance:
    ...     advance(10)
    """
    if not (sys.stderr and sys.stderr.isatty() and _showing.acquire(blocking=False)):
        yield lambda count: None
        return
    started, done, show = time.monotonic(), 0, None
    with ExitStack() as stack:
        stack.callback(_showing.release)

        def advance(count: int) -> None:
            nonlocal done, show
            done += count
            if show is None and done < total and time.monotonic() - started >= QUIET_SECONDS:
                show = _open_bar(stack, total, description)
            if show is not None:
                show(done)

        yield advance


def _open_bar(stack: ExitStack, total: int, description: str) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
    task = bar.add_task(description, total=total)
    return lambda done: bar.update(task, completed=done)
