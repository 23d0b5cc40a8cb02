import pickle
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric import projector
from numeric.reading import as_table
from numeric.spectral import inputs
from tests.spectral.matrices import error, exact, fractions, with_spectrum

U = 2.0**-53
PRECISIONS = pytest.mark.parametrize("digits", [None, 40])


def assert_within_bound(result, expected):
    assert result.rank == expected.trace()
    assert error(result.matrix, expected) <= exact(result.error_bound)
    if result.digits:
        assert exact(result.error_bound) <= Fraction(1, 10**result.digits)


@PRECISIONS
@given(
    values=st.lists(st.integers(-5, 5), min_size=1, max_size=6),
    ends=st.lists(st.integers(-6, 6), min_size=2, max_size=2, unique=True).map(sorted),
    gap=st.integers(1, 9),
    kind=st.sampled_from(["below", "above", "between"]),
    scale=st.sampled_from([-400, -300, -12, 0, 100, 300, 400]),
)
def test_bound_holds_and_meets_its_target(digits, values, ends, gap, kind, scale):
    low, high = ends[0] + Fraction(1, 10**gap), ends[1] - Fraction(1, 10**gap)
    unit = Fraction(10) ** scale
    cuts, chosen, asked = {
        "below": ([low], lambda value: value < low, low * unit),
        "above": ([high], lambda value: value > high, high * unit),
        "between": ([low, high], lambda value: low < value < high, (low * unit, high * unit)),
    }[kind]
    A, expected = with_spectrum(values, chosen)
    result = projector(A * unit, **{kind: asked}, digits=digits)
    assert_within_bound(result, expected)
    distance = min(abs(value - cut) for value in values for cut in cuts)
    assert result.error_bound <= 100 * len(values) * U * np.linalg.norm(values) / distance


@pytest.mark.parametrize(("p", "kind"), [(64, "spike"), (64, "graded"), (64, "cluster"), (1024, "spike")])
@pytest.mark.parametrize("scale", [2.0**-990, 2.0**990], ids=["tiny", "huge"])
def test_a_cut_a_billionth_from_an_eigenvalue(p, kind, scale):
    # A Hadamard matrix and eigenvalues on a grid make both A and its projector exact in float64.
    H = np.ones((1, 1))
    while len(H) < p:
        H = np.block([[H, H], [H, -H]])
    distance, signs = 2.0**-30, np.random.default_rng(p).choice([-1, 1], p)
    values, cut = {
        "spike": (np.append(signs[1:] * distance, 1), 0),
        "graded": (signs * 2.0 ** -(np.arange(p) % 31), 0),
        "cluster": (1 + signs * distance, 1),
    }[kind]
    A = H * values @ H / p
    result = projector(A * scale, above=cut * scale)
    assert result.rank == (values > cut).sum()
    assert np.linalg.norm(result.matrix - H * (values > cut) @ H / p) <= result.error_bound
    assert result.error_bound <= 100 * p * U * np.linalg.norm(A) / distance


@PRECISIONS
@pytest.mark.parametrize(
    ("A", "cuts", "rank"),
    [
        ([[0, 0], [0, 0]], {"below": 5e-324}, 2),
        ([[0]], {"below": "-1e-400"}, 0),
        ([[2, 1], [1, 2]], {"above": 1e308}, 0),
        ([[2e-300, 1e-300], [1e-300, 2e-300]], {"above": -(10**400)}, 2),
        ([[2, 1], [1, 2]], {"between": (-np.inf, "inf")}, 2),
        ([[2, 1], [1, 2]], {"between": np.array([1.5, 2.5])}, 0),
        ([[2, 1], [1, 2]], {"below": -mpmath.inf}, 0),
        ([[2, 1], [1, 2]], {"above": np.float32(0.5)}, 2),
        ([[1.7e308, 1.7e308], [1.7e308, 1.7e308]], {"above": -1e300}, 2),
    ],
)
def test_empty_and_full_selections_are_exact(A, cuts, rank, digits):
    result = projector(A, **cuts, digits=digits)
    assert (result.rank, result.error_bound) == (rank, 0)
    assert result.matrix.tolist() == (np.eye(len(A)) * (rank > 0)).tolist()
    assert np.array(result.basis.tolist()).shape == (len(A), rank)


@PRECISIONS
@pytest.mark.parametrize(
    ("A", "cuts", "who"),
    [
        ([[2, 1], [1, 2]], {"below": 3}, "the cut"),
        ([[2, 1], [1, 2]], {"between": (1, 2)}, "the lower cut"),
        ([[2, 1], [1, 2]], {"between": (2, 3)}, "the upper cut"),
        ([[0, 0], [0, 0]], {"above": 0}, "the cut"),
        (with_spectrum([3, "1/3", "1/3", -1], abs)[0], {"above": "1/3"}, "the cut"),
    ],
)
def test_a_cut_on_an_eigenvalue_is_refused(A, cuts, who, digits):
    with pytest.raises(ValueError, match=f"{who} is on an eigenvalue.*move the cut"):
        projector(A, **cuts, digits=digits)


def test_float64_is_right_or_refuses_as_the_gap_closes():
    answered = []
    for power in range(36, 60):
        gap = Fraction(1, 2**power)
        A, expected = with_spectrum([3, 1 + gap, 1 - gap, -2], lambda value: value > 1, seed=power)
        try:
            result = projector(A, above=1)
        except ValueError:
            continue
        assert_within_bound(result, expected)
        assert result.error_bound < 0.5
        answered.append(power)
    assert 42 <= max(answered) < 53


@pytest.mark.parametrize("power", [15, 40, 300, 2000])
def test_precision_rises_as_the_gap_closes(power):
    gap = Fraction(1, 10**power)
    A, expected = with_spectrum([3, 1 + gap, 1 + 2 * gap, 1 - gap, -2], lambda value: value > 1)
    assert_within_bound(projector(A, above=1, digits=20), expected)


def test_precision_has_a_cap():
    with pytest.raises(ValueError, match="cap of 8,192 extra bits"):
        projector([[2, 1], [1, 2]], above=1 + Fraction(1, 10**3000), digits=20)


def test_cuts_are_taken_exactly():
    A = [[0.1, 0], [0, 1]]
    assert projector(A, below="0.1", digits=20).rank == 0
    assert projector([["0.1", 0], [0, 1]], below=0.1, digits=20).rank == 1


def test_cost_grows_with_the_logarithm_of_the_gap_and_nothing_is_decomposed(monkeypatch):
    solves, inverse = [], np.linalg.inv
    for name in ("eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"):
        monkeypatch.delattr(np.linalg, name)
    monkeypatch.setattr(np.linalg, "inv", lambda matrix: solves.append(1) or inverse(matrix))
    A, _ = with_spectrum([1, 1e-12, -0.5], abs)
    assert projector(A, above=0).basis.shape == (3, 2)
    assert len(solves) <= 10


@pytest.mark.parametrize(("digits", "tolerance"), [(None, 1e-14), (40, 1e-40)])
def test_basis_is_orthonormal_and_spans_the_subspace(digits, tolerance):
    A, expected = with_spectrum([5, 5, 2, 0, 0, -1, -4], lambda value: value > -0.5)
    V = fractions(projector(A, above=-0.5, digits=digits).basis)
    assert error(V.T @ V, np.eye(5, dtype=int)) < tolerance
    assert error(V @ V.T, expected) < tolerance


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_symmetry_to_rounding_means_the_symmetric_part(dtype):
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6))).Q.astype(dtype)
    A = Q @ np.diag(np.arange(6, dtype=dtype)) @ Q.T
    before = A.copy()
    assert (A != A.T).any()
    result = projector(A, below=2.5)
    expected = projector((fractions(A) + fractions(A).T) / 2, below=2.5, digits=40)
    assert error(result.matrix, fractions(expected.matrix)) <= result.error_bound < 1e-13
    assert (before == A).all()


def test_results_are_plain_mpmath_and_precision_is_restored():
    result = pickle.loads(pickle.dumps(projector(mpmath.matrix([[2, 1], [1, 2]]), above=2, digits=60)))
    assert isinstance(result.matrix, mpmath.matrix)
    assert isinstance(result.error_bound, mpmath.mpf)
    assert error(result.basis * 1, np.full((2, 1), Fraction(0.5**0.5))) < 1e-15
    assert (mpmath.mp.prec, flint.ctx.prec) == (53, 53)


@PRECISIONS
@pytest.mark.parametrize(
    ("A", "options", "cause"),
    [
        ([[1, 2], [0, 1]], {"below": 0}, r"not symmetric: entries \(0, 1\)"),
        ([[1e-300, 2e-300], [0, 1e-300]], {"below": 0}, "not symmetric"),
        ([[1, 2, 3]], {"below": 0}, "square"),
        ([[1, 2], [3]], {"below": 0}, "equal"),
        ([], {"below": 0}, "shape"),
        ([[np.nan]], {"below": 0}, "finite"),
        ([[1j]], {"below": 0}, "real"),
        ([[1]], {}, "exactly one"),
        ([[1]], {"below": 0, "above": 0}, "exactly one"),
        ([[1]], {"below": np.nan}, "below: nan is not finite"),
        ([[1]], {"above": "two"}, "above: 'two' is not"),
        ([[1]], {"between": 3}, "pair"),
        ([[1]], {"between": (3, 2)}, "low < high"),
        ([[1]], {"below": 0, "ddof": 1}, "ddof"),
        (as_table([[1, 2]]), {"below": 0}, "two rows"),
    ],
)
def test_bad_input(A, options, cause, digits):
    with pytest.raises(ValueError, match=cause):
        projector(A, **options, digits=digits)


@pytest.mark.parametrize(("digits", "exact_cells"), [(None, 0), (None, 10**6), (30, 0)])
@pytest.mark.parametrize(("offset", "scale"), [(0, 0), (10**9, 0), (0, -200), (100, 200)])
@pytest.mark.parametrize("ddof", [0, 1])
def test_a_table_stands_for_its_exact_covariance(digits, exact_cells, offset, scale, ddof, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_EXACT_CELLS", exact_cells)
    # The rows ±v for each row v of a symmetric B have the covariance B²/3.
    B, expected = with_spectrum([3, 2, 1], lambda value: value > 2.5 - ddof)
    unit = Fraction(10) ** scale
    table = as_table((np.vstack([B, -B] * 20) + offset + Fraction(1, 10)) * unit)
    result = projector(table, above=Fraction(134, 100) * unit**2, ddof=ddof, digits=digits)
    assert_within_bound(result, expected)
    assert result.error_bound < (1e-3 if offset > 100 and not exact_cells else 1e-8)


@pytest.mark.parametrize("name", ["Julien_30", "sinc41", "T_bug414"])
def test_hard_tridiagonal_matrices(shared_data, name):
    rows = np.loadtxt(next((shared_data / "matrices").glob(f"{name}*")), skiprows=1)
    A = np.diag(rows[:, 1]) + np.diag(rows[:-1, 2], 1) + np.diag(rows[:-1, 2], -1)
    values, vectors = np.linalg.eigh(A)
    j = np.diff(values).argmax() + 1
    cut = (values[j - 1] + values[j]) / 2
    rough, fine = projector(A, below=cut), projector(A, below=cut, digits=40)
    assert rough.rank == fine.rank == j
    assert error(rough.matrix, fractions(fine.matrix)) <= rough.error_bound
    assert np.abs(rough.matrix - vectors[:, :j] @ vectors[:, :j].T).max() < 1e-13
