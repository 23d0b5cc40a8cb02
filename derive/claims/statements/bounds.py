"""The paper's error bounds. The claims evaluate the functions of `numeric.bounds`, which users get."""

from collections.abc import Callable
from typing import Any

import sympy

from derive.claims.cases import Estimate
from derive.claims.claim import Claim, require, short
from derive.claims.quantifiers import FIRST, LAST, clearly, for_estimates, same
from derive.claims.statements.examples import example
from derive.claims.study import Study
from numeric import bounds

eta, c, t = sympy.symbols("eta c t", positive=True)
a = (eta / c) ** 2
A, B = 1 - a, (1 - a / 2 * (1 + a)) ** 2


def has_gap(e: Estimate) -> str | None:
    return None if clearly(e.deletion.study, 0, e.c) else "with c = 0"


def meets_14(e: Estimate) -> str | None:
    study = e.deletion.study
    return None if bounds.separated(e.eta + study.allowance * study.scale, e.c) else "with η ≥ c"


def _as_printed() -> str:
    same(bounds.squared_distance(eta, c), a * (1 + a))
    same(bounds.wilkinson(eta, c), eta**2 / c / (1 - a))
    same(bounds.cosine(eta, c), 1 - eta**2 / (2 * c**2) * (1 + a))
    same(bounds.eigenvalue_error(eta, c), eta**2 / c)
    same(bounds.sine(eta, c), eta / c)
    require(bounds.separated(eta, c) == (eta < c), "(14) differs")
    return "all η, c"


def _positive_under_14(*differences: sympy.Expr) -> str:
    """η = c/(1 + t) runs through 0 < η < c as t runs through the positive numbers."""
    for difference in differences:
        top, bottom = sympy.fraction(sympy.cancel(difference.subs(eta, c / (1 + t))))
        require(top.is_positive and bottom.is_positive, f"{difference} is not known to be positive")
    return "all 0 < η < c"


def _13_beats_9() -> str:
    same(B - A, a**2 * (a - 1) * (a + 3) / 4)
    return _positive_under_14(
        1 - bounds.sine(eta, c) ** 2 - bounds.cosine(eta, c) ** 2, bounds.cosine(eta, c)
    )


def _12_beats_8() -> str:
    best = bounds.eigenvalue_error(eta, c)
    return _positive_under_14(bounds.wilkinson(eta, c) - best, eta - best)


def _arctan_below_arcsin() -> str:
    """They agree at 0, and both slopes are positive."""
    x = bounds.sine(eta, c)
    same(sympy.asin(x).subs(eta, 0), sympy.atan(x).subs(eta, 0))
    return _positive_under_14(sympy.asin(x).diff(eta) ** 2 - sympy.atan(x).diff(eta) ** 2)


def _breaks(
    letter: str, separated: bool, sides: Callable[[Estimate], tuple[Any, Any]], names: tuple[str, str]
) -> Callable[[Study], str]:
    """An example, with (14) or without, whose first side exceeds its second."""

    def evaluate(study: Study) -> str:
        e = example(letter)
        left, right = sides(e)
        found = f"case {letter}: {names[0]} {short(left)} > {names[1]} {short(right)}"
        require(not has_gap(e) and separated != bool(meets_14(e)), f"case {letter} has other hypotheses")
        require(clearly(e.deletion.study, right, left), f"not so in {found}")
        return found

    return evaluate


def _tangent(e: Estimate) -> tuple[Any, Any]:
    return e.sin / e.cos, bounds.sine(e.eta, e.c)


CLAIMS = [
    Claim("package", "numeric.bounds has (7)–(9) and (12)–(14) as printed", _as_printed),
    Claim(
        "paper (7)",
        "‖φ̃ − φ̃(m)‖² ≤ a(1+a), with a = (η/c)² and cos ≥ 0",
        cases=for_estimates(
            lambda e: bounds.squared_distance(e.eta, e.c) - (1 - e.cos) ** 2 - e.sin**2,
            has_gap,
            of_angles=True,
        ),
    ),
    Claim(
        "paper (8)",
        "|λ̃ − q| ≤ (η²/c)/(1−a), if η < c",
        cases=for_estimates(lambda e: bounds.wilkinson(e.eta, e.c) - e.error, meets_14),
    ),
    Claim(
        "paper (9)",
        "cos ≥ 1 − a(1+a)/2, with signs that make cos ≥ 0",
        cases=for_estimates(lambda e: e.cos - bounds.cosine(e.eta, e.c), has_gap, of_angles=True),
    ),
    Claim(
        "paper (12)",
        "|λ̃ − q| ≤ η²/c, if η < c",
        cases=for_estimates(lambda e: bounds.eigenvalue_error(e.eta, e.c) - e.error, meets_14),
    ),
    Claim(
        "paper (13)",
        "sin ≤ η/c, if η < c",
        cases=for_estimates(lambda e: bounds.sine(e.eta, e.c) - e.sin, meets_14, of_angles=True),
    ),
    Claim(
        "paper (14)",
        "Without η < c, (12) can fail",
        example=_breaks(
            "C", False, lambda e: (e.error, bounds.eigenvalue_error(e.eta, e.c)), ("error", "η²/c")
        ),
    ),
    Claim(
        "paper (15)",
        "cos² ≥ 1 − a, if η < c",
        cases=for_estimates(lambda e: e.cos**2 - 1 + bounds.sine(e.eta, e.c) ** 2, meets_14, of_angles=True),
    ),
    Claim(
        "paper (16)",
        "tan ≤ η/c for k = 1, and also k = p, if η < c",
        cases=for_estimates(
            lambda e: bounds.sine(e.eta, e.c) - e.sin / e.cos,
            meets_14,
            components=FIRST + LAST,
            of_angles=True,
        ),
    ),
    Claim("derived", "Without η < c, (16) can fail", example=_breaks("D", False, _tangent, ("tan", "η/c"))),
    Claim("derived", "For 1 < k < p, (16) can fail", example=_breaks("E", True, _tangent, ("tan", "η/c"))),
    Claim("paper", "(12) beats (8), and the radius η", _12_beats_8),
    Claim("paper", "(13) beats (9): B − A = a²(a−1)(a+3)/4", _13_beats_9),
    Claim(
        "derived",
        "Without η ≤ c, (9) cannot be squared into cos² ≥ B",
        example=_breaks("C", False, lambda e: (bounds.cosine(e.eta, e.c) ** 2, e.cos**2), ("B", "cos²")),
    ),
    Claim("paper", "(16) beats (13): arctan(η/c) ≤ arcsin(η/c)", _arctan_below_arcsin),
]
