"""Runs a template or a text, and hands what it printed to the presenter."""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment

from derive.errors import InputError, Location
from derive.models.blank_entries import BlankEntries
from derive.notation.printer import Notation
from derive.notation.rounding import Rounding
from derive.placeholders.environment import PROSE_COMPILER, ProseEnvironment, compiled_templates
from derive.placeholders.prose import phrase
from derive.placeholders.sandbox import run_placeholders
from derive.rendering.blocks import Block
from derive.rendering.inlines import Line
from derive.rendering.precision import telling_digits
from derive.rendering.shading import Shading
from derive.rendering.templating import PLAIN, Theme, loader, template_errors
from derive.rendering.wording.presenter import Presenter
from derive.rendering.wording.template_globals import GLOBALS, TemplateGlobals, aside
from derive.solvers.derivation import Step

# Templates are compiled once and shared, so their globals look up whose step is being worded.
_vocabulary: ContextVar[TemplateGlobals] = ContextVar("vocabulary")


class Wording:
    """Words steps and texts in one notation. Cheap to make."""

    def __init__(
        self,
        notation: Notation,
        theme: Theme = PLAIN,
        blanks: BlankEntries | None = None,
        shading: Shading | None = None,
        rounding: Rounding | None = None,
    ) -> None:
        self._theme = theme
        blanks = blanks or BlankEntries()
        self._presenter = Presenter(notation, self.step, blanks, rounding=rounding)
        self._vocabulary = TemplateGlobals(self._presenter, shading)
        # A preamble may give a new meaning to a command that the built-in wording uses.
        self._presenter_of_texts = Presenter(notation, self.step, blanks, theme)

    def step(self, step: Step) -> tuple[Block, ...]:
        file, _, name = step.rule.rpartition(".")
        outer = _vocabulary.set(self._vocabulary)
        try:
            with template_errors(self._theme):
                macro = getattr(self._template(file, name), name)
                facts = {
                    fact: value
                    for fact, value in step.facts.items()
                    if macro.catch_kwargs or fact in macro.arguments
                }
                return self._presenter.blocks(macro(**facts))
        finally:
            _vocabulary.reset(outer)

    def text(
        self, source: str, context: Mapping[str, object], location: Location | None = None
    ) -> tuple[Block, ...]:
        """An instructor's Markdown. Its placeholders see `context` and nothing else."""
        try:
            return self._presenter_of_texts.blocks(run_placeholders(source, context))
        except InputError as error:
            raise InputError(error.cause, location or error.location) from None

    def line(self, value: object) -> Line:
        return self._presenter.line(value)

    def _template(self, file: str, macro: str) -> object:
        """An instructor's file need hold only the macros that it changes."""
        environment = _environment(self._theme.folder, self._theme.edition)
        module = environment.get_template(f"wording/{file}.md.j2").module
        if hasattr(module, macro):
            return module
        return environment.get_template(f"built-in/wording/{file}.md.j2").module


class _Global:
    """Stands for one member of the current vocabulary."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *args: object, **kwargs: object) -> object:
        return getattr(_vocabulary.get(), self._name)(*args, **kwargs)

    def __getattr__(self, attribute: str) -> object:
        return getattr(getattr(_vocabulary.get(), self._name), attribute)


@lru_cache(maxsize=16)
def _environment(folder: Path | None, edition: int) -> Environment:
    environment = ProseEnvironment(loader(Theme(folder)))
    environment.auto_reload = False
    environment.filters |= {"aside": aside, "telling_digits": telling_digits}
    environment.bytecode_cache = None if folder else compiled_templates(PROSE_COMPILER)
    environment.globals |= {name: _Global(name) for name in GLOBALS} | {"phrase": phrase}
    return environment
