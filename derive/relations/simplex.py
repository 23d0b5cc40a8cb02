"""Write a vector as a combination of others with weights ≥ 0: the simplex method, in exact arithmetic."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from derive.relations.work import Work

_TARGET = -1
Row = dict[int, fmpq]


def nonnegative_weights(
    columns: Sequence[Mapping[Any, int]], target: Mapping[Any, int], work: Work
) -> dict[int, Fraction] | None:
    """The positive weights by position, or None if there is no such combination. Vectors are sparse.

    >>> nonnegative_weights([{"x": 1, "y": -1}, {"y": 2}], {"x": 1}, Work(100))
    {0: Fraction(1, 1), 1: Fraction(1, 2)}
    """
    equations: defaultdict[Hashable, dict[int, int]] = defaultdict(dict)
    for position, column in enumerate([target, *columns], start=_TARGET):
        for key, entry in column.items():
            equations[key][position] = -entry if target.get(key, 0) < 0 else entry
    rows = _without_forced_zeros(list(equations.values()), work)

    # Each equation starts with a slack of its own, numbered below the columns. `excess` is their sum.
    basis, excess = list(range(_TARGET - len(rows), _TARGET)), Row()
    for row in rows:
        _subtract(excess, fmpq(-1), row, work)
    while _TARGET in excess:
        # Bland's rule, the lowest index at each choice, cannot cycle.
        entering = min((j for j, entry in excess.items() if entry > 0 and j != _TARGET), default=None)
        if entering is None:
            return None
        work.spend((len(rows) + len(excess)) // 4)
        touched = [(i, row) for i, row in enumerate(rows) if entering in row]
        *_, i = min((x.get(_TARGET, 0) / x[entering], basis[i], i) for i, x in touched if x[entering] > 0)
        basis[i], rows[i] = entering, {j: entry / rows[i][entering] for j, entry in rows[i].items()}
        for row in [excess, *(row for other, row in touched if other != i)]:
            _subtract(row, row[entering], rows[i], work)
    weights = {j: row[_TARGET] for j, row in zip(basis, rows, strict=True) if _TARGET in row}
    return {j: Fraction(int(weights[j].p), int(weights[j].q)) for j in sorted(weights)}


def _without_forced_zeros(rows: list[dict[int, int]], work: Work) -> list[Row]:
    """Drop the columns of each equation that sets a sum of terms of one sign to zero."""
    while True:
        work.spend(sum(map(len, rows)) // 4)
        one_sided = (row for row in rows if min(row.values()) > 0 or max(row.values()) < 0)
        zeros = {j for row in one_sided if _TARGET not in row for j in row}
        if not zeros:
            return [{j: fmpq(entry) for j, entry in row.items()} for row in rows]
        rows = [kept for row in rows if (kept := {j: x for j, x in row.items() if j not in zeros})]


def _subtract(row: Row, multiple: fmpq, other: Row, work: Work) -> None:
    work.spend(len(other) * (1 + multiple.height_bits() // 256))
    for j, entry in other.items():
        row[j] = row.get(j, 0) - multiple * entry
        if row[j] == 0:
            del row[j]
