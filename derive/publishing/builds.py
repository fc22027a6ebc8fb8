"""A whole build: every student's papers, the file for the printer, and the key."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from derive.assignments.file import read_assignment
from derive.assignments.key import Key, KeyVariant, is_key_file, read_key
from derive.assignments.recipes import Assignment
from derive.assignments.roster import Student, file_stem
from derive.assignments.scan_forms import PaperCodes
from derive.publishing import classes
from derive.publishing.batches import (
    FOLDERS,
    HOMEWORK,
    PAGES,
    SOLUTIONS,
    PaperOrder,
    Press,
    PrintedVariant,
    pdf_name,
    staged_theme,
    tex_name,
)
from derive.publishing.class_files import KEY_PIECES, write_class_files
from derive.publishing.corrections import Corrections
from derive.publishing.exam_plans import Plans, plans_for, stored_plans, warn_of_other_pages
from derive.publishing.folders import staging
from derive.publishing.fragments import FRAGMENTS
from derive.publishing.landing import KEY_FILE, built_files
from derive.publishing.ledger import Ledger
from derive.publishing.orders import (
    BuildOrder,
    earlier_key,
    has_versions,
    makeups_after,
    students_to_build,
)
from derive.publishing.paper_codes import codes_for, gets_codes, stored_codes, with_codes
from derive.publishing.print_runs import PrintRun
from derive.publishing.seeds import record_origin, refuse_repeated_draws, seeded
from derive.publishing.workers import Workers, cores
from derive.reading.places import Place
from derive.records import replace


@dataclass(frozen=True)
class Build:
    folder: Path
    variants: tuple[str, ...]
    """The IDs whose papers were made."""
    kept: tuple[str, ...]
    """IDs of earlier builds that are not in this class. They stay in the key."""
    engines: dict[str, int]
    """Which engine was used and why, with the number of variants that it set."""
    verified: int
    """How many steps of the worked solutions the checker has passed; 0 without `verify`."""
    makeups: tuple[str, ...] = ()
    """The IDs whose papers stay out of the file for the printer."""
    unchanged: tuple[str, ...] = ()
    """Those of `variants` whose files were up to date already."""


def build(order: BuildOrder, progress: Callable[[int, int], None]) -> Build:
    reprint = is_key_file(order.source)
    folder = order.folder
    obsolete: set[str] = set()
    with staging(folder, obsolete) as staged, Workers(order.jobs or cores()) as workers:
        source = read_key(order.source) if reprint else read_assignment(order.source)
        earlier = earlier_key(folder, order.force)
        if isinstance(source, Assignment):
            source = seeded(source, earlier.seed if earlier else None)
        theme = staged_theme(source.cover, order.source.parent, staged)
        # Once a folder has these, they must follow its key.
        html = order.html or bool(built_files(folder, PAGES))
        fragments = order.fragments or bool(built_files(folder, FRAGMENTS))
        place = Place(str(order.source)) if isinstance(source, Key) else source.place
        press = Press(source.cover, place, theme, order.engine, html, order.verify, fragments)
        ledger = Ledger(folder, staged, order.source.parent, theme)
        run = PrintRun(press, replace(order, output=folder), earlier, staged, ledger, workers)
        built = _build_with(run, source, obsolete, progress)
        ledger.write(obsolete)
        return built


def _build_with(
    run: PrintRun,
    source: Assignment | Key,
    obsolete: set[str],
    progress: Callable[[int, int], None],
) -> Build:
    """Stages what is to change in the folder, and adds to `obsolete` what is to leave it."""
    order, earlier, folder, staged = run.order, run.earlier, run.order.folder, run.staged
    enrolled, students = students_to_build(order, source, earlier)
    old = {variant.id: variant for variant in earlier.variants} if earlier else {}
    classes.refuse_clashes([*old, *(student.id for student in students)])
    if earlier and not order.force:
        classes.refuse_respelt_ids(earlier, students, folder / KEY_FILE)
    holder = source if isinstance(source, Key) else earlier
    key_file = order.source if isinstance(source, Key) else folder / KEY_FILE
    corrections = Corrections(holder, key_file, order.force)
    if isinstance(source, Key):
        plans, codes = stored_plans(source), stored_codes(source)
    else:
        plans, codes = _plans_and_codes(run, source, enrolled, students, corrections)
    built = {student.id for student in students}
    lost = [s for s in enrolled if s.id not in built and not _homework(folder, s).is_file()]
    results = run.printed(source, _paper_orders(students, plans, codes))
    if lost and holder:
        results = chain(results, run.printed(holder, _paper_orders(lost, plans, codes)))
    printed: dict[str, PrintedVariant] = {}
    as_given: list[KeyVariant] = []
    progress(0, len(students) + len(lost))
    for each in results:
        id = each.variant.id
        if id in built and isinstance(source, Assignment):
            as_given.append(each.variant)
            each = replace(each, variant=corrections.applied_to(each.variant))
        if id in old and not order.force:
            classes.refuse_changed_answers(old[id], each.variant, folder / KEY_FILE)
        printed[id] = each
        progress(len(printed), len(students) + len(lost))
    if earlier and order.only and isinstance(source, Assignment):
        classes.warn_of_other_problems(earlier, [printed[s.id].variant for s in students])
    makeups = makeups_after(order, holder)
    for_printer = [student for student in enrolled if student.id not in makeups]
    made = (student.id for student in for_printer if student.id in printed)
    warn_of_other_pages([id for id in made if plans.is_apart(id) or not printed[id].made.fits_plan])
    key = _merged_key(source, earlier, enrolled, {id: printed[id] for id in built}, makeups)
    key = plans.recorded_in(key).model_copy(update={"versions": has_versions(order, holder)})
    known = earlier.scan_forms if earlier else {}
    forms = {
        id: each.scan_form or known[number]
        for id, each in printed.items()
        if (number := each.made.scan_form)
    }
    key = with_codes(key, codes, forms, earlier, holder)
    if isinstance(source, Assignment):
        refuse_repeated_draws(source, key, earlier, folder, order.force)
    corrections.record(as_given, staged)
    record_origin(source, order.source, folder, staged)
    new = {id for id, each in printed.items() if each.is_new}
    papers = [_homework(staged if s.id in new else folder, s) for s in for_printer]
    pieces = write_class_files(key, papers, run)
    untouched = [
        v.id
        for v in key.variants
        if v.id not in new
        and (v.id in printed or (v.id in old and v.problems == old[v.id].problems))
    ]
    obsolete |= _outdated(folder, untouched, new) | {*built_files(folder, KEY_PIECES)} - pieces
    if len(printed) == len(key.variants):
        obsolete |= _unused_pictures(folder, printed.values())
    return Build(
        folder,
        tuple(student.id for student in students),
        tuple(variant.id for variant in key.variants if variant.dropped),
        dict(Counter(printed[student.id].made.engine.reason for student in students)),
        sum(each.made.verified for each in printed.values()),
        tuple(variant.id for variant in key.variants if variant.makeup),
        tuple(student.id for student in students if student.id not in new),
    )


def _plans_and_codes(
    run: PrintRun,
    source: Assignment,
    enrolled: list[Student],
    students: list[Student],
    corrections: Corrections,
) -> tuple[Plans, dict[str, PaperCodes]]:
    order, earlier, is_exam = run.order, run.earlier, source.cover.layout == "exam"
    has_codes = is_exam and gets_codes(earlier, enrolled)
    needs = run.needs(source, students, has_codes) if is_exam else []
    for need in needs:  # this stop says more than that of moved boxes, so it comes first
        if earlier and earlier.has_variant(need.variant.id) and not order.force:
            old, new = earlier.variant(need.variant.id), corrections.applied_to(need.variant)
            classes.refuse_changed_answers(old, new, order.folder / KEY_FILE)
    plans, had_codes = plans_for(needs, source, earlier, order), stored_codes(earlier)
    coded = (need.variant for need in needs if has_codes or need.variant.id in had_codes)
    codes = codes_for(coded, source.cover.title, earlier, has_versions(order, earlier))
    return plans, had_codes | codes if is_exam else {}


def _paper_orders(
    students: Sequence[Student], plans: Plans, codes: dict[str, PaperCodes]
) -> list[PaperOrder]:
    """Without the other IDs of the roster, or the forms of earlier prints: no page shows those."""
    bare = {id: replace(each, forms=()) for id, each in codes.items()}
    return [
        PaperOrder(Student(s.id, s.name), plans.by_id.get(s.id), bare.get(s.id)) for s in students
    ]


def _homework(folder: Path, student: Student) -> Path:
    return folder / pdf_name(HOMEWORK, student.id)


def _outdated(folder: Path, untouched: Collection[str], new: Collection[str]) -> set[str]:
    """The files that leave unless this build replaces them, as solutions after --no-solutions."""
    staying = set(map(file_stem, untouched))
    solutions = (name(SOLUTIONS, id) for id in new for name in (pdf_name, tex_name))
    return {
        *(name for name in built_files(folder, PAGES) if Path(name).stem not in staying),
        *(name for name in built_files(folder, FRAGMENTS) if Path(name).parent.name not in staying),
        *(name for name in solutions if (folder / name).is_file()),
    }


def _unused_pictures(folder: Path, everyone: Iterable[PrintedVariant]) -> set[str]:
    used = {name for each in everyone for name in each.made.files | each.made.solutions}
    beside_sources = (name for each in FOLDERS for name in built_files(folder, f"tex/{each}"))
    return {name for name in beside_sources if not name.endswith(".tex")} - used


def _merged_key(
    source: Assignment | Key,
    earlier: Key | None,
    enrolled: Sequence[Student],
    printed: dict[str, PrintedVariant],
    makeups: set[str],
) -> Key:
    """The class in its order, then everyone else who ever had a paper."""
    variants: dict[str, KeyVariant] = {}
    models: dict[str, object] = {}
    for key in (earlier, source):
        if isinstance(key, Key):
            variants |= {variant.id: variant for variant in key.variants}
            models |= key.models
    identifiers = {id: variant.identifiers for id, variant in variants.items()}
    identifiers |= {s.id: dict(s.identifiers) for s in enrolled if s.identifiers}
    if isinstance(source, Assignment):
        variants |= {id: each.variant for id, each in printed.items()}
        models |= {name: model for each in printed.values() for name, model in each.models.items()}
    current = dict.fromkeys(student.id for student in enrolled)
    ordered = [
        variants[id].model_copy(
            update={
                "dropped": id not in current,
                "makeup": id in makeups,
                "identifiers": identifiers.get(id, {}),
            }
        )
        for id in current | dict.fromkeys(variants)
    ]
    used = (problem.model for variant in ordered for problem in variant.problems if problem.model)
    fields = {"seed": source.seed, "models": {name: models[name] for name in used}}
    return Key.model_construct(**dict(source.cover), **fields, variants=ordered)  # type: ignore[arg-type]
