"""High precision with rigorous bounds, from the definitions: no derived formula is used here."""

from numeric.precise.balls import bits_for, frobenius_bound, to_matrix, to_mpf, working_precision
from numeric.precise.covariance import ExactData
from numeric.precise.eigenpairs import Eigenpairs, deleted_balls, deletion, eigh
from numeric.precise.enclosure import EigenBalls, eigenballs
from numeric.precise.exact import rational, rational_matrix, symmetric_matrix

__all__ = [
    "EigenBalls",
    "Eigenpairs",
    "ExactData",
    "bits_for",
    "deleted_balls",
    "deletion",
    "eigenballs",
    "eigh",
    "frobenius_bound",
    "rational",
    "rational_matrix",
    "symmetric_matrix",
    "to_matrix",
    "to_mpf",
    "working_precision",
]
