"""Fit a word chain to a few sentences, and find the probability of a new one."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import TextStory
from derive.authoring.stories import stories


def sample(draw: Draw) -> Problem:
    count, order = draw.by_difficulty((4, 1), (6, 1), (7, 2))
    story = draw.choice(stories("texts", TextStory))
    slots = [["the", "a"], story.subjects, story.verbs, ["the", "a"], story.objects]
    sentences = [[draw.choice(words) for words in slots] for _ in range(count)]
    draw.require(len(set(map(tuple, sentences))) == count, "a sentence is repeated")
    # Two sentences that share a context can be spliced there into a new one.
    splices = [
        left[:cut] + right[cut:]
        for left in sentences
        for right in sentences
        for cut in range(order, 5)
        if left[cut - order : cut] == right[cut - order : cut]
    ]
    new = [sentence for sentence in splices if sentence not in sentences]
    draw.require(new, "the chain can only repeat the text")
    seen = draw.choice(sentences)
    parts = [
        Part(f'estimates("{" ".join(seen[4 - order : 4])}")', weight=2),
        Part(f'sentence("{" ".join(seen)}")', "This sentence is in the text.", weight=2),
        Part(f'sentence("{" ".join(draw.choice(new))}")', "This one is not.", weight=2),
    ]
    lines = [" ".join(sentence).capitalize() + "." for sentence in sentences]
    model = {"kind": "markov-chain", "start": 1, "order": order, "text": lines}
    return Problem(model, parts, story.title, "A text generator is trained on these sentences.")
