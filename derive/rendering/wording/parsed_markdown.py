"""Markdown with math, parsed into blocks that still hold a token in place of each value."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count, zip_longest

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from derive.errors import InputError
from derive.placeholders.prose import FIRST_TOKEN, SLOT
from derive.reading.markdown_math import END_OF_LABEL, MATH, TOKENS, math_kind
from derive.records import replace
from derive.rendering.blocks import Block, Heading, Items, Paragraph, PartBlock, Table, Verbatim
from derive.rendering.inlines import Inline, Line, LineBreak, Text

DEEPEST_NESTING = 20

_WIDTH = re.compile(r""" ?\{ *width *= *["“]?(.*?)["”]? *\}""")
_TIMES = re.compile(rf"(?<=[\w)\]}}%{TOKENS}])\*\*?(?=[\w({TOKENS}])")
# A macro's result ends in a newline, which must not part it from the comma that follows.
_BREAK_BEFORE_PUNCTUATION = re.compile(r"[ \t]*\n[ \t]*(?=[,.;:?!)](?:\s|$|[,.;:?!)]))")


class TypedMath(Struct, frozen=True):
    latex: str
    displayed: bool


class NamedPicture(Struct, frozen=True):
    file: str
    alt: str
    width: str  # as typed in `{width=6cm}`, or empty


class Skeleton(Struct, frozen=True):
    """Tokens are numbered in order: first the values, then `formulas`, then `pictures`."""

    blocks: tuple[Block, ...]
    formulas: tuple[TypedMath, ...]
    pictures: tuple[NamedPicture, ...]


@lru_cache(maxsize=4096)
def parse(markdown: str) -> Skeleton:
    tokens = map(chr, count(FIRST_TOKEN))
    formulas: list[TypedMath] = []

    def set_aside(match: re.Match[str]) -> str:
        if not (kind := math_kind(match)):
            return match[0]
        formulas.append(TypedMath(match[kind], kind.startswith("display")))
        return next(tokens)

    # Math leaves first, or its bars would split table cells and its lines would start lists.
    markdown = MATH.sub(set_aside, re.sub(SLOT, lambda _: next(tokens), markdown))
    markdown = _BREAK_BEFORE_PUNCTUATION.sub("", markdown)
    parsed = _markdown().parse(markdown)
    if any(token.level >= DEEPEST_NESTING - 1 for token in parsed):
        raise InputError("the lists or quotations in this text are nested too deeply.")
    pictures = tuple(p for token in parsed for p in _pictures(token.children or [], tokens))
    tree = SyntaxTreeNode(parsed)
    _refuse_surplus_cells(tree, re.split(r"\r\n?|\n", markdown))
    return Skeleton(_blocks(tree.children), tuple(formulas), pictures)


def _pictures(inlines: list[Token], tokens: Iterator[str]) -> Iterator[NamedPicture]:
    """Takes each picture out of a line, and leaves a token in its place."""
    for image, following in zip_longest(inlines, inlines[1:]):
        if image.type != "image":
            continue
        width = following and following.type == "text" and _WIDTH.match(following.content)
        if width:
            following.content = following.content[width.end() :]
        yield NamedPicture(str(image.attrs["src"]), image.content, width[1] if width else "")
        image.type, image.content, image.children = "text", next(tokens), None


def _refuse_surplus_cells(tree: SyntaxTreeNode, lines: list[str]) -> None:
    """Markdown would drop them without a word."""
    for row in (row for body in tree.walk() if body.type == "tbody" for row in body.children):
        typed = lines[row.map[0]].lstrip("> \t").rstrip("| \t").removeprefix("|") if row.map else ""
        if len(re.findall(r"(?<!\\)\|", typed)) >= len(row.children):
            raise InputError(
                "a row of this table has more cells than its header. "
                "Write a bar inside a cell as \\|, or in math, as in $P(a | b)$."
            )


class _Markdown(MarkdownIt):
    """Addresses are only ever printed, so they stay as typed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _markdown() -> MarkdownIt:
    options = {"html": False, "maxNesting": DEEPEST_NESTING, "typographer": True}
    markdown = _Markdown("commonmark", options)
    # A reference definition would swallow a line such as "[Hint]: symmetry".
    markdown.enable(["table", "smartquotes"]).disable(["code", "reference"])
    markdown.inline.ruler.before("emphasis", "times", _times)
    return markdown


def _times(state: StateInline, silent: bool) -> bool:
    """Keep the stars of 2*3*4, but let one inside a word close emphasis, as in *n*th."""
    if not (stars := _TIMES.match(state.src, state.pos)):
        return False
    run = state.delimiters[-1] if state.delimiters else None
    if run and run.open and run.length == len(stars[0]) and state.src[stars.end()].isalpha():
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> tuple[Block, ...]:
    return tuple(block for node in nodes for block in _block(node))


def _block(node: SyntaxTreeNode) -> Iterator[Block]:
    match node.type:
        case "paragraph":
            yield Paragraph(_line(node))
        case "heading":
            yield Heading(_line(node), level=2)
        case "fence":
            yield Verbatim(node.content.removesuffix("\n"))
        case "table":
            yield _table(node)
        case "ordered_list" if "start" in node.attrs:
            for number, item in enumerate(node.children, int(node.attrs["start"])):
                yield PartBlock(f"{number}.", "", _blocks(item.children))
        case "bullet_list" if any(map(_label, node.children)):
            yield from map(_labelled, node.children)
        case "bullet_list" | "ordered_list":
            items = tuple(_blocks(item.children) for item in node.children)
            yield Items(items, numbered=node.type == "ordered_list")
        case _:
            yield from _blocks(node.children)


def _label(item: SyntaxTreeNode) -> SyntaxTreeNode | None:
    """The text with which the item begins, if that holds a label."""
    first = next((node for node in item.walk() if node.type == "text"), None)
    return first if first and END_OF_LABEL in first.content else None


def _labelled(item: SyntaxTreeNode) -> PartBlock:
    label = "•"
    if (first := _label(item)) and first.token:
        label, _, first.token.content = first.content.partition(END_OF_LABEL)
    return PartBlock(label, "", _blocks(item.children))


def _table(node: SyntaxTreeNode) -> Table:
    header, *rows = (row.children for section in node.children for row in section.children)
    styles = (str(cell.attrs.get("style", "left")) for cell in header)
    return Table(
        tuple(map(_line, header)),
        tuple(tuple(map(_line, row)) for row in rows),
        align="".join(style.removeprefix("text-align:")[0] for style in styles),
    )


def _line(node: SyntaxTreeNode) -> Line:
    return tuple(_inlines(node, Text("")))


def _inlines(parent: SyntaxTreeNode, style: Text) -> Iterator[Inline]:
    for node in parent.children:
        match node.type:
            case "text":
                yield replace(style, text=re.sub(" +", " ", node.content))
            case "softbreak":
                yield replace(style, text=" ")
            case "hardbreak":
                yield LineBreak()
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "strong":
                yield from _inlines(node, replace(style, bold=True))
            case "em":
                yield from _inlines(node, replace(style, italic=True))
            case "link":
                yield from _link(node, style)
            case _:
                yield from _inlines(node, style)


def _link(node: SyntaxTreeNode, style: Text) -> Iterator[Inline]:
    """Paper cannot be clicked, so the address follows the text."""
    address = str(node.attrs["href"])
    words = tuple(_inlines(node, style))
    if not re.search(r"[^\W\d]{2}[.:/]|^#", address):  # no address, but a product: E[X](1 - p)
        yield from (replace(style, text="["), *words, replace(style, text=f"]({address})"))
        return
    yield from words
    if node.markup != "autolink" and words != (replace(style, text=address),):
        yield replace(style, text=f" ({address})")
