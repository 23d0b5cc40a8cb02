"""The principal axes of one fit, and which of them are defined."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from numeric.arguments import Floats
from numeric.downdate.rounding import MARGIN

Flags = NDArray[np.bool_]


def apart_from_next(values: Floats, errors: Floats, p: int) -> Flags:
    """Which decreasing eigenvalues are certainly above the next. Those of the p that are not given are 0."""
    lowest, highest = values - MARGIN * errors, values + MARGIN * errors
    apart = np.full(values.shape, values.shape[-1] == p)
    apart[..., :-1] = lowest[..., :-1] > highest[..., 1:]
    return apart


def ties(apart: Flags) -> Flags:
    """Which components meet a neighbour.

    >>> ties(np.array([True, False, True, True])).tolist()
    [False, True, True, False]
    """
    tied = ~apart
    tied[..., 1:] |= ~apart[..., :-1]
    return tied


@dataclass(frozen=True)
class Axes:
    vectors: Floats
    """(min(n, p), p), each with its largest entry positive."""
    signs: Floats
    """What the fit's own vectors were multiplied by."""
    apart: Flags

    @classmethod
    def of(cls, basis: Floats, values: Floats, errors: Floats) -> "Axes":
        sizes = abs(basis)
        # The first of nearly equal entries, so that rounding does not choose the sign.
        largest = np.argmax(sizes >= (1 - 1e-9) * sizes.max(axis=0), axis=0)
        signs = np.sign(basis[largest, np.arange(len(largest))])
        vectors = np.multiply(basis, signs, out=sizes).T
        return cls(vectors, signs, apart_from_next(values, errors, len(basis)))

    def loadings(self, count: int) -> Floats:
        """Up to `count` leading vectors, with NaN for a tied one."""
        return np.where(ties(self.apart)[:count, None], np.nan, self.vectors[:count])
