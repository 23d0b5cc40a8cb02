"""The eigenvalues that remain after deleting rows, with bounds. docs/bounds.md gives the argument."""

from numeric.downdate.fit import DEFAULT_RTOL, Fit
from numeric.downdate.promise import MIN_RTOL, check_rtol, full_eigenvalues
from numeric.downdate.stages import deleted_eigenvalues, enclose

__all__ = [
    "DEFAULT_RTOL",
    "MIN_RTOL",
    "Fit",
    "check_rtol",
    "deleted_eigenvalues",
    "enclose",
    "full_eigenvalues",
]
