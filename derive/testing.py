"""An assertion for your own tests: this relation holds."""

from typing import Any

from derive.relations import check
from derive.relations.checking import checked_claim
from derive.relations.evidence import gather
from derive.relations.report import describe_evidence
from numeric.arguments import SubsetsLike
from numeric.reading import as_table

__all__ = ["assert_relation"]


def assert_relation(
    relation: str,
    component: str = "any",
    size: int | None = None,
    data: Any = None,
    seed: int = 0,
    *,
    subsets: SubsetsLike = None,
) -> None:
    """Assert that a relation is proved or, given `data`, that it holds there. Arguments are as for `check`.

    Without data an undecided relation fails. With data, ties and zero denominators are passed over, but
    one case at least must remain. Sides that agree to the working precision satisfy =, ≥ and ≤ only.

    >>> assert_relation("lambda(1) >= q(0)")
    >>> assert_relation("q(0) >= exact", "first", data=[[3, 0], [-3, 0], [0, 2], [0, -2]])
    Traceback (most recent call last):
    AssertionError: q(0) >= exact does not hold on this data ...
      delete 1; component 1: left = 2, right = 2.666666667
    ...
    """
    __tracebackhide__ = True
    call = f"derive.check({relation!r}, {component!r}, size={size}"
    if data is None:
        if not (verdict := check(relation, component, size, seed=seed, subsets=subsets)):
            raise AssertionError(f"{verdict.status}: {verdict}\nTo reproduce: {call}, seed={seed})")
        return

    parsed, size, seed = checked_claim(relation, component, size, seed)
    evidence = gather(parsed, as_table(data), size, subsets, seed)
    counts, where = evidence.counts, f"seed={seed}" if subsets is None else "subsets=subsets"
    if evidence.broken:
        fault, where = "does not hold", f"subsets=[{list(evidence.broken[0].deleted)}]"
    elif counts["equal"] and parsed.strict:
        fault = "cannot be told from an equality"
    elif not counts["holds"] + counts["equal"]:
        fault = "is nowhere defined"
    else:
        return
    raise AssertionError(
        f"{parsed} {fault} on this data (divisor n; counting from 1)\n{describe_evidence(evidence)}\n"
        f"To reproduce: {call}, data=data, {where}).on_data"
    )
