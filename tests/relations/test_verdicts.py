import pickle
from fractions import Fraction

import mpmath
import pytest

import derive
from derive.algebra import Poly
from derive.relations import factored
from derive.relations.asymptotics import leading_term
from derive.relations.parsing import parse
from derive.relations.proving import WORK
from derive.relations.work import Exhausted, Work
from tests.relations.oracle import DIGITS, Oracle, assert_is_counterexample, dot

PROVED = {
    ("any", None): [
        "lambda(1) >= q(0)",
        "(lambda(1) - q(0))/eps^2 >= 0",
        "(lambda(1) - q(0))/gamma(1)^2 + q(3) >= 0",
        "lambda(2) - lambda(1) = eps^2*gamma(2)",
        "lambda(30) - lambda(28) = eps^29*(gamma(29) + eps*gamma(30))",
        "eta(1)^2 >= 0",
        "gamma(1)^2 + gamma(2)^2 >= 2*gamma(1)*gamma(2)",
        "gamma(1)^2 + gamma(2)^2 + eps > 2*gamma(1)*gamma(2)",
        "q(1)^2 + exact^2 + gamma(3)^2 >= q(1)*exact + exact*gamma(3) + gamma(3)*q(1)",
        "(lambda(9) - exact)^20 + lambda(1) >= q(0)",
        "gamma(1)/gamma(1) = 1",
        "gamma(3)^0 > 0",
        "1/gamma(1)^2 + 1/gamma(2)^2 > 0",
        "eps + 1/eps >= 2",
        "0.1 + 0.2 = 0.3",
        "exact/(1 + eps) <= lambda(0)",
        "gamma(1) <= lambda(0)",
        "abs(gamma(1)*gamma(3)) = abs(gamma(1))*abs(gamma(3))",
        "abs(exact - q(1)) <= abs(exact - lambda(2)) + abs(lambda(2) - q(1))",
        "1/(abs(gamma(1)) - gamma(1)) > 0",
        "sin(1)*sin(2) <= 1",
        "(exact - q(1))^2*(1 - sin(1)^2) <= eta(1)^2*sin(1)^2",
        "1e300^99*eps >= 0",
    ],
    ("first", None): [
        "lambda(2) >= q(0)",
        "exact >= q(2)",
        "exact >= q(30)",
        "exact + lambda(2) >= q(2) + q(0)",
        "3*(lambda(2) - q(0)) + eps^2*(exact - q(3)) >= 0",
        "(exact - q(1))*(lambda(2) - q(0)) + lambda(1) >= q(0)",
        "(exact - q(1))*gamma(3)^2 + lambda(1) >= q(0)",
        "exact^3 >= q(1)*q(2)*q(3)",
        "1/q(0) >= 1/exact",
        "q(5) < (1 + 2*eps)*lambda(0)",
        "abs(exact - q(1)) = exact - q(1)",
        "eta(1) <= exact",
        "lambda(0) > 0",
        "(1e30*eps + lambda(0))*(eps + 3*lambda(0)) + exact > q(1)",
    ],
    ("last", None): ["gamma(2) <= 0", "lambda(2) <= q(0)", "exact <= q(3)", "lambda(1) >= exact"],
    ("any", 1): ["eps <= 1/2", "eps^10 + eps^3 < 1", "lambda(1) - q(0) = eps^2*(lambda(0) - gamma(1))"],
    ("first", 1): [
        "(lambda(2) - q(0))*lambda(0)*(1 + eps)^2 >= eta(0)^2",
        # Cauchy–Schwarz, (Σα²/gap)² ≤ Σα²·Σα²/gap², with each sum written in the language.
        "eta(0)^2*(eps^2*(lambda(0) - gamma(1))*gamma(3) + (lambda(2) - q(0))*gamma(2))"
        " >= (1 + eps)^2*(lambda(0) - gamma(1))^2*(lambda(2) - q(0))^2",
    ],
    ("any", 3): ["eps <= 3/2"],
}
REFUTED = {
    ("any", None): [
        "lambda(1) > q(0)",
        "lambda(1) >= q(0) + 1e-30",
        "lambda(1) >= q(0)*(1 + 1e-30)",
        "lambda(1) + 1e-30 = lambda(1)",
        "lambda(1) - q(0) = eps^2*(lambda(0) - gamma(1))",
        "(lambda(1) - q(0))/gamma(1) >= 0",
        "lambda(1) <= 1000000",
        "lambda(1) <= 1e250",
        "eps <= 1/2",
        "eps <= 1000",
        "eps >= 1e-4",
        "eps + 1/eps > 2",
        "0.1 + 0.2 > 0.3",
        "abs(gamma(3)) > gamma(3)",
        "sin(0) < 1",
        "eta(1) > 0",
        "eta(3) + sin(2) < eta(3) + sin(2)",
        "exact < (1 + eps)*lambda(0)",
        "q(30) = exact",
    ],
    ("first", None): [
        "lambda(1) >= exact",
        "q(1) >= q(0)",
        "exact > 0",
        "lambda(0) >= 0.001",
        "gamma(2) <= 0",
    ],
    ("interior", None): ["lambda(2) >= q(0)", "lambda(2) <= q(0)", "exact >= q(1)", "exact <= q(1)"],
    ("interior", 1): ["q(0) > 0", "q(1) > 0"],
    ("last", None): ["gamma(2) < 0", "lambda(0) > 0", "exact >= q(2)"],
    ("any", 1): ["eps < 1/2", "lambda(1) > q(0)"],
    ("any", 3): ["eps < 3/2", "eps <= 1/2"],
    ("first", 1000): ["lambda(1) > q(0)"],
}


def claims(table):
    return [(relation, *scope) for scope, relations in table.items() for relation in relations]


@pytest.mark.parametrize(("relation", "component", "size"), claims(PROVED))
def test_proved(relation, component, size):
    verdict = derive.check(relation, component, size)
    assert verdict.status == "proved"
    assert verdict
    assert verdict.counterexample is None


@pytest.mark.parametrize(("relation", "component", "size"), claims(REFUTED))
def test_refuted_for_each_kind_by_a_small_and_true_counterexample(relation, component, size):
    verdict = derive.check(relation, component, size)
    assert not verdict
    for part in verdict.parts.values() or [verdict]:
        assert part.status == "refuted"
        assert_is_counterexample(relation, part)
        assert len(part.counterexample.rows) <= 8
        assert max(abs(x) for row in part.counterexample.rows for x in row) < 100 or "<= 1" in relation


def test_any_component_means_all_three():
    verdict = derive.check("λ̃(2) ≥ q(0)")
    statuses = {kind: part.status for kind, part in verdict.parts.items()}
    assert statuses == {"first": "proved", "interior": "refuted", "last": "refuted"}
    assert (verdict.status, verdict.proof) == ("refuted", None)
    assert verdict.counterexample == verdict.parts["interior"].counterexample
    assert derive.check("λ̃₁(2) ≥ q₁(0)").status == "proved"


def test_a_proof_cites_its_theorems_and_lists_its_denominators():
    proof = derive.check("exact/q(1) >= gamma(1)/gamma(1)", "first").proof
    assert "= (−q(1) + λ̃_k) / [q(1)] ≥ 0" in proof
    assert "Rayleigh–Ritz" in proof
    assert "taken to be nonzero: q(1)" in proof
    assert "taken to be nonzero: gamma(1)" in proof


def test_a_proof_keeps_names_where_it_can_and_defines_its_symbols():
    proof = derive.check("exact^2 >= q(0)^2 + eta(0)^2", "first").proof
    assert "a_kk" not in proof
    assert "λ̃_k: the k-th largest eigenvalue" in proof
    assert "R = Σ" in derive.check("gamma(2) <= 0", "last").proof


def test_a_polynomial_that_would_take_minutes_to_factor_is_left_alone(monkeypatch):
    monkeypatch.setattr(factored, "factors", lambda poly: pytest.fail("it was factored"))
    with pytest.raises(Exhausted):
        factored.Factored.of((Poly.atom("x") - Poly.atom("y")) ** 100 - 10**15000, Work(WORK))


@pytest.mark.parametrize(
    "denominator",
    ["gamma(1) - gamma(1)", "lambda(2) - lambda(1) - eps^2*gamma(2)", "abs(eta(1)) - eta(1)", "0*exact"],
)
@pytest.mark.parametrize("template", ["1/({}) >= 0", "0/({}) = 0", "(1/({}))^0 = 1", "({})^-2 > 0"])
def test_a_relation_that_is_nowhere_defined_is_bad_input(template, denominator):
    with pytest.raises(ValueError, match="nowhere defined"):
        derive.check(template.format(denominator))


def test_a_relation_that_was_never_seen_to_be_defined_is_not_proved():
    verdict = derive.check("1/(abs(eps - 1e9) + eps - 1e9) > 0", "first", budget=2000)
    assert (verdict.status, verdict.closest) == ("undecided", None)


def test_undecided_says_what_was_tried():
    verdict = derive.check("eta(0) <= exact/2", "first", budget=4000)
    assert verdict.status == "undecided"
    assert 2000 < verdict.cases_tried < 6000
    assert verdict.leading_term == "1/2·λ_k"
    assert verdict.closest.left <= verdict.closest.right


def test_what_fails_only_below_whole_numbers_is_undecided_and_shown():
    verdict = derive.check("lambda(0) >= 1e-30", "first", budget=2000)
    assert verdict.status == "undecided"
    assert verdict.closest.left < verdict.closest.right
    assert isinstance(verdict.closest.data[0][0], Fraction)
    assert "closest case breaks it" in str(verdict)


@pytest.mark.parametrize(
    ("relation", "text", "expected"),
    [
        ("exact >= lambda(3)", "ε⁴·γ₄", lambda o: o.eps**4 * o.gamma(4)),
        ("q(1) >= exact", "ε⁴·ψ₂ᵀ(S − λ_k)ψ₂", lambda o: o.eps**4 * dot(o.psi(2), gaps(o, 2))),
        ("abs(q(2) - exact) >= 0", "−ε⁶·ψ₃ᵀ(S − λ_k)ψ₃", lambda o: -(o.eps**6) * dot(o.psi(3), gaps(o, 3))),
        ("eta(2) <= eta(1)", "ε²·‖(S − λ_k)ψ₂‖", lambda o: o.eps**2 * mpmath.norm(gaps(o, 2))),
        ("sin(0)/eps^2 >= 1", "‖ψ₁‖ / [ε]", lambda o: mpmath.norm(o.psi(1)) / o.eps),
    ],
)
def test_the_leading_term_is_the_limit(relation, text, expected):
    assert leading_term(parse(relation), "first", None) == text
    with mpmath.workdps(DIGITS):
        data = [[1, 2, 3]] + [[5, 0, 1], [-3, 1, 0], [0, -2, 1], [1, 0, 0]] * 5000
        oracle = Oracle(data, [0], 0)
        left, right = (oracle.side(side).value for side in relation.replace("<", ">").split(">="))
        assert abs((right - left if "<" in relation else left - right) / expected(oracle) - 1) < 1e-3


def gaps(oracle, m):
    return oracle.S * oracle.psi(m) - oracle.value * oracle.psi(m)


def test_searches_are_seeded_and_verdicts_can_be_pickled():
    verdict = derive.check("q(3) >= q(2)", "first", seed=5)
    assert pickle.loads(pickle.dumps(verdict)) == verdict == derive.check("q(3) >= q(2)", "first", seed=5)


@pytest.mark.parametrize(
    "arguments",
    [{"component": "second"}, {"component": 0}, {"size": 0}, {"size": 1.0}, {"seed": -1}, {"budget": 0}],
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ValueError, match=f"^{min(arguments)} must be"):
        derive.check("eps > 0", **arguments)
