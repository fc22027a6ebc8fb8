"""What a preamble defines, and what of it pdfLaTeX may see."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

from derive.assignments.own_latex.comments import without_comments
from derive.assignments.own_latex.conditionals import names_defined_anywhere
from derive.assignments.own_latex.expansion import AT, Meaning, atoms_of, spelt
from derive.assignments.own_latex.numbering import Numbering
from derive.assignments.own_latex.preamble_files import (
    SUFFIXES,
    Load,
    file_name,
    held_files,
    read_load,
    with_loads_renamed,
)
from derive.errors import InputWarning
from derive.records import replace
from derive.typed_math.atoms import Atom
from derive.typed_math.errors import UnreadableError
from derive.typed_math.macros import Macro

_MOST_CALLS_IN_DOUBT = 200  # of one command: with both branches taken, a loop never ends
_LIKE_OUR_CLASS = ("", "article", "extarticle", "report", "book")
_OF_THE_EXAM_CLASS = {"addpoints", "printanswers", "noprintanswers", "firstpageheader", "qformat"}
# A font's \familydefault and a title's \maketitle are there to be changed.
_RESTORED = re.compile(r"(?!\w+default$|maketitle$)[A-Za-z]+\*?|['\"`^~=.;:!|]")
# Styles write these anew with LaTeX's inner commands, which changes only how they look.
_RESTYLED = re.compile(
    r"(sub)*(section|paragraph)|\w+size|(?i:tiny|small|large|huge)|caption|footnote\w*|item|label"
    r"|(end)?(enumerate|itemize|description)|ref|equal|ifthenelse|(step|addto)counter|newtheorem"
)
_MAY_REDEFINE = re.compile(  # etoolbox's and xparse's, whose first argument names a command
    r"((patch|to)cmd|CommandCopy|Macro|DocumentEnvironment|addto.macro)$"
    r"|^(cs)?[egx]?(appto|preto|undef)$|^(cs[ex]def|cslet|csletcs|letcs)$"
)
_MARGINS = {"geometry", "fullpage", "a4wide", "anysize", "vmargin"} | {
    *("textwidth", "textheight", "topmargin", "oddsidemargin", "hoffset", "voffset")
}
# Our pages load these with options of their own, set their own margins, and run no shell.
_NOT_LOADED_AGAIN = _MARGINS | {
    *("inputenc", "fontenc", "amsmath", "amssymb", "graphicx", "graphics", "xcolor", "color"),
    *("minted", "fontspec"),
}


class Preamble(Struct, frozen=True):
    meanings: Mapping[str, Meaning]
    last_definitions: Mapping[str, Meaning]  # of the commands that are in doubt
    own_names: frozenset[str]  # of the commands that it defines
    settings: frozenset[str]  # the other commands that it gives, and the packages that it loads
    missing_files: tuple[str, ...]  # that `\input` names and the preamble does not hold
    document_class: str


@lru_cache(maxsize=16)
def read_preamble(latex: str) -> Preamble:
    own, files = held_files(latex)
    reader = _PreambleReader({**_standard(), **names_defined_anywhere(latex)}, files)
    reader.read(own)
    reader.read(spelt(reader.at_begin_document))
    is_exam = not _OF_THE_EXAM_CLASS.isdisjoint(reader.settings)
    return Preamble(
        reader.globals,
        {name: x for name, x in reader.doubted.items() if isinstance(reader.globals[name], str)},
        frozenset(reader.own_names),
        frozenset(reader.settings),
        tuple(reader.missing_files),
        reader.document_class or "exam" * is_exam,
    )


def has_more_than_definitions(latex: str) -> bool:
    """Whether it holds settings that pdfLaTeX would follow."""
    preamble = read_preamble(latex) if latex else None
    return bool(preamble and preamble.settings and preamble.document_class in _LIKE_OUR_CLASS)


def for_pdflatex(latex: str) -> tuple[str, list[str]]:
    """The LaTeX that follows ours, and the commands that get their meanings back after it."""
    preamble = read_preamble(latex)
    if preamble.document_class not in _LIKE_OUR_CLASS:
        _warn(
            f"The preamble is for the class '{preamble.document_class}', which these pages do "
            "not have. The commands that it defines apply, and its settings are left out."
        )
        return "", []
    if preamble.settings & _MARGINS:
        _warn("The preamble's margins are left out: equations and tables are fitted to ours.")

    def unless_ours(load: Load, name: str) -> str:
        is_ours = SUFFIXES[load.command] == ".sty" and name in _NOT_LOADED_AGAIN
        return "" if is_ours or load.command == "documentclass" else name

    restored = sorted(filter(_RESTORED.fullmatch, preamble.own_names))
    return with_loads_renamed(latex, unless_ours).strip(), restored


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=1)


@cache
def _standard() -> Mapping[str, Meaning]:
    reader = _PreambleReader({}, {})
    reader.read(Path(__file__).with_name("standard.tex").read_text("utf-8"))
    return reader.globals


class _PreambleReader(Numbering):
    """It refuses nothing, since most of a preamble is never used.

    Where it cannot tell whether LaTeX would make a definition, that command is refused when used.
    """

    def __init__(self, meanings: Mapping[str, Meaning], files: Mapping[str, str]) -> None:
        super().__init__(meanings)
        self._standard = {name for name in meanings if AT not in name and name[:3] != "the"}
        self.own_names: set[str] = set()
        self.doubted: dict[str, Meaning] = {}
        self.settings: set[str] = set()
        self.missing_files: list[str] = []
        self.document_class = ""
        self.at_begin_document: list[Atom] = []
        self._unread = dict(files)
        self._loaded = set(files)
        self._class_options = self._options = ""
        self._option_code: dict[str, list[Atom]] = {}
        self._lost_at = ""
        self._calls_in_doubt: Counter[str] = Counter()

    def read(self, latex: str) -> None:
        outer = self._lost_at, [*self._open_ifs], [*self._scopes], self._depth_of_statements
        self._depth_of_statements = self._depth + 1
        left = self.expanded(atoms_of(without_comments(latex)))
        self.settings |= {atom.text for atom in left if atom.kind == "macro"}
        self._lost_at, self._open_ifs, self._scopes, self._depth_of_statements = outer

    def _doubt(self) -> str:
        for condition, is_decided in self._open_ifs:
            if not is_decided:
                return f"under {spelt([condition])}, a condition that derive cannot decide"
        if self._scope.is_in_braces:
            return "inside braces, so derive cannot tell whether that counts"
        return self._lost_at and f"after something that derive cannot follow ({self._lost_at})"

    def _step(self) -> None:
        try:
            super()._step()
        except UnreadableError as error:
            self._lost_at, self._added = error.cause, 0

    def _define(self, name: str, meaning: Meaning, is_global: bool = False) -> None:
        self.own_names.add(name)
        is_known = name in self._standard or _RESTYLED.fullmatch(name)
        if name in ("theequation", "thetable", "thefigure") and name in self.globals:
            return  # these pages have no chapters to number within
        if is_known and (isinstance(meaning, str) or self._only_restyles(meaning)):
            return
        if doubt := self._doubt():
            self.doubted[name] = meaning
            meaning, is_global = f"the preamble defines it {doubt}", True
        super()._define(name, meaning, is_global)

    def _only_restyles(self, macro: Macro) -> bool:
        """Whether it is written with LaTeX's inner commands, and has no means to hide its text."""
        names = {atom.text for atom in macro.body if atom.kind == "macro"}
        may_hide = "setbox" in names or any(name[:2] == "if" for name in names & self.own_names)
        inner = (name for name in names if AT in name and name not in self._scope.meanings)
        return any(inner) and not may_hide

    def _call(self, meaning: Meaning) -> None:
        self._calls_in_doubt[self._command.text] += bool(self._doubt())
        is_looping = (
            self._doubt() and self._calls_in_doubt[self._command.text] > _MOST_CALLS_IN_DOUBT
        )
        if isinstance(meaning, Macro) and not is_looping:
            super()._call(meaning)
        elif self._is_conditional(self._command):
            self._branch(None)
        else:
            self._output.append(self._command)

    def _undecided(self) -> None:
        self._open_ifs.append((self._command, False))  # both branches are read, in doubt

    def _carry_out(self, command: Atom) -> None:
        if _MAY_REDEFINE.search(command.text):
            name = self._name_of_command()
            self._define(name, f"the preamble changes it with {spelt([command])}")
        if command.text not in SUFFIXES:
            return super()._carry_out(command)
        options, names = read_load(command.text, self._cursor)
        if command.text == "documentclass":
            self.document_class, self._class_options = "".join(names), options
        for name in (name.replace(AT, "@") for name in names):
            if (file := file_name(command.text, name)) in self._unread:
                outer = self._options, self._option_code
                self._options, self._option_code = f"{self._class_options},{options}", {}
                self.read(self._unread.pop(file))
                self._options, self._option_code = outer
            elif file not in self._loaded and command.text != "documentclass":
                self.settings.add(name)
                if command.text in ("input", "include") and not self._doubt():
                    self.missing_files.append(name)

    def _do_makeatletter(self) -> None:
        """In a preamble @ is always a letter. In a text it never is, so there this is refused."""

    def _do_endinput(self) -> None:
        while self._cursor and not self._doubt():
            self._cursor.take()

    def _do_DeclareOption(self) -> None:
        name = self._name()
        self._option_code[name] = self._cursor.argument()

    def _do_ExecuteOptions(self) -> None:
        chosen = {option.strip() for option in self._name().split(",")}
        self._insert(*(code for name, code in self._option_code.items() if name in chosen))

    def _do_ProcessOptions(self) -> None:
        self._insert(rf"\ExecuteOptions{{{self._options}}}")

    def _do_AtBeginDocument(self) -> None:
        self.settings.add(self._command.text)
        if not self._doubt():
            self.at_begin_document += self._cursor.argument()

    _do_AtEndPreamble = _do_AfterPreamble = _do_AtBeginDocument

    def _do_AtBeginEnvironment(self) -> None:
        self.settings.add(self._command.text)
        name, code = self._name(), self._cursor.argument()
        if isinstance(opening := self._scope.meanings.get(name), Macro):
            self._define(name, replace(opening, body=[*code, *opening.body]))

    def _do_setlength(self) -> None:
        self._output += [self._command, *self._cursor.argument()]

    _do_addtolength = _do_setlength
