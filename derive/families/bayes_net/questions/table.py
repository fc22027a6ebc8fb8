"""table(M): write a variable's table, which the paper gives only in words or as data."""

from derive.errors import InputError
from derive.exact.events import Variable, as_events, assignments
from derive.families.bayes_net.questions.estimates import estimates
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.posteriors import MOST_RESULTS_SHOWN
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen


@answers("table(A)", Network, suits=lambda n: not all(t.blank for t in n.tables.values()))
def table(network: Network, question: Question, options: Options) -> Derivation:
    variable = owner_of_table(network, question)
    if network.counts and variable in network.counts.families:
        return replace(estimates(network, question, options), hides=variable.name)
    return written(network.tables[variable])


def owner_of_table(model: Model, question: Question) -> Variable:
    if len(question.items) != 1 or question.items[0].values or question.given:
        raise misshapen(model, question)
    return model.variable(question.items[0].name)


def written(own: ProbabilityTable) -> Derivation:
    variable = own.variable
    if own.blank:
        raise InputError(f"the model leaves out the table of {variable.name}, so give it a 'p'.")
    if len(own.rows) > MOST_RESULTS_SHOWN:
        raise InputError(f"a table to be written may have {MOST_RESULTS_SHOWN} rows at most.")
    rows = {
        own.row_name(key): dict(zip(variable.states, row, strict=True))
        for key, row in own.rows.items()
    }
    result = step(
        "bayes_net/table.written",
        variable=variable,
        parents=own.parents,
        terms=[own.term({variable: state}) for state in variable.states],
        rows=[
            [*as_events(at), *(own.entry(at | {variable: state}) for state in variable.states)]
            for at in assignments(own.parents)
        ],
        answer=rows,
    )
    ask = step("bayes_net/table.ask", term=own.term())
    return Derivation(ask, "table", (result,), labels=own.row_labels, hides=variable.name)
