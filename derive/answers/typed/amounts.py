"""One typed number or formula, with any working before it: `592/2083 ≈ 0.284`."""

import re
from contextlib import suppress
from fractions import Fraction

import sympy
from msgspec import Struct

from derive.answers.answer_values import within
from derive.answers.close_calls import doubt_near_one, doubt_rounded_key
from derive.answers.context import Context
from derive.answers.same_formula import same_formula
from derive.answers.stored import NONE, as_decimal, stored_value
from derive.answers.typed.punctuation import cut, has, is_none, is_wrapped, split
from derive.errors import InputError
from derive.exact.values import Exact, exact_text, typed_text
from derive.reading.sheets.decimal_marks import readings
from derive.records import replace
from derive.typed_math.codes import OVER
from derive.typed_math.functions import with_arguments_apart
from derive.typed_math.spellings import INFINITY, ROUGHLY
from derive.typed_math.typed_values import read_value

_INFINITY = re.compile(rf"(?i)([-+]?) ?(?:{'|'.join(INFINITY)}|infinite)")
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)")
_ROUGHLY = rf"(?:(?:{'|'.join(ROUGHLY)}|exactly)(?:\.(?= ))?|approx\.|~)"
_PRECISION = (
    r"(?:rounded(?: to)? )?(?:to )?(?:\d|two|three|four) ?"
    r"(?:s\.? ?f|d\.? ?p|sig\.? ?figs?|significant (?:digits|figures)|decimals?(?: places)?)\.?"
)
_UNITS = (
    r"(?:time )?steps?|days?|moves?|turns?|rounds?|visits?|transitions?|(?:free )?parameters?"
    r"|params|values|entries|rows|cells|numbers|chance|probability|cm|mm|kg"
)
_EVERY_STATE = (
    r"[a-z] ?(?:≥|>=) ?0|0 ?(?:≤|<=) ?[a-z] ?(?:≤|<=) ?\w+"
    r"|[a-z] ?= ?0, ?1,(?: ?2,)? ?(?:…|\.{2,3})?(?:, ?\w+)?"
)
_WORDING = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (
            rf",? (?:(?:which|that) is|i\.e\.,?|so|or(?= {_ROUGHLY})) (?=(?:{_ROUGHLY} ?)?[-.\d])",
            "=",
        ),
        (rf"(?<![^\W\d]){_ROUGHLY} ?(?=[-.\d])", ""),
        (rf",? \(?(?:{_PRECISION}|rounded|approx\.?|approximately|exactly|on average)\)?$", ""),
        (rf"(?<=[\d%)]) (?:{_UNITS})(?= ?(?:$|[=(]))", ""),
        (r"(?<=\d) ?e ?([-+]) ?(?=\d{1,3}$)", r"e\1"),  # 2.84 e-1
        (r",? (?:for|if|assuming) 0 ?[<≤] ?\w+ ?[<≤] ?1$", ""),
        (rf"(?:,|,? for(?: all)?) (?:{_EVERY_STATE})$", ""),
        (r"^(?:\\?pi|π)\(k\) ?= ?", ""),  # a name, and no product
    ]
]
_MIXED_NUMBER = re.compile(r"([1-9]\d{0,5}) ([1-9]\d{0,5})/([1-9]\d{0,5})")
_PLAIN = r"-?[\d.,]*\d(?: ?/ ?\d+| ?%|[eE]-?\d+)?"
_IN_BRACKETS = re.compile(rf"(.*[\d%}})]) ?\(([=~]?) ?({_PLAIN})\)")  # 2/7 (0.286)
_SAID_TWICE = re.compile(rf"(.*[\d%}})])(?:,? or|,) ({_PLAIN})")  # 2/7 or 0.286
_DECIMAL = re.compile(
    r"[-+]?\d*(?:[.,](\d*))?(?:(?:[eE]|[*xX] ?10\^)[{(]?([-+]?\d{1,3})[})]?)?(%?)"
)
_PROBABILITY = re.compile(r"(?i)\bpr?\([^()]*\)")
_ARITHMETIC = re.compile(r"(?:[\s\d.+\-*/()\[\]{}α]|\\frac)*")
_DEFINITION = re.compile(r"([^\W\d]\w*) ?= ?(.+)")
_BARE_DEFINITION = re.compile(
    r"[,;] (?:and )?([^\W\d] ?=[^=,;]+)$|,? \((?:where |with )?([^\W\d] ?=[^=]+)\)$"
)
_WORDS_FOR_COUNTS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_LONG = 100  # characters; so long a value is likely to be pasted from the key
_EARLY_ROUNDING = sympy.Rational(1, 20)  # how far working may stray from the value that it gives


class TypedSide(Struct, frozen=True):
    """One side of an equals sign."""

    text: str
    value: Exact | None  # None for "undefined"

    def rounds(self, exact: Exact) -> bool:
        """Whether this is a decimal that shows the value, to however few digits."""
        found = _DECIMAL.fullmatch(self.text.replace(" ", ""))
        if not (found and self.value is not None and exact.is_number and exact.is_finite):
            return False
        if not found[1] and abs(self.value) <= 1 and not found[2] and not found[3]:
            return bool(self.value == exact)  # 0 and 1 are claims of their own
        power = int(found[2] or "0") - len(found[1] or "") - 2 * len(found[3])
        return bool(abs(self.value - exact).evalf(30) <= sympy.Integer(10) ** power / 2)


class Amount(Struct, frozen=True):
    sides: tuple[TypedSide, ...]  # the last is the answer
    otherwise: tuple[TypedSide, ...] = ()  # what else the text could mean

    @property
    def value(self) -> Exact | None:
        return self.sides[-1].value

    def times(self, factor: Exact) -> "Amount":
        if factor == 1:
            return self
        sides = (
            s if s.value is None else TypedSide(f"({s.text})", s.value * factor) for s in self.sides
        )
        return Amount(tuple(sides))

    def __str__(self) -> str:
        last = self.sides[-1]
        if last.value is None:
            return NONE
        text = exact_text(last.value)
        if last.value.free_symbols:
            shown = last.value.evalf(6) if re.search(r"[.,]\d", last.text) else last.value
            return sympy.sstr(shown, full_prec=False).replace("**", "^")  # type: ignore[no-any-return]
        if _DECIMAL.fullmatch(last.text.replace(" ", "")) or last.value.is_Integer:
            return typed_text(last.value, decimal=True)
        decimal = as_decimal(text)
        if decimal == text or len(text) > _LONG:
            return decimal
        return f"{text} {'=' if stored_value(decimal) == last.value else '≈'} {decimal}"


class AmountReader(Struct, frozen=True):
    """Reads and compares the values of one answer."""

    context: Context
    symbols: frozenset[Exact] = frozenset()  # those of the right answer
    stored: tuple[str, ...] = ()  # its values: one pasted from the key may be too long to parse
    whole: bool = False

    def read(self, text: str) -> Amount:
        text = text.strip('"')
        if is_none(text):
            return Amount((TypedSide(text, None),))
        if text in self.stored and (self.symbols or len(text) > _LONG):
            return Amount((TypedSide(text, stored_value(text)),))
        text, definitions = self._definitions(text)
        for pattern, replacement in _WORDING:
            text = pattern.sub(replacement, text)
        if text.startswith("=") or text.endswith("=") or not text:
            raise InputError("a value is missing.")
        *working, last = split(text, "=")
        if working and not _is_symbolic_working(working[0], first=True):
            first = self._figure(working[0], definitions).value
            if first is not None and first.is_Symbol:
                raise InputError(f"'{working[0]}' is not what was asked for.")
        earlier = [self._figure(s, definitions) for s in working if not _is_symbolic_working(s)]
        answer = self._last(last, definitions)
        return replace(answer, sides=(*earlier, *answer.sides))

    def _definitions(self, text: str) -> tuple[str, dict[Exact, Exact]]:
        """Parts a formula from the symbols that it defines: `p/(p + q), where q = 1 - p`."""
        if self.symbols:  # with no "where", a definition is told by its place
            text = _BARE_DEFINITION.sub(lambda found: f" where {found[1] or found[2]}", text)
        formula, tail = cut(text, r"[,;]? (?:where|with) ") or (text, "")
        definitions: dict[Exact, Exact] = {}
        for piece in split(tail, r",|\band\b"):
            found = _DEFINITION.fullmatch(piece)
            if found is None or sympy.Symbol(found[1]) in self._known_symbols():
                raise InputError(f"'{piece}' does not define a new symbol.")
            definitions[sympy.Symbol(found[1])] = self._value(found[2], definitions)
        return formula, definitions

    def _last(self, text: str, definitions: dict[Exact, Exact]) -> Amount:
        """The answer may be given twice: `2/7 (0.286)`, `2/7 or 0.286`."""
        if found := _SAID_TWICE.fullmatch(text):
            first, second = (self._figure(each, definitions) for each in found.groups())
            if not self._restates(second, first):
                raise InputError("it gives two different values.")
            return Amount((first, second))
        if (found := _IN_BRACKETS.fullmatch(text)) and not is_wrapped(found[1]):
            with suppress(InputError):
                first, second = (self._figure(found[n], definitions) for n in (1, 3))
                if found[2] or (first.text != second.text and self._restates(second, first)):
                    return Amount((first, second))
                return Amount((self._figure(text, definitions),), (first, second))
        if text.endswith("!"):  # 12! may be a factorial, or 12 with emphasis
            return Amount(
                (self._figure(text, definitions),), (self._figure(text[:-1], definitions),)
            )
        return Amount((self._figure(text, definitions),))

    def _restates(self, one: TypedSide, other: TypedSide) -> bool:
        if one.value is None or other.value is None or one.value.free_symbols:
            return False
        if other.value.free_symbols:
            return False
        is_fraction = re.search(f"[/%{OVER}¼-¾⅐-⅞]|frac", one.text + other.text) is not None
        is_rounding = is_fraction and (one.rounds(other.value) or other.rounds(one.value))
        return is_rounding or within(one.value, other.value, self._tolerance)

    def _figure(self, text: str, definitions: dict[Exact, Exact]) -> TypedSide:
        return TypedSide(text, None if is_none(text) else self._value(text, definitions))

    def _value(self, text: str, definitions: dict[Exact, Exact]) -> Exact:
        if infinity := _INFINITY.fullmatch(text):
            return -sympy.oo if infinity[1] == "-" else sympy.oo
        if found := readings(text):
            return sympy.Rational(self._likeliest(text, found))
        if text.casefold() in _WORDS_FOR_COUNTS:
            return sympy.Integer(_WORDS_FOR_COUNTS.index(text.casefold()))
        if (mixed := _MIXED_NUMBER.fullmatch(text)) and int(mixed[2]) < int(mixed[3]):
            return int(mixed[1]) + sympy.Rational(int(mixed[2]), int(mixed[3]))
        if has(text, r"[≠<>≤≥±]"):
            raise InputError("it should be one value, and not a bound or a range.")
        text = with_arguments_apart(text)
        if self.context.decimal_mark == ".":
            text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
        text = _COMMA_IN_NUMBER.sub(".", text)
        has_letters = re.search(r"[^\W\d]", text)
        if has_letters and self.symbols:
            definitions = self._other_spellings(text) | definitions
        symbols = self._known_symbols() | definitions.keys() if has_letters else frozenset()
        return read_value(text, symbols).xreplace(definitions)

    def _other_spellings(self, text: str) -> dict[Exact, Exact]:
        """The symbols that single letters can only mean: p for a phone's `P`, height for `h`."""
        known, found = self._known_symbols(), {}
        for letter in set(re.findall(r"(?<![^\W\d]|\\)[^\W\deEx](?![\w(])", text)):
            meant = [s for s in known if re.fullmatch(rf"(?i){letter}([a-z]{{3,}})?", s.name)]
            if len(meant) == 1 and sympy.Symbol(letter) not in known:
                found[sympy.Symbol(letter)] = meant[0]
        return found

    def _known_symbols(self) -> frozenset[Exact]:
        return self.symbols | self.context.subject.symbols

    def _likeliest(self, text: str, found: dict[str, Fraction]) -> Fraction:
        whole = {value for value in found.values() if value.denominator == 1}
        if self.whole and len(whole) == 1:
            return whole.pop()
        mark = self.context.decimal_mark if "," in text else "."
        return found.get(mark, next(iter(found.values())))

    @property
    def _tolerance(self) -> Exact:
        return sympy.S.Zero if self.whole else self.context.tolerance

    def matches(self, given: Amount, stored: str | None) -> bool:
        """Raises `InputError` if some of the text is right and some is not."""
        right = None if stored is None else stored_value(stored)
        verdicts = [self._is_right(side, right) for side in given.sides]
        if not any(verdicts):
            if any(self._is_right(other, right) for other in given.otherwise):
                if given.sides[-1].text.endswith("!"):
                    raise InputError("it is right unless its ! is a factorial.")
                raise InputError("it may be a product, or a right value and another.")
            self._doubt_close_call(given.value, right, is_within=False)
            return False
        first = verdicts.index(True)
        for index, side in enumerate(given.sides):
            if not (verdicts[index] or self._is_excused(side, right, is_working=index < first)):
                raise InputError(f"'{given.sides[first].text}' is right, but '{side.text}' is not.")
        last = max(index for index, is_right in enumerate(verdicts) if is_right)
        self._doubt_close_call(given.sides[last].value, right, is_within=True)
        return True

    def _doubt_close_call(self, value: Exact | None, right: Exact | None, is_within: bool) -> None:
        if value is None or right is None or not self.context.doubts_close_calls:
            return
        if is_within:
            doubt_near_one(value, right, self.context.tolerance)
        elif not self.context.subject.question:
            doubt_rounded_key(value, right, self.context.tolerance)

    def _is_excused(self, side: TypedSide, right: Exact | None, is_working: bool) -> bool:
        """Beside the right value may stand its rounding, or working with rounded numbers."""
        if side.value is None or right is None or self.whole:
            return False
        is_sum = is_working and not readings(side.text) and bool(re.search(r"[.,]\d", side.text))
        return side.rounds(right) or (is_sum and within(side.value, right, _EARLY_ROUNDING))

    def _is_right(self, side: TypedSide, right: Exact | None) -> bool:
        value = side.value
        if value is None or right is None:
            return value is right
        if value.free_symbols or right.free_symbols:
            has_decimals = re.search(r"[.,]\d", side.text)
            tolerance = self._tolerance if has_decimals else sympy.S.Zero
            return same_formula(value, right, tolerance, is_expanded="(" not in side.text)
        if not (value.is_finite and right.is_finite):
            return bool(value == right)
        is_coarse = self.context.accepts_coarse and not self.whole and side.rounds(right)
        return is_coarse or within(value, right, self._tolerance)


def _is_symbolic_working(side: str, first: bool = False) -> bool:
    """Whether a side is a formula in probabilities, such as `P(b, j)/P(j)`, which is not marked.

    The `first` side may not subtract, since `1 - P(b)` would name another value than was asked.
    """
    terms = _PROBABILITY.findall(side)
    is_formula = len(terms) > 1 and _ARITHMETIC.fullmatch(_PROBABILITY.sub("", side)) is not None
    return is_formula and not (first and "-" in _PROBABILITY.sub("", side))
