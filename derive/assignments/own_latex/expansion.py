"""Definitions, their scopes and their expansion: chapter 20 of The TeXbook."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, TypeAlias

from msgspec import Struct

from derive.records import replace
from derive.typed_math.atoms import Atom, Cursor, read_atoms
from derive.typed_math.errors import MOST_EXPANDED, UnreadableError
from derive.typed_math.macros import DEFINERS, Macro, applied, read_definition

Meaning: TypeAlias = Macro | str  # or else the reason why derive cannot tell what it is

AT = "ǂ"  # stands for @ in a preamble, since pylatexenc ends a name at what is no letter
PRIMITIVE = "primitive"  # before a name, as in pdfTeX: LaTeX's own command, however redefined
DISPLAYS = ("equation", "align", "gather", "eqnarray", "multline", "alignat", "flalign")
SPACE = " \t\n"
_DEEPEST = 40


def atoms_of(latex: str) -> list[Atom]:
    """Of a preamble's LaTeX or of derive's own, with no comments."""
    return list(read_atoms(latex.replace("@", AT)))


def spellings(atoms: Sequence[Atom]) -> list[str]:
    """Each atom as LaTeX again."""
    spelt = []
    for atom, following in zip(atoms, [*atoms[1:], None], strict=False):
        text = atom.text
        if atom.kind in ("begin", "end"):
            text = f"\\{atom.kind}{{{text}}}"
        elif atom.kind == "macro":
            runs_on = following and following.kind == "char" and (text + following.text).isalpha()
            text = f"\\{text}{' ' if runs_on else ''}"
        spelt.append(text.replace(AT, "@"))
    return spelt


def spelt(atoms: Sequence[Atom]) -> str:
    return "".join(spellings(atoms)).strip()


class _Cursor(Cursor):
    def option(self) -> list[Atom] | None:
        spaces = []
        while self.sees(SPACE):
            spaces.append(self.take())
        if (option := super().option()) is None:
            self.put_back(spaces)
        return option


class Scope(Struct, frozen=True):
    """What holds until a group or an environment ends."""

    meanings: ChainMap[str, Meaning]
    environment: str = ""
    is_in_braces: bool = False
    math: str = ""  # what opened the formula, if this is in one


class Expander:
    r"""A method `_do_NAME` carries out `\NAME`. Any other command of LaTeX's own passes through."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.globals = dict(meanings)
        self._scopes = [Scope(ChainMap(self.globals))]
        self._cursor: Cursor = _Cursor(())
        self._output: list[Atom] = []
        self._command = Atom("macro", "", 0)  # that is being carried out
        self.refusals: list[UnreadableError] = []  # after which it could go on
        self._last_csname = ""
        self._is_global = False
        self._added = self._depth = 0

    @property
    def _scope(self) -> Scope:
        return self._scopes[-1]

    def expanded(self, atoms: Sequence[Atom]) -> list[Atom]:
        outer = self._cursor, self._output, self._command, self._depth
        self._cursor, self._output, self._depth = _Cursor(atoms), [], self._depth + 1
        try:
            if self._depth > _DEEPEST:
                raise self._refusal("is nested too deeply. Does it call itself?")
            while self._cursor:
                self._step()
            return self._output
        finally:
            self._cursor, self._output, self._command, self._depth = outer

    def _step(self) -> None:
        atom = self._cursor.take()
        if atom.kind == "macro":
            self._command = atom
            meaning = self._scope.meanings.get(atom.text)
            self._carry_out(atom) if meaning is None else self._call(meaning)
        elif atom.kind in ("begin", "end"):
            self._command = atom
            self._begin(atom) if atom.kind == "begin" else self._end(atom)
        else:
            if atom.kind == "math" and (self._scope.math, atom.text) != ("$", "$$"):
                self._scopes[-1] = replace(self._scope, math="" if self._scope.math else atom.text)
            elif atom.is_char("{"):
                before = self._output[-1].text if self._output else ""
                math = "" if before.startswith(("text", "mbox")) else self._scope.math
                self._open(math=math, is_in_braces=True)
            elif atom.is_char("}"):
                self._do_endgroup()
            self._output.append(atom)

    def _carry_out(self, command: Atom) -> None:
        if command.text in DEFINERS:
            name, macro = read_definition(command.text, self._cursor)
            if command.text != "providecommand" or name not in self._scope.meanings:
                unread = "its arguments are marked off in a way that derive does not read"
                self._define(name, macro or unread, command.text == "gdef")
        elif command.text in (r"\begin", r"\end"):  # of an environment that an argument names
            kind: Any = command.text[1:]
            self._insert([Atom(kind, self._name(), command.position)])
        elif method := getattr(self, f"_do_{command.text}", None):
            method()
        else:
            self._output.append(command)

    def _call(self, meaning: Meaning) -> None:
        if isinstance(meaning, str):
            advice = r"Give it a plain \newcommand."
            self.refusals.append(self._refusal(f"cannot be set: {meaning}. {advice}"))
            return
        body = meaning.body  # \BODY is the text's own, and keeps its places
        if self._command.text != "BODY":
            body = applied(meaning, self._cursor, self._command.position)
        self._added += len(body) + 1
        if self._added > MOST_EXPANDED:
            raise self._refusal(f"expands past {MOST_EXPANDED:,} tokens. Does it call itself?")
        self._cursor.put_back(body)

    def _refusal(self, complaint: str) -> UnreadableError:
        return UnreadableError(f"{spelt([self._command])} {complaint}", self._command.position)

    def _insert(self, *pieces: str | Sequence[Atom]) -> None:
        """They are read next, as if they stood in the command's place."""
        for piece in reversed(pieces):
            if isinstance(piece, str):
                piece = [a._replace(position=self._command.position) for a in atoms_of(piece)]
            self._cursor.put_back(piece)

    def _name(self) -> str:
        """The next argument, expanded, as a word."""
        return "".join(atom.text for atom in self.expanded(self._cursor.argument())).strip()

    def _token(self) -> Atom:
        self._cursor.skip(SPACE)
        return self._cursor.take() if self._cursor else Atom("char", "", self._command.position)

    def _define(self, name: str, meaning: Meaning, is_global: bool = False) -> None:
        if is_global or self._is_global:
            for scope in self._scope.meanings.maps:
                scope.pop(name, None)
        (self.globals if is_global or self._is_global else self._scope.meanings)[name] = meaning
        self._is_global = False

    def _open(self, **changes: Any) -> None:
        if len(self._scopes) > _DEEPEST:
            raise UnreadableError("this LaTeX is nested too deeply.", self._command.position)
        inner = self._scope.meanings.new_child()
        self._scopes.append(replace(self._scope, meanings=inner, **changes))

    def _begin(self, atom: Atom) -> None:
        is_math = atom.text.removesuffix("*") in DISPLAYS
        self._open(environment=atom.text, math=self._scope.math or atom.text * is_math)
        if f"end{atom.text}" in self._scope.meanings or atom.text in self._scope.meanings:
            self._insert([atom._replace(kind="macro")])
        else:
            self._output.append(atom)

    def _end(self, atom: Atom) -> None:
        if atom.text not in self._scope.meanings:
            self._output.append(atom)
        self._insert(r"\endgroup")
        if f"end{atom.text}" in self._scope.meanings:
            self._insert([atom._replace(kind="macro", text=f"end{atom.text}")])

    def _do_begingroup(self) -> None:
        self._open()

    def _do_endgroup(self) -> None:
        del self._scopes[max(1, len(self._scopes) - 1) :]

    def _do_global(self) -> None:
        self._is_global = True

    def _do_primitive(self) -> None:
        self._command = self._token()
        self._carry_out(self._command)

    def _do_expandafter(self) -> None:
        held = self._token()
        if self._cursor and self._cursor.peek().kind == "macro":
            written = len(self._output)
            self._step()
            self._insert(self._output[written:])
            del self._output[written:]
        self._insert([held])

    def _do_csname(self) -> None:
        inside = list(takewhile(lambda atom: atom.text != "endcsname", self._cursor))
        self._last_csname = "".join(atom.text for atom in self.expanded(inside)).strip()
        self._insert([self._command._replace(text=self._last_csname)])

    def _do_let(self) -> None:
        name = self._token().text
        self._cursor.skip(SPACE + "=")
        other = self._token()
        if other.kind != "macro":
            self._define(name, Macro([other]))
        else:
            own = Macro([other._replace(text=PRIMITIVE), other])
            self._define(name, self._scope.meanings.get(other.text, own))

    def _do_edef(self) -> None:
        is_global = self._command.text == "xdef"
        name, macro = read_definition("def", self._cursor)
        if macro:
            self._define(name, replace(macro, body=self.expanded(macro.body)), is_global)

    _do_xdef = _do_edef

    def _do_newenvironment(self) -> None:
        self._cursor.skip("*")
        name = self._name()
        self._insert([self._command._replace(text=name)])
        self._define(name, read_definition("newcommand", self._cursor)[1] or "")
        self._define(f"end{name}", Macro(self._cursor.argument()))

    _do_renewenvironment = _do_newenvironment

    def _do_NewEnviron(self) -> None:
        name = self._name()
        self._insert([self._command._replace(text=name)])
        if macro := read_definition("newcommand", self._cursor)[1]:
            body = [*atoms_of(r"\collectbody{"), *macro.body, *atoms_of("}")]
            self._define(name, replace(macro, body=body))
        self._define(f"end{name}", Macro(self._cursor.option() or ()))

    _do_RenewEnviron = _do_NewEnviron

    def _do_NewDocumentCommand(self) -> None:
        name, kinds, body = (
            self._name_of_command(),
            self._cursor.argument(),
            self._cursor.argument(),
        )
        letters = _Cursor([atom for atom in kinds if not atom.is_char(SPACE)])
        default = letters.argument() if letters.sees("O") and letters.take() else None
        rest = spelt(list(letters))
        macro = Macro(body, len(rest) + (default is not None), default)
        self._define(
            name,
            f"derive does not read arguments of the kinds '{rest}'" if rest.strip("m") else macro,
        )

    _do_RenewDocumentCommand = _do_DeclareDocumentCommand = _do_NewDocumentCommand

    def _name_of_command(self) -> str:
        return spelt(self._cursor.argument()).removeprefix("\\")

    def _do_collectbody(self) -> None:
        r"""Reads its argument with the rest of the environment as `\BODY`, as environ does."""
        code, body, closing = self._cursor.argument(), [], ("end", self._scope.environment)
        while self._cursor and self._cursor.peek()[:2] != closing:
            body.append(self._cursor.take())
        if not self._cursor:
            raise UnreadableError(f"\\end{{{closing[1]}}} is missing.", self._command.position)
        self._define("BODY", Macro(body))
        self._insert(code)

    def _do_lowercase(self) -> None:
        self._insert(self._name().lower())

    def _do_starless(self) -> None:
        """The command after it takes no notice of a star."""
        command = self._token()
        self._cursor.skip("*")
        self._insert([command])
