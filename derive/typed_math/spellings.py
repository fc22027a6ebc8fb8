"""The one table of the ways to type mathematics, in LaTeX, in Unicode and on a keyboard.

Model entries, instructors' text, students' answers and hand work are all read by it. An
instructor's formula is printed, so it keeps the signs that `MEANINGS` and `PHRASES` merge.
"""

import re
from typing import Literal, TypeVar

from derive.notation.formulas import Face
from derive.notation.signs import FUNCTIONS, GREEK, NOT_PERPENDICULAR, SIGN_BY_COMMAND
from derive.typed_math import codes
from derive.typed_math.atoms import AtomKind

_Standard = TypeVar("_Standard")


def _by_spelling(table: dict[_Standard, str]) -> dict[str, _Standard]:
    """Turns rows such as `"≤": "le leq"` round, so that each spelling can be looked up."""
    return {typed: standard for standard, row in table.items() for typed in row.split()}


# Signs

LOOKALIKES = _by_spelling(
    {"−": "- – ‐ ‑", "∗": "*", "⋅": "·", "∙": "•", "×": "✕ ⨯ ✖ ⨉", "/": "⁄", ":": "∶"}
    | {"|": "│ ǀ ⎮ ❘", "⊥": "⟂", "≤": "⩽", "≥": "⩾", "¬": "⌐ ⇁", "′": "' ’ ‘", "→": "➔ ➝"}
    | {"⟨": "\u2329 \u3008 ‹ ❬", "⟩": "\u232a \u3009 › ❭", "○": "◯", "□": "☐"}
    | {"α": "ɑ ⍺", "μ": "µ", "Δ": "∆"}
)
"""Characters that are typed for a sign which looks the same."""

SIGNS = {
    **{name: sign.text for name, sign in SIGN_BY_COMMAND.items()},
    **GREEK,
    **{f"var{name}": letter for name, letter in GREEK.items() if name.istitle()},
    **{special: special for special in "{}%$#&_"},
    **_by_spelling(
        {"{": "lbrace", "}": "rbrace", "[": "lbrack", "]": "rbrack", "(": "lparen", ")": "rparen"}
        | {"⟨": "lang", "⟩": "rang", "<": "lt textless", ">": "gt textgreater", ":": "colon"}
        | {"|": "vert textbar", "∣": "given", "‖": "|", "/": "slash", "∖": "backslash"}
        | {"−": "textminus", "⋅": "cdotp sdot", "×": "cross texttimes", ".": "ldotp", "⋯": "dotsi"}
        | {"≈": "approxeq thickapprox eqsim fallingdotseq risingdotseq", "∝": "varpropto"}
        | {"≔": "coloneqq coloneq defeq", "→": "rarr", "←": "larr", "⇒": "rArr Rarr", "∞": "infin"}
        | {"⫫": "indep independent ci CI Perp Vbar upmodels"}
        | {NOT_PERPENDICULAR: "nperp notperp nindep notindep"}
        | {"△": "bigtriangleup", "▽": "bigtriangledown", "○": "Circle ocircle", "□": "qed"}
        | {"°": "degree"}
    ),
}
"""The commands that stand for one character."""

MEANINGS = _by_spelling(
    {"-": "−", "*": "× ⋅ ∗ ∙ ⋆ ⊙ ∘", "/": "÷", "≈": "≃ ≅ ≐", "≜": "≔", "<": "≪", ">": "≫"}
    | {"|": "∣", "∧": "∩", "∨": "∪", "~": "∼", "⊥": "⫫", codes.STRIKE + "⊥": NOT_PERPENDICULAR}
    | {"∑": "Σ", "∏": "Π", "ε": "ϵ", "…": "⋯", "'": "′", '"': "“ ” „", "": "\u200b"}
    | {f"{codes.NTH_ROOT}{codes.OPEN}3{codes.CLOSE}": "∛"}
)
"""Signs that are printed differently and mean the same."""

KEYBOARD_RELATIONS = _by_spelling(
    {"≠": "=/= != /= <>", "=": "== ≡", "≜": ":=", "≈": "~= =~ ~~", "≤": "<=", "≥": ">="}
)

# Words

OPERATOR_WORDS = {"times": "*", "plus": "+", "minus": "-", "over": "/", "divided by": "/"}
ROUGHLY = ("about", "approximately", "approx", "roughly", "around")
INFINITY = ("∞", "oo", "inf", "infinity")


def _in_words(words: str) -> str:
    r"""A pattern for the words, bare or in a `\text` of their own, with the spaces before them."""
    opening, closing = f"[{codes.TEXT}{codes.NAME}]", f"[{codes.END_TEXT}{codes.END_NAME}]"
    return rf"[ ~{codes.THIN}]*(?:(?:{words})(?![^\W\d])|{opening} *(?:{words}) *{closing})"


_OPERAND_END = rf"(?<=[\d%)\]}}⟩{codes.CLOSE}])"
_OPERAND_START = rf"(?=\.?\d|[(\[{{⟨{codes.FRACTION}]|[^\W\d]+[(_]|P\b)"
_PHRASES = [
    (rf"(?i)(?<=\d){_in_words('per ?cent')}", "%"),
    (rf"(?:^|(?<=[=≈]))( *\d+){_in_words('in|out of')} *(\d+)\b", r"\1/\2"),
    *(
        (rf"{_OPERAND_END}{_in_words(words)} *{_OPERAND_START}", f" {sign} ")
        for words, sign in OPERATOR_WORDS.items()
    ),
]
"""Arithmetic in words: `25 per cent`, `1 out of 4`, `0.5 times 0.5`."""

_HAS_PHRASE = re.compile(
    rf"(?i)[\d%)\]}}⟩{codes.CLOSE}]\W{{0,9}}(?:per|in|out|{'|'.join(OPERATOR_WORDS)})"
)


def phrases_in(text: str) -> list[tuple[re.Pattern[str], str]]:
    """The phrases that are worth looking for. Most formulas have none of their words."""
    phrases = _PHRASES if _HAS_PHRASE.search(text) else []
    return [(re.compile(pattern), standard) for pattern, standard in phrases]


# Commands

FACES: dict[str, Face] = _by_spelling(
    {
        "upright": "mathrm mathsf mathtt",
        "italic": "mathit mathnormal textit emph",
        "bold": "mathbf boldsymbol bm pmb bold textbf",
        "blackboard": "mathbb mathbbm mathds Bbb",
        "calligraphic": "mathcal mathscr",
    }
)
NAME_COMMANDS = ("mathrm", "mathit", "mathtt", "operatorname", "textsc", "emph")
"""Those whose argument is one name, as in `\\mathit{eps}`, and not a product of letters."""

ACCENTS: dict[str, Literal["bar", "hat", "tilde", "vec", "dot"]] = _by_spelling(
    {
        "bar": "bar overline Bar",
        "hat": "hat widehat Hat",
        "tilde": "tilde widetilde",
        "vec": "vec overrightarrow Vec",
        "dot": "dot",
    }
)
SPACES = {" ": 6, "\n": 6} | _by_spelling(
    {-3: "! negthinspace", 3: ", thinspace", 4: ": > medspace", 5: "; thickspace", 6: "space"}
    | {9: "enspace", 18: "quad hfill indent", 36: "qquad"}
)
"""Their widths in eighteenths of an em."""

TEXT_ACCENTS = dict(zip("'`^\"~cv", "\u0301\u0300\u0302\u0308\u0303\u0327\u030c", strict=True))
TEXT_CHARACTERS = _by_spelling(
    {'"': "textquotedbl", "'": "textquotesingle", "`": "textasciigrave", "\\": "textbackslash"}
    | {"~": "textasciitilde", "^": "textasciicircum", "ß": "ss", "ø": "o"}
)

_SIZES = [size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")]
_USES: dict[tuple[AtomKind, str], str] = {
    ("fraction", "mm"): "frac dfrac tfrac cfrac nicefrac sfrac",
    ("binomial", "mm"): "binom dbinom tbinom",
    ("infix", ""): "over choose",
    ("root", "om"): "sqrt",
    ("function", ""): " ".join([*sorted(FUNCTIONS), "argmax argmin"]),
    ("operator", "*m"): "operatorname",
    ("modulo", ""): "mod bmod",
    ("modulo", "m"): "pmod",
    ("not", ""): "not centernot",
    ("bar", ""): "lvert rvert lVert rVert",
    ("left", "m"): "left",
    ("right", "m"): "right",
    ("face", "m"): " ".join(FACES),
    ("accent", "m"): " ".join(ACCENTS),
    ("words", "w"): """text textrm textnormal textup textsf texttt textsc textit textbf emph
        mbox hbox textsuperscript textsubscript""",
    ("stack", "mm"): "overset stackrel underset",
    ("brace", "ms"): "underbrace overbrace",
    ("arrow", "om"): "xrightarrow xleftarrow",
    ("lines", "m"): "substack",
    ("row", ""): "\\ cr newline",
    ("length", "*w"): "hspace",
    ("frame", "m"): "boxed Aboxed fbox underline",
    ("blank", "?xx"): "rule",
    # These only dress one argument, or place the formula on the page.
    ("group", "m"): """num ensuremath mathop mathrel mathbin mathord mathopen mathclose mathpunct
        lefteqn shoveleft shoveright mathclap mathllap mathrlap""",
    ("group", "?m"): "smash",
    ("group", "?xm"): "textcolor colorbox scalebox",
    ("group", "*?x"): "label tag color phantom hphantom vphantom vspace mspace",
    ("nothing", "k"): "kern mkern mskip",
    ("nothing", ""): f"""displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits
        nonumber notag middle allowbreak displaybreak protect relax strut mathstrut qedhere nobreak
        xspace centering hline / rm bf it sf cal tiny scriptsize footnotesize small normalsize
        large Large LARGE huge Huge {" ".join(_SIZES)}""",
    # Hand work may have these. They cannot be printed.
    ("cancelled", "m"): "cancel bcancel xcancel",
    ("cancelled", "xm"): "cancelto",
    ("aside", "x"): "eqref ref sout footnote",
    ("paragraph", ""): "par item",
    ("paragraph", "x"): "intertext shortintertext",
}
_SPACE: tuple[AtomKind, str] = ("space", "")
COMMANDS = _by_spelling(_USES) | dict.fromkeys(SPACES, _SPACE)
"""What each command is, and what it takes, with a letter for each argument.

`m` is mathematics, `w` words, `o` mathematics in optional square brackets, and `s` a script that
may follow. Dropped are `x`, an argument; `?`, an option; `*`, a star; and `k`, a bare length.
"""

# Environments

GRID_BRACKETS = _by_spelling(
    {("", ""): "matrix smallmatrix array subarray", ("(", ")"): "pmatrix", ("[", "]"): "bmatrix"}
    | {("{", "}"): "Bmatrix", ("|", "|"): "vmatrix", ("‖", "‖"): "Vmatrix"}
    | {("{", ""): "cases dcases", ("", "}"): "rcases drcases"}
)
DISPLAYS = frozenset(
    {"equation", "displaymath", "math", "dmath", "split", "multline", "gather", "gathered"}
    | {"align", "aligned", "alignat", "alignedat", "flalign", "eqnarray", "IEEEeqnarray"}
)
ENVIRONMENT_ARGUMENTS = _by_spelling(
    {"?x": "array subarray tabular alignat alignedat IEEEeqnarray", "?": "aligned gathered"}
)
