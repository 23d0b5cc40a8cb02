"""`approximate`, and the result whose bounds it computes on demand."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from numeric import bounds as paper
from numeric.approximation.arithmetic import Arithmetic, Array, Float64
from numeric.arguments import Subsets, SubsetsLike, check_components, check_ddof, check_digits, check_subsets
from numeric.downdate.rounding import CACHE_CELLS, blocks
from numeric.generated import single
from numeric.generated import subsets as several
from numeric.names import parse_name
from numeric.progress import progress
from numeric.reading import as_table

_KINDS = ("eigenvalue", "eigenvector", "rayleigh", "residual")
T = TypeVar("T")


def approximate(
    X: Any,
    name: str,
    subsets: SubsetsLike = None,
    components: int | None = None,
    ddof: int = 0,
    digits: int | None = None,
) -> "Approximation":
    """Evaluate "lambda(m)", "q(m)", "phi(m)" or "eta(m)" for each subset of rows, by default each row.

    With `digits`, the data is taken exactly and the arrays hold mpmath numbers.

    >>> import numeric
    >>> result = approximate(numeric.soil(), "q(1)", subsets=[[3]], components=1)
    >>> print(f"{result.values[0, 0]:.4f} ± {result.error_bound[0, 0]:.4f}")
    77.3480 ± 0.0018
    """
    kind, order = parse_name(name, _KINDS)
    if not hasattr(single, f"{kind}_{order}"):
        raise ValueError(
            f"{name} is not among the committed formulas, whose highest order of that kind is "
            f"{_highest_order(kind)}: write it with `eigenshift generate --order {order} --out FILE`"
        )
    table = as_table(X)
    n, p = table.values.shape
    checked, count, ddof = check_subsets(subsets, n), check_components(components, p), check_ddof(ddof)
    if digits is None:
        return Approximation(Float64(table), kind, order, checked, count, ddof)

    from numeric.approximation.digits import Digits

    return Approximation(Digits(table, check_digits(digits)), kind, order, checked, count, ddof)


def _highest_order(kind: str) -> int:
    return max(m for m in range(100) if hasattr(single, f"{kind}_{m}"))


def _on_demand(compute: Callable[["Approximation"], T]) -> "cached_property[T]":
    @wraps(compute)
    def in_working_precision(self: "Approximation") -> T:
        # A tie or an overflow runs its course quietly, and ends as an infinite bound.
        with self._arithmetic.working(), np.errstate(all="ignore"):
            return compute(self)

    return cached_property(in_working_precision)


class _Certificate(NamedTuple):
    """For the unit vector φ̃(m), whose true quotient is within `rounding` of q and residual at most `eta`."""

    q: Array
    rounding: Array
    eta: Array
    gap: Array


class Approximation:
    """Arrays of shape (subsets, components); the values of phi(m) have a last axis of length p.

    `quotient`, `eta`, `gap`, `intervals` and `bounds` belong to the vector φ̃(m), or to φ̃(2) if m > 2.
    A tied component has NaN values and infinite bounds.
    """

    def __init__(
        self, arithmetic: Arithmetic, kind: str, order: int, subsets: Subsets, count: int, ddof: int
    ):
        self._arithmetic, self._kind, self._order = arithmetic, kind, order
        self._vector_order = min(order, _highest_order("rayleigh"))
        self.subsets, self.ddof = subsets, ddof
        self.tied = arithmetic.tied[:count]
        with arithmetic.working():
            remaining = arithmetic.numbers(arithmetic.n - subsets.sizes[:, None])
            self._to_divisor = remaining / (remaining - ddof)
            self._norm_bound = arithmetic.n / remaining * arithmetic.largest

    def __repr__(self) -> str:
        return f"<Approximation: {len(self.subsets):,} subsets × {len(self.tied)} components>"

    @_on_demand
    def values(self) -> Array:
        if self._kind == "eigenvector":
            return self._vectors[0]
        return self.eta if self._kind == "residual" else self._reported(self._estimates)

    @_on_demand
    def error_bound(self) -> Array:
        """At least the distance from the value to the k-th largest eigenvalue, rounding included.

        For phi(m) it is the distance to that eigenvalue's unit vector, and for eta(m) the bound of q(m).
        """
        if self._kind == "eigenvector":
            return np.where(self.bounds["13"] < 1, self.bounds["7"] ** 0.5, self._arithmetic.numbers(np.inf))
        estimates = self._estimates
        lower, upper = (end[:, : len(self.tied)] for end in self._ends)
        distance = np.maximum(estimates - lower, upper - estimates)
        distance += 8 * self._arithmetic.roundoff * (abs(estimates) + distance)
        return self._reported_bound(distance, estimates)

    @_on_demand
    def quotient(self) -> Array:
        """q(m)."""
        return self._reported(self._evaluate("rayleigh", self._vector_order)[0])

    @_on_demand
    def eta(self) -> Array:
        """η(m), the norm of the residual."""
        return self._reported(abs(self._evaluate("residual", self._vector_order)[0]) ** 0.5)

    @_on_demand
    def gap(self) -> Array:
        """A certified and refined c: every other eigenvalue is at least this far from q(m). It may be 0."""
        return self._reported(self._certificate.gap, outward=-1)

    @_on_demand
    def intervals(self) -> Array:
        """The Krylov–Weinstein intervals, widened for rounding, with their two ends on a last axis."""
        q, rounding, eta, _ = self._certificate
        lower, upper = paper.krylov_weinstein(q, eta + rounding)
        return np.stack([self._reported(lower, outward=-1), self._reported(upper, outward=1)], axis=-1)

    @_on_demand
    def bounds(self) -> dict[str, Array]:
        """The paper's bounds by equation, widened for rounding, and infinite where their hypothesis fails.

        "7": ‖φ̃_k − φ̃(m)‖². "8" and "12": |λ̃_k − q(m)|. "9": the cosine, from below. "13": the sine.
        "16": the tangent, for the first and the last component.
        """
        q, rounding, eta, gap = self._certificate
        numbers, p = self._arithmetic.numbers, self._arithmetic.p
        positive, separated = gap > 0, paper.separated(eta, gap)
        is_outer = np.isin(np.arange(len(self.tied)), (0, p - 1))

        def where(holds: Array, bound: Callable[[Any, Any], Any], otherwise: float = np.inf) -> Array:
            return numbers(
                np.where(holds, bound(np.where(holds, eta, 0), np.where(holds, gap, 1)), otherwise)
            )

        return {
            "7": where(positive, paper.squared_distance),
            "8": self._reported_bound(where(separated, paper.wilkinson) + rounding, q),
            "9": where(positive, paper.cosine, -np.inf) - 2 * self._arithmetic.roundoff,
            "12": self._reported_bound(where(separated, paper.eigenvalue_error) + rounding, q),
            "13": where(separated, paper.sine),
            "16": where(separated & is_outer, paper.sine),
        }

    @_on_demand
    def _estimates(self) -> Array:
        return self._evaluate("eigenvalue" if self._kind == "eigenvalue" else "rayleigh", self._order)[0]

    @_on_demand
    def _vectors(self) -> tuple[Array, Array]:
        """Unit vectors in the data's coordinates, and how far rounding may have moved them."""
        arithmetic = self._arithmetic
        vectors, radii = self._evaluate("eigenvector", self._order, radius=True)
        lengths = (vectors * vectors).sum(axis=-1) ** 0.5
        moved = 2 * radii.sum(axis=-1) / lengths + (arithmetic.dimension + 4) * arithmetic.roundoff
        return vectors / lengths[..., None] @ arithmetic.basis.T, moved + arithmetic.basis_error

    @_on_demand
    def _certificate(self) -> _Certificate:
        arithmetic = self._arithmetic
        q, q_radius = self._evaluate("rayleigh", self._vector_order, radius=True)
        square, square_radius = self._evaluate("residual", self._vector_order, radius=True)

        # The last term pays for the few roundings in the bounds themselves.
        sizes, positions = np.unique(self.subsets.sizes, return_inverse=True)
        doubt = np.array([arithmetic.model_error(int(size)) for size in sizes])[positions, None]
        doubt = doubt + 16 * arithmetic.roundoff * self._norm_bound
        if self._kind == "eigenvector":
            doubt = doubt + 3 * self._vectors[1] * self._norm_bound
        eta, rounding = (abs(square) + square_radius) ** 0.5 + doubt, q_radius + doubt

        return _Certificate(q, rounding, eta, paper.refine(q, eta, *self._ends, rounding)[0])

    @_on_demand
    def _ends(self) -> tuple[Array, Array]:
        """Around each exact eigenvalue that was asked for, and around the next."""
        return self._arithmetic.enclose(self.subsets, min(len(self.tied) + 1, self._arithmetic.p))

    def _evaluate(self, kind: str, order: int, radius: bool = False) -> list[Array]:
        """A generated formula on every subset, a block at a time, and its radius if asked."""
        arithmetic, simple = self._arithmetic, np.flatnonzero(~self.tied)
        d, is_vector = arithmetic.dimension, kind == "eigenvector"
        shape = len(self.subsets), len(self.tied), *[d] * is_vector
        results = [np.full(shape, arithmetic.numbers(np.nan)) for _ in range(1 + radius)]
        if not simple.size:
            return results
        with progress(len(self.subsets), "Evaluating") as advance:
            for positions, rows in self.subsets.by_size():
                size = rows.shape[1]
                formula = getattr(single if size == 1 else several, f"{kind}_{order}")
                # Each block forms its own inverse gaps, so it has rows enough to pay for them.
                if size == 1 and not is_vector:
                    length = max(CACHE_CELLS // d, 2 * len(simple))
                else:
                    length = max(CACHE_CELLS // (d * max(len(simple), size)), 4)
                for block in blocks(len(rows), length):
                    found = arithmetic.evaluate(formula, rows[block], simple, radius)
                    where = np.ix_(positions[block], simple) if self.tied.any() else positions[block]
                    for result, part in zip(results, found, strict=True):
                        result[where] = part
                    advance(len(found[0]))
        return results

    def _reported_bound(self, bounds: Array, estimates: Array) -> Array:
        """Infinite where a tie left NaN, or where the estimate overflows in the data's units."""
        finite = (bounds < np.inf) & (abs(self._reported(estimates)) < np.inf)
        return self._reported(np.where(finite, bounds, np.inf), outward=1)

    def _reported(self, values: Array, outward: int = 0) -> Array:
        return self._arithmetic.in_data_units(values * self._to_divisor if self.ddof else values, outward)
