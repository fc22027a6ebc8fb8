"""The figures that a text quotes: 0.2, 20%, 1/5, 40, "one day in five", "twice as likely"."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

import sympy
from msgspec import Struct

from derive.exact.arithmetic import decimal_value
from derive.exact.values import Exact
from derive.placeholders.scope import PLACEHOLDER

# Below this, a whole number in a text is more often a label or a time than a quantity.
LEAST_QUANTITY = 10

_UNITS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = (
    {word: number for number, word in enumerate(_UNITS, 1)}
    | {word: 10 * number for number, word in enumerate(_TENS, 2)}
    | {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
)
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
WHOLE = rf"(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d{{1,30}}|{_WORD}(?:[ -]{_WORD}){{0,3}})"
_DECIMAL = r"(?:\d{0,30}\.\d{1,30}|0(?:,|\{,\})\d{2,30}|\d{1,30}(?=e-))(?:e-\d{1,2})?"
_FIGURE = re.compile(
    rf"""(?<![\w.\\])(?:
      (?P<top>{WHOLE})
        (?:\ ?/\ ?|(?:\ [a-z]+){{0,3}}?\ (?:in|out\ of|of|per)\ (?:every\ |the\ |an?\ )?)
        (?P<bottom>{WHOLE})(?!\.?\d|\ ?\\?%)
    | (?P<share>a|{_WORD})[ -](?P<part>{"|".join(_PARTS)})s?\b(?=\ (?:of|chance)|[.,;])
    | (?P<half>half\b|fifty-fifty)
    | (?:twice|(?P<times>{_DECIMAL}|{WHOLE})\ times)\ (?:as|more)\ (?:likely|often|probable)
    | (?P<number>{_DECIMAL}|{WHOLE})(?P<percent>\$?(?:\\[,;]|[ ~])?(?:\\?%|per\ ?cent))?(?![\w:]\d)
    )| \\[dt]?frac\ ?(?:\{{(?P<above>\d{{1,30}})\}}|(?P<over>\d))
        \ ?(?:\{{(?P<below>\d{{1,30}})\}}|(?P<under>\d))
    | (?P<vulgar>[¼-¾⅐-⅞])""",
    re.VERBOSE | re.IGNORECASE,
)
# Digits that are no claim about the model.
_NO_FIGURES = re.compile(
    rf"""{PLACEHOLDER.pattern} | \{{%.*?%\}} | \]\([^()]*\)(?:\{{[^{{}}]*\}})? | https?://\S+
    | _\{{[^{{}}]*\}} | \\[hv]space\*?\{{[^{{}}]*\}}
    | \b(?:section|chapter|figure|fig|table|exercise|problem|example|equation|lecture|slide|page)
      s?\.?[ ~]\(?\d+(?:\.\d+)* | §\ ?[\d.]+
    | (?:[\d.]+|\d/\d|half\ a)\ (?:points?|pts?|marks?|decimals?|digits|significant|cm)\b
    | \bwithin\ [\d.]+\\?%?""",
    re.VERBOSE | re.IGNORECASE,
)


class StatedNumber(Struct, frozen=True):
    typed: str
    value: Exact
    slack: Exact = sympy.S.Zero  # half a unit in its last place, if it may be rounded
    is_ratio: bool = False  # of two probabilities, as in "twice as likely"

    @property
    def is_whole(self) -> bool:
        return bool(self.value.is_Integer) and not self.is_ratio

    @property
    def is_round(self) -> bool:
        """As a threshold or a supposition tends to be, and a worked result seldom is."""
        return bool((20 * self.value).is_Integer and self.value < 1) or self.value * 100 == 1

    def rounds(self, value: Exact) -> bool:
        return bool(value.is_comparable and abs(abs(value) - self.value) <= self.slack)


def figures_in(text: str) -> Iterator[StatedNumber]:
    """Those outside placeholders, without their signs. "3 of 10" gives 3/10, 3 and 10."""
    for found in _FIGURE.finditer(_NO_FIGURES.sub(" ; ", " ".join(text.split()))):
        typed = found[0].rstrip("$")
        if top := found["top"] or found["above"] or found["over"]:
            above, below = map(
                number_in, (top, found["bottom"] or found["below"] or found["under"])
            )
            yield from [StatedNumber(typed, above / below)] if below else []
            yield from (StatedNumber(typed, above), StatedNumber(typed, below))
        elif found["part"]:
            yield StatedNumber(typed, number_in(found["share"]) / _PARTS[found["part"].lower()])
        elif found["half"] or found["vulgar"]:
            share = Fraction(unicodedata.numeric(found["vulgar"] or "½")).limit_denominator(10)
            yield StatedNumber(typed, sympy.Rational(share))
        elif not found["number"]:
            yield StatedNumber(typed, number_in(found["times"] or "2"), is_ratio=True)
        else:
            scale = 100 if found["percent"] else 1
            yield StatedNumber(
                typed, number_in(found["number"]) / scale, _slack(found["number"]) / scale
            )


def number_in(text: str) -> Exact:
    if text[0].isalpha():
        total = 0
        for number in (_WORDS.get(word, 1) for word in re.split("[ -]", text.lower())):
            total = max(total, 1) * number if number >= 100 else total + number
        return sympy.Integer(total)
    return decimal_value(_decimal(text))


def _decimal(text: str) -> Decimal:
    return Decimal(re.sub(r"^0\{?,\}?", "0.", text).replace(",", ""))


def _slack(text: str) -> Exact:
    """One significant digit says too little to be taken for a rounded value."""
    if text[0].isalpha() or len((parts := _decimal(text).as_tuple()).digits) < 2:
        return sympy.S.Zero
    return sympy.Integer(10) ** parts.exponent / 2
