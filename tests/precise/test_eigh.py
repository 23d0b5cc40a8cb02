import pickle
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from flint import arb, arb_mat, fmpq_mat

from numeric import precise
from numeric.precise import enclosure, refinement

TINY = Fraction(1, 10)


def with_spectrum(values, seed=0):
    """A dense rational matrix with these eigenvalues, and its exact eigenvectors."""
    rng, p = np.random.default_rng(seed), len(values)
    Q = np.eye(p, dtype=int).astype(object)
    for normal in rng.integers(1, 9, (2, p)).astype(object):
        Q = Q - np.outer(Q @ normal, normal) * Fraction(2, normal @ normal)
    return Q * np.array(values, dtype=object) @ Q.T, Q


def exactly(number):
    return Fraction(*mpmath.libmp.to_rational(number._mpf_))


def assert_certified(fit, values, Q, digits):
    """Bounds hold and are small enough; all in fractions, against a known answer."""
    norm = max(map(abs, values))
    cosines = Q.T @ np.array([[exactly(entry) for entry in row] for row in fit.vectors.tolist()])
    assert [k for cluster in fit.clusters for k in cluster] == list(range(len(values)))
    for cluster in fit.clusters:
        for k in cluster:
            assert abs(exactly(fit.values[k]) - values[k]) <= exactly(fit.error_bound[k])
            assert exactly(fit.error_bound[k]) <= norm * TINY**digits
            outside = np.delete(cosines[:, k], cluster)
            assert outside @ outside <= exactly(fit.sine_bound[k]) ** 2 <= TINY ** (2 * digits)
    assert abs(cosines.T @ cosines - np.eye(len(values), dtype=int)).max() <= TINY**digits


SPECTRA = {
    "one by one": [-TINY],
    "zero": [0, 0, 0],
    "all tied": [3, 3, 3],
    "ties": [5, 5, 5, 1, 0, 0, -5, -5],
    "nested clusters": [2, 1 + TINY**9, 1 + TINY**25, 1 + TINY**41, 1 + TINY**70, 1, 1, -1],
    "graded": [TINY ** (7 * k) for k in range(14)],
    "gently graded": [Fraction(1, 30**k) for k in range(24)],
    "chain at the threshold": [1 - k * TINY**50 for k in range(6)],
    "huge": [10**5000, 10**4990, -(10**5000)],
    "tiny": [TINY**5000, TINY**5000, TINY**5003],
}


@pytest.mark.parametrize("digits", [1, 16, 50, 300])
@pytest.mark.parametrize("name", SPECTRA)
def test_known_spectra(name, digits):
    A, Q = with_spectrum(SPECTRA[name])
    assert_certified(precise.eigh(A, digits), SPECTRA[name], Q, digits)


@pytest.mark.parametrize("exponent", [3, 6, 8, 12, 15, 16, 17, 20, 32, 45, 49, 51, 60, 100, 200])
def test_near_ties_are_resolved_down_to_the_digits_asked_for(exponent):
    values = [1, Fraction(1, 3) + TINY**exponent, Fraction(1, 3), 0]
    A, Q = with_spectrum(values)
    fit = precise.eigh(A)
    assert_certified(fit, values, Q, 50)
    assert fit.clusters == (((0,), (1,), (2,), (3,)) if exponent < 50 else ((0,), (1, 2), (3,)))


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_of_clusters(seed):
    rng = np.random.default_rng(seed)
    digits, values = int(rng.integers(1, 90)), [Fraction(1)]
    for _ in range(rng.integers(1, 10)):
        step = int(rng.integers(-3, 4)) * TINY ** int(rng.integers(0, rng.choice([3, 30, 120])))
        values.append(values[rng.integers(len(values))] + step)
    values.sort(reverse=True)
    A, Q = with_spectrum(values, seed)
    assert_certified(precise.eigh(A, digits), values, Q, digits)


def test_ties_do_not_stall_the_refinement(monkeypatch):
    steps, improved = [], refinement._improved
    monkeypatch.setattr(refinement, "_improved", lambda *state: steps.append(1) or improved(*state))
    precise.eigh(with_spectrum(SPECTRA["ties"])[0], digits=2000)
    assert len(steps) <= 10


@pytest.mark.parametrize(
    "name", ["Julien_30", "Orti", "T_0010_stexrfailure_TGK", "T_bug414", "T_intel_57", "sinc41"]
)
def test_hard_tridiagonal_matrices_against_sturm_counts(shared_data, name):
    _, diagonal, beside = np.loadtxt(shared_data / "matrices" / f"{name}.dat", skiprows=1).T
    fit = precise.eigh(np.diag(diagonal) + np.diag(beside[:-1], 1) + np.diag(beside[:-1], -1))

    def count_above(shift):
        pivot, count = mpmath.mpf(1), 0
        for entry, link in zip(diagonal, [0, *beside], strict=False):
            pivot = entry - shift - mpmath.mpf(link) ** 2 / pivot
            count += pivot > 0
        return count

    with mpmath.workdps(400):
        for k, (value, bound) in enumerate(zip(fit.values, fit.error_bound, strict=True)):
            assert count_above(value + bound) <= k < count_above(value - bound)
            assert bound <= 1e-50 * max(map(abs, fit.values))


@pytest.mark.parametrize("noise", [1e-3, 1e-9])
@pytest.mark.parametrize("spoil", ["values", "vectors", "lengths"])
def test_the_enclosure_holds_for_spoilt_eigenpairs(spoil, noise):
    values = [4, 1, 1, -2]
    A, Q = with_spectrum(values)
    errors = np.random.default_rng(1).normal(size=(4, 4)) * noise
    X = Q.astype(float) * (1 + noise * (spoil == "lengths")) + errors * (spoil == "vectors")
    guesses = [arb(value + noise * (spoil == "values")) for value in values]
    with precise.working_precision(200):
        balls = enclosure.enclose(precise.rational_matrix(A), guesses, arb_mat(X.tolist()), 20)
        assert all(ball.contains(value) for ball, value in zip(balls.values, values, strict=True))
        for row in range(4):
            assert all(balls.vectors[row, k].contains(precise.rational(Q[row, k])) for k in (0, 3))
        assert not balls.meets(20)


@pytest.mark.parametrize("X", [[[1, 1], [0, 0]], [[0, 1], [1, 0]]], ids=["parallel", "swapped"])
def test_wrong_vectors_prove_nothing(X):
    assert enclosure.enclose(fmpq_mat([[2, 0], [0, 1]]), [arb(2), arb(1)], arb_mat(X), 10) is None


def test_a_failed_refinement_raises_and_restores_the_precision(monkeypatch):
    rough = [arb(2.001), arb(1)], arb_mat([[1, 0], [0, 1]])
    monkeypatch.setattr(enclosure, "candidates", lambda *_: [rough])
    with precise.working_precision(77):
        with pytest.raises(ArithmeticError, match="could not be certified"):
            precise.eigh([[2, 0], [0, 1]])
        assert (mpmath.mp.prec, flint.ctx.prec) == (77, 77)


def test_results_pickle_and_ignore_the_global_precision():
    fit = precise.eigh([[1, 1], [1, 0]])
    with precise.working_precision(5):
        assert pickle.loads(pickle.dumps(precise.eigh([[1, 1], [1, 0]]))) == fit
    assert type(fit.vectors) is mpmath.matrix
    assert {type(value) for value in fit.values + fit.error_bound + fit.sine_bound} == {mpmath.mpf}


@pytest.mark.parametrize(
    ("A", "digits", "reason"),
    [
        ([[1, 2], [0, 1]], 50, r"not symmetric: entries \(0, 1\)"),
        ([[1, "0.1"], [0.1, 1]], 50, "not symmetric"),
        ([[1, 2, 3], [2, 1, 0]], 50, "square"),
        ([[1]], 0, "digits"),
        (np.broadcast_to(1.0, (50_000, 50_000)), 50, "too large"),
        (np.eye(101), 10_000, "too large"),
    ],
)
def test_refusals(A, digits, reason):
    with pytest.raises(ValueError, match=reason):
        precise.eigh(A, digits)
