"""Symbols: the perturbation series of a PCA under deletion, their proofs and their verification."""

from typing import TYPE_CHECKING

from numeric.lazy import lazy_names

if TYPE_CHECKING:
    from derive import testing as testing
    from derive.claims import verify as verify
    from derive.contour import projector as projector
    from derive.contour import trace as trace
    from derive.explicit import expand as expand
    from derive.quantities import eigenvalue as eigenvalue
    from derive.quantities import eigenvector as eigenvector
    from derive.quantities import gamma as gamma
    from derive.quantities import psi as psi
    from derive.quantities import rayleigh as rayleigh
    from derive.quantities import residual as residual
    from derive.relations import check as check
    from derive.symbols import eps as eps
else:
    _HOMES = {
        "check": "relations",
        "eigenvalue": "quantities",
        "eigenvector": "quantities",
        "eps": "symbols",
        "expand": "explicit",
        "gamma": "quantities",
        "projector": "contour",
        "psi": "quantities",
        "rayleigh": "quantities",
        "residual": "quantities",
        "symbols": "symbols",
        "testing": "testing",
        "trace": "contour",
        "verify": "claims",
    }
    __all__ = list(_HOMES)
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
