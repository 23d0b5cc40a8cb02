"""One-line assertions about eigenvalues, eigenvectors and projectors."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from flint import arb, arb_mat

from numeric.arguments import check_components
from numeric.precise import rational
from numeric.precise.balls import diagonal
from numeric.testing.oracle import Oracle, show

_LEADING = "; for the leading ones alone, give components="


def assert_eigenvalues(
    actual: Any,
    *,
    matrix: Any = None,
    data: Any = None,
    deleted: Iterable[int] = (),
    ddof: int = 0,
    components: int | None = None,
    rtol: Any = 1e-12,
) -> None:
    """Assert that `actual` holds the eigenvalues, in decreasing order, each within rtol·‖A‖₂.

    A is `matrix`, or the covariance of `data` without the `deleted` rows.

    >>> assert_eigenvalues([3, 1], matrix=[[2, 1], [1, 2]])
    """
    __tracebackhide__ = True
    oracle = Oracle(matrix, data, deleted, ddof, rtol)
    count = check_components(components, oracle.p)
    with oracle.precision():
        values = oracle.read(actual, "eigenvalues", (count,), _LEADING).entries()
        errors = [(value - true).abs_upper() for value, true in zip(values, oracle.values, strict=False)]
        allowed = oracle.rtol * oracle.norm
        wrong = [k for k in range(count) if not errors[k] <= allowed]
        if wrong:
            k, shown = max(wrong, key=errors.__getitem__), oracle.digits - 27
            oracle.fail(
                f"eigenvalue {k} is {show(values[k], shown)}, but should be {show(oracle.values[k], shown)}",
                f"the error is {show(errors[k])}; rtol·‖A‖₂ allows {show(allowed)}",
                f"{len(wrong)} of {count} are wrong"
                + ("; they must be in decreasing order" if values[0] < values[-1] else ""),
            )


def assert_eigenvectors(
    actual: Any,
    *,
    matrix: Any = None,
    data: Any = None,
    deleted: Iterable[int] = (),
    ddof: int = 0,
    components: int | None = None,
    rtol: Any = 1e-9,
    tie: Any = None,
) -> None:
    """Assert that the columns of `actual` are orthonormal eigenvectors, up to sign, to a sine of `rtol`.

    Eigenvalues within tie·‖A‖₂ are tied, and any basis of their subspace passes. Across a gap g, a vector
    may lean by tie·‖A‖₂/g if that exceeds `rtol`: rounding A by so much turns it as far. `tie` defaults to
    rtol/10,000; 0 allows for true ties alone.

    >>> assert_eigenvectors([[0.6, 0.8], [0.8, -0.6]], matrix=[[1, 0], [0, 1]])
    """
    __tracebackhide__ = True
    oracle = Oracle(matrix, data, deleted, ddof, rtol)
    count = check_components(components, oracle.p)
    if tie is not None and not 0 <= rational(tie) < 1:
        raise ValueError(f"tie must be at least 0 and below 1, not {tie!r}")
    with oracle.precision():
        V = oracle.read(actual, "eigenvectors", (oracle.p, count), "; vectors are columns" + _LEADING)
        _assert_orthonormal(oracle, V)
        blur = (oracle.rtol / 10_000 if tie is None else arb(rational(tie))) * oracle.norm
        for k, cosines in enumerate((V.transpose() * oracle.vectors).tolist()):
            cluster = next(cluster for cluster in oracle.clusters if k in cluster)
            gaps = {j: abs(oracle.values[j] - oracle.values[k]) for j in range(oracle.p) if j not in cluster}
            allowed = {j: oracle.rtol.max(blur / gap) for j, gap in gaps.items() if gap > blur}
            shares = {j: (cosines[j] / allowed[j]).abs_upper() for j in allowed}
            if not sum(share**2 for share in shares.values()) <= 1:
                j = max(shares, key=shares.__getitem__)
                sine = sum((cosines[i].abs_upper() ** 2 for i in shares), arb(0)).sqrt()
                oracle.fail(
                    f"eigenvector {k} is off by a sine of {show(sine)}, where {show(allowed[j])} is allowed",
                    f"it leans most towards eigenvector {j}, across a gap of "
                    f"{show(gaps[j] / oracle.norm)}·‖A‖₂",
                )


def _assert_orthonormal(oracle: Oracle, V: arb_mat) -> None:
    __tracebackhide__ = True
    gram = V.transpose() * V
    for i, j in product(range(V.ncols()), repeat=2):
        error = abs(gram[i, j].sqrt() - 1 if i == j else gram[i, j])
        if not error <= oracle.rtol:
            fault = f"{i} is not of unit length" if i == j else f"{i} is not orthogonal to eigenvector {j}"
            oracle.fail(f"eigenvector {fault}: the error is {show(error)}; rtol allows {show(oracle.rtol)}")


def assert_projector(
    actual: Any,
    *,
    matrix: Any = None,
    data: Any = None,
    deleted: Iterable[int] = (),
    ddof: int = 0,
    components: int | None = None,
    below: Any = None,
    above: Any = None,
    between: tuple[Any, Any] | None = None,
    rtol: Any = 1e-9,
) -> None:
    """Assert that `actual` is within `rtol`, in the 2-norm, of a spectral projector.

    It projects on so many leading `components`, or on the eigenvalues `below`, `above` or `between` cuts.

    >>> assert_projector([[0.5, 0.5], [0.5, 0.5]], matrix=[[2, 1], [1, 2]], above=2)
    """
    __tracebackhide__ = True
    if sum(choice is not None for choice in (components, below, above, between)) != 1:
        raise ValueError("give exactly one of components=, below=, above= and between=")
    oracle = Oracle(matrix, data, deleted, ddof, rtol)
    with oracle.precision():
        if components is None:
            chosen = _within(oracle, *((above, below) if between is None else between))
        else:
            chosen = list(range(check_components(components, oracle.p)))
        for cluster in oracle.clusters:
            if (cluster[0] in chosen) != (cluster[-1] in chosen):
                raise ValueError(f"components {list(cluster)} are tied: take all of them or none")
        true = oracle.vectors * diagonal([int(k in chosen) for k in range(oracle.p)])
        P = oracle.read(actual, "projector", (oracle.p, oracle.p))
        difference = P - true * true.transpose()
        sizes = [entry.abs_upper() for entry in difference.entries()]
        if (largest := max(sizes)) > 0:
            # Magnified first, since the difference may be beyond float64's range.
            error = largest * np.linalg.norm(np.array((difference / largest).tolist(), dtype=float), 2)
            if not error <= oracle.rtol:
                oracle.fail(
                    f"the projector on components {chosen} is off by {show(error)} in the 2-norm; "
                    f"rtol allows {show(oracle.rtol)}",
                    f"the worst entry is {list(divmod(sizes.index(largest), oracle.p))}, off by "
                    f"{show(largest)}; the trace is {show(P.trace(), 6)} and should be {len(chosen)}",
                )


def _within(oracle: Oracle, lower: Any, upper: Any) -> list[int]:
    low = arb.neg_inf() if lower is None else arb(rational(lower))
    high = arb.pos_inf() if upper is None else arb(rational(upper))
    if not low < high:
        raise ValueError(f"between must be an increasing pair, not {(lower, upper)}")
    for k, value in enumerate(oracle.values):
        if value.overlaps(low) or value.overlaps(high):
            raise ValueError(f"eigenvalue {k} lies on the cut, at {show(value, 17)}: move the cut into a gap")
    return [k for k, value in enumerate(oracle.values) if low < value < high]
