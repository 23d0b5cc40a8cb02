"""What `verify` found, as records and as one line a claim."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

PROVED, HOLDS, FALSE, NOT_APPLICABLE, FAILED = STATUSES = (
    "proved",
    "holds",
    "false as printed",
    "not applicable",
    "failed",
)


@dataclass(frozen=True)
class Result:
    section: str
    source: str
    statement: str
    status: str
    evidence: str
    cases: int = 0
    """How many cases on the data met the hypotheses and were tested."""
    set_apart: dict[str, int] = field(default_factory=dict)
    """How many did not, for each reason."""
    margin: Any = None
    """The smallest margin, as an mpmath number relative to λ₁. That of an equality is minus its error."""
    correction: "Result | None" = None


@dataclass(frozen=True, repr=False)
class Report:
    n: int
    p: int
    digits: int
    notes: tuple[str, ...]
    """Which rows, subsets and components were checked."""
    results: tuple[Result, ...]

    @property
    def ok(self) -> bool:
        """Whether no claim failed. One that is false as printed is expected to be."""
        return not self.counts[FAILED]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(result.status for result in self.results)
        return {status: found[status] for status in STATUSES}

    def text(self, paint: Callable[[str, str], str] = lambda text, role: text) -> str:
        """`paint` may colour each piece of text whose role is "heading" or a status."""
        lines = [
            f"{self.n:,} × {self.p:,} data, divisor n. Margins and errors are relative to λ₁, "
            f"and rounding is allowed 1e-{self.digits}.",
            *self.notes,
        ]
        for section, results in groupby(self.results, lambda result: result.section):
            rows = list(_rows(results))
            width = max(_width(result.statement) for _, result in rows)
            lines += ["", paint(section, "heading")]
            for source, result in rows:
                statement = result.statement + " " * (width - _width(result.statement))
                status = paint(f"{result.status:16}", result.status)
                lines.append(f"{status}  {source:10}  {statement}  {result.evidence}")
        tally = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        verdict = paint("OK", PROVED) if self.ok else paint("FAILED", FAILED)
        return "\n".join([*lines, "", f"{verdict}: {len(self.results)} claims: {tally}."])

    def __repr__(self) -> str:
        return self.text()


def _rows(results: Iterator[Result]) -> Iterator[tuple[str, Result]]:
    for result in results:
        yield result.source, result
        if result.correction:
            yield "↳ correct:", result.correction


def _width(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)
