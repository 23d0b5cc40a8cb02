"""What `check` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from derive.relations.evidence import Evidence

Status = Literal["proved", "refuted", "undecided"]


@dataclass(frozen=True)
class Example:
    """A data set, a deletion and a component, counted from 0, with the two sides there as mpmath numbers."""

    rows: Sequence[Sequence[Any]]
    counts: Sequence[int]
    """How often each of the rows occurs in `data`."""
    deleted: list[int]
    component: int
    left: Any
    right: Any

    @cached_property
    def data(self) -> list[list[Any]]:
        return [list(row) for row, count in zip(self.rows, self.counts, strict=True) for _ in range(count)]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What is known of a relation as a claim about every data set. It is true only if it is proved.

    For the component "any", `parts` holds the verdicts for "first", "interior" and "last". The other fields
    then come from the first part that has the same status, except that a proof covers all three.
    """

    relation: str
    component: str
    size: int | None
    status: Status
    proof: str | None = None
    counterexample: Example | None = None
    cases_tried: int = 0
    closest: Example | None = None
    leading_term: str | None = None
    """Of the side that is claimed to be larger less the other, as ε → 0."""
    remark: str | None = None
    parts: Mapping[str, "Verdict"] = field(default_factory=dict)
    on_data: Evidence | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        from derive.relations.report import as_text

        return as_text(self)
