"""The generated formulas behind a checked front, with bounds that include rounding."""

from numeric.approximation.result import Approximation, approximate

__all__ = ["Approximation", "approximate"]
