"""Residues of the expanded resolvent at a group of eigenvalues, by partial fractions across its edge.

In (z − S̃)⁻¹ = G + GVG + GVGVG + ..., each G = (z − S)⁻¹ is a part inside the group plus a part outside.
Where neighbours lie on opposite sides, 1/((z − λ_j)(z − λ_i)) splits over λ_j − λ_i, which for a block W
that leads from outside to inside reads GWG = G𝒮(W) − 𝒮(W)G. So no other gap ever divides.

A word is a product in which the sides "P" and "Q" = 1 − P alternate with operators: ("Q", "M", "P").
A word in the place of an operator stands for 𝒮 of it, or, if it starts with "P", for 𝒮(wordᵀ)ᵀ.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

from derive.contour.rescaling import rescaled
from derive.models import perturbation

Word: TypeAlias = tuple["str | Word", ...]
Combination = dict[Word, int]
Chain = tuple[Word, ...]
"""The blocks of G·W₁·G·W₂·…·G."""


def projector_words(m: int, model: str) -> Combination:
    """The coefficient of ε^m in the projector."""
    inside, outside = _rows("P", m, model), _rows("Q", m, model)
    across = {word: weight for word, weight in outside.items() if word[-1] == "P"}
    # The projector is symmetric, and this spelling shows it.
    mirror = {transposed(word): weight for word, weight in across.items()}
    return outside | mirror | {word: weight for word, weight in inside.items() if word[-1] == "P"}


def trace_words(m: int, model: str) -> Combination:
    """Words whose traces add up to the coefficient of ε^m in tr(S̃P̃), for the perturbed projector P̃.

    The columns of P + X span the range of P̃, for X = QP̃P·(PP̃P)⁻¹, and so tr(S̃P̃) = tr(PS̃(P + X)).
    """
    scale, terms = rescaled(perturbation(model), m)

    def unscaled(i: int) -> Iterator[tuple[Word, int]]:
        yield from ((("P", name, "P"), x) for name, x in (terms.get(i, {}) if i else {"S": 1}).items())
        for power in terms.keys() & range(i):
            row: Combination = {("P", name, "Q"): weight for name, weight in terms[power].items()}
            yield from _products(row, _slope(i - power, model))

    return _collect((word, x * y) for i, x in scale.items() if i <= m for word, y in unscaled(m - i))


def transposed(word: Word) -> Word:
    return tuple(factor if isinstance(factor, str) else transposed(factor) for factor in reversed(word))


@cache
def _rows(side: str, m: int, model: str) -> Combination:
    """The coefficient of ε^m in PP̃ or QP̃."""
    if m == 0:
        return {("P",): 1} if side == "P" else {}
    chains = _chains(side, m, rescaled(perturbation(model), m).terms)
    return _collect((word, x * y) for chain, x in chains for word, y in _residues(chain))


@cache
def _slope(m: int, model: str) -> Combination:
    """The coefficient of ε^m in X, from X·PP̃P = QP̃P."""
    lower = (term for i in range(1, m) for term in _products(_slope(i, model), _rows("P", m - i, model)))
    terms = [*_rows("Q", m, model).items(), *_signed(lower, -1)]
    return _collect(term for term in terms if term[0][-1] == "P")


def _chains(side: str, m: int, terms: Mapping[int, Mapping[str, int]]) -> Iterator[tuple[Chain, int]]:
    """The products that multiply ε^m in the resolvent and start on this side, with their weights."""
    if m == 0:
        yield (), 1
    for power in terms.keys() & range(m + 1):
        for other in "PQ":
            for rest, weight in _chains(other, m - power, terms):
                for name, factor in terms[power].items():
                    yield ((side, name, other), *rest), factor * weight


def _residues(chain: Chain) -> Iterator[tuple[Word, int]]:
    """The sum of the residues inside the group, as terms."""
    crossing = next((i for i, block in enumerate(chain) if block[0] != block[-1]), None)
    if crossing is None:
        return  # Either no pole is inside, or all are and the product falls like 1/z².
    before, block, after = chain[:crossing], chain[crossing], chain[crossing + 1 :]
    solved, sign = (block[0], block, block[-1]), 1 if block[0] == "Q" else -1

    if len(chain) == 1:
        yield solved, -1  # Of the two fractions, the one with the inside G.
        return
    # In each fraction, 𝒮(W) joins the neighbour from which a G no longer parts it.
    if after:
        yield from _signed(_residues((*before, solved + after[0][1:], *after[1:])), sign)
    if before:
        yield from _signed(_residues((*before[:-1], before[-1] + solved[1:], *after)), -sign)
    else:
        yield from ((solved + word[1:], -sign * weight) for word, weight in _residues(after))


def _signed(terms: Iterable[tuple[Word, int]], sign: int) -> Iterator[tuple[Word, int]]:
    return ((word, sign * weight) for word, weight in terms)


def _products(left: Combination, right: Combination) -> Iterator[tuple[Word, int]]:
    return ((first + second[1:], x * y) for first, x in left.items() for second, y in right.items())


def _collect(terms: Iterable[tuple[Word, int]]) -> Combination:
    weights: Counter[Word] = Counter()
    for word, weight in terms:
        weights[word] += weight
    return {word: weight for word, weight in weights.items() if weight}
