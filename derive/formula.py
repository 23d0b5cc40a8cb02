"""What users hold: a derived quantity as a SymPy expression, text, LaTeX or NumPy code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy

from derive import printing
from derive.algebra import Poly
from derive.expressions import expression
from derive.matrices import EigenbasisSpace, exact_entry, symmetric_matrix
from derive.models import MAX_ORDER, canonical_series
from derive.notation import EPSILON, Mark, Notation
from derive.quotients import Direction, Scalar
from derive.series import Series
from derive.words import Reading
from numeric.arguments import check_integer

if TYPE_CHECKING:
    from derive.codegen.source import Function

_SHORT_FORMULA = 6
"""Up to this many terms, a deletion formula is written without abbreviations."""


class Formula(ABC):
    """A derived formula. `print` shows it with its symbols defined, and Jupyter typesets it."""

    model: str

    @property
    @abstractmethod
    def expr(self) -> sympy.Expr:
        """The SymPy expression, for symbolic p and r, in the symbols of `derive.symbols`."""

    @abstractmethod
    def series(self, order: int) -> "Formula":
        """The formula expanded in `derive.eps` through that order."""

    @abstractmethod
    def at(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: Any) -> Any:
        """The exact value in the general model, with M and N in the eigenbasis and k counted from 0."""

    @abstractmethod
    def equations(self) -> list[tuple[Mark, printing.Pieces]]: ...

    @abstractmethod
    def definitions(self) -> list[Mark]: ...

    @abstractmethod
    def function(self) -> "Function":
        """The plan of the generated code."""

    def text(self, definitions: bool = False) -> str:
        where = "\nwhere" + "".join(f"\n  {line.text}" for line in self.definitions()) if definitions else ""
        return printing.text(self.equations()) + where

    def latex(self, definitions: bool = False) -> str:
        """The equation, to go inside a math environment, with the amsmath package."""
        equation = printing.latex(self.equations())
        if not definitions:
            return equation
        lines = " \\\\\n".join([equation, *(line.latex for line in self.definitions())])
        return f"\\begin{{gathered}}\n{lines}\n\\end{{gathered}}"

    def source(self) -> str:
        """A stand-alone module that imports only NumPy."""
        from derive.codegen.source import module

        return module([self.function()], command="formula.source()")

    def to_numpy(self) -> Callable[..., Any]:
        """The function that `source` defines. Its docstring gives the arguments."""
        names: dict[str, Any] = {"__name__": "generated"}
        exec(compile(self.source(), "<generated>", "exec"), names)
        compiled: Callable[..., Any] = names[self.function().name]
        return compiled

    def __str__(self) -> str:
        return self.text(definitions=True)

    def __repr__(self) -> str:
        return self.text()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    def _general_arguments(self, eigenvalues: Any, M: Any, N: Any) -> tuple[list[Any], dict[str, Any]]:
        if self.model != "general":
            raise ValueError("`at` needs model='general'; for data, use numeric.approximate or `to_numpy`")
        if not hasattr(eigenvalues, "__len__"):
            raise ValueError(f"eigenvalues must be a list, not {eigenvalues!r}")
        values = [exact_entry(value, "eigenvalues") for value in eigenvalues]
        return values, {name: symmetric_matrix(W, name, len(values)) for name, W in (("M", M), ("N", N))}


@dataclass(frozen=True, repr=False)
class Quantity(Formula):
    """A quantity of the series of one simple eigenpair."""

    derivation: Callable[[Series, int], Scalar | Direction]
    order: int
    model: str
    name: Mark
    degree: int
    """It scales as this power of the eigenvalues."""
    through: int | None = None
    """The power of ε after which it is cut off, if any."""

    @cached_property
    def value(self) -> Scalar | Direction:
        """The canonical form."""
        value = self.derivation(canonical_series(self.model), self.order).map(Poly.of)
        return value if self.through is None else value.truncate(self.through)

    @cached_property
    def expr(self) -> sympy.Expr:
        return expression(self.value, self.model)

    def series(self, order: int) -> "Quantity":
        order = check_integer("the order of the series", order, 0, MAX_ORDER[self.model])
        return replace(self, through=order if self.through is None else min(order, self.through))

    def at(self, eigenvalues: Sequence[Any], M: Any, N: Any, k: int) -> Any:
        values, operators = self._general_arguments(eigenvalues, M, N)
        reading = Reading(EigenbasisSpace(values, operators, check_integer("k", k, 0, len(values) - 1)))
        value = self.value.map(
            lambda poly: poly.evaluate(reading.scalar, add=lambda terms: sympy.Add(*terms))
        )
        if isinstance(value, Scalar):
            return sympy.sympify(value.combined(), strict=True)
        terms = (reading.vector(word) * weight for word, weight in value.across.terms.items())
        return sum(terms, sympy.eye(len(values))[:, k] * value.along)

    def equations(self) -> list[tuple[Mark, printing.Pieces]]:
        sides = printing.equations(self.name, self.value, self._notation())
        if self.through is not None:
            sides[0][1].append(Mark.plain(" + O(") + EPSILON.power(self.through + 1) + Mark.plain(")"))
        return sides

    def definitions(self) -> list[Mark]:
        vectors = self.value.across.terms if isinstance(self.value, Direction) else ()
        return self._notation().definitions(set(vectors).union(*(poly.atoms for poly in self._polys())))

    def function(self) -> "Function":
        from derive.codegen.lowering import lower

        return lower(self)

    def _polys(self) -> list[Poly]:
        return list(self.value if isinstance(self.value, Scalar) else self.value.across.terms.values())

    def _notation(self) -> Notation:
        return Notation(self.model, sum(len(poly.terms) for poly in self._polys()) <= _SHORT_FORMULA)
