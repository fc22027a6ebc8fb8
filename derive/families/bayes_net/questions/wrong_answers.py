"""What the mistakes make of P(targets | evidence) in a network: their rewrites, worked out."""

from collections.abc import Iterator
from functools import cache

import sympy

from derive.exact.evaluation import evaluate
from derive.exact.events import Assignment, Event, Variable
from derive.exact.expressions import Node, Prob, mul, summed
from derive.exact.values import ONE, Exact, exact_sum, is_zero, tidy
from derive.families.bayes_net.questions.joints import MOST_FACTORS_SHOWN, Joint
from derive.mistakes.catalogue import rewrites_of
from derive.mistakes.formula_edits import events_of, states_in, subject_of, terms_of
from derive.mistakes.mistake import Rewrite, WrongAnswer
from derive.mistakes.situation import Move, Situation
from derive.models.elimination import marginal
from derive.models.factors import Factor
from derive.models.networks.network import Network
from derive.models.networks.separation import reachable
from derive.solvers.posteriors import (
    MOST_RESULTS_SHOWN,
    by_case,
    is_short,
    shaped,
    wrong_normalisings,
)
from derive.solvers.queries import Query


def wrong_probabilities(network: Network, query: Query) -> Iterator[WrongAnswer]:
    if query.evidence:
        joint = Joint(network, query.variables, query.observed)
    else:
        joint = Joint(network, query.free, query.fixed)
    if len(joint.relevant) > MOST_FACTORS_SHOWN or len(joint.free) > 3:
        return  # nobody works this by hand
    right = marginal(joint.factors(), joint.free)
    if len(right.cells) > MOST_RESULTS_SHOWN or not all(map(is_short, right.values())):
        return
    yield from _wrong_sums(joint, query)
    yield from wrong_normalisings(network, query, by_case(joint.free, right.values()))
    if query.evidence or not query.free:
        yield from _other_probabilities(network, query)
    if not (query.evidence or query.free or joint.hidden):
        yield from _wrong_entries(joint)


def _wrong_sums(joint: Joint, query: Query) -> Iterator[WrongAnswer]:
    """A hidden variable that matters, without its factor or fixed at its true state."""
    network, targets, observed = joint.network, set(query.variables), set(query.observed)
    reached = reachable(network.graph.pred, targets, observed)
    matters = [hidden for hidden in joint.hidden if hidden in reached]
    formula = summed(joint.hidden, mul(joint.terms({}, joint.hidden)))
    for move in (Move.MULTIPLYING, Move.SUMMING) if matters else ():
        for rewrite in rewrites_of(formula, Situation(network, query.posterior(), move)):
            needed = rewrite.needed
            hidden = subject_of(needed) if isinstance(needed, Prob) else needed
            assert isinstance(hidden, Variable)
            if hidden in matters and rewrite.used in (None, Event(hidden, hidden.true_state)):
                yield from _carried_to_the_end(rewrite, joint, query)


def _carried_to_the_end(rewrite: Rewrite, joint: Joint, query: Query) -> Iterator[WrongAnswer]:
    """The answer that follows from a wrong sum of products, if all else is done well."""
    terms = terms_of(rewrite.written)
    factors = [joint.network.factor(subject_of(term)).restrict(states_in(term)) for term in terms]
    if all(any(variable in factor.scope for factor in factors) for variable in joint.free):
        wrong = marginal(factors, joint.free)
        total = exact_sum(wrong.values()) if query.evidence else ONE
        if not is_zero(total):
            answer = shaped(query, lambda case: tidy(wrong.value(case) / total))
            yield WrongAnswer(rewrite.mistake, answer)


def _other_probabilities(network: Network, query: Query) -> Iterator[WrongAnswer]:
    """The question taken for another one, such as P(evidence | targets)."""

    @cache
    def joint(term: Prob) -> Factor:
        known = states_in(term)
        return network.joint([v for v in events_of(term) if v not in known], known)

    def value(formula: Node, case: Assignment) -> Exact:
        def probability(term: Node) -> Exact:
            assert isinstance(term, Prob)
            total = joint(Prob(term.given)).value(case) if term.given else ONE
            both = joint(Prob(term.events + term.given)).value(case)
            return sympy.nan if is_zero(total) else both / total

        return tidy(evaluate(formula, probability))

    asked = query.posterior()
    for rewrite in rewrites_of(asked, Situation(network, asked, Move.ASKING)):
        values = {query.key(case): value(rewrite.written, case) for case in query.cases()}
        if sympy.nan not in values.values():
            yield WrongAnswer(rewrite.mistake, values if query.free else values[""])


def _wrong_entries(joint: Joint) -> Iterator[WrongAnswer]:
    """One entry of the joint, with a table read at the other state of a variable that has two."""
    network = joint.network

    def entry(term: Node) -> Exact:
        assert isinstance(term, Prob)
        return network.tables[subject_of(term)].entry(states_in(term)).exact

    for rewrite in rewrites_of(mul(joint.terms({})), Situation(network, move=Move.LOOKING_UP)):
        assert isinstance(rewrite.used, Prob)
        ((variable, state),) = states_in(rewrite.used).items() - joint.known.items()
        # People copy the entry that a table lists, the true state's; they seldom go the other way.
        is_likely = variable != subject_of(rewrite.used) or state == variable.true_state
        if len(variable.states) == 2 and is_likely:
            yield WrongAnswer(rewrite.mistake, tidy(evaluate(rewrite.written, entry)))
