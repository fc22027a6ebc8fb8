"""Fits a text classifier to 2,500 generated documents and evaluates it on 1,500 more.

Both derive and scikit-learn start from the same two CSV files and keep the 1,000 commonest words.
The target is at most five times scikit-learn's time.
"""

import csv
import random
import sys
import timeit
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from derive.models.loading import load_model
from derive.solvers.registry import Options
from derive.solvers.solving import solve

TARGET = 5
CLASSES = ("science", "sports", "politics", "travel")
WORDS = [f"w{number}" for number in range(8_000)]
STOP_WORDS = WORDS[:25]


def write_corpus(path: Path, size: int) -> None:
    """Words follow Zipf's law, and each class favors its own quarter of them a little."""
    chance = random.Random(size)
    weights = {
        label: list(accumulate((1 + (n % 4 == index) / 2) / (n + 1) for n in range(len(WORDS))))
        for index, label in enumerate(CLASSES)
    }
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["body", "label"])
        for label in chance.choices(CLASSES, k=size):
            words = chance.choices(WORDS, cum_weights=weights[label], k=chance.randint(40, 240))
            writer.writerow([" ".join(words), label])


def with_derive(folder: Path, kind: str, stop_words: list[str]) -> float:
    (folder / "model.yaml").write_text(
        f"kind: naive-bayes\nclass: label\ndata: train.csv\nfeatures: {{body: {kind}}}\n"
        f"smoothing: 1\nvocabulary: 1000\nstop_words: [{', '.join(stop_words)}]\n",
        encoding="utf-8",
    )
    model = load_model(folder / "model.yaml")
    last = solve(model, "evaluate(test.csv)", Options(folder=folder)).steps[-1]
    return float(last.facts["answer"]["accuracy"])


def with_scikit_learn(folder: Path, kind: str, stop_words: list[str]) -> float:
    def columns(name: str) -> list[tuple[str, ...]]:
        with (folder / name).open(newline="", encoding="utf-8") as file:
            return list(zip(*list(csv.reader(file))[1:], strict=True))

    (texts, labels), (test_texts, test_labels) = columns("train.csv"), columns("test.csv")
    counter = CountVectorizer(max_features=1000, stop_words=stop_words or None)
    classifier = MultinomialNB() if kind == "multinomial" else BernoulliNB()
    classifier.fit(counter.fit_transform(texts), labels)
    return float(classifier.score(counter.transform(test_texts), test_labels))


def seconds(run: Callable[[], float]) -> float:
    return min(timeit.repeat(run, number=1, repeat=3))


def main() -> int:
    ratios = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_corpus(folder / "train.csv", 2_500)
        write_corpus(folder / "test.csv", 1_500)
        for kind, stop in [("multinomial", []), ("multinomial", STOP_WORDS), ("bernoulli", [])]:
            ours, theirs = (
                partial(f, folder, kind, stop) for f in (with_derive, with_scikit_learn)
            )
            our_time, their_time = seconds(ours), seconds(theirs)
            ratios.append(our_time / their_time)
            print(
                f"{kind}, {len(stop)} stop words: derive {our_time:.2f} s (accuracy {ours():.3f}), "
                f"scikit-learn {their_time:.2f} s ({theirs():.3f}), ratio {ratios[-1]:.1f}"
            )
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
