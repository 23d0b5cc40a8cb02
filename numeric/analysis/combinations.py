"""Any stretch of the subsets of one size, without listing those before it."""

from math import comb

import numpy as np

from numeric.arguments import Indices, Subsets


def combinations(n: int, size: int, ranks: Indices) -> Indices:
    """The subsets of n rows that stand at these ranks in dictionary order.

    >>> combinations(4, 2, np.arange(6)).tolist()
    [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    """
    # counts[j][c] is C(c + j, j + 1): how many subsets of j + 1 rows fit in the last c + j rows.
    counts = [np.arange(n - size + 1)]
    for _ in range(size - 1):
        counts.append(counts[-1].cumsum())
    rows, later = np.empty((len(ranks), size), np.intp), comb(n, size) - 1 - ranks
    for place, table in enumerate(reversed(counts)):
        found = np.searchsorted(table, later, side="right") - 1
        later -= table[found]
        rows[:, place] = n - size + place - found
    return rows


def as_subsets(rows: Indices) -> Subsets:
    """One subset for each row of the array."""
    return Subsets(rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1])


def select(subsets: Subsets, positions: Indices) -> Subsets:
    firsts = subsets.starts[positions]
    sizes = subsets.starts[positions + 1] - firsts
    starts = np.concatenate([[0], sizes.cumsum()])
    return Subsets(subsets.rows[np.repeat(firsts - starts[:-1], sizes) + np.arange(starts[-1])], starts)
