from itertools import combinations

import mpmath
import numpy as np
import pytest

import derive
from derive.relations import evidence
from derive.testing import assert_relation
from numeric.reading import soil
from tests.relations.oracle import DIGITS, Oracle, allows

SWAP = [[3, 0], [-3, 0], [0, 2], [0, -2]]
TIED = [[1, 0], [-1, 0], [0, 1], [0, -1]]


def counts(relation, data, **options):
    found = derive.check(relation, data=data, budget=200, **options).on_data.counts
    return {outcome: count for outcome, count in found.items() if count}


@pytest.mark.parametrize("relation", ["q(1) >= lambda(3)", "sin(1) <= eta(1)/exact"])
def test_the_breaches_are_those_of_the_definitions(relation):
    data = np.random.default_rng(0).normal(size=(6, 3)).tolist()
    with mpmath.workdps(DIGITS):
        cases = [(subset, k) for subset in combinations(range(6), 2) for k in range(3)]
        expected = [case for case in cases if not allows(relation, Oracle(data, *case).outcome(relation))]
    assert 0 < len(expected) < len(cases)
    assert [breach[:2] for breach in derive.check(relation, size=2, data=data).on_data.broken] == expected


def test_data_that_agrees_proves_nothing():
    verdict = derive.check("lambda(1) >= exact", "first", data=soil())
    assert (verdict.status, verdict.on_data.counts["holds"], verdict.on_data.broken) == ("refuted", 20, [])


def test_data_refutes_what_the_search_cannot():
    data = np.array(SWAP) * 1e-20
    verdict = derive.check("lambda(0) >= 1e-30", "first", data=data, budget=200)
    assert verdict.status == "refuted"
    assert verdict.counterexample.data == data.tolist()


def test_ties_zero_denominators_and_equalities_are_counted_apart():
    assert counts("lambda(1) >= q(0)", TIED) == {"tied": 8}
    assert counts("1/(lambda(1) - q(0)) > 0", SWAP) == {"holds": 4, "undefined": 4}
    assert counts("lambda(1) > q(0)", SWAP) == {"holds": 4, "broken": 4}
    assert counts("lambda(1) - q(0) = eps^2*(lambda(0) - gamma(1))", soil()) == {"equal": 80}
    tied_after = [[1, 1, 0], [1, 0, 1], [0, 1, 1], [2, 0, 0]]
    assert counts("sin(0) <= 1", tied_after, subsets=[[3]]) == {"tied": 2, "holds": 1}


def test_a_gap_far_below_the_working_precision_is_not_a_tie():
    a = "1." + "0" * 300 + "1"
    data = [[1, 1], [-1, -1], [a, f"-{a}"], [f"-{a}", a]]
    assert counts("lambda(0) > 0", data) == {"holds": 8}


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_scale_and_width_change_nothing(scale):
    data = np.random.default_rng(1).normal(size=(4, 9)) * scale
    assert counts("lambda(1) > q(0)", data) == {"holds": 12, "tied": 24}
    assert counts("exact > q(1)", data, component="first") == {"holds": 4}


def test_too_many_subsets_are_sampled(monkeypatch):
    monkeypatch.setattr(evidence, "MAX_SUBSETS", 10)
    found = derive.check("eps > 0", "first", 3, soil()).on_data
    assert (found.subsets, found.is_sample) == (10, True)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"data": SWAP, "component": "interior"}, "3 columns or more"),
        ({"data": [[1], [2], [4]]}, "2 columns or more"),
        ({"data": SWAP, "size": 3}, "fewer than two rows"),
        ({"data": SWAP, "size": 9}, "fewer than two rows"),
        ({"data": SWAP, "size": 1, "subsets": [[0, 1]]}, "that many rows"),
        ({"subsets": [[0]]}, "pass the data"),
    ],
)
def test_bad_data(options, fault):
    with pytest.raises(ValueError, match=fault):
        derive.check("eps > 0", **options)


@pytest.mark.parametrize(
    ("relation", "data", "fault"),
    [
        ("lambda(1) >= exact", None, r"(?s)^refuted.*data: \[\[.*To reproduce: derive.check"),
        ("eta(0) <= exact/2", None, "^undecided"),
        ("q(0) >= exact", SWAP, r"(?s)does not hold.*left = 2, right = 2.66.*subsets=\[\[0\]\]"),
        ("q(0) >= 0", TIED, "nowhere defined"),
        ("q(1) > q(1)", soil(), "cannot be told from an equality"),
    ],
)
def test_the_assertion_fails(relation, data, fault):
    with pytest.raises(AssertionError, match=fault):
        assert_relation(relation, "first", data=data)


def test_the_assertion_asks_only_for_the_data_when_it_is_given():
    assert assert_relation("lambda(1) >= exact", "first", data=soil()) is None
    assert assert_relation("q(1) = q(1)", data=soil(), subsets=[[3, 7]]) is None


@pytest.mark.parametrize("relation", ["exact >= 2*q(0)", "q(0) > lambda(1)", "1/gamma(2) > 0"])
def test_a_tiny_component_is_judged_at_its_own_scale(relation):
    """Each contradicts a theorem for the last component, wherever nothing vanishes."""
    rows = [[3, 1, 2], [-1, 2, 1], [2, -3, 0], [-5, -1, -1], [1, 4, -3], [0, 1, 5]]
    data = [[x, y * 1e-140, z * 1e-150] for x, y, z in rows]
    assert derive.check(relation, "last", data=data).on_data.counts["broken"] == len(rows)
