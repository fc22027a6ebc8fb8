"""Networks cut from causal stories, so that their arrows and their numbers make sense."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product
from typing import Literal, TypeVar

from derive.assignments.problems import Draw, Rejected
from derive.authoring.stories import stories
from derive.exact.chance import Chance
from derive.exact.events import Variable
from derive.models.elimination import choose_order, plan
from derive.models.networks.separation import active_path
from derive.reading.schemas import Section
from derive.slow_imports import networkx

_Found = TypeVar("_Found")

# In percent: the range of a variable's chance when none of its causes is at work.
_BASE_RATES = {"rare": (5, 30), "even": (30, 70), "common": (70, 95)}
_LEAST_SPREAD = 30  # between a table's lowest and highest entry
_LEAST_GAP = 10  # between those and its other entries
_TABLES_TRIED = 4


class _Node(Section):
    true: str
    false: str
    rate: Literal["rare", "even", "common"]
    raised: tuple[str, ...] = ()
    lowered: tuple[str, ...] = ()


class _Story(Section):
    title: str
    setting: str
    variables: dict[str, _Node]


@dataclass(frozen=True, eq=False)
class Scene:
    """A connected part of a story. Its variables are Boolean, and named by one letter each."""

    _story: _Story
    names: tuple[str, ...]  # parents before children

    @property
    def title(self) -> str:
        return self._story.title

    @cached_property
    def parents(self) -> dict[str, tuple[str, ...]]:
        nodes = self._story.variables
        return {
            name: tuple(p for p in self.names if p in nodes[name].raised + nodes[name].lowered)
            for name in self.names
        }

    @cached_property
    def graph(self) -> "networkx.DiGraph":
        graph = networkx.DiGraph()
        graph.add_nodes_from(self.names)
        graph.add_edges_from((p, name) for name in self.names for p in self.parents[name])
        return graph

    @property
    def text(self) -> str:
        """The setting, and what each variable means."""
        meanings = _listed([f"${name}$ ({self.clause(name)})" for name in self.names])
        return f"{self._story.setting} The Boolean variables are {meanings}."

    def raises(self, cause: str, effect: str) -> bool:
        return cause in self._story.variables[effect].raised

    def leads_to(self, cause: str, effects: Iterable[str]) -> bool:
        """Whether arrows lead from the cause to any of these."""
        return any(cause in _ancestors(self, effect) for effect in effects)

    def clause(self, name: str, holds: bool = True) -> str:
        node = self._story.variables[name]
        return node.true if holds else node.false

    def in_words(self, states: Mapping[str, bool]) -> str:
        """Such as "it rains and traffic flows"."""
        return _listed([self.clause(name, holds) for name, holds in states.items()])

    def bare_model(self) -> dict[str, object]:
        return self._model(dict.fromkeys(self.names))

    def model(
        self, chance: Chance, tables: Mapping[str, object] = {}, *, tenths: bool = False
    ) -> dict[str, object]:
        """The network with fresh numbers, but for the tables given here, such as a prior "p".

        Entries are multiples of 0.05, or `tenths`, which keep a long product short.
        """
        percents = range(10, 100, 10) if tenths else range(5, 100, 5)
        return self._model(
            {name: tables.get(name) or self._table(name, percents, chance) for name in self.names}
        )

    def _model(self, tables: Mapping[str, object]) -> dict[str, object]:
        variables = {
            name: {"parents": self.parents[name]} | ({"p": table} if table else {})
            for name, table in tables.items()
        }
        return {"kind": "bayes-net", "variables": variables}

    def _table(self, name: str, percents: range, chance: Chance) -> object:
        """Each cause moves the chance its own way, whatever the other does."""
        node, parents = self._story.variables[name], self.parents[name]
        low, high = _BASE_RATES[node.rate]
        if not parents:
            # A prior near one half would hardly show whether a student had used it.
            priors = [n for n in percents if low <= n <= high and abs(n - 50) > 10]
            return _decimal(chance.choice(priors))
        rows = list(product((True, False), repeat=len(parents)))
        favourable = [
            [state == self.raises(parent, name) for parent, state in zip(parents, row, strict=True)]
            for row in rows
        ]
        # Of a few clear tables, the one that is nearest the story's rate with no cause at work.
        tables = [_monotone(favourable, percents, chance) for _ in range(_TABLES_TRIED)]
        best = min(tables, key=lambda table: max(0, low - table[-1], table[-1] - high))
        return dict(zip(rows, map(_decimal, best), strict=True))


def _monotone(favourable: Sequence[Sequence[bool]], percents: range, chance: Chance) -> list[int]:
    """One of the percents for each row: the more of its causes favour the variable, the higher."""
    lowest = chance.choice([n for n in percents if n + _LEAST_SPREAD <= percents[-1]])
    highest = chance.choice([n for n in percents if n >= lowest + _LEAST_SPREAD])
    between = [n for n in percents if lowest + _LEAST_GAP <= n <= highest - _LEAST_GAP]
    middle = chance.sample(between, len(favourable) - 2)
    return [highest if all(row) else middle.pop() if any(row) else lowest for row in favourable]


def _listed(phrases: Sequence[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def _decimal(percent: int) -> float:
    return float(Fraction(percent, 100))  # it prints as its exact decimal


@cache
def scenes(size: int) -> tuple[Scene, ...]:
    """Every connected part of every story with this many variables, up to nine."""
    parts = (
        Scene(story, names)
        for story in stories("networks", _Story)
        for names in combinations(story.variables, size)
    )
    return tuple(scene for scene in parts if networkx.is_weakly_connected(scene.graph))


def draw_scene(
    draw: Draw, size: int, options: Callable[[Scene], Sequence[_Found]]
) -> tuple[Scene, _Found]:
    """A scene for which `options` finds something to ask, and one of those things."""
    shuffled = draw.shuffled(scenes(size))
    for scene in sorted(shuffled, key=lambda scene: scene.title in draw.told_elsewhere):
        if found := options(scene):
            draw.story_title = scene.title
            return scene, draw.choice(found)
    raise Rejected(f"no story has {size} variables in the shape that is needed")


@dataclass(frozen=True)
class Inference:
    """A question about one variable of a scene, given others, and how much work it is."""

    target: str
    observed: tuple[str, ...]
    hidden: tuple[str, ...]  # those that matter, in a good order to eliminate them
    irrelevant: tuple[str, ...]
    sizes: tuple[int, ...]  # of the products that this order builds


@cache
def inferences(scene: Scene, observed: int, hidden: int) -> tuple[Inference, ...]:
    """The questions of this size in which every observation and hidden variable counts."""
    found = []
    for target in scene.names:
        for given in combinations([name for name in scene.names if name != target], observed):
            asked = {target, *given}
            relevant = asked.union(*(_ancestors(scene, name) for name in asked))
            unseen = [name for name in scene.names if name in relevant - asked]
            if len(unseen) == hidden and all(
                active_path(scene.parents, [target], [name], set(given) - {name})
                for name in (*given, *unseen)
            ):
                found.append(_inference(scene, target, given, unseen))
    return tuple(found)


@cache
def _ancestors(scene: Scene, name: str) -> frozenset[str]:
    return frozenset(networkx.ancestors(scene.graph, name))


def _inference(scene: Scene, target: str, given: tuple[str, ...], hidden: list[str]) -> Inference:
    relevant = [name for name in scene.names if name in (target, *given, *hidden)]
    scopes = [
        tuple(Variable(v) for v in (*scene.parents[name], name) if v not in given)
        for name in relevant
    ]
    order = choose_order(scopes, [Variable(name) for name in hidden])
    return Inference(
        target,
        given,
        tuple(variable.name for variable in order),
        tuple(name for name in scene.names if name not in relevant),
        tuple(stage.size for stage in plan(scopes, order)[:-1]),
    )


def draw_states(chance: Chance, names: Iterable[str]) -> dict[str, bool]:
    return {name: chance.coin() for name in names}


def events(states: Mapping[str, bool]) -> str:
    """`A=true, B=false`, for a question."""
    return ", ".join(f"{name}={str(holds).lower()}" for name, holds in states.items())
