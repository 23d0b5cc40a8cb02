"""How each word is written, as text and as LaTeX, and what its symbols mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from derive.algebra import EPS, LAMBDA
from derive.words import chain, parts

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Mark:
    """A piece of mathematics in both of its spellings."""

    text: str = ""
    latex: str = ""
    open_ended: bool = False
    """A sum without brackets, which would swallow a factor after it."""

    @staticmethod
    def plain(text: str) -> "Mark":
        return Mark(text, text.replace("−", "-"))

    @staticmethod
    def join(marks: Iterable["Mark"]) -> "Mark":
        return sum(marks, Mark())

    def __add__(self, other: "Mark") -> "Mark":
        # A subscript written with _ ends at a space.
        ends_in_subscript = "_" in self.text.rpartition(" ")[2] and self.text[-1] not in ")]"
        space = " " * (ends_in_subscript and other.text[:1] not in " )]/")
        return Mark(
            self.text + space + other.text, f"{self.latex} {other.latex.lstrip()}".strip(), other.open_ended
        )

    def closed(self) -> "Mark":
        return Mark(f"({self.text})", rf"\Bigl({self.latex}\Bigr)") if self.open_ended else self

    def power(self, exponent: int) -> "Mark":
        if exponent == 1:
            return self
        base = self.closed()
        return Mark(base.text + str(exponent).translate(_SUPERSCRIPTS), f"{base.latex}^{{{exponent}}}")

    def sub(self, index: int | str) -> "Mark":
        text = str(index).translate(_SUBSCRIPTS) if isinstance(index, int) else f"_{index}"
        return Mark(self.text + text, f"{self.latex}_{{{index}}}")


EPSILON = Mark("ε", r"\varepsilon")
_LAMBDA, _PHI, _ALPHA = Mark("λ", r"\lambda"), Mark("φ", r"\phi"), Mark("α", r"\alpha")


def letters(word: str) -> Mark:
    """A product of matrices, with its repeated letters as powers."""
    return Mark.join(Mark.plain(letter).power(len(list(run))) for letter, run in groupby(word))


@dataclass(frozen=True)
class Notation:
    model: str
    spelled_out: bool = False
    """Write each mean over the deleted rows in full, as the paper does, and not as a_jl."""

    def scalar(self, word: str) -> Mark:
        if word == EPS:
            return EPSILON
        if word == LAMBDA:
            return _LAMBDA if self.model == "general" else _LAMBDA.sub("k")
        if self.model == "general":
            return Mark("⟨", r"\langle") + letters(word) + Mark("⟩", r"\rangle")
        if self.model == "single" and word != "a":
            return Mark.plain("t").sub(*parts(word)[1])
        return self._sum(word)

    def vector(self, word: str) -> Mark:
        """The empty word is φ."""
        if self.model == "general":
            return letters(word) + _PHI
        return self._sum(word) if word else _PHI.sub("k")

    def definitions(self, words: set[str]) -> list[Mark]:
        """What the symbols of a formula with these words mean, a line each."""
        used = set("".join(words))
        lines = list(_DEFINITIONS[self.model])
        if self.model == "general":
            lines += [_RESOLVENT] * ("R" in used) + [_COMPLEMENT] * ("Q" in used)
        if self.model == "deletion":
            lines += [_MEAN] * ("a" in used) + [_MOMENT] * ("A" in used and not self.spelled_out)
        if self.model == "single" and any(word[0] == "a" and len(word) > 1 for word in words):
            lines.append(_POWER_SUM)
        return lines

    def _sum(self, word: str) -> Mark:
        gaps, links, direction = chain(word)
        factors = [self._mean_product(link).power(count) for link, count in links.items()]
        if not gaps:
            return factors[0]
        top = Mark.join([*(factor.closed() for factor in factors), *[_PHI.sub(direction)] * bool(direction)])
        divisors = [
            Mark(f"(λ_{j} − λ_k)", rf"(\lambda_{j} - \lambda_k)").power(power)
            for j, power in gaps.items()
            if power
        ]
        if divisors:
            bottom = Mark.join(divisors)
            text = bottom.text if len(divisors) == 1 else f"({bottom.text})"
            latex = bottom.latex[1:-1] if sum(gaps.values()) == 1 else bottom.latex
            top = Mark(f"{top.text}/{text}", rf"\frac{{{top.latex}}}{{{latex}}}")
        indices = ",".join(gaps)
        return Mark(f"Σ_{{{indices}≠k}} {top.text}", rf"\sum_{{{indices} \neq k}} {top.latex}", True)

    def _mean_product(self, components: str) -> Mark:
        if len(components) == 1:
            return _ALPHA.sub(components if self.model == "single" else f"{components}I")
        if not self.spelled_out:
            return Mark.plain("a").sub(components)
        scores = Mark.join(_ALPHA.sub(f"{j}i").power(len(list(run))) for j, run in groupby(components))
        return Mark(
            f"(1/r)Σ_{{i∈I}} {scores.text}", rf"\tfrac{{1}}{{r}}\sum_{{i \in I}} {scores.latex}", True
        )


_EIGENPAIRS = Mark(
    "λ_j, φ_j: the eigenpairs of the covariance S of all n rows (divisor n); λ_k is simple",
    r"(\lambda_j, \phi_j) \text{ are the eigenpairs of } S \text{ (divisor } n\text{)}",
)
_DEFINITIONS = {
    "general": [
        Mark(
            "S̃ = S + εM + ε²N;  λ, φ: a simple eigenvalue λ_k of S and its unit vector;  ⟨W⟩ = φᵀWφ",
            r"\tilde S = S + \varepsilon M + \varepsilon^2 N, \quad \lambda = \lambda_k, \quad \phi = \phi_k,"
            r" \quad \langle W \rangle = \phi^\top W \phi",
        )
    ],
    "deletion": [
        _EIGENPAIRS,
        Mark(
            "I: the r deleted rows;  ε = r/(n − r);  α_ji = φ_jᵀ(x_i − x̄)",
            r"r = |I|, \quad \varepsilon = r/(n - r), \quad \alpha_{ji} = \phi_j^\top (x_i - \bar x)",
        ),
    ],
    "single": [
        _EIGENPAIRS,
        Mark(
            "x: the deleted row;  ε = 1/(n − 1);  α_j = φ_jᵀ(x − x̄)",
            r"\varepsilon = 1/(n - 1), \quad \alpha_j = \phi_j^\top (x - \bar x)",
        ),
    ],
}
_RESOLVENT = Mark(
    "R = Σ_{j≠k} φ_j φ_jᵀ/(λ_j − λ_k)",
    r"R = \sum_{j \neq k} \frac{\phi_j \phi_j^\top}{\lambda_j - \lambda_k}",
)
_COMPLEMENT = Mark("Q = 1 − φφᵀ", r"Q = 1 - \phi \phi^\top")
_MEAN = Mark("α_jI = (1/r)Σ_{i∈I} α_ji", r"\alpha_{jI} = \frac{1}{r} \sum_{i \in I} \alpha_{ji}")
_MOMENT = Mark(
    "a_jl = (1/r)Σ_{i∈I} α_ji α_li", r"a_{jl} = \frac{1}{r} \sum_{i \in I} \alpha_{ji} \alpha_{li}"
)
_POWER_SUM = Mark(
    "t_a = Σ_{j≠k} α_j²/(λ_j − λ_k)^a", r"t_a = \sum_{j \neq k} \frac{\alpha_j^2}{(\lambda_j - \lambda_k)^a}"
)
