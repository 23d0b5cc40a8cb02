"""The series of the spectral projector and of its eigenvalues' sum, by residues of the resolvent."""

from derive.contour.coefficients import projector, trace

__all__ = ["projector", "trace"]
