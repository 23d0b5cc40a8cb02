"""Data sets to try. Rows come with counts, so that a million of them cost no more than a few."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.random import Generator

from numeric.arguments import Floats
from numeric.testing import KINDS, hard_batch

MAX_COUNT = 2**20
"""How often a row may repeat."""
MAX_SIZE = 100_000
_FIRST_BATCH, _BATCH = 100, 2_000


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
        entries: Floats = np.log2(1 + abs(self.rows)).sum(axis=(1, 2))
        return entries + 10 * np.log2(self.counts).sum(axis=1) + 10 * abs(self.scales)


def kind_of(k: int, p: int) -> str:
    return "first" if k == 0 else "last" if k == p - 1 else "interior"


def batches(rng: Generator, kind: str, size: int | None, decades: int) -> Iterator[Batch]:
    """Endless batches: tiny ones first, then each kind of hard data in turn, with rows repeated or not.

    Scales reach 10**±decades.
    """
    fewest = 3 if kind == "interior" else 2
    for turn in count():
        family, lap = KINDS[turn % len(KINDS)], turn // len(KINDS)
        length = _FIRST_BATCH if turn < 2 else _BATCH
        p = fewest + (int(rng.choice([0, 1, 2, 3], p=[0.4, 0.4, 0.15, 0.05])) if turn >= 2 else 0)
        cut = 1 if turn < 2 else int(rng.integers(1, min(size or 3, 3) + 1))
        n = cut + (int(rng.integers(2, p + 4)) if turn >= 2 else p + 1)
        if family in ("symmetric", "tie", "near tie"):
            n = max(n, 2 * p - 2 * int(rng.integers(2)))
        rows = hard_batch(family, rng, length, n, p)
        if family == "symmetric":
            rows = _shuffled(rows, rng)
        k = {"first": 0, "interior": int(rng.integers(1, max(p - 1, 2))), "last": p - 1}[kind]
        scales = np.zeros(length)
        if decades and turn % 2 == 0 and turn:
            scales = rng.integers(-decades, decades + 1, length) * rng.integers(2, size=length) * 1.0
        repeat = turn >= 2 and (turn + lap // 2) % 2 == 1
        yield Batch(rows, _counts(rng, length, n, cut, size, repeat), cut, k, scales)


def _shuffled(rows: Floats, rng: Generator) -> Floats:
    return np.take_along_axis(rows, rng.random(rows.shape[:2]).argsort(axis=1)[:, :, None], axis=1)


def _counts(rng: Generator, length: int, n: int, cut: int, size: int | None, repeat: bool) -> Floats:
    counts = np.ones((length, n))
    if repeat:
        # Some of the rows are repeated, all equally often, so that ε is as likely to be large as small.
        often = np.round(MAX_COUNT ** (rng.random((length, 1)) ** 2))
        chosen = rng.random((length, n)) < rng.choice([0.3, 1], (length, 1))
        deleted_only = rng.random((length, 1)) < 0.3
        counts = np.where(chosen & ((np.arange(n) < cut) == deleted_only), often, counts)
    if size:
        counts[:, :cut] = size // cut
        counts[:, 0] += size % cut
        # Equal counts throughout keep symmetric data symmetric.
        counts[::2, cut:] = np.maximum(counts[::2, cut:], size // cut)
    return counts
