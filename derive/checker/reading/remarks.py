"""Tells the words of a remark from the names in a formula."""

import re
from collections.abc import Callable, Iterator, Sequence

from derive.checker.reading import UNSPACED
from derive.checker.reading.spelt_signs import (
    NOTHING,
    WORDS,
    IsKnown,
    TokenWindow,
    is_probability,
    with_signs,
)
from derive.checker.rules import Rules
from derive.records import replace
from derive.typed_math import codes
from derive.typed_math.tokens import Token

_NEVER_NAMES = frozenset(
    re.findall(
        r"\w+",
        "so and or then thus hence therefore since because by as is are for if where with when "
        "which also but given from using the we it that this to of in on now let not all",
    )
)

# The first rule that answers says whether a word is prose. One that none answers for is prose.
WORD_RULES = Rules[Callable[[TokenWindow], bool | None]]()


def marked(tokens: Sequence[Token], is_known: IsKnown) -> list[Token]:
    """The tokens with remarks as `prose`. Brackets around a remark or a claim are opened."""
    tokens = list(_opened(with_signs(tokens, is_known), is_known))
    result = [NOTHING, NOTHING]
    for place, token in enumerate(tokens):
        if token.kind in WORDS:
            rest = [*(t for t in tokens[place + 1 : place + 4] if t.text != "&"), NOTHING, NOTHING]
            at = TokenWindow(result[-2], result[-1], token, rest[0], rest[1], is_known)
            answers = (rule.apply(at) for rule in WORD_RULES)
            is_prose = next((answer for answer in answers if answer is not None), True)
        else:
            is_prose = _is_remark_sign(token, result[-1])
        result.append(replace(token, kind="prose") if is_prose else token)
    return result[2:]


def _is_remark_sign(token: Token, before: Token) -> bool:
    is_quoted = token.kind == "quote" and before.kind != "sign"
    is_command = token.kind == "unknown" and not token.is_tex
    return is_quoted or is_command or token.is_a("other", "∀✓✔✗—✅❌#")


def _opened(tokens: Iterator[Token], is_known: IsKnown) -> Iterator[Token]:
    before, is_script = NOTHING, False
    for token in tokens:
        if token.kind == "group" and any(inner.kind == "perp" for inner in token.inside):
            is_denied = before.is_a("other", "¬")
            for inner in _opened(iter(token.inside), is_known):
                denies = is_denied and inner.kind == "perp"
                yield replace(inner, text=codes.STRIKE + inner.text) if denies else inner
        elif token.kind == "group" and not is_script and _is_remark(token, before, is_known):
            yield Token("prose", "(", token.position)
            yield from _opened(with_signs(token.inside, is_known), is_known)
            yield Token("prose", ")", token.position)
        else:
            yield token
        before, is_script = token, before.text == "_"


def _is_remark(group: Token, before: Token, is_known: IsKnown) -> bool:
    """Whether brackets hold a remark, such as (Bayes' rule) or [2 d.p.] or a line's number."""
    is_argument = before.kind in ("power", "operator", "sign") or before.text in ("_", "∑")
    is_argument |= before.text == "'" and not group.spaced
    is_argument |= before.kind in WORDS and (not group.spaced or is_known(before.text))
    is_argument |= before.kind == "group" and before.text == codes.OPEN and not group.spaced
    if group.text not in "([" or is_argument or (before.kind == "number" and not group.spaced):
        return False
    is_apart = before.kind == "gap" or before.text == "&"
    if is_apart and re.fullmatch(r"\d{1,2}|[a-z*]|[ivx]+", group.content):
        return True
    if before.kind == "number" and group.spaced and re.fullmatch(r"[~≈ ]*[\d.]+ ?%", group.content):
        return True
    inside = marked(group.inside, is_known)
    return any(t.kind in ("prose", "sign") or t.text == "." for t in inside) and (
        group.spaced or group.is_tex
    )


def _is_in_formula(at: TokenWindow) -> bool:
    return at.before.kind in ("operator", "sign", "perp") or at.before.text in ("|", "¬")


def _starts_sentence(at: TokenWindow) -> bool:
    is_word = at.after.kind == "word" and at.after.spaced and len(at.after.text) > 1
    return is_word and not (at.is_known(at.after.text) or at.token.is_tex)


@WORD_RULES.rule("pi_Sunny + pi_Rainy + pi_Cloudy = 1", "weather")
def _script(at: TokenWindow) -> bool | None:
    return False if at.before.kind == "power" or at.before.text == "_" else None


@WORD_RULES.rule("P(c) = 0.5 所以 = 1/2")
def _word_of_an_unspaced_script(at: TokenWindow) -> bool | None:
    if at.token.kind == "word" and re.search(f"[{UNSPACED}]", at.word) and not at.is_known(at.word):
        return not (at.after.kind == "group" and not at.after.spaced)
    return None


@WORD_RULES.rule("P(c, r) = 0.5 * 0.8 which = 0.4")
def _linking_word(at: TokenWindow) -> bool | None:
    return True if at.word.lower() in _NEVER_NAMES and not at.is_known(at.word) else None


@WORD_RULES.rule(r"$P(c) = \text{the prior} = 0.5$")
def _phrase(at: TokenWindow) -> bool | None:
    """Several words in one text are a remark, unless they name a variable or are being defined."""
    if re.fullmatch(r"[^\W\d][\w']*", at.word):
        return None
    before, after = at.before, at.after
    is_in_claim = "perp" in (before.kind, after.kind) or {before.text, after.text} & {"|", ","}
    is_name = re.fullmatch(r"\w[\w -]*\w", at.token.text) and after.is_a("sign", "=≜")
    is_defined = is_name and before.kind in ("row", "gap", "prose")
    return not (is_defined or (is_in_claim and at.word and at.is_known(at.word)))


@WORD_RULES.rule("P(r | c) = 0.8 y P(s | c) = 0.1\nP(c, r) = 0.5 q")
def _single_letter(at: TokenWindow) -> bool | None:
    """It is a name, unless it is an article or stands between a value and the next statement."""
    if len(at.word) != 1 or at.token.kind != "word":
        return None
    is_free = not (at.token.is_tex or at.is_known(at.word))
    is_article = _starts_sentence(at) and (at.word == "a" or is_free)
    is_before_head = at.after.is_tex or (is_probability(at.after) and at.later.kind == "group")
    is_link = (
        is_free and at.word.islower() and at.token.spaced and at.after.spaced and is_before_head
    )
    return (is_article or is_link) and not _is_in_formula(at)


@WORD_RULES.rule(r"$P(c) = 0.5 \text{ thereby } = 1/2$")
def _text_with_spaces_around(at: TokenWindow) -> bool | None:
    is_padded = at.token.kind == "text" and at.token.text != at.word
    return not _is_in_formula(at) if is_padded else None


@WORD_RULES.rule("joint(c) = P(c, r)\nP(c | r) = joint(c) / P(r)")
def _name_with_an_argument_or_a_sign(at: TokenWindow) -> bool | None:
    after = at.after
    is_joined = (
        after.kind in ("group", "power", "number") or after.text == "_"
    ) and not after.spaced
    return False if is_joined or after.kind in ("sign", "perp") or at.token.kind == "name" else None


@WORD_RULES.rule("P(c) = 0.5 Cloudy\nP(C | r) = P(C, r) alpha")
def _known_name(at: TokenWindow) -> bool | None:
    """One that ends a line after a result only says what the result is of."""
    if not at.is_known(at.word):
        return None
    token, ends_line = at.token, at.after.kind == "row"
    if ends_line and at.before.kind == "number" and token.spaced and not token.is_tex:
        return at.word.isascii() and len(at.word) > 3 and not at.word.islower()
    return ends_line and token.kind == "text" and at.before.kind in ("gap", "row")


@WORD_RULES.rule(r"$P(c) = 0.5 ab$")
def _letters_in_a_formula(at: TokenWindow) -> bool | None:
    is_run = at.token.is_tex and at.token.kind == "word"
    return False if is_run and at.before.kind not in ("gap", "row") else None


@WORD_RULES.rule("Case C = true:\nP(r) = 0.8")
def _word_beside_an_operator(at: TokenWindow) -> bool | None:
    if _starts_sentence(at) or (at.before.text == "-" and at.token.spaced):
        return None
    is_operand = _is_in_formula(at) or (at.after.kind == "operator" and at.later.kind != "word")
    return False if is_operand else None
