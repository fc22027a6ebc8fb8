"""One variant of a problem, or one part of it, as a question on a course site."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from derive.assignments.attempts import Solved
from derive.assignments.key import KeyPart
from derive.exports.blanks import Blank, NumberBlank, TextBlank, TicksBlank, blanks_of
from derive.exports.sites import Site, Worth
from derive.records import replace
from derive.rendering.blocks import Boxed, Heading, PartBlock
from derive.rendering.box_labels import BoxLabels
from derive.rendering.inlines import Text
from derive.rendering.narration import Blocks
from derive.rendering.papers import ProblemPages, points_text
from derive.rendering.writers.terminal import plain_text
from derive.solvers.derivation import step

# Stands in a question's text for each blank, in order. It is in Unicode's private use area.
GAP = "\ue000blank\ue001"

_STYLE = re.compile(r'(<\w+(?: scope="\w+")?) style="[^"]*"')
_ASKS_FOR_WORK = re.compile(
    r"(?i)\b(?:(?:say|explain) why|justify|tabulate|show (?:all |your |the )+(?:work|steps)\w*)\b"
)

Marked: TypeAlias = tuple[Fraction, tuple[Blank, ...]]  # a part's points and blanks
Html: TypeAlias = Callable[[Blocks], str]


class QuizQuestion(Struct, frozen=True):
    name: str
    text: str  # HTML, like the feedback
    feedback: str
    parts: tuple[Marked, ...] = ()  # an essay has none
    is_cut: bool = False  # whether the feedback lacks some working

    @property
    def blanks(self) -> list[Blank]:
        return [blank for _, blanks in self.parts for blank in blanks]


def for_blanks(solved: Solved, essays: Container[str], drops_hints: int) -> Solved:
    """The problem without its requests for written work, in the parts that have only blanks.

    A question's wording may declare `on_paper`. The first `drops_hints` parts lose their hints.
    """
    parts, derivations = [], []
    for index, (part, derivation) in enumerate(
        zip(solved.record.parts, solved.derivations, strict=True)
    ):
        if part.label not in essays:
            part = part.model_copy(update={"hint": ""}) if index < drops_hints else part
            if derivation:
                derivation = replace(derivation, ask=derivation.ask.with_facts(on_paper=False))
        parts.append(part)
        derivations.append(derivation)
    record = solved.record.model_copy(update={"parts": parts})
    return replace(solved, record=record, derivations=tuple(derivations))


class Draft:
    """A question before its points are settled, since those depend on the rest of the quiz."""

    def __init__(
        self,
        name: str,
        pages: ProblemPages,
        labels: Sequence[str],
        essays: Container[str],
        site: Site,
    ) -> None:
        self.name, self._pages, self._site = name, pages, site
        parts = pages.solved.record.parts
        self._shown = {index: part for index, part in enumerate(parts) if part.label in labels}
        self._prompts = list(pages.printed_prompts(labels))
        self.marked = [part for part in self._shown.values() if part.label not in essays]
        self._blanks = {p.label: blanks_of(p, pages.solved.model, site) for p in self.marked}
        if not site.mixes_ticks and sum(map(len, self._blanks.values())) > 1:
            self._blanks = {
                label: [b.as_text() if isinstance(b, TicksBlank) else b for b in blanks]
                for label, blanks in self._blanks.items()
            }

    def points(self, scale: int) -> Fraction:
        return scale * sum((p.worth for p in self.marked or self._shown.values()), Fraction())

    def shares(self, scale: int) -> list[Fraction] | None:
        """The points of the marked parts, as the site can give them."""
        worths: list[Worth] = [(scale * p.worth, len(self._blanks[p.label])) for p in self.marked]
        return self._site.shares(worths) if worths else []

    def requests_for_work(self) -> Iterator[tuple[str, str]]:
        """The labels and the words of marked parts that still seem to ask for written work."""
        for index, part in self._shown.items():
            found = _ASKS_FOR_WORK.search(" ".join(plain_text(self._prompts[index]).split()))
            if found and part in self.marked:
                yield part.label, found[0]

    def question(self, number: int, scale: int, html: Html) -> QuizQuestion:
        shares = dict(zip(self._blanks, self.shares(scale) or (), strict=True))
        record = self._pages.solved.record
        title = f"Problem {number}" + (f". {record.title}" if record.title else "")
        text: Blocks = (Heading((Text(title),), level=2), *self._pages.statement, *self._entering())
        for index, part in self._shown.items():
            blocks = self._prompts[index] + self._pages.answers[index].listed_choices()
            if part.label in shares:
                blocks += self._lines(self._blanks[part.label], self._pages.box_labels[index])
            elif shares:
                blocks += self._say("elsewhere", label=part.label)
            points = points_text(shares.get(part.label, scale * part.worth))
            text += (PartBlock(f"({letters_of(part)})", points, blocks),)
        feedback, is_cut = self._feedback(html)
        parts = tuple((shares[label], tuple(blanks)) for label, blanks in self._blanks.items())
        return QuizQuestion(self.name, html(text), feedback, parts, is_cut)

    def _entering(self) -> Blocks:
        numbers = [b for row in self._blanks.values() for b in row if isinstance(b, NumberBlank)]
        return self._say(
            "entering",
            decimals=max((blank.digits for blank in numbers if blank.tolerance), default=0),
            scaled=any(blank.power for blank in numbers),
        )

    def _lines(self, blanks: Sequence[Blank], labels: BoxLabels) -> Blocks:
        lines: Blocks = ()
        advised = set()
        for blank in blanks:
            advice = ""
            if isinstance(blank, TextBlank):
                advice = "; ".join(filter(None, [" or ".join(blank.options), blank.advice]))
            power = blank.power if isinstance(blank, NumberBlank) else 0
            shown = "" if advice in advised else advice
            advised.add(advice)
            label = labels.before_box(blank.label)
            lines += self._say("blank", label=label, gap=GAP, power=power, advice=shown)
        return lines

    def _feedback(self, html: Html) -> tuple[str, bool]:
        """The worked solutions. Over a limit, they lose their styles, then the longest working.

        A later part may point to the working of an earlier one, but keeps its answer either way.
        """
        solutions = {index: self._pages.solutions[index] for index in self._shown}
        limit = self._site.longest_feedback

        def written(index: int, blocks: Blocks) -> str:
            return html((PartBlock(f"({letters_of(self._shown[index])})", "", blocks),))

        texts = {index: written(index, blocks) for index, blocks in solutions.items()}
        text = "\n".join(texts.values())
        if not limit or len(text.encode()) <= limit:
            return text, False
        by_length = sorted(texts, key=lambda index: -len(texts[index]))
        briefer = [
            *((n, tuple(b for b in solutions[n] if isinstance(b, Boxed))) for n in by_length),
            *((n, ()) for n in by_length),
        ]
        is_cut = False
        while len((text := unstyled("\n".join(texts.values()))).encode()) > limit and briefer:
            index, answer = briefer.pop(0)
            texts[index], is_cut = written(index, answer + self._say("no_working")), True
        return (text if len(text.encode()) <= limit else ""), is_cut

    def _say(self, macro: str, **facts: object) -> Blocks:
        return self._pages.narrator.wording.step(step(f"answers.{macro}", **facts))


def unstyled(html: str) -> str:
    return _STYLE.sub(r"\1", html).replace("<table", '<table cellpadding="5"')


def letters_of(part: KeyPart) -> str:
    return part.label.lstrip("0123456789")
