"""P(targets | evidence) in a chain or an HMM, by the textbook's steps where it has their shape."""

from collections.abc import Sequence
from functools import partial

from derive.errors import InputError
from derive.exact.events import as_events
from derive.families.hmm.questions.filtering import filtered, filtering_steps
from derive.families.hmm.questions.forward_backward import (
    forward_steps,
    likelihood,
    summed_up,
    swept,
)
from derive.families.hmm.questions.smoothing import (
    divided_by_evidence,
    looking_back_steps,
    pair_steps,
    smoothing_steps,
)
from derive.families.hmm.questions.wrong_answers import wrong_probabilities
from derive.families.markov_chain.questions import general_time  # noqa: F401  # for P(Xn=a)
from derive.families.markov_chain.questions.arguments import CHAINS
from derive.families.markov_chain.questions.paths import (
    MOST_FACTORS_SHOWN,
    needs_lead,
    path_product,
    path_start,
)
from derive.families.markov_chain.questions.timeline import (
    Setting,
    joint_values,
    setting_for,
    with_observations_named,
)
from derive.models.factors import size_of
from derive.models.networks.network import network_for
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import MOST_CASES
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.posteriors import answer_kind, conclusion, is_printable
from derive.solvers.queries import read_query
from derive.solvers.questions import Question
from derive.solvers.registry import INFERENCE_METHODS, Options, answers, question_type

MOST_STEPS_UNROLLED = 50
MOST_STEPS_IN_NAMES = 6

_UNSAID_IN_A_CHAIN = ("bayes_net/probability.prune", "bayes_net/elimination.order")


@answers("P(X2=a | X0=b)", *CHAINS, events=True, methods=INFERENCE_METHODS, worked_in_steps=True)
def probability(chain: Chain, question: Question, options: Options) -> Derivation:
    query = read_query(chain, question)
    if len(query.free) > 1 and size_of(query.free) > MOST_CASES:
        raise InputError(
            f"the answer would have more than {MOST_CASES:,} values, which is the limit. "
            "Give some of the variables a state, or ask for the likeliest with map(…)."
        )
    setting = setting_for(chain, query)
    if options.method or options.order:
        unrolled = _as_network(setting, question, options)
        return replace(unrolled, conventions=setting.conventions())
    if options.is_a_term and not query.evidence:
        setting = replace(setting, plain=True)
    steps = tuple(with_observations_named(setting, [*setting.screening(), *_steps(setting)]))
    # A table over several times is one elimination, where the recursion would run for each entry.
    is_table = setting.plain and len(query.free) > 1 and path_start(setting) is None
    if eliminated := (is_table or _lacks_tables(setting)) and _by_elimination(setting, question):
        *working, last = eliminated
        steps = (*working, last.with_facts(answer=steps[-1].facts["answer"]))
    return Derivation(
        step("posterior.ask", query=setting.query.in_full(), free=query.free),
        answer_kind(query),
        steps,
        setting.conventions(),
        partial(wrong_probabilities, setting),
        labels=query.labels,
    )


def _steps(setting: Setting) -> list[Step]:
    chain, query = setting.chain, setting.query
    target, *others = query.variables
    past_only = chain.time_of(target) >= setting.trellis.last
    first = path_start(setting)
    if first is not None and (others or not needs_lead(setting, first)):
        return _path(setting, first)
    if chain.order == 1 and not others and past_only:
        return filtering_steps(setting, target)
    if chain.order == 1 and not others and chain.is_state(target):
        return looking_back_steps(setting) or smoothing_steps(setting, target)
    if pair := pair_steps(setting):
        return pair
    return _ratio(setting) if setting.later or query.free else _likelihood(setting)


def _path(setting: Setting, first: int) -> list[Step]:
    steps, lead = filtered(setting, first) if needs_lead(setting, first) else ([], None)
    products = {tuple(c.values()): path_product(setting, c, lead) for c in setting.query.cases()}
    longest = max(len(product.factors) for product in products.values())
    short = lead is None or all(map(is_printable, lead.values()))
    return [
        *steps,
        step(
            "markov_chain/probability.path",
            factors=longest,
            observes=not all(map(setting.chain.is_state, setting.query.variables)),
            summarised=longest > MOST_FACTORS_SHOWN,
            stopped=any(len(p.factors) < len(setting.query.targets) for p in products.values()),
        ),
        conclusion(
            setting.query,
            {case: product.value for case, product in products.items()},
            setting.chain.decimal,
            lambda case: products[tuple(case.values())].working() if short else [],
        ),
    ]


def _likelihood(setting: Setting) -> list[Step]:
    query = setting.query
    both = replace(setting, later=query.fixed)
    sweep = swept(both.trellis, both.trellis.forward(both.trellis.last))
    working = summed_up(both, sweep.shown[sweep.last.time]) if sweep.shown else []
    values = {tuple(query.fixed.values()): both.trellis.summed(sweep.last)}
    return [
        *forward_steps(both, sweep),
        step("hmm/recursions.total", total=None),
        conclusion(query, values, setting.chain.decimal, lambda _: working),
    ]


def _ratio(setting: Setting) -> list[Step]:
    """Any other question: the joint of targets and evidence, over that of the evidence."""
    chain, query = setting.chain, setting.query
    both = replace(setting, later={**setting.later, **query.fixed}, plain=True)
    joints = joint_values(both.trellis, query)
    steps = [step("markov_chain/probability.cases", free=query.free)]
    if not query.free:
        steps = likelihood(both, spelt=False)[0]
    if not setting.later:
        return [*steps, conclusion(query, joints, chain.decimal)]
    below, total = likelihood(setting)
    return [
        step("posterior.denominator", evidence=setting.prob(as_events(setting.later))),
        *below,
        step(
            "posterior.numerator", joint=setting.prob([*query.targets, *as_events(setting.later)])
        ),
        *steps,
        divided_by_evidence(
            setting, joints, total, all(map(is_printable, (total, *joints.values())))
        ),
    ]


def _lacks_tables(setting: Setting) -> bool:
    """Whether the work is best done in the factors' names."""
    chain, query = setting.chain, setting.query
    times = [chain.time_of(variable) for variable in (*query.variables, *query.observed)]
    is_short_run = max(times) - chain.start <= MOST_STEPS_IN_NAMES
    return not setting.origin and is_short_run and chain.blanks.cover(chain.probabilities())


def _by_elimination(setting: Setting, question: Question) -> Sequence[Step] | None:
    try:
        steps = _as_network(setting, question, Options("elimination")).steps
    except InputError:  # too large for a network's limits, though not for a chain's
        return None
    return [each for each in steps if each.rule not in _UNSAID_IN_A_CHAIN]


def _as_network(setting: Setting, question: Question, options: Options) -> Derivation:
    """The methods are those of networks, so they run on the unrolled graph."""
    chain, query = setting.chain, setting.query
    variables = [*query.variables, *query.observed]
    short = max(map(chain.time_of, variables)) - chain.start <= MOST_STEPS_UNROLLED
    network = network_for(chain, variables) if short and chain.initial is not None else None
    if network is None:
        raise InputError(
            "a method or an order works on the unrolled network, which needs tables with an "
            f"initial distribution and {MOST_STEPS_UNROLLED} steps at most. Leave them out."
        )
    return question_type(network, question).solver(network, question, options)
