"""The text of a file, whatever program saved it."""

from pathlib import Path

from charset_normalizer import from_bytes

from derive.errors import InputError, Location, suggestion

LARGEST_FILE = 50_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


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
    return decode(read_bytes(path, largest), str(path))


def decode(content: bytes, file: str) -> str:
    # Statistics mislead on short files full of signs and names. With an empty sample they
    # have no say, and the first encoding in which the whole file is valid wins.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        cause = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        raise InputError(cause, Location(file))
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
