"""What the benchmarks share: a timer and a row of the report."""

import time


def best_time(work, repeats=3):
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(work, seconds, **peers):
    """Print our time, and each peer's with how many times longer it takes."""
    beside = "; ".join(f"{name} {peer:.3g} s ({peer / seconds:.3g}×)" for name, peer in peers.items())
    print(f"| {work} | {seconds:.3g} s | {beside} |", flush=True)
