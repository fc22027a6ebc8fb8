"""An instructor's atoms as formulas, with scripts, brackets and grids taken as TeX takes them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from derive.errors import InputError, suggestion
from derive.notation import formulas as f
from derive.notation.signs import GREEK, SIGN_BY_CHARACTER, STRIKE
from derive.records import replace
from derive.typed_math import spellings
from derive.typed_math.atoms import Atom, AtomKind, Cursor
from derive.typed_math.commands import name_of
from derive.typed_math.display.spacing import is_sum, settled

_DEEPEST_NESTING = 30
_DIGITS = "0123456789"
_DELIMITERS = {c: c for c in "()[]{}⟨⟩⌊⌋⌈⌉|‖"} | {"<": "⟨", ">": "⟩", ".": "", "∣": "|"}
_EMPTY = f.Row(())
_PRIME = SIGN_BY_CHARACTER["′"]
_BLANK = f.Words("_" * 8)  # for the student to fill in
_CHARACTERS: dict[str, f.Formula] = {
    **SIGN_BY_CHARACTER,
    **{quote: f.Words(quote) for quote in '"“”'},
    **{letter: f.Letters(letter) for letter in GREEK.values()},
    "⊥" + STRIKE: f.Operator("⊥" + STRIKE, "relation"),
    "~": f.Gap(1 / 3),
    "°": f.Scripts(_EMPTY, above=f.Operator("∘", "ordinary")),
    "≔": f.row(SIGN_BY_CHARACTER[":"], f.EQUALS),
}
# The accented letters of the T1 encoding, in which pdfLaTeX sets the pages.
_LATIN_LETTER = re.compile(r"(?![ĦħĸĿŀŉŦŧſ×÷])[A-Za-zÀ-ž]")
_ALPHABETS: dict[str, f.Face] = {
    "DOUBLE": "blackboard",
    "SCRIPT": "calligraphic",
    "BOLD": "bold",
}


class FormulaReader:
    """`placeholders` maps single private-use characters to ready formulas."""

    def __init__(
        self, atoms: Sequence[Atom], placeholders: Mapping[str, f.Formula], depth: int = 0
    ) -> None:
        self._cursor = Cursor(atoms)
        self._placeholders = placeholders
        self._depth = depth

    def formula(self, until: AtomKind | None = None) -> f.Formula:
        """All that is left, or all before a `\\right`."""
        items = self._items()
        if self._cursor and (end := self._cursor.peek()).kind != until:
            if end.kind == "right":
                raise InputError(r"a \left is missing.")
            if end.kind == "end" or until:
                raise InputError(r"a \right is missing.")
            sign = "&" if end.kind == "char" else "\\" + end.text
            raise InputError(f"{sign} belongs in a displayed formula, between $$ and $$.")
        return settled(items)

    def rows(self, is_display: bool = False) -> list[list[list[f.Formula]]]:
        r"""The items of each cell of each row that is not blank, up to and with an `\end`.

        The environments that only lay out a display are read through.
        """
        rows = [[self._items(is_display)]]
        while self._cursor and (end := self._cursor.take()).kind != "end":
            if end.kind == "right":
                raise InputError(r"a \left is missing.")
            rows += [[]] if end.kind == "row" else []
            rows[-1].append(self._items(is_display))
        return [cells for cells in rows if cells != [[]]]

    def _items(self, is_display: bool = False, is_lower_half: bool = False) -> list[f.Formula]:
        r"""Up to the end of a cell, or a `\right`."""
        items: list[f.Formula] = []
        while (atom := self._peek()) and not atom.is_char("&"):
            if is_display and atom.kind in ("begin", "end") and name_of(atom) in spellings.DISPLAYS:
                self._cursor.take()
                continue
            if atom.kind in ("row", "end", "right"):
                break
            self._cursor.take()
            if atom.kind == "infix":
                if is_lower_half:
                    raise InputError(r"a group may hold one \over or \choose. Add braces.")
                halves = settled(items), settled(self._items(is_display, is_lower_half=True))
                return [f.Fraction(*halves) if atom.text == "over" else _binomial(*halves)]
            if atom.is_char("^_'′’‘"):
                items.append(self._scripted(self._as_base(items.pop() if items else _EMPTY), atom))
            elif atom.is_char(_DIGITS) or (atom.is_char(".") and self._cursor.sees(_DIGITS)):
                items.append(self._numeral(atom.text))
            else:
                items.append(self._atom(atom))
        return [self._protected(items, place) for place in range(len(items))]

    def _read(self, atoms: Sequence[Atom]) -> f.Formula:
        formula = FormulaReader(atoms, self._placeholders, self._depth).formula()
        return f.Row((formula,)) if isinstance(formula, f.Scripts) else formula  # {x^a}^b

    def _peek(self) -> Atom | None:
        self._cursor.skip(" \t\r\n\xa0\u2002\u2003\u2009\u200a\u202f\u3000")
        return self._cursor.peek() if self._cursor else None

    def _numeral(self, text: str) -> f.Formula:
        while self._cursor.sees(_DIGITS if "." in text else _DIGITS + "."):
            atom = self._cursor.take()
            if atom.text == "." and not self._cursor.sees(_DIGITS):
                self._cursor.put_back([atom])
                break
            text += atom.text
        return f.Numeral(text)

    def _is_placeholder(self, item: f.Formula) -> bool:
        return any(item is formula for formula in self._placeholders.values())

    def _as_base(self, item: f.Formula) -> f.Formula:
        """A ready formula such as 1/2 is bracketed before it takes a script."""
        is_compound = isinstance(item, f.Fraction | f.Row | f.Scripts)
        is_open = is_compound and f.spread(item)[-1:] != [f.CLOSE]
        if self._is_placeholder(item) and (is_open or is_sum(item)):
            return f.Fenced("(", item, ")")
        return item

    def _protected(self, items: list[f.Formula], place: int) -> f.Formula:
        """A ready formula such as 1 − p is bracketed where a neighbour would split it."""
        item = items[place]
        if not (self._is_placeholder(item) and is_sum(item)):
            return item
        before = [i for i in items[:place] if not isinstance(i, f.Gap)][-1:]
        after = [i for i in items[place + 1 :] if not isinstance(i, f.Gap)][:1]
        apart = ("relation", "punctuation")
        safe = all(
            f.role_of(i) in (*apart, "opening") or isinstance(i, f.Words) for i in before
        ) and all(
            f.role_of(i) in (*apart, "closing") or isinstance(i, f.Words) or i in (f.PLUS, f.MINUS)
            for i in after
        )
        return item if safe else f.Fenced("(", item, ")")

    def _scripted(self, base: f.Formula, atom: Atom) -> f.Formula:
        sign, script = (atom.text, self._next(atom.text)) if atom.is_char("^_") else ("^", _PRIME)
        scripts = base if isinstance(base, f.Scripts) else f.Scripts(base)
        if sign == "_" and scripts.below is None:
            return replace(scripts, below=script)
        if sign == "^" and scripts.above is None:
            return replace(scripts, above=script)
        if sign == "^" and scripts.above and f.spread(scripts.above)[-1:] == [_PRIME]:
            return replace(scripts, above=f.row(*f.spread(scripts.above), script))
        raise InputError(f"one symbol has {sign} twice. Use braces, as in x{sign}{{a{sign}b}}.")

    def _next(self, after: str) -> f.Formula:
        atom = self._peek()
        if atom is None or atom.is_char("^_&") or atom.kind in ("row", "right", "end"):
            raise _missing(after)
        return self._atom(self._cursor.take())

    def _atom(self, atom: Atom) -> f.Formula:
        if self._depth > _DEEPEST_NESTING:
            raise InputError(f"a formula may be nested {_DEEPEST_NESTING} deep at most.")
        self._depth += 1
        formula = self._by_kind(atom)
        self._depth -= 1
        return formula

    def _by_kind(self, atom: Atom) -> f.Formula:
        """Atoms that need more than their arguments as formulas. `_command` sets the others."""
        name = atom.text
        match atom.kind:
            case "char" | "sign":
                return self._character(spellings.LOOKALIKES.get(name, name))
            case "words" if name == "textsuperscript":
                return f.Scripts(_EMPTY, above=f.row(*self._words(atom.arguments[0], None)))
            case "words" if name == "textsubscript":
                return f.Scripts(_EMPTY, below=f.row(*self._words(atom.arguments[0], None)))
            case "words":
                return f.row(*self._words(atom.arguments[0], spellings.FACES.get(name)))
            case "begin":
                return self._grid(name_of(atom))
            case "lines":
                return _grid(
                    FormulaReader(atom.arguments[0], self._placeholders, self._depth).rows()
                )
            case "left":
                body = self.formula(until="right")
                if not self._cursor:
                    raise InputError(r"a \right is missing.")
                return f.Fenced(self._delimiter(atom), body, self._delimiter(self._cursor.take()))
            case "not":
                while (thin := self._peek()) and thin[:2] == ("space", "!"):
                    self._cursor.take()
                return _struck(self._next(r"\not"))
            case "length":
                return f.Gap(1)
            case "missing":
                raise _missing(name if name in "^_" else "\\" + name)
            case "math":
                raise InputError(r"a formula cannot start inside another. Write a dollar as \$.")
        return _command(atom, *map(self._read, atom.arguments))

    def _character(self, character: str) -> f.Formula:
        if known := self._placeholders.get(character) or _CHARACTERS.get(character):
            return known
        if character in _DIGITS:
            return f.Numeral(character)
        if character in "√∛":
            return _root(f.Numeral("3") if character == "∛" else _EMPTY, self._radicand())
        plain = unicodedata.normalize("NFKC", character)
        if fraction := re.fullmatch(r"(\d+)⁄(\d+)", plain):
            return f.Fraction(f.Numeral(fraction[1]), f.Numeral(fraction[2]))
        if not (_LATIN_LETTER.fullmatch(plain) or plain in GREEK.values()):
            raise InputError(
                f"the character {character} (U+{ord(character):04X}) cannot be set in a formula. "
                r"Put it outside the dollars, or in \text{…}."
            )
        name = unicodedata.name(character, "")
        faces = (face for alphabet, face in _ALPHABETS.items() if alphabet in name)
        return _in_face(f.Letters(plain), next(faces, "italic"))

    def _radicand(self) -> f.Formula:
        """What follows √: a bracket, a number or one sign."""
        if self._peek() and self._cursor.sees(_DIGITS):
            return self._numeral("")
        if not self._cursor.sees("("):
            return self._next("√")
        inside, depth = [self._cursor.take()], 1
        while depth:
            if not self._cursor:
                raise InputError("the bracket after √ has no partner.")
            inside.append(atom := self._cursor.take())
            depth += atom.is_char("(") - atom.is_char(")")
        return self._read(inside[1:-1])

    def _delimiter(self, side: Atom) -> str:
        sign = self._read(side.arguments[0])
        if isinstance(sign, f.Operator) and sign.text in _DELIMITERS:
            return _DELIMITERS[sign.text]
        raise InputError(rf"a bracket must follow \{side.text}; write \{side.text}. for none.")

    def _grid(self, environment: str) -> f.Formula:
        known = [*spellings.GRID_BRACKETS, *sorted(spellings.DISPLAYS)]
        if environment not in known:
            choices = suggestion(environment, known)
            raise InputError(f"derive does not know the environment '{environment}'.{choices}")
        opening, closing = spellings.GRID_BRACKETS.get(environment, ("", ""))
        grid = _grid(self.rows())
        return f.Fenced(opening, grid, closing) if opening or closing else grid

    def _words(self, atoms: Sequence[Atom], face: f.Face | None) -> Iterator[f.Formula]:
        for is_text, parts in groupby(self._pieces(atoms), lambda part: isinstance(part, str)):
            if is_text:
                text = unicodedata.normalize("NFC", "".join(map(str, parts)))
                yield f.Letters(text, face) if face else f.Words(text)
            else:
                yield from (part for part in parts if not isinstance(part, str))

    def _pieces(self, atoms: Sequence[Atom]) -> Iterator[str | f.Formula]:
        """The characters of some words, and the formulas among them."""
        for atom in atoms:
            if atom.kind == "char" or (atom.kind == "sign" and atom.text in "{}%$#&_"):
                yield self._placeholders.get(atom.text) or atom.text
            elif atom.kind == "space":
                yield " "
            elif atom.kind in ("words", "group") and not atom.text.endswith("script"):
                yield from (piece for inside in atom.arguments for piece in self._pieces(inside))
            else:
                yield self._read([atom])


def _command(atom: Atom, *arguments: f.Formula) -> f.Formula:
    name = atom.text
    first, second = (*arguments, _EMPTY, _EMPTY)[:2]
    match atom.kind:
        case "frame" if all(isinstance(item, f.Gap) for item in f.spread(first)):
            return _BLANK if name == "underline" else SIGN_BY_CHARACTER["□"]
        case "group" | "argument" | "frame":
            return first
        case "blank":
            return _BLANK
        case "fraction":
            return f.Fraction(first, second)
        case "binomial":
            return _binomial(first, second)
        case "root":
            return _root(first, second)
        case "face":
            return _in_face(first, spellings.FACES[name])
        case "accent":
            return f.Accent(spellings.ACCENTS[name], first)
        case "stack":
            return f.Captioned(second, first, is_above=name != "underset")
        case "brace":
            return f.Captioned(first, second, is_above=name == "overbrace", has_brace=True)
        case "arrow":
            arrow: f.Formula = SIGN_BY_CHARACTER[spellings.SIGNS["long" + name[1:]]]
            arrow = arrow if first == _EMPTY else f.Captioned(arrow, first, is_above=False)
            return f.Captioned(arrow, second, is_above=True)
        case "function":
            return f.Operator(name, "function")
        case "operator":
            return _named_operator(first)
        case "modulo":
            mod = f.Operator("mod", "function")
            bracketed = f.row(f.Gap(0.5), f.Fenced("(", f.row(mod, first), ")"))
            return bracketed if arguments else f.row(f.Gap(4 / 18), mod)
        case "bar":
            return f.Operator("|" if "v" in name else "‖", "opening" if "l" in name else "closing")
        case "comma":
            return f.Operator(",", "ordinary")
        case "space":
            return f.Gap(spellings.SPACES[name] / 18)
        case "macro":
            known = ["\\" + each for each in (*spellings.SIGNS, *spellings.COMMANDS)]
            choices = suggestion("\\" + name, known)
            raise InputError(rf"derive does not know the command \{name}.{choices}")
    raise InputError(rf"derive cannot set the command \{name} in a formula.")


def _missing(command: str) -> InputError:
    return InputError(f"something must follow {command}, as in {command}{{…}}.")


def _grid(rows: list[list[list[f.Formula]]]) -> f.MathGrid:
    width = max(map(len, rows), default=0)
    return f.MathGrid(tuple((*map(settled, row), *[_EMPTY] * (width - len(row))) for row in rows))


def _binomial(top: f.Formula, bottom: f.Formula) -> f.Formula:
    return f.Fenced("(", f.MathGrid(((top,), (bottom,))), ")")


def _root(degree: f.Formula, body: f.Formula) -> f.Formula:
    if degree == _EMPTY:
        return f.Root(body)
    return f.Scripts(f.Fenced("(", body, ")"), above=f.Fraction(f.Numeral("1"), degree))


def _struck(sign: f.Formula) -> f.Formula:
    if not isinstance(sign, f.Operator) or sign.role != "relation" or STRIKE in sign.text:
        raise InputError(r'\not goes before a relation, as in \not\perp. For "not A" write \neg A.')
    struck = unicodedata.normalize("NFC", sign.text + STRIKE)
    return SIGN_BY_CHARACTER.get(struck, f.Operator(sign.text + STRIKE, "relation"))


def _named_operator(name: f.Formula) -> f.Formula:
    r"""`\operatorname{arg\,max}`. A name that is no plain word, such as `\mathbb{E}`, stays."""
    word = ""
    for item in f.spread(name):
        is_letter = isinstance(item, f.Letters) and item.face in ("italic", "upright")
        if is_letter or isinstance(item, f.Numeral | f.Words | f.Operator):
            word += getattr(item, "text", "").replace("−", "-").replace(" ", "")
        elif not isinstance(item, f.Gap):
            return name
    return f.Operator(word, "function") if word.isascii() else name


def _in_face(formula: f.Formula, face: f.Face) -> f.Formula:
    """Letters that stand side by side become one word."""
    if isinstance(formula, f.Scripts):
        return replace(formula, base=_in_face(formula.base, face))
    if isinstance(formula, f.Numeral) and face in ("bold", "blackboard"):
        return f.Letters(formula.text, "bold")
    if isinstance(formula, f.Letters):
        # LaTeX's blackboard and calligraphic alphabets have capitals only.
        if face in ("blackboard", "calligraphic") and not re.fullmatch("[A-Z]+", formula.text):
            face = "bold" if face == "blackboard" else "italic"
        return f.Letters(formula.text, face)
    if not isinstance(formula, f.Row):
        return formula
    items: list[f.Formula] = []
    for item in formula.items:
        match items[-1:], item:
            case [f.Letters(start)], f.Letters(end) if (start + end).isascii():
                items[-1] = f.Letters(start + end)
            case _:
                items.append(item)
    return f.row(*(_in_face(item, face) for item in items))
