"""Lower the projector's series to plans: its coefficients, and the change of a leading subspace."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from derive.algebra import total
from derive.codegen.layouts import General, SingleRows, Subsets, Vectors
from derive.codegen.plan import Binding, Plan, Rank, Step
from derive.codegen.source import Function
from derive.contour.group import Combination, Word, projector_words, transposed
from derive.contour.pole import Pole
from derive.models import perturbation
from derive.quotients import Direction

COMMITTED_ORDER = 2

_WIDTHS = "1rPQ"
"""The lengths that an axis can have, from the shortest as a rule: one, the deleted rows, inside, outside."""


class _OneRow(Vectors):
    """Explicit vectors for one deleted row, whose only operator is ααᵀ."""

    usage, axes, _any_operator = SingleRows.usage, SingleRows.axes, "B"

    def __init__(self) -> None:
        super().__init__("scores")

    def on_phi(self, operator: str) -> Step:
        return self.plan.step("{}[:, None]", self.arrays["scores"], rank=Rank.VECTOR).named("mean")

    def on_vector(self, operator: str, vector: Step) -> Step:
        return self.on_phi(operator) * self.dot(self.on_phi(operator), vector)


_LAYOUTS: dict[str, type[General | Subsets | _OneRow]] = {
    "general": General,
    "deletion": Subsets,
    "single": _OneRow,
}


class _Factor(NamedTuple):
    matrix: Step
    columns: str


class _Blocks:
    """Words as stacks of blocks. A and B stay products of score rows, and never become p × p matrices."""

    def __init__(self, model: str, leading: bool = False) -> None:
        self.model = model
        self.plan = plan = Plan()
        arrays = ("M", "N") if model == "general" else ("scores",)
        choice = plan.leaf("leading" if leading else "group")
        eigenvalues = plan.leaf("eigenvalues", Rank.COMPONENT)
        self.parameters = {
            step.template: step
            for step in (
                eigenvalues,
                *(plan.leaf(name, Rank.VECTOR) for name in arrays),
                plan.leaf("eps"),
                choice,
            )
        }
        if leading:
            self.sides = {"P": plan.step(":{}", choice), "Q": plan.step("{}:", choice)}
        else:
            others = plan.step("np.delete(np.arange(len({})), {})", eigenvalues, choice)
            self.sides = {"P": choice, "Q": others.named("outside")}
        self.inside, outside = (plan.step("{}[{}]", eigenvalues, self.sides[side]) for side in "PQ")
        gaps = (plan.step("{}[:, None]", outside) - self.inside).named("gaps")
        self.weights = (plan.leaf("1") / gaps).named("weights")
        self.word = cache(self._word)

    def function(self, name: str, summary: str, result: Step, degree: int) -> Function:
        layout = _LAYOUTS[self.model]
        usage = layout.usage.splitlines()[0]
        usage += "\ngroup: a slice or a list of positions, with no eigenvalue that is also outside it."
        return Function(name, summary, self.parameters, result, usage, _decorator(layout.axes, degree))

    def block(self, words: Combination, ends: str) -> Step | int:
        """The sum of the words between these two sides. 𝒮 is linear, so it is applied once."""
        terms = {word: weight for word, weight in words.items() if (word[0], word[-1]) == tuple(ends)}
        inner = {word[1]: x for word, x in terms.items() if len(word) == 3 and isinstance(word[1], tuple)}
        rest = [self.word(word) * x for word, x in terms.items() if len(word) != 3 or word[1] not in inner]
        solved = [self.weights * total(self.word(word) * x for word, x in inner.items())] if inner else []
        result: Step | int = total([*solved, *rest])
        return result

    def apply(self, template: str, matrix: Step) -> Step:
        sign, step = matrix.unsigned()
        return self.plan.step(template, step) * sign

    def transpose(self, matrix: Step) -> Step:
        return self.apply("{}.swapaxes(-1, -2)", matrix)

    def zero(self, index: str) -> Step:
        """A zero for each subset, which gives a constant result the shape of the others."""
        like = self.parameters["M"] if self.model == "general" else self._scores()
        return self.plan.step(f"0 * {{}}[..., {index}]", like, binding=Binding.PRODUCT)

    def _word(self, word: Word) -> Step:
        factors = [x for i in range(1, len(word), 2) for x in self._factors(*word[i - 1 : i + 2])]
        return self._product(factors)

    def _product(self, factors: Sequence[_Factor]) -> Step:
        """The last multiplication runs over the shortest axis."""
        if len(factors) == 1:
            return factors[0].matrix
        cut = min(range(1, len(factors)), key=lambda i: _WIDTHS.index(factors[i - 1].columns))
        left, right = self._product(factors[:cut]), self._product(factors[cut:])
        return left * right if factors[cut - 1].columns == "1" else left @ right

    def _factors(self, left: str | Word, operator: str | Word, right: str | Word) -> list[_Factor]:
        left, right = str(left), str(right)
        if not isinstance(operator, str):
            solved = self.weights * self.word(operator if left == "Q" else transposed(operator))
            return [_Factor(solved if left == "Q" else self.transpose(solved), right)]
        if self.model == "general":
            ends = self.sides[left], self.sides[right]
            block = self.plan.step("{}[..., {}, :][..., {}]", self.parameters[operator], *ends)
            return [_Factor(block.named(f"{left}{operator}{right}"), right)]

        name, rows = "scores", self._scores()
        size = self.plan.step("{}.shape[1]", rows, rank=Rank.CONSTANT).named("r")
        if operator == "B" and self.model == "deletion":
            name, rows = "mean", (self.plan.step("{}.sum(axis=1)[:, None]", rows) / size).named("mean")
        first, second = (
            self.plan.step("{}[..., {}]", rows, self.sides[side]).named(f"{name}_{side}")
            for side in (left, right)
        )
        if operator == "B":
            return [_Factor(self.transpose(first), "1"), _Factor(second, right)]
        return [_Factor(self.transpose(first) / size, "r"), _Factor(second, right)]

    def _scores(self) -> Step:
        """As (subsets, r, p)."""
        scores = self.parameters["scores"]
        return self.plan.step("{}[:, None]", scores).named("rows") if self.model == "single" else scores


def subspace_changes() -> list[Function]:
    """The block of P̃ − P that turns the leading subspace, through each committed order."""
    functions = []
    for prefix, model in ("single", "single"), ("subsets", "deletion"):
        for order in range(1, COMMITTED_ORDER + 1):
            blocks = _Blocks(model, leading=True)
            change: Any = 0
            for m in range(order, 0, -1):
                coefficient = total([blocks.block(projector_words(m, model), "QP")]).named(f"P{m}")
                change = blocks.parameters["eps"] * (coefficient + change)
            summary = f"(1 − P)P̃P through order {order}, as (subsets, p − leading, leading)."
            functions.append(Function(f"{prefix}_{order}", summary, blocks.parameters, change))
    return functions


def simple_projector(m: int, model: str) -> Function:
    layout = _LAYOUTS[model]()
    products = []
    for left, right in Pole(layout.space, perturbation(model), m).projector(m, layout.phi):
        sign, column = layout.vector_result(Direction(0, left)).unsigned()
        other_sign, row = right.unsigned()
        factors = layout.plan.step("{}[..., None]", column), layout.plan.step("{}[..., None, :]", row)
        products.append(factors[0] * factors[1] * (sign * other_sign))
    summary = f"The coefficient of ε^{m} in P̃, as (subsets, components, p, p), in the eigenbasis."
    decorator = _decorator(layout.axes, degree=0)
    return Function(f"projector_{m}", summary, layout.parameters, total(products), layout.usage, decorator)


def group_projector(words: Combination, m: int, model: str) -> Function:
    blocks = _Blocks(model)
    identity = blocks.plan.step("np.eye(len({}), dtype=int)", blocks.parameters["eigenvalues"])
    rows = {x: blocks.plan.step("{}[{}]", identity, blocks.sides[x]).named(f"{x}_rows") for x in "PQ"}

    def embedded(ends: str) -> Step | int:
        block = blocks.block(words, ends)
        return blocks.transpose(rows[ends[0]]) @ block @ rows[ends[1]] if isinstance(block, Step) else 0

    if m == 0:
        result = blocks.transpose(rows["P"]) @ rows["P"] + blocks.zero(":1, :1")
    else:
        across = total([embedded("QP")]).named("across")
        result = total([across, blocks.transpose(across), embedded("PP"), embedded("QQ")])
    summary = f"The coefficient of ε^{m} in P̃, as (subsets, p, p), in the eigenbasis."
    return blocks.function(f"group_projector_{m}", summary, result, degree=0)


def group_trace(words: Combination, m: int, model: str) -> Function:
    blocks, unperturbed = _Blocks(model), ("P", "S", "P")
    changes = blocks.block({word: weight for word, weight in words.items() if word != unperturbed}, "PP")
    parts = [
        blocks.apply("{}.trace(0, -2, -1)", changes) if isinstance(changes, Step) else blocks.zero("0, 0")
    ]
    if unperturbed in words:
        parts.append(blocks.apply("{}.sum()", blocks.inside) * words[unperturbed])
    summary = f"The coefficient of ε^{m} in tr(S̃P̃), for each subset."
    return blocks.function(f"group_trace_{m}", summary, total(parts), degree=1)


def _decorator(axes: int | None, degree: int) -> str:
    return f"in_blocks(degree={degree}, axes={axes})" if axes else ""
