"""The two kinds of PCA, which answer the same questions, and the one measure of influence."""

import numpy as np

from numeric.analysis.blocks import slices
from numeric.analysis.correlation import Correlation, constant_columns
from numeric.analysis.covariance import Covariance
from numeric.arguments import Floats, check_components, check_ddof
from numeric.downdate import DEFAULT_RTOL, check_rtol
from numeric.reading import Table
from numeric.reading.columns import listing

Model = Covariance | Correlation


def fit_model(
    data: Table, components: int | None, ddof: int, standardize: bool, rtol: float = DEFAULT_RTOL
) -> Model:
    components = check_components(components, data.values.shape[1])
    ddof, rtol = check_ddof(ddof), check_rtol(rtol)
    if not isinstance(standardize, bool | np.bool_):
        raise ValueError(f"standardize must be True or False, not {standardize!r}")
    if not standardize:
        return Covariance(data.values, components, ddof, rtol)
    constant = constant_columns(data.values)
    if constant.size:
        raise ValueError(
            f"cannot standardise the constant {name_columns(data, constant.tolist())}: "
            "a correlation needs some variance, so leave it out"
        )
    return Correlation(data.values, components)


def name_columns(data: Table, columns: list[int]) -> str:
    names = data.column_names
    return f"column{'s' * (len(columns) > 1)} {listing([names[column] for column in columns], 10)}"


def influence_scores(full: Floats, eigenvalues: Floats) -> Floats:
    """Σ|full − deleted| / Σ full. A tiny component adds only its tiny share, so noise cannot rule a ranking.

    >>> influence_scores(np.array([3.0, 1.0]), np.array([[2.5, 1.5]]))
    array([0.25])
    """
    unit = full[0] or 1  # a plain sum could overflow
    weights = np.full(len(full), 1 / ((full / unit).sum() or 1))
    scores = np.empty(len(eigenvalues))
    for part in slices(*eigenvalues.shape):
        changes = eigenvalues[part] - full
        changes /= unit
        scores[part] = np.abs(changes, out=changes) @ weights
    return scores
