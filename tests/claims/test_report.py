import json
import pickle

import flint
import mpmath
import numpy as np
import pytest

import derive
import numeric
from derive.claims.claim import Claim, Trial, agreement, assess, require
from derive.claims.statements.examples import example
from derive.claims.study import Study
from tests.claims.running import run

SMALL = [[4, 0], [-2, 1], [-2, -1], [1, 3]]


@pytest.fixture(scope="module")
def report():
    before = mpmath.mp.prec, flint.ctx.prec
    report = derive.verify()
    assert (mpmath.mp.prec, flint.ctx.prec) == before
    return report


def test_every_claim_applies_to_the_soil_data_and_none_fails(report):
    assert report.ok
    assert report.counts["not applicable"] == 0
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_errata_and_nothing_else_are_false_as_printed(report):
    false = [result for result in report.results if result.status == "false as printed"]
    assert [result.source for result in false] == ["paper"] * 5 + ["note"] * 8
    assert {result.correction.status for result in false} == {"proved", "holds"}


def test_inequalities_that_are_only_tested_are_not_called_proved(report):
    numbered = {result.source: result.status for result in report.results if "(" in result.source}
    proved = {f"paper ({number})" for number in (1, 4, 5, 6, 10, 11)}
    assert numbered == {f"paper ({number})": "holds" for number in range(1, 17)} | dict.fromkeys(
        proved, "proved"
    )


@pytest.mark.parametrize(
    "evidence",
    [
        "radius 7/25 < ε = 1/3",
        "A: 0 < 2, B: 3.852 > 3.556",
        "error 5.111 >",
        "tan 1.492 > η/c 1.376",
        "tan 0.7087 > η/c 0.6872",
        "holds 0.741 and 0",
        "G: k = 4 holds number 3, H: k = 1 holds number 2",
        "I: 2.035 > 1.699, J: 0.2689 > 0.2116, K: 0.6875 > 0.6789",
        *["86.6402824", "1.75801e-3", "7.68697e-4", "2.43649e-13", "4.93933e-3", "0.0811403", "0.0195438"],
        "row 8 has 2.077e-3",
    ],
)
def test_counterexamples_and_figures_have_their_known_values(report, evidence):
    assert evidence in report.text()


def test_there_is_one_line_for_each_claim_and_each_correction(report):
    lines = [line for line in report.text().splitlines() if line.startswith(tuple(report.counts))]
    assert len(lines) == len(report.results) + report.counts["false as printed"]


def test_cases_outside_the_hypothesis_are_counted_apart():
    """The count comes from NumPy alone, with η and c from their definitions."""
    X, study, met = np.asarray(numeric.soil()), Study(numeric.soil(), 15), 0
    S = np.cov(X.T, bias=True)
    values, U = np.linalg.eigh(S)
    for rows in study.subsets:
        changed = np.cov(np.delete(X, rows, axis=0).T, bias=True)
        for k, vector in enumerate(U.T):
            q = vector @ changed @ vector
            c = np.abs(np.delete(np.linalg.eigvalsh(changed), k) - q).min()
            e = study.deletion(rows).estimates[len(values) - 1 - k, 0]
            assert [float(e.q), float(e.c)] == pytest.approx([q, c])
            assert float(e.eta) == pytest.approx(np.linalg.norm(changed @ vector - q * vector))
            met += e.eta < c
    result = run("paper (12)", study)
    assert result.set_apart["with η ≥ c"] >= len(study.subsets) * 4 - met > 0
    assert result.cases + result.set_apart["with η ≥ c"] == len(study.subsets) * 4 * 3


def test_case_c_has_its_exact_values():
    e = example("C")
    assert [float(e.eta), float(e.error), float(e.c)] == pytest.approx([16 / 9, 46 / 9, 8 / 9])


@pytest.mark.parametrize(
    ("outcomes", "status"),
    [
        ([], "not applicable"),
        (["tied"], "not applicable"),
        (["tied", Trial(-1e-21, "")], "holds"),
        ([Trial(1, ""), Trial(-1e-19, "")], "failed"),
        ([Trial(mpmath.nan, "")], "failed"),
        ([agreement(1e-19, "")], "failed"),
        ([agreement(np.array([0, mpmath.nan]), "")], "failed"),
    ],
)
def test_the_status_follows_from_the_cases(outcomes, status):
    assert assess(Claim("", "", cases=lambda study: outcomes), "", Study(SMALL, 20)).status == status


def test_a_false_claim_fails_unless_its_counterexample_and_its_correction_stand():
    def status(counterexample_stands, correction_stands):
        correction = Claim("", "", lambda: require(correction_stands, "no") or "yes")
        false = Claim(
            "", "", example=lambda _: require(counterexample_stands, "no") or "yes", correction=correction
        )
        return assess(false, "", Study(SMALL, 20)).status

    assert [status(True, True), status(False, True), status(True, False)] == [
        "false as printed",
        *["failed"] * 2,
    ]


def test_the_command_on_a_file_with_a_tie(eigenshift):
    result = eigenshift("verify", "-", "--json", "--digits", 15, input="x,y\n1,0\n-1,0\n0,1\n0,-1\n")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["ok"], printed["columns"]) == (0, True, ["x", "y"])
    claims = {claim["source"]: claim for claim in printed["results"]}
    assert (claims["paper (12)"]["status"], list(claims["paper (12)"]["set_apart"])) == (
        "not applicable",
        ["tied"],
    )
    figures = [claim for claim in printed["results"] if claim["section"] == "The paper's figures"]
    assert {claim["status"] for claim in figures} == {"not applicable"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SMALL[:2],), "fewer than two rows"),
        (([[1, 2], [np.nan, 1], [0, 0]],), "(?i)nan|missing|finite"),
        ((SMALL, 0), "digits"),
        ((SMALL, 10**5), "digits"),
        ((np.zeros((3, 1001)),), "too large"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        derive.verify(*arguments)
