"""Naive Bayes from a table: estimate, score, classify, meet a zero count and smooth it."""

from itertools import product

from derive.authoring import Draw, Part, Problem
from derive.authoring.classifiers import evidence, table_story

ZERO_COUNT = "One class is now ruled out, whatever the other features say. Why is that unwise?"
WHY = (
    "The value never comes up with that class in these few rows, so its estimate is zero, and one "
    "zero factor makes the whole score zero. A small sample does not show that it is impossible."
)


def sample(draw: Draw) -> Problem:
    story = table_story(draw)
    first, *others = story.features
    names = [first, *draw.sample(others, draw.by_difficulty(1, 2, 3))]
    sizes = draw.shuffled(draw.by_difficulty([3, 5], [4, 6], [5, 7]))
    data = story.rows(draw, names, sizes)

    def classes_with(name: str, value: str) -> int:
        return len({row[-1] for row in data[1:] if row[names.index(name)] == value})

    shared = [[v for v in story.features[name] if classes_with(name, v) == 2] for name in names]
    draw.require(all(shared), "a feature alone gives the class away")
    case = dict(zip(names, draw.choice(list(product(*shared))), strict=True))
    asked = f"{story.target}={draw.choice(story.classes)}"
    parts = [
        Part(f"estimates({first}={case[first]})"),
        Part(f"scores({evidence(case)})", weight=2),
        Part(f"P({asked} | {evidence(case)})"),
    ]
    text = f"{story.text} Use Naive Bayes, with the last column as the class."
    if draw.difficulty == "easy":
        return Problem(story.model(data=data), parts, story.title, text, ["data"])

    rare = [value for value in story.features[first] if classes_with(first, value) == 1]
    draw.require(rare, "there is no zero count")
    trap = evidence(case | {first: draw.choice(rare)})
    k = draw.by_difficulty(1, 1, 2)
    parts = [Part(part.ask, weight=part.weight, set={"k": "0"}) for part in parts] + [
        Part(f"scores({trap})", set={"k": "0"}, screened=False),
        Part(text=ZERO_COUNT, solution=WHY, rubric="Names the zero count and the small sample."),
        Part(f"P({asked} | {trap})", set={"k": str(k)}, weight=3),
    ]
    if draw.difficulty == "hard":
        unknown = f"{names[1]}={case[names[1]]}"
        ask = f"P({unknown} | {first}={case[first]})"
        parts.append(Part(ask, hint="Sum over the class.", set={"k": "0"}, weight=2))
    text += " The smoothing constant is $k$."
    return Problem(story.model(data=data, smoothing="k"), parts, story.title, text, ["data"])
