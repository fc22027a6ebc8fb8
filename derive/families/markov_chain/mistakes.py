"""The mistakes that are made with Markov chains, hidden or not."""

from collections.abc import Iterator

from derive.exact.events import Event
from derive.exact.expressions import Frac, Matrix, Node, Prob, Value
from derive.exact.walking import rewritten, swapped
from derive.mistakes.formula_edits import (
    each_term,
    events_in,
    parts_of,
    states_in,
    subject_of,
    terms_of,
)
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.of_terms import INSTEAD, Misreading, MissingFactor
from derive.mistakes.situation import Move, Situation
from derive.models.sequences.chain import Chain
from derive.records import replace

MOST_STEPS = 20  # nobody works more by hand


def transposed(chain: Chain) -> Chain:
    rows = chain.transition
    columns = {b: {a: rows[a][b] for a in chain.states if b in rows[a]} for b in chain.states}
    return replace(chain, transition=columns)


class TransposedMatrix(Misreading):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        match events_in(term.events), events_in(term.given):
            case (Event(after, str(target)),), (Event(before, str(source)),):
                chain = situation.model
                assert isinstance(chain, Chain)
                # A word is no row of the matrix if the chain's contexts have several words.
                are_rows = source != target and {source, target} <= chain.transition.keys()
                if chain.is_state(after) and chain.is_state(before) and are_rows:
                    turned = Prob((Event(after, source),), (Event(before, target),))
                    yield Rewrite(self, turned, term, turned, INSTEAD)

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        """Whoever reads the matrix transposed does so throughout; the checker also tries once."""
        if not situation.is_at(Move.LOOKING_UP):
            return
        chain = situation.model
        assert isinstance(chain, Chain)
        turned = {
            term: each for term in terms_of(formula) for each in self.of_term(term, situation)
        }
        for term, rewrite in turned.items():
            target, source = states_in(term).values()
            if chain.entry(source, target) != chain.entry(target, source):
                written = each_term(formula, lambda t: turned[t].written if t in turned else t)
                yield replace(rewrite, written=written)
                break
        if situation.is_diagnosis:
            yield from super().rewrites(formula, situation)
            written = rewritten(formula, lambda part: _turned_name(part, chain, situation))
            if written != formula:
                yield Rewrite(self, written, formula)


def _turned_name(part: Node, chain: Chain, situation: Situation) -> Node | None:
    """The transition matrix by its name, or one of its entries, the other way round."""
    named = situation.named_value(part)
    if named is None or named.meaning != "transition":
        return None
    if len(named.at) == 2:
        source, target = map(str, named.at)
        return Value(chain.entry(target, source))
    states = chain.states
    return Matrix(tuple(tuple(Value(chain.entry(b, a)) for b in states) for a in states))


class MissingEmission(MissingFactor):
    def leaves_out(self, factor: Prob, situation: Situation) -> bool:
        return isinstance(situation.model, Chain) and not situation.model.is_state(
            subject_of(factor)
        )

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        """A forward or Viterbi value, too, has an emission as its last factor."""
        yield from super().rewrites(formula, situation)
        chain = situation.model
        assert isinstance(chain, Chain)
        for part in parts_of(formula):
            named = situation.named_value(part)
            if named and named.meaning in ("forward", "viterbi") and len(named.at) == 2:
                time, state = int(named.at[0]), str(named.at[1])
                for seen in (e for e in situation.observed if chain.time_of(e.variable) == time):
                    emission = Prob((seen,), (Event(chain.state_at(time), state),))
                    if self.leaves_out(emission, situation):
                        yield self.missing(
                            emission, swapped(formula, [(part, Frac(part, emission))])
                        )


TRANSPOSED_MATRIX = TransposedMatrix(
    "transposed-matrix", "transposed", "reads the transition matrix transposed"
)
OFF_BY_ONE_STEP = Mistake("off-by-one-step", "off by one", "is off by one step")
MISSING_EMISSION = MissingEmission(
    "missing-emission", "missing emission", "leaves out an emission probability"
)
IGNORED_RIVAL = Mistake(
    "ignored-rival", "ever", "counts the runs that reach the other state first, too"
)
SYMMETRY_FOR_BALANCE = Mistake(
    "symmetry-for-balance",
    "symmetry",
    "compares the moves' probabilities without weighting them by the stationary shares",
)
NOT_THE_FIRST_TIME = Mistake(
    "not-the-first-time", "any visit", "counts the runs that were in the state earlier, too"
)
SURE_OF_THE_CLASS = Mistake(
    "sure-of-the-class", "π alone", "leaves out the chance of ending up in the state's class"
)
MISTAKES = (
    TRANSPOSED_MATRIX,
    OFF_BY_ONE_STEP,
    IGNORED_RIVAL,
    SYMMETRY_FOR_BALANCE,
    NOT_THE_FIRST_TIME,
    SURE_OF_THE_CLASS,
)
