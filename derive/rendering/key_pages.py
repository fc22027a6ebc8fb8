"""The answer key as a document for markers."""

from derive.assignments.key import Key
from derive.assignments.key_sheets import answer_text
from derive.rendering.blocks import Document, Table
from derive.rendering.inlines import Text


def key_document(key: Key) -> Document:
    tables = tuple(
        Table(
            ((Text("Part"),), (Text("Answer"),)),
            tuple(((Text(part.label),), (Text(answer_text(part)),)) for part in variant.parts),
            caption=(Text(variant.id),),
            align="ll",
        )
        for variant in key.variants
    )
    return Document(key.title, tables, key.course, "Answer key", paper=key.paper)
