import json
import re

import pytest

import derive


def test_q1_fits_on_a_few_lines_with_its_symbols_defined(eigenshift):
    assert eigenshift("show", "q(1)").stdout.splitlines() == [
        "q(1) = λ + [ε⟨M⟩ + ε²(⟨N⟩ − ⟨MRM⟩) + ε³(−2⟨MRN⟩ + ⟨MRMRM⟩) + ε⁴⟨MRNRM⟩] / (1 + ε²⟨MR²M⟩)",
        "where",
        "  S̃ = S + εM + ε²N;  λ, φ: a simple eigenvalue λ_k of S and its unit vector;  ⟨W⟩ = φᵀWφ",
        "  R = Σ_{j≠k} φ_j φ_jᵀ/(λ_j − λ_k)",
    ]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (derive.eigenvalue(1, "deletion"), "λ̃(1) = λ_k + ε(λ_k − (1/r)Σ_{i∈I} α_ki²)"),
        (derive.rayleigh(0, "deletion"), "q(0) = λ_k + ε(λ_k − (1/r)Σ_{i∈I} α_ki²) − ε²α_kI²"),
        (derive.psi(1, "deletion"), "ψ₁ = Σ_{j≠k} ((1/r)Σ_{i∈I} α_ki α_ji)φ_j/(λ_j − λ_k)"),
        (derive.gamma(2, "single"), "γ₂ = −α_k² − α_k² t₁"),
        (derive.residual(1).series(3), "η(1)² = 0 + O(ε⁴)"),
    ],
    ids=range(5),
)
def test_text(formula, text):
    assert formula.text() == text


@pytest.mark.parametrize("model", ["general", "deletion", "single"])
@pytest.mark.parametrize("name", ["γ₃", "psi(2)", "λ̃(4)", "phi(2)", "q(2)", "eta(1)"])
def test_latex_is_ascii_and_balanced(eigenshift, name, model):
    latex = json.loads(eigenshift("show", name, "--model", model, "--format", "latex", "--json").stdout)[
        "formula"
    ]
    assert latex.isascii()
    assert all(line.count("{") == line.count("}") for line in latex.splitlines())
    assert len(re.findall(r"\\[bB]igg?l", latex)) == len(re.findall(r"\\[bB]igg?r", latex))


def test_the_other_formats(eigenshift):
    assert eigenshift("show", "gamma(1)", "--format", "sympy").stdout == "Bracket(phi, M)\n"
    assert eigenshift("show", "q(1)", "--format", "numpy").stdout == derive.rayleigh(1).source()
    assert "ε³" not in eigenshift("show", "q(1)", "--series", 2).stdout.replace("O(ε³)", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r(1)"], "is not one of"),
        (["q₁"], "is not one of"),
        (["q(99)"], "from 0 to"),
        (["q(1)", "--group"], "simple"),
    ],
)
def test_bad_names(eigenshift, arguments, message):
    result = eigenshift("show", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_pipe_in_a_legacy_code_page_gets_utf8(copy):
    result = copy.run("-m", "derive.cli", "show", "gamma(1)", PYTHONIOENCODING="cp1252")
    assert result.stdout.startswith("γ₁ = ⟨M⟩")
