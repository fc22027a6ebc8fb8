"""What is asked of the printed page, from both engines."""

import random
import re
from functools import cache

import pytest

from derive.notation import formulas as f
from derive.rendering import blocks as b
from derive.rendering.engines import make_pdfs
from derive.rendering.inlines import LineBreak, Text
from tests import hard_pages as hard
from tests.hard_pages import line, say
from tests.pages import ink_in_margins, overfull_lines, page_texts, pdf_text, word_feet, word_widths

pytestmark = pytest.mark.parametrize(
    "engine", [pytest.param("latex", marks=pytest.mark.pdflatex), "typst"]
)
GAPS = [0.5, *(step / 2 for step in range(6, 19))]


@cache
def extremes(engine):
    return make_pdfs([hard.extremes(paper="a4")], engine)[0]


def squeezed(text):
    return re.sub(r"\s+", "", text)


def at_every_height(*blocks):
    """The blocks, starting ever nearer the foot of the first page."""
    return [b.Document("T", (b.Space(12), say("Filler."), b.Space(gap), *blocks)) for gap in GAPS]


def page_of(word, pages):
    return next(number for number, text in enumerate(pages) if word in text)


def test_nothing_runs_into_the_margin(engine):
    assert ink_in_margins(extremes(engine)) == []
    if engine == "latex":
        assert overfull_lines([hard.homework(), hard.extremes(), hard.extremes(paper="a4")]) == []


def test_every_page_has_its_variant_and_number(engine):
    pages = page_texts(extremes(engine))
    assert len(pages) > 5
    for number, text in enumerate(pages, 1):
        assert f"Variant{hard.extremes().variant}·Page{number}" in squeezed(text)


def test_a_split_table_loses_no_cell_and_repeats_its_keys(engine):
    text = pdf_text(make_pdfs([b.Document("T", (hard.wide_table(30),))], engine)[0])
    cells = [f"0.{row}{column:03}" for row in range(3) for column in range(30)]
    assert sorted(re.findall(r"0\.\d{4}", text)) == cells
    assert text.count("row2") == text.count("Forward values") == 1 + text.count("(continued)") > 1


def test_a_long_table_repeats_its_header(engine):
    pages = page_texts(make_pdfs([b.Document("T", (hard.wide_table(3, 100),))], engine)[0])
    assert len(pages) == 3
    assert all(re.search(r"State +col0 +col1 +col2", page) for page in pages)
    assert re.findall(r"row(\d+)", "".join(pages)) == [str(row) for row in range(100)]


def test_text_prints_as_typed_wherever_it_stands(engine):
    texts = [hard.AWKWARD, "[a]", "*b*", "= c", "- d", "/ e: f", "+ g", "1. h", "// i", "<<j>>"]
    documents = [
        b.Document(
            text,
            (
                b.Heading(line(text)),
                say(text),
                say(Text(text, bold=True, tone="bad"), LineBreak(), Text(text, code=True)),
                say(f.Words(text)),
                b.Items(((say(text),),)),
                b.Verbatim(f"{text}\n{text}"),
                b.Table((line(text),), ((line(text),),) * 2, caption=line(text)),
            ),
            subtitle=text,
        )
        for text in texts
    ]
    for text, pdf in zip(texts, make_pdfs(documents, engine), strict=True):
        body = pdf_text(pdf).strip().rpartition("\n")[0]
        assert squeezed(body).count(squeezed(text)) == 14, body


@pytest.mark.parametrize(
    ("following", "word"),
    [
        ((say("First words."),), "First"),
        ((hard.equation(f.Words("left"), hard.long_sum(30)),), "left"),
        ((say("Intro."), b.Gallery((hard.graph(), hard.cpt("A", "B")))), "upwards"),
        ((b.PartBlock("(a)", "", (say("Intro."), hard.wide_table(3, 60))),), "row0"),
        ((b.Boxed((say("Answer."),)),), "Answer"),
    ],
)
def test_a_heading_is_never_stranded(engine, following, word):
    documents = at_every_height(b.Heading(line("Stranded")), *following)
    all_pages = [page_texts(pdf) for pdf in make_pdfs(documents, engine)]
    assert {page_of("Stranded", pages) for pages in all_pages} == {0, 1}
    assert all(page_of("Stranded", pages) == page_of(word, pages) for pages in all_pages)


def test_room_to_write_stays_with_its_question(engine):
    question = b.PartBlock("(a)", "", (say("Question."), say("Hint."), b.Space(4)))
    pdfs = make_pdfs(at_every_height(question, say("Next.")), engine)
    for gap, pdf in zip(GAPS, pdfs, strict=True):
        pages = page_texts(pdf)
        assert page_of("Question", pages) == page_of("Hint", pages)
        # The page holds 23.5 cm: 12 of room, about 2 of title and filler, and 5 for the question.
        assert page_of("Question", pages) == 1 or gap < 5


def random_blocks(draw, depth=0):
    def nested():
        return random_blocks(draw, depth + 1)

    def words():
        choices = ["a", "naïve", "W" * draw.randrange(60), " ", "", hard.PROSE, LineBreak()]
        choices += [hard.long_sum(draw.randint(1, 4)), hard.matrix(2, draw.randint(1, 9))]
        return line(*draw.choices(choices, k=draw.randrange(5)))

    def table():
        columns = draw.randrange(7)
        header, *rows = (tuple(words() for _ in range(columns)) for _ in range(draw.randint(1, 4)))
        return b.Table(header, tuple(rows), caption=words(), keys=draw.randrange(3), align="lr")

    makers = [
        lambda: b.Paragraph(words()),
        lambda: b.Heading(words(), draw.choice([1, 2]), draw.choice(["", "3 points"])),
        lambda: hard.equation(
            hard.chance("abcdefgh"[: draw.randint(1, 8)]),
            *(hard.long_sum(draw.randint(1, 9)) for _ in range(draw.randrange(3))),
            numbered=draw.random() < 0.3,
        ),
        lambda: hard.equation(f.Letters("P"), hard.matrix(draw.randint(1, 9), draw.randint(1, 16))),
        table,
        lambda: hard.wide_table(draw.randint(1, 14), draw.choice([0, 2, 30])),
        lambda: b.Gallery((hard.graph(draw.randint(1, 4)), table(), hard.cpt("A", "BC", True))),
        lambda: b.Verbatim(draw.choice(["", "\n\n", "x" * 200, " a\tb"])),
        lambda: b.Space(draw.choice([0, 2, 12, 25])),
    ]
    if depth < 3:
        makers += [
            lambda: b.PartBlock(draw.choice(["(a)", "", "A long label"]), "2 points", nested()),
            lambda: b.Items((nested(), nested()), draw.random() < 0.5),
            lambda: b.Boxed(nested()),
        ]
    return tuple(draw.choice(makers)() for _ in range(draw.randrange(4 if depth else 9)))


def test_any_mixture_of_blocks_fits(engine):
    documents = [b.Document("T", random_blocks(random.Random(seed))) for seed in range(10)]
    if engine == "latex":
        assert overfull_lines(documents) == []
    else:
        assert [ink for pdf in make_pdfs(documents, engine) for ink in ink_in_margins(pdf)] == []


def test_a_cell_taller_than_a_page_is_printed_whole(engine):
    words = [f"w{number}" for number in range(2000)]
    table = b.Table((line("Class"), line("Text")), ((line("spam"), line(" ".join(words))),))
    (pdf,) = make_pdfs([b.Document("T", (table,))], engine)
    assert re.findall(r"w\d+", pdf_text(pdf)) == words
    assert ink_in_margins(pdf) == []


def test_hyphens_do_not_join_into_a_dash(engine):
    # A ligature copies out of the PDF as its letters, so only its width gives it away.
    widths = word_widths(make_pdfs([b.Document("T", (say("m-m m--m m---m"),))], engine)[0])
    hyphen = widths["m--m"] - widths["m-m"]
    assert widths["m---m"] - widths["m--m"] == pytest.approx(hyphen, abs=0.1)


def test_a_short_cell_in_a_column_that_wraps_stands_on_its_rows_line(engine):
    rows = ((line("first"), line("word " * 60)), (line("second"), line("brief")))
    feet = word_feet(make_pdfs([b.Document("T", (b.Table((), rows),))], engine)[0])
    assert feet["brief"] == pytest.approx(feet["second"], abs=0.3)
