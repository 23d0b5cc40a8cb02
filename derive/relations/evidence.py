"""A relation on the user's own data, subset by subset, in high precision."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from derive.relations.cases import kind_of
from derive.relations.judging import (
    DIGITS,
    Deletion,
    Judge,
    Spectrum,
    ball_spectrum,
    exact_spectrum,
    printable_sides,
)
from derive.relations.tree import Relation
from numeric.arguments import SubsetsLike, check_subsets
from numeric.precise import ExactData, deleted_balls
from numeric.precise.enclosure import check_size
from numeric.progress import progress
from numeric.reading import Table

MAX_SUBSETS = 5_000
"""Of two rows or more. Where there are more, a seeded sample is taken."""
OUTCOMES = ("holds", "broken", "equal", "tied", "undefined")


class Breach(NamedTuple):
    """A deletion that certainly breaks the relation. Indices count from 0."""

    deleted: tuple[int, ...]
    component: int
    left: Any
    right: Any


@dataclass(frozen=True)
class Evidence:
    """How a relation fared on a data set. Each pair of a subset and a component is one case."""

    counts: Mapping[str, int]
    """The cases in which it "holds" or is "broken", in which the sides are "equal" to the working
    precision, in which the eigenvalue is "tied", and in which a denominator leaves it "undefined"."""
    broken: list[Breach]
    subsets: int
    is_sample: bool


def gather(relation: Relation, table: Table, size: int | None, subsets: SubsetsLike, seed: int) -> Evidence:
    """Evaluate the relation on `subsets`, or else on all those of `size` rows (one by default)."""
    n, p = table.values.shape
    components = [k for k in range(p) if relation.component in ("any", kind_of(k, p))]
    if p < 2 or not components:
        fewest = 3 if relation.component == "interior" else 2
        raise ValueError(f"this relation is about data with {fewest} columns or more, and this has {p}")
    check_size(p, 4 * DIGITS)
    is_sample = False
    if subsets is None and size and size > 1:
        check_subsets([range(min(size, n))], n)
        is_sample = comb(n, size) > MAX_SUBSETS
        subsets = _sample(n, size, seed) if is_sample else combinations(range(n), size)
    checked = check_subsets(subsets, n)
    if size and (checked.sizes != size).any():
        raise ValueError(f"the size is {size}, so each subset must have that many rows; leave the size out")

    data = ExactData(table)
    judge = Judge(relation, data.covariance())
    counts, broken = dict.fromkeys(OUTCOMES, 0), []
    with progress(len(checked), "Evaluating the relation") as advance:
        for subset in checked:
            rows = np.array(data.centred(subset).tolist())
            after = partial(_after, data, subset)
            deletion = Deletion(rows, [1] * len(subset), n - len(subset), after)
            for k, finding in sorted(judge.findings(deletion, components).items()):
                counts[finding.outcome] += 1
                if finding.outcome == "broken":
                    broken.append(Breach(subset, k, *printable_sides(finding)))
            advance(1)
    return Evidence(counts, broken, len(checked), is_sample)


def _after(data: ExactData, subset: tuple[int, ...], digits: int) -> Spectrum:
    return exact_spectrum(data.covariance(subset)) or ball_spectrum(deleted_balls(data, subset, digits))


def _sample(n: int, size: int, seed: int) -> Iterator[Iterable[int]]:
    rng, chosen = np.random.default_rng(seed), set[tuple[int, ...]]()
    while len(chosen) < MAX_SUBSETS:
        chosen.add(tuple(sorted(rng.choice(n, size, replace=False).tolist())))
    return iter(sorted(chosen))
