"""Lay a formula out in powers of ε, and break it into lines of text or LaTeX."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import groupby

from derive.algebra import EPS, LAMBDA, Poly
from derive.factoring import factors
from derive.notation import EPSILON, Mark, Notation
from derive.quotients import Direction, Scalar

TEXT_WIDTH = 96
LATEX_WIDTH = 52
"""In lower-case letters: what fits beside a left side on the line of an article."""

Pieces = list[Mark]
"""Mathematics that may be broken between the pieces."""
Term = tuple[int, Pieces]
"""An integer weight and what it multiplies."""

_ROUND = Mark("(", r"\bigl("), Mark(")", r"\bigr)")
_TALL = Mark("(", r"\biggl("), Mark(")", r"\biggr)")
_SQUARE = Mark("[", r"\biggl["), Mark("]", r"\biggr]")


def equations(name: Mark, value: Scalar | Direction, notation: Notation) -> list[tuple[Mark, Pieces]]:
    """Left and right sides: the formula, and then its denominator if that needs a line of its own."""
    atom = cache(notation.scalar)
    if isinstance(value, Direction):
        return [(name, in_powers({"": Poly.of(value.along), **value.across.terms}, atom, notation.vector))]

    def write(poly: Poly) -> Pieces:
        return _factored(poly, atom) if notation.model == "single" else in_powers({"": poly}, atom)

    base = in_powers({"": value.base}, atom)
    if not value.numerator:
        return [(name, base)]
    norm, numerator = in_powers({"": value.norm}, atom), write(value.numerator)
    plus = Mark.plain(" + " if value.base else "")
    start = base if value.base else []
    if not value.overlap and _typeset_width(Mark.join(numerator)) < 1.3 * LATEX_WIDTH:
        top, bottom = Mark.join(numerator), Mark.join(norm)
        if notation.model == "single" and top.text[0] == "−":
            top, plus = Mark.join(write(-value.numerator)), Mark.plain(" − ")
        fraction = Mark(f"[{top.text}] / ({bottom.text})", rf"\frac{{{top.latex}}}{{{bottom.latex}}}")
        return [(name, [*start, plus + fraction])]
    right = start + _enclose(numerator, plus + _SQUARE[0], _SQUARE[1] + Mark(" / D", r"\big/ D"))
    if value.overlap:
        closing = _SQUARE[1].power(2) + Mark(" / D²", r"\big/ D^2")
        right += _enclose(write(value.overlap), Mark.plain(" − ") + _SQUARE[0], closing)
    return [(name, right), (Mark.plain("D"), norm)]


def in_powers(
    weights: Mapping[str, Poly], atom: Callable[[str], Mark], word: Callable[[str], Mark] = Mark.plain
) -> Pieces:
    """Σ weight·word, grouped by powers of ε. `atom` and `word` spell the scalars and the words."""
    groups: defaultdict[int, list[Term]] = defaultdict(list)
    for name in sorted(weights, key=lambda name: (len(name), name)):
        for power, poly in weights[name].collect().items():
            for monomial in sorted(poly.terms, key=lambda key: (len(key), list(map(_rank, key)))):
                marks = [atom(x).power(len(list(run))) for x, run in groupby(sorted(monomial, key=_rank))]
                groups[power].append((poly.terms[monomial], [_product([*marks, word(name)])]))

    terms = groups.pop(0, [])
    for power, group in sorted(groups.items()):
        factor = EPSILON.power(power)
        if len(group) == 1:
            terms.append((group[0][0], [factor + group[0][1][0]]))
        else:
            sign = -1 if all(weight < 0 for weight, _ in group) else 1
            inner = _signed((sign * weight, pieces) for weight, pieces in group)
            opening, closing = _TALL if any("Σ" in piece.text for piece in inner) else _ROUND
            terms.append((sign, _enclose(inner, factor + opening, closing)))
    return _signed(terms)


def text(sides: list[tuple[Mark, Pieces]]) -> str:
    return "\n".join(
        f"{left.text} = "
        + "\n     ".join(line.text for line in _lines(right, TEXT_WIDTH, lambda mark: len(mark.text)))
        for left, right in sides
    )


def latex(sides: list[tuple[Mark, Pieces]]) -> str:
    """For a math environment. More than one line needs amsmath, as the definitions do."""
    rows = [
        f"{left.latex} &= "
        + " \\\\\n  &\\quad ".join(line.latex for line in _lines(right, LATEX_WIDTH, _typeset_width))
        for left, right in sides
    ]
    body = " \\\\\n".join(rows)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}" if "\n" in body else body.replace("&", "")


def _factored(poly: Poly, atom: Callable[[str], Mark]) -> Pieces:
    constant, found = factors(poly)
    common = Counter({min(factor.atoms): power for factor, power in found if len(factor.terms) == 1})
    pieces = in_powers({"": Poly({tuple(sorted(common.elements())): constant})}, atom)
    for factor, power in found:
        if len(factor.terms) > 1:
            first, *rest = _enclose(in_powers({"": factor}, atom), _ROUND[0], _ROUND[1].power(power))
            pieces = [*pieces[:-1], pieces[-1] + first, *rest]
    return pieces


def _rank(atom: str) -> tuple[int, str]:
    return 0 if atom in (EPS, LAMBDA) else len(atom), atom


def _product(marks: list[Mark]) -> Mark:
    marks = [mark for mark in marks if mark.text]
    return Mark.join([*(mark.closed() for mark in marks[:-1]), *marks[-1:]])


def _signed(terms: Iterable[Term]) -> Pieces:
    pieces: Pieces = []
    for weight, (first, *rest) in terms:
        sign = (" − " if weight < 0 else " + ") if pieces else "−" * (weight < 0)
        size = "" if abs(weight) == 1 and first.text else str(abs(weight))
        pieces += [Mark.plain(sign + size) + first, *rest]
    return pieces or [Mark.plain("0")]


def _enclose(pieces: Pieces, opening: Mark, closing: Mark) -> Pieces:
    pieces = [opening + pieces[0], *pieces[1:]]
    return [*pieces[:-1], pieces[-1] + closing]


def _lines(pieces: Pieces, limit: int, width: Callable[[Mark], float]) -> Pieces:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if width(lines[-1] + piece) > limit:
            lines.append(piece)
        else:
            lines[-1] += piece
    return lines


def _typeset_width(mark: Mark) -> float:
    """A rough measure: scripts are small, capitals and signs wide, and a fraction is its wider part."""
    flat = re.sub(r"\\sum_\{.*?\}", "MM", mark.latex)
    flat = re.sub(r"[_^](?:\{(.*?)\}|(.))", lambda script: "x" * len(script[1] or script[2]), flat)
    flat = re.sub(r"\\t?frac\{(.*?)\}\{(.*?)\}", lambda parts: max(parts.groups(), key=_letters), flat)
    return _letters(flat)


def _letters(latex: str) -> float:
    symbols = re.findall(r"\\[a-z]+|\S", re.sub(r"\\[bB]igg?[lr]?", "", latex))
    return sum(2.2 if symbol in "+-" else 1.8 if symbol.isupper() else 0.9 for symbol in symbols)
