"""What an approximation needs from the fit of the full data, and how float64 provides it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from numeric.approximation.rounded import Rounded
from numeric.arguments import UNIT_ROUNDOFF, Indices, Subsets
from numeric.downdate import MIN_RTOL, Fit, enclose, full_eigenvalues
from numeric.downdate.rounding import MARGIN, gamma
from numeric.reading import Table

Array = NDArray[Any]
Generated = Callable[..., Any]

_ENDS_RTOL = 1e-13
"""About the level of the rounding terms, so narrower ends would gain nothing."""


class Arithmetic(Protocol):
    """Eigenvalues are in units of its own choice. The model is S̃ as built from its eigenpairs and scores."""

    n: int
    p: int
    dimension: int
    """The length of a vector in the eigenbasis."""
    tied: NDArray[np.bool_]
    largest: Any
    """At least λ₁."""
    roundoff: Any
    basis: Array
    basis_error: Any
    """How far a unit vector taken through `basis` may end from where the exact eigenbasis takes it."""

    def working(self) -> AbstractContextManager[Any]:
        """The context for all arithmetic on its numbers."""

    def numbers(self, values: Any) -> Array:
        """As an array of its own kind of number."""

    def evaluate(self, formula: Generated, rows: Indices, components: Indices, radius: bool) -> list[Array]:
        """The formula's values for (subsets, r) rows and, if asked, their distance from the model's."""

    def model_error(self, size: int) -> Any:
        """A bound on the 2-norm distance from the model to the true S̃."""

    def enclose(self, subsets: Subsets, components: int) -> tuple[Array, Array]:
        """Certified lower and upper ends for the leading eigenvalues of the true S̃."""

    def in_data_units(self, values: Array, outward: int = 0) -> Array:
        """If that rounds, it rounds up where `outward` is 1 and down where it is −1."""


class Float64:
    def __init__(self, table: Table) -> None:
        # Bounds are computed on demand, by when the caller may have changed their array.
        self._fit = fit = Fit(np.array(table.values, dtype=float), MIN_RTOL)
        full_eigenvalues(fit, 1)  # Refuses a scale that float64 cannot hold.
        self.n, self.p, self.dimension = fit.n, fit.p, len(fit.eigenvalues)
        self.tied = np.append(fit.tied, np.ones(self.p - self.dimension, dtype=bool))
        self.largest = fit.eigenvalues[0] + fit.errors[0]
        self.roundoff = UNIT_ROUNDOFF
        self.basis = fit.basis
        self.basis_error = fit.basis_error + gamma(self.dimension) * (1 + self.dimension**0.5)

    def working(self) -> AbstractContextManager[Any]:
        return nullcontext()

    def numbers(self, values: Any) -> Array:
        return np.asarray(values, dtype=float)

    def evaluate(self, formula: Generated, rows: Indices, components: Indices, radius: bool) -> list[Array]:
        size = rows.shape[1]
        eigenvalues, scores = self._fit.eigenvalues, self._fit.scores(rows[:, 0] if size == 1 else rows)
        leading = slice(len(components)) if components[-1] < len(components) else components
        if not radius:
            return [formula(eigenvalues, scores, size / (self.n - size), leading)]
        eps = Rounded.of(size) / (self.n - size)
        result = formula(Rounded.of(eigenvalues), Rounded.of(scores), eps, leading)
        return [result.middle, MARGIN * result.radius]

    def model_error(self, size: int) -> float:
        return self._fit.rho(size)

    def enclose(self, subsets: Subsets, components: int) -> tuple[Array, Array]:
        values, errors = enclose(self._fit, subsets, components, _ENDS_RTOL)
        errors = errors + 2 * UNIT_ROUNDOFF * (values + errors)
        return np.maximum(values - errors, 0), values + errors

    def in_data_units(self, values: Array, outward: int = 0) -> Array:
        scaled = np.ldexp(values, 2 * self._fit.exponent)
        if outward:  # An overflow must not round inwards.
            overflowed = (outward * scaled == -np.inf) & np.isfinite(values)
            scaled[overflowed] = -outward * np.finfo(float).max
        return np.asarray(scaled + outward * np.finfo(float).smallest_subnormal * (values != 0))
