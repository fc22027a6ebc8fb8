"""The work as TeX sees it: characters, commands and delimiters, each with its place."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from derive.checker.reading import Syntax

Kind: TypeAlias = Literal["char", "macro", "begin", "end", "math"]

_KINDS: dict[str, Kind] = {
    "macro": "macro",
    "begin_environment": "begin",
    "end_environment": "end",
    "mathmode_inline": "math",
    "mathmode_display": "math",
}
_WITHOUT_STEPS = frozenset(
    {"tikzpicture", "pgfpicture", "drawing", "comment", "verbatim", "lstlisting", "listing"}
    | {"minted", "tikzcd", "picture"}
)
_ORDINARY = re.compile(r"[^\\%$]+")
_FENCE = re.compile(r"^[ \t]*(```+|~~~+)[ \t]*(\w*).*\n((?s:.*?))(?:^[ \t]*\1.*$|\Z)", re.M)
_FENCES_WITH_WORK = ("", "text", "txt", "plain", "plaintext", "none", "math", "latex", "tex")
_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|^[ \t]*%.*|(?<=\s)(?:#|//)(?=\s).*|~~.+?~~", re.M)
_PLAIN_COMMENT = re.compile(r"^[ \t]*(?:#|//).*|(?<=\s\s)%.*|(?<=\s)%[ \t]*[A-Za-z]{2}.*", re.M)
_EMPHASIS = re.compile(
    r"(?<![\w)*^}])(?<![\d)] )(\*{1,3})(?=[^\s*])([^*\n]{0,300}[^\s*])\1(?![\w(*\\])"
)
_MARKDOWN_MARGIN = re.compile(r"^[ \t]*(?:#+|>+(?![ \t]*[\d.=]))|`|^ {0,3}[-=*_]{3,}[ \t]*$", re.M)


class Atom(NamedTuple):
    kind: Kind
    text: str
    position: int

    def is_char(self, characters: str) -> bool:
        return self.kind == "char" and self.text in characters


def read_atoms(text: str, syntax: Syntax) -> Iterator[Atom]:
    if syntax != "latex":
        text = _without_markup(text, syntax)
    walker = LatexWalker(text, latex_context=LatexContextDb(), tolerant_parsing=True)
    state = walker.make_parsing_state()
    position = 0
    while position < len(text):
        if run := _ORDINARY.match(text, position):
            yield from (Atom("char", c, at) for at, c in enumerate(run[0], start=position))
            position = run.end()
            continue
        if syntax != "latex" and text[position] == "%":
            yield Atom("char", "%", position)
            position += 1
            continue
        try:
            token = walker.get_token(position, parsing_state=state)
        except LatexWalkerEndOfStream:
            return
        kind = _KINDS.get(token.tok, "macro")
        end = position + token.len - (len(token.post_space) if token.tok == "macro" else 0)
        if token.tok == "comment":
            end = position + 1 + len(token.arg)
        elif kind == "begin" and token.arg in _WITHOUT_STEPS:
            end = _past(text, rf"\end{{{token.arg}}}", end)
        elif (kind, token.arg) == ("macro", "iffalse"):
            end = _past(text, r"\fi", end)
        elif (kind, token.arg) == ("macro", "verb"):
            end = _past(text, text[end : end + 1], end + 1)
        else:
            yield Atom(kind, token.arg, position)
        position = end


def _past(text: str, closing: str, start: int) -> int:
    found = text.find(closing, start)
    return len(text) if found < 0 else found + len(closing)


def _without_markup(text: str, syntax: Syntax) -> str:
    """Comments and Markdown's own signs are blanked out, so that every place stays as it was."""
    text = _COMMENT.sub(_blank, _FENCE.sub(_opened_fence, text))
    if syntax == "plain":
        text = _PLAIN_COMMENT.sub(_blank, text)
    text = _EMPHASIS.sub(lambda m: m[2].center(len(m[0])), text)
    return _MARKDOWN_MARGIN.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _opened_fence(fence: re.Match[str]) -> str:
    blank, language = _blank(fence), fence[2].lower()
    if language not in _FENCES_WITH_WORK:
        return blank
    start, end = (place - fence.start() for place in fence.span(3))
    opened = blank[:start] + fence[3] + blank[end:]
    is_display = language == "math" or (
        language in ("latex", "tex") and not re.search(r"\$|\\\[|\\begin", fence[3])
    )
    return rf"\[{opened[2:-2]}\]" if is_display and end + 2 < len(blank) else opened


class Cursor:
    """Takes atoms, and the arguments of commands, from the front of a sequence."""

    def __init__(self, atoms: Sequence[Atom]) -> None:
        self._left = list(reversed(atoms))

    def __bool__(self) -> bool:
        return bool(self._left)

    def take(self) -> Atom:
        return self._left.pop()

    def peek(self) -> Atom:
        return self._left[-1]

    def put_back(self, atoms: Sequence[Atom]) -> None:
        self._left += reversed(atoms)

    def sees(self, characters: str) -> bool:
        return bool(self._left) and self._left[-1].is_char(characters)

    def skip(self, characters: str) -> None:
        while self.sees(characters):
            self.take()

    def argument(self) -> list[Atom]:
        """A group without its braces, or a single atom."""
        self.skip(" \t\n")
        if self.sees("{"):
            self.take()
            return self.until("}")
        return [self.take()] if self else []

    def option(self) -> list[Atom] | None:
        if not self.sees("["):
            return None
        self.take()
        return self.until("]")

    def until(self, closing: str) -> list[Atom]:
        """The atoms before the closing character, which is dropped. Braces hide it."""
        inside: list[Atom] = []
        depth = 0
        while self:
            atom = self.take()
            if depth <= 0 and atom.is_char(closing):
                break
            depth += atom.is_char("{") - atom.is_char("}")
            inside.append(atom)
        return inside


def spelling(atoms: Sequence[Atom]) -> str:
    """The atoms as LaTeX again."""
    return "".join(
        atom.text
        if atom.kind != "macro"
        else f"\\{atom.text}" + ("{}" if atom.text.isalpha() and len(atom.text) > 1 else "")
        for atom in atoms
    )
