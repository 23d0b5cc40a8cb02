"""Lower a formula to a plan.

The canonical form of a low order for one row factors into a few operations. Otherwise it has far more
terms than the recurrence has steps, so the derivation is run again with steps of the plan as its values.
"""

from dataclasses import replace

from derive import quotients
from derive.algebra import Poly, total
from derive.codegen.horner import nested
from derive.codegen.layouts import LAYOUTS, Layout, SingleRows
from derive.codegen.plan import Step
from derive.codegen.source import Function, schedule
from derive.formula import Quantity
from derive.models import perturbation
from derive.quotients import Direction, Scalar
from derive.series import MEAN, Series
from derive.words import Reading

_HIGHEST_FACTORED_ORDER = 4


def lower(formula: Quantity) -> Function:
    routes = [_from_recurrence] if formula.through is None else []
    if not routes or (formula.model == "single" and formula.order <= _HIGHEST_FACTORED_ORDER):
        routes.insert(0, _from_canonical_form)

    functions = []
    for route in routes:
        layout = LAYOUTS[formula.model]()
        value = route(formula, layout)
        if isinstance(value, Scalar):
            result, shape = layout.scalar_result(value.combined()), "(subsets, components)"
        else:
            result, shape = layout.vector_result(value), "(subsets, components, p), in the eigenbasis"
        cut = "" if formula.through is None else f" through ε^{formula.through}"
        functions.append(
            Function(
                name=f"{formula.derivation.__name__}_{formula.order}",
                summary=f"{formula.name.text}{cut}, as {shape}.",
                parameters=layout.parameters,
                result=result,
                usage=layout.usage,
                decorator=f"in_blocks(degree={formula.degree}, axes={layout.axes})" if layout.axes else "",
            )
        )
    return min(functions, key=lambda function: sum(step.rank for step in schedule(function)))


def norm_of_residual(formula: Quantity) -> Function:
    """η rather than η², which leaves the range of float64 long before the eigenvalues do."""
    square = lower(replace(formula, degree=1))
    plan = square.result.plan
    return replace(
        square,
        name=f"eta_{formula.order}",
        summary=square.summary.replace("²", ""),
        result=plan.call("np.sqrt", plan.call("abs", square.result)),
    )


def from_sums(function: Function) -> Function:
    """The elementwise part of a single-row formula, for a caller that has other uses for the sums."""
    named = {step.name: step for step in schedule(function) if step.name}
    sums = sorted(name for name in named if name[0] == "t")
    parameters = {"lam": named["lam"], "eps": function.parameters["eps"], "a2": named["a2"]}
    quantity = function.summary.partition(",")[0]
    return Function(
        name=f"{function.name}_from_sums",
        summary=f"{quantity} from λ_k, ε, α_k² and t_a = Σ_{{j≠k}} α_j²/(λ_j − λ_k)^a.",
        parameters=parameters | {name: named[name] for name in sums},
        result=function.result,
    )


def _from_recurrence(formula: Quantity, layout: Layout) -> Scalar | Direction:
    series = Series(layout.space, perturbation(formula.model))
    value = formula.derivation(series, formula.order)
    for m in range(1, formula.order + 1):
        if isinstance(psi := quotients.psi(series, m).across, Step):
            psi.named(f"psi{m}")
    return _with_named_norm(value)


def _from_canonical_form(formula: Quantity, layout: Layout) -> Scalar | Direction:
    if isinstance(layout, SingleRows):
        return _with_named_norm(formula.value.map(lambda poly: nested(_in_squares(poly), layout.atom)))
    reading = Reading(layout.space)
    value = formula.value.map(lambda poly: nested(poly, reading.scalar))
    if isinstance(value, Scalar):
        return value
    return Direction(value.along, total(reading.vector(word) * x for word, x in value.across.terms.items()))


def _with_named_norm(value: Scalar | Direction) -> Scalar | Direction:
    if isinstance(value, Scalar) and isinstance(value.norm, Step):
        value.norm.named("norm")
    return value


def _in_squares(poly: Poly) -> Poly:
    """Treat α_k² as one atom, since the sums need the squared scores anyway."""
    score, square = Poly.atom(MEAN), Poly.atom(MEAN * 2)
    return Poly.sum(
        part * square ** (power // 2) * score ** (power % 2) for power, part in poly.collect(MEAN).items()
    )
