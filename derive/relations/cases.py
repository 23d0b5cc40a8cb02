"""Data sets to try. Rows come with counts, so that a million of them cost no more than a few."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from numeric.arguments import Floats
from numeric.testing import KINDS, hard_batch

MAX_COUNT = 2**20
"""How often a row may repeat."""
MAX_SIZE = 100_000
_SHORT_BATCH, _BATCH = 100, 4_000


@dataclass(frozen=True)
class Case:
    """The data is rows·10**scale, each row as often as its count. The first `cut` of them are deleted."""

    rows: tuple[tuple[int, ...], ...]
    counts: tuple[int, ...]
    cut: int
    k: int
    scale: int = 0

    @property
    def kind(self) -> str:
        return kind_of(self.k, len(self.rows[0]))

    @property
    def size(self) -> int:
        return sum(self.counts[: self.cut])


@dataclass(frozen=True)
class Batch:
    """Cases of one shape. Each array has them along its first axis."""

    rows: Floats
    counts: Floats
    cut: int
    k: int
    scales: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def case(self, index: int) -> Case:
        rows = tuple(map(tuple, self.rows[index].astype(np.int64).tolist()))
        return Case(rows, tuple(map(int, self.counts[index])), self.cut, self.k, int(self.scales[index]))

    def complexity(self) -> Floats:
        """Lower for the cases that are easier to read."""
        bits: Floats = np.log2(1 + abs(self.rows)).sum(axis=(1, 2))
        bits += 10 * np.log2(self.counts).sum(axis=1) + 10 * abs(self.scales)
        return bits


def kind_of(k: int, p: int) -> str:
    return "first" if k == 0 else "last" if k == p - 1 else "interior"


def batches(rng: Generator, kind: str, size: int | None, decades: int) -> Iterator[Batch]:
    """Endless batches of each family of hard data in turn, scaled by up to 10**±decades.

    The first two are as plain as can be, and the first laps are short, so that a small budget sees all kinds.
    """
    for turn in count():
        lap, position = divmod(turn, len(KINDS))
        family, length = KINDS[position], _SHORT_BATCH if lap < 2 else _BATCH
        p = 3 if kind == "interior" else 2
        cut, n = 1, p + 2
        if turn >= 2:
            p += int(rng.choice(4, p=[0.4, 0.4, 0.15, 0.05]))
            cut = int(rng.integers(1, min(size or 3, 3) + 1))
            n = cut + int(rng.integers(2, p + 4))
        if family in ("symmetric", "tie", "near tie"):
            n = max(n, 2 * p - 2 * int(rng.integers(2)))
        rows = hard_batch(family, rng, length, n, p)
        if family == "symmetric":
            # One axis may be lopsided, or have a single row on it. The covariance is still diagonal.
            rows[:, 0] *= rng.integers(0, 3, (length, 1))
            rows = _shuffled(rows, rng)
        k = {"first": 0, "interior": int(rng.integers(1, max(p - 1, 2))), "last": p - 1}[kind]
        # Half of the cases are scaled and half have repeated rows, apart from the first two batches.
        scaled, repeated = rng.random((2, length)) < 0.5 * (turn >= 2)
        scales = scaled * rng.integers(-decades, decades + 1, length).astype(float)
        yield Batch(rows, _counts(rng, n, cut, size, repeated), cut, k, scales)


def _shuffled(rows: Floats, rng: Generator) -> Floats:
    return np.take_along_axis(rows, rng.random(rows.shape[:2]).argsort(axis=1)[:, :, None], axis=1)


def _counts(rng: Generator, n: int, cut: int, size: int | None, repeated: NDArray[np.bool_]) -> Floats:
    """Some deleted rows repeat, which makes ε large, or else some of the others, which makes it small."""
    shape = len(repeated), 1
    often = np.round(MAX_COUNT ** (rng.random(shape) ** 2))
    chosen = repeated[:, None] & (rng.random((len(repeated), n)) < rng.choice([0.3, 1], shape))
    counts = np.where(chosen & ((np.arange(n) < cut) == (rng.random(shape) < 0.3)), often, 1.0)
    if size:
        counts[:, :cut] = size // cut
        counts[:, 0] += size % cut
        # Equal counts throughout keep symmetric data symmetric.
        counts[::2, cut:] = np.maximum(counts[::2, cut:], size // cut)
    return counts
