"""Text and tables that pdflatex compiles with no package."""

import re
import unicodedata
from collections.abc import Sequence

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_MATH = {
    "<": "<", ">": ">", "|": "|", "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx",
    "±": r"\pm", "×": r"\times", "·": r"\cdot", "∞": r"\infty", "‖": r"\|", "°": r"{}^\circ", "µ": r"\mu",
    **{letter: f"_{digit}" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: f"^{digit}" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip
for _letter in _GREEK:
    _name = unicodedata.name(_letter).split()[-1].replace("LAMDA", "LAMBDA")
    _MATH[_letter] = "\\" + (_name.title() if _letter.isupper() else _name.lower())
_TEXT = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # After \\, a bracket or a star would be read as its argument; -- and ?` are ligatures.
    **{sign: f"{{{sign}}}" for sign in "[]*`"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''",
    **{letter: letter for letter in "ßæÆœŒøØłŁı¡¿–—‘’“”…§£€"},
}  # fmt: skip
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


class Latex(str):
    """Text that is LaTeX already, and is not escaped."""


def escape_latex(text: str) -> str:
    r"""Text that prints as it reads. A character that pdflatex lacks is shown by its code point.

    >>> print(escape_latex("5% of λ₁ & 中"))
    5\% of $\lambda$$_1$ \& {[}U+4E2D{]}
    """
    if isinstance(text, Latex):
        return text
    spaced = unicodedata.normalize("NFC", " ".join(text.split()))
    return re.sub(r"-(?=-)", "-{}", re.sub(r".\u0303?", lambda match: _escape(match[0]), spaced))


def _escape(letter: str) -> str:
    if len(letter) == 2:
        return rf"$\tilde{{\mbox{{{_escape(letter[0])}}}}}$"
    if letter in _MATH:
        return f"${_MATH[letter]}$"
    if letter in _TEXT or " " <= letter <= "~":
        return _TEXT.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if letter < "\u0180" and base.isascii() and accents and set(accents) <= _ACCENTS:
        return letter
    return f"{{[}}U+{ord(letter):04X}{{]}}"


def latex_number(text: str) -> Latex:
    mantissa, _, exponent = text.replace("inf", r"\infty").lower().partition("e")
    return Latex(rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${mantissa}$")


def tabular(headers: Sequence[str], columns: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    head, *body = (
        " & ".join(map(escape_latex, row)) + r" \\" for row in [headers, *zip(*columns, strict=True)]
    )
    alignment = "".join("r" if right else "l" for right in numeric)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])
