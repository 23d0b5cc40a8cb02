"""How the subspace of the leading components turns when rows are deleted. Ties inside it do no harm."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from numeric.approximation.arithmetic import Arithmetic, Array, Float64
from numeric.arguments import Subsets, SubsetsLike, check_digits, check_integer, check_subsets
from numeric.downdate.rounding import CACHE_CELLS, blocks
from numeric.generated import subspace as generated
from numeric.reading import as_table


@dataclass(frozen=True, repr=False)
class SubspaceChange:
    """Without subset i, the columns of `inside + outside @ block[i]` approximately span the subspace."""

    block: Array
    """outsideᵀ·P̃·inside, as (subsets, p − K, K). Its singular values approximate the sines of the angles."""
    inside: Array
    """The K leading unit eigenvectors of the full data, as columns."""
    outside: Array
    """The others. In float64, with p > n, only n − K of them: no deletion turns towards the rest."""


def subspace_change(
    X: Any, leading: int, subsets: SubsetsLike = None, order: int = 2, digits: int | None = None
) -> SubspaceChange:
    """The change of the projector on the `leading` components, through first or second order in ε.

    It is a truncated series, with no error bound. With `digits` the arrays hold mpmath numbers.

    >>> import numeric
    >>> change = subspace_change(numeric.soil(), leading=2)
    >>> change.block.shape, int(np.linalg.norm(change.block, axis=(1, 2)).argmax())
    ((20, 2, 2), 13)
    """
    table = as_table(X)
    n, p = table.values.shape
    if p < 2:
        raise ValueError("the data has one column, so no subspace can turn")
    leading, order = check_integer("leading", leading, 1, p - 1), check_integer("the order", order, 1, 2)
    checked = check_subsets(subsets, n)
    arithmetic: Arithmetic
    if digits is None:
        arithmetic = Float64(table)
    else:
        from numeric.approximation.digits import Digits

        arithmetic = Digits(table, check_digits(digits))
    with arithmetic.working():
        _check_edge(arithmetic, leading)
        block = _evaluate(arithmetic, checked, leading, order)
    return SubspaceChange(block, arithmetic.basis[:, :leading], arithmetic.basis[:, leading:])


def _check_edge(arithmetic: Arithmetic, leading: int) -> None:
    def edge(eigenvalues: Any, *_: Any) -> Any:
        return eigenvalues[leading - 1 : leading] - eigenvalues[leading : leading + 1]

    gap, rounding = arithmetic.evaluate(edge, np.array([[0]]), np.arange(leading), radius=True)
    if leading >= arithmetic.dimension or not gap[0] > rounding[0] + 2 * arithmetic.model_error(0):
        raise ValueError(
            f"components {leading - 1} and {leading} are tied, so the {leading} leading ones span no "
            "definite subspace: choose `leading` at a gap"
        )


def _evaluate(arithmetic: Arithmetic, subsets: Subsets, leading: int, order: int) -> Array:
    def formula(name: str, eigenvalues: Any, scores: Any, eps: Any, _: Any) -> Any:
        return getattr(generated, name)(eigenvalues, scores, eps, leading)

    d = arithmetic.dimension
    result = np.empty((len(subsets), d - leading, leading), dtype=arithmetic.basis.dtype)
    for positions, rows in subsets.by_size():
        size = rows.shape[1]
        chosen = partial(formula, f"{'single' if size == 1 else 'subsets'}_{order}")
        for part in blocks(len(rows), max(CACHE_CELLS // (d * max(leading, size)), 4)):
            (result[positions[part]],) = arithmetic.evaluate(
                chosen, rows[part], np.arange(leading), radius=False
            )
    return result
