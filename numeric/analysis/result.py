"""`influence`: the deleted eigenvalues at once, and everything else when it is asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.analysis.axes import Flags
from numeric.analysis.blocks import slices
from numeric.analysis.combinations import select
from numeric.analysis.correlation import constant_columns
from numeric.analysis.groups import group_rows
from numeric.analysis.models import Model, fit_model, influence_scores, name_columns
from numeric.analysis.ranked import ranked_table
from numeric.analysis.resampling import Jackknife, bias_and_error
from numeric.analysis.snapshot import fingerprint, read_only
from numeric.analysis.table import InfluenceTable
from numeric.analysis.turn import Turn
from numeric.arguments import Floats, Indices, Subsets, SubsetsLike, check_integer, check_subsets
from numeric.downdate import DEFAULT_RTOL
from numeric.progress import progress
from numeric.reading import Table, as_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_NOTES = 10


def influence(
    X: Any,
    subsets: SubsetsLike = None,
    components: int | None = None,
    ddof: int = 0,
    rtol: float = DEFAULT_RTOL,
    standardize: bool = False,
    *,
    groups: Iterable[Any] | None = None,
) -> "Influence":
    """The PCA of X after deleting each row, each of the `subsets`, or each of the `groups` (a label a row).

    |eigenvalue − exact| ≤ error_bound ≤ rtol·exact + 1e-16·trace. With `standardize` the columns are
    standardised anew after each deletion; the bound is then absolute, and `rtol` and `ddof` have no effect.

    >>> result = influence([[4, 0], [-2, 0], [-2, 0], [0, 3], [0, -3]], subsets=[[0]])
    >>> result.full.round(9).tolist(), result.eigenvalues.round(9).tolist(), result.swapped.tolist()
    ([4.8, 3.6], [[4.5, 1.0]], [[True, True]])
    """
    data, names = as_table(X), None
    if groups is not None:
        if subsets is not None:
            raise ValueError("give subsets or groups, not both")
        names, subsets = group_rows(groups, len(data.values))
    checked = check_subsets(subsets, len(data.values))
    return Influence.of(data, fit_model(data, components, ddof, standardize, rtol), checked, names)


@dataclass(frozen=True, eq=False, repr=False)
class Influence:
    """Arrays have the shape (subsets, components) unless they say otherwise. Changes are full − deleted."""

    eigenvalues: Floats
    error_bound: Floats
    subsets: Subsets
    groups: Sequence[Any] | None
    data: Table
    model: Model
    _fingerprint: int

    @classmethod
    def of(
        cls, data: Table, model: Model, subsets: Subsets, groups: Sequence[Any] | None = None
    ) -> "Influence":
        eigenvalues, error_bound = model.eigenvalues(subsets)
        return cls(eigenvalues, error_bound, subsets, groups, data, model, fingerprint(data.values))

    def __post_init__(self) -> None:
        for array in self.eigenvalues, self.error_bound, self.full:
            read_only(array)

    def __repr__(self) -> str:
        deletions, components = self.eigenvalues.shape
        title = f"<Influence of {deletions:,} deletions on {components:,} eigenvalues of the {self.model}>"
        return "\n".join([title, *self.notes])

    def take(self, positions: Indices) -> "Influence":
        """The result for the subsets at these positions alone, so that angles cost only their share."""
        positions = np.arange(len(self.subsets))[positions].ravel()
        return replace(
            self,
            eigenvalues=self.eigenvalues[positions],
            error_bound=self.error_bound[positions],
            subsets=select(self.subsets, positions),
            groups=None
            if self.groups is None
            else [self.groups[position] for position in positions.tolist()],
        )

    @property
    def full(self) -> Floats:
        """(components,): the eigenvalues before any deletion."""
        return self.model.full

    @cached_property
    def labels(self) -> list[str]:
        """How each subset is printed: its group, or its rows' labels, or their numbers from 1."""
        if self.groups is not None:
            return list(map(str, self.groups))
        names, starts = self.data.row_labels(self.subsets.rows.tolist()), self.subsets.starts.tolist()
        if len(names) == len(self.subsets):
            return names
        return [", ".join(names[start:stop]) for start, stop in pairwise(starts)]

    @cached_property
    def scores(self) -> Floats:
        """(subsets,): the influence, Σ|change| / Σ full, over the components that were asked for."""
        return read_only(influence_scores(self.full, self.eigenvalues))

    @property
    def change(self) -> Floats:
        return self.full - self.eigenvalues

    @cached_property
    def share_change(self) -> Floats:
        """The change in each eigenvalue's share of the total variance; NaN where no variance is left."""
        self._check_data()
        return read_only(self.model.share_change(self.subsets, self.eigenvalues))

    @cached_property
    def notes(self) -> list[str]:
        """Why a subset's results are NaN: with `standardize`, it leaves a column constant."""
        undefined = np.flatnonzero(np.isnan(self.eigenvalues[:, 0]))
        if not undefined.size:
            return []
        self._check_data()
        named, notes = self.take(undefined[:MAX_NOTES]), []
        for label, rows in zip(named.labels, named.subsets, strict=True):
            kind = "group" if self.groups is not None else "rows" if len(rows) > 1 else "row"
            columns = name_columns(self.data, constant_columns(np.delete(self.data.values, rows, 0)).tolist())
            notes.append(f"Deleting {kind} {label} leaves {columns} constant: no correlation is defined.")
        others = len(undefined) - MAX_NOTES
        return notes + [f"{others:,} more deletions leave a column constant."] * (others > 0)

    @property
    def full_vectors(self) -> Floats:
        """(components, p): the loadings before any deletion, each with its largest entry positive."""
        self._check_data()
        vectors = self.model.axes.loadings(len(self.full))
        return np.pad(vectors, [(0, len(self.full) - len(vectors)), (0, 0)], constant_values=np.nan)

    @cached_property
    def vectors(self) -> Floats:
        """(subsets, components, p): unit vectors on the same side as `full_vectors`; NaN where tied."""
        vectors = np.full((*self.eigenvalues.shape, self.data.values.shape[1]), np.nan)
        for turn in self._turns(len(self.full)):
            vectors[turn.positions, : turn.count] = turn.loadings()
        return vectors

    @property
    def angles(self) -> Floats:
        """By how much each component turns, in radians from 0 to π/2; NaN where it is tied."""
        return self._angles_and_swaps[0]

    @property
    def swapped(self) -> Flags:
        """Whether the k-th component ends nearer to another of the full fit's than to its k-th."""
        return self._angles_and_swaps[1]

    @property
    def tied(self) -> Flags:
        """Whether the eigenvalue cannot be told from a neighbour, before or after the deletion."""
        return np.isnan(self.angles) & ~np.isnan(self.eigenvalues)

    def subspace_angles(self, leading: int) -> Floats:
        """(subsets,): the largest angle by which the span of the `leading` components turns, in radians.

        Ties inside the span do no harm. A tie between its last component and the next gives NaN.
        """
        leading = check_integer("leading", leading, 1, len(self.full))
        if leading == self.data.values.shape[1]:
            return 0 * self.eigenvalues[:, 0]
        angles = np.full(len(self.subsets), np.nan)
        for turn in self._turns(leading, spanning=True):
            if turn.count == leading:
                angles[turn.positions] = turn.subspace_angles()
        return angles

    def table(
        self, top: int | None = None, by: str = "influence", leading: int | None = None
    ) -> InfluenceTable:
        """The `top` deletions (all by default), ranked by the size of a column such as "degrees_1".

        The leading subspace has `leading` components: by default those asked for, or else the first two.
        """
        return ranked_table(self, top, by, leading)

    def jackknife(self) -> Jackknife:
        """Bias and standard errors of the eigenvalues and the loadings, from each single row's deletion."""
        n = len(self.data.values)
        if not len(self.subsets) == len(self.subsets.rows) == n == len(np.unique(self.subsets.rows)):
            raise ValueError("the jackknife needs the deletion of each single row: give no subsets or groups")
        if self.notes:
            raise ValueError(f"the jackknife needs every deletion. {self.notes[0]}")
        self._check_data()
        loadings = self.model.axes.loadings(len(self.full))
        replicates = (turn.loadings() for turn in self._turns(len(self.full)))
        bias, error = bias_and_error(loadings, replicates)
        # The bias multiplies the eigenvalues' errors by n, so rtol is not enough.
        parts = (self.take(np.arange(part.start, part.stop)) for part in slices(*self.eigenvalues.shape))
        eigenvalues = (
            self.model.tightened(part.subsets, part.eigenvalues, part.error_bound)[0] for part in parts
        )
        return Jackknife(
            self.full, *bias_and_error(self.full, eigenvalues, self.full[0] or 1), loadings, bias, error
        )

    def plot(self, ax: "Axes | None" = None, label: int = 5) -> "Axes":
        """The index plot of influence, with the `label` most influential deletions named."""
        from numeric.plots.influence import index_plot

        return index_plot(self, ax, label)

    @cached_property
    def _angles_and_swaps(self) -> tuple[Floats, Flags]:
        angles, swapped = np.full(self.eigenvalues.shape, np.nan), np.zeros(self.eigenvalues.shape, bool)
        self._check_data()
        left = np.ones(len(angles), bool)
        with progress(len(angles), "Turning components") as advance:
            for positions, *found in self.model.quick_angles(self.subsets, self.eigenvalues):
                (angles[positions], swapped[positions]), left[positions] = found, False
                advance(len(positions))
        rest = np.flatnonzero(left)
        for turn in self.take(rest)._turns(len(self.full)):
            cells = rest[turn.positions], slice(turn.count)
            angles[cells], swapped[cells] = turn.angles_and_swaps()
        return read_only(angles), read_only(swapped)

    def _turns(self, count: int, spanning: bool = False) -> Iterator[Turn]:
        self._check_data()
        with progress(len(self.subsets), "Turning components") as advance:
            for turn in self.model.turns(self.subsets, self.eigenvalues[:, :count], spanning):
                yield turn
                advance(len(turn.positions))

    def _check_data(self) -> None:
        if fingerprint(self.data.values) != self._fingerprint:
            raise ValueError(
                "the data has changed since this result was computed: compute it again, or pass a copy"
            )
