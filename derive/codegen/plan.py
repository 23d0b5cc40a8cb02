"""A plan of array operations. Asking for the same operation twice gives the same step, so it runs once."""

from dataclasses import dataclass
from enum import IntEnum


class Rank(IntEnum):
    """What a step varies with, from the cheapest to the dearest."""

    CONSTANT = 0
    COMPONENT = 1
    SCALAR = 2
    VECTOR = 3


class Binding(IntEnum):
    """How tightly an expression holds together."""

    SUM = 0
    PRODUCT = 1
    SIGN = 2
    ATOM = 3


_NEGATION = "-{}"


@dataclass(eq=False)
class Step:
    """One operation. Arithmetic on steps extends the plan; signs move outwards, and 0 and 1 fold away."""

    plan: "Plan"
    template: str
    inputs: tuple["Step", ...]
    needs: tuple[Binding, ...]
    """An input that binds less tightly than this goes in parentheses."""
    binding: Binding
    rank: Rank
    position: int
    name: str | None = None

    def named(self, name: str) -> "Step":
        sign, step = self.unsigned()
        if step.inputs and not step.name:
            step.name = name if sign > 0 else f"minus_{name}"
        return self

    def __neg__(self) -> "Step":
        sign, step = self.unsigned()
        return step if sign < 0 else self.plan.add(_NEGATION, (self,), (Binding.PRODUCT,), Binding.PRODUCT)

    def __add__(self, other: "Step | int") -> "Step":
        if other == 0:
            return self
        (sign, left), (other_sign, right) = self.operands(other)
        if sign == other_sign:
            return left._infix("+", right, Binding.SUM) * sign
        plus, minus = (left, right) if sign > 0 else (right, left)
        if plus.template == "{} - {}" and plus.inputs[0] is minus:
            return -plus.inputs[1]
        return plus._infix("-", minus, Binding.SUM)

    __radd__ = __add__

    def __sub__(self, other: "Step | int") -> "Step":
        return self + -other

    def __rsub__(self, other: int) -> "Step":
        return -self + other

    def __mul__(self, other: "Step | int") -> "Step":
        if other in (1, -1):
            return self if other == 1 else -self
        (sign, left), (other_sign, right) = self.operands(other)
        return left._infix("*", right, Binding.PRODUCT) * (sign * other_sign)

    __rmul__ = __mul__

    def __truediv__(self, other: "Step") -> "Step":
        return self._ordered("/", other)

    def __matmul__(self, other: "Step") -> "Step":
        return self._ordered("@", other)

    def __pow__(self, exponent: int) -> "Step | int":
        if exponent < 2:
            return self if exponent else 1
        if self.rank == Rank.CONSTANT:
            return self.plan.step(f"{{}}**{exponent}", self, binding=Binding.SIGN)
        return self * self ** (exponent - 1)

    def unsigned(self) -> tuple[int, "Step"]:
        return (-1, self.inputs[0]) if self.template == _NEGATION else (1, self)

    def operands(self, other: "Step | int") -> list[tuple[int, "Step"]]:
        """Both operands without their signs, in an order that makes a + b and b + a one step."""
        if isinstance(other, int):
            return [(1 if other > 0 else -1, self.plan.leaf(str(abs(other)))), self.unsigned()]
        return sorted([self.unsigned(), other.unsigned()], key=lambda pair: (pair[1].rank, pair[1].position))

    def _ordered(self, operator: str, other: "Step") -> "Step":
        (sign, left), (other_sign, right) = self.unsigned(), other.unsigned()
        return left._infix(operator, right, Binding.PRODUCT) * (sign * other_sign)

    def _infix(self, operator: str, other: "Step", binding: Binding) -> "Step":
        if operator in "+*" and self.rank == other.rank and other.binding == binding != self.binding:
            self, other = other, self  # The same result, with no parentheses.
        return self.plan.add(f"{{}} {operator} {{}}", (self, other), (binding, Binding(binding + 1)), binding)


class Plan:
    def __init__(self) -> None:
        self._steps: dict[tuple[str, tuple[Step, ...]], Step] = {}

    def leaf(self, text: str, rank: Rank = Rank.CONSTANT) -> Step:
        """A parameter, or an integer."""
        return self.add(text, (), (), Binding.ATOM, rank)

    def step(
        self, template: str, *inputs: Step, rank: Rank | None = None, binding: Binding = Binding.ATOM
    ) -> Step:
        """Any Python expression, with {} for each input. Its rank defaults to the highest of theirs."""
        return self.add(template, inputs, (Binding.ATOM,) * len(inputs), binding, rank)

    def call(self, function: str, *inputs: Step, rank: Rank | None = None) -> Step:
        template = f"{function}({', '.join(['{}'] * len(inputs))})"
        return self.add(template, inputs, (Binding.SUM,) * len(inputs), Binding.ATOM, rank)

    def add(
        self,
        template: str,
        inputs: tuple[Step, ...],
        needs: tuple[Binding, ...],
        binding: Binding,
        rank: Rank | None = None,
    ) -> Step:
        if (template, inputs) not in self._steps:
            rank = max(step.rank for step in inputs) if rank is None else rank
            self._steps[template, inputs] = Step(
                self, template, inputs, needs, binding, rank, len(self._steps)
            )
        return self._steps[template, inputs]
