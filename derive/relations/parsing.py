"""Text to a `Relation`, by a grammar. A mistake gets a caret and a suggestion."""

import re
import unicodedata
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from derive.relations.tree import (
    MINUS,
    Abs,
    Node,
    Number,
    Power,
    Product,
    Quantity,
    Relation,
    Sum,
    evaluate,
    is_constant,
    negative,
)

MAX_LENGTH = 1_000
MAX_NESTING = 30
MAX_ORDER = 30
MAX_DEGREE = 100
"""Of any term, counting each number and quantity as one factor. This limits exponents too."""
MAX_MAGNITUDE = 300

_GRAMMAR = r"""
start: sum COMPARISON sum
?sum: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: SIGN signed -> unary | power
?power: atom | atom POWER signed | atom SUPERSCRIPT
?atom: NUMBER | call | OPEN sum ")" -> group | BAR sum BAR -> group
call: NAME [SUBSCRIPT] [OPEN sum ")"]

COMPARISON: /[<>=]=?|[≥≤⩾⩽]/
SIGN: /[-+−–]/
POWER.2: /\^|\*\*/
TIMES: /[*·×⋅\/]/
OPEN: "("
BAR: "|"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,9})?/
NAME: /[A-Za-zα-ωϵ][A-Za-z0-9\u0303~]*/
SUBSCRIPT: /[₀-₉]+|[ₚₖ]|_([0-9]+|[pk])/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
%ignore /\s+/
"""

_COMPARISONS = {"≥": ">=", "⩾": ">=", "≤": "<=", "⩽": "<=", "==": "="}
_SPELLINGS = {"λ̃": "lambda", "λ~": "lambda", "λ": "lambda", "γ": "gamma", "η": "eta", "ε": "eps", "ϵ": "eps"}
_WITH_ORDER = ("lambda", "q", "gamma", "eta", "sin")
_NAMES = (*_WITH_ORDER, "exact", "eps", "abs")
# As in the paper, λ̃ without an order is the eigenvalue after the deletion, and λ the one before it.
_BARE = {"λ̃": Quantity("exact"), "λ~": Quantity("exact"), "λ": Quantity("lambda", 0)}
# In LaTeX the order is a superscript in parentheses.
_ORDER_AS_POWER = re.compile(r"(λ[\u0303~]?(?:[₁ₚₖ]|_[1pk])?)\s*(\^)\s*\(\s*([0-9]+)\s*\)")
_SUBSCRIPTS = {"1": "first", "p": "last", "k": "any"}
_VOCABULARY = "use lambda(m), q(m), gamma(m), eta(m), sin(m), exact, eps, numbers, + - * / ^ and abs()"


def parse(text: str, component: str = "any") -> Relation:
    """The relation that `text` states about a component, which its subscripts may narrow.

    >>> relation = parse("λ̃₁(2) ≥ q₁(0) − ε²·γ₂")
    >>> print(relation, "|", relation.component)
    lambda(2) >= q(0) - eps^2*gamma(2) | first
    """
    if not isinstance(text, str):
        raise ValueError(f"a relation must be text, such as 'lambda(1) >= q(0)', not {text!r:.60}")
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the relation has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    builder = _Builder(text, component)
    if found := _ORDER_AS_POWER.search(text):
        advice = f"write {found[1]}({found[3]}) for the order, or {found[1]}^{found[3]} for a power"
        builder.fail(found.start(2), f"this could be an order or a power; {advice}")
    try:
        left, comparison, right = _parser().parse(text).children
    except UnexpectedCharacters as error:
        builder.fail(error.pos_in_stream, f"unexpected character {error.char!r}; {_VOCABULARY}")
    except UnexpectedToken as error:
        position = len(text.rstrip()) if error.token.type == "$END" else error.token.start_pos
        builder.fail(position, _advice(error.token, error.accepts))
    sides = builder.build(left, 0), builder.build(right, 0)
    return Relation(sides[0], _COMPARISONS.get(str(comparison), str(comparison)), sides[1], builder.component)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _advice(token: Token, expected: set[str]) -> str:
    if token.type == "COMPARISON" and "$END" in expected:
        return "a relation has one comparison; check each link of a chain by itself"
    if token.type == "COMPARISON" and "NUMBER" in expected:
        return "expected a number or a quantity; the comparisons are >=, <=, >, < and ="
    if "NUMBER" in expected:
        return "expected a number or a quantity, such as q(0)"
    if token.type in ("NUMBER", "NAME", "OPEN"):
        return "expected an operator; write a product with *, as in 2*eps"
    if token.type == "SUBSCRIPT":
        return "a subscript comes straight after a name, as in q₁(0)"
    for closing, name in (("RPAR", "parenthesis"), ("BAR", "bar")):
        if closing in expected:
            return f"expected an operator or a closing {name}"
    if token.type == "$END":
        return "expected a comparison and a right side, such as >= 0"
    return f"unexpected {str(token)!r}; check the parentheses and operators before it"


class _Builder:
    def __init__(self, text: str, component: str) -> None:
        self.text, self.component = text, component
        self.subscript: Token | None = None
        """The last one that named a component."""

    def fail(self, position: Any, message: str) -> NoReturn:
        line = "".join(letter if letter.isprintable() else " " for letter in self.text)
        start = max(0, position - 60)
        indent = sum(not unicodedata.combining(letter) for letter in line[start:position])
        raise ValueError(f"{message}\n    {line[start : position + 40]}\n    {' ' * indent}^") from None

    def build(self, tree: Any, depth: int) -> Node:
        if isinstance(tree, Token):
            value = Decimal(tree)
            if value and abs(value.adjusted()) > MAX_MAGNITUDE:
                self.fail(tree.start_pos, f"numbers run from 1e-{MAX_MAGNITUDE} to 1e{MAX_MAGNITUDE}")
            return Number(value or Decimal(0))
        if depth > MAX_NESTING:
            self.fail(tree.meta.start_pos, f"the limit is {MAX_NESTING} levels of nesting; flatten this part")
        node: Node = getattr(self, f"_{tree.data}")(tree.children, depth)
        if _degree(node) > MAX_DEGREE:
            self.fail(tree.meta.start_pos, f"this term has more than {MAX_DEGREE} factors; lower its powers")
        return node

    def _sum(self, children: list[Any], depth: int) -> Node:
        terms = [self.build(child, depth) for child in children[::2]]
        return Sum(tuple(map(_signed, ["+", *children[1::2]], terms)))

    def _product(self, children: list[Any], depth: int) -> Node:
        factors = [self.build(child, depth) for child in children[::2]]
        pairs = zip([Token("TIMES", "*"), *children[1::2]], factors, strict=True)
        return Product(tuple(self._raised(x, -1, sign) if sign == "/" else x for sign, x in pairs))

    def _unary(self, children: list[Any], depth: int) -> Node:
        return _signed(children[0], self.build(children[1], depth + 1))

    def _group(self, children: list[Any], depth: int) -> Node:
        inner = self.build(children[1], depth + 1)
        return Abs(inner) if children[0] == "|" else inner

    def _power(self, children: list[Any], depth: int) -> Node:
        base, sign, *rest = children
        exponent = _constant(self.build(rest[0], depth + 1)) if rest else int(_plain(sign).replace("−", "-"))
        if exponent is None or exponent.denominator != 1 or abs(exponent) > MAX_DEGREE:
            self.fail(sign.start_pos, f"an exponent is a whole number from -{MAX_DEGREE} to {MAX_DEGREE}")
        return self._raised(self.build(base, depth), int(exponent), sign)

    def _raised(self, base: Node, exponent: int, sign: Token) -> Node:
        if exponent < 0 and _constant(base) == 0:
            self.fail(sign.start_pos, "this divides by zero, so the relation is nowhere defined")
        return Power(base, exponent)

    def _call(self, children: list[Any], depth: int) -> Node:
        word, subscript, _, inside = children
        name = _SPELLINGS.get(word, str(word))
        if name not in _NAMES:
            self.fail(word.start_pos, f"unknown name {str(word)!r}; {_suggestion(word)}")
        argument = None if inside is None else self.build(inside, depth + 1)
        if subscript and name == "gamma":
            if argument or not _plain(subscript).isdigit():
                self.fail(subscript.start_pos, "on γ a subscript is the order; write γ₂ or gamma(2)")
            argument = Number(Decimal(_plain(subscript)))
        elif subscript:
            self._narrow(name, subscript)

        if name == "abs":
            return Abs(argument) if argument else self.fail(word.end_pos, "write abs(...) around something")
        if name not in _WITH_ORDER:
            if argument:
                self.fail(word.end_pos, f"{name} takes no order; write a product with *")
            return Quantity(name)
        if argument is None and word in _BARE:
            return _BARE[word]
        order = argument and _constant(argument)
        if not isinstance(order, Fraction) or order not in range(MAX_ORDER + 1):
            self.fail(word.end_pos, f"{name} needs an order from 0 to {MAX_ORDER}, as in {name}(1)")
        return Quantity(name, int(order))

    def _narrow(self, name: str, subscript: Token) -> None:
        named = _SUBSCRIPTS.get(_plain(subscript))
        if name in ("eps", "abs"):
            self.fail(subscript.start_pos, f"{name} takes no subscript; remove it")
        if named is None:
            advice = f"the order goes in parentheses, as in {name}(2)"
            self.fail(subscript.start_pos, f"this subscript is the component, ₁ or ₚ; {advice}")
        if "any" not in (named, self.component) and named != self.component:
            conflict = f"this names the {named} component, but the relation is about the {self.component}"
            self.fail(subscript.start_pos, f"{conflict}; name one component throughout")
        if self.subscript and _plain(self.subscript) != _plain(subscript):
            conflict = f"this compares component {_plain(subscript)} with component {_plain(self.subscript)}"
            self.fail(subscript.start_pos, f"{conflict}; name one component throughout")
        self.subscript = subscript
        if named != "any":
            self.component = named


def _signed(sign: str, node: Node) -> Node:
    return node if sign == "+" else negative(node)


def _plain(script: str) -> str:
    """A subscript or superscript in ordinary characters."""
    return unicodedata.normalize("NFKC", script).removeprefix("_")


def _constant(node: Node) -> Any:
    """The exact value, or None if it depends on the data."""

    def exact(number: Any) -> Fraction:
        return Fraction(number.value)

    return evaluate(node, exact) if is_constant(node) else None


def _degree(node: Node) -> int:
    match node:
        case Sum(parts):
            return max(map(_degree, parts))
        case Product(parts):
            return sum(map(_degree, parts))
        case Power(base, exponent):
            return _degree(base) * max(abs(exponent), 1)
        case Abs(base):
            return _degree(base)
    return int(node != MINUS)


def _suggestion(word: str) -> str:
    stem, digits = re.findall(r"(.*?)(\d*)$", word.lower())[0]
    for name in get_close_matches(_SPELLINGS.get(stem, stem), _NAMES, 1, cutoff=0.55):
        return f"did you mean {name}({digits or 'm'})?" if name in _WITH_ORDER else f"did you mean {name}?"
    return _VOCABULARY
