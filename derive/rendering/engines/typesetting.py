"""From documents to PDFs, in this process. A caller that wants every core runs one per core."""

import hashlib
import shutil
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from derive.assignments.own_latex.preamble import has_more_than_definitions, read_preamble
from derive.assignments.scan_forms import ScanForm
from derive.errors import InputError, InputWarning, Location
from derive.reading.text import read_bytes
from derive.records import replace
from derive.rendering.blocks import Document
from derive.rendering.engines import embedded, pdflatex
from derive.rendering.engines.choosing import EngineChoice, Wish, choose_engine, document_texts
from derive.rendering.engines.source_files import files_for
from derive.rendering.templating import PLAIN, Theme
from derive.rendering.writers.latex import latex_source
from derive.rendering.writers.printing.laid_out import Page
from derive.rendering.writers.printing.layout import lay_out
from derive.rendering.writers.typst import typst_source

_LOGO_SIGNATURES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8", ".pdf": b"%PDF"}


class Printed(Struct, frozen=True):
    latex: str
    pdf: bytes
    engine: EngineChoice
    scan_form: ScanForm | None
    source_digest: str  # of all that the engine was given; empty if it may have taken more


def typeset(
    documents: Sequence[Document],
    wish: Wish,
    theme: Theme = PLAIN,
    earlier: Mapping[str, Path] = {},
) -> list[Printed]:
    """Each document's LaTeX source and its PDF, for the price of one layout.

    The engine is chosen for each, so that one name in Cyrillic changes nobody else's pages.
    `earlier` has PDFs by the digests of their sources. Such a source is not set again.
    """
    _check_logo(theme)
    pages = [lay_out(document) for document in documents]
    sources = [latex_source(page, theme) for page in pages]
    choices = [
        # Searching a document for its texts is slow, and only one with stand-ins can need it.
        choose_engine(wish, document_texts(page.document) if r"\standin" in source else ())
        for page, source in zip(pages, sources, strict=True)
    ]
    digests = {
        index: _digest(sources[index], theme, pages[index].file_title)
        for index, choice in enumerate(choices)
        if choice.name == "latex"
    }
    batch = [index for index, digest in digests.items() if digest not in earlier]
    titles = [pages[index].file_title for index in batch]
    try:
        compiled = pdflatex.compile_latex([sources[i] for i in batch], titles, theme)
    except pdflatex.Stopped as stop:
        # An old sheet's settings may need its class, or a package that this computer lacks.
        if not (theme.preamble and read_preamble(theme.preamble).document_class):
            raise
        shutil.rmtree(stop.kept)
        printed = typeset(documents, wish, replace(theme, preamble=""), earlier)
        message = (
            f"The preamble's settings stop pdfLaTeX on these pages ({stop.first_line}), so they "
            "are left out. The commands that it defines apply."
        )
        warnings.warn(message, InputWarning, stacklevel=1)
        return printed
    pdfs = dict(zip(batch, compiled, strict=True))
    results = []
    for index, page in enumerate(pages):
        if index in digests:
            digest = digests[index]
            pdf = pdfs.get(index) or earlier[digest].read_bytes()
        else:
            source = _for_typst(page, theme)
            digest = "" if embedded.looks_around(source, theme) else _digest(source, theme)
            is_tagged = not page.document.piece  # merging the pieces would drop their tags
            pdf = (
                earlier[digest].read_bytes()
                if digest in earlier
                else embedded.compile_typst(source, theme, "pdf", is_tagged)
            )
        results.append(Printed(sources[index], pdf, choices[index], page.scan_form, digest))
    return results


def _digest(source: str, theme: Theme, title: str = "") -> str:
    given = [source.encode(), title.encode(), *files_for(source, theme).values()]
    return hashlib.sha256(b"".join(hashlib.sha256(x).digest() for x in given)).hexdigest()[:20]


def make_pdfs(documents: Sequence[Document], wish: Wish, theme: Theme = PLAIN) -> list[bytes]:
    if choose_engine(wish, ()).name == "latex":
        return [printed.pdf for printed in typeset(documents, wish, theme)]
    _check_logo(theme)
    sources = (_for_typst(lay_out(document), theme) for document in documents)
    return [embedded.compile_typst(source, theme) for source in sources]


def _for_typst(page: Page, theme: Theme) -> str:
    if has_more_than_definitions(theme.preamble):
        message = (
            "The preamble is LaTeX, so only its own commands, such as those of \\newcommand, apply "
            "to these PDFs. The .tex files have all of it."
        )
        warnings.warn(message, InputWarning, stacklevel=1)
    source = typst_source(page, theme)
    if embedded.first_without_glyph(source):
        choose_engine("typst", document_texts(page.document))
    return source


def _check_logo(theme: Theme) -> None:
    if theme.logo is None:
        return
    signature = _LOGO_SIGNATURES.get(theme.logo.suffix.lower())
    if signature is None or not read_bytes(theme.logo).startswith(signature):
        cause = "a logo must be a PNG, JPEG or PDF file, with a name that ends to match."
        raise InputError(cause, Location(str(theme.logo)))
