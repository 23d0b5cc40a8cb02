"""The note's scalar filter g_k(λ) = λ₀^k/(λ^k + λ₀^k), in SymPy, with k a symbol."""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

import mpmath
import numpy as np
import sympy

from derive.claims.claim import Claim, Outcomes, agreement, require, short
from derive.claims.quantifiers import on_excerpt, same
from derive.claims.study import Study
from numeric import spectral

ALL_K = "all k"
EXPANDED_THROUGH = 8
j, k = sympy.symbols("j k", integer=True, positive=True)
radius, lam, rho, t = sympy.symbols("lambda_0 lambda rho t", positive=True)
x, z = sympy.symbols("x z")

NODE = radius * sympy.exp((2 * j + 1) * sympy.pi * sympy.I / k)
OMEGA_J = sympy.exp(2 * sympy.pi * sympy.I * j / k)
WEIGHT = -z / (k * radius**k)
"""a_j, at the node z."""


def g(value: Any, count: Any = k) -> sympy.Expr:
    return radius**count / (value**count + radius**count)


def _at_a_node(expression: sympy.Expr) -> sympy.Expr:
    return sympy.expand_power_exp(expression).subs(z**k, -(radius**k))


def _expanded(difference: Callable[[Any, list[Any], list[Any]], Any]) -> Iterator[int]:
    """The small k at which difference(x, nodes, powers of ω) is not 0, in exact arithmetic with λ₀ = 1."""
    ring, root, variable = sympy.ring("w x", sympy.ZZ)
    for count in range(1, EXPANDED_THROUGH + 1):
        minimal = ring(sympy.cyclotomic_poly(2 * count, ring.symbols[0]))
        omegas = [root ** (2 * power) for power in range(1, count + 1)]
        if ring(difference(variable, [omega * root for omega in omegas], omegas)).rem(minimal):
            yield count


def _multiplied_out(difference: Callable[[Any, list[Any], list[Any]], Any]) -> str:
    """A proof for all k rests on the factor theorem, so small k are multiplied out as well."""
    wrong = list(_expanded(difference))
    require(not wrong, f"the sides differ for k = {wrong}")
    return ALL_K


def _roots(candidate: sympy.Expr, power: sympy.Expr) -> str:
    """Each of the k candidates has this k-th power, and they are a k-th of a turn apart."""
    modulus, exponential = candidate.as_independent(j)
    same(modulus**k * sympy.exp(sympy.expand(exponential.exp * k)).expand(), power)
    same(exponential.exp.subs(j, j + 1) - exponential.exp, 2 * sympy.pi * sympy.I / k)
    return ALL_K


def _weights() -> str:
    """At a simple root, the product of the differences is the derivative."""
    same(_at_a_node(1 / (z**k + radius**k).diff(z)), WEIGHT)
    return _multiplied_out(
        lambda x, nodes, _: nodes[0] * prod(nodes[0] - node for node in nodes[1:]) + len(nodes)
    )


def _partial_fractions() -> str:
    """g_k vanishes at infinity and its poles are simple, so its residues determine it."""
    numerator, denominator = sympy.fraction(g(z))
    same(_at_a_node(numerator / denominator.diff(z)), radius**k * WEIGHT)
    same(radius**k * WEIGHT, -z / k)
    return _multiplied_out(
        lambda x, nodes, _: (
            len(nodes) + sum(own * prod(x - node for node in nodes if node != own) for own in nodes)
        )
    )


def _one_pole(study: Study) -> str:
    nodes = [NODE.subs({j: number, k: 2, radius: 1}) for number in (1, 2)]
    printed = sympy.simplify(sum(WEIGHT.subs({z: node, k: 2, radius: 1}) / (2 - nodes[-1]) for node in nodes))
    true = g(2, 2).subs(radius, 1)
    require(printed != true, "the sides agree")
    return f"k = 2, λ₀ = 1, λ = 2: {printed}, not {true}"


def _telescoping() -> str:
    """By induction from k = 1."""
    same(x - 1, (x - 1) * x**0)
    same((x ** (k + 1) - 1) - (x**k - 1), (x - 1) * x**k)
    return ALL_K


def _misprint(printed: sympy.Expr) -> Callable[[Study], str]:
    """A wrong form of x^k − 1."""

    def evaluate(study: Study) -> str:
        found, true = (side.subs({k: 2, x: 2}).doit() for side in (printed, x**k - 1))
        require(found != true, "the sides agree")
        return f"k = 2, x = 2: {found}, not {true}"

    return evaluate


def _factors() -> str:
    _roots(OMEGA_J, 1)
    return _multiplied_out(lambda x, _, omegas: prod(x - omega for omega in omegas) - x ** len(omegas) + 1)


def _product_of_chords() -> str:
    """Divide Π(x − ω^j) by x − 1, and let x tend to 1."""
    _factors()
    same((x**k - 1).diff(x).subs(x, 1), k)
    return _multiplied_out(lambda x, _, omegas: prod(1 - omega for omega in omegas[:-1]) - len(omegas))


def _error() -> str:
    same(1 - g(rho * radius), rho**k / (1 + rho**k))
    same(g(radius / rho), rho**k / (1 + rho**k))
    return "all k and λ ≥ 0, except λ = λ₀"


def _no_limit(study: Study) -> str:
    found = sympy.limit(g(-2 * radius, 2 * k).subs(radius, 1), k, sympy.oo)
    require(found != 1, "the limit is g")
    require(g(-radius, 3).is_infinite, "an odd k has no pole")
    return f"λ = −2λ₀: {found}, not 1; odd k has a pole at −λ₀"


def _limit() -> str:
    """g_k is a function of (λ/λ₀)^k, which tends to 0 for |λ| < λ₀ and to infinity for λ > λ₀."""
    same(g(x * radius).expand(), 1 / (1 + x**k))
    limits = [sympy.limit(1 / (1 + x), x, power) for power in (0, 1, sympy.oo)]
    require(limits == [1, sympy.Rational(1, 2), 0], f"the limits are {limits}")
    return "all λ > −λ₀"


def _trapezoid() -> str:
    circle = radius * sympy.exp(2 * sympy.pi * sympy.I * t)
    integrand = -circle.diff(t) / (2 * sympy.pi * sympy.I * (lam - circle))
    same(integrand.subs(circle, z) / k, -z / (k * (lam - z)))
    same(circle.subs(t, (j + sympy.Rational(1, 2)) / k).expand(), NODE.expand())
    return ALL_K


def _doubling() -> str:
    same(g(x, 2 * k), g(x) ** 2 / (g(x) ** 2 + (1 - g(x)) ** 2))
    return ALL_K


def _companion_matrix(study: Study) -> str:
    count, size = 64, 82.0
    error = np.abs(np.abs(np.roots([1] + [0] * (count - 1) + [size**count])) / size - 1).max()
    require(error > 1e-6, f"it is off by only {short(error, 2)}")
    return f"k = {count}, λ₀ = {size:.0f}: a modulus is off by {error:.0%}"


def _closed_form_nodes(study: Study) -> Outcomes:
    for count in (1, 2, 3, 64):
        nodes = np.array(spectral.nodes(82, count, digits=study.digits)) / 82
        printed = [mpmath.expjpi(mpmath.mpf(2 * number + 1) / count) for number in range(count)]
        yield agreement(np.append(nodes - printed, nodes**count + 1), f"k = {count}")


CLAIMS = [
    Claim("note", "z_j = λ₀e^((2j+1)πi/k) are the roots of z^k + λ₀^k", lambda: _roots(NODE, -(radius**k))),
    Claim(
        "note",
        "np.roots computes them",
        example=_companion_matrix,
        correction=Claim("derived", "The closed form does", cases=_closed_form_nodes, on=on_excerpt),
    ),
    Claim(
        "note",
        "x^k − 1 = (x−1)Σ x^j, for j = 1 … k",
        example=_misprint((x - 1) * sympy.Sum(x**j, (j, 1, k))),
        correction=Claim("derived", "j runs from 0 to k−1", _telescoping),
    ),
    Claim(
        "note",
        "x^k − 1 = Π(1 − ω^j), with ω = e^(2πi/k)",
        example=_misprint(sympy.Product(1 - OMEGA_J, (j, 1, k))),
        correction=Claim("derived", "x^k − 1 = Π(x − ω^j)", _factors),
    ),
    Claim("note", "Π(1 − ω^j) = k, for j = 1 … k−1", _product_of_chords),
    Claim("note", "a_j = 1/Π(z_j − z_j′) = −z_j/(kλ₀^k)", _weights),
    Claim(
        "note",
        "g_k(λ) = λ₀^k Σ a_j/(λ − z_k)",
        example=_one_pole,
        correction=Claim("derived", "λ₀^k Σ a_j/(λ − z_j) = −(1/k)Σ z_j/(λ − z_j)", _partial_fractions),
    ),
    Claim(
        "note",
        "g = lim g_k on the real line",
        example=_no_limit,
        correction=Claim("derived", "For λ > −λ₀ only, and with g(λ₀) = ½", _limit),
    ),
    Claim("derived", "g_k is the k-point trapezoid rule on the circle", _trapezoid),
    Claim("derived", "|g_k − g| = ρ^k/(1+ρ^k), ρ = min(λ/λ₀, λ₀/λ)", _error),
    Claim("derived", "g_2k = g_k²/(g_k² + (1−g_k)²)", _doubling),
]
