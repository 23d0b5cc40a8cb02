"""`masking`: rows that hide each other, found by deleting the most influential again and again."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from numeric.analysis.blocks import ranking
from numeric.analysis.models import fit_model, influence_scores
from numeric.arguments import Floats, Indices, check_integer, check_subsets
from numeric.progress import progress
from numeric.reading import as_table


@dataclass(frozen=True)
class Masking:
    path: Indices
    """The rows in the order of their deletion, from 0."""
    labels: list[str]
    """The same rows as they are printed."""
    eigenvalues: Floats
    """λ₁ of the full data, then after each step."""
    changes: Floats
    """(before − after)/before at each step."""

    @property
    def rows(self) -> Indices:
        """The path up to its largest step. Those rows mask each other if the steps before it are small."""
        return self.path[: np.argmax(abs(self.changes)) + 1] if self.path.size else self.path


def masking(X: Any, steps: int | None = None, *, ddof: int = 0, standardize: bool = False) -> Masking:
    """Delete `steps` rows (n/4 by default), each time the one with the largest relative change in λ₁.

    The search ends early if no variance is left, or if every deletion would leave a column constant.

    >>> found = masking([[0], [1], [2], [1], [-2], [50], [51], [2], [1], [0], [1], [2]])
    >>> found.path.tolist(), found.rows.tolist(), found.changes.round(2).tolist()
    ([6, 5, 4], [6, 5], [0.42, 0.99, 0.6])
    """
    data = as_table(X)
    n = len(data.values)
    check_subsets(None, n)
    steps = max(n // 4, 1) if steps is None else check_integer("steps", steps, 1, n - 2)
    model = fit_model(data, 1, ddof, standardize)
    kept, eigenvalues = np.arange(n), [model.full[0]]
    path: list[int] = []
    with progress(steps, "Searching for masking") as advance:
        while len(path) < steps and eigenvalues[-1] > 0:
            deleted = model.eigenvalues(check_subsets(None, len(kept)))[0]
            best = ranking(influence_scores(model.full, deleted), 1)[0]
            if np.isnan(deleted[best, 0]):
                break
            path.append(int(kept[best]))
            kept = np.delete(kept, best)
            model = fit_model(replace(data, values=data.values[kept]), 1, ddof, standardize)
            eigenvalues.append(model.full[0])
            advance(1)
    before, after = np.array(eigenvalues[:-1]), np.array(eigenvalues[1:])
    return Masking(np.array(path, np.intp), data.row_labels(path), np.array(eigenvalues), 1 - after / before)
