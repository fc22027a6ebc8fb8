"""Every spelling of the table is read alike in an entry, a text, an answer and a line of work."""

import re
from contextlib import suppress

import pytest
import sympy

import derive
from derive.assignments.grading.crediting import credit
from derive.assignments.key import KeyPart
from derive.errors import Location
from derive.notation.printer import Notation
from derive.notation.targets import to_latex
from derive.rendering.wording import Wording
from derive.typed_math import spellings as table
from derive.typed_math.typed_values import read_value

QUARTER = sympy.Rational(1, 4)
WORDING = Wording(Notation("explicit", ()))
# A is independent of B, so P(a) = P(a | b) = 1/4.
COINS = derive.load({"kind": "bayes-net", "variables": {"A": {"p": "1/4"}, "B": {"p": "1/2"}}})


def entry(text):
    with suppress(derive.InputError):
        model = derive.load({"kind": "bayes-net", "variables": {"A": {"p": text}}})
        return derive.solve(model, "P(A=true)").answer


def printed(text):
    with suppress(derive.InputError):
        (paragraph,) = WORDING.text(f"${text.strip()}$", {}, Location("hw.yaml"))
        return to_latex(paragraph.content[0].formula)


def share(text, question="P(A=true | B=true)", kind="number", answer="1/4", model=COINS):
    with suppress(derive.InputError):
        part = KeyPart(label="1a", question=question, kind=kind, answer=answer)
        return credit(text, part, model._inner).share


def verdicts(line, model=COINS):
    """Of the line as plain text, and as LaTeX. There a bare % would start a comment."""
    works = ((line, "plain"), ("$" + line.replace("\\%", "%").replace("%", "\\%") + "$", "latex"))
    return [[s.verdict for s in derive.check(model, work, syntax=x).steps] for work, x in works]


def spellings_of(*signs):
    """The characters and the commands that mean one of the signs."""
    characters = {*signs, *(typed for typed, sign in table.MEANINGS.items() if sign in signs)}
    characters |= {typed for typed, sign in table.LOOKALIKES.items() if sign in characters}
    commands = [f"\\{name} " for name, sign in table.SIGNS.items() if sign in characters]
    keys = [typed for typed, sign in table.KEYBOARD_RELATIONS.items() if sign in signs]
    return [*sorted(characters), *commands, *keys]


# How each kind of command helps to write a quarter. `@` stands for the command.
USES = {
    ("fraction", "mm"): "@{1}{4}",
    ("binomial", "mm"): "@{4}{2}/24",
    ("infix", ""): {"over": "{1 @ 4}", "choose": "{4 @ 2}/24"},
    ("root", "om"): "@{0.25} * @[3]{0.125}",
    ("left", "m"): r"0.5 @( 0.2 + 0.3 \right)",
    ("right", "m"): r"0.5 \left[ 0.2 + 0.3 @]",
    ("face", "m"): "@{0.25}",
    ("words", "w"): "@{0.25}",
    ("operator", "*m"): "@*{sqrt}(1/16)",
    ("stack", "mm"): "@{?}{0.25}",
    ("brace", "ms"): r"@{0.2 + 0.05}_{\text{both}}",
    ("length", "*w"): "0.5 * @{0.1em} 0.5",
    ("frame", "m"): "@{0.25}",
    ("group", "m"): "@{0.25}",
    ("group", "?m"): "@[b]{0.25}",
    ("group", "?xm"): "@{red}{0.25}",
    ("group", "*?x"): "@{7}0.25",
    ("nothing", "k"): "0.5 @-3mu * 0.5",
    ("nothing", ""): "@ 0.25",
    ("space", ""): "0.5 * @ 0.5",
    ("cancelled", "m"): "@{2}/8",
    ("cancelled", "xm"): "@{1}{2}/8",
    ("aside", "x"): "0.25 @{7}",
}
UNPRINTABLE = ("cancelled", "aside")
WITHOUT_A_VALUE = ("function", "modulo", "not", "bar", "accent", "arrow", "row", "blank", "lines")
WITHOUT_A_VALUE += ("paragraph",)


def uses_of_commands():
    r"""Left out are those that change a value's place, and `\>`, which Markdown takes for `>`."""
    for name, use in table.COMMANDS.items():
        if use[0] not in WITHOUT_A_VALUE and not name.endswith(("script", "\n", ">")):
            example = USES[use][name] if isinstance(USES[use], dict) else USES[use]
            yield example.replace("@", "\\" + name), use[0] not in UNPRINTABLE


QUARTERS = [
    *(f"0.5 {sign} 0.5" for sign in [*spellings_of("*"), "x"]),
    *(f"1 {sign} 4" for sign in spellings_of("/")),
    *(f"0.5 {sign} 0.25" for sign in spellings_of("-")),
    *(
        f"0.5{a}0.2 + 0.3{b}"
        for a, b in zip(spellings_of("(", "["), spellings_of(")", "]"), strict=True)
    ),
    *(rf"0.24\{name}{{9}}" for name, accent in table.ACCENTS.items() if accent == "bar"),
    *["0·25", "0·5 × 0·5", "0·1 + 1·0.25", "0{,}25", ".25", "25%", r"25\,\%", "¼", "1¼ - 1"],
    *["2.5E-1", "2.5 × 10⁻¹", r"2.5 \cdot 10^{-1}", "0.5²", "0.5^2", "2x0.125", "√(1/16)"],
    *["∛0.015625", r"\ln(1) + \exp(0)/4", r"\textcolor{red}{\dfrac14}", r"1{,}000/4{,}000"],
]
AS_TEX_PRINTS_THEM = {"1¼ - 1": r"1\frac{1}{4} - 1", "2.5E-1": "2.5E - 1"}
IN_WORDS = [
    *["25 @per cent@", "25 @percent@", "1 @in@ 4", "1 @out of@ 4", "0.5 @times@ 0.5"],
    *["0.2 @plus@ 0.05", "0.5 @minus@ 0.25", "1 @over@ 4", "1 @divided by@ 4"],
]


@pytest.mark.parametrize(
    ("text", "is_printable"), [*uses_of_commands(), *((text, True) for text in QUARTERS)]
)
def test_a_quarter_is_a_quarter_at_every_door(text, is_printable):
    assert entry(text) == QUARTER
    assert (share(text), share(text, answer="1/5")) == (1, 0)
    assert verdicts(f"P(a) = {text}") == [["correct"]] * 2
    assert verdicts(f"P(b) = {text}") == [["wrong"]] * 2
    if not is_printable:
        assert printed(text) is None
    elif "binom" in text or "choose" in text:
        assert printed(text) == r"\begin{pmatrix} 4 \\ 2 \end{pmatrix}/24"
    elif text in AS_TEX_PRINTS_THEM:
        assert printed(text) == AS_TEX_PRINTS_THEM[text]
    else:
        assert entry(printed(text)) == QUARTER


@pytest.mark.parametrize("phrase", IN_WORDS)
def test_arithmetic_in_words_is_read_at_every_door(phrase):
    before, words, after = phrase.split("@")
    for text in (before + words + after, rf"{before}\text{{ {words} }}{after}"):
        assert (entry(text), share(text), share(text, answer="1/5")) == (QUARTER, 1, 0)
        assert verdicts(f"P(a) = {text}") == [["correct"]] * 2
    assert words in printed(text)


def test_every_phrase_has_an_example():
    examples = [phrase.replace("@", "") for phrase in IN_WORDS]
    assert all(any(re.search(pattern, x) for x in examples) for pattern, _ in table._PHRASES)


@pytest.mark.parametrize(
    "line",
    [
        *(f"P(a {sign} b) = 0.25" for sign in spellings_of("|")),
        *(f"P(a | b) {sign} 0.25" for sign in spellings_of("=", "≈")),
    ],
)
def test_the_signs_of_a_statement_are_read_in_answers_work_and_text(line):
    assert (share(line), share(line, answer="1/5")) == (1, 0)
    assert verdicts(line) == [["correct"]] * 2
    assert printed(line)


@pytest.mark.parametrize("negation", [*spellings_of("¬"), r"\bar ", r"\overline "])
def test_a_negation_is_read_in_answers_work_and_text(negation):
    line = f"P({negation}a) = 0.75"
    assert share(line, "P(A=false)", answer="3/4") == 1
    assert share(line, "P(A=true)", answer="3/4") is None
    assert verdicts(line) == [["correct"]] * 2
    assert printed(line)


@pytest.mark.parametrize("sign", spellings_of("⊥"))
def test_independence_is_read_in_answers_work_and_text(sign):
    assert share(f"A {sign} B", "independent(A; B)", "yes-no", True) == 1
    assert verdicts(f"A {sign} B") == [["correct"]] * 2
    assert verdicts(rf"A \not{sign} B") == [["wrong"]] * 2
    assert printed(f"A {sign} B")


# Typed bare, these are syntax in LaTeX, Markdown or a ratio. As commands, the last end a proof.
SPECIAL = "{}%$#&_′‖:" + "✓□■"
ALIASES = {f"\\{name} ": sign for name, sign in table.SIGNS.items()} | table.LOOKALIKES


def test_any_other_sign_fares_as_its_standard_character_does():
    def fate(sign):
        text = f"0.5 {sign} 0.5"
        return entry(text), printed(text), share(text), verdicts(f"P(a) = {text}")

    aliases = {typed: sign for typed, sign in ALIASES.items() if sign not in SPECIAL}
    fates = {sign: fate(sign) for sign in set(aliases.values())}
    assert all(printed for _, printed, _, _ in fates.values())
    assert [typed for typed, sign in aliases.items() if fate(typed) != fates[sign]] == []


@pytest.mark.parametrize("text", ["2p(1 − p)", r"\frac{2p - 2p^2}{1}", "2p − 2p²"])
def test_a_formula_is_read_at_every_door(text):
    p = sympy.Symbol("p")
    model = derive.load({"kind": "bayes-net", "variables": {"A": {"p": "2*p*(1-p)"}}})
    assert sympy.expand(entry(text)) == sympy.expand(entry(printed(text))) == 2 * p - 2 * p**2
    assert share(text, "P(A=true)", answer="2*p*(1 - p)", model=model) == 1
    assert verdicts(f"P(a) = {text}", model) == [["correct"]] * 2


@pytest.mark.parametrize("work", ["0·1 + 1·0.25", "0·10 + 0.5·0.5", "0·1/2 + 1/4", "1/4 + 0.3·0·1"])
def test_zero_times_a_number_is_no_decimal(work):
    assert verdicts(f"P(a) = {work}") == [["correct"]] * 2


@pytest.mark.parametrize("text", ["", "0.3 or 0.4", "P(a)", "q", "1 1/2", "1/0", "2^2^p", "p & 2"])
def test_a_value_is_read_whole_or_not_at_all(text):
    with pytest.raises(derive.InputError):
        read_value(text, [sympy.Symbol("p")])
