"""The SymPy symbols in `formula.expr`. Substitute for them and call `doit` to evaluate."""

from typing import Any

import sympy

eps = sympy.Symbol("epsilon", positive=True)
p, r, k, i = sympy.symbols("p r k i", integer=True, positive=True)

# The general model: the eigenpair (lam, phi), the perturbation, the reduced resolvent, and Q = 1 − φφᵀ.
lam = sympy.Symbol("lambda", real=True)
phi = sympy.MatrixSymbol("phi", p, 1)
M, N, R, Q = (sympy.MatrixSymbol(name, p, p) for name in "MNRQ")

# The projector: S, its unperturbed projector, and the deleted rows' moments in S̃ = S + ε(S − A) − ε²B.
S, P, A, B = (sympy.MatrixSymbol(name, p, p) for name in "SPAB")

# The deletion models, counted from 1: alpha[j, i] is the score of the i-th deleted row on component j.
eigenvalues = sympy.IndexedBase("lambda", real=True)
eigenvectors = sympy.IndexedBase("phi")
transposed_eigenvectors = sympy.IndexedBase("phi^T")
alpha = sympy.IndexedBase("alpha", real=True)


def t(power: int) -> sympy.Symbol:
    """For one deleted row with scores alpha[j], the sum of α_j²/(λ_j − λ_k)^power over j ≠ k."""
    return sympy.Symbol(f"t_{power}", real=True)


class Bracket(sympy.Expr):
    """The scalar φᵀW₁W₂…φ, written Bracket(φ, W₁, W₂, …)."""

    is_commutative = True
    is_number = False
    is_real = True

    def doit(self, **hints: Any) -> sympy.Expr:
        if self.has(sympy.MatrixSymbol):
            return self
        vector, *matrices = self.args
        return sympy.MatMul(vector.T, *matrices, vector).doit(**hints)[0, 0]

    def _sympystr(self, printer: Any) -> str:
        return f"Bracket({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return rf"\langle {' '.join(map(printer._print, self.args[1:]))} \rangle"


class SumOthers(sympy.Expr):
    """A sum over j = 1..p with j ≠ k, written SumOthers(summand, j, k, p)."""

    is_commutative = True
    is_number = False

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        return {symbol for part in self.args for symbol in part.free_symbols if not symbol.has(self.args[1])}

    def doit(self, **hints: Any) -> sympy.Expr:
        summand, index, skipped, count = self.args
        if not (skipped.is_Integer and count.is_Integer):
            return self
        others = (j for j in range(1, count + 1) if j != skipped)
        return sympy.Add(*(summand.subs(index, j).doit(**hints) for j in others))

    def _latex(self, printer: Any) -> str:
        summand, index, skipped, _ = map(printer._print, self.args)
        return rf"\left(\sum_{{{index} \neq {skipped}}} {summand}\right)"


class Sylvester(sympy.MatrixExpr):
    """𝒮(W) for the group that P projects on, written Sylvester(W, S, P). It evaluates in the eigenbasis."""

    @property
    def shape(self) -> tuple[sympy.Expr, sympy.Expr]:
        return self.args[1].rows, self.args[1].cols

    def doit(self, **hints: Any) -> sympy.Expr:
        if self.has(sympy.MatrixSymbol):
            return self
        W, S, P = (sympy.Matrix(matrix.doit(**hints)) for matrix in self.args)
        if not (S.is_diagonal() and P.is_diagonal()):
            raise ValueError("𝒮 needs diagonal S and P: substitute every matrix in the eigenbasis of S")
        return sympy.ImmutableMatrix(
            *S.shape, lambda j, i: W[j, i] / (S[j, j] - S[i, i]) if P[i, i] and not P[j, j] else 0
        )

    def _sympystr(self, printer: Any) -> str:
        return f"Sylvester({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return rf"\mathcal{{S}}\left({printer._print(self.args[0])}\right)"
