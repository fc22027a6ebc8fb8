"""The folder `scores-scans`, with the pages of every batch so far."""

import hashlib
import io
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from filelock import FileLock
from PIL import Image
from pydantic import TypeAdapter, ValidationError

from derive.assignments.key import Key
from derive.assignments.roster import Student, read_roster
from derive.assignments.scan_forms import PageCode, ScanForm
from derive.errors import InputError, Location
from derive.publishing.folders import write_file
from derive.publishing.workers import cores, run_all
from derive.records import replace
from derive.scanning.alignment import aligned, commonest, is_blank, sightings, turned
from derive.scanning.page_contents import reading_of
from derive.scanning.page_images import MOST_PAGES, page_count, pages_of

_INDEX = "pile.json"
_PAGES_AT_ONCE = 6
_PAGES_WORTH_A_PROCESS = 30
_MOST_FOREIGN = (
    10  # in a later batch with no page of this exam; loose sheets come in smaller numbers
)
_PATIENCE = 60  # pages, after which a batch that has shown none of this exam is given up


@dataclass(frozen=True)
class ScannedPage:
    id: str  # a digest of its pixels
    state: Literal["aligned", "unaligned", "mixed", "blank"]  # a mixed one shows several pages
    code: PageCode | None
    place: str = ""  # such as "scan.pdf, page 3"
    stack: str = ""  # the same for pages that were scanned in one run
    batch: int = 0  # later batches have larger numbers


@dataclass
class _Index:
    format: Literal[1] = 1
    files: dict[str, list[ScannedPage]] = field(default_factory=dict)  # by digest, oldest first
    roster: list[Student] = field(default_factory=list)


_STORED = TypeAdapter(_Index)


class Pile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._index = self._stored()
        if not holds_pile(folder) and any(path.name != "pages" for path in folder.glob("[!.]*")):
            cause = "derive would keep its own files in this folder. Name other scores with -o."
            raise InputError(cause, Location(str(folder)))

    @property
    def pages(self) -> list[ScannedPage]:
        return [page for pages in self._index.files.values() for page in pages]

    @property
    def roster(self) -> list[Student]:
        return self._index.roster

    def picture(self, page: ScannedPage) -> Path:
        return _picture(self.folder, page.id)

    def add(
        self,
        paths: Sequence[Path],
        key: Key,
        roster: Path | None,
        progress: Callable[[int, int], None],
    ) -> None:
        """Adds all of a batch or none of it. A file that is in the pile already is passed over."""
        students = read_roster(roster) if roster else None
        counts = {path: page_count(path) for path in paths}
        if sum(counts.values()) > MOST_PAGES:
            cause = f"the scan has over the limit of {MOST_PAGES:,} pages."
            raise InputError(cause, Location(str(max(paths, key=counts.__getitem__))))
        numbers = {variant.codes.number for variant in key.variants if variant.codes}
        if self.pages and not _has_any(self.pages, numbers):
            cause = "it holds the pages of another exam, or of another build. Name another -o."
            raise InputError(cause, Location(str(self.folder)))
        digests = _digests(paths)
        new = {path: counts[path] for path in paths if digests[path] not in self._index.files}
        is_first = not self.folder.exists()
        try:
            (self.folder / "pages").mkdir(parents=True, exist_ok=True)
            read = self._read(new, key, numbers, progress)
            with FileLock(self.folder / ".lock"):
                self._index = self._stored()  # another command may have added a batch meanwhile
                batch = len(self._index.files)
                for path, pages in read.items():
                    self._index.files[digests[path]] = _named(pages, path, batch)
                self._index.roster = students or self.roster
                write_file(self.folder / _INDEX, _STORED.dump_json(self._index))
        except OSError as error:
            cause = f"cannot write there: {error.strerror}."
            raise InputError(cause, Location(str(self.folder))) from None
        finally:
            if is_first and not holds_pile(self.folder):
                shutil.rmtree(self.folder, ignore_errors=True)

    def _read(
        self,
        counts: Mapping[Path, int],
        key: Key,
        numbers: Set[str],
        progress: Callable[[int, int], None],
    ) -> dict[Path, list[ScannedPage]]:
        runs = [
            (path, range(start, min(count, start + _PAGES_AT_ONCE)))
            for path, count in counts.items()
            for start in range(0, count, _PAGES_AT_ONCE)
        ]
        total = sum(counts.values())
        jobs = max(1, min(cores(), total // _PAGES_WORTH_A_PROCESS))
        read: dict[tuple[Path, int], ScannedPage] = {}
        has_own = False
        progress(0, total)
        with closing(run_all(partial(_read_run, self.folder, key.scan_forms), runs, jobs)) as done:
            for pages in done:
                read |= pages
                has_own = has_own or _has_any(pages.values(), numbers)
                if len(read) >= _PATIENCE and not has_own:
                    break
                progress(len(read), total)
        inked = sum(page.state != "blank" for page in read.values())
        if read and not has_own and (not self.pages or inked > _MOST_FOREIGN or len(read) < total):
            raise InputError(_why_not_ours(list(read.values())), Location(str(next(iter(counts)))))
        return {path: [read[path, n] for n in range(count)] for path, count in counts.items()}

    def _stored(self) -> _Index:
        path = self.folder / _INDEX
        try:
            return _STORED.validate_json(path.read_bytes()) if path.is_file() else _Index()
        except ValidationError:
            cause = "it is damaged. Delete its folder and grade every scan again; the marks stay."
            raise InputError(cause, Location(str(path))) from None


def holds_pile(folder: Path) -> bool:
    return (folder / _INDEX).is_file()


def _read_run(
    folder: Path, forms: Mapping[str, ScanForm], run: tuple[Path, range]
) -> dict[tuple[Path, int], ScannedPage]:
    path, indices = run
    pages = (_kept(image, folder, forms) for image in pages_of(path, indices))
    return {(path, index): page for index, page in zip(indices, pages, strict=True)}


def _kept(image: Image.Image, folder: Path, forms: Mapping[str, ScanForm]) -> ScannedPage:
    id, found = hashlib.sha256(image.tobytes()).hexdigest()[:20], sightings(image)
    page = ScannedPage(id, "unaligned", code := commonest(found))
    if not found and is_blank(image):
        return replace(page, state="blank")
    if len({each.corner for each in found if each.code == code}) < len(found):
        page = replace(page, state="mixed")
    elif len(found) > 1:
        page, image = replace(page, state="aligned"), aligned(image, found)
    elif found:
        image = turned(image, found[0])
    image.save(jpeg := io.BytesIO(), "JPEG", quality=70)
    write_file(_picture(folder, id), jpeg.getvalue())
    if code and page.state == "aligned" and code.form in forms:
        reading_of(_picture(folder, id), forms[code.form], code.page)
    return page


def _picture(folder: Path, id: str) -> Path:
    return folder / "pages" / f"{id}.jpg"


def _named(pages: Sequence[ScannedPage], path: Path, batch: int) -> list[ScannedPage]:
    """Files of one page each are a stack together."""
    if len(pages) == 1:
        return [
            replace(pages[0], place=path.name, stack=f"{batch} {path.parent.name}", batch=batch)
        ]
    return [
        replace(
            page,
            place=f"{path.name}, page {number}",
            stack=f"{batch} {path.parent.name}/{path.name}",
            batch=batch,
        )
        for number, page in enumerate(pages, 1)
    ]


def _digests(paths: Sequence[Path]) -> dict[Path, str]:
    """A second copy of a file gets a digest of its own, so that its pages are listed as doubled."""
    digests, seen = {}, Counter[str]()
    for path in paths:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
        seen[digest] += 1
        digests[path] = f"{digest} {seen[digest]}"
    return digests


def _has_any(pages: Iterable[ScannedPage], numbers: Set[str]) -> bool:
    return any(page.code and page.code.number in numbers for page in pages)


def _why_not_ours(pages: Sequence[ScannedPage]) -> str:
    which = f"the first {len(pages)} pages" if len(pages) >= _PATIENCE else "the pages"
    if any(page.code for page in pages):
        return f"{which} are of another exam, or of another build. Grade with that build's key."
    return (
        f"none of {which} has a code that can be read. Scan at 150 dpi or more, with all four "
        "corners of each sheet."
    )
