"""The first stage for single rows: a generated formula proposes, and the secular equation judges."""

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma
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
    """Eigenvalues from q(1) or q(2), each with a bound that holds whatever the formula returned."""

    def __init__(self, fit: Fit, components: int, order: int) -> None:
        self.fit, self.components, self.order = fit, components, order
        self.eps = 1 / (fit.n - 1)
        spectrum = fit.eigenvalues[: fit.rank]
        self.lam = spectrum[:components, None]
        gaps = spectrum - self.lam
        np.fill_diagonal(gaps, np.inf)
        nearest = np.minimum(np.abs(gaps).min(axis=1, keepdims=True), self.lam)
        self.largest_drop = nearest / 4
        # At a tie these are infinite, so the bound is NaN and the entry goes on to the next stage.
        with np.errstate(divide="ignore", over="ignore"):
            self.powers = np.cumprod(np.broadcast_to(1 / gaps, (2 * order, *gaps.shape)), axis=0)
            self.remainder = MARGIN / (nearest - self.largest_drop)
        self.powers = self.powers.reshape(-1, fit.rank)
        self.rounding = 8 * gamma(fit.rank + 16)
        tau, absolute = (column[:, None] for column in single_row_slack(fit, components))
        self.margin = MARGIN * tau / self.eps
        self.gain = MARGIN * (1 + self.eps) * (1 + tau)
        self.fit_error = MARGIN * (1 + self.eps) * ((tau + fit.stretch) * self.lam + absolute)

    def run(self, rows: Indices, values: Floats, bounds: Floats) -> None:
        """Fill the (components, rows) arrays. A bound is NaN or infinite where nothing is certified."""
        length = max(CACHE_CELLS // 2 // self.components, 128)
        length = min(length, max(8 * CACHE_CELLS // self.fit.rank, 16))
        consecutive = bool((np.diff(rows) == 1).all())
        with np.errstate(all="ignore"):
            for part in blocks(len(rows), length):
                chosen = slice(rows[0] + part.start, rows[0] + part.stop) if consecutive else rows[part]
                self._block(np.square(self.fit.scores_by_component(chosen)), values[:, part], bounds[:, part])

    def _block(self, squares: Floats, values: Floats, bounds: Floats) -> None:
        eps, lam, a2 = self.eps, self.lam, squares[: self.components]
        sums = (self.powers @ squares).reshape(2 * self.order, self.components, -1)
        formula = single.rayleigh_1_from_sums if self.order == 1 else single.rayleigh_2_from_sums
        drop = formula(lam, eps, a2, *sums)
        drop *= -1 / (1 + eps)
        drop += lam
        np.clip(drop, 0, self.largest_drop, out=drop)
        np.subtract(lam, drop, out=values)
        values *= 1 + eps

        # The exact drop δ solves δ·P(δ) = α_k², with P(δ) = 1/ε − t₁ + δt₂ − δ²t₃ + … increasing.
        t1, doubt = sums[0], sums[-1]
        doubt *= drop
        series = doubt
        for t in sums[-2:0:-1]:
            t -= series
            t *= drop
            series = t
        p = np.subtract(self.fit.n - 1, t1, out=t1)
        p += series
        weight = drop * self.remainder
        if self.order == 1:
            weight += self.rounding
            doubt *= weight
        else:
            doubt *= drop
            doubt *= drop
            doubt *= weight
            series *= self.rounding
            doubt += series
        doubt += self.margin

        # The exact drop lies between the proposed one and α_k²/P, and P is within `doubt` of `p`.
        error = np.multiply(drop, p, out=weight)
        error -= a2
        np.abs(error, out=error)
        drop *= doubt
        error += drop
        p -= doubt
        np.maximum(p, 0, out=p)
        error /= p
        error *= self.gain
        np.add(error, self.fit_error, out=bounds)
