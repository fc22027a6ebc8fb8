"""Writing a practice site."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from derive.api.showing import FilePath
from derive.assignments.file import read_assignment
from derive.assignments.key import is_key_file, read_key
from derive.errors import InputError, Location
from derive.practice_site.site import write_site
from derive.publishing.orders import BuildOrder, earlier_key
from derive.rendering.templating import theme_beside

MOST_VARIANTS = 500


def practice(
    assignment: FilePath,
    *,
    variants: int = 30,
    output: FilePath | None = None,
    checker: bool = True,
    reveal: str | Iterable[str] = (),
    key: FilePath | Iterable[FilePath] = (),
) -> Path:
    """Writes a static site on which students practise, and returns its folder.

    The checker's files are fetched with npm and pip on first use. Without `checker`, the site has
    problems and solutions alone. Parts that are the same for everyone are left out, with a warning,
    unless `reveal` names them: `"1c,2"` or `"all"`. So is any variant that a student has in `key`,
    which is one or more keys of builds, or in the key of `output/NAME`.
    """
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(f"the number of variants must be from 1 to {MOST_VARIANTS}.")
    source = Path(assignment)
    if is_key_file(source):
        raise InputError("this is a key. Give the assignment file.", Location(str(source)))
    folder = Path(output or Path("output", f"{source.stem}-practice"))
    read = read_assignment(source)
    names = reveal if isinstance(reveal, str) else ",".join(map(str, reveal))
    revealed = names.lower().replace(",", " ").split()
    keys = [key] if isinstance(key, str | PathLike) else key
    usual = earlier_key(BuildOrder(source).folder, force=True)
    built = [*(read_key(Path(each)) for each in keys), *([usual] if usual else [])]
    write_site(
        read, variants, folder, theme_beside(source.parent, read.cover), checker, revealed, built
    )
    return folder
