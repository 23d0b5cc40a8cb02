"""Small data sets of the kinds that break PCA code and false inequalities."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from numeric.arguments import Floats, check_integer

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Integers = NDArray[np.int64]


def _plain(rng: Generator, count: int, n: int, p: int) -> Integers:
    size = rng.choice([1, 2, 4, 9], (count, 1, 1))
    return rng.integers(-size, size + 1, (count, n, p))


def _symmetric(rng: Generator, count: int, n: int, p: int) -> Integers:
    """Pairs of rows ±v along the axes, so that the covariance is diagonal. An odd row is zero."""
    half = np.eye(p, dtype=np.int64)[np.arange(n // 2) % p] * rng.integers(1, 5, (count, n // 2, 1))
    return np.concatenate([half, -half, np.zeros((count, n % 2, p), np.int64)], axis=1)


def _tie(rng: Generator, count: int, n: int, p: int) -> Integers:
    """Equal variances along as many axes as the rows allow, seen in a mirror."""
    axes = min(p, n // 2)
    X = np.zeros((count, n, p), np.int64)
    X[:, : 2 * axes] = np.sign(_symmetric(rng, count, 2 * axes, p))
    X[:, :, 0] *= rng.integers(1, 3, (count, 1))
    normal = rng.integers(-1, 2, (count, p, 1))
    normal[:, -1] = 1
    mirror: Integers = normal.mT @ normal * np.eye(p, dtype=np.int64) - 2 * normal @ normal.mT
    return X @ mirror


def _near_tie(rng: Generator, count: int, n: int, p: int) -> Integers:
    return _tie(rng, count, n, p) * 10 ** rng.integers(0, 10, (count, 1, 1)) + _plain(rng, count, n, p)


def _outlier(rng: Generator, count: int, n: int, p: int) -> Integers:
    X = _plain(rng, count, n, p)
    X[np.arange(count), rng.integers(n, size=count)] *= 10 ** rng.integers(1, 10, (count, 1))
    return X


def _graded(rng: Generator, count: int, n: int, p: int) -> Integers:
    return _plain(rng, count, n, p) * 10 ** rng.integers(0, rng.integers(2, 9, (count, 1, 1)), (count, 1, p))


def _low_rank(rng: Generator, count: int, n: int, p: int) -> Integers:
    """Of rank below p; in half of the cases one row restores a direction, which its deletion loses."""
    kept = np.arange(p) < rng.integers(1, max(p, 2), (count, 1, 1))
    X = (_plain(rng, count, n, p) * kept) @ rng.integers(-2, 3, (count, p, p))
    X[:, 0] += rng.integers(-3, 4, (count, p)) * rng.integers(2, size=(count, 1))
    return X


def _duplicates(rng: Generator, count: int, n: int, p: int) -> Integers:
    return np.take_along_axis(_plain(rng, count, n, p), rng.integers(n // 2 + 1, size=(count, n, 1)), axis=1)


def _offset(rng: Generator, count: int, n: int, p: int) -> Integers:
    return _plain(rng, count, n, p) + 10 ** rng.integers(3, 13, (count, 1, 1))


_GENERATORS: dict[str, Callable[[Generator, int, int, int], Integers]] = {
    "plain": _plain,
    "symmetric": _symmetric,
    "tie": _tie,
    "near tie": _near_tie,
    "outlier": _outlier,
    "graded": _graded,
    "low rank": _low_rank,
    "duplicates": _duplicates,
    "offset": _offset,
}
KINDS = tuple(_GENERATORS)


def hard_batch(kind: str, rng: Generator, count: int, n: int, p: int) -> Floats:
    """`count` data sets of one of the `KINDS`: whole numbers, held exactly in float64.

    >>> hard_batch("near tie", np.random.default_rng(0), 1000, 6, 3).shape
    (1000, 6, 3)
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}")
    return _GENERATORS[kind](rng, count, n, p).astype(float)


def hard_deletions(max_rows: int = 12, max_columns: int = 5) -> "SearchStrategy[tuple[Floats, list[int]]]":
    """A Hypothesis strategy for pairs (X, deleted) that leave two rows or more.

    X is of one of the `KINDS`, may be rotated so that rounding hides its ties, and is scaled by 1e-100 to
    1e100. Hypothesis comes with `pip install eigenshift[testing]`.

    >>> from hypothesis import given
    >>> @given(hard_deletions())
    ... def test_two_rows_remain(case):
    ...     X, deleted = case
    ...     assert len(X) - len(deleted) >= 2
    >>> test_two_rows_remain()
    """
    from hypothesis import strategies as st

    rows = st.integers(3, check_integer("max_rows", max_rows, 3, 100_000))
    columns = st.integers(1, check_integer("max_columns", max_columns, 1, 1_000))

    @st.composite
    def cases(draw: st.DrawFn) -> tuple[Floats, list[int]]:
        kind, n, p = draw(st.sampled_from(KINDS)), draw(rows), draw(columns)
        rng = np.random.default_rng(draw(st.integers(0, 2**32)))
        X = hard_batch(kind, rng, 1, n, p)[0]
        if draw(st.booleans()):
            X = X @ np.linalg.qr(rng.normal(size=(p, p))).Q
        scale = draw(st.sampled_from([1, 0.1, 1e-12, 1e-100, 1e100]))
        return X * scale, draw(st.lists(st.integers(0, n - 1), min_size=1, max_size=n - 2, unique=True))

    return cases()
