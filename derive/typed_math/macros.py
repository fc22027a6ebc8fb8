r"""An author's own commands: `\newcommand`, `\def`, `\let` and `\DeclareMathOperator`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from derive.typed_math.atoms import Atom, Cursor, read_atoms, spelling
from derive.typed_math.errors import MOST_EXPANDED, UnreadableError

_NEW_COMMANDS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
DEFINERS = (*_NEW_COMMANDS, "def", "gdef", "DeclareMathOperator")
_DRAWN_SIGNS = {"mathpalette", "rotatebox", "rlap", "ooalign"}


class Macro(Struct, frozen=True):
    body: Sequence[Atom]
    arguments: int = 0
    default: Sequence[Atom] | None = None  # makes the first argument optional


def expanded(atoms: Sequence[Atom], preamble: str = "") -> Iterator[Atom]:
    """The atoms with the definitions taken out and applied. A body takes the place of its call.

    The definitions in `preamble` apply too; whatever else it holds is ignored.
    """
    cursor = Cursor(atoms)
    macros = dict(_defined_in(preamble))
    added = 0
    while cursor:
        atom = cursor.take()
        if atom.kind != "macro":
            yield atom
        elif atom.text in macros:
            body = applied(macros[atom.text], cursor, atom.position)
            added += len(body) + 1
            if added > MOST_EXPANDED:
                raise UnreadableError(
                    f"\\{atom.text} expands past the limit of {MOST_EXPANDED:,} tokens. "
                    "Does it call itself?",
                    atom.position,
                )
            cursor.put_back(body)
        elif not _define(atom.text, cursor, macros):
            yield atom


@lru_cache(maxsize=16)
def _defined_in(preamble: str) -> dict[str, Macro]:
    cursor = Cursor(list(read_atoms(preamble, has_comments=True)))
    macros: dict[str, Macro] = {}
    while cursor:
        if (atom := cursor.take()).kind == "macro":
            _define(atom.text, cursor, macros)
    return macros


def applied(macro: Macro, cursor: Cursor, position: int) -> list[Atom]:
    arguments: list[Sequence[Atom]] = []
    if macro.default is not None:
        option = cursor.option()
        arguments.append(macro.default if option is None else option)
    arguments += [cursor.argument() for _ in range(macro.arguments - len(arguments))]
    result: list[Atom] = []
    body = Cursor(macro.body)
    while body and len(result) <= MOST_EXPANDED:
        atom = body.take()
        if atom.is_char("#") and body.sees("123456789"[: len(arguments)]):
            result += arguments[int(body.take().text) - 1]
        else:
            if atom.is_char("#") and body.sees("#"):  # of a definition inside this one
                body.take()
            result.append(atom._replace(position=position))
    return result


def _define(command: str, cursor: Cursor, macros: dict[str, Macro]) -> bool:
    """Reads a definition, if the command starts one."""
    if command in ("newenvironment", "renewenvironment"):
        cursor.argument(), cursor.option(), cursor.option(), cursor.argument(), cursor.argument()
        return True
    if command not in (*DEFINERS, "let"):
        return False
    name, macro = read_definition(command, cursor)
    if macro and name.isalpha():
        macros[name] = macro
    return True


def read_definition(command: str, cursor: Cursor) -> tuple[str, Macro | None]:
    """The name that the command defines and, unless that is beyond derive, its meaning."""
    cursor.skip("* ")
    names = [atom.text for atom in cursor.argument() if atom.kind == "macro"]
    macro = _definition(command, cursor)
    return "".join(names), macro and _simplified(macro)


def _definition(command: str, cursor: Cursor) -> Macro | None:
    if command == "let":
        cursor.skip("= ")
        body = cursor.argument()
        # An alias is a copy, not a call, so following it could loop where TeX does not.
        return Macro(body) if body and body[0].text in ("mid", "perp", "Pr", "neg") else None
    if command == "DeclareMathOperator":
        name = [Atom("char", "{", 0), *cursor.argument(), Atom("char", "}", 0)]
        return Macro([Atom("macro", "operatorname", 0), *name])
    if command in _NEW_COMMANDS:
        cursor.skip(" ")
        count, default = spelling(cursor.option() or ()).strip(), cursor.option()
        return Macro(cursor.argument(), int(count) if count in tuple("123456789") else 0, default)
    parameters, body = spelling(cursor.until("{")).strip(), cursor.until("}")
    is_plain = "#1#2#3#4#5#6#7#8#9".startswith(parameters)
    return Macro(body, len(parameters) // 2) if is_plain else None


def _simplified(macro: Macro) -> Macro:
    """LaTeX has no sign for independence, so people draw one from pieces."""
    names = {atom.text for atom in macro.body if atom.kind == "macro"}
    if names & _DRAWN_SIGNS and names & {"perp", "bot", "models"} and not macro.arguments:
        denied = names & {"not", "centernot"}
        return Macro([Atom("macro", "nperp" if denied else "perp", 0)])
    return macro
