"""What `eigenshift influence` prints and writes."""

import io
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from derive.cli.files import reading_facts
from derive.cli.output import check_output, printable, render_table, to_json
from numeric.analysis.greedy import Masking
from numeric.analysis.ranked import leading_components
from numeric.analysis.resampling import Jackknife
from numeric.analysis.result import Influence
from numeric.reading.columns import listing

SHOWN_EIGENVALUES = 8
SHOWN_LOADINGS = 3
SHOWN_STEPS = 30


def checked_format(path: str | None, source: str, *formats: str) -> str | None:
    """The format that an output file's name asks for, once it is known that the file can be written."""
    if path is None:
        return None
    check_output(path, source)
    format = Path(path).suffix[1:].lower()
    if format not in formats:
        raise ValueError(f"cannot write {path}: its name must end in .{' or .'.join(formats)}")
    return format


@dataclass(frozen=True)
class Report:
    result: Influence
    by: str
    kind: dict[str, Any]
    jackknife: Jackknife | None
    masking: Masking | None

    def text(self, top: int) -> str:
        table = self.result.table(top, self.by)
        summary, full = table.summary(top), [f"{value:.6g}" for value in self.result.full]
        parts = [
            f"Eigenvalues: {listing(full, SHOWN_EIGENVALUES)}\n",
            render_table(list(summary), list(summary.values())),
            "".join(f"{printable(line)}\n" for line in table.caption),
        ]
        if self.jackknife:
            parts += _jackknife_text(self.jackknife, self.result.data.column_names)
        if self.masking:
            parts += _masking_text(self.masking)
        return "\n".join(parts).rstrip()

    def csv(self) -> str:
        columns = self.result.table(by=self.by).columns
        return render_table(list(columns), list(columns.values()), "csv")

    def json(self) -> bytes:
        result, leading = self.result, leading_components(self.result)
        numbers = result.data.row_numbers
        rows = numbers[result.subsets.rows]
        same_size = np.ptp(result.subsets.sizes) == 0
        document = reading_facts(result.data) | self.kind
        document |= {
            "labels": result.labels,
            "rows": rows.reshape(len(result.subsets), -1)
            if same_size
            else np.split(rows, result.subsets.starts[1:-1]),
            "full": result.full,
            "eigenvalues": result.eigenvalues,
            "error_bound": result.error_bound,
            "influence": result.scores,
            "change": result.change,
            "share_change": result.share_change,
            "degrees": np.degrees(result.angles),
            "leading": leading,
            "degrees_subspace": np.degrees(result.subspace_angles(leading)),
            "swapped": result.swapped,
            "notes": result.notes,
        }
        if self.jackknife:
            document["jackknife"] = asdict(self.jackknife)
        if self.masking:
            found = self.masking
            document["masking"] = asdict(found) | {"path": numbers[found.path], "rows": numbers[found.rows]}
        return to_json(document)

    def plot(self, format: str) -> bytes:
        from matplotlib.figure import Figure

        figure, image = Figure(figsize=(8, 4), dpi=150, layout="constrained"), io.BytesIO()
        self.result.plot(figure.subplots())
        figure.savefig(image, format=format)
        return image.getvalue()


def _jackknife_text(found: Jackknife, names: list[str]) -> list[str]:
    components = [f"PC{k + 1}" for k in range(len(found.eigenvalues))]
    eigenvalues = [components, found.eigenvalues, found.eigenvalue_bias, found.eigenvalue_se]
    headers: list[str] = ["column"]
    loadings: list[Any] = [names]
    for k, component in enumerate(components[:SHOWN_LOADINGS]):
        headers += [f"{component} loading", "bias", "s.e."]
        loadings += [found.loadings[k], found.loading_bias[k], found.loading_se[k]]
    return [
        render_table(["jackknife", "eigenvalue", "bias", "s.e."], eigenvalues, digits=4),
        render_table(headers, loadings, digits=4),
    ]


def _masking_text(found: Masking) -> list[str]:
    count = len(found.rows)
    if not count:
        return ["Masking: no row can be deleted."]
    shown = range(max(count - SHOWN_STEPS, 0), min(count + 3, len(found.path)))
    steps = [[step + 1 for step in shown], [found.labels[step] for step in shown]]
    columns = [*steps, found.eigenvalues[1:][shown], found.changes[shown]]
    verdict = (
        f"Masking: the largest of {len(found.path):,} steps is step {count:,}. Deleting "
        f"{listing(found.labels[:count], 50)} takes λ1 from {found.eigenvalues[0]:.4g} "
        f"to {found.eigenvalues[count]:.4g}."
    )
    return [render_table(["step", "deleted", "λ1 after", "Δλ1 / λ1"], columns, digits=4), printable(verdict)]
