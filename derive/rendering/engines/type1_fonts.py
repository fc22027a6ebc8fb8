"""Cuts a Type 1 font, as pdfTeX embeds it, down to some of its glyphs.

The chapters are those of Adobe Type 1 Font Format (1990).
"""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

_FONT_KEY, _ROUTINE_KEY = 55665, 4330  # chapter 7
_FLEX_ROUTINES = frozenset(range(4))  # every font has these, under these numbers (chapter 8)
_CALL, _SEAC, _DIVIDE, _BEARING_AND_WIDTH = b"\x0a", b"\x0c\x06", b"\x0c\x0c", b"\x0d"
_HINT_SWITCH = [b"\x8c", b"\x8e", b"\x0c\x10", b"\x0c\x11", _CALL]  # 1 3 callothersubr pop callsubr

_TOKEN = re.compile(rb"[\x0c\xf7-\xfe].|\xff....|.", re.DOTALL)
_ENTRY = re.compile(rb"\s*(?:dup (\d+)|/(\S+)) (\d+) (RD|-\|) ")
_ENTRY_END = re.compile(rb"[^\n]*\n")
_CODE = re.compile(rb"dup (\d+) ?/(\S+) put\n")
_TAG = re.compile(rb"(?<=/)[A-Z]{6}(?=\+)")


class UnusualFont(Exception):
    """It is put together in a way that this module does not follow."""


class FontProgram(Struct, frozen=True):
    tag: str  # the six letters that tell it from other subsets of the font
    clear: bytes
    encrypted: bytes


class _Routine(NamedTuple):
    encrypted: bytes
    before: bytes  # the PostScript around it
    after: bytes


class Type1Font:
    def __init__(self, clear: bytes, encrypted: bytes) -> None:
        self._clear = clear
        self.encoding = {int(code): name for code, name in _CODE.findall(clear)}
        private = _decrypted(encrypted, _FONT_KEY)
        padding = re.search(rb"/lenIV (\d+)", private)
        self._padding = int(padding[1]) if padding else 4
        self._opening, self._routines, rest = _table(private, rb"/Subrs \d+ array")
        self._middle, self._glyphs, self._closing = _table(rest, rb"/CharStrings \d+ dict.*?begin")
        self._parsed: dict[_Routine, list[bytes | int]] = {}
        self._subsets: dict[frozenset[bytes], FontProgram] = {}

    def subset(self, names: frozenset[bytes]) -> FontProgram:
        """The same bytes for the same glyphs, whichever others this font has."""
        if names not in self._subsets:
            self._subsets[names] = self._subset(names | {b".notdef"})
        return self._subsets[names]

    def width(self, name: bytes) -> float:
        """In thousandths of an em. A glyph opens with its left bearing and this (section 6.4)."""
        stack: list[float] = []
        for token in self._tokens(self._glyphs[name]) if name in self._glyphs else ():
            if token == _DIVIDE:
                stack[-2:] = [stack[-2] / stack[-1]]
            elif token[0] >= 32:
                stack.append(_number(token))
            else:
                return stack[-1] if token == _BEARING_AND_WIDTH else 0
        return 0

    def _subset(self, names: frozenset[bytes]) -> FontProgram:
        glyphs = {name: self._glyphs[name] for name in sorted(names & self._glyphs.keys())}
        called = self._called_by([*glyphs.values()])
        numbers = {old: new for new, old in enumerate(sorted(called))}
        private = [
            re.sub(rb"\d+(?= array$)", b"%d" % len(numbers), self._opening),
            b"\n",
            *(
                self._entry(b"dup %d" % n, self._routine(old), numbers)
                for old, n in numbers.items()
            ),
            re.sub(rb"(?<=/CharStrings )\d+", b"%d" % len(glyphs), self._middle),
            b"\n",
            *(self._entry(b"/" + name, glyph, numbers) for name, glyph in glyphs.items()),
            self._closing,
        ]
        tag = bytes(65 + byte % 26 for byte in hashlib.sha256(b"/".join(glyphs)).digest()[:6])
        clear = _CODE.sub(lambda code: code[0] * (code[2] in glyphs), _TAG.sub(tag, self._clear))
        return FontProgram(tag.decode(), clear, _encrypted(b"".join(private), _FONT_KEY))

    def _called_by(self, pending: list[_Routine]) -> set[int]:
        called = set(_FLEX_ROUTINES)
        while pending:
            new = {each for each in self._pieces(pending.pop()) if isinstance(each, int)} - called
            called |= new
            pending += map(self._routine, new)
        return called

    def _entry(self, name: bytes, routine: _Routine, numbers: dict[int, int]) -> bytes:
        pieces = (_token(numbers[x]) if isinstance(x, int) else x for x in self._pieces(routine))
        code = _encrypted(bytes(self._padding) + b"".join(pieces), _ROUTINE_KEY)
        return b"%s %d %s %s%s" % (name, len(code), routine.before, code, routine.after)

    def _routine(self, number: int) -> _Routine:
        if (routine := self._routines.get(b"%d" % number)) is None:
            raise UnusualFont
        return routine

    def _tokens(self, routine: _Routine) -> list[bytes]:
        return _TOKEN.findall(_decrypted(routine.encrypted, _ROUTINE_KEY)[self._padding :])

    def _pieces(self, routine: _Routine) -> list[bytes | int]:
        """Its code, with an integer wherever that has the number of another routine."""
        if routine not in self._parsed:
            tokens = self._tokens(routine)
            pieces: list[bytes | int] = []
            start = 0
            for call in self._calls(tokens):
                pieces += [b"".join(tokens[start:call]), _number(tokens[call])]
                start = call + 1
            self._parsed[routine] = [*pieces, b"".join(tokens[start:])]
        return self._parsed[routine]

    def _calls(self, tokens: list[bytes]) -> Iterator[int]:
        """Where the numbers of other routines stand. Each must be written out before its call."""
        if _SEAC in tokens:  # a glyph that is made of two others
            raise UnusualFont
        if tokens[:-1] == _HINT_SWITCH:  # whoever calls it gives the number of the new hints
            return
        for index in (index for index, token in enumerate(tokens) if token == _CALL):
            if tokens[index - 4 : index + 1] == _HINT_SWITCH:
                places = [index - 5]
            elif self._tokens(self._routine(_number(tokens[index - 1])))[:-1] == _HINT_SWITCH:
                places = [index - 2, index - 1]
            else:
                places = [index - 1]
            if places[0] < 0:
                raise UnusualFont
            yield from places


def _table(text: bytes, opening: bytes) -> tuple[bytes, dict[bytes, _Routine], bytes]:
    """The text up to a table's entries, the entries by name or number, and the text after them."""
    if not (found := re.search(opening, text, re.DOTALL)):
        raise UnusualFont
    entries, position = {}, found.end()
    while entry := _ENTRY.match(text, position):
        end = entry.end() + int(entry[3])
        if not (after := _ENTRY_END.match(text, end)):
            raise UnusualFont
        entries[entry[1] or entry[2]] = _Routine(text[entry.end() : end], entry[4], after[0])
        position = after.end()
    if not entries:
        raise UnusualFont
    return text[: found.end()], entries, text[position:]


def _number(token: bytes) -> int:
    """Section 6.2."""
    if 32 <= token[0] <= 246:
        return token[0] - 139
    if 247 <= token[0] <= 250:
        return (token[0] - 247) * 256 + token[1] + 108
    if 251 <= token[0] <= 254:
        return -(token[0] - 251) * 256 - token[1] - 108
    if token[0] == 255:
        return int.from_bytes(token[1:], signed=True)
    raise UnusualFont


def _token(number: int) -> bytes:
    if number <= 107:
        return bytes([number + 139])
    return (
        (247 * 256 + number - 108).to_bytes(2) if number <= 1131 else b"\xff" + number.to_bytes(4)
    )


@lru_cache(maxsize=4096)
def _decrypted(cipher: bytes, key: int) -> bytes:
    plain = bytearray()
    for byte in cipher:
        plain.append(byte ^ key >> 8)
        key = ((byte + key) * 52845 + 22719) & 0xFFFF
    return bytes(plain)


@lru_cache(maxsize=4096)
def _encrypted(plain: bytes, key: int) -> bytes:
    cipher = bytearray()
    for byte in plain:
        cipher.append(byte := byte ^ key >> 8)
        key = ((byte + key) * 52845 + 22719) & 0xFFFF
    return bytes(cipher)
