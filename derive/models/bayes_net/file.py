"""The model file of a network."""

from typing import Literal

from derive.errors import suggestion
from derive.exact.events import Variable
from derive.models.bayes_net.bare_graphs import parents_from_edges
from derive.models.bayes_net.network import Network
from derive.models.entries import EntryReader, TypedTable
from derive.models.model import declared_states
from derive.reading.places import Data, Place
from derive.reading.schemas import Names, Scalar, Section, validated


class VariableSection(Section):
    name: Scalar = ""
    """The full name, such as Burglary."""
    states: Names = ["true", "false"]
    parents: Names | None = None
    p: TypedTable | None = None
    """A row of entries, or rows keyed by the parents' states. Left out, it gets symbols."""


class File(Section):
    """A Bayesian network."""

    kind: Literal["bayes-net"]
    variables: dict[str, VariableSection] = {}
    edges: Names | None = None
    """Arrows, such as A -> C or B -> C -> D."""


def read(data: dict[str, Data], place: Place, entries: EntryReader) -> Network:
    file = validated(File, data, place)
    parents = _parents(file, place)
    sections = {name: file.variables.get(name, VariableSection()) for name in parents}
    if not sections:
        raise place.error("a network needs 'variables' or 'edges'.")
    variables = {
        name: Variable(
            name,
            declared_states(section.states, place.at("variables", name, "states"), name),
            section.name,
        )
        for name, section in sections.items()
    }
    tables = {
        name: entries.table(
            sections[name].p,
            variables[name],
            [variables[parent] for parent in parents[name]],
            place.at("variables", name, "p"),
            name,
        )
        for name in sorted(sections, key=lambda name: sections[name].p is None)
    }
    with place.at("edges" if file.edges else "variables").blamed():
        return Network([tables[name] for name in sections], data)


def _parents(file: File, place: Place) -> dict[str, list[str]]:
    """Every variable's parents, from its own section and from the arrows."""
    drawn = parents_from_edges(file.edges or [], place.at("edges"))
    parents = {name: drawn.get(name, []) for name in [*file.variables, *drawn]}
    for name, section in file.variables.items():
        if section.parents is None:
            continue
        here = place.at("variables", name, "parents")
        for parent in section.parents:
            if parent not in parents:
                hint = suggestion(parent, parents)
                raise here.error(f"{name}: the parent '{parent}' is not a variable.{hint}")
            if section.parents.count(parent) > 1:
                raise here.error(f"{name}: the parent '{parent}' is listed twice.")
        if unlisted := [parent for parent in parents[name] if parent not in section.parents]:
            raise here.error(
                f"{name}: an arrow comes from {unlisted[0]}, which is not listed here."
            )
        parents[name] = section.parents
    return parents
