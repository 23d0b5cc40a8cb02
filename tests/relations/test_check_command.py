import json

import mpmath
import pytest

from tests.relations.oracle import DIGITS, Oracle


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        (["lambda(1) >= q(0)"], 0, "First, interior, last component: proved"),
        (["λ̃(2) ≥ q(0)"], 1, "Last component: refuted"),
        (["-gamma(2) >= 0", "--component", "last"], 0, "divisor n"),
        (["eps <= 1/2", "--size", 1], 0, "two rows or more remain"),
        (["η₁(0) ≤ λ̃₁/2", "--budget", 500], 3, "Leading term of right − left as ε → 0: 1/2·λ_k"),
        (["lamda(1) >= 0"], 2, "did you mean lambda(m)?"),
        (["q₁(0) >= 0", "--component", "last"], 2, "name one component"),
        (["eps > 0", "--delete", 1], 2, "give --data"),
        (["eps > 0", "--no-header"], 2, "give --data"),
    ],
)
def test_exit_codes(eigenshift, arguments, code, text):
    result = eigenshift("check", *arguments)
    assert result.exit_code == code
    assert text in result.output


def test_json_counts_from_one(eigenshift):
    report = json.loads(eigenshift("check", "λ̃(2) ≥ q(0)", "--json").stdout)
    assert [part["status"] for part in report["parts"].values()] == ["proved", "refuted", "refuted"]
    example = report["counterexample"]
    with mpmath.workdps(DIGITS):
        oracle = Oracle(example["data"], [row - 1 for row in example["deleted"]], example["component"] - 1)
        assert abs(oracle.series(2) - mpmath.mpf(example["left"])) < 1e-40
        assert oracle.outcome("lambda(2) >= q(0)") == "<"


def test_json_holds_integers_of_any_length(eigenshift):
    example = json.loads(eigenshift("check", "λ₁ < 1e100", "--json").stdout)["counterexample"]
    assert max(abs(int(entry)) for row in example["data"] for entry in row) > 10**49


def test_breaches_carry_the_labels_and_numbers_of_the_file(eigenshift, tmp_path):
    file = tmp_path / "swap.csv"
    file.write_text("name,x,y\ngap,1,\neast,3,0\nwest,-3,0\nnorth,0,2\nsouth,0,-2\n")
    arguments = "check", "q₁(0) ≥ λ̃₁", "--data", file, "--drop-missing"
    assert "delete east; component 1: left = 2, right = 2.666666667" in eigenshift(*arguments).stdout
    found = json.loads(eigenshift(*arguments, "--json", "--delete", 3, "--delete", 4).stdout)["on_data"]
    assert (found["subsets"], [breach["deleted"] for breach in found["broken"]]) == (2, [[3]])
