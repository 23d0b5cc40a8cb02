"""The ranked table of an influence analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Indices

if TYPE_CHECKING:
    import polars

SHOWN_ROWS = 20
SHOWN_COMPONENTS = 3
SHOWN_SWAPS = 4


@dataclass(frozen=True, eq=False, repr=False)
class InfluenceTable:
    """One line for each deletion, most influential first. Printed, it shows the leading components only.

    >>> import numeric
    >>> table = numeric.influence(numeric.soil()).table(top=3)
    >>> table["deleted"], table.positions.tolist(), table["degrees_1"].round(2).tolist()
    (['9', '8', '4'], [8, 7, 3], [0.67, 0.78, 2.85])
    """

    columns: dict[str, Any]
    positions: Indices
    """Each line's place in the result's arrays, from 0."""
    index: Sequence[Any]
    """Each line's group, or its row as the data names it: by its label, or else from 0."""
    swapped: NDArray[np.bool_]
    leading: int
    caption: list[str]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def to_pandas(self) -> Any:
        """A frame indexed as the data was, so that `data.loc[frame.index]` gives the rows."""
        pandas = import_module("pandas")
        return pandas.DataFrame(self.columns, index=pandas.Index(self.index))

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.columns, nan_to_null=True)

    def summary(self, rows: int) -> dict[str, list[str]]:
        """The first rows and the leading components as text, by heading."""
        shown = range(1, min(self.leading, SHOWN_COMPONENTS) + 1)
        names = {"influence": "influence"}
        for heading, name in [("Δλ{}", "change"), ("Δshare{}", "share_change"), ("PC{} (deg)", "degrees")]:
            names |= {heading.format(k): f"{name}_{k}" for k in shown}
        if self.leading > 1:
            names[f"PC1-{self.leading} (deg)"] = "degrees_subspace"
        numbers = {heading: list(map(_number, self[name][:rows])) for heading, name in names.items()}
        return {
            "deleted": self["deleted"][:rows],
            **numbers,
            "swapped": list(map(_swaps, self.swapped[:rows])),
        }

    def _display(self) -> tuple[list[list[str]], list[str]]:
        columns = [[heading, *cells] for heading, cells in self.summary(SHOWN_ROWS).items()]
        more = [f"... and {len(self) - SHOWN_ROWS:,} more"] if len(self) > SHOWN_ROWS else []
        return columns, more + self.caption

    def __repr__(self) -> str:
        columns, caption = self._display()
        sides = ["<", *">" * (len(columns) - 2), "<"]
        padded = [
            [f"{cell:{side}{max(map(len, column))}}" for cell in column]
            for column, side in zip(columns, sides, strict=True)
        ]
        return "\n".join(["  ".join(row).rstrip() for row in zip(*padded, strict=True)] + caption)

    def _repr_html_(self) -> str:
        columns, caption = self._display()
        head, *body = (
            "<tr>{}</tr>".format("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row))
            for tag, row in zip(["th", *["td"] * SHOWN_ROWS], zip(*columns, strict=True), strict=False)
        )
        notes = "<br>".join(map(escape, caption))
        return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table><p>{notes}</p>"


def _number(value: float) -> str:
    return "-" if np.isnan(value) else f"{value:.4g}"


def _swaps(swapped: NDArray[np.bool_]) -> str:
    names = [f"PC{k + 1}" for k in np.flatnonzero(swapped)]
    return " ".join(names[:SHOWN_SWAPS] + ["..."] * (len(names) > SHOWN_SWAPS))
