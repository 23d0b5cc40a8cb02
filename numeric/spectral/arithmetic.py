"""float64 and mpmath behind one face, so that each quadrature is written once, on NumPy arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import UNIT_ROUNDOFF, check_digits
from numeric.spectral.inputs import float_matrix

Array = NDArray[Any]


@dataclass(frozen=True)
class Arithmetic:
    pi: Any
    roundoff: Any
    tolerance: Any
    """The largest rounding error with which a result is still returned."""
    real: Callable[[Any], Any]
    array: Callable[[Any], Array]
    """Complex numbers as an array."""
    matrix: Callable[[Any], Array]
    """A user's symmetric matrix, checked."""
    exp: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    export: Callable[[Array], Any]
    """The real symmetric part, in the type that users get."""

    def resolvent(self, A: Array, z: Any) -> Array:
        return self.inverse(A - np.eye(len(A), dtype=int) * z)


@contextmanager
def working_in(digits: int | None) -> Iterator[Arithmetic]:
    """float64, or mpmath at twice `digits` and 30 more, which leaves room for ill-conditioned solves."""
    try:
        if digits is None:
            with np.errstate(over="raise", divide="raise", invalid="raise"):
                yield _float64()
        else:
            import mpmath

            with mpmath.workdps(2 * check_digits(digits) + 30):
                yield _mpmath(digits)
    except (np.linalg.LinAlgError, ZeroDivisionError):
        raise ValueError("an eigenvalue lies on a node, which is a pole: take an even k") from None
    except (OverflowError, FloatingPointError):
        raise ValueError("a number is beyond the range of float64: ask for more digits") from None


def _float64() -> Arithmetic:
    return Arithmetic(
        pi=np.pi,
        roundoff=UNIT_ROUNDOFF,
        tolerance=1e-3,
        real=float,
        array=lambda values: np.array(values, dtype=complex),
        matrix=lambda A: float_matrix(A).unscaled(),
        exp=np.exp,
        inverse=np.linalg.inv,
        export=lambda W: (W.real + W.real.T) / 2,
    )


def _mpmath(digits: int) -> Arithmetic:
    import mpmath

    from numeric.precise import symmetric_matrix

    def real(value: Any) -> Any:
        return mpmath.mpf(int(value.numerator)) / int(value.denominator)

    return Arithmetic(
        pi=+mpmath.pi,
        roundoff=+mpmath.eps,
        tolerance=real(Fraction(1, 10**digits)),
        real=real,
        array=lambda values: np.array([mpmath.mpc(value) for value in values], dtype=object),
        matrix=lambda A: np.array([list(map(real, row)) for row in symmetric_matrix(A).tolist()]),
        exp=np.frompyfunc(mpmath.exp, 1, 1),
        inverse=lambda W: np.array(mpmath.inverse(W.tolist()).tolist()),
        export=lambda W: mpmath.matrix(((W + W.T) / 2).tolist()).apply(mpmath.re),
    )
