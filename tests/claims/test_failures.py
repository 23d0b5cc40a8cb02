"""Break things on purpose, and see `verify` fail."""

import ast
import inspect
import random
import sys
from importlib import import_module

import numpy as np
import pytest

import numeric
from derive.claims.statements import code, filters, kato, series
from derive.claims.study import Study
from numeric import bounds, spectral
from tests.claims.running import run

VERIFY = "-c", "from derive.cli import main; main()", "verify", "--digits", "15"
CLAIM_FOR = {
    "eigenvalue": "Generated λ̃(m)",
    "eigenvector": "Generated λ̃(m)",
    "rayleigh": "Generated q(m)",
    "residual": "Generated q(m)",
    "single": "exact tie inside",
    "subsets": "exact tie inside",
}
MODULES = [import_module(f"numeric.generated.{name}") for name in ("single", "subsets", "subspace")]
FORMULAS = [
    function
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if name not in ("inverse_gaps", "dot", "second_moment")
]


@pytest.fixture(scope="module")
def soil():
    return Study(numeric.soil(), 15)


def mutants(function):
    """The function with each + or − swapped in turn, or else negated."""
    source = inspect.getsource(function)
    for position, node in enumerate(ast.walk(ast.parse(source))):
        is_sum = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
        # Adding zero only sets a shape, and R may hide the entry that 1 − φ removes.
        is_sum = is_sum and not ast.unparse(node.right).startswith(("0 *", "phi"))
        if is_sum or isinstance(node, ast.Return):
            tree = ast.parse(source)
            changed = list(ast.walk(tree))[position]
            if is_sum:
                changed.op = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
            else:
                changed.value = ast.UnaryOp(ast.USub(), changed.value)
            names = dict(function.__globals__)
            exec(ast.unparse(tree), names)
            yield names[function.__name__]


def claim_for(function):
    return "from the sums" if "from_sums" in function.__name__ else CLAIM_FOR[function.__name__.split("_")[0]]


@pytest.mark.parametrize("function", FORMULAS, ids=lambda f: f"{f.__module__.split('.')[-1]}.{f.__name__}")
def test_a_flipped_sign_in_any_generated_function_is_caught_by_running_it(function, monkeypatch):
    mutant = random.Random(0).choice(list(mutants(function)))
    monkeypatch.setattr(sys.modules[function.__module__], function.__name__, mutant)
    result = run(claim_for(function), Study(np.ones((3, 1)), 15))
    assert (result.status, result.evidence[:6]) == ("failed", "off by")


@pytest.mark.parametrize(
    ("path", "old", "new", "failed"),
    [
        ("derive/series.py", "resolve(forcing) * -1", "resolve(forcing) * 1", "paper (5)"),
        ("numeric/generated/single.py", "* lam - eps * a2", "* lam + eps * a2", "paper (2)"),
        ("derive/claims/statements/series.py", "PRINTED[4] - eps**2", "PRINTED[4] + eps**2", "paper (11)"),
    ],
    ids=["derivation", "generated code", "claim"],
)
def test_a_flipped_sign_makes_the_command_exit_1(copy, path, old, new, failed):
    file = copy.root / path
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")
    result = copy.run(*VERIFY)
    assert result.returncode == 1
    assert f"failed            {failed}" in result.stdout


def test_missing_and_broken_generated_modules_are_failures(copy):
    (copy.root / "numeric/generated/single.py").unlink()
    (copy.root / "numeric/generated/subspace.py").write_text("def (")
    result = copy.run(*VERIFY)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    for text in ("ModuleNotFoundError", "SyntaxError", "stale: single.py, subspace.py", "FAILED"):
        assert text in result.stdout


def scaled(factor):
    return lambda original: lambda *arguments, **options: original(*arguments, **options) * factor


@pytest.mark.parametrize(
    ("owner", "name", "change", "claim"),
    [
        (bounds, "squared_distance", scaled(0.9), "paper (7)"),
        (bounds, "wilkinson", scaled(0.9), "paper (8)"),
        (bounds, "cosine", scaled(1.0001), "paper (9)"),
        (bounds, "eigenvalue_error", scaled(0.9), "paper (12)"),
        (bounds, "eigenvalue_error", scaled(2), "numeric.bounds"),
        (bounds, "eigenvalue_error", scaled(2), "neighbours give a valid c"),
        (bounds, "eigenvalue_error", scaled(2), "beats (8)"),
        (bounds, "eigenvalue_error", scaled(0.5), "Refining c"),
        (bounds, "sine", scaled(0.9), "paper (13)"),
        (bounds, "sine", scaled(0.9), "paper (15)"),
        (bounds, "sine", scaled(0.9), "paper (16)"),
        (bounds, "sine", scaled(1.1), "1 < k < p, (16)"),
        (bounds, "krylov_weinstein", lambda _: lambda q, eta: (q, q + eta / 99), "Each interval"),
        (bounds, "interlacing", lambda original: lambda x, eps, r: original(x, 0, r), "Interlacing"),
        (bounds, "interlacing", lambda f: lambda *x: (f(*x)[0], f(*x)[1] * np.nan), "Interlacing"),
        (bounds, "refine", lambda f: lambda *x: (f(*x)[0] * np.nan, *f(*x)[1:]), "Refining c"),
        (bounds, "separated", lambda _: lambda eta, c: False, "paper (12)"),
        (spectral, "resolvent_sum", scaled(1 + 1e-13), "−∮"),
        (spectral, "resolvent_sum", scaled(1 + 1e-13), "misses P"),
        (spectral, "closed_form", scaled(1 + 1e-13), "g_k(A)"),
        (filters, "WEIGHT", lambda weight: -weight, "a_j = 1/"),
        (filters, "NODE", lambda node: node.subs(filters.j, 2 * filters.j), "are the roots"),
        (filters, "g", scaled(2), "g_2k"),
        (series, "TERM_COUNTS", lambda _: [1, 2, 4], "terms"),
        (code.catalogue, "stale", lambda _: list, "what the derivation gives"),
    ],
)
def test_a_broken_bound_or_formula_fails_its_claim(soil, monkeypatch, owner, name, change, claim):
    monkeypatch.setattr(owner, name, change(getattr(owner, name)))
    result = run(claim, soil)
    assert result.status == "failed"
    assert "Error" not in result.evidence


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
@pytest.mark.parametrize("digits", [1, 50])
def test_a_slight_violation_fails_at_any_scale(monkeypatch, scale, digits):
    """Deleting (0, 2) attains the upper end of interlacing."""
    study, original = Study(np.array([[3, 0], [-3, 0], [0, 2], [0, -2]]) * scale, digits), bounds.interlacing
    assert run("Interlacing", study).margin == 0
    monkeypatch.setattr(bounds, "interlacing", lambda x, eps, r: original(x, eps - 10 * study.allowance, r))
    assert run("Interlacing", study).status == "failed"


def test_a_float64_bound_without_its_rounding_term_fails(monkeypatch):
    original = numeric.approximate

    def optimistic(*arguments):
        result = original(*arguments)
        result.error_bound[:] = result.error_bound - 1e-11
        return result

    monkeypatch.setattr(numeric, "approximate", optimistic)
    assert run("approximate: error_bound", Study(numeric.soil(), 15)).evidence.startswith("off by")


def test_the_built_in_tie_is_exact_and_inside_a_group():
    study = Study(kato.TIED, 50)
    assert study.clusters == ((0, 1), (2,), (3,))
    assert study.data.covariance()[0, 0] == study.data.covariance()[1, 1]
