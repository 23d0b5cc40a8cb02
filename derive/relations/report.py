"""A verdict as text and as JSON. Both count rows and components from 1."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from textwrap import indent
from typing import Any

import mpmath

from derive.relations.evidence import Evidence
from derive.relations.verdict import Example, Verdict

MAX_LISTED = 20
"""Rows of an example and breaches on data. The JSON has them all."""
RowNames = Callable[[Iterable[int]], list[Any]]
_OUTCOMES = {
    "holds": "holds in {:,}",
    "broken": "broken in {:,}",
    "equal": "sides equal to the working precision in {:,}",
    "tied": "eigenvalue tied in {:,}",
    "undefined": "undefined in {:,}",
}


def from_one(rows: Iterable[int]) -> list[int]:
    return [row + 1 for row in rows]


def as_text(verdict: Verdict, names: RowNames = from_one) -> str:
    """`names` says how to print rows of the user's data."""
    scope = "any rows" if verdict.size is None else f"{verdict.size:,} row{'s' * (verdict.size > 1)}"
    blocks = [f"{verdict.relation}   (deleting {scope}; divisor n; counting from 1)"]
    bodies: dict[tuple[str, str], list[str]] = {}
    for part in verdict.parts.values() or [verdict]:
        bodies.setdefault((part.status, "\n".join(_body(part))), []).append(part.component)
    for (status, body), kinds in bodies.items():
        blocks.append(f"{', '.join(kinds).capitalize()} component: {status}\n{indent(body, '  ')}")
    if verdict.on_data:
        blocks.append(describe_evidence(verdict.on_data, names))
    return "\n\n".join(blocks)


def describe_evidence(evidence: Evidence, names: RowNames = from_one) -> str:
    subsets = (
        f"{'a sample of ' * evidence.is_sample}{evidence.subsets:,} subset{'s' * (evidence.subsets > 1)}"
    )
    tally = [_OUTCOMES[outcome].format(count) for outcome, count in evidence.counts.items() if count]
    lines = [f"On the data ({subsets}, {sum(evidence.counts.values()):,} cases): {'; '.join(tally)}"]
    for deleted, k, left, right in evidence.broken[:MAX_LISTED]:
        lines.append(
            f"  delete {', '.join(map(str, names(deleted)))}; component {k + 1}: {_sides(left, right)}"
        )
    if len(evidence.broken) > MAX_LISTED:
        lines.append(f"  … and {len(evidence.broken) - MAX_LISTED:,} more")
    return "\n".join(lines)


def as_json(verdict: Verdict, names: RowNames = from_one) -> dict[str, Any]:
    plain = ("relation", "component", "size", "status", "proof", "cases_tried", "leading_term", "remark")
    result = {name: getattr(verdict, name) for name in plain} | {
        "divisor": "n",
        "counterexample": verdict.counterexample and _example_json(verdict.counterexample),
        "closest": verdict.closest and _example_json(verdict.closest),
        "parts": {kind: as_json(part) for kind, part in verdict.parts.items()},
    }
    if evidence := verdict.on_data:
        broken = [
            x._asdict() | {"deleted": names(x.deleted), "component": x.component + 1} for x in evidence.broken
        ]
        result["on_data"] = vars(evidence) | {"broken": broken}
    return result


def _body(verdict: Verdict) -> Iterator[str]:
    if verdict.proof:
        yield verdict.proof
    elif verdict.counterexample:
        yield from _example_lines(verdict.counterexample)
    else:
        yield f"No proof was found, and no counterexample in {verdict.cases_tried:,} cases."
        if verdict.remark:
            yield verdict.remark
        if verdict.closest:
            difference = "right − left" if "<" in verdict.relation else "left − right"
            yield f"Leading term of {difference} as ε → 0: {verdict.leading_term or 'out of reach'}"
            yield "Closest case:"
            yield from (f"  {line}" for line in _example_lines(verdict.closest))


def _example_lines(example: Example) -> Iterator[str]:
    rows = [
        f"[{', '.join(map(str, row))}]" + f" × {count:,}" * (count > 1)
        for row, count in zip(example.rows[:MAX_LISTED], example.counts, strict=False)
    ]
    more = f", … {len(example.rows) - MAX_LISTED:,} more rows" * (len(example.rows) > MAX_LISTED)
    yield f"data: [{', '.join(rows)}{more}]"
    deleted = f"row{'s' * (len(example.deleted) > 1)} {_runs(from_one(example.deleted))}"
    yield f"delete {deleted}; component {example.component + 1}: {_sides(example.left, example.right)}"


def _runs(numbers: list[int]) -> str:
    """1, 2, 3, 7 as "1-3, 7"."""
    runs = ([x for _, x in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _sides(left: Any, right: Any) -> str:
    """Ten digits of each, and their difference where that does not show."""
    first, second = (mpmath.nstr(side, 10).removesuffix(".0") for side in (left, right))
    difference = (
        f", left − right = {mpmath.nstr(left - right, 3)}" if first == second and left != right else ""
    )
    return f"left = {first}, right = {second}{difference}"


def _example_json(example: Example) -> dict[str, Any]:
    """An integer beyond 64 bits becomes a string."""
    rows = [[str(x) if isinstance(x, int) and abs(x) >= 2**63 else x for x in row] for row in example.rows]
    return {
        "data": [row for row, count in zip(rows, example.counts, strict=True) for _ in range(count)],
        "deleted": from_one(example.deleted),
        "component": example.component + 1,
        "left": example.left,
        "right": example.right,
    }
