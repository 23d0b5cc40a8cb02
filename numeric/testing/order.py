"""The order of an approximation, measured against the true answer as ε shrinks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal

import mpmath
import numpy as np
from flint import arb, fmpq

from numeric.arguments import check_integer
from numeric.precise import frobenius_bound, rational, symmetric_matrix
from numeric.precise.covariance import check_deleted
from numeric.reading import as_table
from numeric.testing.oracle import Oracle, show

_MATRIX_HALVINGS = 30
_DATA_HALVINGS = 12
_MOST_CELLS = 10**6
_ROUNDING_ALLOWANCE = 256


def assert_order(
    approximation: Callable[..., Any],
    order: int,
    *,
    matrices: Sequence[Any] | None = None,
    data: Any = None,
    deleted: Iterable[int] = (),
    ddof: int = 0,
    component: int = 0,
    of: Literal["eigenvalue", "eigenvector"] = "eigenvalue",
) -> None:
    """Assert that an approximation is right through ε**order: its error falls as ε**(order + 1) or faster.

    With `matrices=[S, M, N, ...]`, `approximation(eps)` is compared with S + εM + ε²N + ... for ε = 0.4,
    0.2, ... With `data`, `approximation(X, deleted)` gets 1, 2, 4, ... stacked copies of the data, which
    shrinks ε = r/(n − r) and changes none of S, M and N. Errors at the level of rounding are set aside, so a
    high order needs answers in fractions or mpmath numbers.

    >>> S, M = [[2, 0], [0, 1]], [[0, 1], [1, 0]]
    >>> assert_order(lambda eps: 2 + eps**2, 3, matrices=[S, M])
    """
    __tracebackhide__ = True
    order = check_integer("order", order, 0, 100)
    if of not in ("eigenvalue", "eigenvector"):
        raise ValueError(f"of must be 'eigenvalue' or 'eigenvector', not {of!r}")
    if (matrices is None) == (data is None):
        raise ValueError("give either matrices= or data=")
    steps = _copies(data, deleted) if matrices is None else _path(matrices, deleted)

    measured = []
    for eps, arguments, problem in steps:
        answer = approximation(*arguments)
        # Exact answers are treated as rounded at a level that the smallest ε does not reach.
        rounding = _unit_roundoff(answer) or fmpq(1, 2 ** (_MATRIX_HALVINGS * (order + 3)))
        oracle = Oracle(*problem, ddof, rounding)
        with oracle.precision():
            error = _error(oracle, answer, check_integer("component", component, 0, oracle.p - 1), of)
            if error > _ROUNDING_ALLOWANCE * oracle.rtol:
                measured.append((arb(eps), error, oracle))

    if len(measured) < 3:
        oracle.fail(
            f"the order of {of} {component} cannot be measured: its error is at the level of rounding",
            "use a larger perturbation, or return fractions or mpmath numbers",
        )
    last = measured[-3:]
    power = min(float((a[1] / b[1]).log() / (a[0] / b[0]).log()) for a, b in pairwise(last))
    if not power > order + 0.5:
        last[-1][2].fail(
            f"the error of {of} {component} falls as ε^{power:.2f}; order {order} needs ε^{order + 1}",
            *(f"at ε = {show(eps)} the relative error is {show(error)}" for eps, error, _ in last),
        )


Step = tuple[fmpq, tuple[Any, ...], tuple[Any, Any, Iterable[int]]]
"""ε, the arguments of the approximation, and the matrix, data and deleted rows of the true answer."""


def _path(matrices: Sequence[Any], deleted: Iterable[int]) -> Iterator[Step]:
    terms = [symmetric_matrix(matrix) for matrix in matrices]
    if len(terms) < 2 or len({term.nrows() for term in terms}) > 1:
        raise ValueError("matrices must be two or more of one size, such as [S, M, N]")
    for halvings in range(_MATRIX_HALVINGS):
        # Not a power of two, so that an mpmath answer fills its mantissa and shows its precision.
        step = 0.4 / 2**halvings
        eps = rational(step)
        matrix = sum((term * eps**power for power, term in enumerate(terms[1:], 1)), terms[0])
        yield eps, (step,), (matrix, None, deleted)


def _copies(data: Any, deleted: Iterable[int]) -> Iterator[Step]:
    # The approximation gets floats, so the true answer is that of the same floats.
    X = as_table(data).values
    rows = check_deleted(deleted, len(X))
    if not rows:
        raise ValueError("deleted must name at least one row")
    for halvings in range(_DATA_HALVINGS + 1):
        if halvings > 2 and X.size << halvings > _MOST_CELLS:
            return
        stack = np.tile(X, (2**halvings, 1))
        yield fmpq(len(rows), len(stack) - len(rows)), (stack.copy(), list(rows)), (None, stack, rows)


def _unit_roundoff(answer: Any) -> fmpq:
    """That of the answer's type; 0 if it is exact."""
    if isinstance(answer, mpmath.mpf):
        return fmpq(1, 2 ** max(mpmath.mp.prec, answer.bc))
    if isinstance(answer, float | np.floating):
        return fmpq(1, 2 ** (np.finfo(type(answer)).nmant + 1))
    if isinstance(answer, list | tuple | mpmath.matrix) or np.ndim(answer):
        return min(filter(None, map(_unit_roundoff, answer)), default=0)
    return 0


def _error(oracle: Oracle, answer: Any, k: int, of: str) -> arb:
    """The error of an eigenvalue over ‖A‖₂, or the sine of an eigenvector's error."""
    __tracebackhide__ = True
    if of == "eigenvalue":
        error = abs(oracle.read(answer, of, ())[0, 0] - oracle.values[k])
        return error if oracle.norm.is_zero() else error / oracle.norm
    if (k,) not in oracle.clusters:
        raise ValueError(f"component {k} is tied, so it has no eigenvector of its own")
    cosines = oracle.vectors.transpose() * oracle.read(answer, of, (oracle.p,))
    length = frobenius_bound(cosines)
    if length.is_zero():
        oracle.fail("the eigenvector is zero")
    cosines[k, 0] = 0
    return frobenius_bound(cosines) / length
