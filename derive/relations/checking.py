"""From a relation to its verdict."""

from dataclasses import replace
from fractions import Fraction
from textwrap import indent
from typing import Any

from derive.relations.asymptotics import leading_term
from derive.relations.cases import MAX_SIZE, Case, kind_of
from derive.relations.evidence import Evidence, gather
from derive.relations.judging import printable_sides
from derive.relations.parsing import parse
from derive.relations.proving import prove
from derive.relations.searching import Search
from derive.relations.tree import KINDS, ZERO, Relation, show
from derive.relations.verdict import Example, Verdict
from numeric.arguments import SubsetsLike, check_integer
from numeric.reading import Table, as_table

BUDGET = 100_000
_GLANCE = 200
"""The cases that are tried before any proof. They dispose of most false relations at once."""


def check(
    relation: str,
    component: str = "any",
    size: int | None = None,
    data: Any = None,
    seed: int = 0,
    *,
    subsets: SubsetsLike = None,
    budget: int = BUDGET,
) -> Verdict:
    """Prove or refute a relation, as a claim about every data set and every deletion from it.

    `component` is "first", "interior", "last" or "any", which means all three. `size` is the number of
    deleted rows, if the claim is only about that. The search tries `budget` cases for each kind of component.

    With `data`, the relation is also evaluated there, on `subsets` or else on all those of `size` rows
    (one by default), and `.on_data` says how it fared. Data can refute a relation, but never prove it.

    >>> check("λ̃(2) ≥ q(0)", "first").status
    'proved'
    >>> verdict = check("λ̃(2) ≥ q(0)", "last")
    >>> verdict.status, verdict.counterexample.left < verdict.counterexample.right
    ('refuted', True)
    """
    parsed, size, seed = checked_claim(relation, component, size, seed)
    budget = check_integer("budget", budget, _GLANCE, 10**9)
    if data is None and subsets is not None:
        raise ValueError("subsets are rows of the data, so pass the data too")
    table = None if data is None else as_table(data)
    evidence = None if table is None else gather(parsed, table, size, subsets, seed)

    parts = {}
    for kind in KINDS if parsed.component == "any" else [parsed.component]:
        part = _decide(parsed, kind, size, seed, budget)
        parts[kind] = part if table is None or evidence is None else _with_evidence(part, evidence, table)
    return replace(_conjunction(parts) if len(parts) > 1 else parts[parsed.component], on_data=evidence)


def checked_claim(
    relation: str, component: str, size: int | None, seed: int
) -> tuple[Relation, int | None, int]:
    if not isinstance(component, str) or component not in ("any", *KINDS):
        raise ValueError(f"component must be 'any', 'first', 'interior' or 'last', not {component!r}")
    size = None if size is None else check_integer("size", size, 1, MAX_SIZE)
    return parse(relation, component), size, check_integer("seed", seed, 0, 2**64 - 1)


def _decide(relation: Relation, kind: str, size: int | None, seed: int, budget: int) -> Verdict:
    search = Search(relation, kind, size, seed)
    search.run(_GLANCE, thorough=False)
    verdict = Verdict(str(relation), kind, size, "undecided")
    if not search.counterexample:
        if relation.denominators and not search.closest:
            _refuse_if_nowhere_defined(relation, kind, size)
            search.run(budget // search.effort, until_defined=True)
        # A claim about nothing would be true, but is never called proved.
        if (search.closest or not relation.denominators) and (proof := prove(relation, kind, size)):
            return replace(verdict, status="proved", proof=proof)
        search.run(budget // search.effort)

    verdict = replace(verdict, cases_tried=search.tried)
    if search.counterexample:
        return replace(verdict, status="refuted", counterexample=_example(search, search.counterexample))
    if search.closest is None:
        return replace(verdict, remark="No case was found in which both sides are defined.")
    search.simplify_closest()
    remark = "The closest case breaks it, but no data set of whole numbers was found that does."
    return replace(
        verdict,
        closest=_example(search, search.closest),
        leading_term=leading_term(relation, kind, size),
        remark=remark if search.fails_scaled_down else None,
    )


def _refuse_if_nowhere_defined(relation: Relation, kind: str, size: int | None) -> None:
    for denominator in relation.denominators:
        if prove(Relation(denominator, "=", ZERO), kind, size):
            raise ValueError(
                f"the denominator {show(denominator)} is always zero for the {kind} component, "
                "so the relation is nowhere defined there; multiply it out, or choose another component"
            )


def _example(search: Search, case: Case) -> Example:
    unit = 10**case.scale if case.scale >= 0 else Fraction(10) ** case.scale
    rows = [[entry * unit for entry in row] for row in case.rows]
    return Example(rows, case.counts, list(range(case.size)), case.k, *printable_sides(search.finding(case)))


def _with_evidence(part: Verdict, evidence: Evidence, table: Table) -> Verdict:
    """The user's data serves as the counterexample where the search found none."""
    n, p = table.values.shape
    breach = next((x for x in evidence.broken if kind_of(x.component, p) == part.component), None)
    if breach is None or part.status == "refuted":
        return part
    if part.status == "proved":
        raise ArithmeticError(f"{part.relation} was proved, yet {breach} breaks it: please report this fault")
    example = Example(table.exact().tolist(), [1] * n, list(breach.deleted), *breach[1:])
    return Verdict(part.relation, part.component, part.size, "refuted", None, example, part.cases_tried)


def _conjunction(parts: dict[str, Verdict]) -> Verdict:
    worst = min(parts.values(), key=lambda part: ("refuted", "undecided", "proved").index(part.status))
    proof = worst.proof
    if proof and any(part.proof != proof for part in parts.values()):
        proof = "\n".join(f"{kind}:\n{indent(str(part.proof), '    ')}" for kind, part in parts.items())
    tried = sum(part.cases_tried for part in parts.values())
    return replace(worst, component="any", proof=proof, cases_tried=tried, parts=parts)
