"""Where the states of a chain stand: on a line, a polygon or a mesh of about equal edges."""

import cmath
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from math import cos, pi, tau

from derive.rendering.figures.geometry import bounds, unit
from derive.rendering.figures.layers import Edge, distances

_ROUNDS = 50
_CROSSING_COST = 4  # in lengths of the shortest edge
_EVEN = 1.3  # a mean edge length at which a mesh is good enough
_MOST_STATES_SEARCHED = 14
_ROOM = 0.36  # an edge that passes nearer than this to a state is in its way
_STEPS = tuple(cmath.rect(1.2, tau * step / 12) for step in range(12))


@lru_cache(maxsize=512)
def state_places(count: int, links: tuple[Edge, ...]) -> tuple[tuple[complex, ...], ...]:
    """Arrangements, the best first, of places at least 1 apart. A link joins two states."""
    links = _connected(count, links)
    apart = distances(count, links)
    end = max(apart, key=lambda row: max(row.values()))
    if max(end.values()) == count - 1:
        return (tuple(complex(end[state]) for state in range(count)),)
    polygon = _polygon(_untangled(count, links))
    is_ring = _length(polygon, links) < len(links) + 0.01
    if is_ring or count > _MOST_STATES_SEARCHED or len(links) > min(3 * count - 7, 2 * count + 2):
        return (tuple(polygon),)
    meshes = []
    for start in _starts(polygon, links):
        meshes.append(_repaired(_relaxed(start, apart), links))
        if _cost(meshes[-1], links) < _EVEN * len(links):
            break
    best = min(meshes, key=lambda mesh: _cost(mesh, links))
    if _cost(polygon, links) <= _cost(best, links):
        return (tuple(polygon),)
    return tuple(_levelled(best, links)), tuple(polygon)


def crossings(places: Sequence[complex], links: Sequence[Edge]) -> int:
    """How often a straight link meets another, or a state that is not its own."""
    return sum(_cross(places, *pair) for pair in combinations(links, 2)) + sum(
        _grazes(places, link, state) for link in links for state in range(len(places))
    )


def _cross(places: Sequence[complex], first: Edge, second: Edge) -> bool:
    if first[0] in second or first[1] in second:
        return False
    origin, along = places[first[0]], places[first[1]] - places[first[0]]
    c, d = (places[second[0]] - origin) / along, (places[second[1]] - origin) / along
    return c.imag * d.imag < -1e-9 and 0 < c.real + (d - c).real * c.imag / (c - d).imag < 1


def _grazes(places: Sequence[complex], link: Edge, state: int) -> bool:
    along = places[link[1]] - places[link[0]]
    at = (places[state] - places[link[0]]) / along
    return state not in link and 0 < at.real < 1 and abs(at.imag * along) < _ROOM


def _cost(places: Sequence[complex], links: Sequence[Edge]) -> float:
    return round(_CROSSING_COST * crossings(places, links) + _length(places, links), 1)


def _repaired(mesh: Sequence[complex], links: Sequence[Edge]) -> list[complex]:
    """Each state that has a part in a crossing moves to the best free place near a neighbour."""
    places = list(mesh)

    def tangles(trial: Sequence[complex], state: int, own: Sequence[Edge]) -> int:
        return (
            sum(_cross(trial, mine, link) for mine in own for link in links)
            + sum(_grazes(trial, mine, other) for mine in own for other in range(len(trial)))
            + sum(_grazes(trial, link, state) for link in links)
        )

    for state in sorted(range(len(places)), key=lambda s: sum(s in link for link in links)):
        own = [link for link in links if state in link]
        if not tangles(places, state, own):
            continue
        before, after = places[:state], places[state + 1 :]
        near = [places[a + b - state] + step for a, b in own for step in _STEPS]
        free = [at for at in near if all(abs(at - other) > 0.99 for other in before + after)]
        places = min(
            ([*before, at, *after] for at in (places[state], *free)),
            key=lambda to: round(_CROSSING_COST * tangles(to, state, own) + _length(to, own), 2),
        )
    return places


def _connected(count: int, links: tuple[Edge, ...]) -> tuple[Edge, ...]:
    """Unseen links tie separate parts together, each to the one before."""
    parts = [row for state, row in enumerate(distances(count, links)) if min(row) == state]
    ties = [(max(a), min(b)) for a, b in pairwise(parts)]
    return (*links, *ties)


def _untangled(count: int, links: Sequence[Edge]) -> list[int]:
    """Seats on a ring, swapped in pairs for as long as that shortens the links."""

    def length() -> int:
        steps = (abs(seats[a] - seats[b]) for a, b in links)
        return sum(min(step, count - step) for step in steps)

    seats = list(range(count))
    shortest, improved = length(), count <= _MOST_STATES_SEARCHED
    while improved:
        improved = False
        for a, b in combinations(range(1, count), 2):
            seats[a], seats[b] = seats[b], seats[a]
            if (now := length()) < shortest:
                shortest, improved = now, True
            else:
                seats[a], seats[b] = seats[b], seats[a]
    return seats


def _polygon(seats: Sequence[int]) -> list[complex]:
    count = len(seats)
    start = pi / 2 if count % 2 else pi / 2 + pi / count
    return _normalised([cmath.rect(1, start - tau * seat / count) for seat in seats])


def _starts(polygon: list[complex], links: Sequence[Edge]) -> Iterator[list[complex]]:
    """The polygon, and the polygon with one of the busiest states moved into its middle."""
    yield polygon
    busiest = sorted(range(len(polygon)), key=lambda state: -sum(state in link for link in links))
    for hub in busiest[:3]:
        yield [0 if state == hub else place for state, place in enumerate(polygon)]


def _relaxed(start: Sequence[complex], apart: Sequence[dict[int, int]]) -> list[complex]:
    """Stress majorization: distances on the page approach distances in the graph."""
    places = list(start)
    springs = [[(other, far, far**-2) for other, far in row.items() if far] for row in apart]
    totals = [sum(weight for _, _, weight in row) for row in springs]
    for _ in range(_ROUNDS):
        for state, row in enumerate(springs):
            here = places[state]
            pull = sum(w * (places[o] + far * unit(here - places[o])) for o, far, w in row)
            places[state] = pull / totals[state]
    return _normalised(places)


def _levelled(places: Sequence[complex], links: Sequence[Edge]) -> list[complex]:
    """Turned to lie low with level edges, and the first state towards the top left."""

    def merit(turned: Sequence[complex]) -> float:
        low, high = bounds(turned)
        slopes = (cmath.phase(turned[b] - turned[a]) for a, b in links)
        return round(0.3 * sum(cos(2 * slope) ** 40 for slope in slopes) - (high - low).imag, 2)

    axes = [unit(a - b) for a, b in combinations(places, 2)]
    best = max(([place / axis for place in places] for axis in axes), key=merit)
    lean = sum((place - best[0]) / (state + 1) for state, place in enumerate(best))
    across, up = (1 if lean.real > -0.01 else -1), (1 if lean.imag < 0.01 else -1)
    return [complex(place.real * across, place.imag * up) for place in best]


def _normalised(places: Sequence[complex]) -> list[complex]:
    nearest = max(min(abs(a - b) for a, b in combinations(places, 2)), 0.01)
    return [complex(round(p.real / nearest, 4), round(p.imag / nearest, 4)) for p in places]


def _length(places: Sequence[complex], links: Sequence[Edge]) -> float:
    return sum(abs(places[a] - places[b]) for a, b in links)
