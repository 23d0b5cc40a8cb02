"""The public formulas. A model is "general" (any M and N), "deletion" (r rows) or "single" (one row)."""

from derive.contour.formulas import GroupProjector, GroupTrace, SimpleProjector, SimpleTrace
from derive.formula import Formula
from derive.models import check_model
from numeric.arguments import check_integer

# The highest orders that are written out. Beyond one row, each order has about four times more terms.
MAX_SIMPLE_ORDER = {"general": 10, "deletion": 9, "single": 16}
MAX_GROUP_ORDER = {"general": 7, "deletion": 7, "single": 8}


def projector(m: int, model: str = "general", group: bool = False) -> Formula:
    """P_m, the coefficient of ε^m in the projector of a simple eigenvalue, or of a group that may hold ties.

    >>> projector(1)
    P₁ = −PMR − RMP
    >>> projector(1, group=True)
    P₁ = −𝒮(M) − 𝒮(M)ᵀ
    """
    return (GroupProjector if group else SimpleProjector)(_checked(m, model, group), model)


def trace(m: int, model: str = "general", group: bool = False) -> Formula:
    """τ_m, the coefficient of ε^m in the sum of the projector's eigenvalues. For a simple one it is γ_m.

    >>> trace(2)
    τ₂ = ⟨N⟩ − ⟨MRM⟩
    >>> trace(2, group=True)
    τ₂ = tr(PN) − tr(PM𝒮(M))
    """
    return (GroupTrace if group else SimpleTrace.of)(_checked(m, model, group), model)


def _checked(m: int, model: str, group: bool) -> int:
    check_model(model)
    subject, limits = ("a group", MAX_GROUP_ORDER) if group else ("a simple eigenvalue", MAX_SIMPLE_ORDER)
    return check_integer(f"the order, for {subject} in the {model} model,", m, 0, limits[model])
