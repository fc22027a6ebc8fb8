"""Runs pdfLaTeX. Starting it costs more than a document does, so many share one run."""

import errno
import io
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from derive.errors import InputError, Location
from derive.reading.changes import note_reading
from derive.rendering.engines.source_files import files_for
from derive.rendering.engines.splitting import RunPages
from derive.rendering.engines.type1_fonts import UnusualFont
from derive.rendering.templating import Theme

_PACKAGES = (
    *("geometry", "lmodern", "amsmath", "amssymb", "array", "booktabs", "longtable"),
    *("graphicx", "xcolor", "colortbl", "pgfcore"),
)
_SINCE_2020 = "atbegshi-ltx"  # came with the hooks that our preamble uses
_LARGEST_BATCH = 100
_SECONDS = 60
_SECONDS_PER_MEGABYTE = 60
_LEAST_FREE_BYTES = 1_000_000  # with less room than this, a failure is put down to the disk
_ERROR_LINES = 8

_BEGIN, _END = "\\begin{document}", "\\end{document}"
# What an instructor's own LaTeX may do that works only once in a run, or needs a second pass.
_NEEDS_OWN_RUN = re.compile(
    r"\\(maketitle|(page|eq)?ref|tableofcontents|At(Begin|End)Document)\b|remember picture"
)
# The pages are read again and compressed then. A picture keeps its own fonts, apart from the run's.
_SETTINGS = (
    r"\pdfinfoomitdate=1 \pdftrailerid{}\pdfsuppressptexinfo=-1 "
    r"\pdfobjcompresslevel=0 \pdfcompresslevel=0 \pdfinclusioncopyfonts=1 "
)
# Pages are reported, and then every counter starts again as in a run of its own. After an exam,
# \clearpage leaves an empty box, and the space below that would push the next cover down a line.
_BETWEEN = r"""
\clearpage\endgroup\typeout{derive-pages:\the\ReadonlyShipoutCounter}
{\expandafter\def\csname @elt\endcsname#1{\setcounter{#1}{0}}\csname cl@@ckpt\endcsname}
\setcounter{page}{1}\nointerlineskip
"""


class LatexRun(Struct, frozen=True):
    pdf: bytes
    log: str


class Stopped(InputError):
    kept: Path  # the folder with the log
    first_line: str  # of pdfLaTeX's complaint


def missing() -> str | None:
    """What stops pdfLaTeX from being used on this computer, if anything."""
    if not shutil.which("pdflatex"):
        return "pdfLaTeX is not installed"
    finder = shutil.which("kpsewhich")
    absent = _absent_packages(finder) if finder else ()
    if _SINCE_2020 in absent:
        return "the installed LaTeX is older than October 2020"
    return f"pdfLaTeX lacks these packages: {', '.join(absent)}" if absent else None


@cache
def _absent_packages(finder: str) -> tuple[str, ...]:
    wanted = (*_PACKAGES, _SINCE_2020)
    command = [finder, *(f"{package}.sty" for package in wanted)]
    paths = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    found = {Path(path).stem for path in paths.splitlines()}
    return tuple(package for package in wanted if package not in found)


def compile_latex(sources: Sequence[str], titles: Sequence[str], theme: Theme) -> list[bytes]:
    pdfs: dict[int, bytes] = {}
    for indexes, run in run_batches(sources, theme):
        pieces = _split(run, [titles[index] for index in indexes])
        for index, piece in zip(indexes, pieces, strict=True):
            pdfs[index] = piece or compile_latex([sources[index]], [titles[index]], theme)[0]
    return [pdfs[index] for index in range(len(sources))]


def run_batches(sources: Sequence[str], theme: Theme) -> Iterator[tuple[list[int], LatexRun]]:
    """Compiles together the sources that have one preamble. Yields their indexes and the run."""
    by_preamble: dict[str, list[int]] = {}
    for index, source in enumerate(sources):
        preamble, begin, _ = source.rpartition(_BEGIN)
        if not begin or _END not in source or _NEEDS_OWN_RUN.search(source):
            yield [index], _run(source, theme)
        else:
            by_preamble.setdefault(preamble, []).append(index)
    for preamble, indexes in by_preamble.items():
        for start in range(0, len(indexes), _LARGEST_BATCH):
            batch = indexes[start : start + _LARGEST_BATCH]
            bodies = (sources[index].rpartition(_BEGIN)[2].rpartition(_END)[0] for index in batch)
            joined = "".join(rf"\begingroup {body}{_BETWEEN}" for body in bodies)
            yield batch, _run(preamble + _BEGIN + joined + _END, theme)


def _run(source: str, theme: Theme) -> LatexRun:
    try:
        return _run_in_temporary_folder(source, theme)
    except OSError as error:
        raise InputError(
            f"pdfLaTeX cannot work in the temporary folder: {error.strerror}. Free some space "
            "there, name another folder in TMPDIR, or add --engine typst.",
            Location(tempfile.tempdir) if tempfile.tempdir else None,
        ) from None


def _run_in_temporary_folder(source: str, theme: Theme) -> LatexRun:
    with tempfile.TemporaryDirectory(prefix="derive-") as name:
        folder = Path(name)
        (folder / "pages.tex").write_text(_SETTINGS + source, encoding="utf-8")
        for file, content in files_for(source, theme).items():
            (folder / file).write_bytes(content)
        seconds = _SECONDS + _SECONDS_PER_MEGABYTE * len(source) // 1_000_000
        log = _pass(folder, theme, seconds)
        if "Rerun to get" in log or "There were undefined references" in log:
            log = _pass(folder, theme, seconds)
        _note_inputs(folder, theme)
        return LatexRun((folder / "pages.pdf").read_bytes(), log)


def _note_inputs(folder: Path, theme: Theme) -> None:
    """The program, each file that it read by its own record, and the folders that it searched."""
    record = os.fsdecode((folder / "pages.fls").read_bytes())
    inputs = set(re.findall(r"^INPUT (.*?)\r?$", record, re.MULTILINE))
    for path in (*(folder / name for name in inputs), *_own_folders(theme)):
        if not path.is_relative_to(folder):
            note_reading(path)
    note_reading(Path(shutil.which("pdflatex") or ""))


def _own_folders(theme: Theme) -> list[Path]:
    """A department's packages and pictures may lie there."""
    folders = [theme.folder, theme.folder.parent] if theme.folder else [theme.beside]
    return [folder.resolve() for folder in folders if folder]


def _pass(folder: Path, theme: Theme, seconds: int) -> str:
    options = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-recorder"]
    environment = os.environ | {"max_print_line": "1000", "SOURCE_DATE_EPOCH": "0"}
    if own := _own_folders(theme):
        places = [".", *map(str, own), os.environ.get("TEXINPUTS", "")]
        environment["TEXINPUTS"] = os.pathsep.join(places)
    try:
        status = subprocess.run(
            ["pdflatex", *options, "pages.tex"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            check=False,
        ).returncode
    except subprocess.TimeoutExpired:
        raise _failure(f"pdfLaTeX did not finish in {seconds} seconds.", folder) from None
    log_file = folder / "pages.log"
    log = log_file.read_text(encoding="utf-8", errors="replace") if log_file.exists() else ""
    if status or not (folder / "pages.pdf").exists():
        suspect = ", perhaps at the assignment's preamble" if theme.preamble else ""
        raise _failure(f"pdfLaTeX stopped{suspect}:\n{_error_lines(log)}", folder)
    return log


def _error_lines(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip()]
    first = next((i for i, line in enumerate(lines) if line.startswith("!")), -_ERROR_LINES)
    shown = lines[first:][:_ERROR_LINES]
    last = next((i + 2 for i, line in enumerate(shown) if re.match(r"l\.\d", line)), len(shown))
    return "\n".join(f"  {line}" for line in shown[:last] if not line.startswith("Here is how"))


def _failure(cause: str, folder: Path) -> InputError:
    kept = Path(tempfile.mkdtemp(prefix="derive-failed-"))
    for file in folder.iterdir():
        file.replace(kept / file.name)
    if shutil.disk_usage(kept).free < _LEAST_FREE_BYTES:
        shutil.rmtree(kept)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    stop = Stopped(f"{cause}\nThe log is {kept / 'pages.log'}, beside the source, pages.tex.")
    stop.kept, stop.first_line = kept, cause.splitlines()[:2][-1].strip(" !.")
    return stop


def _split(run: LatexRun, titles: Sequence[str]) -> Iterator[bytes | None]:
    """None stands for a document that cannot be parted from the others, and needs its own run."""
    import pikepdf

    with pikepdf.open(io.BytesIO(run.pdf)) as whole:
        pages = RunPages(whole)
        ends = [int(end) for end in re.findall(r"^derive-pages:(\d+)$", run.log, re.MULTILINE)]
        spans = pairwise([0, *(ends or [len(whole.pages)])])
        for (start, end), title in zip(spans, titles, strict=True):
            try:
                yield pages.document(start, end, title)
            except UnusualFont:
                yield None if titles[1:] else pages.as_they_are(title)
