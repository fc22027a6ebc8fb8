"""The mistakes that are made with Naive Bayes, and the scores that they give."""

from collections.abc import Iterator, Mapping, Sequence

from derive.exact.values import Exact
from derive.families.naive_bayes.features import ScoreFactor, product_of
from derive.families.naive_bayes.model import NaiveBayes
from derive.mistakes.mistake import Mistake
from derive.mistakes.of_tables import SMOOTHED_NUMERATOR_ONLY, Miscount
from derive.mistakes.summing import MISSING_PRIOR
from derive.models.tallies import Tally
from derive.records import replace


class OtherClassCount(Miscount):
    def tally(self, right: Tally, other: Tally) -> Tally:
        return replace(right, total=other.total)


class WrongVocabularySize(Miscount):
    def tally(self, right: Tally, other: Tally) -> Tally:
        return replace(right, extra_total=right.extra_total + right.extra)


OTHER_CLASS_COUNT = OtherClassCount(
    "other-class-count", "other class count", "divides by another class's count"
)
WRONG_VOCABULARY_SIZE = WrongVocabularySize(
    "wrong-vocabulary-size", "vocabulary", "smooths with the wrong number of values or words"
)
MISTAKES = (OTHER_CLASS_COUNT, WRONG_VOCABULARY_SIZE)


def miscounted(
    model: NaiveBayes, terms: Mapping[str, Sequence[ScoreFactor]]
) -> Iterator[tuple[Mistake, dict[str, Exact]]]:
    """The product of each class's terms, under each mistake that changes one of the terms."""
    others = dict(zip(terms, [*list(terms.values())[1:], *terms.values()], strict=False))
    for mistake in (OTHER_CLASS_COUNT, SMOOTHED_NUMERATOR_ONLY, WRONG_VOCABULARY_SIZE):
        wrong = {
            label: [
                _miscounted(term, other, mistake) if term.outcome.variable != model.target else term
                for term, other in zip(own, others[label], strict=True)
            ]
            for label, own in terms.items()
        }
        if any(wrong[label] != list(own) for label, own in terms.items()):
            yield mistake, {label: product_of(own) for label, own in wrong.items()}


def _miscounted(term: ScoreFactor, other: ScoreFactor, mistake: Miscount) -> ScoreFactor:
    if not (isinstance(term.origin, Tally) and isinstance(other.origin, Tally)):
        return term
    tally = mistake.tally(term.origin, other.origin)
    return replace(term, origin=tally) if tally.total or tally.smoothed else term


def wrong_scores(
    model: NaiveBayes, terms: Mapping[str, Sequence[ScoreFactor]]
) -> Iterator[tuple[Mistake, dict[str, Exact]]]:
    """The same for scores, whose first term is the prior."""
    yield from miscounted(model, terms)
    if len({own[0].value for own in terms.values()}) > 1:
        yield MISSING_PRIOR, {label: product_of(own[1:]) for label, own in terms.items()}
