"""Canonical polynomials as SymPy expressions."""

from bisect import insort
from collections.abc import Callable
from functools import cache, cmp_to_key, partial
from itertools import groupby
from typing import Any

import sympy

from derive import symbols
from derive.algebra import EPS, LAMBDA, Poly
from derive.quotients import Direction, Scalar
from derive.symbols import alpha, eigenvalues, eigenvectors, i, k, p, r
from derive.words import chain, parts


def expression(value: Scalar | Direction, model: str) -> sympy.Expr:
    convert = partial(polynomial, atom=partial(_scalar, model=model))
    if isinstance(value, Scalar):
        return value.map(convert).combined()
    terms = [weight * _vector(word, model) for word, weight in value.map(convert).across.terms.items()]
    if model == "general":
        return sympy.MatAdd(*[symbols.phi] * value.along, *terms).doit(deep=False)
    return sympy.Add(value.along * eigenvectors[k], *terms)


def polynomial(poly: Poly, atom: Callable[[str], sympy.Expr]) -> sympy.Expr:
    power = cache(lambda name, exponent: atom(name) ** exponent)
    return assembled(
        [
            [sympy.Integer(weight), *(power(name, len(list(run))) for name, run in groupby(monomial))]
            for monomial, weight in poly.terms.items()
        ]
    )


def assembled(terms: list[list[sympy.Expr]]) -> sympy.Expr:
    """What `Add` and `Mul` would return, built in their order so that they need not search for like terms."""
    terms = [term[1:] if term[0] is sympy.S.One else term for term in terms]
    ordered = sorted(set().union(*terms), key=sympy_order)
    rank = {factor: position for position, factor in enumerate(ordered)}
    rows = [sorted(map(rank.__getitem__, term)) for term in terms]
    rows.sort(key=lambda row: (len(row), row))
    built = [sympy.Mul._from_args(tuple(map(ordered.__getitem__, row)), True) for row in rows]
    products = [term for term in built if term.is_Mul]
    for term in built[: len(built) - len(products)]:
        insort(products, term, key=sympy_order)
    return sympy.Add._from_args(products, True)


def sympy_order(part: sympy.Expr) -> tuple[bool, Any]:
    return not part.is_Number, cmp_to_key(sympy.Basic.compare)(part)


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
