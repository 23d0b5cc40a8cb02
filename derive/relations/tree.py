"""A relation as a tree. Subtraction is a product with −1, and division a power of −1."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, reduce
from operator import add, mul
from typing import Any

KINDS = ("first", "interior", "last")
"""The kinds of component. A relation is proved or refuted for each kind apart."""


@dataclass(frozen=True)
class Number:
    value: Decimal


@dataclass(frozen=True)
class Quantity:
    name: str
    order: int | None = None


@dataclass(frozen=True)
class Sum:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Product:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Power:
    base: "Node"
    exponent: int


@dataclass(frozen=True)
class Abs:
    base: "Node"


Node = Number | Quantity | Sum | Product | Power | Abs
ZERO, ONE, MINUS = Number(Decimal(0)), Number(Decimal(1)), Number(Decimal(-1))


@dataclass(frozen=True)
class Relation:
    left: Node
    comparison: str
    """One of >=, >, <=, < and =."""
    right: Node
    component: str = "any"
    """The component that the subscripts name."""

    def __str__(self) -> str:
        return f"{show(self.left)} {self.comparison} {show(self.right)}"

    @property
    def strict(self) -> bool:
        return "=" not in self.comparison

    @cached_property
    def margin(self) -> Node:
        """The side that is claimed to be larger, less the other."""
        larger, smaller = (self.right, self.left) if "<" in self.comparison else (self.left, self.right)
        if ZERO in (larger, smaller):
            return larger if smaller == ZERO else negative(smaller)
        return Sum((*(larger.parts if isinstance(larger, Sum) else [larger]), negative(smaller)))

    @cached_property
    def nodes(self) -> list[Node]:
        return [*walk(self.left), *walk(self.right)]

    @cached_property
    def quantities(self) -> list[Quantity]:
        return list(dict.fromkeys(node for node in self.nodes if isinstance(node, Quantity)))

    @cached_property
    def denominators(self) -> list[Node]:
        """Those that depend on the data, innermost first."""
        bases = (node.base for node in self.nodes if isinstance(node, Power) and node.exponent < 0)
        return list(dict.fromkeys(base for base in bases if not is_constant(base)))

    def uses(self, name: str) -> bool:
        return any(quantity.name == name for quantity in self.quantities)


def negative(node: Node) -> Node:
    return Product((MINUS, node))


def walk(node: Node) -> Iterator[Node]:
    """Every node, each after its children."""
    match node:
        case Sum(parts) | Product(parts):
            for part in parts:
                yield from walk(part)
        case Power(base) | Abs(base):
            yield from walk(base)
    yield node


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Quantity) for part in walk(node))


def evaluate(
    root: Node,
    leaf: Callable[[Number | Quantity], Any],
    total: Callable[[list[Any]], Any] = lambda terms: reduce(add, terms),
    invert: Callable[[Any], Any] = lambda value: 1 / value,
    absolute: Callable[[Any], Any] = abs,
) -> Any:
    """The value of a tree in any arithmetic. A zeroth power is 1 wherever its base is defined."""

    def value(node: Node) -> Any:
        match node:
            case Sum(parts):
                return total(list(map(value, parts)))
            case Product(parts):
                return reduce(mul, map(value, parts))
            case Power(base, exponent):
                factor = invert(value(base)) if exponent < 0 else value(base)
                return reduce(mul, [factor] * abs(exponent) or [leaf(ONE)])
            case Abs(base):
                return absolute(value(base))
        return leaf(node)

    return value(root)


def show(node: Node, within: tuple[type, ...] = ()) -> str:
    """The node in the plain spelling, in parentheses if it is of one of the types `within`."""
    match node:
        case Number(value):
            return str(value).lower()
        case Quantity(name, order):
            return name if order is None else f"{name}({order})"
        case Abs(base):
            return f"abs({show(base)})"
        case Power(base, exponent):
            text = f"{show(base, (Sum, Product, Power))}^{exponent}"
        case Product((first, second)) if first == MINUS:
            text = f"-{show(second, (Sum,))}"
        case Product((first, *others)):
            text = show(first, (Sum,)) + "".join(map(_factor, others))
        case Sum(parts):
            text = " + ".join(show(part, (Sum,)) for part in parts).replace("+ -", "- ")
    return f"({text})" if isinstance(node, within) else text


def _factor(node: Node) -> str:
    if isinstance(node, Power) and node.exponent == -1:
        return f"/{show(node.base, (Sum, Product))}"
    return f"*{show(node, (Sum, Product))}"
