"""The ways in which a statement ranges over a study, and the ways in which it is proved."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy

import derive
from derive.claims.cases import ORDERS, Deletion, Estimate
from derive.claims.claim import Outcomes, Trial, require
from derive.claims.study import Study

Hypothesis = Callable[[Estimate], str | None]
"""Says why an estimate does not meet it, or nothing if it does."""

FIRST, LAST = (0,), (-1,)


def for_estimates(
    margin: Callable[[Estimate], Any],
    *hypotheses: Hypothesis,
    components: Iterable[int] | None = None,
    orders: Iterable[int] = ORDERS,
    of_angles: bool = False,
) -> Callable[[Study], Outcomes]:
    """For each deletion, component and order. A margin is in the units of λ, unless it is `of_angles`."""

    def outcome(deletion: Deletion, k: int, m: int) -> Trial | str:
        if k not in deletion.study.simple:
            return deletion.study.tie(k)
        estimate = deletion.estimates[k, m]
        unit = 1 if of_angles else deletion.study.scale
        unmet = next(filter(None, (hypothesis(estimate) for hypothesis in hypotheses)), None)
        return unmet or Trial(margin(estimate) / unit, estimate.where)

    def cases(study: Study) -> Outcomes:
        chosen = study.components if components is None else sorted({k % study.p for k in components})
        return [outcome(deletion, k, m) for deletion in study.deletions for k in chosen for m in orders]

    return cases


def for_deletions(margin: Callable[[Deletion], Any], single: bool = False) -> Callable[[Study], Outcomes]:
    """For each deletion, or each of a single row. The margin is in the units of λ."""
    return lambda study: [
        Trial(margin(deletion) / study.scale, deletion.where)
        for deletion in study.deletions
        if deletion.size == 1 or not single
    ]


def on_excerpt(study: Study) -> list[Study]:
    return [study.excerpt]


def clearly(study: Study, smaller: Any, larger: Any) -> bool:
    """A strict inequality between eigenvalues that rounding cannot have produced."""
    return bool(larger - smaller > study.allowance * study.scale)


def same(left: Any, right: Any) -> None:
    """Require two SymPy expressions to be equal as rational functions of their atoms."""
    difference = sympy.sympify(left - right, strict=True)
    require(sympy.cancel(sympy.expand_power_exp(difference)) == 0, f"the sides differ by {difference}")


def by_prover(*relations: str, component: str = "any", size: int | None = None) -> Callable[[], str]:
    """The proof that `eigenshift check` finds."""

    def proof() -> str:
        for relation in relations:
            status = derive.check(relation, component=component, size=size).status
            require(status == "proved", f"the prover finds {relation} {status}")
        return "all p, n" + ", r" * (size is None)

    return proof
