"""Look for a counterexample: screen many cases in float64, and judge the most suspect ones in balls."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from flint import arb
from numpy.typing import NDArray

from derive.relations.cases import Batch, Case, batches
from derive.relations.judging import Finding, judge_case
from derive.relations.proving import prove
from derive.relations.screening import screen
from derive.relations.shrinking import shrink
from derive.relations.tree import Number, Relation
from numeric.arguments import Floats

_FAR = np.inf, np.inf
SHRINKING_TRIES = 200
MAX_DECADES = 152
"""Data is scaled by at most so many powers of ten, beyond which variances overflow in float64."""


class Search:
    """A seeded search for one kind of component, which can be taken up again where it stopped."""

    def __init__(self, relation: Relation, kind: str, size: int | None, seed: int) -> None:
        self.relation, self.kind, self.size = relation, kind, size
        self.tried = 0
        """The cases in which the relation seemed to be defined."""
        self.counterexample: Case | None = None
        self.closest: Case | None = None
        """Of the cases judged in balls and found to be defined, the one with the least margin."""
        steps = sum((x.order or 0) ** 2 for x in relation.quantities) + 2 * len(relation.nodes)
        self.effort = 1 + steps // 200
        """How many simple cases one case of this relation counts for."""
        self.fails_scaled_down = False
        """Whether the closest case breaks the relation, but only at a scale below whole numbers."""
        self._drawn, self._least, self._tightest = 0, _FAR, np.inf
        constants = [abs(node.value.adjusted()) for node in relation.nodes if isinstance(node, Number)]
        decades = min(3 + 2 * max(constants, default=0), MAX_DECADES)
        self._rng = np.random.default_rng(seed)
        self._batches = batches(self._rng, kind, size, decades)

    def run(self, budget: int, thorough: bool = True, until_defined: bool = False) -> None:
        """Go on until `budget` cases are drawn. Unless `thorough`, judge only what may end the search."""
        while self.counterexample is None and self._drawn < budget and not (until_defined and self.closest):
            batch = next(self._batches)
            scores = screen(self.relation, batch)
            self._drawn += len(batch)
            self.tried += int(np.isfinite(scores).sum())
            for index in self._suspects(batch, scores, thorough):
                if self._examine(batch.case(index)):
                    break

    def simplify_closest(self) -> None:
        if self.closest and not self.fails_scaled_down:
            self.closest = self._shrunk(self.closest, lambda x: _distance(self.finding(x)) <= self._least)

    def finding(self, case: Case) -> Finding:
        finding = judge_case(self.relation, case)
        if finding.outcome == "equal" and self.relation.strict and self._is_identity:
            return Finding("broken", finding.left, finding.left)
        return finding

    @cached_property
    def _is_identity(self) -> bool:
        """If the sides are proved equal, every case in which they are defined breaks a strict relation."""
        return prove(replace(self.relation, comparison="="), self.kind, self.size) is not None

    def _suspects(self, batch: Batch, scores: Floats, thorough: bool) -> Iterator[int]:
        def best(chosen: NDArray[np.bool_], order: Floats) -> list[int]:
            return [int(np.where(chosen, order, np.inf).argmin())] if chosen.any() else []

        def simplest(chosen: NDArray[np.bool_]) -> list[int]:
            return best(chosen, batch.complexity()) if chosen.any() else []

        whole = batch.scales >= 0
        yield from simplest(whole & (scores < -1))
        yield from best(whole & (scores < -1), scores)
        if not self.fails_scaled_down:
            yield from simplest(~whole & (scores < -1))
        needs_witness = self.relation.denominators and self.closest is None
        if thorough or needs_witness or self.relation.strict:
            # What rounding hides may be an equality, or a failure by very little.
            hidden = whole & (abs(scores) <= 1)
            if self.relation.strict:
                yield from simplest(hidden)
            yield from best(hidden, self._rng.random(len(batch)))
        if thorough or needs_witness:
            tighter = whole & (scores > 1) & (scores < self._tightest)
            self._tightest = scores.min(where=tighter, initial=self._tightest)
            yield from best(tighter, scores)
            if np.isnan(scores).all():  # Float64 may have overflowed, which balls never do.
                yield from best(whole, self._rng.random(len(batch)))

    def _examine(self, case: Case) -> bool:
        """Judge a case, and say whether it ends the search."""
        finding = self.finding(case)
        if finding.outcome == "broken":
            case = self._shrunk(case, lambda simpler: self.finding(simpler).outcome == "broken")
            if case.scale >= 0:
                self.counterexample = case
                return True
            self.closest, self.fails_scaled_down = case, True
        elif not self.fails_scaled_down and (distance := _distance(finding)) < self._least:
            self.closest, self._least = case, distance
        return False

    def _shrunk(self, case: Case, will_do: Callable[[Case], bool]) -> Case:
        return shrink(case, self.size, will_do, 20 + SHRINKING_TRIES // self.effort)


def _distance(finding: Finding) -> tuple[float, float]:
    """How far apart the sides are: relatively, and then absolutely, which matters where one side is 0."""
    outcome, left, right = finding
    if outcome not in ("holds", "equal"):
        return _FAR
    gap, scale = abs(arb(left - right)), arb(abs(left) + abs(right))
    if gap > 0:
        return float(gap / scale), float(gap)
    return 0 if scale > 0 else 1, 0  # A case of 0 = 0 teaches little.
