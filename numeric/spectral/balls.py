"""sign(A − cut·I) to any number of digits, certified in ball arithmetic."""

from flint import arb, arb_mat, fmpq_mat

from numeric.precise import frobenius_bound, rational, working_precision
from numeric.precise.balls import diagonal
from numeric.spectral.doubling import Sign, certify, double_nodes
from numeric.spectral.inputs import Number

MAX_EXTRA_BITS = 8192


def ball_sign(A: fmpq_mat, cut: Number, bits: int) -> Sign | None:
    """sign(A − cut·I) to 2**-bits, or None if the cut is on an eigenvalue or too near one for the cap."""
    p = A.nrows()
    if isinstance(cut, float):
        return Sign(diagonal([1 if cut < 0 else -1] * p), p * (cut < 0), arb(0))
    B = fmpq_mat(A)
    for k in range(p):
        B[k, k] -= rational(cut)
    extra = 64
    while extra <= MAX_EXTRA_BITS:
        with working_precision(bits + extra):
            sign = _double(arb_mat(B), bits, extra)
            if sign and sign.error_bound < arb(2) ** -bits:
                return sign
        if extra == 64 and B.rank() < p:
            break
        extra *= 2
    return None


def _double(B: arb_mat, bits: int, extra: int) -> Sign | None:
    try:
        inverse = _invert(B)
        low, high = 1 / frobenius_bound(inverse), frobenius_bound(B)
        if not high / low < arb(2) ** (extra - 16):
            return None
        X, _ = double_nodes(B.mid(), inverse, low, high, _invert, 1 + arb(2) ** -(bits + 8))
        return check_sign(B, X.mid(), low / 2)
    except ZeroDivisionError:
        return None


def _invert(X: arb_mat) -> arb_mat:
    inverse = X.mid().solve(diagonal([1] * X.nrows()), algorithm="approx")
    return ((inverse + inverse.transpose()) / 2).mid()


def check_sign(B: arb_mat, X: arb_mat, floor: arb) -> Sign | None:
    """Certify an exact symmetric X as the sign of B, given a guess below the least |eigenvalue|."""
    identity = diagonal([1] * B.nrows())
    product = B * X
    if not _is_positive((product + product.transpose()) / 2 - identity * floor):
        return None
    defect, commutator = frobenius_bound(X * X - identity), frobenius_bound(product - product.transpose())
    return certify(X, float(X.trace()), B.nrows(), defect, commutator, floor)


def _is_positive(H: arb_mat) -> bool:
    """Whether every symmetric matrix in H is certainly positive definite, by Schur complements."""
    half, rows = H.nrows() // 2, H.tolist()
    if not half:
        return bool(H[0, 0] > 0)
    corner, side = arb_mat([row[:half] for row in rows[:half]]), arb_mat([row[half:] for row in rows[:half]])
    rest = arb_mat([row[half:] for row in rows[half:]])
    return _is_positive(corner) and _is_positive(rest - side.transpose() * corner.solve(side))
