"""A table, in Markdown, in LaTeX or with tabs, as a claim for each value and its labels.

A heading such as `P(A | B)` or `α_t(s)` says what the values are, and the labels fill it in.
Without one, the search settles whether the row or the column is the condition.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from math import isclose
from typing import NamedTuple

from derive.checker.reading import ROW_AND_COLUMN
from derive.errors import InputError
from derive.records import replace
from derive.typed_math.entries import parse_entry
from derive.typed_math.tokens import Token

_CELL_OR_RULE = re.compile(r"\$[^$]*\$|\([^()]*\)|\\\||\|")
_TABS = re.compile(r" *\t[\t ]*")
_RULE = re.compile(r"[\s:|-]*-[\s:|-]*")
_TABULAR = re.compile(
    r"\\begin\{(tabular|array(?=\}\{[lcr ]*\|))\}(?:\[\w\])?\{(?:[^{}\n]|\{[^{}\n]*\})*\}"
    r"((?s:.{0,50000}?))\\end\{\1\}"
)
_LATEX_RULE = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|cline\{[\d-]*\})")
_BOLD = re.compile(r"\\(?:textbf|mathbf|emph)\{([^{}]*)\}|\*\*([^*]*)\*\*")
_ARITHMETIC = (
    r"(?:[-−+*/×·x()\d. ]|\^\{?[-−]?\d\d?\}?|\\(?:cdot|times)|\\d?frac\{[\d+ ]+\}\{[\d+ ]+\})+"
)
_VALUE = re.compile(rf"(?=.*(?:[\d)] ?/|\.\d|frac|10\^)){_ARITHMETIC}(?:(?:[=≈]|\\approx).*)?")
_WHOLE = re.compile(r"[-−]?\d+")
_PROBABILITY = re.compile(r"([Pp]r?) ?\(([^|]*?)(?:(?:\\?\||\\mid)(.*))?\)")
_QUANTITY = re.compile(r"\\?[^\W\d_]{1,8}(?:_\{?\w+\}?)?\(.*\)|(?:\\[a-z]+|[α-ω])_\{?\w+\}?")


class _Label(NamedTuple):
    name: str  # the heading of its column, if it stands in a row
    text: str

    def __str__(self) -> str:
        return f"{self.name}={self.text}" if self.name and "=" not in self.text else self.text


class _LabelledRow(NamedTuple):
    labels: list[_Label]
    values: dict[int, str]  # by the column's place


def without_tables(lines: list[str]) -> Iterator[str]:
    """The bars between cells end a statement, as a semicolon does."""
    numbered = enumerate(lines, start=1)
    for kind, run in groupby(numbered, lambda line: _kind_of(line[1])):
        numbers, rows = zip(*run, strict=True)
        if kind == "bars":
            header, *body = map(_cells, rows)
            has_header = len(rows) > 2 and _RULE.fullmatch(rows[1])
            claims = _claims(header, body, numbers[0]) if has_header else body
            yield from (" ; ".join(["", *cells, ""]) for cells in (header, *claims))
        elif kind != 1 and len(rows) > 2 and "=" not in rows[0]:  # pasted from a spreadsheet
            header, *body = (_TABS.split(row.strip()) for row in rows)
            claims = _claims(header, body, numbers[0])
            yield from ["", *(" ; ".join(["", *c, ""]) for c in claims)] if claims != body else rows
        else:
            yield from rows


def without_latex_tables(text: str) -> str:
    def claims(table: re.Match[str]) -> str:
        rows = re.split(r"\\\\(?:\[\w+\])?", _LATEX_RULE.sub("", table[2]))
        header, *body = (row.split("&") for row in rows)
        line, mark = text.count("\n", 0, table.start()) + 1, "$" * (table[1] == "tabular")
        found = _claims(header, body, line)
        if found == body:
            return table[0]
        kept = ["\n" * rows[0].count("\n")]
        for row, cells, own in zip(rows[1:], body, found, strict=True):
            above = row[: len(row) - len(row.lstrip())].count("\n")
            new = [f"{mark}{c}{mark} ; " for c, cell in zip(own, cells, strict=True) if c != cell]
            kept += ["\n" * above, *new, "\n" * (row.count("\n") - above)]
        return "; " + "".join(kept)

    return _TABULAR.sub(claims, text)


def as_shown(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """A cell that only its row and column name is shown by them: `cell(j; a)`."""
    inside = tokens[1].inside if len(tokens) == 2 else ()
    bars = [place for place, token in enumerate(inside) if token.text == ROW_AND_COLUMN]
    if len(bars) != 2:
        return tuple(tokens)
    labels = [*inside[: bars[1]]]
    labels[bars[0]] = replace(labels[bars[0]], text=";", source=";")
    return replace(tokens[0], text="cell", source="cell"), replace(tokens[1], inside=tuple(labels))


def _kind_of(line: str) -> str | int:
    """Bars, or else the number of cells between tabs."""
    return "bars" if re.fullmatch(r"\s*\|.*\|.*\|\s*", line) else len(_TABS.split(line.strip()))


def _cells(row: str) -> list[str]:
    return _CELL_OR_RULE.sub(lambda m: "\0" if m[0] == "|" else m[0], row).split("\0")[1:-1]


def _claims(header: list[str], body: list[list[str]], table: int) -> list[list[str]]:
    """The body, with a claim in place of each value."""
    names = [_bare(cell) for cell in header]
    rows = [_row(names, [_bare(cell) for cell in cells]) for cells in body]
    claims = [list(cells) for cells in body]
    for place, name in enumerate(names):
        own = {n: row for n, row in enumerate(rows) if name and row.labels and place in row.values}
        column = list(own.values())
        heads = (
            _products(name, place, column)
            or _by_own_labels(names, place, column)
            or [_head(row.labels, name, table) for row in column]
        )
        for (number, row), head in zip(own.items(), heads, strict=True):
            claims[number][place] = f"{head} = {row.values[place]}" if head else body[number][place]
    return claims


def _row(names: list[str], texts: list[str]) -> _LabelledRow:
    """The cells before the first value say which row this is."""
    if len(names) != len(texts):
        return _LabelledRow([], {})
    values = {
        place: text
        for place, (name, text) in enumerate(zip(names, texts, strict=True))
        if _VALUE.fullmatch(text) or (_WHOLE.fullmatch(text) and place and _is_head(name))
    }
    labels = zip(names[: min(values, default=0)], texts, strict=False)
    return _LabelledRow([_Label(*pair) for pair in labels if pair[1]], values)


def _products(name: str, place: int, rows: Sequence[_LabelledRow]) -> list[str]:
    """The figures before a product, if most rows show that they are just its factors."""
    if name.lower() != "product":
        return []
    factors = [[text for at, text in row.values.items() if at < place] for row in rows]
    if not all(own[1:] and all(re.fullmatch(_ARITHMETIC, t) for t in own) for own in factors):
        return []
    heads = [" * ".join(f"({text})" for text in own) for own in factors]
    fitting = sum(map(_is_about, heads, (row.values[place] for row in rows)))
    return heads if 2 * fitting > len(rows) else []


def _is_about(one: str, other: str) -> bool:
    with suppress(InputError, TypeError):  # which a symbol raises
        return isclose(parse_entry(one), parse_entry(other), rel_tol=0.05)
    return False


def _by_own_labels(names: Sequence[str], place: int, rows: Sequence[_LabelledRow]) -> list[str]:
    """Where the headings name every label, a probability takes just those that it names itself.

    That is not so if its value changes with the others throughout.
    """
    column, kinds = names[place], {label.name for row in rows for label in row.labels}
    if not _PROBABILITY.fullmatch(column) or any(_has_brackets(row.labels) for row in rows):
        return []
    if not all(any(_mentions(name, kind) for name in names) for kind in kinds):
        return []
    heads = [_filled(column, [x for x in row.labels if _mentions(column, x.name)]) for row in rows]
    claims = set(zip(heads, (row.values[place] for row in rows), strict=True))
    return [] if len(set(heads)) < len(claims) == len(rows) else heads


def _has_brackets(labels: Sequence[_Label]) -> bool:
    return any(re.search(r"[()]", text) for label in labels for text in label)


def _head(row: Sequence[_Label], column: str, table: int) -> str:
    """What a cell is the value of."""
    corner, first = row[0]
    if _is_head(first):
        return _filled(first, [_Label("" if _is_head(corner) else corner, column)])
    if _is_head(corner) and not _is_head(column):
        return _filled(corner, [_Label("", first), _Label("", column)])
    if _has_brackets(row):
        return ""
    simple = _PROBABILITY.fullmatch(column)
    is_event = simple and not simple[3] and not any(_mentions(column, name) for name, _ in row)
    if _is_head(column) and not is_event:
        return _filled(column, row)
    labels, bar = ", ".join(map(str, row)), ROW_AND_COLUMN
    return f"P({labels} {bar} {simple[2] if simple else column} {bar} {table})"


def _filled(head: str, labels: Sequence[_Label]) -> str:
    """Each label takes the place of its name. One that has none there is a further argument."""
    is_probability, rest = _PROBABILITY.fullmatch(head), []
    for label in labels:
        name, _, text = (part.strip() for part in str(label).rpartition("="))
        if found := _mentions(head, name):
            is_event = found[1] is None and (is_probability or name[:1].isupper())
            value = f"{name}={text}" if is_event else f"_{{{text}}}" if found[1] else text
            head = head[: found.start()] + value + head[found.end() :]
        else:
            rest.append(str(label) if is_probability else text)
    if rest and is_probability:  # with several, nothing says which is the condition
        return f"{head[:-1]}{', ' if is_probability[3] else ' | '}{rest[0]})" * (len(rest) == 1)
    if not rest:
        return head
    if re.search(r"(?:\||\\mid).*\)$", head):
        return f"{head[:-1]}, {', '.join(rest)})"
    name, _, arguments = head.partition("(")
    kept = [] if re.fullmatch(r"[a-z]?\)?", arguments) else [arguments[:-1]]  # not an index
    return f"{name}({', '.join([*rest, *kept])})"


def _mentions(head: str, name: str) -> re.Match[str] | None:
    """The name as a subscript, or as an argument that has no value yet."""
    word = re.escape(name)
    pattern = rf"(_(?:\{{{word}\}}|{word}\b))|(?<=[(,| ]){word}(?= *(?:[,)|]|\\mid))"
    return re.search(pattern, head, re.I) if name else None


def _is_head(text: str) -> bool:
    return bool(_PROBABILITY.fullmatch(text) or _QUANTITY.fullmatch(text))


def _bare(cell: str) -> str:
    text = _BOLD.sub(lambda found: found[1] or found[2] or "", cell)
    return " ".join(re.sub(r"[$`]|\\[()]", "", text).replace("\\|", "|").strip(" *").split())
