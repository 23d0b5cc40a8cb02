import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.relations.parsing import parse
from tests.relations.test_soundness import random_claim


@pytest.mark.parametrize(
    ("text", "plain", "component"),
    [
        ("λ̃(2) ≥ q(0)", "lambda(2) >= q(0)", "any"),
        ("λ̃₁(2) ≥ q₁(0)", "lambda(2) >= q(0)", "first"),
        ("ηₚ(1) ≤ ε²·γ₂ − γ₁₀", "eta(1) <= eps^2*gamma(2) - gamma(10)", "last"),
        ("λ̃₁ ≤ (1+ε)×λ₁", "exact <= (1 + eps)*lambda(0)", "first"),
        ("|q_p(1) - exact| == eps**-2 * gamma_3", "abs(q(1) - exact) = eps^-2*gamma(3)", "last"),
        ("-eps^2^3 < ε⁻¹", "-eps^8 < eps^-1", "any"),
        ("eps/2/3 - 1 - 2 > 1/(2*eps)", "eps/2/3 - 1 - 2 > 1/(2*eps)", "any"),
    ],
)
def test_spellings(text, plain, component):
    relation = parse(text)
    assert (str(relation), relation.component) == (plain, component)


def test_a_printed_relation_reads_back_the_same():
    rng = random.Random(1)
    for _ in range(200):
        printed = str(parse(random_claim(rng)[0]))
        assert str(parse(printed)) == printed


@pytest.mark.parametrize(
    ("before", "after", "advice"),
    [
        ("", "lamda(1) >= q(0)", "did you mean lambda(m)?"),
        ("0 > ", "gamma2", "did you mean gamma(2)?"),
        ("λ̃(1) ≥ ", "Exact", "did you mean exact?"),
        ("2 ", "eps > 0", "write a product with *"),
        ("q", " >= 0", "needs an order"),
        ("q", "(31) >= 0", "from 0 to 30"),
        ("q", "(-1) >= 0", "from 0 to 30"),
        ("q", "(eps) >= 0", "from 0 to 30"),
        ("eps", "(1) > 0", "takes no order"),
        ("q(1)", "", "expected a comparison"),
        ("q(1) >=", "", "expected a number or a quantity"),
        ("(q(1) ", ">= 0", "closing parenthesis"),
        ("q(1)", ") >= 0", "check the parentheses"),
        ("q(1) =", "> 0", "the comparisons are"),
        ("0 < eps ", "< 1", "one comparison"),
        ("eps ", "!= 1", "unexpected character"),
        ("eps", "^0.5 > 0", "whole number"),
        ("2", "^eps > 0", "whole number"),
        ("9", "^9^9 > 0", "whole number"),
        ("0 < ", "((1+1)^99)^99", "more than 100 factors"),
        ("0 < ", "1e999999999", "numbers run from"),
        ("eps", "/(1 - 1) > 0", "divides by zero"),
        ("q", "₂(0) > 0", "the component, ₁ or ₚ"),
        ("q₁(0) > q", "ₚ(0)", "name one component"),
        ("λ̃ₖ ≥ λ̃", "₁", "compares component 1 with component k"),
        ("q_p(0) >= q", "_k(0)", "name one component"),
        ("λ̃", "^(2) ≥ 0", "λ̃(2) for the order, or λ̃^2 for a power"),
        ("0 ≤ λ̃₁", "^(2)", "an order or a power"),
        ("γ", "ₚ > 0", "is the order"),
        ("", "__import__('os') > 0", "unexpected character"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_suggestion(before, after, advice):
    with pytest.raises(ValueError, match=r"\^$") as caught:
        parse(before + after)
    message, line, caret = str(caught.value).split("\n")
    assert advice in message
    assert line == f"    {before}{after}"
    assert caret == " " * (4 + len(before.replace("\u0303", ""))) + "^"


def test_a_subscript_may_not_conflict_with_the_component():
    with pytest.raises(ValueError, match="names the first component, but the relation is about the last"):
        parse("λ̃₁(2) ≥ q(0)", "last")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("eps+" * 300 + "1 > 0", "limit is 1,000"),
        ("(" * 400 + "1" + ")" * 400 + " > 0", "30 levels"),
        ("-" * 900 + "1 > 0", "30 levels"),
        ("1^" * 400 + "1 > 0", "30 levels"),
        (None, "must be text"),
    ],
)
def test_limits(text, limit):
    with pytest.raises(ValueError, match=limit):
        parse(text)


@given(st.lists(st.sampled_from([*"q(0)1.+-*/^|<=γλε₁ₚ²_ e", "abs", "λ̃", "\n"]), max_size=12).map("".join))
def test_any_text_is_a_relation_or_gets_a_caret(text):
    try:
        outcome = parse(text + " > 0").comparison
    except ValueError as error:
        outcome = str(error)[-1]
    assert outcome in (">", "^")
