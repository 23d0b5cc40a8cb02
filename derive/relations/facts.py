"""All that a proof may assume: the hypotheses, Gram forms, and a few theorems that it cites by name."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from derive.algebra import EPS, LAMBDA, Poly
from derive.relations.atoms import EXACT, NAMED, Atoms
from derive.relations.certificate import Fact
from derive.relations.factored import Factored, add
from derive.relations.tree import Quantity
from derive.words import parts

_SIGN_OF_R = {"first": -1, "last": 1}
_ONE = Factored(Fraction(1))


def theorems(quantities: list[Quantity], kind: str, size: int | None, atoms: Atoms) -> Iterator[Fact]:
    """What is known of these quantities, wherever they are defined, for this kind of component."""

    def fact(reason: str, *terms: Factored) -> Fact:
        # The only denominators here are factors of a norm: never zero, and 1 at ε = 0.
        return Fact(add(terms, atoms.work).numerator(atoms.work), reason)

    eps, before, exact = Poly.atom(EPS), Poly.atom(LAMBDA), atoms.value(EXACT)
    yield Fact(eps, "ε = r/(n − r)", strict=True)
    if size:
        yield Fact(size - 2 * eps, f"r = {size}, and two rows or more remain")
    if kind == "last":
        yield Fact(before, "S ⪰ 0")
    else:
        yield Fact(before, "λ_k is simple and not the last eigenvalue of S ⪰ 0", strict=True)
    yield fact("S̃ ⪰ 0", exact)
    yield Fact((1 + eps) * before - exact.numerator(atoms.work), "interlacing")

    for m in sorted({0} | {x.order or 0 for x in quantities if x.name in ("q", "eta", "sin")}):
        q, eta, sin = (Quantity(name, m) for name in ("q", "eta", "sin"))
        quotient = atoms.value(q)
        error = add([exact, -quotient], atoms.work)
        if m and atoms.is_written_out(q):
            yield Fact(atoms.norm(m) - 1, f"‖φ̃({m}) − φ‖², a Gram form")
        yield fact(f"q({m}) ≥ 0, since S̃ ⪰ 0", quotient)
        if kind == "first":
            yield fact(f"Rayleigh–Ritz: q({m}) is at most the largest eigenvalue of S̃", error)
        if kind == "last":
            yield fact(f"Rayleigh–Ritz: q({m}) is at least the smallest eigenvalue of S̃", -error)
        if eta in quantities:
            yield fact("a norm", atoms.value(eta))
            if atoms.is_written_out(eta):
                yield fact(f"η({m})², a Gram form", atoms.eta_squared(m))
            if kind == "first":
                reason = f"η({m})² ≤ q({m})(λ̃_k − q({m})), since S̃ ⪰ 0 and λ̃_k is its largest eigenvalue"
                yield fact(reason, quotient * error, -atoms.eta_squared(m))
        if sin in quantities:
            sine = atoms.value(sin)
            yield fact("the sine of an angle between two lines", sine)
            yield fact("the sine of an angle between two lines", _ONE, -sine)
            yield fact(f"q({m}) ≥ λ̃_k cos², since S̃ ⪰ 0", exact * sine * sine, -error)
        if sin in quantities and eta in quantities:
            reason = f"|λ̃_k − q({m})| cos ≤ η({m}) sin, by Cauchy–Schwarz on the residual"
            squares = error * error * sine * sine, -error * error
            yield fact(reason, atoms.eta_squared(m) * sine * sine, *squares)


def gram_forms(names: set[str], kind: str) -> Iterator[Fact]:
    """A word that reads the same from both ends is uᵀWu, where W is a power of R or the second moment A.

    >>> [(fact.poly, fact.reason) for fact in gram_forms({"ARA", "ARa"}, "first")]
    [(Poly({('ARA',): -1}), 'a Gram form in R, which is ⪯ 0 for the first component')]
    """
    forms: list[tuple[str, str, int]] = []
    for word in sorted(names - {EPS, LAMBDA, "a"}):
        if word.startswith(NAMED) or word != word[::-1]:
            continue
        operators, powers = parts(word)
        if len(operators) % 2:
            yield Fact(Poly.atom(word), "a mean of squares over the deleted rows")
            mean = _atom("a" + word[len(word) // 2 + 1 :])
            if mean.atoms <= names:
                yield Fact(Poly.atom(word) - mean * mean, "a variance over the deleted rows")
            continue
        power = powers[len(powers) // 2]
        if power % 2 == 0:
            yield Fact(Poly.atom(word), "a squared norm")
        elif kind in _SIGN_OF_R:
            reason = (
                f"a Gram form in R, which is {'⪯' if kind == 'first' else '⪰'} 0 for the {kind} component"
            )
            yield Fact(Poly.atom(word) * _SIGN_OF_R[kind], reason)
        else:
            continue
        forms.append((word, word[(len(word) + max(power, 1)) // 2 :], power))

    for (left, u, i), (right, v, j) in combinations(forms, 2):
        cross = _atom(u[::-1] + ("R" * ((i + j) // 2) or "Q") + v)
        if (i + j) % 2 == 0 and cross.atoms <= names:
            yield Fact(Poly.atom(left) * Poly.atom(right) - cross * cross, "Cauchy–Schwarz")
        if kind == "first" and u == v and abs(i - j) == 1:
            lower, higher = (Poly.atom(word) for word in sorted((left, right), key=lambda x: x.count("R")))
            yield Fact(
                (Poly.atom(LAMBDA) * higher + lower) * (-1) ** max(i, j), "no gap exceeds λ_k, since S ⪰ 0"
            )


def _atom(word: str) -> Poly:
    return Poly.atom(min(word, word[::-1]))
