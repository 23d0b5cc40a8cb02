"""How each model's scalars and vectors are held in arrays, for all subsets and components at once."""

from abc import ABC, abstractmethod
from typing import Any

from derive.algebra import EPS, LAMBDA, Vector, total
from derive.codegen.plan import Binding, Plan, Rank, Step
from derive.quotients import Direction
from derive.series import MEAN, Space
from derive.words import WordSpace, parts

_COMPONENTS = "components: a slice or a list of positions, each of a simple eigenvalue."
_SCORES = "the deleted rows, centred, in the eigenbasis."


class Layout(ABC):
    usage: str
    axes: int | None = None
    """Those of the scores, if the model has any."""
    space: Space

    def __init__(self, *arrays: str) -> None:
        self.plan = plan = Plan()
        self.eps, self.components = plan.leaf("eps"), plan.leaf("components")
        self.eigenvalues = plan.leaf("eigenvalues", Rank.COMPONENT)
        self.arrays = {name: plan.leaf(name, Rank.SCALAR) for name in arrays}
        self.parameters = {
            "eigenvalues": self.eigenvalues,
            **self.arrays,
            "eps": self.eps,
            "components": self.components,
        }
        self.inverse_gaps = plan.call("inverse_gaps", self.eigenvalues, self.components)
        self.phi = plan.step("np.eye(len({}), dtype=int)[{}]", self.eigenvalues, self.components).named("phi")

    @abstractmethod
    def scalar_result(self, value: Step | int) -> Step:
        """As a (subsets, components) array."""

    @abstractmethod
    def vector_result(self, value: Direction) -> Step:
        """As a (subsets, components, p) array."""

    def _filled(self, value: Any, like: Step) -> Step:
        """Give a value that no deletion changes the same shape as the others."""
        if isinstance(value, Step) and value.rank >= like.rank:
            return value
        filled: Step = self.plan.step("0 * {}", like, binding=Binding.PRODUCT) + value
        return filled


class SingleRows(Layout):
    """A scalar is a (rows, components) array. Each sum over j ≠ k is one matrix product."""

    usage = f"eigenvalues: (p,). scores: (rows, p), {_SCORES} eps: 1/(n − 1).\n{_COMPONENTS}"
    axes = 2

    def __init__(self) -> None:
        super().__init__("scores")
        self.scores = self.arrays["scores"]
        self.squares = (self.scores * self.scores).named("squares")
        self.space = WordSpace(self.atom)

    def atom(self, word: str) -> Step:
        if word == EPS:
            return self.eps
        if word == LAMBDA:
            return self.plan.step("{}[{}]", self.eigenvalues, self.components).named("lam")
        if word == MEAN:
            return self.plan.step("{}[:, {}]", self.scores, self.components).named("a")
        if word == MEAN * 2:
            return self.plan.step("{}[:, {}]", self.squares, self.components).named("a2")
        (power,) = parts(word)[1]
        return (self.squares @ self._weights(power)).named(f"t{power}")

    def scalar_result(self, value: Step | int) -> Step:
        return self._filled(value, self.atom(MEAN))

    def vector_result(self, value: Direction) -> Step:
        plan, scores = self.plan, self.plan.step("{}[:, None]", self.scores, rank=Rank.VECTOR)
        weights = total(
            plan.step("{}[..., None]", weight, rank=Rank.VECTOR)
            * plan.step("{}.T", self._weights(len(word) - 1))
            for word, weight in Vector.of(value.across).terms.items()
        )
        turn = weights * scores if weights else 0
        return self._filled(total([turn, self.phi if value.along else 0]), scores)

    def _weights(self, power: int) -> Step:
        if power == 0:
            return self.plan.step("{}.T", 1 - self.phi).named("Q")
        if power == 1:
            return self.inverse_gaps.named("R")
        return (self._weights(power - 1) * self._weights(1)).named(f"R{power}")


class Vectors(Layout):
    """A vector is a (subsets, components, p) array, and a scalar has the shape (subsets, components, 1)."""

    def __init__(self, *arrays: str) -> None:
        super().__init__(*arrays)
        self.eigenvalue = self.plan.step("{}[{}, None]", self.eigenvalues, self.components).named("lam")
        self.complement = (1 - self.phi).named("Q")
        self.space = self

    @abstractmethod
    def on_phi(self, operator: str) -> Step:
        """Wφ."""

    @abstractmethod
    def on_vector(self, operator: str, vector: Step) -> Step:
        """Wv."""

    def corner(self, operator: str) -> Step:
        return self.dot(self.phi, self.on_phi(operator)).named(f"{operator}_kk")

    def column(self, operator: str) -> Step:
        return (self.complement * self.on_phi(operator)).named(f"Q{operator}")

    def apply(self, operator: str, vector: Step) -> Step:
        sign, step = vector.unsigned()
        return self.complement * self.on_vector(operator, step) * sign

    def gaps(self, vector: Step) -> Step:
        return (self.eigenvalues - self.eigenvalue).named("gaps") * vector

    def resolve(self, vector: Step) -> Step:
        return self.plan.step("{}.T", self.inverse_gaps).named("R") * vector

    def dot(self, left: Step, right: Step) -> Step:
        (sign, first), (other_sign, second) = left.operands(right)
        return self.plan.call("dot", first, second, rank=Rank.SCALAR) * (sign * other_sign)

    def scalar_result(self, value: Step | int) -> Step:
        return self.plan.step("{}[..., 0]", self._filled(value, self.corner(self._any_operator)))

    def vector_result(self, value: Direction) -> Step:
        return self._filled(
            total([value.across, self.phi if value.along else 0]), self.on_phi(self._any_operator)
        )

    _any_operator: str


class Subsets(Vectors):
    usage = f"eigenvalues: (p,). scores: (subsets, r, p), {_SCORES} eps: r/(n − r).\n{_COMPONENTS}"
    axes = 3
    _any_operator = MEAN

    def __init__(self) -> None:
        super().__init__("scores")
        self.scores = self.arrays["scores"]
        self.size = self.plan.step("{}.shape[1]", self.scores, rank=Rank.CONSTANT).named("r")

    def on_phi(self, operator: str) -> Step:
        if operator == MEAN:
            rows = self.plan.step("{}.sum(axis=1)[:, None]", self.scores, rank=Rank.VECTOR)
            return (rows / self.size).named("mean")
        own = self.plan.step("{}.swapaxes(1, 2)[:, {}]", self.scores, self.components, rank=Rank.VECTOR)
        return (own / self.size @ self.scores).named("A_phi")

    def on_vector(self, operator: str, vector: Step) -> Step:
        moment = self.plan.call("second_moment", self.scores, rank=Rank.CONSTANT).named("A")
        return self.plan.add("{}({})", (moment, vector), (Binding.ATOM, Binding.SUM), Binding.ATOM)


class General(Vectors):
    usage = (
        f"eigenvalues: (p,). M, N: (p, p) or a stack of such, symmetric and in the eigenbasis.\n{_COMPONENTS}"
    )
    _any_operator = "M"

    def __init__(self) -> None:
        super().__init__("M", "N")

    def on_phi(self, operator: str) -> Step:
        return self.plan.step("{}[..., {}, :]", self.arrays[operator], self.components, rank=Rank.VECTOR)

    def on_vector(self, operator: str, vector: Step) -> Step:
        return vector @ self.arrays[operator]


LAYOUTS: dict[str, type[SingleRows | Subsets | General]] = {
    "general": General,
    "deletion": Subsets,
    "single": SingleRows,
}
