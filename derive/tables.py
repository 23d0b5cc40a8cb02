"""The paper's kinds of table, in high precision: approximations, their errors and their bounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple

import mpmath
import numpy as np

from derive.cli.output import Latex, render_table
from numeric import approximate
from numeric.arguments import Indices, SubsetsLike, check_digits, check_integer, check_subsets
from numeric.precise import ExactData, bits_for, deleted_balls, to_mpf, working_precision
from numeric.progress import progress
from numeric.reading import Table

MOST_SUBSETS = 5_000
FEWEST_DIGITS = 20
"""With fewer, the errors of q(1) would be lost in rounding."""


class Column(NamedTuple):
    key: str
    text: str
    latex: str


_APPROXIMATIONS = [
    Column("lambda_1", "λ̃(1)", r"\tilde\lambda^{(1)}"),
    Column("lambda_2", "λ̃(2)", r"\tilde\lambda^{(2)}"),
    Column("q_0", "q(0)", "q^{(0)}"),
    Column("q_1", "q(1)", "q^{(1)}"),
]
KINDS = {
    "eigenvalues": [
        Column("exact", "λ̃", r"\tilde\lambda"),
        *_APPROXIMATIONS,
        *(
            Column(f"{key}_error", f"{text} − λ̃", rf"{latex} - \tilde\lambda")
            for key, text, latex in _APPROXIMATIONS
        ),
        *(Column(f"q_{m}_bound", f"η²/c, m = {m}", rf"(\eta^{{({m})}})^2/c") for m in (0, 1)),
    ],
    "sines": [
        Column("sine_0", "sin(φ̃, φ)", r"\sin(\tilde\phi, \phi)"),
        Column("sine_0_bound", "η/c, m = 0", r"\eta^{(0)}/c"),
        Column("sine_1", "sin(φ̃, φ̃(1))", r"\sin(\tilde\phi, \tilde\phi^{(1)})"),
        Column("sine_1_bound", "η/c, m = 1", r"\eta^{(1)}/c"),
    ],
}


@dataclass(frozen=True)
class Comparison:
    labels: list[str]
    components: list[int]
    """Counted from 1."""
    ddof: int
    values: dict[str, Any]
    """For each column's key, a (subsets, leading components) array. NaN marks a tie."""

    @property
    def divisor(self) -> str:
        return "n − 1" if self.ddof else "n"

    def records(self, kinds: Sequence[str]) -> list[dict[str, Any]]:
        keys = [column.key for kind in kinds for column in KINDS[kind]]
        return [
            {"deleted": label, "component": k, "ddof": self.ddof}
            | {key: self.values[key][row, k - 1] for key in keys}
            for k in self.components
            for row, label in enumerate(self.labels)
        ]


def all_pairs(n: int) -> Indices:
    _check_count(comb(n, 2))
    return np.column_stack(np.triu_indices(n, 1))


def compare(
    table: Table, subsets: SubsetsLike = None, components: Sequence[int] = (), ddof: int = 0, digits: int = 50
) -> Comparison:
    """Subsets count rows from 0. Components count from 1, as they are printed; the default is 1 and 2.

    >>> from numeric import soil
    >>> mpmath.nstr(compare(soil(), [[15]]).values["q_1_error"][0, 0], 6)
    '-2.43649e-13'
    """
    n, p = table.values.shape
    checked, digits = check_subsets(subsets, n), max(check_digits(digits), FEWEST_DIGITS)
    _check_count(len(checked))
    chosen = sorted({check_integer("a component", k, 1, p) for k in components} or {1, min(2, p)})

    def run(name: str) -> Any:
        return approximate(table, name, checked, chosen[-1], ddof, digits)

    values = {f"lambda_{m}": run(f"lambda({m})").values for m in (1, 2)}
    vectors = []
    for m in (0, 1):
        result = run(f"phi({m})")
        vectors.append(result.values)
        values |= {
            f"q_{m}": result.quotient,
            f"q_{m}_bound": result.bounds["12"],
            f"sine_{m}_bound": result.bounds["13"],
        }

    data, found = ExactData(table), []
    with working_precision(bits_for(digits + 20)), progress(len(checked), "Refitting") as advance:
        for rows, pair in zip(checked, np.stack(vectors, axis=2), strict=True):
            found.append(_exact(data, rows, pair, ddof, digits + 10))
            advance(1)
        values["exact"], values["sine_0"], values["sine_1"] = np.moveaxis(np.array(found), 2, 0)
        allowance = mpmath.mpf(10) ** -digits
        for key, _, _ in _APPROXIMATIONS:
            values[f"{key}_error"] = _chopped(
                values[key] - values["exact"], values["exact"][:, :1] * allowance
            )
        values |= {key: _chopped(values[key], allowance) for key in ("sine_0", "sine_1")}
    labels = iter(table.row_labels(checked.rows.tolist()))
    return Comparison([", ".join(next(labels) for _ in rows) for rows in checked], chosen, ddof, values)


def render(comparison: Comparison, kinds: Sequence[str], format: str) -> str:
    """As "text" or "latex", a table for each kind and component. As "csv", one table."""
    if format == "csv":
        records = comparison.records(kinds)
        return render_table(
            list(records[0]), [[record[key] for record in records] for key in records[0]], "csv"
        )
    pages = []
    for kind in kinds:
        headers = [Latex(f"${column.latex}$") if format == "latex" else column.text for column in KINDS[kind]]
        for k in comparison.components:
            columns = [comparison.values[column.key][:, k - 1] for column in KINDS[kind]]
            title = f"{kind.title()} of component {k}, divisor {comparison.divisor}"
            title = "% " + title.replace("−", "-") if format == "latex" else title
            pages.append(
                f"{title}\n{render_table(['deleted', *headers], [comparison.labels, *columns], format)}"
            )
    return "\n".join(pages)


def _chopped(values: Any, rounding: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.where(abs(values) < rounding, mpmath.mpf(0), values)


def _check_count(count: int) -> None:
    if count > MOST_SUBSETS:
        raise ValueError(
            f"{count:,} deletions are too many for a table, whose limit is {MOST_SUBSETS:,}: "
            "choose some with --delete; `eigenshift influence` finds those that matter"
        )


def _exact(data: ExactData, rows: tuple[int, ...], vectors: Any, ddof: int, digits: int) -> list[list[Any]]:
    """For each component: λ̃, and the sine from its eigenvector to each of its unit `vectors`."""
    balls, found = deleted_balls(data, rows, digits, ddof), []
    for k, candidates in enumerate(vectors):
        exact = np.array([to_mpf(balls.vectors[j, k]) for j in range(data.p)])
        sines = [
            mpmath.norm(list(vector - exact * (vector @ exact))) if (k,) in balls.clusters else mpmath.nan
            for vector in candidates
        ]
        found.append([to_mpf(balls.values[k]), *sines])
    return found
