"""A network's tables from a few records, by relative frequency and with pseudo-counts."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Scene, draw_scene, draw_states, events


def sample(draw: Draw) -> Problem:
    # `gaps` rows of the last table have no record.
    size, causes, count, gaps = draw.by_difficulty((3, 1, 10, 0), (3, 2, 12, 1), (4, 2, 16, 1))

    def effects(scene: Scene) -> list[str]:
        degrees = [len(parents) for parents in scene.parents.values()]
        fits = sum(degrees) == size - 1 and max(degrees) == causes
        return [
            name
            for name, parents in scene.parents.items()
            if fits and len(parents) == causes and not any(scene.parents[p] for p in parents)
        ]

    scene, effect = draw_scene(draw, size, effects)
    records = [_record(draw, scene) for _ in range(count)]
    for name, parents in scene.parents.items():
        rows = {tuple(record[parent] for parent in parents) for record in records}
        empty = gaps if name == effect else 0
        draw.require(len(rows) == 2 ** len(parents) - empty, "the wrong number of rows is empty")
        draw.require(len({record[name] for record in records}) == 2, "a variable never varies")
    smoothed = {"k": str(draw.integer(1, 3))}
    cause, seen = draw.choice(scene.parents[effect]), draw_states(draw, [effect])
    parts = [
        Part("estimates", set={"k": "0"}, weight=3, space=6),
        Part("estimates", set=smoothed, weight=3, space=6),
        Part(
            f"P({cause}=true | {events(seen)})",
            "Use these smoothed tables.",
            set=smoothed,
            weight=3,
        ),
    ]
    data = [scene.names, *(list(record.values()) for record in records)]
    model = scene.bare_model() | {"data": data, "smoothing": "k"}
    text = f"{scene.text} We have {count} records, and estimate with a pseudo-count of $k$."
    return Problem(model, parts, scene.title, text, show=["graph", "data"])


def _record(draw: Draw, scene: Scene) -> dict[str, bool]:
    """Each cause that is at work moves a variable's chance its own way."""
    record: dict[str, bool] = {}
    for name, parents in scene.parents.items():
        push = sum(1 if record[p] == scene.raises(p, name) else -1 for p in parents)
        record[name] = draw.integer(1, 20) <= (10 + 4 * push if parents else 7)
    return record
