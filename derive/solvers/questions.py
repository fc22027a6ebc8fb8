"""The question language: `P(B | J=true)`, `independent(A; C | D)`, `stationary`.

Every question has one shape: a name, groups of items between semicolons, and items after a bar.
"""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput
from msgspec import Struct

from derive.errors import InputError
from derive.resources import compiled_grammar

LONGEST_QUESTION = 100_000

_WORD = r'(?:(?!_\|_)[^\s,;|∣()="“”⊥⫫])+'
_WORDS = rf"""
words: (WORD | QUOTED)+
_BAR: "|" | "∣"
WORD: /{_WORD}/
QUOTED: /"(?:[^"\\]|\\.|"")*"/s | /“[^”]*”/
%ignore /\s+/
"""
_GRAMMAR = rf"""
?question: WORD -> bare
         | WORD "(" [items (";" items)*] [_BAR items] ")" -> call
         | items _INDEPENDENT items [_BAR items] -> independence
items: item ("," item)*
item: words ["=" words]
_INDEPENDENT.2: "_|_" | "⊥⊥" | "⊥" | "⫫"
{_WORDS}"""
# P(…) in which `or` joins events. It binds before a comma, unless brackets say otherwise.
_OR = re.compile(
    r'"(?:[^"\\]|\\.)*"|“[^”]*”|((?<=[\s)])(?:or|OR)(?=[\s(])|[∨∪]|\\(?:lor|vee|cup)\b)'
)
_GRAMMAR_WITH_OR = rf"""
question: WORD "(" [items] [_BAR items] ")" -> call
items: choice ("," choice)*
choice: option ("∨" option)*
?option: item | "(" items ")"
item: words ["=" words]
{_WORDS.replace("⊥⫫", "⊥⫫∨")}"""
_OTHER_NAMES = {"p": "P", "Pr": "P", "MAP": "map", "factorisation": "factorization"}


class Item(Struct, frozen=True):
    """`B`, `B=true` or `E1:3=U U N`: a name, and the words after any equals sign."""

    name: str
    values: tuple[str, ...] = ()
    options: tuple[tuple["Item", ...], ...] = ()  # in place of both, what `or` joins

    def __str__(self) -> str:
        if self.options:
            lists = ((", ".join(map(str, each)), len(each)) for each in self.options)
            return " or ".join(f"({text})" if count > 1 else text for text, count in lists)
        values = " ".join(map(quoted, self.values))
        return f"{quoted(self.name)}={values}" if self.values else quoted(self.name)


class Question(Struct, frozen=True):
    name: str
    groups: tuple[tuple[Item, ...], ...] = ()
    given: tuple[Item, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        """Everything before the bar."""
        return tuple(item for group in self.groups for item in group)

    def __str__(self) -> str:
        inside = "; ".join(", ".join(map(str, group)) for group in self.groups)
        if self.given:
            inside += f" | {', '.join(map(str, self.given))}"
        return f"{self.name}({inside.strip()})" if inside else self.name


def quoted(text: str) -> str:
    """A name or state as a question must spell it."""
    if re.fullmatch(_WORD, text) and not re.search("[∨∪]", text):
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=1024)
def parse_question(text: str) -> Question:
    if len(text) > LONGEST_QUESTION:
        raise InputError(f"a question may have {LONGEST_QUESTION:,} characters at most.")
    if re.match(r"(?:P|p|Pr)\s*\(", text) and any(found[1] for found in _OR.finditer(text)):
        signed = _OR.sub(lambda found: "∨" if found[1] else found[0], text)
        with suppress(UnexpectedInput):  # as for a state that is called OR
            return cast(Question, _parser(with_or=True).parse(signed))
    return parse_without_or(text)


def parse_without_or(text: str) -> Question:
    """In which `or` is a word like any other."""
    try:
        question: Question = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) is not None and error.token.type == "$END"  # type: ignore[attr-defined]
        start = error.pos_in_stream or 0
        where = "it ends too soon" if ended else f"'{text[start : start + 12]}' is not expected"
        raise InputError(
            f"cannot read the question '{text[:200]}': {where}. Write it like P(B | J=true), "
            "with a state that has spaces or punctuation in double quotes."
        ) from None
    return question


class _Build(Transformer[Token, Question]):
    def words(self, tokens: list[Token]) -> tuple[str, ...]:
        return tuple(
            re.sub(r'\\(["\\])|"(")', r"\1\2", token[1:-1])
            if token.type == "QUOTED"
            else str(token)
            for token in tokens
        )

    def item(self, sides: list[tuple[str, ...]]) -> Item:
        return Item(" ".join(sides[0]), sides[1] or ())

    def items(self, items: list[Item | tuple[Item, ...]]) -> tuple[Item, ...]:
        return tuple(item for each in items for item in _listed(each))

    def choice(self, options: list[Item | tuple[Item, ...]]) -> Item | tuple[Item, ...]:
        return Item("", (), tuple(map(_listed, options))) if options[1:] else options[0]

    def bare(self, words: list[Token]) -> Question:
        return Question(_OTHER_NAMES.get(words[0], str(words[0])))

    def call(self, parts: list[tuple[Item, ...]]) -> Question:
        name, *groups, given = parts
        return Question(
            _OTHER_NAMES.get(str(name), str(name)), tuple(filter(None, groups)), given or ()
        )

    def independence(self, parts: list[tuple[Item, ...]]) -> Question:
        return Question("independent", (parts[0], parts[1]), parts[2] or ())


def _listed(items: Item | tuple[Item, ...]) -> tuple[Item, ...]:
    return (items,) if isinstance(items, Item) else items


@cache
def _parser(with_or: bool = False) -> Lark:
    name, grammar = ("questions-with-or", _GRAMMAR_WITH_OR) if with_or else ("questions", _GRAMMAR)
    tables = compiled_grammar(name)
    return Lark(grammar, start="question", parser="lalr", transformer=_Build(), cache=tables)
