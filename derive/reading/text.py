"""The text of a file, whatever program saved it."""

from pathlib import Path

from charset_normalizer import from_bytes

from derive.errors import InputError, Location, suggestion

LARGEST_FILE = 50_000_000


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        cause = "there is no such file." + suggestion(path.name, sorted(beside))
        raise InputError(cause, Location(str(path))) from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.", Location(str(path))) from None
    if len(content) > largest:
        raise InputError(f"it is over the limit of {largest:,} bytes.", Location(str(path)))
    return content


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """The file's text, with every kind of line ending as a newline."""
    text = from_bytes(read_bytes(path, largest)).best()
    if text is None:
        raise InputError("it is not a text file.", Location(str(path)))
    return str(text).replace("\r\n", "\n").replace("\r", "\n")
