"""Text that stays text: whatever it holds, it prints as it was typed."""

import re
import unicodedata
from functools import lru_cache

from derive.notation.signs import LATEX_BY_CHARACTER

_CONTROL = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029], " ")
_SCRIPT_DIGITS = {"textsuperscript": "⁰¹²³⁴⁵⁶⁷⁸⁹", "textsubscript": "₀₁₂₃₄₅₆₇₈₉"}
_LATEX = _CONTROL | str.maketrans(
    {
        **{sign: rf"\ensuremath{{{latex}}}" for sign, latex in LATEX_BY_CHARACTER.items()},
        **{
            digit: rf"\{command}{{{value}}}"
            for command, digits in _SCRIPT_DIGITS.items()
            for value, digit in enumerate(digits)
        },
        **{special: "\\" + special for special in "&%_#${}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",  # or it would start an option of the \\ or \item before it
        "]": "{]}",
        "…": r"\ldots{}",
        "⁻": r"\textsuperscript{\ensuremath{-}}",
        "\u00a0": "~",
        "\u2009": r"\,",
        "\u202f": r"\,",
        "\u200b": "",
    }
)
_INSIDE_LIGATURE = re.compile(r"(?<=[-–])(?=-)|(?<=,)(?=,)|(?<=[!?‘])(?=‘)|(?<=’)(?=’)|^(?=\*)")
_TYPST = _CONTROL | str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


@lru_cache(maxsize=4096)
def escape_latex(text: str) -> str:
    """For LaTeX's text mode, with the T1 encoding."""
    return _INSIDE_LIGATURE.sub("{}", unicodedata.normalize("NFC", text).translate(_LATEX))


@lru_cache(maxsize=4096)
def typst_string(text: str) -> str:
    """A string literal, with its quotes."""
    return f'"{text.translate(_TYPST)}"'
