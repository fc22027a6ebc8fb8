"""Takes one document out of a pdfLaTeX run, so that its bytes owe nothing to the run's others.

A run has one subset of each font, and numbers its fonts and pictures as it meets them. A document
gets subsets and numbers of its own. So it is the same file whoever else is in the class.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from msgspec import Struct

from derive.rendering.engines.merging import pdf_bytes
from derive.rendering.engines.type1_fonts import FontProgram, Type1Font, UnusualFont

if TYPE_CHECKING:
    import pikepdf

# pdfTeX writes a space or a bracket in a string as an octal code, so no text matches these.
_FONT = re.compile(rb"(/F\S+)(?= [\d.]+ Tf)")
_PICTURE = re.compile(rb"/Im\d+(?= Do)")
_BLACK_AT_FIRST = re.compile(rb"\A(0 g 0 G\n)+")  # a run's first page says it once more
_STRING = re.compile(rb"\(([^)]*)\)")
# pdfTeX takes the heights from whichever encoding of a font it met first. These are Latin Modern's.
_DESCRIPTOR = (
    b"<</Type/FontDescriptor/Flags %d/FontBBox%s/ItalicAngle %d/StemV %d"
    b"/Ascent 694/CapHeight 683/Descent -194>>"
)


class _RunFont(Struct, frozen=True):
    """A font in one encoding, as the run has it."""

    name: str
    program: Type1Font
    descriptor: bytes
    glyphs: dict[int, bytes]  # by their codes
    widths: dict[int, bytes]
    to_unicode: bytes


class RunPages:
    def __init__(self, whole: pikepdf.Pdf) -> None:
        self._pages = list(whole.pages)
        self._programs: dict[tuple[int, int], Type1Font] = {}
        self._fonts: dict[bytes, _RunFont] = {}

    def as_they_are(self, title: str) -> bytes:
        import pikepdf

        with pikepdf.new() as document:
            document.pages.extend(self._pages)
            document.docinfo["/Title"] = title
            return pdf_bytes(document)

    def document(self, start: int, end: int, title: str) -> bytes:
        """Raises `UnusualFont`, with the pages unchanged, unless it can cut all their fonts."""
        import pikepdf

        pages = self._pages[start:end]
        contents = [_FONT.split(_BLACK_AT_FIRST.sub(b"", p.Contents.read_bytes())) for p in pages]
        codes = self._codes(pages, contents)
        glyphs: dict[Type1Font, set[bytes]] = defaultdict(set)
        for name, used in codes.items():
            glyphs[self._fonts[name].program] |= {self._fonts[name].glyphs[code] for code in used}
        subsets = {font: font.subset(frozenset(names)) for font, names in glyphs.items()}
        for page in pages:  # or they would be copied
            del page.Contents
            if "/Font" in page.Resources:
                del page.Resources.Font
        with pikepdf.new() as document:
            document.pages.extend(pages)
            fonts = _embedded(document, {n: (self._fonts[n], codes[n]) for n in codes}, subsets)
            _fill(document, contents, fonts)
            document.docinfo["/Title"] = title
            return pdf_bytes(document)

    def _codes(
        self, pages: list[pikepdf.Page], contents: list[list[bytes]]
    ) -> dict[bytes, list[int]]:
        """The characters that each font sets, in the order in which the fonts are first used."""
        texts: dict[bytes, list[bytes]] = defaultdict(list)
        for page, pieces in zip(pages, contents, strict=True):
            if any(name.startswith("/Fm") for name in _pictures(page)):  # it has the run's fonts
                raise UnusualFont
            for name, text in zip(pieces[1::2], pieces[2::2], strict=True):
                if name not in self._fonts:
                    self._fonts[name] = self._read(page.Resources.Font[name.decode()])
                texts[name].append(text)
        codes = {}
        for name, set_in_it in texts.items():
            characters = b"".join(_STRING.findall(b"".join(set_in_it))).decode("unicode_escape")
            codes[name] = sorted(map(ord, set(characters)))
            font = self._fonts[name]
            if not characters or not font.glyphs.keys() & font.widths >= {*codes[name]}:
                raise UnusualFont
        return codes

    def _read(self, font: pikepdf.Object) -> _RunFont:
        if font.Subtype != "/Type1" or "/FontFile" not in font.get("/FontDescriptor", ()):
            raise UnusualFont
        descriptor = font.FontDescriptor
        file = descriptor.FontFile
        if file.objgen not in self._programs:
            content, clear = file.read_bytes(), int(file.Length1)
            encrypted = content[clear : clear + int(file.Length2)]
            self._programs[file.objgen] = Type1Font(content[:clear], encrypted)
        program = self._programs[file.objgen]
        glyphs = _glyphs(font.Encoding.Differences) if "/Encoding" in font else program.encoding
        widths = enumerate(_items(font.Widths), int(font.FirstChar))
        return _RunFont(
            str(font.BaseFont)[1:].rpartition("+")[2],
            program,
            _portable(descriptor),
            glyphs,
            {n: _unrounded(width, program.width(glyphs[n])) for n, width in widths if n in glyphs},
            font.ToUnicode.read_bytes() if "/ToUnicode" in font else b"",
        )


def _portable(descriptor: pikepdf.Object) -> bytes:
    return _DESCRIPTOR % (
        int(descriptor.Flags),
        descriptor.FontBBox.unparse(),
        int(descriptor.ItalicAngle),
        int(descriptor.StemV),
    )


def _unrounded(stated: bytes, drawn: float) -> bytes:
    """pdfTeX rounds 555.55 up or down, by the size at which the run first used the font."""
    return b"%.1f" % drawn if abs(float(stated) - drawn) < 0.15 else stated


def _items(array: pikepdf.Object) -> list[bytes]:
    return array.unparse(resolved=True).split()[1:-1]


def _glyphs(differences: pikepdf.Object) -> dict[int, bytes]:
    glyphs, code = {}, 0
    for item in _items(differences):
        if item.isdigit():
            code = int(item)
        else:
            glyphs[code], code = item[1:], code + 1
    return glyphs


def _pictures(page: pikepdf.Page) -> dict[str, pikepdf.Object]:
    return dict(page.Resources.XObject.items()) if "/XObject" in page.Resources else {}


def _embedded(
    document: pikepdf.Pdf,
    used: dict[bytes, tuple[_RunFont, list[int]]],
    subsets: dict[Type1Font, FontProgram],
) -> dict[bytes, pikepdf.Object]:
    import pikepdf

    descriptors: dict[Type1Font, pikepdf.Object] = {}
    fonts = {}
    for name, (font, codes) in used.items():
        subset = subsets[font.program]
        base_font = pikepdf.Name(f"/{subset.tag}+{font.name}")
        if font.program not in descriptors:
            lengths = {"Length1": len(subset.clear), "Length2": len(subset.encrypted), "Length3": 0}
            file = document.make_stream(subset.clear + subset.encrypted, **lengths)
            descriptor = document.make_indirect(pikepdf.Object.parse(font.descriptor))
            descriptor.FontName, descriptor.FontFile = base_font, file
            descriptors[font.program] = descriptor
        widths = (font.widths[n] if n in codes else b"0" for n in range(codes[0], codes[-1] + 1))
        differences = b" ".join(b"%d/%s" % (code, font.glyphs[code]) for code in codes)
        made = pikepdf.Object.parse(
            b"<</Type/Font/Subtype/Type1/FirstChar %d/LastChar %d/Widths[%s]"
            b"/Encoding<</Differences[%s]>>>>"
            % (codes[0], codes[-1], b" ".join(widths), differences)
        )
        made.BaseFont, made.FontDescriptor = base_font, descriptors[font.program]
        if font.to_unicode:
            made.ToUnicode = document.make_stream(font.to_unicode)
        fonts[name] = document.make_indirect(made)
    return fonts


def _fill(
    document: pikepdf.Pdf, contents: list[list[bytes]], fonts: dict[bytes, pikepdf.Object]
) -> None:
    """Gives each page its content, with the fonts and the pictures numbered from 1."""
    import pikepdf

    names = {old: f"/F{number}" for number, old in enumerate(fonts, 1)}
    for page, pieces in zip(document.pages, contents, strict=True):
        page.Resources.Font = pikepdf.Dictionary({names[old]: fonts[old] for old in pieces[1::2]})
        pieces[1::2] = [names[old].encode() for old in pieces[1::2]]
        page.Contents = document.make_stream(_renumber_pictures(page, b"".join(pieces)))


def _renumber_pictures(page: pikepdf.Page, content: bytes) -> bytes:
    import pikepdf

    if not (pictures := _pictures(page)):
        return content
    used = dict.fromkeys(_PICTURE.findall(content))
    names = {old: f"/Im{number}" for number, old in enumerate(used, 1)}
    page.Resources.XObject = pikepdf.Dictionary({names[x]: pictures[x.decode()] for x in used})
    return _PICTURE.sub(lambda old: names[old[0]].encode(), content)
