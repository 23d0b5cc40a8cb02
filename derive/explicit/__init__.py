"""The series of a user's own exact or symbolic matrices."""

from derive.explicit.expansion import Expansion, expand

__all__ = ["Expansion", "expand"]
