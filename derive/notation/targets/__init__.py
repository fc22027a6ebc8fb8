"""A formula in each target's own language, without the delimiters that go around it."""

from derive.notation.targets.latex import to_latex
from derive.notation.targets.mathml import to_mathml
from derive.notation.targets.typst import to_typst
from derive.notation.targets.unicode import to_unicode

__all__ = ["to_latex", "to_mathml", "to_typst", "to_unicode"]
