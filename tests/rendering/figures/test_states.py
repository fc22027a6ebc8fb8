import random
from itertools import product

import pytest

from derive.rendering.drawings import Label, Stroke
from tests.rendering.figures import shapes as see
from tests.rendering.figures.shapes import figures


def labelled(pairs):
    return {pair: f"0.{index:02}" for index, pair in enumerate(pairs)}


def assert_readable(states, edges):
    figure = figures.state_diagram(states, edges)
    see.assert_tidy(figure, edges)
    labels = {see.words(label): label for label in see.shapes(figure, Label)}
    see.assert_labels_apart(labels.values())
    traces = {edge: see.trace(stroke, 200) for edge, stroke in see.arrows(figure).items()}
    rims = [see.rim(node) for node in see.nodes(figure).values()]
    for edge, text in edges.items():
        others = [points for other, points in traces.items() if other != edge]
        own = see.distance(labels[text], traces[edge])
        assert own < 5
        assert all(see.distance(labels[text], points) > own + 1 for points in others), edge
        assert all(see.distance(labels[text], points) > 2 for points in rims), edge
    return figure


@pytest.mark.parametrize("seed", range(54))
def test_every_label_is_clear_and_nearest_to_its_own_edge(seed):
    draw = random.Random(seed)
    states = [("Long name " if seed % 4 == 0 else "") + str(i) for i in range(2 + seed % 9)]
    pairs = [(a, b) for a in states for b in draw.sample(states, draw.randint(1, len(states[:3])))]
    assert_readable(states, labelled(pairs))


@pytest.mark.parametrize("count", range(1, 7))
def test_a_chain_with_every_transition(count):
    states = list("ABCDEF"[:count])
    assert_readable(states, labelled(product(states, states)))


def test_a_birth_and_death_chain_is_a_line_in_order():
    states = list("01234")
    pairs = [(a, b) for a, b in product(states, states) if abs(int(a) - int(b)) <= 1]
    figure = assert_readable(states, labelled(pairs))
    centres = [see.label_at(figure, state) for state in states]
    assert centres == sorted(centres)
    assert len({y for _, y in centres}) == 1
    assert see.count_crossings(see.shapes(figure, Stroke)) == 0


def test_loops_point_outward():
    states = ["Sunny", "Rainy", "Cloudy"]
    figure = figures.state_diagram(states, labelled(product(states, states)))
    centres = {state: complex(*see.label_at(figure, state)) for state in states}
    middle = sum(centres.values()) / 3
    for state, centre in centres.items():
        assert abs(see.trace(see.arrows(figure)[state, state]) - middle).min() > abs(
            centre - middle
        )


def test_each_class_has_its_own_tint():
    edges = {("a", "b"): "1", ("b", "a"): "1", ("c", "c"): "1", ("d", "c"): "1"}
    figure = figures.state_diagram(list("abcd"), edges, groups=[{"b", "a"}, {"c"}])
    a, b, c, d = (node.fill for node in see.nodes(figure).values())
    assert a == b
    assert len({a, c, d}) == 3
    assert figure.alt == (
        "State diagram: a → b (1), b → a (1), c → c (1), d → c (1). Classes: {a, b}, {c}."
    )
