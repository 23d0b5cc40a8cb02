"""Words: the canonical names of the vectors and scalars that the derivation produces, for any p.

Operators alternate with powers of R, and Q = R⁰. The word "RRM" is the vector R²Mφ. The word "MRN" is the
scalar ⟨MRN⟩ = φᵀMRNφ, which equals its reverse, so the earlier of the two in the alphabet names both.
At either end the letter a, the mean ᾱ of the deleted scores, can stand in place of an operator and φ:
"Ra" is Rᾱ, "aRRa" is ᾱᵀR²ᾱ, and "a" is φᵀᾱ.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from derive.algebra import EPS, LAMBDA, Poly, Vector, total
from derive.series import MEAN, Space

_INDICES = "jlsuvwxyzbcdefgh"


class WordSpace:
    """The space of words. `scalar` makes a scalar from its name."""

    def __init__(self, scalar: Callable[[str], Any] = Poly.atom) -> None:
        self.scalar = scalar
        self.eigenvalue = scalar(LAMBDA)
        self.eps = scalar(EPS)

    def corner(self, operator: str) -> Any:
        return self.scalar(operator)

    def column(self, operator: str) -> Vector:
        return Vector({f"Q{operator}": 1})

    def apply(self, operator: str, vector: Vector) -> Vector:
        return _rename(vector, lambda word: f"Q{operator}{word}")

    def gaps(self, vector: Vector) -> Vector:
        return _rename(vector, _without_first_resolvent)

    def resolve(self, vector: Vector) -> Vector:
        return _rename(vector, lambda word: "R" + word.removeprefix("Q"))

    def dot(self, left: Vector, right: Vector) -> Any:
        return total(
            total(self.scalar(bracket(first, second)) * weight for second, weight in right.terms.items())
            * factor
            for first, factor in left.terms.items()
        )


def bracket(left: str, right: str) -> str:
    """The name of the inner product of two vectors.

    >>> bracket("QN", "RM"), bracket("RM", "RM"), bracket("QM", "QM")
    ('MRN', 'MRRM', 'MQM')
    """
    word = left[:0:-1] + right if left[0] == "Q" else left[::-1] + right.removeprefix("Q")
    return min(word, word[::-1])


def parts(word: str) -> tuple[list[str], list[int]]:
    """A word's operators, and the powers of R among them.

    >>> parts("MRRNQM")
    (['M', 'N', 'M'], [2, 0])
    """
    return re.findall("[^RQ]", word), [run.count("R") for run in re.findall("R+|Q", word)]


def chain(word: str) -> tuple[dict[str, int], Counter[str], str]:
    """A deletion word as a sum over components other than k.

    Returns the power of 1/(λ_j − λ_k) for each summed index j, the factors as the indices of the scores
    whose product is averaged over the deleted rows, and for a vector the index of its eigenvector.

    >>> chain("ARRa")
    ({'j': 2}, Counter({'kj': 1, 'j': 1}), '')
    """
    operators, powers = parts(word)
    gaps = dict(zip(_INDICES, powers, strict=False))
    is_vector = word[0] in "RQ"
    path = ["k"] * (not is_vector) + [*gaps, "k"]
    links: Counter[str] = Counter()
    for operator, ends in zip(operators, pairwise(path), strict=True):
        first, second = sorted(ends, key=f"k{_INDICES}".index)
        links[second if operator == MEAN else first + second] += 1
    return gaps, links, path[0] * is_vector


class Reading:
    """The values that words have in another space."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.scalar = cache(self._scalar)
        self.vector = cache(self._vector)

    def _scalar(self, word: str) -> Any:
        if word in (EPS, LAMBDA):
            return self.space.eps if word == EPS else self.space.eigenvalue
        if len(word) == 1:
            return self.space.corner(word)
        return self.space.dot(self.vector(f"Q{word[0]}"), self.vector(word[1:]))

    def _vector(self, word: str) -> Any:
        if word[0] == "R":
            return self.space.resolve(self.vector(_without_first_resolvent(word)))
        operator, rest = word[1], word[2:]
        return self.space.apply(operator, self.vector(rest)) if rest else self.space.column(operator)


def _without_first_resolvent(word: str) -> str:
    return word[1:] if word[1] == "R" else f"Q{word[1:]}"


def _rename(vector: Vector, rename: Callable[[str], str]) -> Vector:
    return Vector({rename(word): weight for word, weight in vector.terms.items()})
