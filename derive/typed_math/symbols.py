"""The symbols that a formula may use, however their names are typed."""

import re
from collections.abc import Iterable

from derive.exact.values import Exact
from derive.notation.signs import GREEK
from derive.typed_math import codes

_GREEK_NAMES = {letter: name.removeprefix("var") for name, letter in GREEK.items()}
_GREEK_LETTER = re.compile(f"[{''.join(_GREEK_NAMES)}]")
_TYPESETTING = str.maketrans(
    dict.fromkeys((codes.TEXT, codes.END_TEXT, codes.NAME, codes.END_NAME), "")
    | dict.fromkeys((codes.ROW, codes.GAP, codes.THIN), " ")
    | {codes.OPEN: "{", codes.CLOSE: "}"}
)


def plain(text: str) -> str:
    """The text without the marks of how it was set."""
    return " ".join(text.translate(_TYPESETTING).split())


def spelling(text: str) -> str:
    """The same for all ways to type a name: `θ_{a,1}` and `theta_a_1` are `thetaa1`."""
    named = _GREEK_LETTER.sub(lambda letter: _GREEK_NAMES[letter[0]], plain(text))
    return re.sub(r"[\s^_{},]", "", named)


class Symbols:
    def __init__(self, symbols: Iterable[Exact] = ()) -> None:
        self._by_name = {str(symbol): symbol for symbol in sorted(symbols, key=str)}
        self._symbols = {spelling(name): symbol for name, symbol in self._by_name.items()}
        for short, long in (("eps", "epsilon"), ("lam", "lambda")):
            if short in self._symbols:
                self._symbols.setdefault(long, self._symbols[short])

    def __len__(self) -> int:
        return len(self._by_name)

    def symbol(self, text: str) -> Exact | None:
        """The symbol with just this name or, failing that, one that is spelt alike."""
        return self._by_name.get(text, self._symbols.get(spelling(text)))

    def is_scalar(self, name: str) -> bool:
        """Whether the name stands for one value, so that a bracket after it is a factor."""
        return spelling(name) in self._symbols

    def letters_of(self, word: str) -> list[str] | None:
        """The factors of a word such as `pq`, if all its letters but the last are symbols."""
        if len(word) < 2 or self.is_scalar(word) or word in GREEK:
            return None
        return list(word) if all(map(self.is_scalar, word[:-1])) else None
