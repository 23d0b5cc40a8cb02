"""Prove or refute a relation: parse it, prove it, or else search for a counterexample and confirm that."""

from derive.relations.checking import check
from derive.relations.verdict import Example, Verdict

__all__ = ["Example", "Verdict", "check"]
