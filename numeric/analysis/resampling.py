"""The jackknife: bias and standard errors from the n single deletions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from numeric.arguments import Floats


@dataclass(frozen=True)
class Jackknife:
    """The full fit's estimates, each with its bias and standard error. Subtract the bias to correct one.

    Loadings have the shape (components, p), with at most n components: any others are null. A component
    that is tied in any of the fits has NaN for their bias and standard error.
    """

    eigenvalues: Floats
    eigenvalue_bias: Floats
    eigenvalue_se: Floats
    loadings: Floats
    loading_bias: Floats
    loading_se: Floats


def bias_and_error(estimate: Floats, replicates: Iterable[Floats], unit: float = 1) -> tuple[Floats, Floats]:
    """The replicates come in blocks. Their deviations are squared in this unit, so that none overflows.

    >>> bias_and_error(np.array([2.0]), [np.array([[2.5], [2.0]]), np.array([[1.5]])])
    (array([0.]), array([0.57735027]))
    """
    n, mean, squares = 0, np.zeros_like(estimate), np.zeros_like(estimate)
    for block in replicates:
        deviations = (block - estimate) / unit
        shift = deviations.mean(axis=0)
        deviations -= shift
        shift -= mean
        n += len(block)
        share = len(block) / n
        mean += shift * share
        squares += np.einsum("i...,i...->...", deviations, deviations) + shift**2 * share * (n - len(block))
    return (n - 1) * mean * unit, np.sqrt((n - 1) / n * squares) * unit
