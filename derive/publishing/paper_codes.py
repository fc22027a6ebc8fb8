"""Which number each paper's page codes hold. It stays while the key still fits that paper."""

import warnings
from collections.abc import Iterable, Mapping

from derive.assignments.key import Key, KeyPart, KeyProblem, KeyVariant
from derive.assignments.roster import Student
from derive.assignments.scan_forms import PAPER_DIGITS, PaperCodes, ScanForm, digits_of
from derive.errors import InputWarning
from derive.records import replace


def gets_codes(earlier: Key | None, enrolled: Iterable[Student]) -> bool:
    """An exam that was printed before there were page codes stays as it was."""
    variants = earlier.variants if earlier and earlier.layout == "exam" else []
    if {v.id for v in variants if not v.codes}.isdisjoint(student.id for student in enrolled):
        return True
    message = (
        "these papers were first built without page codes, and stay so. For papers that derive "
        "can read from a scan, build into an empty folder."
    )
    warnings.warn(message, InputWarning, stacklevel=1)
    return False


def stored_codes(key: Key | None) -> dict[str, PaperCodes]:
    return {v.id: v.codes for v in key.variants if v.codes} if key else {}


def codes_for(
    variants: Iterable[KeyVariant], title: str, earlier: Key | None, has_id_grid: bool
) -> dict[str, PaperCodes]:
    """A new number is a digest of what the paper asks, with nothing of its answers."""
    codes, stored = {}, stored_codes(earlier)
    for variant in variants:
        if earlier and variant.id in stored and _still_fits(earlier.variant(variant.id), variant):
            codes[variant.id] = replace(stored[variant.id], has_id_grid=has_id_grid)
        else:
            asked = [_asked(problem, part) for problem, part in _parts(variant)]
            number = digits_of([title, variant.id, asked], PAPER_DIGITS)
            codes[variant.id] = PaperCodes(number, has_id_grid)
    return codes


def with_codes(
    key: Key, codes: Mapping[str, PaperCodes], printed: Mapping[str, ScanForm], *sources: Key | None
) -> Key:
    """`printed` has the forms of this build by ID, and the `sources` have the earlier ones."""
    forms = {n: form for each in sources if each for n, form in each.scan_forms.items()}
    variants = []
    for variant in key.variants:
        own = codes.get(variant.id, variant.codes)
        if own and (form := printed.get(variant.id)):
            forms[form.number] = form
            own = replace(own, forms=(*(n for n in own.forms if n != form.number), form.number))
        variants.append(variant.model_copy(update={"codes": own}))
    used = {n: forms[n] for variant in variants if variant.codes for n in variant.codes.forms}
    return key.model_copy(update={"variants": variants, "scan_forms": used})


def _still_fits(old: KeyVariant, new: KeyVariant) -> bool:
    """A mended typo leaves a part's answer, and a mended answer leaves its question."""
    return len(old.parts) == len(new.parts) and all(
        _asked(*before) == _asked(*after) or _keyed(before[1]) == _keyed(after[1])
        for before, after in zip(_parts(old), _parts(new), strict=True)
    )


def _parts(variant: KeyVariant) -> list[tuple[KeyProblem, KeyPart]]:
    return [(problem, part) for problem in variant.problems for part in problem.parts]


def _asked(problem: KeyProblem, part: KeyPart) -> list[object]:
    own = [part.label, part.question, part.options.set, part.text, part.choices]
    own += [part.options.after] if part.options.after else []
    return [problem.model, problem.numbers, problem.text, *own]


def _keyed(part: KeyPart) -> list[object]:
    return [part.label, part.question, part.answer]
