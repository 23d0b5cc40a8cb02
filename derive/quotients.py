"""What is built from a `Series`: its partial sums, the Rayleigh quotients and their residuals."""

from collections.abc import Callable
from typing import Any, NamedTuple

from derive.algebra import EPS, Poly, Vector, is_zero, total
from derive.series import Series


class Scalar(NamedTuple):
    """base + numerator/norm − (overlap/norm)², where norm = ‖φ̃(m)‖² is 1 at ε = 0 and never less."""

    base: Any
    numerator: Any = 0
    overlap: Any = 0
    norm: Any = 1

    def map(self, convert: Callable[[Any], Any]) -> "Scalar":
        return Scalar(*map(convert, self))

    def combined(self) -> Any:
        """The value, where the parts can be divided."""
        numerator, overlap = (0 if is_zero(x) else x / self.norm for x in (self.numerator, self.overlap))
        return total([self.base, numerator, -(overlap * overlap)])

    def truncate(self, order: int) -> "Scalar":
        """The series through ε^order, where the parts are polynomials."""
        base, numerator, overlap, norm = (Poly.of(part).truncate(order) for part in self)
        ratio = _divide_series(overlap, norm, order)
        series = base + _divide_series(numerator, norm, order) - (ratio * ratio).truncate(order)
        return Scalar(series).map(Poly.of)


class Direction(NamedTuple):
    """along·φ + across, where `along` is 0 or 1 and `across` is orthogonal to φ."""

    along: int
    across: Any

    def map(self, convert: Callable[[Any], Any]) -> "Direction":
        """Convert the coefficient of each word."""
        terms = Vector.of(self.across).terms
        return Direction(self.along, Vector({word: convert(weight) for word, weight in terms.items()}))

    def truncate(self, order: int) -> "Direction":
        return self.map(lambda weight: weight.truncate(order))


def gamma(series: Series, m: int) -> Scalar:
    return Scalar(series.gamma(m))


def psi(series: Series, m: int) -> Direction:
    return Direction(0, series.psi(m)) if m else Direction(1, 0)


def eigenvalue(series: Series, m: int) -> Scalar:
    return Scalar(series.in_eps(series.gamma, range(m + 1)))


def eigenvector(series: Series, m: int) -> Direction:
    return Direction(1, series.in_eps(series.psi, range(1, m + 1)))


def rayleigh(series: Series, m: int) -> Scalar:
    """q(m) = centre + vᵀ(S̃ − centre)v/vᵀv, for v = φ̃(m) = φ + turn."""
    powers = range(m + len(series.terms) + 1)
    centre = series.in_eps(series.centre, powers)
    along = series.in_eps(lambda power: series.along(power, m), powers)
    turn = eigenvector(series, m).across
    if is_zero(turn):
        return Scalar(centre + along)
    across = series.space.gaps(turn) + series.in_eps(lambda power: series.push(power, m), powers)
    return Scalar(centre, along + series.dot(turn, across), norm=1 + series.dot(turn, turn))


def residual(series: Series, m: int) -> Scalar:
    """η(m)² = wᵀw/vᵀv − (vᵀw/vᵀv)², for v = φ̃(m) and the defect w = (S̃ − μ)v.

    The terms of w through ε^m are gone before anything is squared. The choice μ = φᵀS̃v makes w
    orthogonal to φ, so the subtraction keeps at least a share 1/vᵀv of the first term.
    """
    defect = series.in_eps(lambda power: series.across(power, m), range(m + 1, 2 * m + len(series.terms) + 1))
    square = series.dot(defect, defect)
    turn = eigenvector(series, m).across
    if is_zero(turn):
        return Scalar(square)
    return Scalar(0, square, series.dot(turn, defect), 1 + series.dot(turn, turn))


def _divide_series(numerator: Poly, norm: Poly, order: int) -> Poly:
    top, bottom = numerator.collect(), norm.collect()
    quotient: list[Poly] = []
    for power in range(order + 1):
        carried = Poly.sum(part * quotient[power - i] for i, part in bottom.items() if 0 < i <= power)
        quotient.append(top.get(power, 0) - carried)
    return Poly.sum(part * Poly.atom(EPS) ** power for power, part in enumerate(quotient))
