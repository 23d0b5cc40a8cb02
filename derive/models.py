"""The three models. They differ only in the perturbation that they hand to the one derivation."""

from functools import cache

from derive.deletion import Terms, deletion_terms
from derive.series import Series
from derive.words import WordSpace

MODELS = ("general", "deletion", "single")

# The highest orders that are written out. Beyond one row, each order has three to fifty times more terms.
MAX_ORDER = {"general": 13, "deletion": 12, "single": 30}
MAX_QUOTIENT_ORDER = {"general": 6, "deletion": 5, "single": 12}
MAX_RESIDUAL_ORDER = {"general": 3, "deletion": 3, "single": 6}


def check_model(model: object) -> None:
    if model not in MODELS:
        raise ValueError(f"model must be 'general', 'deletion' or 'single', not {model!r}")


def perturbation(model: str) -> Terms:
    return ({"M": 1}, {"N": 1}) if model == "general" else deletion_terms(single=model == "single")


@cache
def canonical_series(model: str) -> Series:
    return Series(WordSpace(), perturbation(model))
