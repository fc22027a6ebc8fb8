"""Fills an engine's templates. Whatever a template prints is escaped unless it is markup."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import MutableMapping
from functools import lru_cache, partial
from pathlib import Path
from typing import ClassVar

import jinja2

from derive.notation import escaping
from derive.notation.formulas import Formula
from derive.placeholders.environment import compiled_templates
from derive.records import fields_of
from derive.rendering.drawings import Label
from derive.rendering.templating import Theme, loader, template_errors
from derive.rendering.writers.printing import laid_out
from derive.rendering.writers.printing.laid_out import Flow, Item, Page, Panel, Picture, Prose, Run
from derive.rendering.writers.printing.line_widths import Measured
from derive.rendering.writers.printing.recent_results import Recent

_LINE_START = re.compile(r"\n(?=.)")
_LENGTHS = {
    name.lower(): getattr(laid_out, name)
    for name in ("BLOCK_GAP", "PANEL_GAP", "CELL_PADDING", "FRAME_PADDING", "MATH_INDENT")
}


class Markup(str):
    """Text in the engine's own language, which is printed as it is."""

    __slots__ = ()


@lru_cache(maxsize=8192)
def number(value: float, places: int = 2) -> Markup:
    return Markup(f"{value:.{places}f}".rstrip("0").rstrip("."))


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, object] | None) -> dict[str, object]:
        """Every block copies these, and a dict copies many times faster than Jinja's ChainMap."""
        return {**self.globals, **(d or {})}


class PrintWriter(ABC):
    folder: ClassVar[str]
    suffix: ClassVar[str]

    def __init__(self, theme: Theme, logo: str) -> None:
        self.theme = theme
        self._written: Recent[str] = Recent()
        # Braces belong to LaTeX and Typst, so these templates use angle brackets.
        self.environment = _Environment(
            loader=loader(theme),
            block_start_string="<%",
            block_end_string="%>",
            variable_start_string="<<",
            variable_end_string=">>",
            comment_start_string="<#",
            comment_end_string="#>",
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=jinja2.StrictUndefined,
            finalize=self.markup,
            auto_reload=False,
            bytecode_cache=None if theme.folder else compiled_templates(self._compiler_sources()),
        )
        self.environment.globals.update(_LENGTHS, logo=logo)
        self.environment.filters.update(
            nested=self._nested, markup=Markup, number=number, kind=_kind, label_text=_label_text
        )

    def _compiler_sources(self) -> list[Path]:
        """Jinja escapes a template's constants as it compiles them."""
        return [Path(inspect.getfile(each)) for each in (PrintWriter, type(self), escaping)]

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def formula(self, formula: Formula) -> str: ...

    @abstractmethod
    def run(self, run: Run) -> str: ...

    def prose(self, prose: Prose) -> str:
        return "".join(map(self.run, prose.runs))

    def markup(self, value: object) -> str:
        match value:
            case float():
                return number(value)
            case str():
                return value if isinstance(value, Markup) else self.text(value)
            case Prose():
                return self.prose(value)
            case bool():
                return str(value).lower()
            case int() | jinja2.Undefined():
                return str(value)
            case Flow():
                return self.render("flow", blocks=value.blocks)
            case laid_out.Placed():
                return self._item(value.item, keep=value.keep)
        if isinstance(value, Formula):
            return self.formula(value)
        if isinstance(value, Item | Panel | Picture):
            return self._item(value, keep=False)
        return self.text(str(value))

    def render(self, name: str, /, **values: object) -> str:
        template = self.environment.get_template(f"{self.folder}/{name}.{self.suffix}")
        return template.render(values).rstrip("\n")

    def body(self, page: Page) -> str:
        return self.render("sheets", sheets=page.sheets) if page.sheets else self.markup(page.body)

    def page(self, page: Page, **values: object) -> str:
        with template_errors(self.theme):
            return self.render("exam" if page.sheets else "page", **fields_of(page) | values) + "\n"

    def _item(self, item: Item | Panel | Picture, *, keep: bool) -> str:
        write = partial(self.render, _kind(item), **fields_of(item), keep=keep)
        recurs = isinstance(item, (laid_out.Shelf, laid_out.Canvas))
        return self._written.get(item, keep, write) if recurs else write()

    def _nested(self, value: object, depth: int = 1) -> Markup:
        """Markup whose later lines are indented as its first is."""
        return Markup(_LINE_START.sub("\n" + "  " * depth, self.markup(value)))


def _kind(value: object) -> str:
    return type(value).__name__.lower()


def _label_text(label: Label) -> Prose:
    return Measured(label.content).unbroken()
