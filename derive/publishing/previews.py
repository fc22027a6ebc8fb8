"""One student's paper and solution, made again whenever a file behind them is saved."""

import time
import warnings
from collections.abc import Generator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from derive.assignments.file import read_assignment
from derive.assignments.kept_draws import HandedOut
from derive.assignments.key import is_key_file
from derive.assignments.own_latex.preamble import has_more_than_definitions
from derive.assignments.roster import file_stem
from derive.errors import InputError, InputWarning, Location
from derive.publishing import seeds
from derive.publishing.batches import FOLDERS, Batch, PaperOrder, Press, print_batch, staged_theme
from derive.publishing.classes import refuse_changed_answers
from derive.publishing.folders import write_file
from derive.publishing.landing import KEY_FILE
from derive.publishing.orders import BuildOrder, earlier_key, students_to_build
from derive.reading.changes import Stamp, files_read, stamp, stamps
from derive.rendering.engines import Wish
from derive.rendering.templating import Theme

PREVIEW = "preview"

# The few files are polled, since shared drives and containers often send no notice of a change.
_SECONDS_BETWEEN_LOOKS = 0.04


class Preview(Struct, frozen=True):
    """What one save led to. After an error, the earlier preview stays."""

    seconds: float
    warnings: tuple[str, ...]
    variant: str = ""
    error: InputError | None = None


def previews(order: BuildOrder) -> Generator[Preview, None, None]:
    """The first preview at once, and then one after each change. No key is ever written."""
    if is_key_file(order.source):
        raise InputError("--watch needs an assignment, not a key.", Location(str(order.source)))
    stand_in = seeds.fresh_seed()  # for a file that has no seed and no build yet
    with TemporaryDirectory(prefix="derive-") as scratch:
        while True:
            beside = _beside(order.source)
            with files_read() as read:
                preview = _attempt(order, Path(scratch), stand_in)
            yield preview
            own = [path for path in read if not (path.is_relative_to(scratch) or path.is_dir())]
            _wait_for_change(order.source, beside, {path: read[path] for path in own})


def _beside(assignment: Path) -> object:
    """A new file may be a model that was missing. Types and templates are not read each time."""
    folder = assignment.parent
    names = {path.name for path in folder.glob("[!.#]*[!~]") if path.is_file()}
    return names, stamps([*folder.glob("*.py"), *(folder / "templates").rglob("[!.#]*[!~]")])


def _wait_for_change(assignment: Path, beside: object, read: dict[Path, Stamp]) -> None:
    """Returns once the files have changed and are still again: an editor may save in steps."""
    before = latest = beside, read
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        now = _beside(assignment), {path: stamp(path) for path in read}
        if now == latest != before:
            return
        latest = now


def _attempt(order: BuildOrder, scratch: Path, stand_in: str) -> Preview:
    start, variant, error = time.perf_counter(), "", None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        try:
            variant = _make(order, scratch, stand_in)
        except InputError as raised:
            error = raised
    messages = dict.fromkeys(str(note.message) for note in caught if not error)
    return Preview(time.perf_counter() - start, tuple(messages), variant, error)


def _make(order: BuildOrder, scratch: Path, stand_in: str) -> str:
    """Returns the student's ID. Their draws are those that a whole build would give them."""
    source, earlier = read_assignment(order.source), earlier_key(order.folder, force=False)
    source = seeds.seeded(source, earlier.seed if earlier else stand_in)
    student = students_to_build(order, source, earlier)[1][0]
    theme = staged_theme(source.cover, order.source.parent, scratch)
    engine = _quickest(order.engine, theme)
    press = Press(source.cover, source.place, theme, engine, False, order.verify)
    handed_out = HandedOut(earlier, is_forced=False).of([student.id]) if earlier else None
    (printed,) = print_batch(Batch(press, source, {"": PaperOrder(student)}, scratch, handed_out))
    for name in FOLDERS:
        made = scratch / name / f"{file_stem(student.id)}.pdf"
        write_file(order.folder / PREVIEW / f"{name}.pdf", made.read_bytes())
    for old in handed_out.key.variants if handed_out else ():
        try:
            refuse_changed_answers(old, printed.variant, order.folder / KEY_FILE)
        except InputError as refusal:
            warnings.warn(str(refusal), InputWarning, stacklevel=1)
    return student.id


def _quickest(wish: Wish, theme: Theme) -> Wish:
    """The embedded engine needs no start, but it cannot show an instructor's own LaTeX."""
    has_templates = theme.folder is not None and (theme.folder / "latex").is_dir()
    has_own_latex = has_templates or has_more_than_definitions(theme.preamble)
    return "typst" if wish == "auto" and not has_own_latex else wish
