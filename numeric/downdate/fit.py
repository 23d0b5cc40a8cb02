"""The PCA of the full data, with every error measured: nothing that LAPACK returns is trusted."""

import operator
from math import isqrt, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.centring import EVERYTHING, SHARE_CELLS, Centred
from numeric.downdate.rounding import (
    CACHE_CELLS,
    MARGIN,
    balanced_length,
    blocks,
    gamma,
    gram_matrix,
    orthogonality_defect,
    product,
    product_error,
    summation_depth,
    unbuffered,
)
from numeric.parallel import FEWEST_COLUMNS, borrowed_threads

DEFAULT_RTOL = 1e-8
FLOOR = 1e-16
"""The absolute part of the promise, as a share of the trace."""
REFINEMENTS = 3
QUIET_COLUMNS = 400
"""Up to this width, the p × p steps between passes are left one thread."""


class Slack(NamedTuple):
    """Along a unit vector x with s² = xᵀΛx, the downdated model is off by at most θs² + 2δs + δ²."""

    theta: float
    delta: float

    def at(self, variance: Any) -> Any:
        return self.theta * variance + self.delta * (2 * np.sqrt(variance) + self.delta)

    def linear(self, pivot: Any) -> tuple[Any, Any]:
        """(τ, a) such that τs² + a is at least the error for every s, and equals it near s = pivot."""
        pivot = np.maximum(pivot, 4 * self.delta)
        return self.theta + self.delta / pivot, self.delta * (pivot + self.delta)


class Fit:
    """The PCA of the rows of `values` other than `deleted`, with divisor n.

    Everything is for the data times 2^−exponent, so an eigenvalue in the data's units is
    `np.ldexp(eigenvalue, 2 * exponent)`. There are d = min(n, p) components; any others are exactly 0.
    The fit is refined until its errors are well inside the promise at `rtol`.

    >>> fit = Fit(np.array([[3, 0], [-3, 0], [0, 2], [0, -2]]))
    >>> np.ldexp(fit.eigenvalues, 2 * fit.exponent), fit.tied
    (array([4.5, 2. ]), array([False, False]))
    """

    eigenvalues: Floats
    """(d,), decreasing. Those from `rank` on cannot be told from 0, and they and their scores are 0."""
    errors: Floats
    """(d,): bounds on the distance to the exact eigenvalues."""
    basis: Floats
    """(p, d)."""
    basis_error: float
    """A bound on the 2-norm distance from `basis` to the exactly orthonormal columns that `rho` uses."""
    rank: int
    stretch: float
    """The relative error that the basis, not being exactly orthonormal, adds to every eigenvalue."""

    def __init__(
        self, values: NDArray[Any], rtol: float = DEFAULT_RTOL, deleted: Indices | None = None
    ) -> None:
        if len(values) < 2:
            raise ValueError(f"a PCA needs at least two rows, not {len(values)}")
        self._data = data = Centred(values, deleted)
        self.values, self.deleted, self.rtol = values, deleted, rtol
        self.n, self.p = data.n, data.p
        self._stored: Floats | None = None
        self._careful = False
        with unbuffered():
            self._reorder(self._fit_wide() if self.p > self.n else self._fit_tall())
        self.exponent = data.exponent

    @property
    def tied(self) -> NDArray[np.bool_]:
        """Which of the d components cannot be certified apart from a neighbour."""
        lowest = self.eigenvalues - MARGIN * self.errors
        highest = self.eigenvalues + MARGIN * self.errors
        meets_next = np.append(lowest[:-1] <= highest[1:], self.p > self.n)
        return np.asarray(meets_next | np.append(False, meets_next[:-1]))

    def scores(self, rows: slice | Indices) -> Floats:
        """The scores of a slice of rows, or of an index array of any shape, with d as the last axis."""
        found = self.scores_by_component(rows if isinstance(rows, slice) else np.ravel(rows))
        scores = np.zeros((found.shape[1], len(self.eigenvalues)))
        scores[:, : self.rank] = found.T
        return scores if isinstance(rows, slice) else scores.reshape(*np.shape(rows), scores.shape[1])

    def scores_by_component(self, rows: slice | Indices) -> Floats:
        """The non-zero scores as a (rank, rows) array, which may be a view."""
        if self._stored is None:
            return self._project(rows)[: self.rank]
        stored = self._stored[: self.rank]
        return stored[:, rows] if isinstance(rows, slice) else stored.take(rows, axis=1)

    def without(self, rows: Indices, rtol: float) -> "Fit":
        """A new fit of the rows that remain once `rows` of this fit are deleted too."""
        if self.deleted is not None and self._data.kept is not None:
            rows = np.concatenate([self.deleted, self._data.kept[rows]])
        return Fit(self.values, rtol, rows)

    def refined(self, rtol: float) -> "Fit":
        """This fit, or a sharper one if `rtol` needs it."""
        if rtol >= self.rtol or self.meets(rtol).all():
            return self
        return Fit(self.values, rtol, self.deleted)

    def slack(self, size: int) -> Slack:
        """How far Λ − BBᵀ is from S̃/(1+ε) when `size` rows are deleted, apart from `stretch`."""
        d = len(self.eigenvalues)
        eps = size / (self.n - size)
        gain = 1 + (sqrt(1 + eps) + sqrt(eps) if size else 0)
        drift = sqrt(d) * gamma(self._depth + (size + 10 if size else 0))
        theta = d * gamma(self._depth) + 2 * gain * drift
        return Slack(MARGIN * theta, MARGIN * (self._coupling + gain * self._score_error))

    def score_slack(self) -> tuple[float, float]:
        """(φ, δ): along x, the root mean square error of all rows' scores is at most φs + δ‖x‖."""
        return 2 * MARGIN * sqrt(len(self.eigenvalues)) * gamma(self._depth), 2 * MARGIN * self._score_error

    def rho(self, size: int) -> float:
        """A bound on ‖QᵀS̃Q − ((1+ε)Λ − ε·mean(zzᵀ) − ε²z̄z̄ᵀ)‖₂ for any subset of `size` rows.

        Λ and z are the computed eigenvalues and scores, padded with zeros, and Q is exactly orthogonal.
        """
        return float(MARGIN * self.n / (self.n - size) * self._error_at(self.eigenvalues[0], size))

    def meets(self, rtol: float, share: float = 1 / 8) -> NDArray[np.bool_]:
        """Where deleting a row that changes little would use at most this share of the promise at `rtol`."""
        allowed = rtol * self.eigenvalues + FLOOR * self.eigenvalues.sum()
        return np.asarray(self._error_at(self.eigenvalues, 1) <= share * allowed)

    def _error_at(self, variance: Any, size: int) -> Any:
        error = self.slack(size).at(variance)
        return error + self.stretch * (variance + error)

    def _fit_tall(self) -> Indices:
        data, n, p = self._data, self.n, self.p
        mean, covariance = data.survey(covariance=True)
        # Once woken, BLAS's threads spin for a tenth of a second, on the cores that the next pass needs.
        quiet = FEWEST_COLUMNS <= p <= QUIET_COLUMNS and n * p > SHARE_CELLS
        with borrowed_threads(quiet):
            self.basis = np.linalg.eigh(covariance)[1][:, ::-1].copy()
            self._offset = self.basis.T @ mean
        # Scores are computed again on demand where keeping them could bring memory to twice the data's.
        if self.deleted is None and (min(self.values.itemsize, p) >= 8 or n * p <= CACHE_CELLS):
            self._stored = np.empty((p, n))

        for attempt in range(REFINEMENTS + 1):
            self._careful = attempt > 0
            length = balanced_length(n) if self._careful else data.block_rows
            sums = data.gather(self._score_sums, operator.iadd, length) / n
            gram, drift = sums[:p], sums[p]
            spread = sqrt(gram.trace()) + float(np.linalg.norm(self._offset))
            rounding = (2 * UNIT_ROUNDOFF + product_error((p, p), self._careful)) * spread
            with borrowed_threads(quiet):
                order = self._certify(gram, drift, rounding, summation_depth(n, length))
            # The first test keeps the digits of eigenvalues too small for the promise to cover.
            if attempt == REFINEMENTS or (
                self._coupling <= 2.0**-42 * spread and self.meets(self.rtol).all()
            ):
                break
            turn = _graded_eigenvectors(gram - np.outer(drift, drift), UNIT_ROUNDOFF * spread)
            self.basis, self._offset = self.basis @ turn, turn.T @ (self._offset + drift)
        return order

    def _score_sums(self, rows: slice) -> Floats:
        """Keep these rows' scores. Return the sums of their products, and their own sums as a last row."""
        scores, sums = self._project(rows), np.empty((self.p + 1, self.p))
        if self._stored is not None:
            self._stored[:, rows] = scores
        np.matmul(scores, scores.T, out=sums[:-1])
        np.matmul(scores, np.ones(scores.shape[1]), out=sums[-1])
        return sums

    def _fit_wide(self) -> Indices:
        data, n, p = self._data, self.n, self.p
        data.survey(covariance=False)
        # A QR factorisation by parts, in place, needs little more memory than the basis itself.
        self.basis = np.empty((p, n))
        column_blocks = list(blocks(p, max(CACHE_CELLS // n, p // 32)))
        for columns in column_blocks:
            self.basis[columns] = data.block(EVERYTHING, columns)
        spread = float(np.linalg.norm(self.basis)) / sqrt(n)
        mean = self.basis.mean(axis=1, keepdims=True)
        self.basis -= mean
        parts = np.array_split(self.basis, max(min(isqrt(p // n), 16), 1))
        triangles = np.empty((len(parts), n, n))
        for part, triangle in zip(parts, triangles, strict=True):
            part[:], triangle[:] = np.linalg.qr(part)
        left, singular, right = np.linalg.svd(triangles.reshape(-1, n), full_matrices=False)
        for part, turn in zip(parts, left.reshape(-1, n, n), strict=True):
            part[:] = part @ turn
        self._stored = scores = singular[:, None] * right

        squares = 0.0
        for columns in column_blocks:
            residual = data.block(EVERYTHING, columns) - mean[columns]
            residual -= product(self.basis[columns], scores, careful=True)
            squares += float(np.linalg.norm(residual)) ** 2
        rounding = sqrt(squares / n) + 2 * UNIT_ROUNDOFF * spread
        rounding += product_error((p, n), careful=True) * float(np.linalg.norm(scores)) / sqrt(n)
        gram, depth = gram_matrix(scores.T)
        mean_scores = sum(scores[:, rows].sum(axis=1) for rows in blocks(n, balanced_length(n)))
        return self._certify(gram / n, np.divide(mean_scores, n), rounding, depth)

    def _project(self, rows: slice | Indices) -> Floats:
        scores = product(self.basis.T, self._data.block(rows), self._careful)
        scores -= self._offset[:, None]
        return scores

    def _certify(self, gram: Floats, drift: Floats, rounding: float, depth: int) -> Indices:
        """Read the eigenvalues and errors off the scores' second moments and means; return their order."""
        order = np.argsort(-gram.diagonal(), kind="stable")
        variances = gram.diagonal()[order]
        tails = np.sqrt(np.cumsum(variances[::-1])[::-1])
        noise = max(rounding, (8 + len(order)) * UNIT_ROUNDOFF * tails[0])
        # What is set to 0 is charged to every singular value, so it must stay within 1/16 of the promise.
        noise = min(noise, sqrt(self.rtol * FLOOR) / 32 * tails[0])
        self.rank = rank = min(int((tails > noise).sum()), self.n - 1)
        self._score_error = rounding + float(np.linalg.norm(drift)) + sqrt(variances[rank:].sum())
        variances[rank:] = 0
        couplings = gram[np.ix_(order[:rank], order[:rank])] / np.sqrt(variances[:rank, None])
        self._coupling = float(np.linalg.norm(np.triu(couplings, 1)))
        self._depth = depth

        defect = orthogonality_defect(self.basis)
        if not defect < 1e-3:
            raise np.linalg.LinAlgError("LAPACK returned eigenvectors that are not orthogonal")
        self.stretch, self.basis_error = MARGIN * defect, MARGIN * defect / 2
        self.eigenvalues = variances
        self.errors = self._error_at(variances, 0)
        self.errors[self.n - 1 :] = 0
        return order

    def _reorder(self, order: Indices) -> None:
        if (order[: self.rank] == np.arange(self.rank)).all():
            return
        for rows in blocks(self.p, self._data.block_rows):
            self.basis[rows] = self.basis[rows, order]
        if self.p <= self.n:
            self._offset = self._offset[order]
        if self._stored is not None:
            for rows in blocks(self.n, self._data.block_rows):
                self._stored[:, rows] = self._stored[order, rows]


def _graded_eigenvectors(covariance: Floats, noise: float) -> Floats:
    """Eigenvectors from the SVD of a square root, taken after scaling so that small variances survive."""
    scales = np.sqrt(np.abs(covariance.diagonal())) + noise
    values, vectors = np.linalg.eigh(covariance / np.outer(scales, scales))
    root = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * scales
    return np.asarray(np.linalg.svd(root)[2].T)
