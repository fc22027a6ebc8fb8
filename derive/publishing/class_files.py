"""The files of the whole class: the key in its three forms, and all papers for the printer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeAlias

from derive.assignments.key import Key
from derive.assignments.key_sheets import answers_template, key_csv
from derive.publishing.batches import Press
from derive.publishing.fingerprints import digest, fingerprint
from derive.publishing.folders import stage
from derive.publishing.landing import KEY_FILE
from derive.publishing.ledger import REUSE, Ledger
from derive.publishing.print_runs import PrintRun, press_digest
from derive.records import replace
from derive.rendering.blocks import Document
from derive.rendering.engines import Printed, merge_pdfs, typeset
from derive.rendering.key_pages import key_document, key_opening, key_piece, keys_all_alike

KEY_PIECES = f"{REUSE}/key"

_LARGEST_PIECE = 12  # students
_FEW_PIECES = 8  # for no more than this, no worker is worth starting

_Piece: TypeAlias = tuple[str, Key | Document]  # its name, and its students or its pages


def write_class_files(key: Key, papers: Sequence[Path], run: PrintRun) -> set[str]:
    """Returns the names of the pieces that `key.pdf` is made of."""
    with ThreadPoolExecutor(1) as beside:  # while an engine sets the key, Python is free
        for_printer = beside.submit(_merge, "homework.pdf", papers, run.ledger, duplex=True)
        pieces = _write_key_pdf(key, run)
        stage(run.staged / "key.csv", key_csv(key))
        stage(run.staged / "answers-template.csv", answers_template(key))
        stage(run.staged / KEY_FILE, key.as_text())
        for_printer.result()
    return pieces


def _merge(name: str, pdfs: Sequence[Path], ledger: Ledger, duplex: bool, title: str = "") -> None:
    inputs = fingerprint(pdfs, duplex, title)
    if pdfs and inputs not in ledger.pdfs([name]):
        ledger.write_pdf(name, inputs, merge_pdfs(pdfs, duplex, title))


def _write_key_pdf(key: Key, run: PrintRun) -> set[str]:
    """A large class's is set in pieces, so that a change to one student sets just one again."""
    # The key has mathematics as plain text, such as q₋₁, which may be beyond pdfLaTeX.
    press = replace(run.press, engine="auto") if run.press.engine == "latex" else run.press
    ledger, groups = run.ledger, _groups([variant.id for variant in key.variants])
    if len(groups) == 1 or keys_all_alike(key):
        for printed in run.run(partial(_set_whole, press, ledger.pdfs(["key.pdf"])), [key]):
            ledger.write_pdf("key.pdf", printed.source_digest, printed.pdf)
        return set()
    shared, opening = press_digest(press), f"{KEY_PIECES}/opening.pdf"
    # No page of the key shows where an exam's boxes are, which a new student may add to.
    shown = key.model_copy(update={"page_plan": None, "scan_forms": {}})
    pieces = {_piece_name(shared, piece): piece for piece in map(shown.of, groups)}
    paths = ledger.pdfs(pieces)
    waiting: list[_Piece] = [(opening, key_opening(key, press.theme))]
    waiting += [(name, piece) for name, piece in pieces.items() if name not in paths]
    tasks = _shared_out(waiting, run)
    for results in run.run(partial(_set_pieces, press, ledger.pdfs([opening])), tasks):
        for name, printed in results.items():
            inputs = name if name in pieces and printed.source_digest else printed.source_digest
            paths[name] = ledger.write_pdf(name, inputs, printed.pdf)
    title = f"{key.title}, Answer key"
    _merge("key.pdf", [paths[name] for name in (opening, *pieces)], ledger, False, title)
    return {opening, *pieces}


def _shared_out(pieces: list[_Piece], run: PrintRun) -> list[list[_Piece]]:
    """Typst takes the pieces one by one. pdfLaTeX is slow to start, so each job runs it once."""
    if len(pieces) <= _FEW_PIECES:
        return [pieces]
    by_size = sorted(pieces, key=lambda piece: -len(getattr(piece[1], "variants", ())))
    count = len(pieces) if run.engine == "typst" else min(run.workers.jobs, len(pieces))
    return [by_size[first::count] for first in range(count)]


def _groups(ids: Sequence[str]) -> list[Sequence[str]]:
    """Cuts where the IDs' digests say, so that a new student moves no cut but the nearest."""
    if len(ids) <= _LARGEST_PIECE:
        return [ids]
    cut = min(range(3, len(ids) - 2), key=lambda index: digest(ids[index].encode()))
    return _groups(ids[:cut]) + _groups(ids[cut:])


def _piece_name(shared: str, piece: Key) -> str:
    text = piece.model_copy(update={"models": dict(sorted(piece.models.items()))}).as_text()
    return f"{KEY_PIECES}/{fingerprint(shared, text)}.pdf"


def _set_whole(press: Press, earlier: dict[str, Path], key: Key) -> Printed:
    return typeset([key_document(key, press.theme)], press.engine, press.theme, earlier)[0]


def _set_pieces(press: Press, earlier: dict[str, Path], task: list[_Piece]) -> dict[str, Printed]:
    documents = [key_piece(x, press.theme) if isinstance(x, Key) else x for _, x in task]
    printed = typeset(documents, press.engine, press.theme, earlier)
    return dict(zip(dict(task), printed, strict=True))
