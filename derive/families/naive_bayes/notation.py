"""What hand work on a classifier may refer to: words, scores, moments and counts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial

import sympy

from derive.answers.answer_values import exact_values
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, Word
from derive.exact.values import ONE, Exact, exact_sum, is_zero
from derive.families.naive_bayes.features import Gaussian, TextFeature
from derive.families.naive_bayes.log_odds import Coordinate, Namer
from derive.families.naive_bayes.model import NaiveBayes
from derive.models.networks.network import network_for
from derive.models.tallies import Tally
from derive.records import replace
from derive.solvers.meanings import CountAxis, Fact, FamilyNotation, Meaning, Sought, Support, Use
from derive.solvers.questions import Question

_MOST_WORDS_AS_SYMBOLS = 200


class ClassifierNotation(FamilyNotation[NaiveBayes]):
    def meanings(self, use: Use) -> Iterator[Meaning]:
        name = use.name.removeprefix("hat ")
        if self.given:
            yield from self._scores(name.lower())
        for feature in self.model.features.values():
            if isinstance(feature, Gaussian):
                yield from self._moments(use, feature)
            elif isinstance(feature, TextFeature) and name in (
                "|V|",
                "|Vocabulary|",
                "|vocabulary|",
            ):
                yield self._vocabulary_size(feature)
        if name.lower() in ("count", "n", "c") and use.arguments and self.model.training:
            count = Meaning("count", "a count in the training data", self._count)
            yield count.spelt(name.lower(), likely="count n c")
        prior = self._by_class("prior", "the prior of a class", lambda c: self.model.score({}, c))
        yield prior.spelt(name, likely="pi prior Prior phi")

    def observed_in(self, question: Question) -> tuple[Event, ...]:
        """The features, on whichever side of the bar."""
        return tuple(e for e in self.events_in(question) if e.variable != self.model.target)

    def _count(self, use: Use) -> Exact:
        """`count(free, spam)` or `count(free | spam)`. With a text, `count(spam)` is its words."""
        model, slots = self.model, (*use.arguments, *use.given)
        facts = [slot for slot in slots if isinstance(slot, Word | Event)]
        labels = [f.state for f in facts if isinstance(f, Event) and f.variable == model.target]
        others = [fact for fact in facts if fact.variable != model.target]
        if len(facts) < len(slots) or len(labels) != 1 or others[1:] or not (label := labels[0]):
            raise InputError("a count needs one class, and one value or word at most.")
        texts = [feature for feature in model.features.values() if isinstance(feature, TextFeature)]
        match others:
            case [Word(_, word, absent)] if texts:
                origin = texts[0].word_term(word, label, absent).origin
            case [Event(variable, str(state))] if variable.states:
                origin = model.features[variable].terms(state, label)[0].origin
            case [] if texts and not texts[0].bernoulli:
                origin = texts[0].word_term(texts[0].vocabulary[0], label).origin
                origin = Tally(origin.total, 0) if isinstance(origin, Tally) else origin
            case _:
                origin = model.prior.terms(label, label)[0].origin
        if not isinstance(origin, Tally):
            raise InputError("this is given, and not counted.")
        return sympy.Integer(origin.count)

    def _by_class(self, name: str, description: str, value: Callable[[str], Exact]) -> Meaning:
        return Meaning(name, description, value, (self.model.target,))

    def _scores(self, name: str) -> Iterator[Meaning]:
        model = self.model
        known = {e.variable: e.state for e in self.given if e.state and e.variable != model.target}

        def posterior(label: str) -> Exact:
            if is_zero(total := model.probability(known)):
                raise InputError("every class has the score 0.")
            return model.score(known, label) / total

        for meaning, spellings in (
            (("score", "the prior times the likelihood", lambda c: model.score(known, c)), "s v"),
            (("posterior", "the posterior of a class", posterior), ""),
            (("likelihood", "the likelihood", lambda c: model.likelihood(known, c)), "l"),
        ):
            usual = "score" if self.asks == "scores" and meaning[0] == "score" else ""
            yield self._by_class(*meaning).spelt(name, usual, f"{meaning[0]} {spellings}")

    def _moments(self, use: Use, feature: Gaussian) -> Iterator[Meaning]:
        """The name may leave out its feature, and may carry the square: `σ²_a`, `Var(x | a)`."""
        name, own, variances = (
            use.name.removeprefix("hat "),
            feature.variable.name,
            feature.variances,
        )
        target, features = self.model.target, Variable("feature", (own,))
        is_squared = use.above == "2" and name in ("sigma", "s")
        name, above = "var" if is_squared else name, [CountAxis.STEPS] * is_squared
        for moment, value, usual, likely in (
            ("mean", feature.means.__getitem__, "mu mean", "m"),
            ("variance", variances.__getitem__, "var Var variance", "v"),
            ("deviation", lambda label: sympy.sqrt(variances[label]), "sigma sd std", "s"),
        ):
            for axes in ((target,), (features, target), (target, features)) * (
                name in f"{usual} {likely}".split()
            ):
                at_class = partial(_picked, value, len(above) + axes.index(target))
                description = f"the {moment} of {own}"
                meaning = Meaning(f"{moment}-{own}", description, at_class, (*above, *axes))
                if len(axes) == len((*use.index, *use.arguments, *use.given)):
                    yield replace(meaning, is_reused=True).spelt(name, usual, likely)

    @staticmethod
    def _vocabulary_size(feature: TextFeature) -> Meaning:
        size = sympy.Integer(len(feature.vocabulary))
        return Meaning("vocabulary", "the size of the vocabulary", lambda: size, (), Support.USUAL)

    @property
    def target(self) -> Variable:
        return self.model.target

    @property
    def is_estimated(self) -> bool:
        return True

    def find_word(self, text: str, absent: bool = False) -> Word | None:
        return self.model.find_word(text, absent)

    def joint(self, known: Assignment, others: Sequence[Fact]) -> Exact:
        model = self.model
        if not others:
            return model.probability(known)
        terms = (
            model.score(known, label) * sympy.Mul(*(self._given(fact, label) for fact in others))
            for label in model.labels_in(known)
        )
        return exact_sum(terms)

    def _given(self, fact: Fact, label: str) -> Exact:
        """A word, or a measurement or text in the symbols of its coordinates, given the class."""
        model = self.model
        if isinstance(fact, Word):
            return model.word_probability(fact, label)
        feature, own = model.features[fact.variable], self._coordinates.get(fact.variable)
        if not own:
            raise InputError(f'say which text is meant, as in {fact.variable.name}="…".')
        if isinstance(feature, Gaussian):
            return feature.density(own[0].symbol, label).value
        chances = [
            (c, model.word_probability(c.subject, label))
            for c in own
            if isinstance(c.subject, Word)
        ]
        factors = (
            p**c.symbol * ((1 - p) ** (1 - c.symbol) if c.meaning == "indicator" else ONE)
            for c, p in chances
        )
        return sympy.Mul(*factors)

    @cached_property
    def _coordinates(self) -> Mapping[Variable, list[Coordinate]]:
        return Namer(self.model).coordinates(
            feature
            for feature in self.model.features.values()
            if not isinstance(feature, TextFeature)
            or len(feature.vocabulary) <= _MOST_WORDS_AS_SYMBOLS
        )

    @cached_property
    def feature_symbols(self) -> Mapping[Exact, Variable | Event | Word]:
        return {c.symbol: c.subject for own in self._coordinates.values() for c in own}

    @cached_property
    def symbols(self) -> frozenset[Exact]:
        return self.model.symbols

    @cached_property
    def _gaussians(self) -> list[Gaussian]:
        return [f for f in self.model.features.values() if isinstance(f, Gaussian)]

    @cached_property
    def entries(self) -> frozenset[Exact]:
        network = network_for(self.model, ())
        means = [mean for feature in self._gaussians for mean in feature.means.values()]
        values = [*(network.probabilities() if network else ()), *means]
        return super().entries | {value for value in values if value.is_Rational}

    def side_results(self) -> Iterable[Exact]:
        return [sympy.sqrt(v) for feature in self._gaussians for v in feature.variances.values()]

    def sought(self) -> Sequence[Sought] | None:
        if self.asks not in ("boundary", "threshold") or not self.task.derivation:
            return None
        values = list(exact_values(self.task.derivation.answer))
        if self.asks == "boundary":
            return [Sought(value, list(self.feature_symbols)) for value in values]
        named = {item.name for item in self.question.given} if self.question else set()
        measurements = [
            symbol
            for symbol, subject in self.feature_symbols.items()
            if isinstance(subject, Variable) and subject.name not in named
        ]
        return self.solved_for(measurements or sorted(self.symbols, key=str), values)


def _picked(value: Callable[[str], Exact], place: int, *at: str) -> Exact:
    return value(at[place])


NOTATION = ClassifierNotation
