"""Polynomials and certificates as the lines of a proof."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from derive.algebra import EPS, Poly
from derive.notation import Mark, Notation
from derive.printing import in_powers
from derive.relations.atoms import NAMED
from derive.relations.certificate import Fact, Term
from derive.relations.factored import Factored
from derive.relations.work import Exhausted

MAX_TERMS = 24
"""A longer polynomial is cut short in print."""
Lines = tuple[str, ...]
_SYMBOLS = {"a": r"α_\wI", "A": r"a_\w\w", "aRa": "t[₀-₉]"}
"""A word for each symbol that needs a definition, and how to recognise the symbol."""
_IN_REASONS = {
    "λ̃_k": "λ̃_k: the k-th largest eigenvalue of the covariance S̃ of the remaining rows",
    " R,": Notation("general").definitions({"R"})[-1].text,
}


def comparison(sign: int, strict: bool) -> str:
    return ("≥>" if sign > 0 else "≤<")[strict] + " 0"


class Wording:
    def __init__(self, model: str) -> None:
        self.notation = Notation(model)

    def poly(self, poly: Poly) -> str:
        _check_length(poly.terms.values())
        pieces = [piece.text for piece in in_powers({"": poly}, self._atom)]
        cut = f" … {len(pieces) - MAX_TERMS} more terms" * (len(pieces) > MAX_TERMS)
        return "".join(pieces[:MAX_TERMS]).strip() + cut

    def factored(self, value: Factored) -> str:
        unit, top = value.unit, [(factor, power) for factor, power in value.powers.items() if power > 0]
        for position, (factor, power) in enumerate(top):
            if unit < 0 and power % 2 and min(factor.terms.values()) < 0:
                unit, top[position] = -unit, (-factor, power)
        bottom = [(factor, -power) for factor, power in value.powers.items() if power < 0]
        over = f" / [{self._product(Fraction(1), bottom)}]" if bottom else ""
        return self._product(unit, top, alone=not bottom) + over

    def certificate(self, target: Poly, terms: list[Term], strict: bool) -> Lines:
        """The sum of terms, unless it is just one fact, and then each fact that it rests on."""
        facts = dict.fromkeys(fact for term in terms for fact in term.facts if fact.strict or not fact.root)
        reasons = [f"{self._fact(fact)} {comparison(1, fact.strict)}   ({fact.reason})" for fact in facts]
        if [fact.poly for fact in facts] == [target]:
            return tuple(reasons)
        written = " + ".join(self._product(term.weight, _powers(term.facts), alone=False) for term in terms)
        sides = dict.fromkeys([self.poly(target), written])
        return f"{' = '.join(sides)} {comparison(1, strict)}", *reasons

    def definitions(self, text: str) -> list[str]:
        """What the symbols in this text mean."""
        words = {word for word, pattern in _SYMBOLS.items() if re.search(pattern, text)}
        lines = [mark.text for mark in self.notation.definitions(words)]
        return lines + [line for symbol, line in _IN_REASONS.items() if symbol in text]

    def _atom(self, name: str) -> Mark:
        return Mark(name.removeprefix(NAMED)) if name.startswith(NAMED) else self.notation.scalar(name)

    def _fact(self, fact: Fact) -> str:
        return self._product(Fraction(1), _powers([fact]))

    def _product(self, weight: Fraction, powers: list[tuple[Poly, int]], alone: bool = True) -> str:
        _check_length(weight.as_integer_ratio())
        texts = [str(abs(weight))] * (abs(weight) != 1 or not powers)
        for poly, power in sorted(powers, key=lambda item: (len(item[0].terms), item[0].atoms != {EPS})):
            text = self.poly(poly)
            is_all = alone and weight == 1 and powers == [(poly, 1)]
            is_simple = len(poly.terms) == 1 and not text.startswith(("−", "Σ"))
            texts.append(Mark(text if is_all or is_simple else f"({text})").power(power).text)
        return "−" * (weight < 0) + "·".join(texts)


def _check_length(numbers: Iterable[int]) -> None:
    """Python prints no integer of more than 4,300 digits, and nobody could read it."""
    if any(number.bit_length() > 14_000 for number in numbers):
        raise Exhausted


def _powers(facts: Iterable[Fact]) -> list[tuple[Poly, int]]:
    return [(x.root, 2 * count) if x.root else (x.poly, count) for x, count in Counter(facts).items()]
