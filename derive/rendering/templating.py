"""Where writers find their templates, and how a mistake in an instructor's own is reported."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from traceback import walk_tb
from typing import TYPE_CHECKING

import jinja2
from jinja2 import nodes
from msgspec import Struct

from derive.errors import InputError, InputWarning, Location, suggestion
from derive.reading.changes import stamps
from derive.resources import bundled

if TYPE_CHECKING:
    from derive.assignments.key import Cover
    from derive.assignments.pictures import StoredPicture


class Theme(Struct, frozen=True):
    """An instructor's changes to how pages look."""

    folder: Path | None = None  # its files replace the built-in templates of the same name
    preamble: str = ""  # a department's own LaTeX
    logo: Path | None = None  # PNG, JPEG or PDF, for the title block
    beside: Path | None = None  # where the files that the preamble loads may lie
    pictures: tuple[
        tuple[str, "StoredPicture"], ...
    ] = ()  # each with the name that texts call it by
    edition: int = 0  # changes when a file in the folder does, so that templates are compiled anew


PLAIN = Theme()


def theme_beside(folder: Path, cover: "Cover | None" = None) -> Theme:
    """The theme of a file in this folder: a `templates` folder there overrides the built-in one."""
    preamble = cover.preamble if cover else ""
    own = (folder / "templates").resolve()
    is_own = own.is_dir() and own != bundled("templates")
    if is_own:
        _warn_of_misnamed(own)
        _warn_of_unused_macros(own)
    return Theme(
        own if is_own else None,
        preamble,
        beside=folder.resolve() if preamble else None,
        pictures=tuple(cover.pictures.items()) if cover else (),
        edition=hash(stamps(own.rglob("*"))) if is_own else 0,
    )


def _warn_of_misnamed(folder: Path) -> None:
    """A template that is nearly named as a built-in one, and that no other loads, does nothing."""
    built_in = jinja2.FileSystemLoader(bundled("templates")).list_templates()
    own = jinja2.FileSystemLoader(folder).list_templates()
    own = [name for name in own if name.endswith((".j2", ".tex", ".typ", ".html", ".md"))]
    places = {Path(name).name: name for name in built_in}
    for name in sorted(set(own) - set(built_in)):
        near = get_close_matches(Path(name).name, places, 1, 0.8)
        stem = Path(name).name.partition(".")[0].encode()
        if near and not any(stem in (folder / each).read_bytes() for each in own if each != name):
            message = f"{folder / name} replaces no template. Did you mean '{places[near[0]]}'?"
            warnings.warn(message, InputWarning, stacklevel=1)


def _warn_of_unused_macros(folder: Path) -> None:
    """A macro does nothing if it replaces no built-in one, and none of the folder's calls it."""
    trees = {file: parsed_wording(file) for file in sorted(folder.glob("wording/**/*.md.j2"))}
    called = {name for tree in trees.values() for name in names_used_in(tree)}
    for file, tree in trees.items():
        built_in = parsed_wording(bundled("templates") / file.relative_to(folder))
        known = [macro.name for macro in built_in.find_all(nodes.Macro)]
        for macro in tree.find_all(nodes.Macro):
            if macro.name not in (*known, *called):
                cause = f"no step has the macro '{macro.name}', so it is not used."
                message = f"{Location(str(file), macro.lineno)}: {cause}"
                warnings.warn(message + suggestion(macro.name, known), InputWarning, stacklevel=1)


def parsed_wording(file: Path) -> nodes.Template:
    """Empty if the file is missing or broken. Using a broken one reports it, with its line."""
    try:
        return jinja2.Environment(extensions=["jinja2.ext.do"]).parse(file.read_text("utf-8-sig"))
    except (OSError, jinja2.TemplateSyntaxError, UnicodeDecodeError):
        return nodes.Template([])


def names_used_in(tree: nodes.Template) -> set[str]:
    """With those that it imports, and those that it takes from a module, as in `module.name`."""
    names = {node.name for node in tree.find_all(nodes.Name)}
    imports = (name for node in tree.find_all(nodes.FromImport) for name in node.names)
    names |= {name if isinstance(name, str) else name[0] for name in imports}
    callees = (call.node for call in tree.find_all(nodes.Call))
    return names | {node.attr for node in callees if isinstance(node, nodes.Getattr)}


def loader(theme: Theme) -> jinja2.BaseLoader:
    """Finds `latex/page.tex`, say. An override can extend `built-in/latex/page.tex`."""
    built_in = jinja2.FileSystemLoader(bundled("templates"))
    own = [jinja2.FileSystemLoader(theme.folder, "utf-8-sig")] if theme.folder else []
    return jinja2.ChoiceLoader([jinja2.PrefixLoader({"built-in": built_in}), *own, built_in])


@contextmanager
def template_errors(theme: Theme) -> Iterator[None]:
    """Wraps loading and rendering: a failure inside an overriding template is an InputError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        location = _place_in(theme.folder, error) if theme.folder else None
        if location is None:
            raise
        raise InputError(f"this template fails: {_cause(error)}.", location) from None


def _cause(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        return f"there is no template '{error.name}'"
    if isinstance(error, UnicodeDecodeError):
        return "it is not saved as UTF-8"
    return str(getattr(error, "message", None) or error).rstrip(".")


def _place_in(folder: Path, error: Exception) -> Location | None:
    """The innermost place in the folder's templates that the error passed through."""
    places = []
    for frame, line in walk_tb(error.__traceback__):
        # Jinja rewrites a traceback only in `render`; a macro's frames are still compiled code.
        if template := frame.f_globals.get("__jinja_template__"):
            line = template.get_corresponding_lineno(line)
        places.append(Location(frame.f_code.co_filename, line))
        if isinstance(error, UnicodeDecodeError) and frame.f_code.co_name == "get_source":
            places.append(Location(str(frame.f_locals.get("filename"))))
    if isinstance(error, jinja2.TemplateSyntaxError) and error.filename:
        places.append(Location(error.filename, error.lineno))
    inside = folder.resolve()
    own = [place for place in places if Path(place.file).resolve().is_relative_to(inside)]
    return own[-1] if own else None
