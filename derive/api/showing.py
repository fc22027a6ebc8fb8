"""What every result can do: print itself, show itself in a notebook, and save itself."""

from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar, get_args

from derive.errors import InputError, Location, suggestion
from derive.records import replace

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

    from derive.rendering.blocks import Document

FilePath: TypeAlias = str | PathLike[str]
Engine: TypeAlias = Literal["auto", "latex", "typst"]
Paper: TypeAlias = Literal["letter", "a4"]

SUFFIXES = (".pdf", ".tex", ".html", ".md")

_Word = TypeVar("_Word", bound=str)


def one_of(word: _Word, choices: object, subject: str) -> _Word:
    """Checks an argument against its `Literal` type, for callers that no type checker sees."""
    if word not in get_args(choices):
        raise InputError(f"there is no {subject} '{word}'.{suggestion(word, get_args(choices))}")
    return word


class Showable(ABC):
    @abstractmethod
    def _document(self) -> "Document": ...

    def save(
        self,
        path: FilePath,
        *,
        engine: Engine = "auto",
        paper: Paper = "letter",
        fragment: bool = False,
    ) -> Path:
        """Writes a .pdf, .tex, .html or .md file, and returns its path.

        A `fragment` is a .tex file with no preamble, for `\\input` in a document of your own.
        """
        from derive.publishing.folders import write_file

        path = Path(path)
        if fragment:
            from derive.rendering.writers.fragments import write_fragment

            if path.suffix.lower() != ".tex":
                cause = "a fragment is LaTeX, so its name must end in .tex."
                raise InputError(cause, Location(str(path)))
            write_file(path, write_fragment(self._document().blocks))
            return path
        if path.suffix.lower() not in SUFFIXES:
            cause = f"the name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
            raise InputError(cause, Location(str(path)))
        document = replace(self._document(), paper=one_of(paper, Paper, "paper"))
        write_file(
            path, content_of(document, path.suffix.lower(), one_of(engine, Engine, "engine"))
        )
        return path

    def __str__(self) -> str:
        from derive.rendering.writers.terminal import plain_text

        return plain_text(self._document().blocks)

    def __rich_console__(self, _: "Console", options: "ConsoleOptions") -> "RenderResult":
        from derive.rendering.writers.terminal import write_terminal

        yield write_terminal(self._document().blocks, options.max_width)

    def _repr_html_(self) -> str:
        from derive.rendering.writers.html import html_fragment

        return html_fragment(self._document().blocks)


def content_of(document: "Document", suffix: str, engine: Engine) -> str | bytes:
    from derive.rendering.engines import make_pdfs
    from derive.rendering.writers import html, latex, markdown

    if suffix == ".pdf":
        return make_pdfs([document], engine)[0]
    writers = {".tex": latex.write_latex, ".html": html.write_html}
    return writers[suffix](document) if suffix in writers else markdown.write_markdown(document)
