"""From tokens to the expression tree, with the probabilities, names and sums of hand work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

import sympy

from derive.checker.limits import MOST_OPERATIONS, LimitError
from derive.checker.names.interpretation import Candidate, Name
from derive.checker.nodes import TRANSPOSED, Best, Listed, events_of
from derive.checker.parsing.events import EventReader
from derive.checker.parsing.indices import MATRICES, IndexReader
from derive.checker.parsing.likelihoods import likelihood_term
from derive.checker.parsing.lists import (
    labelled_values,
    states_named,
    with_separators,
    without_stray_stops,
)
from derive.checker.parsing.terms import WorkTerms
from derive.checker.parsing.vocabulary import FUNCTIONS, Binding, Scope, Vocabulary
from derive.checker.reading import ROW_AND_COLUMN
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.events import Variable
from derive.exact.expressions import Node
from derive.records import replace
from derive.solvers.meanings import Support
from derive.typed_math import codes
from derive.typed_math.functions import applied
from derive.typed_math.grammar import ArithmeticParser, Surroundings, children, cut, deeper
from derive.typed_math.symbols import plain, spelling
from derive.typed_math.terminals import Terminal
from derive.typed_math.tokens import Token, nested, tokens_in

_DENSITIES = ("f", "pdf", "density")
_LOGARITHMS = [
    Candidate("e", "the natural logarithm", Support.USUAL, "e"),
    Candidate("10", "the logarithm to base 10", Support.USUAL, "10", 0.5),
    Candidate("2", "the logarithm to base 2", Support.USUAL, "2", 0.5),
]
_ESTIMATOR = re.compile(r"(?i)lambda|theta|ml|mle|map|lap(lace)?\w?|nb|smooth(ed)?|add1")


class Parser(ArithmeticParser):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.names = vocabulary
        self.events = EventReader(vocabulary)
        self._indices = IndexReader(vocabulary, self.events)
        self._built = 0

    def parse(self, tokens: Sequence[Token]) -> Node:
        self._built = 0
        return super().parse(tokens)

    def _terms(self, tokens: Sequence[Token]) -> list[Terminal]:
        return list(self._terms_with_base(WorkTerms(tokens, self.names)))

    def _atom(self, term: Terminal, context: Surroundings) -> Node:
        self._built += 1
        if self._built > MOST_OPERATIONS // 10:
            raise LimitError("written out, this expression has too many terms.")
        # An error about a name keeps its class, which says whether the step can be let pass.
        return self._name(term, context) if term.form == "name" else super()._atom(term, context)

    def _group(self, group: Token, context: Surroundings) -> Node:
        group = without_stray_stops(group)
        if values := labelled_values(group):
            items = [self._expression(value, context) for value in values.values()]
            return self._labelled(list(values), items, context.scope)
        return super()._group(with_separators(group), context)

    def _labelled(self, labels: Sequence[str], items: Sequence[Node], scope: Scope) -> Node:
        """In declared order. Labels that are states alone, such as `true`, leave the axis open."""

        def ordered(states: Sequence[str], axis: Variable) -> tuple[Node, ...]:
            return tuple(items[states.index(state)] for state in axis.states)

        if process := self.names.process:
            named = [self.names.chain_state(label) or label for label in labels]
            if states := states_named(named, chain := Variable("", process.states)):
                return tree.Vector(ordered(states, chain))
        for variable in self.names.model.variables:
            if states := states_named(labels, variable):
                return tree.Vector(ordered(states, variable))
        explicit = [label for label in labels if label.lower() not in ("otherwise", "else")]
        events = [
            e for text in explicit for e in events_of(self.events.outcomes(text, scope, set()))
        ]
        if len(events) == len(explicit) and len(axes := {e.variable for e in events}) == 1:
            axis = axes.pop()
            named = [*(e.state or axis.true_state for e in events), *labels[len(explicit) :]]
            if states := states_named(named, axis):
                return Listed(ordered(states, axis), axis)
        raise InputError("its labels are not the states of one variable.")

    def _cell(self, content: str, scope: Scope) -> Node:
        """A cell under a plain heading: a quantity such as `weight`, or else a probability."""
        row, column, table = (part.strip() for part in content.split(ROW_AND_COLUMN))
        labels = [plain(label.rpartition("=")[2]).strip() for label in row.split(",")]
        for arguments in (row, ", ".join(labels), labels[0]):
            with suppress(InputError):
                named = self._indices.named(spelling(column).lower(), "", arguments, scope)
                if len(named.name) > 1 and self.names.has_usual_meaning(named):
                    return named
        if self.names.process is None:
            return self.events.cell(row, column, f"the table on line {table}", scope)
        return self._indices.named(
            f"the table on line {table}", "", f"{labels[0]}, {column}", scope
        )

    def _entry(self, of: Node, term: Terminal, context: Surroundings) -> Node:
        shown = f"({codes.shown(term.token.content)})"
        return self._indices.entry(of, shown, term.below, context.scope)

    def _power(self, base: Node, exponent: Node) -> Node:
        if base == tree.Named("e") and "e" not in self.names.author.scalars:
            return tree.Call("exp", (exponent,))
        labels: dict[Node, str] = {tree.Value(sympy.oo): "∞", tree.Named("pi"): "pi"}
        if exponent in labels and isinstance(base, tree.Named):  # a limit, or under a policy
            return replace(base, name=f"{base.name}^{labels[exponent]}")
        is_transposed = exponent in (tree.Named("T"), tree.Named("⊤"))
        return tree.Power(base, TRANSPOSED if is_transposed else exponent)

    def _large(self, parsed: object, context: Surroundings) -> Node:
        place, body = children(parsed)
        term = context.term(place)
        if self.names.notation.state_letters and term.name in ("sum", "prod"):
            return self._series(term, body, context)
        rest = context.terms[int(str(place)) + 1 :]
        text = " ".join(t.token.source + "".join(group.source for group in t.groups) for t in rest)
        scripts = " ".join(later.below for later in rest)  # a bare Σ sums over the i of π_i
        above = term.above.content if term.above else ""
        below = term.below or "".join(re.findall(r"(?<![A-Za-z])[ijk](?![A-Za-z])", scripts)[:1])
        features = self._indices.features(term.below) if term.name == "prod" else None
        indices = (
            [features] if features else self._indices.bindings(below, above, text, context.scope)
        )
        if term.name == "argmax" and len(indices) == 1:
            indices = [_as_ranging(indices[0])]
        if term.name in ("prod", "min"):
            indices = [list(_written_out(choices)) for choices in indices]
        ranging = tuple(v for choices in indices if (v := next(iter(choices[0].values())).ranging))
        nodes: list[Node] = []
        for chosen in product(*indices):
            scope = {**context.scope, **{k: v for part in chosen for k, v in part.items()}}
            node = self._signed(body, deeper(context, context.terms, scope))
            if term.name == "argmax" and len(ranging) == len(indices):
                return Best("max", ranging, node)
            operator = "sum" if term.name == "sum" else "max"
            nodes.append(tree.Over(operator, ranging, node) if ranging else node)  # type: ignore[arg-type]
        if term.name in ("sum", "prod"):
            return (tree.add if term.name == "sum" else tree.mul)(nodes)
        return nodes[0] if len(nodes) == 1 else applied(term.name, "", nodes)

    def _series(self, term: Terminal, body: object, context: Surroundings) -> Node:
        """A sum or product whose term is a formula in its index. It may leave out its limits."""
        letter, *start = re.split("[=≥]", term.below, maxsplit=1)
        index = sympy.Symbol(spelling(letter.strip()))
        if index not in self.names.notation.state_letters:
            raise InputError(f"give this {term.name} an index such as j or k.")
        text = start[0] if start else "0"
        places = [term.token.position] * (len(text) + 1)
        first = self._expression(nested([*tokens_in(text, places, is_tex=False)]), context)
        last: Node = tree.Value(self.names.notation.last_state)
        last = self._argument(term.above, context) if term.above else last
        inside = self._signed(body, deeper(context, context.terms, context.scope))
        operator = "sum" if term.name == "sum" else "product"
        return applied(operator, "", (inside, tree.Value(index), first, last))

    def _best_listed(self, candidates: Sequence[Node]) -> Node:
        process = self.names.process
        variable = Variable("state", process.states) if process else self.names.target
        if variable is None or len(variable.states) != len(candidates):
            raise InputError("an argmax needs one candidate for each state.")
        return Best("max", (variable,), tree.Vector(tuple(candidates)))

    def _terms_with_base(self, terms: Iterable[Terminal]) -> Iterator[Terminal]:
        for term in terms:
            if term.name == "log" and not term.below:
                base = self.names.interpretation.choose(Name("habit", "log"), _LOGARITHMS)
                term = replace(term, below=base)
            yield term

    def _name(self, term: Terminal, context: Surroundings) -> Node:
        name, below, scope = term.name, term.below, context.scope
        group = term.groups[0] if term.groups else None
        if group and group.content.count(ROW_AND_COLUMN) == 2:
            return self._cell(group.content, scope)
        if own := likelihood_term(term, self.names, lambda part: self._expression(part, context)):
            return own
        if group and name == "argmax":
            return self._best_listed(self._list(group.inside, context))
        is_count = name == "N" and group and len(cut(group.inside, ",;|")) < 3
        if group and name in FUNCTIONS and name not in self.names.author.functions and not is_count:
            inside = group.inside
            if name == "N":
                inside = tuple(Token("other", ",", 0) if t.text == "|" else t for t in inside)
            return applied(name, below, self._list(inside, context))
        is_plain = not term.above and (not below or _ESTIMATOR.fullmatch(spelling(below)))
        if group and self.names.is_probability(name) and is_plain:
            if self.names.process and len(self.names.process.variables_at(0)) == 1:
                with suppress(InputError):
                    return self._indices.entry(tree.Named("P"), "P", _pair(group), scope)
            return self.events.probability(group.content, scope)
        if group and self.names.target and name in _DENSITIES and "|" in group.content:
            with suppress(InputError):
                return self.events.probability(group.content, scope)
        if name in ("P", "p") and "|" in below and not (group or term.above):
            with suppress(InputError):
                return self.events.probability(below, scope)
        arguments = group.content if group else None
        if term.above and term.above.content != "*" and name in MATRICES[:2] and self.names.process:
            power = tree.Power(tree.Named("P"), self._argument(term.above, context))
            shown = f"P^{codes.shown(term.above.content)}"
            index = below or arguments
            return self._indices.entry(power, shown, index, scope) if index else power
        symbol = None if group else self.names.symbol(name + below)
        if symbol is not None:
            value = tree.Value(symbol)
            return tree.Power(value, self._argument(term.above, context)) if term.above else value
        if not (group or below) and (state := name in scope and scope[name].state):
            return (
                self._expression([Token("number", state, 0)], context)
                if state.isdecimal()
                else tree.Named(name)
            )
        if name == "pi" and not (
            group or below or self.names.process or "pi" in self.names.author.scalars
        ):
            return tree.Value(sympy.pi)
        chain, is_bare = (
            self.names.process,
            not (group or below) and name not in self.names.author.scalars,
        )
        terms = list(context.terms)
        is_exponent = terms[terms.index(term) - 1].kind == "POWER" or terms == [term]
        is_time = name == "n" or (name in ("k", "t") and is_exponent)
        if chain and is_bare and is_time and (len(terms) > 1 or context.depth > 1):
            return tree.integer(self.names.labels.general_time(name))
        label = f"^{self._indices.superscript(term.above.content, scope)}" if term.above else ""
        return self._indices.named(name + label, below, arguments, scope)


def _pair(group: Token) -> str:
    if len(cut(group.inside, ",")) != 2:
        raise InputError("not a pair of states")
    return group.content


def _written_out(choices: list[Scope]) -> Iterator[Scope]:
    for choice in choices:
        binding = next(iter(choice.values()))
        if binding.ranging is None:
            yield choice
        for state in binding.ranging.states if binding.ranging else ():
            yield dict.fromkeys(choice, Binding(binding.variable, state=state))


def _as_ranging(choices: list[Scope]) -> list[Scope]:
    """All of a variable's states, written out, are as good as a range over them."""
    variable = next(iter(choices[0].values())).variable
    if variable is None or len(choices) != len(variable.states):
        return choices
    return [dict.fromkeys(choices[0], Binding(variable, variable))]
