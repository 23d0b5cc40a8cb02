"""One deletion in high precision: its exact eigenpairs, and how the approximations stand to them."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import mpmath
import numpy as np
from flint import arb_mat, fmpq_mat

from numeric import bounds
from numeric.precise import deleted_balls, to_mpf

if TYPE_CHECKING:
    from derive.claims.study import Study

ORDERS = (0, 1, 2)
Array = Any
"""A NumPy array of mpmath numbers."""


def midpoints(matrix: Any) -> Array:
    """A flint matrix as an array of mpmath numbers."""
    return np.array([[to_mpf(ball) for ball in row] for row in arb_mat(matrix).tolist()])


def generated(module: str) -> Any:
    """Imported late, so that a missing or broken module fails its claims and no others."""
    return import_module(f"numeric.generated.{module}")


@dataclass(frozen=True)
class Estimate:
    """The unit vector φ̃(m) of component k. Its q and η come from their definitions, and S̃ from the rows."""

    deletion: "Deletion"
    k: int
    m: int
    q: Any
    eta: Any
    c: Any
    """The largest valid c, which makes each bound as tight as it can be."""
    cos: Any
    sin: Any

    @property
    def exact(self) -> Any:
        return self.deletion.exact[self.k]

    @property
    def error(self) -> Any:
        return abs(self.exact - self.q)

    @property
    def interval(self) -> tuple[Any, Any]:
        return bounds.krylov_weinstein(self.q, self.eta)

    @property
    def where(self) -> str:
        return f"{self.deletion.where}, k = {self.k + 1}, m = {self.m}"

    def series(self, order: int) -> Any:
        """λ̃(order) of the same component."""
        return self.deletion.values("eigenvalue", order)[self.k]


class Deletion:
    def __init__(self, study: "Study", rows: tuple[int, ...]) -> None:
        self.study, self.rows, self.size = study, rows, len(rows)
        self.where = f"row{'s' * (self.size > 1)} {', '.join(map(str, study.table.row_numbers[list(rows)]))}"
        self.centred = study.data.centred(rows)
        self._balls = deleted_balls(study.data, rows, study.working_digits)
        self.exact = np.array([to_mpf(value) for value in self._balls.values])
        self._values: dict[tuple[str, int], dict[int, Any]] = {}
        with study.precision():
            self.eps = mpmath.mpf(self.size) / (study.n - self.size)
            self.scores = midpoints(arb_mat(self.centred) * study.balls.vectors)

    @cached_property
    def covariance(self) -> fmpq_mat:
        """S̃, exactly, from the remaining rows."""
        return self.study.data.covariance(self.rows)

    @property
    def modules(self) -> tuple[str, ...]:
        """The generated modules that apply, the usual one first."""
        return ("single", "subsets") if self.size == 1 else ("subsets",)

    def scores_for(self, module: str) -> Array:
        return self.scores if module == "single" else self.scores[None]

    def run(self, module: str, name: str, eps: Any, components: Any) -> Array:
        """A generated function on this subset, at the ambient precision."""
        function = getattr(generated(module), name)
        return function(self.study.eigenvalues, self.scores_for(module), np.array([eps]), components)[0]

    def values(self, kind: str, m: int) -> dict[int, Any]:
        """The generated λ̃(m) or φ̃(m) of each simple component."""
        if (kind, m) not in self._values:
            simple = self.study.simple
            with self.study.precision():
                found = self.run(self.modules[0], f"{kind}_{m}", self.eps, simple)
            self._values[kind, m] = dict(zip(simple, found, strict=True))
        return self._values[kind, m]

    @cached_property
    def estimates(self) -> dict[tuple[int, int], Estimate]:
        """By component and order, for the simple components."""
        keys = [(k, m) for k in self.study.simple for m in ORDERS]
        if not keys:
            return {}
        with self.study.precision():
            vectors = arb_mat([list(self.values("eigenvector", m)[k]) for k, m in keys])
            turned = midpoints(vectors * self.study.balls.vectors.transpose() * self._balls.vectors)
            return {key: self._estimate(*key, vector) for key, vector in zip(keys, turned, strict=True)}

    def _estimate(self, k: int, m: int, vector: Array) -> Estimate:
        """From the vector's coordinates in the eigenbasis of S̃."""
        weights = vector * vector
        weights = weights / mpmath.fsum(weights)
        q = mpmath.fdot(weights, self.exact)
        distances = abs(self.exact - q)
        eta = mpmath.sqrt(mpmath.fdot(weights * distances, distances))
        c = min(np.delete(distances, k), default=mpmath.inf)
        cos, sin = mpmath.sqrt(weights[k]), mpmath.sqrt(mpmath.fsum(np.delete(weights, k)))
        return Estimate(self, k, m, q, eta, c, cos, sin)
