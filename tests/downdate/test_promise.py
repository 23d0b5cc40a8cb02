from fractions import Fraction
from functools import reduce
from itertools import combinations, product

import numpy as np
import pytest

import numeric
from numeric.arguments import check_subsets
from numeric.downdate import Fit, deleted_eigenvalues, enclose, full_eigenvalues
from numeric.testing import KINDS, hard_batch
from tests.downdate.oracle import assert_promise, escapes, exact_eigenvalues, gaussian, plus_minus, rotated

TWO_POINTS = np.repeat(np.eye(2), 10, axis=0)
HARD_CASES = {
    "gross outlier": ([*plus_minus((1, 0), (0, 2)), (1e9, 1e9)], 4, [2, 0.5]),
    "large offset": (TWO_POINTS + 1e9, 0, [180 / 361, 0]),
    "float32": ((TWO_POINTS + 1e4).astype(np.float32), 0, [180 / 361, 0]),
    "swap": ([(4, 0), (-2, 0), (-2, 0), (0, 3), (0, -3)], 0, [4.5, 1]),
    "tie before": (plus_minus((1, 0), (0, 1)), 0, [2 / 3, 2 / 9]),
    "hidden tie": (rotated(plus_minus((3, 0, 0), (0, 1, 0), (0, 0, 1))), 2, [3.6, 0.4, 0.16]),
    "identical rows": ([[0.1], [0.1], [0.1], [5]], 3, [0]),
    "tie after": ([(1, 1, 0), (1, 0, 1), (0, 1, 1), (2, 0, 0)], 3, [1 / 3, 1 / 3, 0]),
    "p > n": (np.eye(5)[:3], 1, [0.5, 0, 0, 0, 0]),
    "constant column": ([(1, 0), (2, 0), (3, 0), (4, 1)], 3, [2 / 3, 0]),
}
FALSE_INTERVALS = {
    "F": [[2, 2, 0, 0], [2, 0, -2, 0], [-2, 0, 0, 2], [-2, -2, -1, -1], [-2, 2, 1, -1], [2, -2, 2, 0]],
    "G": [[6, 4, -2, 0], [3, -5, 1, -1], [0, 1, 4, 1], [-6, 3, 0, -1], [-3, -3, -3, 1]],
    "H": [[3, 0], [-3, 0], [0, 2], [0, -2]],
    "I": [
        [12, -10, -5, -1],
        [-6, 0, 5, -2],
        [-6, 5, 0, -1],
        [12, 10, 5, 1],
        [-6, -10, 5, 2],
        [-6, 5, -10, 1],
    ],
    "J": [[0, 4, -2], [-7, 2, -2], [7, 2, -2], [0, -8, -2], [0, 0, 8]],
    "K": [[9, -3, -6, 1], [-6, -3, 8, 1], [9, 3, 6, -1], [-6, -9, -4, -1], [-6, 12, -4, 0]],
}
TABLES = "hbk.csv oils.csv milk.csv Skye.csv longley.csv USArrests.tab airquality.tab decathlon.csv"
TABLES += " Temp_Tunisie.csv QteVie.csv kamyr.csv"


@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_cases(case, either_route):
    X, row, expected = HARD_CASES[case]
    assert assert_promise(X)[0][row] == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize("case", FALSE_INTERVALS)
def test_cases_where_an_isolated_interval_misleads(case, either_route):
    X = FALSE_INTERVALS[case]
    assert_promise(X, [rows for size in (1, 2) for rows in combinations(range(len(X)), size)])


@pytest.mark.parametrize("name", TABLES.split())
def test_shared_tables(name, shared_data):
    X = numeric.read(shared_data / "tables" / name, drop_missing=True).values
    assert_promise(X, [[row] for row in range(len(X))] + [[0, 5], [1, 2, 3], range(len(X) // 2)])


def test_shared_table_with_more_columns_than_rows(shared_data):
    X = numeric.read(shared_data / "tables" / "gasoline.csv").values
    values, bounds = deleted_eigenvalues(Fit(X), check_subsets(None, 60), 402)
    for row in range(60):
        remaining = np.delete(X, row, axis=0)
        expected = np.linalg.svd(remaining - remaining.mean(axis=0), compute_uv=False)[:58] ** 2 / 59
        assert (np.abs(values[row, :58] - expected) <= bounds[row, :58]).all()
        assert (bounds[row, :58] <= 1e-8 * expected).all()
    assert not values[:, 58:].any()
    assert not bounds[:, 58:].any()


@pytest.mark.parametrize("kind", KINDS)
def test_seeded_hard_data(kind, either_route):
    rng = np.random.default_rng(KINDS.index(kind))
    for n, form in product([4, 7, 30, 400], ["integers", "rotated", "graded", "scaled"]):
        p = int(rng.integers(1, 9))
        X = hard_batch(kind, rng, 1, n, p)[0]
        X = X * 10.0 ** -rng.uniform(0, 14, p) if form == "graded" else X
        X = X * 10.0 ** rng.uniform(-100, 100) if form == "scaled" else X
        X = X if form == "integers" else rotated(X)
        farthest = int(np.abs(X - np.median(X, axis=0)).sum(axis=1).argmax())
        subsets = [[farthest], *(rng.choice(n, min(size, n - 2), replace=False) for size in (2, 1, 7, 1, 3))]
        assert_promise(X, subsets, int(rng.integers(1, p + 1)), rtol=rng.choice([1e-10, 1e-8, 1e-3]))
        fit, subsets = Fit(X), check_subsets(subsets, n)
        assert escapes(exact_eigenvalues(X, subsets), *enclose(fit, subsets, p), fit.exponent) == []


def test_the_comparison_notices_a_bound_that_is_too_small():
    X = numeric.soil().values
    values, bounds = assert_promise(X)
    assert escapes(exact_eigenvalues(X, check_subsets(None, 20)), values, bounds / 1e4)


def test_a_tiny_eigenvalue_keeps_its_digits():
    X = plus_minus((1 + 1e-9, 1 - 1e-9), (1 - 1e-9, 1 + 1e-9))
    assert full_eigenvalues(Fit(X), 2)[0] == pytest.approx([2, 2e-18], rel=1e-6, abs=0)
    assert assert_promise(X)[0][:, 1] == pytest.approx(4e-18 / 3, rel=1e-6, abs=0)


def test_constant_rows_give_exactly_zero():
    for X in [[0.1, 7]] * 5, [[0.1, 7]] * 4 + [[3, 2]]:
        values, bounds = assert_promise(X, [[4], [0, 4]])
        assert not values.any()
        assert not bounds.any()


@pytest.mark.parametrize("power", [-490, -333, -40, 333, 500])
def test_results_scale_exactly(power):
    X = numeric.soil().values
    for scaled, plain in zip(assert_promise(np.ldexp(X, power)), assert_promise(X), strict=True):
        assert scaled == pytest.approx(np.ldexp(plain, 2 * power), rel=1e-13, abs=0)


@pytest.mark.parametrize("scale", [1e-320, 1e-160, 1e160, 1e306])
def test_eigenvalues_out_of_range_are_refused(scale):
    with pytest.raises(ValueError, match="outside float64's normal range"):
        assert_promise(numeric.soil().values * scale)


def test_an_enormous_outlier_is_refused_or_right():
    X = np.vstack([gaussian(9, 3), [1e200, 0, 1]])
    assert_promise(X, [[9], [2, 9]])
    with pytest.raises(ValueError, match="outside float64's normal range"):
        assert_promise(X)


def test_an_enormous_constant_column_is_harmless():
    assert_promise(np.column_stack([gaussian(9, 2), np.full(9, 1.7e308)]))


@pytest.mark.parametrize("rtol", [1e-11, 0, -1, 2, np.nan, "1e-8", True])
def test_rtol_is_checked(rtol):
    with pytest.raises(ValueError, match="rtol must be a number from 1e-10 to 1"):
        assert_promise(gaussian(5, 2), rtol=rtol)


def test_a_fit_too_rough_for_rtol_is_refused(monkeypatch):
    monkeypatch.setattr("numeric.downdate.fit.orthogonality_defect", lambda basis: 1e-7)
    with pytest.raises(ValueError, match="use a larger rtol"):
        assert_promise(gaussian(9, 2))
    with pytest.raises(ValueError, match="use a larger rtol"):
        full_eigenvalues(Fit(gaussian(9, 2)), 2)


@pytest.mark.parametrize("p", [500, 600], ids=["tall", "wide"])
def test_a_spectrum_that_sinks_through_the_rounding_is_not_refused(p):
    """The columns are exactly orthogonal, so the deleted eigenvalues solve a known secular equation."""
    scales = np.geomspace(1, 1e-20, 500)
    X = np.pad(reduce(np.kron, [[[1, 1], [1, -1]]] * 9)[:, 1:501] * scales, [(0, 0), (0, p - 500)])
    result = numeric.influence(X, [[0]], rtol=1e-10)
    values, bounds = result.eigenvalues[0], result.error_bound[0]
    assert (bounds <= 1e-10 * values + 1e-16 * values.sum()).all()
    poles = [Fraction(scale) ** 2 for scale in scales]
    for k in 0, 100, 250:  # Later bounds reach past the pole, where this sum shows nothing.
        ends = ((Fraction(values[k]) + side * Fraction(bounds[k])) * 511 / 512 for side in (-1, 1))
        below, above = (sum(float(pole / (pole - end)) for pole in poles) for end in ends)
        assert below < 511 < above


def test_the_residual_that_lapack_may_leave_in_wide_data_is_not_refused(monkeypatch):
    """Its SVD neglects entries of up to about 100 roundings, and a wide fit is not refined."""
    svd = np.linalg.svd

    def rough_svd(A, **how):
        left, singular, right = svd(A, **how)
        return left, singular * (1 + 120 * 2.0**-53), right

    monkeypatch.setattr(np.linalg, "svd", rough_svd)
    assert_promise(gaussian(10, 30) * np.geomspace(1, 1e-9, 10)[:, None], [[4]], rtol=1e-10)


NO_REFITS = {
    "wide": gaussian(8, 10),
    "wide with a duplicate": gaussian(8, 10)[[0, *range(8)]],
    "wide with a near duplicate": gaussian(8, 10)[[0, *range(8)]] + 1e-7 * gaussian(9, 10, 1),
    "square": gaussian(13, 12),
    "dummies": np.eye(8)[[*range(8), *range(4), *range(4)]],
    "factorial": np.array(list(product([-1, 1], repeat=4))),
    "whitened": np.linalg.qr(gaussian(20, 5) - gaussian(20, 5).mean(axis=0))[0],
    "collinear": gaussian(20, 3) @ gaussian(3, 6, 1),
    "a row at the mean": np.vstack([plus_minus((3, 1), (1, 2)), [0, 0]]),
}


@pytest.mark.parametrize("case", NO_REFITS)
def test_ties_null_components_and_high_leverage_need_no_refit(case, refits, either_route):
    assert_promise(NO_REFITS[case])
    assert refits == []


def test_rows_of_graded_length_refit_only_the_longest(refits):
    assert_promise(gaussian(12, 13) * np.geomspace(1, 1e-5, 12)[:, None])
    assert {row for (row,) in refits} <= {0}


def test_only_the_deletions_that_cancel_are_refitted(refits):
    X = np.vstack([gaussian(30, 3), [1e12, 1e12, 0]])
    subsets = [[0], [30], [1, 2], [3, 30]]
    assert_promise(X, subsets)
    assert [rows.tolist() for rows in refits] == [[30], [3, 30]]


def test_a_fit_of_remaining_rows_can_be_downdated_and_refitted():
    X = np.vstack([gaussian(8, 2), [1e9, 0], [3, 1]])
    found = deleted_eigenvalues(Fit(X, deleted=np.array([0, 4])), check_subsets([[6], [7]], 8), 2)
    assert escapes(exact_eigenvalues(X, [[0, 4, 8], [0, 4, 9]]), *found) == []


def test_mixed_sizes_keep_their_order_across_batches(monkeypatch):
    monkeypatch.setattr("numeric.downdate.stages.BATCH_CELLS", 64)
    rng = np.random.default_rng(0)
    assert_promise(
        gaussian(40, 4), [rng.choice(40, rng.choice([1, 2, 30]), replace=False) for _ in range(30)]
    )
