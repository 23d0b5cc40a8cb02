"""Irreducible factors of a polynomial."""

from flint import fmpq_mpoly_ctx

from derive.algebra import Poly


def factors(poly: Poly) -> tuple[int, list[tuple[Poly, int]]]:
    """The integer factor, and each other factor with its exponent, simplest first.

    >>> x = Poly.atom("x")
    >>> factors(-2 * x**2 * (1 + x)) == (-2, [(x, 2), (1 + x, 1)])
    True
    """
    atoms = sorted(poly.atoms)
    if not atoms:
        return poly.terms.get((), 0), []
    # Over the integers, python-flint 0.9 overflows when it sorts factors with large coefficients.
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    exponents = {tuple(map(monomial.count, atoms)): weight for monomial, weight in poly.terms.items()}
    constant, found = ring.from_dict(exponents).factor()

    result = []
    for factor, exponent in found:
        terms = {
            tuple(atom for atom, power in zip(atoms, powers, strict=True) for _ in range(power)): int(weight)
            for powers, weight in factor.to_dict().items()
        }
        # Prefer 1 − x to x − 1.
        sign = 1 if terms[min(terms, key=lambda monomial: (len(monomial), monomial))] > 0 else -1
        constant *= sign**exponent
        result.append((Poly(terms) * sign, int(exponent)))
    return int(constant), sorted(result, key=lambda item: (len(item[0].terms), sorted(item[0].terms.items())))
