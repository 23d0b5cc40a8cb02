"""A data set in high precision, and the deletions from it that the claims are tested on."""

from contextlib import AbstractContextManager
from functools import cached_property
from itertools import combinations, pairwise
from math import comb
from typing import Any

import mpmath
import numpy as np
from flint import fmpq_mat

import numeric
from derive.claims.cases import Deletion
from numeric.arguments import check_digits, check_subsets
from numeric.precise import ExactData, bits_for, deleted_balls, to_mpf, working_precision
from numeric.precise.enclosure import check_size, find_clusters
from numeric.reading import as_table, soil

FEWEST_DIGITS = 15
"""With fewer, real violations would pass as rounding."""
ALL_COMPONENTS_UP_TO = 24
EXCERPT_ROWS, EXCERPT_COLUMNS, EXCERPT_DIGITS = 100, 5, 100
MOST_SUBSETS, LARGEST_SUBSET = 20, 8
SEED = 0

_POWERS_OF_THE_GAP = 10
"""No formula under test loses more than this many times the digits of the narrowest gap."""


class Study:
    """Differences below `allowance`·`scale` count as rounding; the work is done with far more digits."""

    def __init__(self, data: Any, digits: int) -> None:
        self.digits = max(check_digits(digits), FEWEST_DIGITS)
        self.table = as_table(data)
        self.n, self.p = self.table.values.shape
        check_subsets(None, self.n)
        check_size(self.p, self.digits)
        self.data = ExactData(self.table)
        self.notes: list[str] = []
        self._deletions: dict[tuple[int, ...], Deletion] = {}

        # η/c divides the rounding of η by a gap that may be as small as the allowance.
        self._fit(2 * self.digits + 30)
        with self.precision():
            self.allowance = mpmath.mpf(10) ** -self.digits
            self.scale = self.eigenvalues[0] or mpmath.mpf(1)
            self.clusters = find_clusters([value.mid() for value in self.balls.values], self.digits)
            self.components = self._choose_components()
            self.simple = [k for k in self.components if (k,) in self.clusters]
            narrowest = min((gap for _, gap in self.cuts), default=self.scale)
            needed = self.digits + 15 + int(_POWERS_OF_THE_GAP * mpmath.log10(self.scale / narrowest))
        if needed > self.working_digits:
            self._fit(needed)

    def precision(self) -> AbstractContextManager[None]:
        return working_precision(bits_for(self.working_digits))

    @property
    def cuts(self) -> list[tuple[int, Any]]:
        """Each gap between distinct eigenvalues: how many lie above it, and its width."""
        values = self.eigenvalues
        return [(low[0], values[high[-1]] - values[low[0]]) for high, low in pairwise(self.clusters)]

    def gap(self, first: int, last: int) -> Any:
        """The distance from this run of eigenvalues to the others."""
        return min((gap for count, gap in self.cuts if count in (first, last + 1)), default=self.scale)

    def tie(self, k: int) -> str:
        """Why component k has no series."""
        if self.eigenvalues[k] > self.allowance * self.scale:
            return "tied"
        return f"tied at 0 ({'p ≥ n' if self.p >= self.n else 'singular S'})"

    def deletion(self, rows: tuple[int, ...]) -> Deletion:
        if rows not in self._deletions:
            self._deletions[rows] = Deletion(self, rows)
        return self._deletions[rows]

    @property
    def deletions(self) -> list[Deletion]:
        return [self.deletion(rows) for rows in self.subsets]

    @cached_property
    def subsets(self) -> list[tuple[int, ...]]:
        """Single rows and then larger subsets, as many as some seconds allow."""
        rng = np.random.default_rng(SEED)
        # A fixed model of the cost, not a clock, so that every machine draws the same sample.
        work = self.working_digits / 130
        seconds = (0.01 + 4e-4 * self.p * len(self.components)) * (
            0.8 + 0.2 * work**1.7
        ) + 8e-7 * self.p**3 * work
        count = int(np.clip(10 / seconds, 2, 200))
        rows = self._choose_rows(count - count // 5, rng)
        subsets = self._choose_subsets(int(np.clip(count // 5, 1, MOST_SUBSETS)), rng)
        return [*((row,) for row in rows), *subsets]

    @property
    def few_deletions(self) -> list[Deletion]:
        """For costly checks: the first two, the first of several rows, and the largest."""
        several = [rows for rows in self.subsets if len(rows) > 1]
        return [self.deletion(rows) for rows in dict.fromkeys(self.subsets[:2] + several[:1] + several[-1:])]

    @cached_property
    def rounded_eigenvalues(self) -> Any:
        """The exact eigenvalues after each deletion, once the cells are rounded to float64."""
        rounded = ExactData(np.asarray(self.table, dtype=float))
        found = (deleted_balls(rounded, rows, self.digits + 2) for rows in self.subsets)
        return np.array([[to_mpf(value) for value in balls.values] for balls in found])

    @cached_property
    def excerpt(self) -> "Study":
        """A part small enough for mpmath's own matrices."""
        if self.p <= EXCERPT_COLUMNS and self.n <= EXCERPT_ROWS and self.digits <= EXCERPT_DIGITS:
            return self
        part = Study(self.table.exact()[:EXCERPT_ROWS, :EXCERPT_COLUMNS], min(self.digits, EXCERPT_DIGITS))
        self.notes.append(
            f"Projectors and orders of convergence: the first {part.n} rows and {part.p} columns, "
            f"at {part.digits} digits."
        )
        return part

    @cached_property
    def covariance(self) -> fmpq_mat:
        return self.data.covariance()

    @cached_property
    def is_soil(self) -> bool:
        return np.array_equal(self.table.values, soil().values)

    def _fit(self, digits: int) -> None:
        self.working_digits = digits
        self.balls = deleted_balls(self.data, (), digits)
        self.eigenvalues = np.array([to_mpf(value) for value in self.balls.values])

    def _choose_components(self) -> list[int]:
        if self.p <= ALL_COMPONENTS_UP_TO:
            return list(range(self.p))
        last_start = self.clusters[-1][0]
        chosen = sorted({0, 1, 2, last_start // 2, max(last_start - 1, 0), self.p - 1})
        self.notes.append(f"Components: a sample, {', '.join(str(k + 1) for k in chosen)}.")
        return chosen

    def _choose_rows(self, count: int, rng: np.random.Generator) -> list[int]:
        if self.n <= count:
            self.notes.append(f"Deleted singly: each of the {self.n} rows.")
            return list(range(self.n))
        values = np.asarray(self.table.values, dtype=float)
        values = np.ldexp(values, -np.frexp(np.abs(values).max())[1])
        ranking = np.argsort(-numeric.influence(values, components=min(self.p, 3)).scores, kind="stable")
        top = (count + 1) // 2
        self.notes.append(
            f"Deleted singly: the most influential rows ({top}) and a seeded sample ({count - top})."
        )
        return [*ranking[:top].tolist(), *rng.choice(ranking[top:], count - top, replace=False).tolist()]

    def _choose_subsets(self, count: int, rng: np.random.Generator) -> list[tuple[int, ...]]:
        sizes = range(2, min(self.n - 2, LARGEST_SUBSET) + 1)
        if sum(comb(self.n, size) for size in sizes) <= count:
            how, subsets = "all", [rows for size in sizes for rows in combinations(range(self.n), size)]
        else:
            draws = (rng.choice(self.n, sizes[i % len(sizes)], replace=False).tolist() for i in range(count))
            how, subsets = "a seeded sample", sorted({tuple(sorted(rows)) for rows in draws}, key=len)
        if subsets:
            self.notes.append(
                f"Deleted together: subsets of up to {len(subsets[-1])} rows, {how} ({len(subsets)})."
            )
        return subsets
