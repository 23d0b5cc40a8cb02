"""`approximate` against the definitions, evaluated in mpmath on the remaining rows."""

import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import numeric
from numeric import bounds
from numeric.approximation.rounded import Rounded
from numeric.generated import single
from numeric.generated import subsets as several
from numeric.testing import KINDS, hard_batch

# Data, and the rows to delete, on which the paper's recipe for c goes wrong.
UNSOUND = {
    "F": (
        [[2, 2, 0, 0], [2, 0, -2, 0], [-2, 0, 0, 2], [-2, -2, -1, -1], [-2, 2, 1, -1], [2, -2, 2, 0]],
        [2, 3],
    ),
    "G": ([[6, 4, -2, 0], [3, -5, 1, -1], [0, 1, 4, 1], [-6, 3, 0, -1], [-3, -3, -3, 1]], [0]),
    "H": ([[3, 0], [-3, 0], [0, 2], [0, -2]], [0]),
    "I": (
        [[12, -10, -5, -1], [-6, 0, 5, -2], [-6, 5, 0, -1], [12, 10, 5, 1], [-6, -10, 5, 2], [-6, 5, -10, 1]],
        [0],
    ),
    "J": ([[0, 4, -2], [-7, 2, -2], [7, 2, -2], [0, -8, -2], [0, 0, 8]], [1]),
    "K": ([[9, -3, -6, 1], [-6, -3, 8, 1], [9, 3, 6, -1], [-6, -9, -4, -1], [-6, 12, -4, 0]], [3]),
}


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(200):
        yield


def mp(array):
    return np.frompyfunc(mpmath.mpf, 1, 1)(np.asarray(array).astype(object))


def covariance(X, deleted=(), ddof=0):
    rest = np.delete(mp(X), list(deleted), axis=0)
    rest = rest - rest.sum(axis=0) / len(rest)
    return rest.T @ rest / (len(rest) - ddof)


def eigenpairs(matrix):
    values, vectors = mpmath.eigsy(mpmath.matrix(matrix.tolist()))
    return np.array(list(values))[::-1], np.array(vectors.tolist()).T[::-1]


def assert_every_bound_holds(X, subsets, m, **options):
    """Returns how many entries had a finite bound (12)."""
    names = f"lambda({m + 2})", f"q({m})", f"phi({m})"
    series, quotient, vector = (numeric.approximate(X, name, subsets, **options) for name in names)
    for i, rows in enumerate(subsets):
        exact, directions = eigenpairs(covariance(X, rows, options.get("ddof", 0)))
        noise = abs(exact[0]) / 10**190
        for k in np.flatnonzero(~quotient.tied):
            q, limits = (
                mpmath.mpf(quotient.values[i, k]),
                {key: x[i, k] for key, x in quotient.bounds.items()},
            )
            assert abs(series.values[i, k] - exact[k]) <= series.error_bound[i, k] + noise
            assert abs(q - exact[k]) <= min(quotient.error_bound[i, k], limits["8"], limits["12"]) + noise
            assert all(abs(q - other) + noise >= quotient.gap[i, k] for other in np.delete(exact, k))
            low, high = quotient.intervals[i, k]
            assert any(low - noise <= value <= high + noise for value in exact)

            v, limits = mp(vector.values[i, k]), {key: x[i, k] for key, x in vector.bounds.items()}
            nearest = directions[k] * (1 if v @ directions[k] > 0 else -1)
            assert mpmath.norm(v - nearest) <= vector.error_bound[i, k]
            v /= mpmath.norm(v)
            cosine, sine = v @ nearest, mpmath.norm(v - (v @ nearest) * nearest)
            assert mpmath.norm(v - nearest) ** 2 <= limits["7"]
            assert cosine >= limits["9"]
            assert sine <= limits["13"]
            assert mpmath.atan2(sine, cosine) <= mpmath.atan(limits["16"])
    return (quotient.bounds["12"] < np.inf).sum()


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize("m", range(3))
@pytest.mark.parametrize("case", UNSOUND)
def test_bounds_hold_where_the_printed_recipe_fails(case, m, digits):
    X, rows = UNSOUND[case]
    assert_every_bound_holds(X, [rows], m, digits=digits)
    assert (numeric.approximate(X, f"q({m})", [rows], digits=digits).error_bound < np.inf).all()


@pytest.mark.parametrize("kind", KINDS)
def test_bounds_hold_on_hard_data(kind):
    rng, finite = np.random.default_rng(KINDS.index(kind)), 0
    for trial, (n, p) in enumerate([(6, 2), (30, 3), (12, 4), (5, 6), (9, 1), (40, 3), (8, 3)]):
        X = hard_batch(kind, rng, 1, n, p)[0] * rng.choice([1, 0.1, 1e-100, 1e100])
        subsets = [[0], [n - 1], rng.choice(n, 2, replace=False), rng.choice(n, 3, replace=False)]
        finite += assert_every_bound_holds(
            X, subsets, trial % 3, ddof=trial % 2, digits=20 if trial == 6 else None
        )
    assert finite > 0


def test_bounds_hold_where_rounding_exceeds_the_truncation():
    X = np.random.default_rng(0).integers(-1000, 1000, size=(20_000, 2)) * [3, 1] + 1e6
    result = numeric.approximate(X, "q(2)", [[0], [1]])
    for i in range(2):
        errors = abs(result.values[i] - eigenpairs(covariance(X, [i]))[0])
        assert (result.eta[i] ** 2 / result.gap[i] < errors).all()
        assert (errors <= result.error_bound[i]).all()
        assert (result.error_bound[i] < 1e-11 * result.values[i, 0]).all()


@pytest.mark.parametrize("digits", [None, 60])
def test_values_meet_their_definitions(digits):
    X, rows = numeric.soil().values, [[3], [3, 7], [1, 2, 3, 4, 5]]
    tolerance = 1e-13 if digits is None else mpmath.mpf(10) ** -digits
    results = [numeric.approximate(X, name, rows, digits=digits) for name in ("phi(1)", "q(1)", "eta(1)")]
    for i, deleted in enumerate(rows):
        S = covariance(X, deleted)
        for v, q, eta in zip(*(mp(result.values[i]) for result in results), strict=True):
            assert abs(v @ v - 1) < tolerance
            assert abs(v @ S @ v - q) < 82 * tolerance
            assert abs(mpmath.norm(S @ v - q * v) - eta) < 82 * tolerance


def test_the_soil_bounds_are_finite_and_no_looser_than_the_papers():
    precise = numeric.approximate(numeric.soil(), "q(1)", digits=30)
    q, eta = precise.values, precise.eta
    spaces = (q - eta)[:, :-1] - (q + eta)[:, 1:]
    printed_gap = np.stack([spaces[:, 0], np.minimum(spaces[:, 0], spaces[:, 1])], axis=1)
    result = numeric.approximate(numeric.soil(), "q(1)", components=2)
    for bound in result.error_bound, result.bounds["12"]:
        assert (bound <= eta[:, :2] ** 2 / printed_gap + 1e-13 * 90).all()
    assert mpmath.nstr(precise.error_bound[15, 0], 6) == "2.43649e-13"


def test_ddof_scales_everything_alike():
    plain, unbiased = (
        numeric.approximate(numeric.soil(), "q(1)", [[0], [3, 7]], ddof=ddof) for ddof in (0, 1)
    )
    for name in "values", "eta", "gap", "error_bound":
        np.testing.assert_allclose(
            getattr(unbiased, name), getattr(plain, name) * [[19 / 18], [18 / 17]], rtol=1e-15
        )
    np.testing.assert_array_equal(unbiased.bounds["13"], plain.bounds["13"])


@pytest.mark.parametrize("name", ["lambda(0)", "q(1)", "phi(1)"])
def test_a_hidden_tie_leaves_the_other_component_its_bound(name):
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    result = numeric.approximate(np.vstack([np.diag([3, 1, 1]), -np.diag([3, 1, 1])]) @ rotation, name)
    assert result.tied.tolist() == [False, True, True]
    assert np.isnan(result.values[:, 1:]).all()
    assert (result.error_bound[:, 1:] == np.inf).all()
    assert all(np.isinf(bound[:, 1:]).all() for bound in result.bounds.values())
    assert np.isfinite(result.values[:, 0]).all()
    assert np.isfinite(result.error_bound[:, 0]).all()


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("X", [[[1, 0], [-1, 0], [0, 1], [0, -1]], np.ones((4, 2))])
def test_all_components_may_be_tied(X, digits):
    result = numeric.approximate(X, "q(1)", digits=digits)
    assert result.tied.all()
    assert (result.error_bound == np.inf).all()


def test_a_near_tie_keeps_its_digits():
    X = [[1, 0], [-1, 0], [0, 1 + Fraction(1, 10**15)], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]]
    few, many = (numeric.approximate(X, "lambda(4)", digits=digits).values for digits in (20, 120))
    assert abs(few - many).max() < 1e-20


def test_results_are_plain_and_owe_nothing_to_later_changes():
    X = np.random.default_rng(0).normal(size=(9, 2)).astype(np.float32)
    expected, result = numeric.approximate(X, "q(1)").error_bound, numeric.approximate(X, "q(1)")
    precise = numeric.approximate(X, "q(1)", digits=20)
    X[:] = 0
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).error_bound, expected)
    assert {type(x) for name in ("values", "error_bound", "gap") for x in getattr(precise, name).flat} == {
        mpmath.mpf
    }
    assert mpmath.mp.dps == 200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "q(7)"}, "generate --order 7"),
        ({"name": "gamma(1)"}, "is not one of"),
        ({"subsets": [[1, 1]]}, "repeated"),
        ({"subsets": [[4]]}, "out of range"),
        ({"subsets": [[-1]]}, "out of range"),
        ({"subsets": [0, 1]}, "list of lists"),
        ({"subsets": [[0.5]]}, "whole numbers"),
        ({"subsets": [[]]}, "empty"),
        ({"subsets": [[0, 1, 2]]}, "fewer than two rows"),
        ({"components": 3}, "components"),
        ({"ddof": 2}, "ddof"),
        ({"digits": 10**6}, "digits"),
        ({"X": [[1, 2], [3, np.nan], [0, 1]]}, "row"),
        ({"X": np.array(UNSOUND["H"][0]) * 1e200}, "range"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        numeric.approximate(**{"X": UNSOUND["H"][0], "name": "q(1)", **arguments})


@pytest.mark.parametrize("name", ["eigenvalue_4", "eigenvector_2", "rayleigh_2", "residual_2"])
def test_the_rounding_radius_covers_the_exact_value_and_is_needed(name):
    rng = np.random.default_rng(0)
    eigenvalues, exactly = np.array([3.1, 1.0001, 1, 0.2]), np.frompyfunc(Fraction, 1, 1)
    for module, shape in (single, (10, 4)), (several, (3, 2, 4)), (several, (2, 5, 4)):
        scores, formula = rng.normal(size=shape), getattr(module, name)
        found = formula(Rounded.of(eigenvalues), Rounded.of(scores), Rounded.of(1) / 7)
        errors = abs(formula(exactly(eigenvalues), exactly(scores), Fraction(1, 7)) - exactly(found.middle))
        assert (errors <= found.radius).all()
        assert (errors > found.radius / 1000).any()


def test_refinement_widens_the_gap_from_interlacing_to_the_true_one():
    X = numeric.soil().values
    result, exact = numeric.approximate(X, "q(1)", [[0]]), np.linalg.eigvalsh(np.cov(X[1:].T, ddof=0))[::-1]
    q, eta = result.values[0], result.eta[0]
    ends = bounds.interlacing(np.linalg.eigvalsh(np.cov(X.T, ddof=0))[::-1], 1 / 19, 1)
    true_gap = np.sort(abs(q[:, None] - exact))[:, 1]
    assert bounds.sound_gap(q, *ends)[1] < true_gap[1] / 2
    gap = bounds.refine(q, eta, *ends)[0]
    assert (true_gap - 2 * (eta**2 / gap).max() < gap).all()
    assert (gap <= true_gap).all()


def test_an_eigenvalue_that_overflows_has_no_finite_bound():
    """The full variance is 1.6e308, and 1.8e308 or more without the row at the mean."""
    X = np.array([[1.3, 0], [-1.3, 0], [0, 0], [1.3, 0], [-1.3, 0], [1.45, 0], [-1.45, 0]]) * 1e154
    result, largest = numeric.approximate(X, "q(1)", [[2]]), np.finfo(float).max
    assert result.values[0, 0] == np.inf
    assert result.error_bound[0, 0] == result.bounds["8"][0, 0] == result.bounds["12"][0, 0] == np.inf
    assert result.intervals[0, 0].tolist() == [largest, np.inf]
    assert result.gap.tolist() == [[largest, largest]]


def test_a_subset_too_large_for_influence_to_downdate_has_finite_bounds():
    X = np.random.default_rng(0).standard_normal((140_000, 4)) * [4, 3, 2, 1]
    result = numeric.approximate(X, "q(1)", [range(70_000)])
    exact = np.linalg.eigvalsh(np.cov(X[70_000:].T, ddof=0))[::-1]
    assert (abs(result.values - exact) <= result.error_bound).all()
    assert (result.error_bound < 1e-5).all()
