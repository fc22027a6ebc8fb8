"""The Jinja settings that make a template's output `Prose`."""

from jinja2 import BaseLoader, Environment, StrictUndefined, pass_context
from jinja2.runtime import Context

from derive.rendering.wording.filters import FILTERS
from derive.rendering.wording.prose import PhraseCompiler, Prose, gather, held, phrase


@pass_context  # or Jinja would fold constants into the template's own text
def _finalize(_: Context, value: object) -> Prose:
    return held(value)


class ProseEnvironment(Environment):
    code_generator_class = PhraseCompiler
    concat = staticmethod(gather)

    def __init__(self, loader: BaseLoader | None = None) -> None:
        super().__init__(
            loader=loader,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=StrictUndefined,
            finalize=_finalize,
            optimized=False,
            extensions=["jinja2.ext.do"],
        )
        self.filters.update(FILTERS)

    def phrase(self, *pieces: object) -> object:
        return phrase(*pieces)
