"""Build the ranked table, and compute angles only for the lines that it keeps."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.analysis.blocks import ranking
from numeric.analysis.table import InfluenceTable
from numeric.arguments import Floats, check_integer

if TYPE_CHECKING:
    from numeric.analysis.result import Influence

RANKINGS = "influence, degrees_subspace, or change_K, share_change_K or degrees_K for a component K"


def leading_components(result: "Influence") -> int:
    """The components asked for. All p span a space that cannot turn, so then it is the usual plot's plane."""
    components, p = len(result.full), result.data.values.shape[1]
    return components if components < p else 2 if p > 2 else 1


def ranked_table(result: "Influence", top: int | None, by: str, leading: int | None) -> InfluenceTable:
    count, components = result.eigenvalues.shape
    top = count if top is None else check_integer("top", top, 1, 2**62)
    leading = (
        leading_components(result) if leading is None else check_integer("leading", leading, 1, components)
    )
    order = ranking(abs(_key(result, by, leading)), top)
    lines, places = (result, order) if top >= count else (result.take(order), np.arange(top))

    labels = lines.labels
    columns: dict[str, Any] = {
        "deleted": [labels[place] for place in places.tolist()],
        "influence": lines.scores[places],
        "swapped": lines.swapped[places].any(axis=1),
        "degrees_subspace": np.degrees(lines.subspace_angles(leading))[places],
    }
    for name, array in [
        ("change", lines.change),
        ("share_change", lines.share_change),
        ("degrees", np.degrees(lines.angles)),
        ("eigenvalue", lines.eigenvalues),
        ("error_bound", lines.error_bound),
    ]:
        columns |= {f"{name}_{k}": column[places] for k, column in enumerate(array.T, 1)}

    counted = "λ1" if components == 1 else f"λ1 to λ{components}"
    caption = [
        f"Δ = full − deleted, for the {result.model}. influence = Σ|Δλ| / Σλ over {counted}.",
        *["- in place of an angle: the component is tied, so it has no direction."]
        * bool(lines.tied[:, :leading].any()),
        *result.notes,
    ]
    index = _index(result, order.tolist(), columns["deleted"])
    return InfluenceTable(columns, order, index, lines.swapped[places], leading, caption)


def check_ranking(by: str, components: int) -> None:
    named = re.fullmatch(
        r"influence|degrees_subspace|(?:change|share_change|degrees)_([1-9]\d{0,8})", str(by)
    )
    if not named or int(named[1] or 1) > components:
        raise ValueError(f"cannot rank by {by!r}: choose {RANKINGS} from 1 to {components}")


def _key(result: "Influence", by: str, leading: int) -> Floats:
    check_ranking(by, len(result.full))
    if by == "influence":
        return result.scores
    if by == "degrees_subspace":
        return result.subspace_angles(leading)
    name, _, component = by.rpartition("_")
    array: Floats = getattr(result, "angles" if name == "degrees" else name)
    return array[:, int(component) - 1]


def _index(result: "Influence", order: list[int], printed: list[str]) -> list[Any]:
    if result.groups is not None:
        return [result.groups[position] for position in order]
    if len(result.subsets.rows) > len(result.subsets):
        return printed
    rows, labels = result.subsets.rows[order].tolist(), result.data.labels
    return list(rows) if labels is None else [labels[row] for row in rows]
