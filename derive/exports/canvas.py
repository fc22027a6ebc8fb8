"""Canvas QTI 1.2: one quiz, with a question group for each pool."""

import hashlib
import io
import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.values import exact_text, rounded
from derive.exports.blanks import Blank, NumberBlank, TextBlank, TicksBlank
from derive.exports.markup import filled, plain, render
from derive.exports.pools import Quiz
from derive.exports.quiz_questions import QuizQuestion
from derive.exports.sites import Site, Worth

# The importer throws away a text of over 16,384 characters, counted after it rewrites the links.
LONGEST_TEXT = 15_000

_CELL_STYLE = re.compile(r'(<t[dh](?: scope="\w+")?) style="[^"]*"')
_LONGEST_FRACTION = 20


def _equal_shares(parts: Sequence[Worth]) -> list[Fraction]:
    """Every blank of a question is worth the same."""
    each = Fraction(sum(points for points, _ in parts), sum(blanks for _, blanks in parts))
    is_kept = all(points == each * blanks for points, blanks in parts)
    return [points if is_kept else round(each * blanks, 2) for points, blanks in parts]


CANVAS = Site(
    "Canvas",
    "%24IMS-CC-FILEBASE%24/images",
    sympy.Rational(1, 100),  # it keeps four decimals, which are three digits down to 0.01
    _equal_shares,
    asks_by_part=True,
    mixes_ticks=False,
    longest_feedback=4_900,  # its editor saves 5,120, with the links that it has rewritten
)


class _Item(Struct, frozen=True):
    type: str
    text: str
    number: NumberBlank | None = None
    blanks: tuple[dict[str, bool], ...] = ()  # for each, its texts and whether they are right
    ticks: dict[str, bool] | None = None


def write_canvas(quiz: Quiz) -> bytes:
    # An import replaces whatever has the same identifier, so another quiz must have another.
    id = "derive" + hashlib.sha256(repr((quiz.title, quiz.pools)).encode()).hexdigest()[:20]
    texts = [quiz.instructions, *(q.text + q.feedback for p in quiz.pools for q in p.questions)]
    images = {f"images/{name}": png for name, png in quiz.pictures.used_in("".join(texts)).items()}
    files = {
        "imsmanifest.xml": render("canvas_manifest.xml", quiz, id=id, images=images),
        f"{id}/{id}.xml": render("canvas_questions.xml", quiz, id=id, item_of=_item),
        f"{id}/assessment_meta.xml": render("canvas_quiz.xml", quiz, id=id),
    }
    archive = io.BytesIO()
    with ZipFile(archive, "w") as package:
        for name, content in (files | images).items():
            member = ZipInfo(name)  # dated 1980, so that the same quiz gives the same bytes
            member.create_system, member.external_attr = 3, 0o100644 << 16
            package.writestr(member, content, ZIP_DEFLATED)
    return archive.getvalue()


def _item(question: QuizQuestion) -> _Item:
    text, blanks = _short_enough(question), question.blanks
    if not blanks:
        return _Item("essay_question", text)
    if len(blanks) == 1 and isinstance(blanks[0], NumberBlank) and _fits_four_decimals(blanks[0]):
        return _Item("numerical_question", filled(question, text, ["______"]), blanks[0])
    if isinstance(only := blanks[0], TicksBlank):
        ticks = {option: option in only.right for option in only.options}
        return _Item("multiple_answers_question", filled(question, text, [""]), ticks=ticks)
    text = filled(question, text, [f"[blank{n}]" for n in range(1, len(blanks) + 1)])
    menus = [blank for blank in blanks if isinstance(blank, TextBlank) and blank.options]
    if len(menus) == len(blanks) and all(len(menu.accepted) == 1 for menu in menus):
        options = tuple({each: each in menu.accepted for each in menu.options} for menu in menus)
        return _Item("multiple_dropdowns_question", text, blanks=options)
    accepted = tuple(dict.fromkeys(_accepted(blank), True) for blank in blanks)
    return _Item("fill_in_multiple_blanks_question", text, blanks=accepted)


def _fits_four_decimals(blank: NumberBlank) -> bool:
    return blank.digits == 3 if blank.tolerance else blank.value == round(blank.value, 4)


def _short_enough(question: QuizQuestion) -> str:
    text = question.text
    if len(text) > LONGEST_TEXT:
        text = _CELL_STYLE.sub(r"\1", text).replace("<table ", '<table cellpadding="5" ')
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"{question.name} takes {len(text):,} characters of HTML, and Canvas keeps "
            f"{LONGEST_TEXT:,}. Show less of the model, or split the problem."
        )
    return text


def _accepted(blank: Blank) -> list[str]:
    """Among several blanks Canvas compares text, so the tolerance is spelt out as a list."""
    if not isinstance(blank, NumberBlank):
        return list((blank.as_text() if isinstance(blank, TicksBlank) else blank).accepted)
    value = blank.value
    if not blank.tolerance or not value:
        return list(dict.fromkeys([plain(value), f"{value:,f}"]))
    numbers = [rounded(blank.exact, blank.digits + more) for more in range(4)]
    as_asked = Context(prec=blank.digits, rounding=ROUND_CEILING)
    near = as_asked.plus(value - blank.margin(value))
    while near <= value + blank.margin(value):
        numbers.append(near)
        near = as_asked.next_plus(near)
    texts = [text for number in numbers for text in (_padded(number, blank.digits), plain(number))]
    texts += [text.replace("0.", ".", 1) for text in texts if text.lstrip("-").startswith("0.")]
    if blank.exact.is_Rational and len(fraction := exact_text(blank.exact)) <= _LONGEST_FRACTION:
        texts.append(fraction)
    return list(dict.fromkeys(texts))


def _padded(number: Decimal, digits: int) -> str:
    """With at least so many significant digits: 0.500."""
    places = max(digits - 1 - number.adjusted(), -int(number.as_tuple().exponent), 0)
    return f"{number:.{places}f}"
