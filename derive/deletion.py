"""Equation (1): how deleting r of n rows changes the covariance, from its definition."""

from functools import cache

import sympy

Terms = tuple[dict[str, int], ...]
"""The matrices that multiply ε, ε², ..., each as a combination of named operators."""


@cache
def deletion_terms(single: bool = False) -> Terms:
    """M and N in S̃ = S + εM + ε²N, where ε = r/(n−r).

    With y_i = x_i − x̄ for the deleted rows, A is the mean of y_i y_iᵀ and B is ȳȳᵀ. For one row B = A.

    >>> deletion_terms()
    ({'S': 1, 'A': -1}, {'B': -1})
    """
    _, eps, r, S, A, B = sympy.field("eps r S A B", sympy.QQ)
    n = r + r / eps
    if single:
        A = B
    # Over all rows the y_i sum to 0 and the y_i y_iᵀ to nS, so the remaining rows have these moments.
    second_moment = (n * S - r * A) / (n - r)
    mean_in_units_of_deleted_mean = (0 - r) / (n - r)
    covariance = second_moment - mean_in_units_of_deleted_mean**2 * B

    change = sympy.Poly((covariance - S).as_expr(), eps.as_expr())
    operators = sympy.symbols("S A B")
    return tuple(
        {str(name): int(term.coeff(name)) for name in operators if term.has(name)}
        for term in change.all_coeffs()[-2::-1]
    )
