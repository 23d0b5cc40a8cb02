"""Make a counterexample small: fewer columns, fewer rows, smaller numbers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import ceil

from derive.relations.cases import Case


def shrink(case: Case, size: int | None, will_do: Callable[[Case], bool], tries: int) -> Case:
    """Take each simpler case that will do, and that has the same kind of component and the right size."""
    seen, progress = {case}, True
    while progress:
        progress = False
        for move in (_columns, _rows, _counts, _all_entries, _each_entry):
            position = 0
            # After a success the same position is tried again, and the earlier ones wait for the next lap.
            while position < len(options := list(move(case))) and len(seen) <= tries:
                simpler = options[position]
                is_new = simpler not in seen and _is_allowed(simpler, case.kind, size)
                if is_new and _cost(simpler) < _cost(case):
                    seen.add(simpler)
                    if will_do(simpler):
                        case, progress = simpler, True
                        continue
                position += 1
    return case


def _is_allowed(case: Case, kind: str, size: int | None) -> bool:
    p, remaining = len(case.rows[0]), sum(case.counts[case.cut :])
    is_deletion = min(case.counts) > 0 and case.size > 0 and remaining >= 2
    return is_deletion and p >= 2 and 0 <= case.k < p and case.kind == kind and size in (None, case.size)


def _cost(case: Case) -> tuple[int, ...]:
    entries = [abs(entry) for row in case.rows for entry in row]
    return len(case.rows[0]), sum(case.counts), len(case.rows), abs(case.scale), sum(entries)


def _with_rows(case: Case, rows: Iterable[Iterable[int]]) -> Case:
    return replace(case, rows=tuple(map(tuple, rows)))


def _columns(case: Case) -> Iterator[Case]:
    for j in range(len(case.rows[0])):
        narrower = _with_rows(case, (row[:j] + row[j + 1 :] for row in case.rows))
        yield from (narrower, replace(narrower, k=case.k - 1))


def _rows(case: Case) -> Iterator[Case]:
    for i in range(len(case.rows)):
        rows, counts = case.rows[:i] + case.rows[i + 1 :], case.counts[:i] + case.counts[i + 1 :]
        yield Case(rows, counts, case.cut - (i < case.cut), case.k, case.scale)


def _counts(case: Case) -> Iterator[Case]:
    everything = range(len(case.counts))
    for chosen in (everything, everything[case.cut :], *([i] for i in everything)):
        for divisor in (1, 2, 8, 64):
            fewer = (max(1, x - ceil(x / divisor)) if i in chosen else x for i, x in enumerate(case.counts))
            yield replace(case, counts=tuple(fewer))


def _all_entries(case: Case) -> Iterator[Case]:
    for scale in (0, int(case.scale / 2), case.scale - (1 if case.scale > 0 else -1)):
        yield replace(case, scale=scale)
    medians = [sorted(column)[len(column) // 2] for column in zip(*case.rows, strict=True)]
    yield _with_rows(
        case, ([x - median for x, median in zip(row, medians, strict=True)] for row in case.rows)
    )
    everything = range(len(medians))
    for divisor in (1000, 10, 2):
        for chosen in (everything, *([j] for j in everything)):
            rows = (
                [round(x / divisor) if j in chosen else x for j, x in enumerate(row)] for row in case.rows
            )
            yield _with_rows(case, rows)


def _each_entry(case: Case) -> Iterator[Case]:
    for i, row in enumerate(case.rows):
        for j, x in enumerate(row):
            for smaller in (0, int(x / 10), int(x / 2), int(x * 0.9)):
                yield _with_rows(
                    case, (*case.rows[:i], (*row[:j], smaller, *row[j + 1 :]), *case.rows[i + 1 :])
                )
