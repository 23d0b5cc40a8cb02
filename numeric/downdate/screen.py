"""The first stage for single rows: a generated formula proposes, and the secular equation judges."""

from typing import Any

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma, unbuffered
from numeric.generated import single


def single_row_slack(fit: Fit, components: int) -> tuple[Floats, Floats]:
    """For each component: the margin τ of the secular equation, and the absolute error beside it.

    Rounding in a sum over the squared scores is a relative change in each, which widens the slack.
    """
    eigenvalues = fit.eigenvalues[:components]
    tau, absolute = fit.slack(1).linear(np.sqrt(eigenvalues))
    rounding = 3 * gamma(fit.rank + 8)
    return tau + rounding, MARGIN * absolute + 16 * UNIT_ROUNDOFF * eigenvalues


class Screen:
    """Eigenvalues from q(1) or q(2), each with a bound that holds whatever the formula returned.

    The work is on the drop δ = 1 − λ̃_k/((1+ε)λ_k), which is about 1/n. So for large n it needs few
    digits, and all but t₁ is done in float32.
    """

    def __init__(self, fit: Fit, components: int, aim: float) -> None:
        self.fit, self.components = fit, components
        self.eps = eps = 1 / (fit.n - 1)
        spectrum = fit.eigenvalues[: fit.rank]
        lam = spectrum[:components, None]
        gaps = (spectrum - lam) / lam
        np.fill_diagonal(gaps, np.inf)
        nearest = np.minimum(np.abs(gaps).min(axis=1, keepdims=True), 1)

        # q(1) is off by about 2ε³α⁶/gap², for a standard normal α. The threshold is measured: beyond it
        # more than 1 entry in 70 misses, and solving those costs more than q(2).
        reach = np.cbrt(aim * nearest**2 / (2 * eps**3))
        self.order = 2 if np.exp(-reach / 2).mean() > 0.3 else 1
        short = fit.n * aim >= 2.0**-15 and spectrum[-1] >= 2.0**-40
        self.dtype: Any = np.float32 if short else np.float64
        unit = float(np.finfo(self.dtype).eps) / 2
        self.rounding = 8 * gamma(fit.rank + 16, unit)
        tau, absolute = (column[:, None] for column in single_row_slack(fit, components))
        self.undeleted = fit.n / (fit.n - 1) * lam
        self.gain = MARGIN * (1 + tau) * self.undeleted
        fit_error = MARGIN * (tau + fit.stretch + absolute / lam)
        self.enough = (0.75 * aim + fit_error) * self.gain

        # At a tie some of these are infinite, so the bound is NaN and the entry goes on to the next stage.
        with np.errstate(divide="ignore", over="ignore"):
            powers = np.cumprod(np.broadcast_to(1 / gaps, (2 * self.order, *gaps.shape)), axis=0) / lam
            self.first_power = powers[0].copy()
            self.other_powers = powers[1:].reshape(-1, fit.rank).astype(self.dtype)
            remainder = MARGIN * (1 + self.rounding) / (0.75 * nearest)
            constants = [1 / lam, nearest / 4, remainder, MARGIN * (tau + 24 * unit) / eps, fit_error]
            self.constants = np.array(constants, dtype=self.dtype)

    def run(self, rows: Indices, values: Floats, bounds: Floats) -> None:
        """Fill the (components, rows) arrays. A bound is NaN or infinite where nothing is certified."""
        cells = CACHE_CELLS * 4 // np.dtype(self.dtype).itemsize
        length = min(max(cells // self.components, 256), max(4 * CACHE_CELLS // self.fit.rank, 64))
        consecutive = bool((np.diff(rows) == 1).all())
        with unbuffered(), np.errstate(all="ignore"):
            for part in blocks(len(rows), length):
                chosen = slice(rows[0] + part.start, rows[0] + part.stop) if consecutive else rows[part]
                self._block(np.square(self.fit.scores_by_component(chosen)), values[:, part], bounds[:, part])

    def _block(self, squares: Floats, values: Floats, bounds: Floats) -> None:
        inverse, largest_drop, remainder, margin, fit_error = self.constants
        t1 = (self.first_power @ squares).astype(self.dtype, copy=False)
        rounded = squares.astype(self.dtype, copy=False)
        higher = (self.other_powers @ rounded).reshape(-1, *t1.shape)
        a2 = rounded[: self.components]
        a2 *= inverse
        formula: Any = single.rayleigh_1_from_sums if self.order == 1 else single.rayleigh_2_from_sums
        drop = formula(0, self.eps, a2, t1, *higher) * (-1 / (1 + self.eps))
        drop.clip(0, largest_drop, out=drop)
        lost = drop.astype(np.float64)
        lost *= self.undeleted
        np.subtract(self.undeleted, lost, out=values)

        # The exact drop solves δ·P(δ) = α_k², with P(δ) = 1/ε − t₁ + δt₂ − δ²t₃ + … increasing.
        series = doubt = higher[-1]
        series *= drop
        for t in higher[-2::-1]:
            t -= series
            t *= drop
            series = t
        p = np.subtract(self.fit.n - 1, t1, out=t1)
        p += series
        weight = drop * remainder
        if self.order == 1:
            weight += self.rounding
            doubt *= weight
        else:
            doubt *= drop
            doubt *= drop
            doubt *= weight
            series *= self.rounding
            doubt += series
        doubt += margin

        # It lies between the proposed drop and α_k²/P, and P is within `doubt` of `p`.
        error = np.multiply(drop, p, out=weight)
        error -= a2
        np.abs(error, out=error)
        drop *= doubt
        error += drop
        p -= doubt
        error /= p.clip(0, 2 / self.eps, out=p)
        error += fit_error
        np.multiply(error.astype(np.float64, copy=False), self.gain, out=bounds)
