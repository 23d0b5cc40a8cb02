"""What the benchmarks share: timers and a row of the report."""

import subprocess
import time


def best_time(work, repeats=3):
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*line, repeats=3, status=0):
    """The best time of a whole process, which must exit with this status."""

    def run():
        ended = subprocess.run(line, capture_output=True)
        assert ended.returncode == status, ended.stderr

    return best_time(run, repeats)


def report(work, seconds, **peers):
    """Print our time, and each peer's with how many times longer it takes."""
    beside = "; ".join(f"{name} {peer:.3g} s ({peer / seconds:.3g}×)" for name, peer in peers.items())
    print(f"| {work} | {seconds:.3g} s | {beside} |", flush=True)
