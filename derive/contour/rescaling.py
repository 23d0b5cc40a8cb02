"""Take S itself out of a perturbation: c·S + V has the projectors of S + V/c, and c times its eigenvalues."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Rescaled(NamedTuple):
    scale: dict[int, int]
    """The coefficient of each power of ε in c."""
    terms: dict[int, dict[str, int]]
    """The operators that multiply each power of ε in V/c."""


def rescaled(terms: Sequence[Mapping[str, int]], order: int) -> Rescaled:
    """Divide S + ε·terms[0] + ε²·terms[1] + ... by the factor of S, through ε^order.

    >>> rescaled([{"S": 1, "B": -1}, {"B": -1}], 5)
    Rescaled(scale={0: 1, 1: 1}, terms={1: {'B': -1}})
    """
    given = dict(enumerate(terms, start=1))
    growth = {power: term["S"] for power, term in given.items() if "S" in term}
    quotient: dict[int, dict[str, int]] = {}
    for power in range(1, order + 1):
        term = Counter(given.get(power, {}))
        for shift, factor in growth.items():
            term.subtract({name: factor * x for name, x in quotient.get(power - shift, {}).items()})
        if kept := {name: weight for name, weight in term.items() if weight and name != "S"}:
            quotient[power] = kept
    return Rescaled({0: 1} | growth, quotient)
