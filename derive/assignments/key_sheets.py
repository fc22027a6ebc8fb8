"""The key as a spreadsheet, and the blank sheet for students' answers."""

import json

from derive.assignments.key import Key, KeyPart
from derive.reading.sheets import csv_text


def answer_text(part: KeyPart) -> str:
    return part.answer if isinstance(part.answer, str) else json.dumps(part.answer)


def key_csv(key: Key) -> str:
    rows = [
        [variant.id, variant.name, part.label, part.points, part.question, answer_text(part)]
        for variant in key.variants
        for part in variant.parts
    ]
    return csv_text([["id", "name", "part", "points", "question", "answer"], *rows])


def answers_template(key: Key) -> str:
    labels = list(dict.fromkeys(part.label for variant in key.variants for part in variant.parts))
    rows = [[variant.id, *[""] * len(labels)] for variant in key.variants if not variant.dropped]
    return csv_text([["id", *labels], *rows])
