"""The pictures that an assignment's text names, read so that the key can keep them."""

import io
import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from derive.errors import InputError
from derive.reading.text import read_bytes

LARGEST_PICTURE = 5_000_000  # bytes
MOST_PIXELS = 50_000_000

Suffix = Literal[".png", ".jpg", ".svg", ".pdf"]

_RASTER_SUFFIXES: dict[str, Suffix] = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg"}
_PICTURE = re.compile(r"(?<!\\)!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\( *")
_NAME = re.compile(r"""<(?P<bracketed>[^<>\n]+)>|(?P<bare>(?:[^()\n"]|\([^()\n]*\))*[^()\s"]|)""")


class StoredPicture(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    suffix: Suffix
    base64: str

    @property
    def content(self) -> bytes:
        return b64decode(self.base64)


def picture_names(markdown: str) -> Iterator[str]:
    for name in _references(markdown):
        yield name["bracketed"] or name["bare"]


def with_names_bracketed(markdown: str) -> str:
    """Markdown takes a file name with spaces only as `<my map.png>`, which few people know."""
    for name in reversed(list(_references(markdown))):
        if " " in (name["bare"] or ""):
            markdown = f"{markdown[: name.start()]}<{name[0]}>{markdown[name.end() :]}"
    return markdown


def with_names_changed(markdown: str, new_names: Mapping[str, str]) -> str:
    for name in reversed(list(_references(markdown))):
        if new := new_names.get(name["bracketed"] or name["bare"]):
            markdown = f"{markdown[: name.start()]}<{new}>{markdown[name.end() :]}"
    return markdown


def _references(markdown: str) -> Iterator[re.Match[str]]:
    for opening in _PICTURE.finditer(markdown):
        if name := _NAME.match(markdown, opening.end()):
            yield name


def read_picture(folder: Path, name: str, inner_folders: Sequence[str] = ()) -> StoredPicture:
    """What a picture is follows from its content, since a file's name may be wrong about it."""
    if re.match(r"[a-z]{2,}:", name):
        raise InputError(f"a picture must be a file beside the assignment, and '{name}' is not.")
    suffixes = ("", ".pdf", ".png", ".jpg", ".jpeg")
    files = (folder / inner / f"{name}{end}" for inner in ("", *inner_folders) for end in suffixes)
    try:  # LaTeX lets a picture's name go without its suffix
        content = read_bytes(next(filter(os.path.isfile, files), folder / name), LARGEST_PICTURE)
    except InputError as error:
        raise InputError(f"the picture '{name}': {error.cause}") from None
    suffix = _suffix_of(content)
    if suffix is None:
        raise InputError(f"the picture '{name}' is not a whole PNG, JPEG, SVG or PDF file.")
    return StoredPicture(suffix=suffix, base64=b64encode(content).decode())


def _suffix_of(content: bytes) -> Suffix | None:
    from PIL import Image

    if content.startswith(b"%PDF"):
        return ".pdf"
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            return _RASTER_SUFFIXES.get(image.format or "")
    except Image.DecompressionBombError:
        raise InputError(f"a picture may have {MOST_PIXELS:,} pixels at most.") from None
    except (OSError, SyntaxError):
        return ".svg" if b"<svg" in content else None
