"""The tokens of a passage, with what stands in brackets gathered under them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from derive.records import replace
from derive.typed_math import codes, spellings
from derive.typed_math.atoms import Atom
from derive.typed_math.errors import DEEPEST_NESTING, UnreadableError
from derive.typed_math.typography import StandardText

_GREEK = "α-ωΑ-Ωϑϕϱ"
_LETTER = rf"(?:(?![{_GREEK}])[^\W\d_])"
_ACCENT = f"[{codes.BAR}{codes.HAT}{codes.TILDE}]"
_SPACE = rf"[ {codes.THIN}]"
_GROUPS = rf"[1-9]\d{{0,2}}(?:[,{codes.COMMA}{codes.THIN}]\d{{3}})+(?!\d)"
_DECIMALS = rf"(?:\d{{3}}(?:{codes.THIN}\d{{3}})*{codes.THIN}\d{{1,3}}(?![\d.])|\d+)"
_KEYBOARD_RELATION = "|".join(map(re.escape, spellings.KEYBOARD_RELATIONS))
_PATTERNS = {
    "space": rf"[\s{codes.THIN}]+",
    "text": rf"{codes.TEXT}[^{codes.END_TEXT}]*{codes.END_TEXT}",
    "name": rf"{codes.NAME}[^{codes.END_NAME}]*{codes.END_NAME}",
    "quote": rf'(?:(?<=[=(,])|(?<=[=(,] ))(?:"|``)(?:[^"\\{codes.ROW}]|\\.){{0,2000}}?(?:"|\'\')',
    "number": rf"(?:(?:{_GROUPS}|\d+)(?:[.{codes.COMMA}]{_DECIMALS}|\.(?={codes.BAR}))?|\.\d+)"
    rf"(?:{codes.BAR}\d+|[eE][-+]?\d+)?",
    "perp": rf"(?:(?:{codes.STRIKE}|not |[!¬]){_SPACE}*)?"
    rf"(?:_\|\|?_|⊥(?:{_SPACE}*{codes.STRIKE}?⊥)?)|_\|?/\|?_",
    "arrow": r"<?=+>|<?-+>|<-+(?=[A-Za-z ])|[⇒⇔⟹⟺→⟶←↔∴∵]",
    "sign": rf"{codes.STRIKE}{_SPACE}*=|{_KEYBOARD_RELATION}|[=≈∝<>≤≥≠≜]",
    "dots": r"…|\.{2,}",
    "word": rf"{_ACCENT}*(?:[{_GREEK}]|{_LETTER}+)",
    "unknown": rf"{codes.UNKNOWN}\S*",
    "power": r"\^|\*\*",
    "operator": rf"[-+*/{codes.OVER}{codes.CHOOSE}]|\.\*",
    "row": codes.ROW,
    "gap": codes.GAP,
    "other": r"(?s:.)",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_PAIRS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", codes.OPEN: codes.CLOSE}
_PAIRS[codes.MATRIX] = codes.END_MATRIX
_JOINED_SCRIPTS = re.compile(
    rf"([\^_]){codes.OPEN}[-+\w]{codes.CLOSE}(?:\1{codes.OPEN}\w{codes.CLOSE})+"
)
_SMALL_FRACTION = re.compile(r"((?<![\w.^/])\d+|(?:^|(?<=[=≈])) *\d+ (?=.$))?([¼-¾⅐-⅞])")


class Token(Struct, frozen=True):
    """A group's text is its opening bracket; `source` is always the token as it was typed."""

    kind: str
    text: str
    position: int
    spaced: bool = False
    source: str = ""
    inside: tuple["Token", ...] = ()
    is_tex: bool = False

    def is_a(self, kind: str, texts: Sequence[str]) -> bool:
        return self.kind == kind and self.text in tuple(texts)

    @property
    def content(self) -> str:
        """What a group holds, as typed."""
        return self.source[1:-1] if self.kind == "group" else self.source


def source_of(tokens: Sequence[Token]) -> str:
    return "".join(" " * token.spaced + token.source for token in tokens).strip()


def read_tokens(atoms: Sequence[Atom]) -> list[Token]:
    """Those of one value, which need not stand between dollars."""
    return nested(flat_tokens(atoms, is_tex=False))


def flat_tokens(
    atoms: Sequence[Atom], is_tex: bool, prepare: Callable[[str], str] = str
) -> list[Token]:
    """`prepare` may blank out parts of the text, such as list numbers, keeping its length."""
    standard = StandardText(atoms, "tex" if is_tex else "keyboard")
    standard.replace(_JOINED_SCRIPTS, _joined)
    if re.search("[¼-¾⅐-⅞]", standard.text):
        standard.replace(_SMALL_FRACTION, _fraction)
    return list(tokens_in(prepare(standard.text), standard.positions, is_tex))


def _joined(scripts: re.Match[str]) -> str:
    """A word processor may save 10⁻⁴ as `10^{-}^{4}`, which is one superscript."""
    return f"{scripts[1]}{codes.OPEN}{scripts[0][2::4]}{codes.CLOSE}"


def _fraction(found: re.Match[str]) -> str:
    """½ is a fraction like any other, but 1½ is surely a sum."""
    halves = unicodedata.normalize("NFKC", found[2]).split("⁄")
    fraction = codes.FRACTION + "".join(codes.OPEN + half + codes.CLOSE for half in halves)
    return f"{codes.OPEN}{found[1]}+{fraction}{codes.CLOSE}" if found[1] else fraction


def tokens_in(text: str, positions: Sequence[int], is_tex: bool) -> Iterator[Token]:
    """The tokens of a text that is in the standard spelling."""
    spaced = True
    for match in _TOKEN.finditer(text):
        kind, source = str(match.lastgroup), match[0]
        if kind == "space":
            spaced = True
            continue
        meaning = source
        if kind == "sign":
            meaning = spellings.KEYBOARD_RELATIONS.get(source, "≠" if source[1:] else source)
        elif kind in ("text", "name"):
            meaning = source[1:-1]
        yield Token(kind, meaning, positions[match.start()], spaced, source, is_tex=is_tex)
        spaced = kind == "row"


def _angled(tokens: list[Token]) -> list[Token]:
    """Makes brackets of the < and > in `<0.3, 0.7>`: they hold a list, and no number follows."""
    opening, has_comma = None, False
    for place, token in enumerate(tokens):
        has_comma |= token.text == "," or tokens[place - 1].kind == token.kind == "number"
        if token.source == ">" and opening is not None and has_comma:
            before = tokens[opening - 1] if opening else token
            after = tokens[place + 1] if place + 1 < len(tokens) else token
            if before.kind in ("sign", "operator") or after.kind != "number":
                tokens[opening] = replace(tokens[opening], kind="other", text="⟨")
                tokens[place] = replace(token, kind="other", text="⟩")
        goes_on = place and (tokens[place - 1].text == "," or tokens[place - 1].kind == "operator")
        if token.kind == "sign" or (token.kind == "row" and not goes_on):
            opening, has_comma = (place if token.source == "<" else None), False
    return tokens


def nested(tokens: Sequence[Token]) -> list[Token]:
    """A bracket without a partner stays a token of its own, so it spoils only its own step."""
    result: list[Token] = []
    open_at: list[int] = []
    for token in _angled(list(tokens)):
        if token.kind == "other" and token.text in _PAIRS:
            open_at.append(len(result))
            if len(open_at) > DEEPEST_NESTING and all(
                t.kind != "row" for t in result[open_at[0] :]
            ):
                cause = f"brackets may be nested {DEEPEST_NESTING} deep at most."
                raise UnreadableError(cause, token.position)
            del open_at[: -DEEPEST_NESTING - 1]
        elif token.kind == "other" and token.text in _PAIRS.values():
            partners = [at for at in open_at if _PAIRS[result[at].text] == token.text]
            if partners and not _starts_new_step(result[partners[-1] :]):
                opening, *inside = result[partners[-1] :]
                del result[partners[-1] :], open_at[open_at.index(partners[-1]) :]
                source = opening.source + source_of(list(_unaligned(inside))) + token.source
                token = replace(opening, kind="group", source=source, inside=tuple(inside))
        result.append(token)
    return result


def _unaligned(tokens: Sequence[Token]) -> Iterator[Token]:
    """Where a line breaks inside P(…), the next one's & aligns it and does not mean "and"."""
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not (token.is_tex and token.text == "&" and before and before.kind == "row"):
            yield token


def _starts_new_step(tokens: Sequence[Token]) -> bool:
    """Whether a row inside the brackets starts with a relation sign."""
    solid = [token.kind for token in tokens if token.text != "&"]
    return ("row", "sign") in pairwise(solid)
