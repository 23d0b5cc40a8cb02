"""Work on many subsets in pieces that stay in the cache, and pick the best of them."""

from collections.abc import Iterator

import numpy as np

from numeric.arguments import Floats, Indices, Subsets
from numeric.downdate.rounding import blocks

BLOCK_CELLS = 2**17


def slices(count: int, cells_each: int) -> Iterator[slice]:
    return blocks(count, BLOCK_CELLS // cells_each)


def pieces(subsets: Subsets, cells_a_row: int, cells_a_subset: int = 0) -> Iterator[tuple[Indices, Indices]]:
    """Blocks of subsets of one size: their positions, and their rows as a (subsets, size) array."""
    for positions, rows in subsets.by_size():
        for part in slices(len(rows), max(rows.shape[1] * cells_a_row, cells_a_subset)):
            yield positions[part], rows[part]


def ranking(scores: Floats, keep: int) -> Indices:
    """Where the `keep` largest scores are, largest first. Equal scores keep their order, and NaN comes last.

    >>> ranking(np.array([1.0, np.nan, 3.0, 1.0]), 3).tolist()
    [2, 0, 3]
    """
    keys = np.where(np.isnan(scores), np.inf, -scores)
    cut = np.partition(keys, keep - 1)[keep - 1] if keep < len(keys) else np.inf
    candidates = np.flatnonzero(keys <= cut)
    return candidates[np.argsort(keys[candidates], kind="stable")[:keep]]
