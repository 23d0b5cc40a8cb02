"""Numbers: how a PCA changes when rows are deleted, in float64 with bounds and in high precision."""

from typing import TYPE_CHECKING

from numeric.lazy import lazy_names

if TYPE_CHECKING:
    from numeric import precise as precise
    from numeric import spectral as spectral
    from numeric import testing as testing
    from numeric.analysis.greedy import masking as masking
    from numeric.analysis.result import influence as influence
    from numeric.analysis.sweep import most_influential as most_influential
    from numeric.approximation import approximate as approximate
    from numeric.reading import read as read
    from numeric.reading import soil as soil
    from numeric.spectral import projector as projector
else:
    _HOMES = {
        "approximate": "approximation",
        "influence": "analysis.result",
        "masking": "analysis.greedy",
        "most_influential": "analysis.sweep",
        "precise": "precise",
        "projector": "spectral",
        "read": "reading",
        "soil": "reading",
        "spectral": "spectral",
        "testing": "testing",
    }
    __all__ = list(_HOMES)
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
