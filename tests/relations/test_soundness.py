"""No proved relation fails, and no counterexample holds, by a route that shares nothing with the prover."""

import random
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath
import pytest

import derive
from derive.algebra import Poly
from derive.relations import facts
from derive.relations.atoms import BRIEF, FULL, NAMES, Atoms
from derive.relations.certificate import Fact, Term, confirm, square
from derive.relations.parsing import parse
from derive.relations.proving import prove
from derive.relations.tree import KINDS, Quantity
from derive.relations.work import Work
from tests.relations.oracle import (
    DIGITS,
    NOISE,
    Oracle,
    Undefined,
    allows,
    assert_is_counterexample,
    kind_of,
)

LEAVES = [f"{name}({m})" for name in ("lambda", "q", "gamma", "eta", "sin") for m in range(4)]
LEAVES += ["exact", "exact", "eps", "eps", "1", "2", "0.5"]
# Each has a sign for some components or sizes, and not for others.
SIGNED = [
    "lambda(1) - q(0)",
    "lambda(2) - q(0)",
    "exact - q(0)",
    "exact - q(1)",
    "q(2) - exact",
    "-gamma(2)",
    "(1 + eps)*lambda(0) - exact",
    "lambda(0) - gamma(1)",
    "1 - 2*eps",
    "1 - sin(1)",
    "exact - eta(0)",
    "lambda(0)",
    "eps",
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(SIGNED if rng.random() < 0.6 else LEAVES)
    x, y = (f"({expression(rng, depth - 1)})" for _ in range(2))
    power = rng.choice([-2, -1, 0, 2, 2, 3])
    return rng.choice([f"{x}+{y}", f"{x}+{y}", f"{x}-{y}", f"{x}*{y}", f"{x}/{y}", f"{x}^{power}", f"abs{x}"])


def random_claim(rng):
    left, shared = expression(rng, rng.choice([1, 2, 2, 3])), rng.choice(["0", "0", *LEAVES])
    right = rng.choice([shared, shared, shared, f"{shared} - ({expression(rng, 1)})", expression(rng, 1)])
    comparison = rng.choice([">=", ">=", ">=", ">=", ">", ">", "<=", "<", "="])
    return f"{left} + {shared} {comparison} {right}", rng.choice(KINDS), rng.choice([None, None, 1, 2])


@cache
def oracles(kind, size):
    """Generic deletions, and the symmetric and degenerate ones on which inequalities become equalities."""
    rng, found = random.Random(f"{kind} {size}"), []
    while len(found) < 24:
        p, r = rng.randint(2, 4), size or rng.randint(1, 4)
        reach = rng.choice([1, 2, 9])
        data = [[rng.randint(-reach, reach) for _ in range(p)] for _ in range(r + rng.choice([2, 2, 3, 6]))]
        if len(found) % 3 == 0:
            data = [
                [x * (j == i) for j in range(p)]
                for i in range(p)
                for a in [rng.randint(1, 4)]
                for x in (a, -a)
            ]
            data += [[0] * p] * r
        k = rng.randrange(p)
        with suppress(Undefined):
            if kind_of(k, p) == kind:
                found.append(Oracle(data, rng.sample(range(len(data)), r), k))
    return found


def fails_somewhere(relation, kind, size):
    with mpmath.workdps(DIGITS):
        for oracle in oracles(kind, size):
            with suppress(Undefined):
                if not allows(relation, oracle.outcome(relation)):
                    return True
    return False


def audit(rng):
    """The verdict on a random claim, once the oracle has agreed with it."""
    relation, kind, size = random_claim(rng)
    try:
        verdict = derive.check(relation, kind, size, budget=1000)
    except ValueError as error:
        assert "nowhere defined" in str(error)  # noqa: PT017
        never_true = "0*({}) > 0*({})".format(*re.split("[<>=]+", relation))
        assert not fails_somewhere(never_true, kind, size)
        return "bad input"
    if verdict.status == "proved":
        assert not fails_somewhere(relation, kind, size), verdict
    if verdict.status == "refuted":
        assert_is_counterexample(relation, verdict)
    return verdict.status


def test_random_relations_get_no_wrong_verdict():
    rng = random.Random(0)
    statuses = Counter(audit(rng) for _ in range(100))
    assert min(statuses["proved"], statuses["refuted"]) >= 15


def test_the_oracle_notices_a_wrong_theorem(monkeypatch):
    monkeypatch.setattr(facts, "_SIGN_OF_R", {"first": 1, "last": -1})
    assert prove(parse("lambda(2) <= q(0)"), "first", None)
    assert fails_somewhere("lambda(2) <= q(0)", "first", None)


@pytest.mark.parametrize(("kind", "size", "level"), list(product(KINDS, [None, 1, 2], [NAMES, BRIEF, FULL])))
def test_every_fact_that_a_proof_may_use_is_true(kind, size, level):
    atoms = Atoms(size, level, Work(10**7))
    quantities = [Quantity(name, m) for name in ("q", "eta", "sin") for m in (0, 1)]
    known = list(facts.theorems(quantities, kind, size, atoms))
    names = atoms.gamma(6).atoms.union(*(fact.poly.atoms for fact in known))
    known += facts.gram_forms(names, kind)
    with mpmath.workdps(DIGITS):
        for oracle in oracles(kind, size)[:10]:
            spellings = {"ε": "eps", "λ": "lambda(0)", "'λ̃_k": "exact"}

            @cache
            def value(atom, oracle=oracle, spellings=spellings):
                if atom in spellings or atom.startswith("'"):
                    return oracle.side(spellings.get(atom, atom[1:].replace("η", "eta"))).value
                return oracle.word(atom)

            for fact in known:
                with suppress(Undefined):
                    assert fact.poly.evaluate(value, sum) > (NOISE if fact.strict else -NOISE), fact


X, Y, ONE = Poly.atom("x"), Poly.atom("y"), Fraction(1)


@pytest.mark.parametrize(
    ("target", "terms", "strict", "fault"),
    [
        (X * X + Y, [Term(ONE, (square(X),))], False, "add up"),
        (-X * X, [Term(-ONE, (square(X),))], False, "not positive"),
        (X * X * Y, [Term(ONE, (square(X), Fact(Y, "given", strict=True)))], True, "strictly"),
    ],
)
def test_the_checker_rejects_a_faulty_certificate(target, terms, strict, fault):
    with pytest.raises(ArithmeticError, match=fault):
        confirm(target, terms, strict)
