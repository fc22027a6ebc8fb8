"""Expected utility, and the best action."""

from collections.abc import Iterator, Sequence
from functools import partial

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.events import Assignment, as_events
from derive.exact.values import Exact
from derive.families.decision_network.decision_tree import (
    DecisionNode,
    Tree,
    decision_tree,
)
from derive.families.decision_network.model import DecisionNetwork
from derive.families.decision_network.questions.arguments import (
    known_in,
    next_choice,
    open_tree,
    require_decisions,
)
from derive.families.decision_network.questions.follow_through import own_best, own_meu, own_value
from derive.families.decision_network.questions.joint_rollback import easiest_working
from derive.families.decision_network.questions.rollback import (
    best_events,
    eu_name,
    idea_step,
    recalled,
)
from derive.families.decision_network.questions.wrong_answers import wrong_values
from derive.mistakes.mistake import WrongAnswer
from derive.records import replace
from derive.solvers.derivation import Derivation, SolvedPart, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.posteriors import ByCase, answer_kind, overlaps, shaped
from derive.solvers.queries import Query, read_query
from derive.solvers.questions import Item, Question
from derive.solvers.registry import Options, answers, misshapen

MOST_ACTIONS = 64


@answers("eu(D=take | F=rainy)", DecisionNetwork, events=True, worked_in_steps=True)
def expected_utility(model: DecisionNetwork, question: Question, options: Options) -> Derivation:
    """`eu(D)`, with no action named, gives the expected utility of each action."""
    query = read_query(model, question)
    if overlaps(query):
        raise misshapen(model, question)
    require_decisions(model, query.variables)
    if len(query.cases()) > MOST_ACTIONS:
        raise InputError(f"eu(…) takes {MOST_ACTIONS} combinations of actions at most.")
    known = query.observed
    trees = {tuple(c.values()): decision_tree(model, {**known, **c}) for c in query.cases()}
    working = easiest_working(model, [*trees.values()])
    lines = [
        working.line(eu_name(case, known), tree, formula=not index)
        for index, (case, tree) in enumerate(zip(query.cases(), trees.values(), strict=True))
    ]
    others = [d for d in model.decisions if d not in known and d not in query.variables]
    steps = (
        step("decision_network/acting.idea", later=bool(others)),
        *working.below([*trees.values()]),
        *working.beliefs(list(trees.values())),
        step(
            "decision_network/acting.values",
            lines=lines,
            answer=_shaped(query, {case: tree.value for case, tree in trees.items()}),
        ),
    )
    ask = step(
        "decision_network/acting.ask_eu",
        actions=query.targets,
        given=query.evidence,
        free=query.free,
    )
    conventions = (step("decision_network/acting.others", decisions=others),) if others else ()

    def wrong_answers() -> Iterator[WrongAnswer]:
        wrong = {case: wrong_values(model, tree) for case, tree in trees.items()}
        for mistake in next(iter(wrong.values())):
            values = {case: each.get(mistake) for case, each in wrong.items()}
            if None not in values.values():
                yield WrongAnswer(mistake, _shaped(query, values))

    def follows(earlier: EarlierAnswers) -> Answer:
        def value(case: Assignment) -> Exact:
            tree = trees[tuple(case.values())]
            return earlier.value(eu_name(case, known), tree.value, own_value(tree, earlier))

        return shaped(query, value)

    return Derivation(
        ask,
        answer_kind(query),
        steps,
        conventions,
        wrong_answers,
        follows=follows,
        labels=lambda: {query.key(case): eu_name(case, known) for case in query.cases()},
    )


@answers("meu(| F=rainy)", DecisionNetwork, events=True, worked_in_steps=True)
def maximum_expected_utility(
    model: DecisionNetwork, question: Question, options: Options
) -> Derivation:
    known = known_in(model, question, anywhere=True)
    tree = open_tree(model, known)
    working = easiest_working(model, [tree])
    steps = [idea_step(tree), *working.below([tree]), *working.beliefs([tree])]
    last = step(
        "decision_network/acting.meu",
        line=working.best(tree),
        best=best_events(tree) if isinstance(tree, DecisionNode) else (),
        answer=tree.value,
    )
    ask = step("decision_network/acting.ask_meu", given=as_events(known))

    def wrong_answers() -> Iterator[WrongAnswer]:
        return (WrongAnswer(*each) for each in wrong_values(model, tree).items())

    return Derivation(
        ask,
        "number",
        (*steps, last),
        (),
        wrong_answers,
        shortcut=partial(_compared, tree, last),
        follows=partial(own_meu, tree),
    )


@answers("action(D | F=rainy)", DecisionNetwork, events=True)
def action(model: DecisionNetwork, question: Question, options: Options) -> Derivation:
    """With no decision named, the question is about the first one that is still open."""
    if any(item.values for item in question.items):
        raise misshapen(model, question)
    choice = next_choice(model, question)
    steps = (
        idea_step(choice),
        *easiest_working(model, [choice]).below([choice]),
        step("decision_network/acting.action", best=best_events(choice), answer=list(choice.best)),
    )
    given = as_events(choice.known)
    ask = step("decision_network/acting.ask_action", decision=choice.decision, given=given)
    named = replace(question, groups=((Item(choice.decision.name),),))
    return Derivation(
        ask,
        "choice",
        steps,
        question=str(named),
        shortcut=partial(_compared, choice, steps[-1]),
        follows=partial(own_best, choice),
    )


def _shaped(query: Query, values: ByCase) -> Answer:
    return shaped(query, lambda case: values[tuple(case.values())])


def _compared(tree: Tree, last: Step, earlier: Sequence[SolvedPart]) -> list[Step] | None:
    """Where an earlier part has valued each action, only the comparison is left."""
    if not isinstance(tree, DecisionNode):
        return None
    found = recalled([eu_name({tree.decision: a}, tree.known) for a in tree.options], earlier)
    return [step("decision_network/acting.compare"), found, last] if found else None
