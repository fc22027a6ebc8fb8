"""Fills an engine's templates. Whatever a template prints is escaped unless it is markup."""

from abc import ABC, abstractmethod
from dataclasses import fields
from typing import ClassVar

import jinja2

from derive.notation.formulas import Formula
from derive.rendering.drawings import Label
from derive.rendering.templating import Theme, loader, template_errors
from derive.rendering.writers.printing import placed
from derive.rendering.writers.printing.placed import Flow, Item, Page, Panel, Picture, Prose, Run
from derive.rendering.writers.printing.prose import Measured

_LENGTHS = {
    name.lower(): getattr(placed, name)
    for name in ("BLOCK_GAP", "PANEL_GAP", "CELL_PADDING", "FRAME_PADDING", "MATH_INDENT")
}


class Markup(str):
    """Text in the engine's own language, which is printed as it is."""

    __slots__ = ()


def logo_name(theme: Theme) -> str:
    """The name by which a source asks for the logo, beside itself."""
    return f"logo{theme.logo.suffix.lower()}" if theme.logo else ""


def number(value: float, places: int = 2) -> Markup:
    return Markup(f"{value:.{places}f}".rstrip("0").rstrip("."))


class PrintWriter(ABC):
    folder: ClassVar[str]
    suffix: ClassVar[str]

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        # Braces belong to LaTeX and Typst, so these templates use angle brackets.
        self.environment = jinja2.Environment(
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
            auto_reload=theme.folder is not None,
        )
        self.environment.globals.update(_LENGTHS, logo=Markup(logo_name(theme)))
        self.environment.filters.update(
            nested=self._nested, markup=Markup, number=number, kind=_kind, caption=_label_text
        )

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
            case Markup():
                return value
            case str():
                return self.text(value)
            case Prose():
                return self.prose(value)
            case bool():
                return str(value).lower()
            case float():
                return number(value)
            case int() | jinja2.Undefined():
                return str(value)
            case Flow():
                return self.render("flow", blocks=value.blocks)
            case placed.Placed():
                return self._item(value.item, keep=value.keep)
        if isinstance(value, Item | Panel | Picture):
            return self._item(value, keep=False)
        if isinstance(value, Formula):
            return self.formula(value)
        return self.text(str(value))

    def render(self, name: str, /, **values: object) -> str:
        template = self.environment.get_template(f"{self.folder}/{name}.{self.suffix}")
        return template.render(values).rstrip("\n")

    def page(self, page: Page, **values: object) -> str:
        with template_errors(self.theme):
            return self.render("page", **_fields(page) | values) + "\n"

    def _item(self, item: Item | Panel | Picture, *, keep: bool) -> str:
        return self.render(_kind(item), **_fields(item), keep=keep)

    def _nested(self, value: object, depth: int = 1) -> Markup:
        """Markup whose later lines are indented as its first is."""
        first, *rest = self.markup(value).split("\n")
        return Markup("\n".join([first, *(line and "  " * depth + line for line in rest)]))


def _fields(item: Page | Item | Panel | Picture) -> dict[str, object]:
    return {field.name: getattr(item, field.name) for field in fields(item)}


def _kind(value: object) -> str:
    return type(value).__name__.lower()


def _label_text(label: Label) -> Prose:
    return Measured(label.content).unbroken()
