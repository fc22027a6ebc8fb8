"""The chance of a cause: at first, given its effect, and given another cause too."""

from itertools import permutations, product

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Scene, draw_scene, events


def sample(draw: Draw) -> Problem:
    # Past easy, only a sign of the effect is seen; in hard, the cause has a cause of its own.
    size, indirect, above = draw.by_difficulty((3, False, 0), (4, True, 0), (5, True, 1))

    def roles(scene: Scene) -> list[tuple[str, str, str, str]]:
        parents = scene.parents
        return [
            (cause, rival, effect, seen)
            for effect in scene.names
            for cause, rival in permutations(parents[effect], 2)
            for seen in scene.names
            if (parents[seen] == (effect,) if indirect else seen == effect)
            and (len(parents[cause]), len(parents[rival])) == (above, 0)
            and sum(map(len, parents.values())) == size - 1
        ]

    scene, (cause, rival, effect, seen) = draw_scene(draw, size, roles)
    suspect = {cause: scene.raises(cause, effect)}
    evidence = {seen: seen == effect or scene.raises(effect, seen)}
    news = {rival: draw.coin()}
    asked = f"How likely is it {{}}that {scene.in_words(suspect)}?"
    parts = [
        Part(f"P({events(suspect)})", asked.format("at first "), screened=bool(above)),
        Part(
            f"P({events(suspect)} | {events(evidence)})",
            f"We learn that {scene.in_words(evidence)}. {asked.format('now ')}",
            weight=3,
        ),
        Part(
            f"P({events(suspect)} | {events(evidence | news)})",
            f"We also learn that {scene.in_words(news)}.",
            method="elimination" if above else None,
            weight=3,
        ),
        Part(f"explaining-away({events(suspect)}; {events(news)} | {events(evidence)})", weight=2),
    ]
    tables = {name: _either_suffices(draw, scene, name) for name in dict.fromkeys([effect, seen])}
    return Problem(scene.model(draw, tables), parts, scene.title, scene.text)


def _either_suffices(draw: Draw, scene: Scene, effect: str) -> dict[tuple[bool, ...], float]:
    """One cause makes the effect likely and a second adds little, so that the two compete."""
    parents, table = scene.parents[effect], {}
    for row in product((True, False), repeat=len(parents)):
        at_work = sum(s == scene.raises(p, effect) for p, s in zip(parents, row, strict=True))
        table[row] = draw.integer(*[(1, 3), (12, 17), (18, 19)][at_work]) / 20
    return table
