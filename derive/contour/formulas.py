"""The projector's coefficients as formulas that users hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import sympy

from derive import symbols
from derive.algebra import Poly, Vector
from derive.contour import spelling
from derive.contour.group import Combination, projector_words, trace_words
from derive.contour.pole import Pole
from derive.expressions import expression
from derive.formula import Formula, Quantity
from derive.matrices import equal
from derive.models import MAX_ORDER, perturbation
from derive.notation import Mark, Notation
from derive.printing import Pieces, in_powers
from derive.quotients import Scalar
from derive.series import Series
from derive.words import WordSpace
from numeric.arguments import check_integer

if TYPE_CHECKING:
    from derive.codegen.source import Function


def trace(series: Series, m: int) -> Scalar:
    """The series lends its space and its perturbation, and none of its coefficients."""
    return Scalar(Pole(series.space, list(series.terms.values()), m).trace(m))


class SimpleTrace(Quantity):
    """Its `value` is canonical, so it equals that of γ_m exactly when the two derivations agree."""

    @classmethod
    def of(cls, m: int, model: str) -> Self:
        return cls(trace, m, model, spelling.TAU.sub(m), degree=1)

    def definitions(self) -> list[Mark]:
        return [*super().definitions(), spelling.SIMPLE, spelling.PERTURBED, spelling.TRACE]


@dataclass(frozen=True, repr=False)
class Coefficient(Formula):
    order: int
    model: str

    def series(self, order: int) -> Self:
        """A coefficient holds no ε, so it is its own series."""
        check_integer("the order of the series", order, 0, MAX_ORDER[self.model])
        return self

    def _evaluate(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: Any) -> Any:
        """Run the generated code on exact entries, for a group that no tie joins to the rest."""
        values, operators = self._general_arguments(eigenvalues, M, N)
        group = [check_integer("k", i, 0, len(values) - 1) for i in (k if np.iterable(k) else [k])]
        if not group or len(set(group)) < len(group):
            raise ValueError(f"k must list one or more components, each once, not {k!r}")
        for j, other in enumerate(values):
            for i in group:
                if j not in group and equal(values[i], other):
                    raise ValueError(
                        f"eigenvalue {i} is tied with eigenvalue {j}: with group=True, put both in the list k"
                    )
        arrays = (np.array(entries) for entries in (values, operators["M"], operators["N"]))
        return self.to_numpy()(*arrays, symbols.eps, group)


class SimpleProjector(Coefficient):
    @cached_property
    def value(self) -> dict[tuple[str, str], Poly]:
        """The canonical form: the weight of xyᵀ for each pair of words. The empty word is φ."""
        pole = Pole(WordSpace(), perturbation(self.model), self.order)
        parts = defaultdict(list)
        for left, right in pole.projector(self.order, Vector({"": 1})):
            for first, x in left.terms.items():
                for second, y in right.terms.items():
                    parts[first, second].append(x * y)
        return {words: weight for words in sorted(parts) if (weight := Poly.sum(parts[words]))}

    @cached_property
    def expr(self) -> sympy.Expr:
        terms = [
            spelling.outer_expression(expression(Scalar(weight).map(Poly.of), self.model), *words, self.model)
            for words, weight in self.value.items()
        ]
        return spelling.matrix_sum(terms) if self.model == "general" else sympy.Add(*terms)

    def at(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: int) -> sympy.Matrix:
        if np.iterable(k):
            raise ValueError("a list for k needs group=True")
        return sympy.Matrix(self._evaluate(eigenvalues, M, N, k)[0])

    def equations(self) -> list[tuple[Mark, Pieces]]:
        notation = Notation(self.model)
        weights = {" ".join(words): weight for words, weight in self.value.items()}
        right = in_powers(weights, cache(notation.scalar), lambda key: spelling.outer(key, notation))
        return [(Mark.plain("P").sub(self.order), right)]

    def definitions(self) -> list[Mark]:
        words = set().union(*self.value, *(weight.atoms for weight in self.value.values())) - {""}
        return [*Notation(self.model).definitions(words), spelling.SIMPLE, spelling.PERTURBED]

    def function(self) -> "Function":
        from derive.codegen.subspace import simple_projector

        return simple_projector(self.order, self.model)


class GroupProjector(Coefficient):
    @cached_property
    def value(self) -> Combination:
        return projector_words(self.order, self.model)

    @cached_property
    def expr(self) -> sympy.Expr:
        return spelling.matrix_sum([spelling.product_expression(word, x) for word, x in self.value.items()])

    def at(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: Sequence[int]) -> sympy.Matrix:
        """The exact matrix in the eigenbasis, for the group of the components in the list k."""
        return sympy.Matrix(self._evaluate(eigenvalues, M, N, k))

    def equations(self) -> list[tuple[Mark, Pieces]]:
        terms = {spelling.product(word): weight for word, weight in self.value.items()}
        return [(Mark.plain("P").sub(self.order), _sum_of(terms))]

    def definitions(self) -> list[Mark]:
        return [spelling.MODELS[self.model], *spelling.GROUP, spelling.PERTURBED]

    def function(self) -> "Function":
        from derive.codegen.subspace import group_projector

        return group_projector(self.value, self.order, self.model)


class GroupTrace(Coefficient):
    @cached_property
    def value(self) -> Combination:
        return trace_words(self.order, self.model)

    @cached_property
    def expr(self) -> sympy.Expr:
        terms = self.value.items()
        return sympy.Add(*(x * sympy.Trace(spelling.product_expression(word[:-1])) for word, x in terms))

    def at(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: Sequence[int]) -> sympy.Expr:
        """The exact value, for the group of the components in the list k."""
        return sympy.sympify(self._evaluate(eigenvalues, M, N, k), strict=True)

    def equations(self) -> list[tuple[Mark, Pieces]]:
        terms = {spelling.trace_of(word[:-1]): weight for word, weight in self.value.items()}
        return [(spelling.TAU.sub(self.order), _sum_of(terms))]

    def definitions(self) -> list[Mark]:
        return [spelling.MODELS[self.model], *spelling.GROUP, spelling.PERTURBED, spelling.TRACE]

    def function(self) -> "Function":
        from derive.codegen.subspace import group_trace

        return group_trace(self.value, self.order, self.model)


def _sum_of(terms: dict[Mark, int]) -> Pieces:
    marks = {mark.text: mark for mark in terms}
    return in_powers({mark.text: Poly.of(x) for mark, x in terms.items()}, Mark.plain, marks.__getitem__)
