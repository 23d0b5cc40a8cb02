"""Small integer data sets on which a statement breaks. Rows and components count from 1."""

from typing import NamedTuple

from derive.claims.cases import Estimate
from derive.claims.study import Study

DIGITS = 30
"""Each example breaks its statement in the leading digits."""


class Example(NamedTuple):
    data: list[list[int]]
    deleted: tuple[int, ...]
    k: int
    m: int = 0


_A = [[4, 0, -1], [-2, 3, -1], [-2, -3, -1], [0, 0, 3]]
_F = [[2, 2, 0, 0], [2, 0, -2, 0], [-2, 0, 0, 2], [-2, -2, -1, -1], [-2, 2, 1, -1], [2, -2, 2, 0]]
_G = [[6, 4, -2, 0], [3, -5, 1, -1], [0, 1, 4, 1], [-6, 3, 0, -1], [-3, -3, -3, 1]]
_I = [[12, -10, -5, -1], [-6, 0, 5, -2], [-6, 5, 0, -1], [12, 10, 5, 1], [-6, -10, 5, 2], [-6, 5, -10, 1]]
_K = [[9, -3, -6, 1], [-6, -3, 8, 1], [9, 3, 6, -1], [-6, -9, -4, -1], [-6, 12, -4, 0]]
EXAMPLES = {
    "A": Example(_A, (2,), k=2),
    "B": Example([[0, -1, 2], [3, -1, -1], [-3, -1, -1], [0, 3, 0]], (1,), k=2),
    "C": Example(_A, (1,), k=1),
    "D": Example([[4, -2, 1], [-2, -2, -3], [1, 4, -1], [-3, 0, 3]], (1,), k=1),
    "E": Example([[4, 3, -1], [-4, -3, -1], [4, -3, 1], [-4, 3, 1]], (1,), k=2),
    "F": Example(_F, (3, 4), k=4),
    "G": Example(_G, (1,), k=4),
    "H": Example([[3, 0], [-3, 0], [0, 2], [0, -2]], (1,), k=1),
    "I": Example(_I, (1,), k=4),
    "J": Example([[0, 4, -2], [-7, 2, -2], [7, 2, -2], [0, -8, -2], [0, 0, 8]], (2,), k=1, m=1),
    "K": Example(_K, (4,), k=4),
    "L": Example([[4, 3], [-4, 3], [4, -3], [-4, -3]], (1,), k=1),
}


def example(letter: str) -> Estimate:
    data, deleted, k, m = EXAMPLES[letter]
    return Study(data, DIGITS).deletion(tuple(row - 1 for row in deleted)).estimates[k - 1, m]
