"""The formulas against explicit matrices, by routes that do not use the derivation."""

import pickle

import mpmath
import pytest
import sympy

import derive
from derive import eps, symbols

EIGENVALUES = [7, 3, -2, sympy.Rational(1, 2)]
M = sympy.Matrix([[1, 2, -1, 3], [2, -2, 4, 1], [-1, 4, 0, 2], [3, 1, 2, 5]])
N = sympy.Matrix([[2, -1, 3, 0], [-1, 1, 1, 2], [3, 1, -4, 1], [0, 2, 1, 3]])
PERTURBED = sympy.diag(*EIGENVALUES) + eps * M + eps**2 * N
KINDS = ["gamma", "psi", "eigenvalue", "eigenvector", "rayleigh", "residual"]


def lowest_power(expression):
    numerator = sympy.numer(sympy.together(expression))
    return min(power for (power,) in sympy.Poly(numerator, eps).monoms())


@pytest.mark.parametrize("k", range(4))
@pytest.mark.parametrize("m", [0, 1, 2, 5])
def test_the_residual_vanishes_through_order_m_and_no_further(m, k):
    value, vector = (f(m).at(EIGENVALUES, M, N, k) for f in (derive.eigenvalue, derive.eigenvector))
    assert vector[k] == 1
    assert min(lowest_power(x) for x in (PERTURBED * vector - value * vector).expand() if x) == m + 1


def test_the_residual_vanishes_for_symbolic_matrices():
    eigenvalues = sympy.symbols("l:3")
    first, second = (
        sympy.Matrix(3, 3, lambda i, j, x=x: sympy.Symbol(f"{x}{min(i, j)}{max(i, j)}")) for x in "mn"
    )
    value, vector = (f(3).at(eigenvalues, first, second, 1) for f in (derive.eigenvalue, derive.eigenvector))
    field = sympy.QQ.frac_field(*eigenvalues)[(*(first.free_symbols | second.free_symbols), eps)]
    for entry in (sympy.diag(*eigenvalues) + eps * first + eps**2 * second) * vector - value * vector:
        assert min(powers[-1] for powers in field.from_sympy(entry).monoms()) == 4


@pytest.mark.parametrize(
    ("formula", "order"),
    [
        *((derive.eigenvalue(m), m + 1) for m in range(8)),
        *((derive.rayleigh(m), 2 * m + 2) for m in range(4)),
    ],
    ids=lambda value: getattr(value, "order", None),
)
def test_the_error_against_50_digit_eigenvalues_has_its_order(formula, order):
    approximation = formula.at(EIGENVALUES, M, N, 1)
    with mpmath.workdps(50):
        errors = []
        for step in sympy.Rational(1, 10**4), sympy.Rational(1, 10**5):
            exact = mpmath.eigsy(mpmath.matrix(PERTURBED.subs(eps, step).evalf(55)), eigvals_only=True)[2]
            errors.append(abs(exact - approximation.subs(eps, step).evalf(55)))
        assert abs(mpmath.log10(errors[0] / errors[1]) - order) < 0.05


@pytest.mark.parametrize("m", range(3))
def test_quotients_and_residuals_meet_their_definitions(m):
    vector = derive.eigenvector(m).at(EIGENVALUES, M, N, 2)
    quotient = vector.dot(PERTURBED * vector) / vector.dot(vector)
    square = (PERTURBED * vector).dot(PERTURBED * vector) / vector.dot(vector) - quotient**2
    for formula, expected in (derive.rayleigh(m), quotient), (derive.residual(m), square):
        assert sympy.cancel(formula.at(EIGENVALUES, M, N, 2) - expected) == 0
        series = formula.series(7).at(EIGENVALUES, M, N, 2)
        assert sympy.degree(series, eps) <= 7
        assert m == 0 or lowest_power(series - expected) == 8


def test_the_canonical_form_has_the_known_numbers_of_terms():
    counts = [len(sympy.Add.make_args(derive.gamma(m).expr)) for m in range(1, 11)]
    assert counts == [1, 2, 3, 9, 24, 72, 205, 603, 1731, 5002]
    assert len(derive.gamma(12).value.base.terms) == 40607


@pytest.mark.parametrize("model", ["general", "deletion", "single"])
def test_equal_formulas_cancel_in_sympy(model):
    expression = derive.eigenvalue(5, model).expr
    assert expression == sympy.Add(*(sympy.Mul(*sympy.Mul.make_args(term)) for term in expression.args))
    assert derive.rayleigh(2, model).series(5).expr == expression
    assert sympy.expand(sum(derive.gamma(m, model).expr * eps**m for m in range(6)) - expression) == 0
    assert pickle.loads(pickle.dumps(derive.rayleigh(1, model))).expr == derive.rayleigh(1, model).expr


@pytest.mark.parametrize("kind", KINDS)
def test_the_general_expression_evaluates_on_substitution(kind):
    formula = getattr(derive, kind)(1 if kind == "residual" else 2)
    explicit = {
        symbols.phi: sympy.eye(4)[:, 0],
        symbols.M: M,
        symbols.N: N,
        symbols.Q: sympy.diag(0, 1, 1, 1),
        symbols.R: sympy.diag(0, *(1 / sympy.S(other - 7) for other in EIGENVALUES[1:])),
        symbols.lam: sympy.S(7),
        eps: sympy.Rational(1, 3),
    }
    value = formula.expr.xreplace(
        {old: new.as_immutable() if new.is_Matrix else new for old, new in explicit.items()}
    )
    assert value.doit() == formula.at(EIGENVALUES, M, N, 0).subs(eps, explicit[eps])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("model", "rows"), [("deletion", [[1, 2, -3], [4, -1, 2]]), ("single", [[1, 2, -3]])]
)
def test_the_deletion_models_are_the_general_one_at_the_papers_matrices(kind, model, rows):
    eigenvalues, scores, r, m = [9, 4, 1], sympy.Matrix(rows), len(rows), 1 if kind == "residual" else 2
    mean = sympy.ones(1, r) * scores / r
    first, second = sympy.diag(*eigenvalues) - scores.T * scores / r, -mean.T * mean
    expected = getattr(derive, kind)(m).at(eigenvalues, first, second, 1)
    if kind in ("psi", "eigenvector"):
        expected = sum(entry * symbols.eigenvectors[j] for j, entry in enumerate(expected, 1))

    numbers = {symbols.eigenvalues[j + 1]: value for j, value in enumerate(eigenvalues)}
    for j in range(3):
        numbers |= {symbols.alpha[j + 1, i + 1]: scores[i, j] for i in range(r)}
        numbers[symbols.alpha[j + 1]] = scores[0, j]
    for a in range(5):
        numbers[symbols.t(a)] = sum(scores[0, j] ** 2 / sympy.S(eigenvalues[j] - 4) ** a for j in (0, 2))
    sized = getattr(derive, kind)(m, model).expr.subs({symbols.p: 3, symbols.k: 2, symbols.r: r})
    assert sympy.cancel(sized.doit().xreplace(numbers) - expected) == 0


def test_floats_and_decimal_text_are_each_taken_exactly():
    zero = sympy.zeros(2)
    assert derive.gamma(0).at(["0.1", 1], zero, zero, 0) == sympy.Rational(1, 10)
    assert derive.gamma(0).at([0.1, 1], zero, zero, 0) == sympy.Rational(*(0.1).as_integer_ratio())


def test_a_tie_elsewhere_is_no_obstacle():
    assert derive.gamma(2).at([3, 1, 1], sympy.ones(3), sympy.zeros(3), 0) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: derive.gamma(-1), "from 0 to 13"),
        (lambda: derive.gamma(1.5), "whole number"),
        (lambda: derive.residual(9), "from 0 to 3"),
        (lambda: derive.gamma(1, "double"), "model must be"),
        (lambda: derive.rayleigh(1).series(10**6), "order of the series"),
        (lambda: derive.gamma(1).at([1, 1, 2, 3], M, N, 0), "tied"),
        (lambda: derive.gamma(1).at([sympy.sqrt(2) + 1, 1 / (sympy.sqrt(2) - 1), 2, 3], M, N, 0), "tied"),
        (lambda: derive.gamma(1).at(EIGENVALUES, M, N, 4), "k must be"),
        (lambda: derive.gamma(1).at([1, 2], M, N, 0), "2 × 2"),
        (lambda: derive.gamma(1).at([1, 2], [[1, 2], [0, 1]], sympy.eye(2), 0), "not symmetric"),
        (lambda: derive.gamma(1).at([1, sympy.nan], sympy.eye(2), sympy.eye(2), 0), "finite"),
        (lambda: derive.gamma(1, "single").at(EIGENVALUES, M, N, 0), "general"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
