"""Each stage alone, so that a later stage cannot hide a false bound."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from numeric import precise
from numeric.arguments import check_subsets
from numeric.downdate import Fit, deleted_eigenvalues, inertia, leverage, secular, stages, subsets
from numeric.downdate.screen import Screen
from numeric.generated import single
from tests.downdate.oracle import assert_promise, escapes, exact_eigenvalues, fraction, gaussian, rotated

FAULTS = {
    "none": lambda q: q,
    "flipped sign": lambda q: -q,
    "slightly off": lambda q: q * 1.001,
    "far off": lambda q: q * 30,
    "nan": lambda q: q * np.nan,
}


def break_formulas(monkeypatch, fault):
    for name in "rayleigh_1_from_sums", "rayleigh_2_from_sums":
        formula = getattr(single, name)
        monkeypatch.setattr(single, name, lambda *sums, formula=formula: FAULTS[fault](formula(*sums)))


@pytest.fixture(scope="module", params=[(60, 1), (60, 0.1), (9_000, 1), (9_000, 0.01)], ids=str)
def sample(request):
    """A fit with wide or narrow gaps, ordinary and extreme rows of it, and their exact eigenvalues."""
    n, spread = request.param
    X = gaussian(n, 5) * np.where(np.arange(n) < 5, 4, 1)[:, None]
    X = rotated(np.linalg.qr(X - X.mean(axis=0))[0] * (1 + spread * np.arange(5)))
    return Fit(X), np.arange(30), exact_eigenvalues(X, np.arange(30)[:, None])


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("aim", [1e-13, 5e-9, 1e-3])
def test_the_screen_is_right_whatever_the_formula_says(sample, aim, fault, monkeypatch):
    fit, rows, exact = sample
    break_formulas(monkeypatch, fault)
    values, bounds = np.empty((2, 5, len(rows)))
    Screen(fit, 5, aim).run(rows, values, bounds)
    assert escapes(exact, values.T, bounds.T, fit.exponent) == []
    if fault == "none":
        assert np.isfinite(bounds).mean() > 0.8
        assert escapes(exact, values.T, bounds.T / 1e5, fit.exponent)


@pytest.mark.parametrize(
    ("n", "p", "order", "dtype"), [(20_000, 3, 1, "f4"), (8_000, 40, 2, "f4"), (2_000, 12, 2, "f8")]
)
def test_the_formulas_settle_nearly_every_entry_of_large_data(n, p, order, dtype, monkeypatch):
    fit = Fit(rotated(gaussian(n, p) / np.sqrt(np.arange(1, p + 1))))
    screen = Screen(fit, p, 5e-9)
    assert (screen.order, screen.dtype) == (order, np.dtype(dtype))
    solved, solve = [], secular.solve
    monkeypatch.setattr(secular, "solve", lambda *given: solved.append(len(given[1])) or solve(*given))
    values, bounds = deleted_eigenvalues(fit, check_subsets(None, n), p)
    assert sum(solved) < 0.02 * n * p

    break_formulas(monkeypatch, "flipped sign")
    slow_values, slow_bounds = deleted_eigenvalues(fit, check_subsets(None, n), p)
    assert sum(solved) > 0.9 * n * p
    assert (np.abs(values - slow_values) <= bounds + slow_bounds).all()
    assert (np.maximum(bounds, slow_bounds) <= 1e-8 * values).all()


@pytest.mark.parametrize("aim", [0, 1e-3])
@pytest.mark.parametrize("guess", [np.nan, 0.5, 0.999999])
def test_the_secular_brackets_hold_from_any_start(sample, aim, guess):
    fit, rows, exact = sample
    k = np.tile(np.arange(5), len(rows))
    found = secular.solve(fit, rows.repeat(5), k, guess * fit.eigenvalues[k], aim)
    values, bounds = (array.reshape(-1, 5) for array in found)
    assert escapes(exact, values, bounds, fit.exponent) == []
    assert (bounds <= (aim + 1e-10) * values).all()


@pytest.mark.parametrize("noise", [0, 1e-9, 1e-5, 1e-2])
def test_high_leverage_bounds_hold_and_beat_the_secular_ones(noise):
    X = np.column_stack([gaussian(12, 3), np.eye(12)[0] + noise * gaussian(12, 1, 1)[:, 0]])
    X = rotated(X * [3, 1e-3, 1, 0.5])
    fit, rows, k = Fit(X), np.arange(12).repeat(4), np.tile(np.arange(4), 12)
    values, bounds = leverage.tighten(fit, rows, k, fit.eigenvalues[k], 2 * fit.eigenvalues[k])
    exact = exact_eigenvalues(X, np.arange(12)[:, None])
    assert escapes(exact, values.reshape(-1, 4), bounds.reshape(-1, 4), fit.exponent) == []
    before = secular.solve(fit, rows[:4], k[:4], np.zeros(4), 0)
    after = leverage.tighten(fit, rows[:4], k[:4], *before)
    assert escapes(exact, after[0][None], after[1][None], fit.exponent) == []
    assert after[1][2:].prod() < before[1][2:].prod()


@pytest.mark.parametrize("noise", [0, 1e-13, 1e-6])
@pytest.mark.parametrize("smallest", [1, 1e-9])
def test_the_variance_left_by_a_row_of_high_leverage_is_enclosed(smallest, noise):
    """With a short axis the error of the scores rules the rounding term, and otherwise that of the sums."""
    X = np.column_stack([gaussian(12, 3), np.eye(12)[0] + noise * gaussian(12, 1, 1)[:, 0]])
    X = rotated(X * [3, 2, 1, smallest])
    fit, exactly = Fit(X), np.vectorize(Fraction, otypes=[object])
    least, most, _ = leverage._remaining_variance(fit, np.array([0]))[:, 0]

    scores = exactly(fit.scores(slice(1))[0])
    direction = scores / exactly(fit.eigenvalues)
    along = exactly(X[1:]) @ exactly(fit.basis) @ direction / Fraction(2) ** fit.exponent
    exact = ((along - along.sum() / 11) ** 2).sum() / 12 / (scores @ direction)
    assert Fraction(least) <= exact <= Fraction(most)
    assert most**0.5 - least**0.5 < 1e-12 / smallest


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("aim", [1e-9, 1e-2])
def test_the_fixed_point_bounds_hold(sample, size, aim):
    fit = sample[0]
    rows = np.array(list(combinations(range(3, 11), size)))[:12]
    values, bounds = np.empty((2, 5, len(rows)))
    subsets.iterate(fit, rows, values, bounds, aim)
    assert escapes(exact_eigenvalues(fit.values, rows), values.T, bounds.T, fit.exponent) == []
    assert np.isfinite(bounds).any() or (fit.n, size) == (60, 6)


def test_wrong_eigenvectors_from_lapack_widen_the_bounds(monkeypatch):
    X, rows = gaussian(20, 4) * [1, 0.5, 1e-2, 1e-4], np.array([[0, 1], [2, 7]])
    fit, exact = Fit(X), exact_eigenvalues(X, rows)
    eigh = np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda A: (None, eigh(A)[1] + 1e-5 * gaussian(4, 4)))
    values, bounds = subsets.diagonalise(fit, rows)
    assert escapes(exact, values.T, bounds.T, fit.exponent) == []
    assert escapes(exact, values.T, 1e-8 * values.T, fit.exponent)


def test_pairs_of_graded_data_need_no_refit(refits, either_route):
    assert_promise(rotated(gaussian(40, 6) * np.geomspace(1, 1e-7, 6)), list(combinations(range(6), 2)))
    assert refits == []


def crowded(kind):
    """Data whose eigenvalues pass their neighbours, or meet them, when a few rows go."""
    return {
        "flat": rotated(gaussian(14, 7)),
        "graded": rotated(gaussian(14, 7) * np.geomspace(1, 1e-5, 7)),
        "tied": np.vstack([np.eye(7), -np.eye(7)]) * [3, 3, 3, 2, 1, 1, 1],
        "singular": rotated(np.hstack([gaussian(14, 5), np.zeros((14, 2))])),
        "wide": gaussian(14, 20),
    }[kind]


@pytest.mark.parametrize("kind", ["flat", "graded", "tied", "singular", "wide"])
@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("miss", [0, 0.4, -0.6, 3, -1e4, np.nan])
def test_a_count_of_inertia_certifies_only_what_is_near_enough(kind, size, miss, monkeypatch):
    fit, aim, propose = Fit(crowded(kind)), 1e-8, inertia.Pencils.propose
    monkeypatch.setattr(inertia.Pencils, "propose", lambda *given: propose(*given) * (1 + miss * aim))
    rows, live = np.array(list(combinations(range(7), size)))[:7], min(fit.rank, 13 - size)
    found = inertia.solve(fit, rows.repeat(live, axis=0), np.tile(np.arange(live), len(rows)), aim)
    values, bounds = (array.reshape(-1, live) for array in found)
    assert escapes(exact_eigenvalues(fit.values, rows), values, bounds, fit.exponent) == []
    if miss == 0 and kind != "tied":
        # The last eigenvalue can cancel, when the rows that remain barely span its direction.
        assert (bounds < aim * values)[:, :-1].all()


def test_subsets_with_a_few_near_neighbours_need_no_whole_matrix(monkeypatch):
    X, pairs = rotated(gaussian(150, 30) / np.sqrt(np.arange(1, 31))), list(combinations(range(12), 2))
    whole = []
    monkeypatch.setattr(
        stages, "diagonalise", lambda fit, rows: whole.extend(rows) or subsets.diagonalise(fit, rows)
    )
    values, bounds = deleted_eigenvalues(Fit(X), check_subsets(pairs, 150), 30)
    assert len(whole) < 3
    assert escapes(exact_eigenvalues(X, pairs[::8]), values[::8], bounds[::8]) == []


@pytest.mark.parametrize("rtol", [1e-8, 1e-2])
def test_eigenvalues_solved_apart_stay_in_order(rtol, monkeypatch):
    monkeypatch.setattr(stages, "SMALL_WORK", 0)
    axes = np.diag([3, 3, 3, 3, *np.linspace(2, 1, 16)])
    assert_promise(np.vstack([axes, -axes]), [[0, 20], [1, 5], [7, 9]], components=4, rtol=rtol)
    pairs = check_subsets(list(combinations(range(40), 2)), 200)
    assert (np.diff(deleted_eigenvalues(Fit(gaussian(200, 40)), pairs, 40, rtol)[0]) <= 0).all()


@pytest.mark.parametrize("tau", [0, 1e-3])
@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("size", [3, 6])
def test_a_count_within_rounding_of_an_eigenvalue_errs_only_on_its_safe_side(size, side, tau):
    """Deleting six of these rows cancels the last eigenvalue, so that rounding moves it by many places."""
    fit, rows, exactly = Fit(crowded("flat")), np.arange(size)[None], np.vectorize(Fraction, otypes=[object])
    B = exactly(subsets.factor_of(fit, rows)[:, :, 0])
    model = np.diag(exactly(fit.eigenvalues)) - B @ B.T / (1 + side * Fraction(tau))
    exact = [fraction(value) for value in precise.eigh(model.tolist()).values]
    points = np.outer(np.array(exact, dtype=float), 1 + np.arange(-200, 201) * 2.0**-52).ravel()
    counts = inertia.Pencils(fit, rows.repeat(len(points), axis=0)).certain_count(
        points, np.full(len(points), tau), side
    )
    assert (side * (counts - [sum(value > Fraction(x) for value in exact) for x in points]) >= 0).all()


def test_a_count_is_discarded_when_its_shift_makes_a_pivot_vanish():
    fit, rows = Fit(crowded("flat")), np.array([[0, 1]])
    pencils, point = inertia.Pencils(fit, rows), fit.eigenvalues[-1:] / 4
    pivot = 1 - (subsets.factor_of(fit, rows)[:, 0, 0] ** 2 / (fit.eigenvalues - point)).sum(keepdims=True)
    assert np.isfinite(pencils.certain_count(point, pivot / 8, -1)).all()
    assert np.isnan(pencils.certain_count(point, pivot / 2, -1)).all()


def test_a_value_put_back_in_order_still_reaches_its_eigenvalue():
    exact, values, bounds = np.array([[[1.0], [0.95]], [[0.8], [0.95]], [[0.25], [0.01]]])
    stages._restore_order(values, bounds)
    assert values[0] >= values[1]
    assert (abs(values - exact) <= bounds).all()
