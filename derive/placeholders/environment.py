"""The Jinja settings that make a template's output `SlottedMarkdown`."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import jinja2
from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined, pass_context
from jinja2.runtime import Context

from derive.placeholders.filters import FILTERS
from derive.placeholders.prose import PhraseCompiler, SlottedMarkdown, gather, held, phrase
from derive.resources import IS_IN_A_BROWSER, cache_folder


@pass_context  # or Jinja would fold constants into the template's own text
def _finalize(_: Context, value: object) -> SlottedMarkdown:
    return held(value)


PROSE_COMPILER = [Path(__file__).with_name(f"{n}.py") for n in ("environment", "prose", "filters")]


def compiled_templates(sources: Iterable[Path]) -> FileSystemBytecodeCache | None:
    """Jinja notices a changed template. A change to the compiler's sources gives new file names."""
    folder = cache_folder("wording")
    if folder is None:
        return None
    code = b"" if IS_IN_A_BROWSER else b"".join(map(Path.read_bytes, sources))  # none is sent there
    compiler = zlib.crc32(code + jinja2.__version__.encode())
    return FileSystemBytecodeCache(str(folder), f"%s-{compiler:08x}")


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
