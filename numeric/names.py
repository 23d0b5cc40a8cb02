"""The names by which users ask for a quantity, such as "q(1)" or "λ̃(2)"."""

import re
import unicodedata
from collections.abc import Collection

_KINDS = {
    "gamma": ("gamma", "γ"),
    "psi": ("psi", "ψ"),
    "eigenvalue": ("lambda", "λ"),
    "eigenvector": ("phi", "φ"),
    "rayleigh": ("q",),
    "residual": ("eta", "η"),
    "projector": ("P",),
    "trace": ("trace",),
}


def parse_name(name: object, kinds: Collection[str] = _KINDS) -> tuple[str, int]:
    """The kind of quantity, which must be one of `kinds`, and its order.

    >>> parse_name("q(1)"), parse_name("λ̃(2)"), parse_name("γ₃")
    (('rayleigh', 1), ('eigenvalue', 2), ('gamma', 3))
    """
    plain = re.sub(r"[\s~\N{COMBINING TILDE}]", "", unicodedata.normalize("NFKD", str(name)))
    # In the paper a subscript is the order on γ and ψ alone; elsewhere it is the component.
    match = re.fullmatch(r"(\D+)\((\d{1,9})\)|([γψ])(\d{1,9})", plain)
    for kind in kinds:
        if match and (match[1] or match[3]) in _KINDS[kind]:
            return kind, int(match[2] or match[4])
    known = ", ".join(f"{_KINDS[kind][0]}(m)" for kind in kinds)
    raise ValueError(f"{name!r} is not one of {known}, with a whole number for m")
