"""Several rows at once: the eigenvalues of Λ − BBᵀ, where B has a column for each deleted row."""

from itertools import combinations_with_replacement
from math import sqrt

import numpy as np

from numeric.arguments import UNIT_ROUNDOFF, Floats, Indices
from numeric.downdate.fit import Fit
from numeric.downdate.rounding import CACHE_CELLS, MARGIN, blocks, gamma

LARGEST_ITERATED = 6
STEPS = 8


def iterate(fit: Fit, rows: Indices, values: Floats, bounds: Floats, aim: float) -> None:
    """Fill (components, subsets) arrays by a fixed-point iteration that costs O(rank·r²) an entry.

    The drop δ of component k solves δ = bᵀ(I − T(δ))⁻¹b, where b is row k of B and T(δ) sums
    B_jB_jᵀ/(λ_j − λ_k + δ) over its other rows. The right side falls as δ grows, so any two successive
    iterates enclose the root. A bound is infinite where a neighbour is too near for that argument.
    """
    size, spectrum = rows.shape[1], fit.eigenvalues[: fit.rank]
    growth = fit.n / (fit.n - size)
    tau, absolute = fit.slack(size).linear(np.sqrt(spectrum))
    rounding = 4 * size * gamma(fit.rank + 4 * size + 8)
    pairs = list(combinations_with_replacement(range(size), 2))
    for part in blocks(len(rows), max(2 * CACHE_CELLS // fit.rank, 16)):
        factor = factor_of(fit, rows[part])
        products = np.stack([factor[:, a] * factor[:, b] for a, b in pairs])
        lengths = np.einsum("jam,jam->jm", factor, factor)
        for k, lam in enumerate(spectrum[: len(values)]):
            gaps = spectrum - lam
            gaps[k] = np.inf
            room = (lam - spectrum[k + 1] if k + 1 < fit.rank else lam) / 2
            with np.errstate(all="ignore"):
                # T(δ) is at most `crowding`, so I − T is at least 1 − crowding.
                crowding = MARGIN * (1 / gaps[:k]) @ lengths[:k]
                doubt = tau[k] + rounding * (1 + 2 * (1 / np.abs(gaps)) @ lengths)
                doubt /= np.maximum(1 - crowding - doubt, 0)
                drop, error = _fixed_point(products, factor[k], gaps, pairs, doubt, room, aim * lam / 2)
            error += (tau[k] + fit.stretch + 16 * UNIT_ROUNDOFF) * lam + absolute[k]
            values[k, part] = growth * (lam - drop)
            bounds[k, part] = MARGIN * growth * error


def _fixed_point(
    products: Floats,
    row: Floats,
    gaps: Floats,
    pairs: list[tuple[int, int]],
    doubt: Floats,
    room: float,
    tolerance: float,
) -> tuple[Floats, Floats]:
    """The drops and their errors; each evaluation is right to a relative `doubt`."""
    drops = _inverse_form(dict(zip(pairs, (1 / gaps) @ products, strict=True)), row)
    errors = np.full(len(drops), np.inf)
    active: slice | Indices = slice(None)
    for _ in range(STEPS):
        before = np.clip(drops[active], 0, room)
        inverse = np.reciprocal(gaps[:, None] + before)
        sums = np.einsum("ajm,jm->am", products[:, :, active], inverse)
        after = _inverse_form(dict(zip(pairs, sums, strict=True)), row[:, active])
        change, blur = np.abs(after - before), doubt[active] * after
        valid = (doubt[active] < 0.5) & (after + blur < room)
        drops[active], errors[active] = after, np.where(valid, change + blur, np.inf)
        going = valid & (change > tolerance + blur)
        if not going.any():
            break
        if not isinstance(active, slice) or going.mean() < 0.3:
            active = np.arange(len(drops))[active][going]
    return drops, errors


def _inverse_form(sums: dict[tuple[int, int], Floats], row: Floats) -> Floats:
    """bᵀ(I − T)⁻¹b by symmetric elimination, for the upper triangle of T given entry by entry."""
    b, form = list(row), np.zeros(row.shape[1])
    for i in range(len(b)):
        pivot = 1 - sums[i, i]
        form += b[i] * b[i] / pivot
        for j in range(i + 1, len(b)):
            ratio = sums[i, j] / pivot
            b[j] = b[j] + ratio * b[i]
            for column in range(j, len(b)):
                sums[j, column] += ratio * sums[i, column]
    return form


def diagonalise(fit: Fit, rows: Indices) -> tuple[Floats, Floats]:
    """(rank, subsets) eigenvalues and bounds from each whole matrix, whatever its ties."""
    size = rows.shape[1]
    values, bounds = np.empty((2, fit.rank, len(rows)))
    for part in blocks(len(rows), CACHE_CELLS // (fit.rank * max(fit.rank, size))):
        factor = np.ascontiguousarray(factor_of(fit, rows[part]).transpose(2, 0, 1))
        found, errors = _verified_eigenvalues(fit, factor)
        values[:, part], bounds[:, part] = found.T, errors.T
    growth = fit.n / (fit.n - size)
    return growth * values, MARGIN * growth * bounds


def _verified_eigenvalues(fit: Fit, factor: Floats) -> tuple[Floats, Floats]:
    """Turn each matrix by LAPACK's eigenvectors, then bound all that is not diagonal by a diagonal."""
    _, d, size = factor.shape
    spectrum, slack = fit.eigenvalues[:d], fit.slack(size)
    model = np.diag(spectrum) - factor @ factor.mT
    vectors = np.ascontiguousarray(np.linalg.eigh(model)[1][:, :, ::-1])
    transposed = np.ascontiguousarray(vectors.mT)
    turned = transposed @ model @ vectors
    centres = turned.diagonal(axis1=1, axis2=2).copy()
    turned[:, np.arange(d), np.arange(d)] = 0
    sizes = np.diag(spectrum) + np.abs(factor) @ np.abs(factor).mT
    rest = 2 * gamma(2 * d + size + 2) * (np.abs(transposed) @ sizes @ np.abs(vectors)) + np.abs(turned)
    variances = np.abs((transposed * spectrum) @ vectors)
    # The two triangles are rounded apart, and the weighted row sums below need symmetry.
    rest, variances = np.maximum(rest, rest.mT), np.maximum(variances, variances.mT)
    defect = np.linalg.norm(transposed @ vectors - np.eye(d), axis=(1, 2))[:, None] + d * gamma(d)
    stretch = np.where(defect < 1e-3, MARGIN * defect + fit.stretch, np.inf)

    # Each pivot suits the eigenvalues near its square; the best bounds are kept.
    lowest, highest = np.zeros_like(centres), np.full_like(centres, np.inf)
    deviations = np.sqrt(spectrum)
    for pivot in np.geomspace(
        deviations[0], deviations[-1], 1 + int(np.log10(deviations[0] / deviations[-1]))
    ):
        tau, absolute = slack.linear(pivot)
        weights = np.maximum(deviations, pivot)
        radii = ((rest + tau * variances).reshape(-1, d) @ (1 / weights)).reshape(-1, d) * weights
        radii = MARGIN * (radii + absolute) + 2 * UNIT_ROUNDOFF * np.abs(centres)
        lowest = np.maximum(lowest, np.sort(centres - radii)[:, ::-1])
        highest = np.minimum(highest, np.sort(np.maximum(centres + radii, MARGIN * absolute))[:, ::-1])
    values = np.maximum(np.sort(centres)[:, ::-1], 0)
    return values, np.maximum(highest - values, values - lowest) + stretch * highest


def factor_of(fit: Fit, rows: Indices) -> Floats:
    """B as a (rank, r, subsets) array: (1+ε)BBᵀ = ε·mean(zzᵀ) + ε²z̄z̄ᵀ."""
    count, size = rows.shape
    eps = size / (fit.n - size)
    factor = fit.scores_by_component(rows.T.ravel()).reshape(fit.rank, size, count)
    factor += eps / (sqrt(1 + eps) + 1) / size * factor.sum(axis=1, keepdims=True)
    factor /= sqrt(fit.n)
    return factor
