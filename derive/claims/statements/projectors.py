"""The note's statements about matrices, with A the covariance and λ₀ in each gap of its spectrum."""

from collections.abc import Iterable
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import arb_mat

from derive.claims.cases import Array, midpoints
from derive.claims.claim import Claim, Outcomes, agreement, require, short
from derive.claims.quantifiers import on_excerpt, same
from derive.claims.study import Study
from numeric import spectral

MOST_NODES = 400
MOST_CUTS = 4
LARGEST_DOUBLED = 100
z = sympy.Symbol("z")


def _radii(study: Study) -> list[Any]:
    """Where the quadrature converges fastest in each gap, short of 0; with no gap, beyond the spectrum."""
    ends = [study.eigenvalues[count - 1 : count + 1] for count, _ in study.cuts[:MOST_CUTS]]
    return [max(mpmath.sqrt(abs(high * low)), high / 16) for high, low in ends] or [16 * study.scale]


def _from_eigenvectors(study: Study, weights: Iterable[Any]) -> Array:
    """Σ weight_j φ_jφ_jᵀ."""
    U = study.balls.vectors
    return midpoints(U * arb_mat(np.diag(np.array(list(weights), dtype=object)).tolist()) * U.transpose())


def _below(study: Study, radius: Any) -> Array:
    return _from_eigenvectors(study, (int(value < radius) for value in study.eigenvalues))


def _ratios(study: Study, radius: Any) -> list[Any]:
    """ρ at each eigenvalue."""
    return [min(value, radius) / max(value, radius) for value in study.eigenvalues]


def _quadrature(study: Study, radius: Any, k: int) -> Array:
    return np.array(spectral.resolvent_sum(study.covariance, radius, k, study.digits).tolist())


def _matrix_forms(study: Study) -> Outcomes:
    for radius in _radii(study):
        for k in (3, 8):
            where = f"λ₀ = {short(radius)}, k = {k}"
            expected = _from_eigenvectors(study, 1 / (1 + (study.eigenvalues / radius) ** k))
            closed = spectral.closed_form(study.covariance, radius, k, study.digits)
            yield agreement(np.array(closed.tolist()) - expected, f"{where}, in closed form")
            yield agreement(_quadrature(study, radius, k) - expected, where)


def _predicted_error(study: Study) -> Outcomes:
    for radius in _radii(study):
        for k in (4, 16):
            sizes = np.array([rho**k / (1 + rho**k) for rho in _ratios(study, radius)])
            predicted = _from_eigenvectors(study, np.where(study.eigenvalues < radius, -sizes, sizes))
            measured = _quadrature(study, radius, k) - _below(study, radius)
            yield agreement(measured - predicted, f"λ₀ = {short(radius)}, k = {k}")


def _integral(study: Study) -> Outcomes:
    A = midpoints(study.covariance) / study.scale
    for radius in _radii(study):
        slowest = max(*_ratios(study, radius), mpmath.mpf(1) / 16)
        k = 2 * int((study.digits + 2) / -mpmath.log10(slowest) / 2 + 1)
        if k > MOST_NODES:
            yield f"needing over {MOST_NODES} nodes"
            continue
        P, where = _quadrature(study, radius, k), f"λ₀ = {short(radius)}, k = {k}"
        yield agreement(P - _below(study, radius), where)
        yield agreement(P @ P - P, f"{where}, in P² = P")
        yield agreement(P @ A - A @ P, f"{where}, in PA = AP")
        yield agreement(P.trace() - int((study.eigenvalues < radius).sum()), f"{where}, in the trace")


def _doubled(study: Study) -> Outcomes:
    for radius in _radii(study):
        result = spectral.projector(study.covariance, below=radius, digits=study.digits)
        where = f"λ₀ = {short(radius)}"
        require(result.rank == (study.eigenvalues < radius).sum(), f"the rank is wrong at {where}")
        # No entry exceeds the 2-norm, which is what the bound is on.
        yield agreement(abs(np.array(result.matrix.tolist()) - _below(study, radius)).max(), where)


def _leading_rows(study: Study) -> str:
    U = sympy.Matrix([[3, -4], [4, 3]]) / 5
    A = U * sympy.diag(625, 0) * U.T
    kept = (U[0, :] * A * U[0, :].T)[0]
    require(kept < A.trace(), "the row keeps all the variance")
    return f"a 2 × 2 example: row 1 keeps a variance of {kept}, not {A.trace()}"


def _leading_columns(study: Study) -> Outcomes:
    U = study.balls.vectors
    variances = midpoints(U.transpose() * arb_mat(study.covariance) * U).diagonal()
    for r, difference in enumerate(np.cumsum(variances - study.eigenvalues), 1):
        yield agreement(difference / study.scale, f"r = {r}")


def _residue() -> str:
    """In the eigenbasis, tr((A − z)⁻¹B) is the sum of the terms B_jj/(λ_j − z)."""
    entry, value, distance = sympy.symbols("b lambda d", nonzero=True)
    same(sympy.residue(entry / (value - z), z, value), -entry)
    same(sympy.residue(entry / (value + distance - z), z, value), 0)
    return "all p"


def _enclosed_trace(poles: Iterable[int]) -> sympy.Expr:
    """For A = diag(1, 1, 3) and B = I."""
    trace = (sympy.diag(1, 1, 3) - z * sympy.eye(3)).inv().trace()
    return -sum(sympy.residue(trace, z, pole) for pole in poles)


def _counted_twice(study: Study) -> str:
    found = _enclosed_trace([1, 1])
    require(found != 2, "the sides agree")
    return f"diag(1, 1, 3), λ₀ = 2: a trace of {found}, not 2"


def _distinct_poles() -> str:
    same(_enclosed_trace([1]), 2)
    return _residue()


def _wound_twice(study: Study) -> str:
    """The trapezoid rule for the 1 × 1 matrix [1], on z = 2·exp(4πit)."""
    count = 64
    nodes = [2 * mpmath.expjpi(mpmath.mpf(4 * j + 2) / count) for j in range(count)]
    found = -mpmath.fsum(2 * node / (1 - node) for node in nodes).real / count
    require(abs(found**2 - found) > 1, "it is a projector")
    return f"a circle taken twice gives {short(found)}P"


def _other_curve(study: Study) -> Outcomes:
    """A lopsided loop round the most isolated eigenvalue."""
    cluster = max(study.clusters, key=lambda run: study.gap(run[0], run[-1]))
    centre, reach = study.eigenvalues[cluster[0]], study.gap(cluster[0], cluster[-1]) / 32
    if reach < study.scale / 10**8:
        yield "with no gap wide enough for a drawn curve"
        return

    def loop(t: Any) -> Any:
        turn = mpmath.expjpi(2 * t)
        return centre + reach * (turn + turn * turn / 32)

    count = 2 * study.digits // 3 + 8  # Each node gains a factor of 32.
    result = spectral.contour_integral(study.covariance, loop, count, study.digits)
    expected = _from_eigenvectors(study, (int(j in cluster) for j in range(study.p)))
    yield agreement(np.array(result.matrix.tolist()) - expected, f"the loop round {short(centre)}")


CLAIMS = [
    Claim(
        "note",
        "V = U_{1:r,:}, the r leading rows",
        example=_leading_rows,
        correction=Claim(
            "derived", "The r leading columns keep λ₁ + … + λ_r", cases=_leading_columns, on=on_excerpt
        ),
    ),
    Claim("note", "g_k(A) = λ₀^k(A^k + λ₀^k)⁻¹ = −(1/k)Σ z_j(A − z_j)⁻¹", cases=_matrix_forms, on=on_excerpt),
    Claim(
        "derived",
        "That sum misses P by ρ^k/(1+ρ^k) at each eigenvalue",
        cases=_predicted_error,
        on=on_excerpt,
    ),
    Claim("note", "−∮(A − z)⁻¹dz/2πi = P; P² = P, PA = AP, tr P = rank", cases=_integral, on=on_excerpt),
    Claim("note", "Res tr((A − z)⁻¹B) = −tr(U_jU_jᵀB) at λ_j", _residue),
    Claim(
        "note",
        "tr(PB) is minus the sum of those residues over j",
        example=_counted_twice,
        correction=Claim("derived", "The sum runs over distinct eigenvalues", _distinct_poles),
    ),
    Claim(
        "note",
        "Any closed curve gives the enclosed projector",
        example=_wound_twice,
        correction=Claim(
            "derived", "If it winds once, and meets no eigenvalue", cases=_other_curve, on=on_excerpt
        ),
    ),
    Claim(
        "package",
        "numeric.projector gives P, by doubling the nodes",
        cases=_doubled,
        on=lambda study: [study if study.p <= LARGEST_DOUBLED else study.excerpt],
    ),
]
