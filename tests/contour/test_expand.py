"""`expand`, against the eigenvalue equation itself and against 50-digit eigenvalues."""

import mpmath
import numpy as np
import pytest
import sympy
from sympy import Matrix, Rational, cos, diag, exp, pi, sin, sqrt

import derive
from derive.explicit import ring
from numeric import precise
from tests.contour.test_projector_series import is_projector_series, product_at, symmetric

x, y, t = sympy.symbols("x y t", positive=True)
POINT = {x: Rational(3, 7), y: Rational(11, 5), t: Rational(2, 3)}
M, N = symmetric(1, 4), symmetric(2, 4)
REFLECTION = sympy.eye(4) - Matrix([1, 2, 0, 3]) * Matrix([[1, 2, 0, 3]]) / 7
TIED = REFLECTION * diag(5, 2, 2, -1) * REFLECTION


def residuals(S, terms, series):
    gamma, psi = list(series.gamma), list(series.psi)
    return [product_at(m, [S, *terms], psi) - product_at(m, gamma, psi) for m in range(len(psi))]


def is_small(matrix):
    return max(abs(entry.evalf(80, subs=POINT, maxn=100)) for entry in matrix) < 1e-60


def test_residual_vanishes_for_symbolic_matrices():
    S = diag(*sympy.symbols("l:3"))
    terms = [
        Matrix(3, 3, lambda i, j, name=name: sympy.Symbol(f"{name}{min(i, j)}{max(i, j)}")) for name in "MNO"
    ]
    series = derive.expand(S, terms, 4, 1)
    gaps = {S[0, 0]: S[1, 1] + x, S[2, 2]: S[1, 1] + y}
    assert Matrix(residuals(S, terms, series)).xreplace(gaps).expand() == sympy.zeros(15, 1)
    assert [psi[1] for psi in series.psi] == [1, 0, 0, 0, 0]


ROTATION = Matrix([[cos(t), -sin(t)], [sin(t), cos(t)]])
AWKWARD = {
    "roots": (
        diag(sqrt(2), 1, sqrt(3)),
        Matrix([[sqrt(2), sqrt(6), 1], [sqrt(6), 0, sqrt(3)], [1, sqrt(3), 2]]),
    ),
    "reciprocals": (diag(0, x, 1 / x), Matrix([[1 / x, x, 1], [x, x**-2, 1 + x], [1, 1 + x, 1 / (1 + x)]])),
    "functions": (diag(cos(t), 2), Matrix([[exp(t), sin(t)], [sin(t), exp(-2 * t) + pi]])),
    "roots of sums": (diag(x, y), Matrix([[sqrt(x), sqrt(1 + x)], [sqrt(1 + x), (x + y) ** 2]])),
    "cube root": (diag(1, 2), Matrix([[1, sympy.cbrt(2)], [sympy.cbrt(2), x]])),
    "rational spectrum": (Matrix([[2, 1, 0], [1, 2, 0], [0, 0, 7]]), M[:3, :3] + x * N[:3, :3]),
    "irrational entries": (Matrix([[1, sqrt(2)], [sqrt(2), 2]]), Matrix([[x, 1], [1, y]])),
    "symbolic rotation": (ROTATION * diag(1, 2) * ROTATION.T, Matrix([[1, 0], [0, 3]])),
    "one by one": (Matrix([[x]]), Matrix([[y]])),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_residual_vanishes_for_awkward_entries(name):
    S, W = AWKWARD[name]
    series = derive.expand(S, [W, W], 3, 0)
    assert all(map(is_small, residuals(S, [W, W], series)))
    assert is_small(series.psi[0].T * Matrix.hstack(*series.psi) - Matrix([[1, 0, 0, 0]]))
    assert is_small(Matrix(series.gamma[:]) - Matrix(series.trace[:]))


@pytest.mark.parametrize("name", AWKWARD)
def test_results_are_expanded_and_in_the_form_that_sympy_builds(name):
    S, W = AWKWARD[name]
    series = derive.expand(S, [W], 3, 0)
    for entry in [*series.gamma, *Matrix(series.psi[:])]:
        terms = [sympy.Mul.make_args(term) for term in sympy.Add.make_args(entry)]
        assert entry == sympy.Add(*(sympy.Mul(*factors) for factors in terms))
        assert not any(factor.is_Add for factors in terms for factor in factors)


def test_floats_are_taken_exactly_at_any_scale():
    for scale in 1.0, 1e-100:
        S, W = np.diag([0.1, 0.3]) * scale, np.array([[0, 0.7], [0.7, 0]]) * scale
        expected = Rational(W[0, 1]) ** 2 / (Rational(S[0, 0]) - Rational(S[1, 1]))
        assert derive.expand(S, [W], 2, 0).gamma[2] == expected
    assert derive.expand(diag(0, 0.5 * x), [Matrix([[0, 0.25], [0.25, 0]])], 2, 0).gamma[2] == -1 / (8 * x)


def test_components_count_positions_or_decreasing_eigenvalues():
    assert [derive.expand(diag(1, 3), [], 1, k).gamma for k in range(2)] == [[1, 0], [3, 0]]
    series = [derive.expand([[2, 1], [1, 2]], [], 0, k) for k in range(2)]
    assert [each.gamma[0] for each in series] == [3, 1]
    assert series[1].psi[0] == Matrix([1, -1]) / sqrt(2)


def observed_order(error):
    with mpmath.workdps(50):
        return mpmath.log10(error(Rational(1, 10**4)) / error(Rational(1, 10**5)))


def exact_eigenvalues(S, eps):
    return precise.eigh((S + eps * M + eps**2 * N).tolist()).values


@pytest.mark.parametrize("order", range(7))
@pytest.mark.parametrize(("S", "component", "rank"), [(diag(1, 9, 4, 4), 0, 3), (TIED, 0, 0)])
def test_error_falls_with_the_next_power(S, component, rank, order):
    gamma = derive.expand(S, [M, N], order, component).gamma

    def error(eps):
        return abs(
            mpmath.mpmathify(sum(c * eps**m for m, c in enumerate(gamma))) - exact_eigenvalues(S, eps)[rank]
        )

    assert observed_order(error) == pytest.approx(order + 1, abs=0.05)


@pytest.mark.parametrize("S", [diag(5, 2, 2, -1), TIED], ids=["diagonal", "rotated"])
def test_a_repeated_eigenvalue_has_a_projector_and_a_trace(S):
    series = derive.expand(S, [M, N], 6, 2)
    P = list(series.projector)
    assert P[0] == series.basis * series.basis.T
    assert (P[0].trace(), S * P[0]) == (2, 2 * P[0])
    assert is_projector_series(P, [S, M, N])
    assert series.trace == [product_at(m, [S, M, N], P).trace() for m in range(7)]
    for name in "gamma", "psi":
        with pytest.raises(ValueError, match=r"2 is repeated.*\.projector"):
            getattr(series, name)


@pytest.mark.parametrize("order", range(6))
@pytest.mark.parametrize("S", [diag(5, 2, 2, -1), TIED], ids=["diagonal", "rotated"])
def test_effective_matrix_is_that_of_the_nearest_orthonormal_basis(S, order):
    series = derive.expand(S, [M, N], order, 1)
    assert all(matrix == matrix.T for matrix in series.effective)

    def error(eps):
        matrix, basis = S + eps * M + eps**2 * N, mpmath.matrix(series.basis.evalf(60))
        vectors = precise.eigh(matrix.tolist()).vectors[:, 1:3]
        left, _, right = mpmath.svd_r(vectors.T * basis)
        nearest = vectors * left * right
        found = sum((eps**m * term for m, term in enumerate(series.effective)), sympy.zeros(2))
        return mpmath.norm(mpmath.matrix(found.evalf(60)) - nearest.T * mpmath.matrix(matrix) * nearest)

    assert observed_order(error) == pytest.approx(order + 1, abs=0.05)


def test_a_multiple_of_the_identity_is_its_own_effective_matrix():
    series = derive.expand(x * sympy.eye(4), [M, N], 3, 0)
    assert series.effective == [x * sympy.eye(4), M, N, sympy.zeros(4)]
    assert series.projector[1:] == [sympy.zeros(4)] * 3


@pytest.mark.parametrize(
    "spellings",
    [
        ((x + 1) ** 2, x**2 + 2 * x + 1),
        (cos(t) ** 2 + sin(t) ** 2, 1),
        (0.5, Rational(1, 2)),
        (x * sqrt(3 + 2 * sqrt(2)), x + x * sqrt(2)),
        (cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7), Rational(1, 2)),
    ],
    ids=str,
)
def test_a_tie_hidden_by_its_spelling_is_found(spellings):
    series = derive.expand(diag(*spellings, -1), [M[:3, :3]], 1, 0)
    assert series.effective[1] == M[:2, :2]


def test_a_zero_hidden_by_its_spelling_leaves_the_matrix_diagonal():
    zero = cos(t) ** 2 + sin(t) ** 2 - 1
    assert derive.expand([[x, zero], [zero, y]], [], 0, 1).gamma == [y]


def test_highest_order_matches_the_closed_form():
    series = derive.expand(diag(1, -1), [[[0, 1], [1, 0]]], 100, 0)
    assert series.gamma[100] == sympy.binomial(Rational(1, 2), 50)
    assert series.trace[30] == sympy.binomial(Rational(1, 2), 15)
    with pytest.raises(ValueError, match="from 0 to 30"):
        series.projector[31]
    with pytest.raises(IndexError, match="through order 100"):
        series.gamma[101]


def test_changing_a_result_changes_no_other():
    series = derive.expand(diag(1, 2), [], 0, 0)
    series.psi[0][0] = 5
    assert series.psi[0] == Matrix([1, 0])


def test_too_many_terms_are_refused(monkeypatch):
    monkeypatch.setattr(ring, "MAX_TERMS", 50)
    with pytest.raises(ValueError, match="lower the order"):
        derive.expand(diag(x, y, t, 0), [M], 9, 0).gamma[9]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 1], [1, 2]], [], 1, 0), "eigenbasis"),
        (([[x, 1], [1, x]], [], 1, 0), "eigenbasis"),
        (([[1, 2], [0, 1]], [], 1, 0), "S is not symmetric"),
        ((TIED, [M, M[:3, :3]], 1, 0), r"terms\[1\] must be a square matrix of size 4"),
        ((TIED, M, 1, 0), "list of matrices"),
        ((TIED, None, 1, 0), "list of matrices"),
        ((diag(1, sympy.nan), [], 1, 0), "finite"),
        ((TIED, [M], 101, 0), "from 0 to 100"),
        ((TIED, [M], 1, 4), "from 0 to 3"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        derive.expand(*arguments)
