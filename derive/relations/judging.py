"""Decide a relation on one deletion, with certainty: in balls, and exactly where a covariance is diagonal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, log10
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpq_mat

from derive.relations.cases import Case
from derive.relations.space import After, Array, Eigenbasis
from derive.relations.tree import Number, Quantity, Relation, evaluate
from numeric.precise import EigenBalls, bits_for, eigenballs, rational, to_mpf, working_precision

DIGITS = 50
Outcome = Literal["holds", "broken", "equal", "tied", "undefined"]
"""With "equal", the sides agree to the working precision, which decides nothing."""


class Finding(NamedTuple):
    outcome: Outcome
    left: Any = None
    right: Any = None
    """Each side is an exact rational or a ball."""


class Spectrum(NamedTuple):
    values: Array
    vectors: Array
    simple: set[int]
    """The components whose eigenvalue is certainly simple."""


@dataclass(frozen=True)
class Deletion:
    rows: Array
    """The distinct deleted rows, less the mean of all rows."""
    counts: Sequence[int]
    remaining: int
    after: Callable[[int], Spectrum]
    """The spectrum of S̃, to so many digits."""


class Judge:
    """Decides a relation on deletions from the data whose covariance is S."""

    def __init__(self, relation: Relation, S: fmpq_mat) -> None:
        self.relation = relation
        self._before = cache(lambda digits: _eigenbasis(S, digits))
        constants = [node.value for node in relation.nodes if isinstance(node, Number)]
        spread = sum({abs(x.adjusted()) + len(x.as_tuple().digits) for x in constants})
        # Errors are relative to λ₁, and reach a small component both through its value and through its gap.
        variances = [S[j, j] for j in range(S.nrows()) if S[j, j] > 0] or [fmpq(1)]
        spread += 2 * ceil(log10(2) * (max(variances) / min(variances)).floor().bit_length())
        self._precisions = DIGITS, 4 * DIGITS + min(spread, 2_000)

    def findings(self, deletion: Deletion, components: Sequence[int]) -> dict[int, Finding]:
        """What is in doubt at the first precision is tried again at a far higher one."""
        found: dict[int, Finding] = {}
        for digits in self._precisions:
            before = self._before(digits)
            found |= {k: Finding("tied") for k in components if k not in before.simple}
            if components := [k for k in components if k in before.simple]:
                with working_precision(bits_for(digits) + 64):
                    found |= self._evaluate(before, deletion, components, digits)
            components = [k for k in components if found[k].outcome not in ("holds", "broken")]
            if not components:
                break
        return found

    def _evaluate(
        self, before: Spectrum, deletion: Deletion, ks: list[int], digits: int
    ) -> dict[int, Finding]:
        size, p = sum(deletion.counts), len(before.values)
        shares = np.array([[[fmpq(count, size)]] for count in deletion.counts])
        own = np.array([[fmpq(int(j == k)) for k in ks] for j in range(p)])
        scores = (deletion.rows @ before.vectors)[:, :, None]
        eps = np.full(len(ks), fmpq(size, deletion.remaining))
        space = Eigenbasis(before.values[:, None], own, scores, shares, eps)

        after, tied = After(), set()
        if self.relation.uses("sin"):
            values, vectors, simple = deletion.after(digits)
            after, tied = After(values[ks], before.vectors.T @ vectors[:, ks]), set(ks) - simple
        elif self.relation.uses("exact"):
            after = After(deletion.after(digits).values[ks])
        roots = np.frompyfunc(_root, 1, 1)
        columns = {x: space.quantity(x, after, roots) for x in self.relation.quantities}
        return {
            k: Finding("tied") if k in tied else self._compare({x: y[i] for x, y in columns.items()})
            for i, k in enumerate(ks)
        }

    def _compare(self, values: dict[Quantity, Any]) -> Finding:
        def leaf(node: Number | Quantity) -> Any:
            return values[node] if isinstance(node, Quantity) else rational(node.value)

        relation = self.relation
        try:
            left, right = (evaluate(side, leaf, invert=_inverse) for side in (relation.left, relation.right))
        except ZeroDivisionError:
            return Finding("undefined")
        # Between balls, a comparison is true only when it is certain.
        difference = left - right
        for sign, is_so in ((">", difference > 0), ("<", difference < 0), ("=", difference == 0)):
            if is_so:
                return Finding("holds" if sign in relation.comparison else "broken", left, right)
        return Finding("equal", left, right)


def judge_case(relation: Relation, case: Case) -> Finding:
    rows = np.array([[fmpq(entry) for entry in row] for row in case.rows]) * fmpq(10) ** case.scale
    counts, cut = np.array(case.counts, dtype=object)[:, None], case.cut
    centred, S = _moments(rows, counts)

    def after(digits: int) -> Spectrum:
        covariance = _moments(rows[cut:], counts[cut:])[1]
        return exact_spectrum(covariance) or ball_spectrum(eigenballs(covariance, digits))

    deletion = Deletion(centred[:cut], case.counts[:cut], sum(case.counts[cut:]), after)
    return Judge(relation, S).findings(deletion, [case.k])[case.k]


def printable_sides(finding: Finding) -> tuple[Any, Any]:
    """Both sides as mpmath numbers, long enough to keep their order. What may be 0, or equal, is shown so."""
    sides = finding.left, finding.right
    if finding.outcome == "equal" or finding.left is finding.right:
        sides = (min(sides, key=lambda side: isinstance(side, arb)),) * 2
    left, right = (_midpoint(side) for side in sides)
    hidden = 0 if left == right else ((abs(left) + abs(right)) / abs(left - right)).ceil().bit_length()
    with working_precision(bits_for(DIGITS) + hidden):
        return to_mpf(arb(left)), to_mpf(arb(right))


def _midpoint(value: Any) -> fmpq:
    if isinstance(value, fmpq):
        return value
    return fmpq(0) if value.contains(0) else value.mid().fmpq()


def _moments(rows: Array, counts: Array) -> tuple[Array, fmpq_mat]:
    centred = rows - (rows * counts).sum(axis=0) / counts.sum()
    return centred, fmpq_mat(((centred * counts).T @ centred).tolist()) / counts.sum()


def exact_spectrum(A: fmpq_mat) -> Spectrum | None:
    """The spectrum in rationals, if the matrix is diagonal."""
    p = A.nrows()
    if any(A[i, j] != 0 for i in range(p) for j in range(i)):
        return None
    order = sorted(range(p), key=lambda j: A[j, j], reverse=True)
    values = [A[j, j] for j in order]
    simple = {k for k, value in enumerate(values) if values.count(value) == 1}
    return Spectrum(np.array(values), np.eye(p, dtype=object)[:, order], simple)


def ball_spectrum(balls: EigenBalls) -> Spectrum:
    simple = {cluster[0] for cluster in balls.clusters if len(cluster) == 1}
    return Spectrum(np.array(balls.values), np.array(balls.vectors.tolist()), simple)


def _eigenbasis(S: fmpq_mat, digits: int) -> Spectrum:
    """A cluster's columns are eigenvectors only at an exact tie, so the precision rises until all are."""
    if exact := exact_spectrum(S):
        return exact
    balls = eigenballs(S, digits)
    if len(balls.clusters) < S.nrows():
        polynomial = S.charpoly()
        distinct = S.nrows() - polynomial.gcd(polynomial.derivative()).degree()
        while len(balls.clusters) < distinct:
            digits *= 2
            balls = eigenballs(S, digits)
    return ball_spectrum(balls)


def _root(square: Any) -> Any:
    if isinstance(square, fmpq) and square.p.is_square() and square.q.is_square():
        return square.sqrt()
    return arb(square).nonnegative_part().sqrt()


def _inverse(value: Any) -> Any:
    if not (value > 0 or value < 0):
        raise ZeroDivisionError
    return 1 / value
