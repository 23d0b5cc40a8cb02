"""Equation (1): how deleting r of n rows changes the covariance, from its definition."""

from derive.algebra import EPS, Poly

Terms = tuple[dict[str, int], ...]
"""The matrices that multiply ε, ε², ..., each as a combination of named operators."""


def deletion_terms(single: bool = False) -> Terms:
    """M and N in S̃ = S + εM + ε²N, where ε = r/(n−r).

    With y_i = x_i − x̄ for the deleted rows, A is the mean of y_i y_iᵀ and B is ȳȳᵀ. For one row A = B.

    >>> deletion_terms()
    ({'S': 1, 'A': -1}, {'B': -1})
    """
    S, A, B = map(Poly.atom, "SBB" if single else "SAB")
    # Counts are in units of the n − r remaining rows, so a sum over those rows is also their mean.
    r = Poly.atom(EPS)
    n = 1 + r
    # Over all rows the y_i sum to 0 and the y_i y_iᵀ to nS. The remaining rows have the rest.
    second_moment = n * S - r * A
    multiple_of_deleted_mean = 0 - r
    covariance = second_moment - multiple_of_deleted_mean**2 * B
    return tuple(
        {name: weight for (name,), weight in term.terms.items()}
        for term in (covariance - S).collect().values()
    )
