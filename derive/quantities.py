"""The public formulas. A model is "general" (any M and N), "deletion" (r rows) or "single" (one row)."""

from derive import quotients
from derive.formula import Quantity
from derive.models import MAX_ORDER, MAX_QUOTIENT_ORDER, MAX_RESIDUAL_ORDER, check_model
from derive.notation import Mark
from numeric.arguments import check_integer


def gamma(m: int, model: str = "general") -> Quantity:
    """γ_m, the coefficient of ε^m in the eigenvalue.

    >>> gamma(2)
    γ₂ = ⟨N⟩ − ⟨MRM⟩
    """
    return quantity("gamma", _checked(m, model, MAX_ORDER), model)


def psi(m: int, model: str = "general") -> Quantity:
    """ψ_m, the coefficient of ε^m in the eigenvector, normalised by φᵀψ_m = 0.

    >>> psi(2)
    ψ₂ = −RNφ − ⟨M⟩R²Mφ + RMRMφ
    """
    return quantity("psi", _checked(m, model, MAX_ORDER), model)


def eigenvalue(m: int, model: str = "general") -> Quantity:
    """λ̃(m), the eigenvalue's series through ε^m.

    >>> eigenvalue(1, "single")
    λ̃(1) = λ_k + ε(λ_k − α_k²)
    """
    return quantity("eigenvalue", _checked(m, model, MAX_ORDER), model)


def eigenvector(m: int, model: str = "general") -> Quantity:
    """φ̃(m), the eigenvector's series through ε^m. It is not of unit length.

    >>> eigenvector(1)
    φ̃(1) = φ − εRMφ
    """
    return quantity("eigenvector", _checked(m, model, MAX_ORDER), model)


def rayleigh(m: int, model: str = "general") -> Quantity:
    """q(m), the Rayleigh quotient of S̃ at φ̃(m), in closed form.

    >>> rayleigh(0)
    q(0) = λ + ε⟨M⟩ + ε²⟨N⟩
    """
    return quantity("rayleigh", _checked(m, model, MAX_QUOTIENT_ORDER), model)


def residual(m: int, model: str = "general") -> Quantity:
    """η(m)² = ‖S̃v − q(m)v‖², for v = φ̃(m) scaled to unit length.

    >>> residual(0)
    η(0)² = ε²⟨MQM⟩ + 2ε³⟨MQN⟩ + ε⁴⟨NQN⟩
    """
    return quantity("residual", _checked(m, model, MAX_RESIDUAL_ORDER), model)


def quantity(kind: str, m: int, model: str) -> Quantity:
    """Any of the above, with no limit on the order: generated code never needs the expanded form."""
    name, degree = {
        "gamma": (Mark("γ", r"\gamma").sub(m), 1),
        "psi": (Mark("ψ", r"\psi").sub(m), 0),
        "eigenvalue": (Mark(f"λ̃({m})", rf"\tilde\lambda^{{({m})}}"), 1),
        "eigenvector": (Mark(f"φ̃({m})", rf"\tilde\phi^{{({m})}}"), 0),
        "rayleigh": (Mark(f"q({m})", f"q^{{({m})}}"), 1),
        "residual": (Mark(f"η({m})²", rf"\bigl(\eta^{{({m})}}\bigr)^2"), 2),
    }[kind]
    return Quantity(getattr(quotients, kind), m, model, name, degree)


def _checked(m: int, model: str, limits: dict[str, int]) -> int:
    check_model(model)
    return check_integer(f"the order, in the {model} model,", m, 0, limits[model])
