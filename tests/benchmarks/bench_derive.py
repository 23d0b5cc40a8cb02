"""The series for symbolic p, beside Pymablock. Each run is a new process, timed after its imports."""

import subprocess
import sys
import time

from tests.benchmarks.timing import report


def ours(order):
    from derive import gamma

    return lambda: gamma(order).expr


def pymablock(order):
    import sympy
    from pymablock import block_diagonalize
    from pymablock.series import BlockSeries, zero

    p = sympy.Symbol("p", integer=True, positive=True)
    sizes, R = (1, p), sympy.MatrixSymbol("R", p, p)
    blocks = {(i, i, 0): sympy.MatrixSymbol(f"S{i}", sizes[i], sizes[i]) for i in range(2)}
    for power, name in enumerate("MN", start=1):
        for i, j in (0, 0), (0, 1), (1, 1):
            blocks[i, j, power] = sympy.MatrixSymbol(f"{name}{i}{j}", sizes[i], sizes[j])
        blocks[1, 0, power] = sympy.Adjoint(blocks[0, 1, power])

    def solve_sylvester(right_side, index):
        if right_side is zero:
            return zero
        return -right_side * R if index[0] == 0 else R * right_side

    def work():
        series = BlockSeries(data=blocks, shape=(2, 2), n_infinite=1)
        return block_diagonalize(series, solve_sylvester=solve_sylvester)[0][0, 0, order]

    return work


def cold(who, order, repeats=3):
    command = [sys.executable, "-m", __spec__.name, who, str(order)]
    return min(float(subprocess.check_output(command)) for _ in range(repeats))


if __name__ == "__main__":
    if sys.argv[1:]:
        work = {"ours": ours, "pymablock": pymablock}[sys.argv[1]](int(sys.argv[2]))
        start = time.perf_counter()
        work()
        print(time.perf_counter() - start)
    else:
        peer = {"Pymablock's γ₆": cold("pymablock", 6, repeats=2)}
        report("γ₆ with `.expr`", cold("ours", 6), **peer)
        report("γ₁₂ with `.expr`", cold("ours", 12), **peer)
