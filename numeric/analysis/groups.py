"""Rows that share a label, as subsets."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from numeric.arguments import Subsets


def group_rows(groups: Iterable[Any], n: int) -> tuple[list[Any], Subsets]:
    """The labels in order of first appearance, and the rows of each.

    >>> names, subsets = group_rows(["b", "a", "b"], 3)
    >>> names, list(subsets)
    (['b', 'a'], [(0, 2), (1,)])
    """
    usage = f"groups must hold one label for each of the {n:,} rows, such as frame['class']"
    codes: dict[Any, int] = {}
    try:
        labels = groups.tolist() if hasattr(groups, "tolist") else groups
        coded = np.array([codes.setdefault(label, len(codes)) for label in labels], np.intp)
    except TypeError:
        raise ValueError(usage) from None
    if isinstance(groups, str) or len(coded) != n:
        raise ValueError(usage)
    # NaN differs from itself, and pandas' NA does not say.
    missing = [code for label, code in codes.items() if str(label == label) != "True" or label in (None, "")]
    if missing:
        count = np.isin(coded, missing).sum()
        raise ValueError(f"the group is missing in {count:,} of {n:,} rows: give those rows a label")
    return list(codes), Subsets(np.argsort(coded, kind="stable"), np.append(0, np.bincount(coded).cumsum()))
