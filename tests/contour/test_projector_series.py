"""The projector's coefficients, against its defining equations and against the other derivation."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
import sympy

import derive
from derive import symbols
from derive.contour.coefficients import MAX_GROUP_ORDER, MAX_SIMPLE_ORDER
from derive.contour.pole import Pole
from derive.models import MODELS

EIGENVALUES = [7, 3, 7, 4, -1, -1]
CASES = [(False, 1), (True, [1]), (True, [0, 2]), (True, [3, 0, 2]), (True, [4, 1, 5]), (True, range(6))]
FUNCTIONS = [derive.projector, derive.trace]


def symmetric(seed, size=6):
    random = Random(seed)
    half = sympy.Matrix(size, size, lambda *_: random.randint(-3, 3))
    return half + half.T


M, N = symmetric(1), symmetric(2)


def product_at(m, left, right):
    terms = [left[i] * right[m - i] for i in range(m + 1) if i < len(left) and m - i < len(right)]
    return sum(terms[1:], terms[0])


def is_projector_series(P, matrix):
    """P² = P and S̃P = PS̃, order by order. With P₀, they leave one solution."""
    return all(
        product_at(m, P, P) == P[m] and product_at(m, matrix, P) == product_at(m, P, matrix)
        for m in range(len(P))
    )


@pytest.mark.parametrize(("group", "k"), CASES)
def test_coefficients_solve_the_equations_of_a_projector(group, k):
    matrix = [sympy.diag(*EIGENVALUES), M, N]
    P = [derive.projector(m, group=group).at(EIGENVALUES, M, N, k) for m in range(6)]
    assert P[0] == sympy.diag(*(int(j in (k if group else [k])) for j in range(6)))
    assert is_projector_series(P, matrix)
    for m in range(6):
        assert derive.trace(m, group=group).at(EIGENVALUES, M, N, k) == product_at(m, matrix, P).trace()


def test_those_equations_notice_a_wrong_sign():
    P = [derive.projector(m, group=True).at(EIGENVALUES, M, N, [0, 2]) for m in range(3)]
    assert not is_projector_series([*P[:2], -P[2]], [sympy.diag(*EIGENVALUES), M, N])


@pytest.mark.parametrize("model", MODELS)
def test_residues_give_gamma_a_second_time(model):
    for m in range(9):
        assert derive.trace(m, model).value == derive.gamma(m, model).value


def test_the_two_derivations_can_disagree(monkeypatch):
    right = Pole._sigma
    monkeypatch.setattr(Pole, "_sigma", lambda self, m, a: right(self, m, a) * (-1) ** a)
    assert derive.trace(3).value != derive.gamma(3).value


def deletion(model):
    """Exact scores, and the general model's M and N for them."""
    scores = sympy.Matrix(symmetric(3)[: 1 if model == "single" else 3, :])
    mean = sympy.ones(1, scores.rows) * scores / scores.rows
    A, B = scores.T * scores / scores.rows, mean.T * mean
    return scores, A, B, (sympy.diag(*EIGENVALUES) - A, -B)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("model", ["deletion", "single"])
@pytest.mark.parametrize(("group", "k"), CASES[::3])
def test_generated_code_of_a_deletion_is_exact(function, model, group, k):
    scores, _, _, terms = deletion(model)
    exact = np.frompyfunc(lambda x: Fraction(int(x)), 1, 1)
    stack = np.array(scores) if model == "single" else np.array(scores)[None]
    for m in range(6):
        run = function(m, model, group).to_numpy()
        found = run(exact(EIGENVALUES), exact(np.concatenate([stack, stack])), 0, k if group else [k])
        expected = function(m, group=group).at(EIGENVALUES, *terms, k)
        assert found.shape == (2, *[1] * (not group), *getattr(expected, "shape", ()))
        assert list(found[1:].flat) == list(np.array(expected).flat)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_generated_code_takes_any_scale(scale):
    eigenvalues, scores = np.array(EIGENVALUES, float), np.array(M, float)
    for function, degree in zip(FUNCTIONS, (0, 2), strict=True):
        run = function(4, "single", group=True).to_numpy()
        found = run(eigenvalues * scale**2, scores * scale, 0, [0, 2]) / scale**degree
        expected = run(eigenvalues, scores, 0, [0, 2])
        assert abs(found - expected).max() < 1e-12 * abs(expected).max()


def substituted(expression, **matrices):
    values = {getattr(symbols, name): sympy.ImmutableMatrix(matrix) for name, matrix in matrices.items()}
    return expression.xreplace(values).doit()


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("model", MODELS)
def test_expression_of_a_group_evaluates(function, model):
    _, A, B, terms = deletion(model)
    S, P = sympy.diag(*EIGENVALUES), sympy.diag(1, 0, 1, 1, 0, 0)
    for m in range(4):
        found = substituted(function(m, model, True).expr, S=S, P=P, A=A, B=B, M=terms[0], N=terms[1])
        assert found == function(m, group=True).at(EIGENVALUES, *terms, [0, 2, 3])


def test_sylvester_refuses_another_basis():
    with pytest.raises(ValueError, match="eigenbasis"):
        substituted(derive.projector(1, group=True).expr, S=N, P=sympy.eye(6), M=M)


def test_expression_of_a_simple_eigenvalue_evaluates():
    phi, R = sympy.eye(6)[:, 1], sympy.diag(*(0 if x == 3 else sympy.Rational(1, x - 3) for x in EIGENVALUES))
    for m in range(4):
        found = substituted(derive.projector(m).expr, phi=phi, P=phi * phi.T, R=R, M=M, N=N)
        assert found == derive.projector(m).at(EIGENVALUES, M, N, 1)


def test_expression_in_scores_evaluates():
    scores, _, _, terms = deletion("deletion")
    expression = derive.projector(2, "deletion").expr.subs({symbols.p: 6, symbols.k: 2, symbols.r: 3}).doit()
    values = {symbols.eigenvalues[j + 1]: x for j, x in enumerate(EIGENVALUES)}
    values |= {symbols.alpha[j + 1, i + 1]: scores[i, j] for i in range(3) for j in range(6)}
    expression = expression.subs(values).expand()
    column, row = symbols.eigenvectors, symbols.transposed_eigenvectors
    found = sympy.Matrix(6, 6, lambda j, i: expression.coeff(column[j + 1] * row[i + 1]))
    assert found == derive.projector(2).at(EIGENVALUES, *terms, 1)


def test_no_gap_inside_the_group_divides():
    a, b, c = sympy.symbols("a b c")
    for function in FUNCTIONS:
        value = function(4, group=True).at([a, b, c], M[:3, :3], N[:3, :3], [0, 1])
        assert {power.base for power in value.atoms(sympy.Pow) if power.exp < 0} == {c - a, c - b}


def test_text_and_latex():
    assert derive.projector(2).text() == (
        "P₂ = −⟨MR²M⟩P − PNR − RNP − ⟨M⟩PMR² − ⟨M⟩R²MP + PMRMR + RMPMR + RMRMP"
    )
    formula = derive.projector(2, "single", group=True)
    assert formula.text() == "P₂ = 𝒮(B𝒮(B)) − 𝒮(𝒮(B)B) − 𝒮(B)ᵀ𝒮(B) + 𝒮(B)𝒮(B)ᵀ + 𝒮(B𝒮(B))ᵀ − 𝒮(𝒮(B)B)ᵀ"
    assert "W_ji/(λ_j − λ_i)" in str(formula)
    assert formula.series(3).expr == formula.expr


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("group", [False, True])
def test_latex_is_plain_and_balanced(function, model, group):
    formula = function(3, model, group)
    for latex in formula.latex(definitions=True), sympy.latex(formula.expr):
        assert latex.isascii()
        assert latex.count("{") == latex.count("}")
        assert latex.count("(") == latex.count(")")


@pytest.mark.parametrize(
    ("group", "k", "message"),
    [
        (False, 0, "0 is tied with eigenvalue 2"),
        (True, [0, 1], "0 is tied with eigenvalue 2"),
        (False, [1], "group=True"),
        (True, [], "one or more"),
        (True, [1, 1], "each once"),
        (True, [6], "from 0 to 5"),
    ],
)
def test_bad_components(group, k, message):
    with pytest.raises(ValueError, match=message):
        derive.projector(1, group=group).at(EIGENVALUES, M, N, k)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_bad_orders_and_models(function):
    for group, limits in (False, MAX_SIMPLE_ORDER), (True, MAX_GROUP_ORDER):
        with pytest.raises(ValueError, match=f"from 0 to {limits['single']}"):
            function(limits["single"] + 1, "single", group)
    with pytest.raises(ValueError, match="model must be"):
        function(1, "rows")
