"""The stretches of a document that may hold steps: its mathematics, and lines of plain text."""

import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from derive.checker.reading import Syntax
from derive.errors import InputWarning
from derive.records import replace
from derive.typed_math.atoms import Atom, Cursor
from derive.typed_math.spellings import DISPLAYS

Mode: TypeAlias = Literal["display", "inline", "text", "prose"]

_CLOSING = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_CUT = ["$", "allowbreak", "{", "}", "$"]
_REMARKS = ("text", "intertext", "shortintertext", "mbox", "textrm", "textit", "tag")
_STEP_IN_PROSE = re.compile(
    r"\b[Pp]r? ?\(.*\)\s*[=≈∝]|^\s*[=≈∝]\s*[\d.(P]|[\d)] *[-+*/x] *[\d.(]+[ )]*="
    r"|=[\d\s.(*]*$|_\|_|⊥"
)
_PART_OF_A_FORMULA = re.compile(r"[\s\d.=≈∝+*/()|x-]*")


class WrittenPassage(Struct, frozen=True):
    """`text` is read as plain lines; `prose` is known to hold no steps."""

    atoms: Sequence[Atom]
    mode: Mode
    aside: bool = False  # inside a remark on another passage


def passages(atoms: Sequence[Atom], syntax: Syntax) -> list[WrittenPassage]:
    found = list(_split(_body(atoms)))
    if any(atom.kind == "macro" and atom.text in ("input", "include") for atom in atoms):
        message = r"\input and \include are not followed, so what they hold is not checked."
        warnings.warn(message, InputWarning, stacklevel=2)
    if syntax != "latex" or all(passage.mode == "text" for passage in found):
        return found
    return [_latex_prose(passage) if passage.mode == "text" else passage for passage in found]


def _body(atoms: Sequence[Atom]) -> Sequence[Atom]:
    marks = {a.kind: n for n, a in reversed(list(enumerate(atoms))) if a.text == "document"}
    return atoms[marks.get("begin", -1) + 1 : marks.get("end", len(atoms))]


def _latex_prose(passage: WrittenPassage) -> WrittenPassage:
    """In a file that marks its mathematics, other text is read only if it is plainly a step."""
    text = "".join(
        atom.text if atom.kind == "char" else " \\" * (atom.text != "\\") for atom in passage.atoms
    )
    is_read = _STEP_IN_PROSE.search(text) or _PART_OF_A_FORMULA.fullmatch(text)
    return passage if is_read else replace(passage, mode="prose")


def _rejoined(atoms: Sequence[Atom]) -> Iterator[Atom]:
    r"""`$P(a,$\allowbreak{}$b)$` is one formula, cut only so that the line may break."""
    place = 0
    while place < len(atoms):
        is_cut = atoms[place].text == "$" and [a.text for a in atoms[place : place + 5]] == _CUT
        yield Atom("char", " ", atoms[place].position) if is_cut else atoms[place]
        place += len(_CUT) if is_cut else 1


def _split(atoms: Sequence[Atom]) -> Iterator[WrittenPassage]:
    cursor = Cursor(list(_rejoined(atoms)))
    text: list[Atom] = []
    while cursor:
        atom = cursor.take()
        is_display = atom.kind == "begin" and atom.text.rstrip("*") in DISPLAYS
        if not (is_display or (atom.kind == "math" and atom.text in _CLOSING)):
            text.append(atom)
            continue
        inside, remarks, closed = _mathematics(atom, cursor)
        if atom.text == "$" and not closed:  # a price
            cursor.put_back(inside)
            continue
        yield WrittenPassage(text, "text")
        text = []
        if is_display:
            yield WrittenPassage([atom, *inside, atom._replace(kind="end")], "display")
        else:
            yield WrittenPassage(inside, "inline" if atom.text in ("$", r"\(") else "display")
        for remark in remarks:
            yield from (replace(p, aside=True) for p in _split(remark) if p.mode != "text")
    yield WrittenPassage(text, "text")


def _mathematics(opening: Atom, cursor: Cursor) -> tuple[list[Atom], list[list[Atom]], bool]:
    """What stands before the closing delimiter, the remarks in it, and whether that came."""
    closing = ("end", opening.text) if opening.kind == "begin" else ("math", _CLOSING[opening.text])
    inside: list[Atom] = []
    remarks: list[list[Atom]] = []
    line_is_blank = False
    while cursor:
        atom = cursor.take()
        if atom[:2] == closing:
            return inside, remarks, True
        if opening.text == "$" and atom[:2] == ("math", "$$"):
            cursor.put_back([atom._replace(text="$")])
            return inside, remarks, True
        inside.append(atom)
        if opening.text == "$" and line_is_blank and atom.is_char("\n"):
            break
        line_is_blank = atom.is_char("\n") or (line_is_blank and atom.is_char(" \t"))
        if atom.kind == "macro" and atom.text in _REMARKS and cursor.sees("{"):
            remarks.append(cursor.argument())
            braces = [Atom("char", brace, atom.position) for brace in "{}"]
            inside += [braces[0], *remarks[-1], braces[1]]
    return inside, remarks, False
