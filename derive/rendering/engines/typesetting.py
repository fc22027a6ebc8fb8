"""From documents to PDFs, in this process. A caller that wants every core runs one per core."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from derive.errors import InputError, InputWarning, Location
from derive.reading.text import read_bytes
from derive.rendering.blocks import Document
from derive.rendering.engines import embedded, pdflatex
from derive.rendering.engines.choice import Engine, choose_engine, document_texts
from derive.rendering.templating import PLAIN, Theme
from derive.rendering.writers.latex import latex_source
from derive.rendering.writers.printing.layout import lay_out
from derive.rendering.writers.printing.placed import Page
from derive.rendering.writers.typst import typst_source

_LOGO_SIGNATURES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8", ".pdf": b"%PDF"}


@dataclass(frozen=True)
class Printed:
    latex: str
    pdf: bytes


def typeset(documents: Sequence[Document], engine: Engine, theme: Theme = PLAIN) -> list[Printed]:
    """Each document's LaTeX source and its PDF, for the price of one layout."""
    pages = [lay_out(document) for document in documents]
    sources = [latex_source(page, theme) for page in pages]
    pdfs = _with_latex(pages, sources, theme) if engine == "latex" else _with_typst(pages, theme)
    return [Printed(source, pdf) for source, pdf in zip(sources, pdfs, strict=True)]


def make_pdfs(documents: Sequence[Document], engine: Engine, theme: Theme = PLAIN) -> list[bytes]:
    if engine == "latex":
        return [printed.pdf for printed in typeset(documents, engine, theme)]
    return _with_typst([lay_out(document) for document in documents], theme)


def _with_latex(pages: Sequence[Page], sources: list[str], theme: Theme) -> list[bytes]:
    _check_logo(theme)
    # Searching a document for its texts is slow, and only one with stand-ins can be at fault.
    doubtful = (page for page, source in zip(pages, sources, strict=True) if r"\standin" in source)
    choose_engine("latex", (text for page in doubtful for text in document_texts(page.document)))
    return pdflatex.compile_latex(sources, [page.file_title for page in pages], theme)


def _with_typst(pages: Sequence[Page], theme: Theme) -> list[bytes]:
    _check_logo(theme)
    if theme.preamble.strip():
        message = "The preamble is LaTeX, so it is in the .tex files but not in these PDFs."
        warnings.warn(message, InputWarning, stacklevel=1)
    pdfs = []
    for page in pages:
        source = typst_source(page, theme)
        if embedded.first_without_glyph("".join(set(source))):
            choose_engine("typst", document_texts(page.document))
        pdfs.append(embedded.compile_typst(source, theme))
    return pdfs


def _check_logo(theme: Theme) -> None:
    if theme.logo is None:
        return
    signature = _LOGO_SIGNATURES.get(theme.logo.suffix.lower())
    if signature is None or not read_bytes(theme.logo).startswith(signature):
        cause = "a logo must be a PNG, JPEG or PDF file, with a name that ends to match."
        raise InputError(cause, Location(str(theme.logo)))
