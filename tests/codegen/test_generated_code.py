"""Generated code against exact values from the canonical general formula, which it never evaluates."""

import ast
import tracemalloc
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

import derive
from derive.codegen.catalogue import COMMITTED, standalone
from derive.codegen.plan import Plan, Rank
from derive.codegen.source import Function, module
from numeric.generated import single, subsets

EIGENVALUES = [11, 6, 1]
ROWS = [[1, 2, -3], [4, -1, 2], [0, 3, 1], [-2, 1, 1]]
EPS = Fraction(1, 7)


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.array(values, dtype=object))


def matrices(rows):
    scores = sympy.Matrix(rows)
    mean = sympy.ones(1, len(rows)) * scores / len(rows)
    return sympy.diag(*EIGENVALUES) - scores.T * scores / len(rows), -mean.T * mean


def expected(formula, rows):
    values = [formula.at(EIGENVALUES, *matrices(rows), k).subs(derive.eps, EPS) for k in range(3)]
    return [list(value) if value.is_Matrix else value for value in values]


def load(source):
    names = {}
    exec(source, names)
    return names


@pytest.mark.parametrize(
    ("kind", "m"), [(kind, m) for kind, top in COMMITTED.items() for m in range(top + 1)]
)
def test_committed_code_is_exact_on_fractions(kind, m):
    formula, name = getattr(derive, kind)(m), f"{kind}_{m}"
    values = getattr(single, name)(fractions(EIGENVALUES), fractions(ROWS[:2]), EPS)
    assert values.tolist() == [expected(formula, [row]) for row in ROWS[:2]]
    for rows in ROWS[:2], ROWS:
        values = getattr(subsets, name)(fractions(EIGENVALUES), fractions([rows]), EPS, [2, 0])
        assert values.tolist() == [expected(formula, rows)[::-2]]


@pytest.mark.parametrize("model", ["general", "deletion", "single"])
@pytest.mark.parametrize(
    ("kind", "m", "through"),
    [
        ("gamma", 0, None),
        ("gamma", 6, None),
        ("psi", 0, None),
        ("psi", 5, None),
        ("eigenvector", 3, 2),
        ("rayleigh", 3, None),
        ("rayleigh", 1, 5),
        ("residual", 2, None),
        ("residual", 1, 3),
    ],
)
def test_any_formula_becomes_a_function(model, kind, m, through):
    formula, general = (getattr(derive, kind)(m, name) for name in (model, "general"))
    if through is not None:
        formula, general = formula.series(through), general.series(through)
    rows = ROWS[: 1 if model == "single" else 2]
    arrays = {"general": [[W.tolist()] for W in matrices(rows)], "deletion": [[rows]], "single": [rows]}[
        model
    ]
    values = formula.to_numpy()(fractions(EIGENVALUES), *map(fractions, arrays), EPS)
    assert values.tolist() == [expected(general, rows)]


@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
def test_a_users_file_is_right_at_any_scale(scale):
    code = load(standalone(3))
    eigenvalues, scores = np.array(EIGENVALUES) * scale**2, np.array(ROWS) * scale
    for prefix, given, rows in ("single", scores, ROWS[:1]), ("subset", scores[None, :2], ROWS[:2]):
        values = code[f"{prefix}_rayleigh_3"](eigenvalues, given, float(EPS))[0] / scale**2
        np.testing.assert_allclose(values, np.array(expected(derive.rayleigh(3), rows), float), rtol=1e-13)
    eta = load(standalone(1))["single_eta_1"](eigenvalues, scores, float(EPS))[0] / scale**2
    np.testing.assert_allclose(eta**2, np.array(expected(derive.residual(1), ROWS[:1]), float), rtol=1e-12)


def test_a_users_file_keeps_full_precision_on_mpmath_numbers():
    with mpmath.workdps(60):
        numbers = np.vectorize(mpmath.mpf, otypes=[object])
        arguments = numbers(np.array(EIGENVALUES, object)), numbers(np.array(ROWS, object)), mpmath.mpf(1) / 7
        eta = load(standalone(2))["single_eta_2"](*arguments)[0, 0]
        square = expected(derive.residual(2), ROWS[:1])[0]
        assert abs(eta**2 * square.q / square.p - 1) < 1e-55


def test_a_users_file_works_in_blocks():
    rng = np.random.default_rng(0)
    eigenvalues, scores = np.arange(60.0, 0, -1), rng.normal(size=(6000, 2, 60))
    function = load(standalone(1))["subset_rayleigh_1"]
    tracemalloc.start()
    values = function(eigenvalues, scores, 1e-3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 60 * 60 * 8
    np.testing.assert_allclose(values[-3:], subsets.rayleigh_1(eigenvalues, scores[-3:], 1e-3), rtol=1e-14)
    with pytest.raises(ValueError, match="3 axes"):
        function(eigenvalues, scores[0], 1e-3)


def test_generated_source_needs_only_numpy_and_has_exact_constants():
    source = standalone(7)
    nodes = list(ast.walk(ast.parse(source)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imported == {"collections.abc", "functools", "typing", "numpy"}
    formulas = ast.walk(ast.parse(source[source.index("\n@in_blocks") :]))
    assert not [node for node in formulas if isinstance(node, ast.Constant) and isinstance(node.value, float)]
    assert max(map(len, source.splitlines())) <= 110


@pytest.mark.parametrize(
    ("kind", "m", "products"), [("rayleigh", 1, 2), ("rayleigh", 2, 4), ("eigenvalue", 9, 8)]
)
def test_each_sum_for_single_rows_is_one_matrix_product(kind, m, products):
    assert getattr(derive, kind)(m, "single").source().count(" @ ") == products


def test_printed_plans_keep_signs_and_parentheses():
    rng = np.random.default_rng(1)
    for _ in range(200):
        plan = Plan()
        leaves = {name: plan.leaf(name, Rank(rank)) for rank, name in enumerate("abc")}
        numbers = [Fraction(3, 7), Fraction(-5, 2), Fraction(11, 13)]
        pairs = list(zip(leaves.values(), numbers, strict=True))
        for operation in rng.choice(["x + y", "x - y", "x * y", "x / y", "-x", "2 - x", "x * -3", "x**2"], 9):
            first, second = pairs[-1], pairs[rng.integers(len(pairs))]
            first, second = (first, second) if rng.random() < 0.5 else (second, first)
            if second[1]:
                pairs.append(
                    tuple(eval(operation, {"x": x, "y": y}) for x, y in zip(first, second, strict=True))
                )
        source = module([Function("f", "", leaves, pairs[-1][0])], "test")
        assert load(source)["f"](*numbers) == pairs[-1][1], source
