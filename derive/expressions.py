"""Canonical polynomials as SymPy expressions."""

from collections.abc import Callable
from functools import cache, cmp_to_key, partial
from itertools import groupby

import sympy

from derive import symbols
from derive.algebra import EPS, LAMBDA, Poly
from derive.quotients import Direction, Scalar
from derive.symbols import alpha, eigenvalues, eigenvectors, i, k, p, r
from derive.words import chain, parts

_SYMPY_ORDER = cmp_to_key(sympy.Basic.compare)


def expression(value: Scalar | Direction, model: str) -> sympy.Expr:
    convert = partial(polynomial, atom=partial(_scalar, model=model))
    if isinstance(value, Scalar):
        return value.map(convert).combined()
    terms = [weight * _vector(word, model) for word, weight in value.map(convert).across.terms.items()]
    if model == "general":
        return sympy.MatAdd(*[symbols.phi] * value.along, *terms).doit(deep=False)
    return sympy.Add(value.along * eigenvectors[k], *terms)


def polynomial(poly: Poly, atom: Callable[[str], sympy.Expr]) -> sympy.Expr:
    """What `Add` and `Mul` would return, built in their order so that they need not search for like terms."""
    powers = {key: [(name, len(list(run))) for name, run in groupby(key)] for key in poly.terms}
    factors = {power: atom(power[0]) ** power[1] for power in set().union(*powers.values())}
    ordered = sorted(factors, key=lambda power: _SYMPY_ORDER(factors[power]))
    rank = {power: position for position, power in enumerate(ordered)}

    rows = []
    for key, weight in poly.terms.items():
        row = [(0, weight)] * (weight != 1) + sorted((1, rank[power]) for power in powers[key])
        rows.append((len(row), row))
    terms = [
        sympy.Mul(*(factors[ordered[x]] if is_factor else x for is_factor, x in row), evaluate=False)
        for _, row in sorted(rows)
    ]
    return sympy.Add(
        *sorted(terms, key=lambda term: (not term.is_Number, _SYMPY_ORDER(term))), evaluate=False
    )


@cache
def _scalar(word: str, model: str) -> sympy.Expr:
    if word == EPS:
        return symbols.eps
    if model == "general":
        return symbols.lam if word == LAMBDA else symbols.Bracket(symbols.phi, *_matrices(word))
    if word == LAMBDA:
        return eigenvalues[k]
    if model == "single" and word != "a":
        return symbols.t(*parts(word)[1])
    return _sum(word, model)


def _vector(word: str, model: str) -> sympy.Expr:
    return sympy.MatMul(*_matrices(word), symbols.phi).doit() if model == "general" else _sum(word, model)


def _matrices(word: str) -> list[sympy.MatrixSymbol]:
    return [getattr(symbols, letter) for letter in word]


def _sum(word: str, model: str) -> sympy.Expr:
    gaps, links, direction = chain(word)
    result = sympy.Mul(
        *(_mean_product(link, model) ** count for link, count in links.items()),
        *((eigenvalues[_index(j)] - eigenvalues[k]) ** -power for j, power in gaps.items()),
        eigenvectors[_index(direction)] if direction else 1,
    )
    for j in reversed(gaps):
        result = symbols.SumOthers(result, _index(j), k, p)
    return result


@cache
def _mean_product(components: str, model: str) -> sympy.Expr:
    """The mean, over the deleted rows, of the product of their scores on these components."""
    if model == "single":
        return alpha[_index(components)]
    return sympy.Sum(sympy.Mul(*(alpha[_index(j), i] for j in components)) / r, (i, 1, r))


def _index(name: str) -> sympy.Symbol:
    return sympy.Symbol(name, integer=True, positive=True)
