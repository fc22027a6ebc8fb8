"""Typed LaTeX as characters, commands and what is nested in braces or environments."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from pylatexenc import latexwalker, macrospec

from derive.errors import InputError

LONGEST_FORMULA = 10_000
DEEPEST_NESTING = 30


@dataclass(frozen=True)
class Group:
    """What is in braces, in an environment, or (within text) between dollars."""

    tokens: tuple[Token, ...]
    environment: str = ""


# A string is one character, or a command with its backslash.
Token: TypeAlias = str | Group
INNER_MATH = "$"

# No command is declared, so none takes arguments here: the reader gives them out.
_CONTEXT = macrospec.LatexContextDb()
_CONTEXT.set_unknown_macro_spec(macrospec.MacroSpec(""))
_CONTEXT.set_unknown_environment_spec(macrospec.EnvironmentSpec(""))

# Someone who types 95% means per cent, and would lose the rest of the line to a comment.
_BARE_PERCENT = re.compile(r"(\\.)|%", re.DOTALL)
_ROW_SPACING = re.compile(r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")


def tokens_of(latex: str) -> tuple[Token, ...]:
    if len(latex) > LONGEST_FORMULA:
        raise InputError(f"a formula may have {LONGEST_FORMULA:,} characters at most.")
    source = _ROW_SPACING.sub(r"\\\\", unicodedata.normalize("NFC", latex))
    source = _BARE_PERCENT.sub(lambda found: found[1] or r"\%", source)
    walker = latexwalker.LatexWalker(source + " ", latex_context=_CONTEXT, tolerant_parsing=False)
    try:
        return tuple(_tokens(walker.get_latex_nodes()[0], depth=0))
    except latexwalker.LatexWalkerError:
        raise InputError(r"a brace, a $ or a \begin has no partner.") from None
    except RecursionError:
        raise too_deep() from None


def too_deep() -> InputError:
    return InputError(f"a formula may be nested {DEEPEST_NESTING} deep at most.")


def _tokens(nodes: Iterable[latexwalker.LatexNode], depth: int) -> Iterator[Token]:
    if depth > DEEPEST_NESTING:
        raise too_deep()
    for node in nodes:
        if isinstance(node, latexwalker.LatexCharsNode):
            yield from (" " if character.isspace() else character for character in node.chars)
        elif isinstance(node, latexwalker.LatexMacroNode):
            yield "\\" + (node.macroname.strip() or " ")
        else:
            is_math = isinstance(node, latexwalker.LatexMathNode)
            name = INNER_MATH if is_math else getattr(node, "environmentname", "")
            yield Group(tuple(_tokens(node.nodelist, depth + 1)), name)


def split(tokens: Iterable[Token], separator: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def lines_of(tokens: Iterable[Token]) -> list[list[Token]]:
    """Split at each double backslash, without the blank lines."""
    return [line for line in split(tokens, "\\\\") if any(token != " " for token in line)]
