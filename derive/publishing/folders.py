"""Output that lands whole or not at all, and never costs anyone a file of their own."""

import hashlib
import json
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.errors import InputError, InputWarning, Location

# The digest of each file that a build wrote, by which a later one knows what it may replace.
MANIFEST = ".derive-files.json"


def write_file(path: Path, content: str | bytes) -> None:
    """Writes one file in one move, making its folder if need be."""
    with _errors_about(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".derive-", dir=path.parent) as scratch:
            stage(Path(scratch) / path.name, content)
            (Path(scratch) / path.name).replace(path)


def stage(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` if the block finishes."""
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with _errors_about(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".derive-", dir=folder) as scratch:
                staged = Path(scratch, "new").resolve()
                staged.mkdir()
                yield staged
                with interrupts_ignored():
                    _land(staged, Path(scratch, "old"), folder)
    finally:
        for path in new:
            with suppress(OSError):  # only if it is still empty
                path.rmdir()


@contextmanager
def interrupts_ignored() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _land(staged: Path, replaced: Path, folder: Path) -> None:
    ours = _manifest(folder)
    files = sorted(path.relative_to(staged) for path in staged.rglob("*") if path.is_file())
    digests = {file.as_posix(): _digest(staged / file) for file in files}
    stage(staged / MANIFEST, json.dumps(ours | digests, indent=0, sort_keys=True))
    moves, kept = [], []
    for file in [*files, Path(MANIFEST)]:
        target, name = folder / file, file.as_posix()
        if target.exists():
            known = (ours.get(name), digests.get(name))
            if name == MANIFEST or (target.is_file() and _digest(target) in known):
                moves.append((target, replaced / file))
            else:
                kept.append(_free_name(target))
                moves.append((target, kept[-1]))
        moves.append((staged / file, target))
    _move_all(moves)
    if kept:
        more = f" The same goes for {len(kept) - 1} more." if len(kept) > 1 else ""
        message = f"a file that was edited, or is not a build's, is kept as {kept[0]}.{more}"
        warnings.warn(message, InputWarning, stacklevel=1)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Every move or, if one fails (a PDF is open on Windows, say), none."""
    for done, (source, target) in enumerate(moves):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
        except OSError:
            for back, moved in reversed(moves[:done]):
                moved.replace(back)
            raise


def _manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:20]


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def _errors_about(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write there: {error.strerror}.", Location(str(path))) from None
