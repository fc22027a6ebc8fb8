"""Taking a typed answer apart into its items, whichever brackets and separators it uses."""

import re
from collections.abc import Iterable, Iterator

from derive.errors import InputError

_OPENING, _CLOSING = "([{⟨", ")]}⟩"
_HIDDEN = "\0"
_PRIVATE_USE = 0xF0000
_NONE = re.compile(
    r"none|empty( set)?|nothing|null|undefined|no (edges|arrows|limit)|does not exist|dne|"
)
_WORKED_OUT = re.compile(r"(P\([^()]*\)) ?= ?([^P]+)")  # P(b | j) = 2/7 = 0.286
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\\\", ";"),
        (r"\$|\\[()\[\]!]|\\(left|right|displaystyle)(?![a-z])", ""),
        (r"\\[,;: ]|\\q?quad|[ \t\u2009\u202f]+", " "),
        (r"\\(?:text|mathrm|textbf|mathbf|texttt)\{([^{}]*)\}", r"\1"),
        (r"\\boxed(?=\{)|\\(?=[{}%])", ""),
        (r"\\begin\{[pb]?matrix\}", "["),
        (r";?\s*\\end\{[pb]?matrix\}", "]"),
        (r" ?& ?", ", "),
        (r"\{,\}", ","),
        (r"(?<=[:=] )<([^<>]*[\d)])>", r"⟨\1⟩"),
        (r"\\langle|^<(?=.*>$)|(?<== )<(?=.*>$)", "⟨"),
        (r"\\rangle", "⟩"),
        (r"(⟨[^⟩]*)>$", r"\1⟩"),
        (r"\\mid(?![a-z])", "|"),
        (r"\\(to|rightarrow)(?![a-z])|[→⟶⇒➔➝]|[-–—=]+ ?>", "->"),
        ("∣", "|"),
        (r"\\leftarrow|←", "<-"),
        (r"\\(emptyset|varnothing)|[∅Ø]", "{}"),
        (r"\\approx|~=|≈", "="),
        (r"\\l?neg ?", "¬"),
        (r"[“”]", '"'),
        (r"(?<![\d.,])0·(?=\d)", "0."),
        (r"(?<=\d) ?[xX] ?(?=10\^)", "×"),
        (r"(?i)^\s*('|about|approx\.?|approximately) ?(?=[-.\d])", ""),
        (r"^\s*[=~](?=\s*[-\d.\\(])|(?<!\.)[.;,]\s*$", ""),
    ]
]


def cleaned(text: str, names: Iterable[str] = ()) -> str:
    """With one spelling for each bracket and separator. Arithmetic is left as it is.

    So are the names, since `$20k` and `R&D` are not LaTeX.
    """
    at_risk = {name for name in names if name in text and cleaned(name) not in (name, "")}
    longest_first = sorted(at_risk, key=lambda name: (-len(name), name))
    stand_ins = {_PRIVATE_USE + index: name for index, name in enumerate(longest_first)}
    for code, name in stand_ins.items():
        text = text.replace(name, chr(code))
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text.strip().translate(stand_ins)


def is_none(text: str) -> bool:
    return _NONE.fullmatch(unwrapped(text).casefold()) is not None


def split(text: str, separator: str) -> list[str]:
    """The pieces between the pattern's matches outside brackets and quotes; none is empty."""
    cuts = [at for match in re.finditer(separator, _outline(text)) for at in match.span()]
    ends = [0, *cuts, len(text)]
    pieces = (text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True))
    return [piece for piece in pieces if piece]


def has(text: str, pattern: str) -> bool:
    return re.search(pattern, _outline(text)) is not None


def is_wrapped(text: str) -> bool:
    return re.fullmatch(rf'[(\[{{⟨"]{_HIDDEN}*[)\]}}⟩"]', _outline(text)) is not None


def unwrapped(text: str) -> str:
    return text[1:-1].strip() if is_wrapped(text) else text


def entries(text: str, count: int) -> list[tuple[str, str]]:
    """Labels and values. Without labels, which are then empty, there must be `count` values."""
    *names, last = split(text, "=") or [""]
    if names and is_wrapped(last) and has(unwrapped(last), "[,;]") and not has(text, "[,;:]"):
        text = last  # π = (0.3, 0.7)
    text = unwrapped(text)
    if has(text, "[:=]"):
        return _labelled(text, ":" if has(text, ":") else "=")
    # In this order, decimal commas stay in their numbers.
    for separator in (r"[;\n]", r",\s", r"\s", ","):
        pieces = split(text, separator)
        if len(pieces) == count:
            return [("", piece) for piece in pieces]
    raise InputError(f"it should have {count} values, with semicolons between them.")


def _labelled(text: str, sign: str) -> list[tuple[str, str]]:
    worked = [_WORKED_OUT.fullmatch(piece) for piece in split(text, r"[;\n]|,\s*(?=P\()")]
    if all(worked):
        return [(found[1], found[2]) for found in worked if found]
    for pieces in _labelled_splits(text, sign):
        if all(len(split(piece, sign)) == 2 for piece in pieces):
            return [(label, value) for label, value in (split(piece, sign) for piece in pieces)]
    raise InputError("write each value as name: value, with semicolons between them.")


def _labelled_splits(text: str, sign: str) -> Iterator[list[str]]:
    yield split(text, r"[;\n]")
    for separator in (r",\s", ",", rf"(?<![{sign}\s])\s+(?![{sign}\s])"):
        pieces, waiting = [], []
        for piece in split(text, separator):
            waiting.append(piece)  # a label may have commas of its own
            if has(piece, sign):
                pieces.append(", ".join(waiting))
                waiting = []
        yield pieces + waiting


def _outline(text: str) -> str:
    """The text with all that stands inside brackets or quotes hidden."""
    shown, depth, quoted = [], 0, False
    for character in text:
        was_inside = depth > 0 or quoted
        if character == '"':
            quoted = not quoted
        elif not quoted:
            depth += (character in _OPENING) - (character in _CLOSING)
        shown.append(_HIDDEN if was_inside and (depth > 0 or quoted) else character)
    return "".join(shown)
