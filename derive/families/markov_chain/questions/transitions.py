"""Write the transition matrix or another of the tables, or draw the diagram."""

from derive.errors import InputError, suggestion
from derive.exact.events import Event
from derive.exact.expressions import Prob
from derive.families.markov_chain.communicating_classes import refuse_if_large
from derive.families.markov_chain.mistakes import TRANSPOSED_MATRIX
from derive.families.markov_chain.ngrams import WordChain
from derive.families.markov_chain.questions.arguments import CHAINS, lone_argument
from derive.families.markov_chain.questions.powers import ROWS, matrix_facts, nth_power
from derive.mistakes.mistake import WrongAnswer
from derive.models.sequences.chain import Chain, dense
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers

MOST_STATES_DRAWN = 12


def _gives_a_table(chain: Chain) -> bool:
    grids = () if isinstance(chain, WordChain) else chain.grids()
    return any(not chain.blanks.cover(grid.values) for grid in grids)


@answers("matrix", *CHAINS, gives_away={"tables": "other-tables"})
def matrix(chain: Chain, question: Question, options: Options) -> Derivation:
    refuse_if_large(chain)
    table = nth_power(chain, 1)
    turned = {a: {b: table[b][a] for b in table} for a in table}
    facts = matrix_facts(chain, table)
    return Derivation(
        step("markov_chain/transitions.ask_matrix", states=facts["states"]),
        "table",
        (step("markov_chain/transitions.matrix", **facts, answer=table),),
        (ROWS,),
        lambda: [WrongAnswer(TRANSPOSED_MATRIX, turned)] * (turned != table),
    )


@answers("diagram", *CHAINS, gives_away={"diagram": ""})
def diagram(chain: Chain, question: Question, options: Options) -> Derivation:
    if len(chain.states) > MOST_STATES_DRAWN:
        raise InputError(f"a diagram may have {MOST_STATES_DRAWN} states. Ask for the matrix.")
    written = matrix(chain, question, options)
    drawn = step(
        "markov_chain/transitions.diagram",
        states=chain.states,
        edges=chain.edges(),
        answer=written.answer,
    )
    ask = step("markov_chain/transitions.ask_diagram")
    return Derivation(ask, "diagram", (drawn,), wrong_answers=written.wrong_answers)


@answers("table(transition)", *CHAINS, suits=_gives_a_table)
def table(chain: Chain, question: Question, options: Options) -> Derivation:
    """From a story. Unlike `matrix`, it takes the diagram off the paper too."""
    name = lone_argument(chain, question)
    if isinstance(chain, WordChain):
        raise InputError("a word chain's table is counted from its text. Ask estimates.")
    refuse_if_large(chain)
    grids = {grid.name: grid for grid in chain.grids() if not chain.blanks.cover(grid.values)}
    if name not in grids:
        raise InputError(f"the model gives no table '{name}'.{suggestion(name, grids)}")
    if name == "transition":
        return replace(matrix(chain, question, options), hides=name)
    grid, first = grids[name], chain.state_at(chain.start)
    rows = {
        state: dict(zip(grid.headings, dense(grid.headings, row), strict=True))
        for state, row in grid.table.items()
    }
    facts = {"columns": grid.columns, "rows": grid.rows}
    if name == "emission":
        return Derivation(
            step("markov_chain/transitions.ask_emission"),
            "table",
            (step("markov_chain/transitions.emission", **facts, answer=rows),),
            hides=name,
        )
    return Derivation(
        step("markov_chain/transitions.ask_initial", term=grid.term),
        "numbers",
        (step("markov_chain/transitions.initial", **facts, answer=rows[""]),),
        labels=lambda: {state: Prob((Event(first, state),)) for state in chain.states},
        hides=name,
    )
