"""Which engine can print these texts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from derive.errors import InputError
from derive.notation.escaping import escape_latex
from derive.notation.formulas import Letters, Numeral, Operator, Words
from derive.notation.targets import to_latex
from derive.records import fields_of
from derive.rendering.blocks import Document, Figure
from derive.rendering.drawings import Label
from derive.rendering.engines import embedded, pdflatex
from derive.rendering.writers.latex import beyond_pdflatex
from derive.rendering.writers.printing.line_widths import clean

Wish: TypeAlias = Literal["auto", "latex", "typst"]

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class EngineChoice:
    name: Literal["latex", "typst"]
    reason: str  # a sentence for people, which names the engine


def choose_engine(requested: Wish, texts: Iterable[str]) -> EngineChoice:
    """Raises InputError if the engine is missing, or cannot set one of the texts."""
    unusual = [clean(text) for text in dict.fromkeys(texts) if not text.isascii()]
    if requested == "typst":
        check_fonts(unusual)
        return EngineChoice("typst", "Typeset with the embedded Typst engine, as asked.")
    obstacle = pdflatex.missing() or _beyond_latex(unusual)
    if obstacle is None:
        return EngineChoice("latex", "Typeset with pdfLaTeX.")
    if requested == "latex":
        raise InputError(f"{obstacle}. Use the embedded engine instead: --engine typst.")
    check_fonts(unusual)
    return EngineChoice("typst", f"Typeset with the embedded Typst engine, because {obstacle}.")


def check_fonts(texts: Iterable[str]) -> None:
    for text in texts:
        if character := embedded.first_without_glyph(text):
            raise InputError(
                f"no font on this computer has {_describe(character, text)}. Install a font that "
                "has it (the Noto fonts cover nearly every script), or spell it in Latin letters."
            )


def _beyond_latex(texts: Iterable[str]) -> str | None:
    for text in texts:
        if characters := beyond_pdflatex(escape_latex(text)):
            first = next((c for c in text if c in characters), characters[0])
            return f"pdfLaTeX cannot set {_describe(first, text)}"
    return None


def _describe(character: str, text: str) -> str:
    start = max(0, text.find(character) - _LONGEST_QUOTE // 2)
    end = start + _LONGEST_QUOTE
    quote = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    return f"the character '{character}' (U+{ord(character):04X}) in '{quote}'"


def document_texts(document: Document) -> Iterator[str]:
    """All that is printed as text, and the signs in formulas that LaTeX has no command for."""
    pending: list[object] = [document]
    while pending:
        match value := pending.pop():
            case str():
                yield value
            case tuple():
                pending.extend(reversed(value))
            case Words():
                yield value.text
            case Letters() | Operator() | Numeral():
                if not value.text.isascii() and not to_latex(value).isascii():
                    yield value.text
            case Figure():
                pending.extend(s.content for s in value.drawing.shapes if isinstance(s, Label))
            case _ if fields := fields_of(value):
                skipped = ("opening", "closing", "plan")  # both engines have the brackets
                pending.extend(fields[name] for name in reversed(fields) if name not in skipped)
