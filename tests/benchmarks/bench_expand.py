"""`expand` on a symbolic 4 × 4, beside Pymablock. Each run is a new process, timed after its imports."""

import subprocess
import sys
import time
from random import Random

import sympy

from tests.benchmarks.timing import report

SIZE, ORDER = 4, 6


def symmetric(name):
    return sympy.Matrix(SIZE, SIZE, lambda i, j: sympy.Symbol(f"{name}{min(i, j)}{max(i, j)}", real=True))


def ours(S, terms):
    from derive import expand

    return lambda: expand(S, terms, ORDER, 0).gamma[ORDER]


def ours_in_full(S, terms):
    from derive import expand

    def work():
        series = expand(S, terms, ORDER, 0)
        return [*series.psi, *series.gamma][-1]

    return work


def pymablock(S, terms, finish=lambda gamma: gamma):
    from pymablock import block_diagonalize

    def work():
        series = {(power,): term for power, term in enumerate([S, *terms])}
        effective = block_diagonalize(series, subspace_indices=[0] + [1] * (SIZE - 1))[0]
        return finish(effective[0, 0, ORDER][0, 0])

    return work


def pymablock_expanded(S, terms):
    """With the gaps kept whole, as ours are. A plain `expand` multiplies them out and takes longer."""

    def finish(gamma):
        gaps = {power.base: sympy.Dummy() for power in gamma.atoms(sympy.Pow) if power.exp.is_negative}
        return gamma.xreplace(gaps).expand().xreplace({dummy: gap for gap, dummy in gaps.items()})

    return pymablock(S, terms, finish)


def run(who, names):
    """Print the time, and the result's exact value at a random point."""
    S, terms = sympy.diag(*sympy.symbols(f"l:{SIZE}", real=True)), [symmetric(name) for name in names]
    work = globals()[who](S, terms)
    start = time.perf_counter()
    gamma = work()
    seconds = time.perf_counter() - start
    symbols = sorted(sympy.Matrix([S, *terms]).free_symbols, key=str)
    point = dict(
        zip(symbols, map(sympy.Integer, Random(0).sample(range(1, 10**6), len(symbols))), strict=True)
    )
    print(seconds, gamma.xreplace(point))


def cold(who, names, repeats):
    command = [sys.executable, "-m", __spec__.name, who.__name__, names]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(repeats)]
    return min(float(seconds) for seconds, _ in runs), runs[0][1]


if __name__ == "__main__":
    if sys.argv[1:]:
        run(*sys.argv[1:])
    else:
        for names in "M", "MN":
            results = [cold(who, names, 3) for who in (ours, ours_in_full)]
            results += [cold(who, names, 1) for who in (pymablock_expanded, pymablock)]
            times, values = zip(*results, strict=True)
            assert len(set(values)) == 1, "the results differ"
            peers = {"Pymablock's γ₆": times[2], "the same, not expanded,": times[3]}
            case = f"`expand`, symbolic 4 × 4 with {' and '.join(names)}"
            report(f"{case}: γ₆", times[0], **peers)
            report(f"{case}: every γ and ψ through order 6", times[1], **peers)
