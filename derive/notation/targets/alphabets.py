"""Bold, blackboard and calligraphic letters, for targets that spell them as characters."""

import unicodedata
from contextlib import suppress

from derive.notation.formulas import Letters

_ALPHABETS = {"bold": "BOLD", "blackboard": "DOUBLE-STRUCK", "calligraphic": "SCRIPT"}


def in_its_alphabet(letters: Letters) -> str:
    alphabet = _ALPHABETS.get(letters.face)
    return "".join(_styled(c, alphabet) for c in letters.text) if alphabet else letters.text


def _styled(character: str, alphabet: str) -> str:
    name = unicodedata.name(character, "")
    for word in ("LATIN ", "GREEK ", "LETTER "):
        name = name.replace(word, "")
    # The oldest of them, such as ℝ, lack the word MATHEMATICAL.
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return character
