"""How long a verdict takes, how many cases the search tries a second, and the cost of a data set."""

from functools import partial

import numpy as np

from derive.relations import check
from derive.relations.parsing import parse
from derive.relations.searching import Search
from numeric.reading import soil
from tests.benchmarks.timing import best_time, report

NAMED = [
    ("lambda(1) >= q(0)", "any"),
    ("lambda(2) >= q(0)", "first"),
    ("gamma(2) <= 0", "last"),
    ("exact >= q(2)", "first"),
    ("lambda(1) >= exact", "first"),
    ("q(1) >= q(0)", "first"),
    ("lambda(1) > q(0)", "any"),
    ("λ̃(2) ≥ q(0)", "any"),
    ("eta(0) <= exact/2", "first"),
]
BUDGET = 100_000
# These are true, so the search never stops early.
SEARCHED = [("lambda(2) >= q(0)", "first"), ("exact >= q(2)", "first"), ("sin(1) <= 1", "interior")]


def search(relation, kind):
    found = Search(parse(relation), kind, None, 0)
    found.run(BUDGET)
    return found.tried


def main():
    for relation, component in NAMED:
        seconds = best_time(partial(check, relation, component), repeats=1)
        report(f"`{relation}`, {component}: {check(relation, component).status} (target 1 s)", seconds)
    for relation, kind in SEARCHED:
        seconds = best_time(partial(search, relation, kind))
        rates = f"{BUDGET / seconds:,.0f} drawn and {search(relation, kind) / seconds:,.0f} defined"
        report(f"Search on `{relation}`, {kind}: {rates} cases a second (target 100,000)", seconds)

    tall = np.random.default_rng(0).normal(size=(1000, 10))
    for name, data, size in (("soil, 190 pairs", soil(), 2), ("1,000 × 10, each row", tall, 1)):
        report(
            f"`exact >= q(1)` on {name}", best_time(partial(check, "exact >= q(1)", "first", size, data), 1)
        )


if __name__ == "__main__":
    main()
