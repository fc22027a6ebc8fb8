"""The terms of hand work, where a name may be a probability, a sum sign or a function."""

import re
from collections.abc import Sequence

import sympy

from derive.checker.names.interpretation import Candidate, Name
from derive.checker.parsing.likelihoods import is_likelihood
from derive.checker.parsing.vocabulary import FUNCTIONS, Vocabulary
from derive.records import replace
from derive.solvers.meanings import Support
from derive.typed_math import codes
from derive.typed_math.symbols import spelling
from derive.typed_math.terminals import Terminal, TerminalReader
from derive.typed_math.tokens import Token

_LARGE = {"∑": "sum", "∏": "prod", "sum": "sum", "prod": "prod"}


class WorkTerms(TerminalReader):
    _names: Vocabulary

    def _is_times_sign(self, token: Token) -> bool:
        return False  # `reading.remarks` has told signs from words already

    def _is_factorial_sign(self) -> bool:
        return bool(self._names.notation.state_letters) and super()._is_factorial_sign()

    def _is_one_word(self, token: Token) -> bool:
        rest = token.text[1:]
        is_followed = self._next().text == "_" or self._next().kind == "group"
        splits = (rest in ("P", "p", "f", "h") and is_followed) or self._names.is_scalar(rest)
        return not (splits and (token.is_tex or rest == "P")) or token.text in ("ij", "ji")

    def _name(self, token: Token) -> Terminal:
        if token.kind == "word" and (letters := self._names.letters_of(token.text)):
            is_whole = self._next().kind == "group" and letters[-1] not in "Pp"
            is_whole = is_whole and not self._names.is_scalar(letters[-1])
            if not is_whole:
                self._left += [replace(token, text=c, source=c) for c in reversed(letters[1:])]
                token = replace(token, text=letters[0], source=letters[0])
        if token.kind == "word" and (parts := self._name_and_state(token.text)):
            self._left += [replace(token, text=t, source=t) for t in (parts[1], "_")]
            token = replace(token, text=parts[0], source=parts[0])
        if token.kind == "word" and self._is_matrix_product(token.text):
            self._left.append(replace(token, text=token.text[1], source=token.text[1]))
            token = replace(token, text=token.text[0], source=token.text[0])
        if token.text.lower() in FUNCTIONS and len(token.text) > 1:
            token = replace(token, text=token.text.lower())
        if token.text in ("∑", "∏") and self._next().kind == "word" and not self._next().spaced:
            is_index = not self._names.is_probability(self._next().text)
            is_index = is_index and self._next(1).text != "_" and self._next().text != "π"
            self._left += [replace(token, kind="other", text="_")] * is_index  # Σe
        name = _LARGE.get(token.text) or spelling(token.text)
        if name == "arg" and self._next().text == "max":
            name += self._left.pop().text
        below, above = self._scripts(name)
        if name in ("sum", "prod") or (below and name in ("max", "min", "argmax")):
            if name in ("sum", "prod") and not below and token.kind == "word":
                return Terminal("ATOM", token, "name", name=name)
            return Terminal("LARGE", token, name=name, below=below, above=above)
        while self._takes("'"):
            name += "'"
        has_group = self._next().is_a("group", "([{" if name in FUNCTIONS else "([")
        if name in ("exp", "log", "ln", "sqrt", "sin", "cos") and not has_group:
            return Terminal("FUNCTION", token, name=name, below=below)
        has_group |= name in ("P", "Pr") and self._next().is_a("group", "{")
        is_call = has_group and self._is_call(name, below)
        groups = (self._left.pop(),) if is_call else ()
        return Terminal("ATOM", token, "name", name=name, below=below, above=above, groups=groups)

    def _term(self, token: Token) -> Terminal:
        term = super()._term(token)
        if term.form == "number" and self._takes("_"):
            self._script()  # a label, as in 0.288_{TFT}
        if term.form == "group" and token.text in ("[", codes.MATRIX) and self._takes("'"):
            self._left += [Token("word", "T", 0, source="T"), Token("power", "^", 0, source="^")]
        return term

    def _is_matrix_product(self, word: str) -> bool:
        """`xP` or `NR`."""
        is_name = word in self._names.author.scalars or self._next().kind == "group"
        return (
            bool(self._names.process and re.fullmatch(r"[a-zA-Z][PTAMQRN]", word)) and not is_name
        )

    def _name_and_state(self, word: str) -> tuple[str, str] | None:
        """`piA` and `hB` are π_A and h_B, in a process with such states."""
        found = re.fullmatch(r"(pi|Pi|[a-zP])([A-Z][a-z]*)|(pi)([a-z]+)", word)
        if found is None or self._names.process is None or word in self._names.author.scalars:
            return None
        name, state = filter(None, found.groups())
        return (name, state) if self._names.chain_state(state) and state != "P" else None

    def _scripts(self, name: str) -> tuple[str, Token | None]:
        """The subscript, and a superscript that is part of the name rather than a power."""
        below: list[str] = []
        above = None
        after = self._next()
        is_numbered = after.kind == "number" and after.text.isdecimal() and not after.spaced
        if is_numbered and name not in FUNCTIONS:
            below.append(self._left.pop().text)
        is_lettered = after.kind == "word" and not after.spaced and after.text not in ("P", "T")
        if name == "pi" and is_lettered and self._names.chain_state(after.text):
            below.append(self._left.pop().text)  # πA
        while True:
            if self._takes("_"):
                below.append(self._script().content)
            elif self._next().kind == "power" and above is None and self._is_label(name, below):
                self._left.pop()
                above = self._left.pop()
            else:
                return ",".join(below), above

    def _is_label(self, name: str, below: Sequence[str]) -> bool:
        script, after = self._next(1), self._next(2)
        if script.kind == "end":
            return False
        if name in ("sum", "prod") or script.content == "*" or after.text == "_":
            return True
        if name in ("P", "p") and self._names.process and below and script.text != "(":
            return "(" in script.content or self._counts_steps(name)
        if name == "P" and self._names.process:
            return bool(below) or (after.is_a("group", "([") and "," in after.content)
        is_bracketed = script.text == codes.OPEN and bool(re.fullmatch(r"\(.*\)", script.content))
        is_bracketed = is_bracketed or (script.text == "(" and script.content.isdecimal())
        return is_bracketed and name != "e" and not self._names.is_scalar(name + "".join(below))

    def _counts_steps(self, name: str) -> bool:
        """`P_{12}^2` is an entry of P², and `p_{12}^2` a square, but not in every book."""
        candidates = [
            Candidate("steps", "a number of steps", Support.USUAL, (True,), 0.5 * (name != "P")),
            Candidate("power", "a power", Support.USUAL, (False,), 0.5 * (name == "P")),
        ]
        habit = Name("habit", f"the superscript of {name}")
        return bool(self._names.interpretation.choose(habit, candidates)[0])

    def _is_call(self, name: str, below: str) -> bool:
        """Whether the bracket after a name holds its arguments, or is a factor."""
        inside = self._next().inside
        whole = spelling(name + below)
        if is_likelihood(name, self._names):
            return True
        if (
            (name in FUNCTIONS and sympy.Symbol(name) not in self._names.model_symbols)
            or self._names.is_probability(name) > (name in ("P", "p"))
            or (name in ("P", "Pr") and not below and self._names.process is None)
        ):
            return True
        if whole in self._names.author.functions and not self._names.is_scalar(whole):
            return True
        if any(token.text in ("|", "=") for token in inside):
            return True
        is_arithmetic = any(
            (token.kind == "operator" and place and inside[place - 1].text != ",")
            or token.is_a("group", "([")
            or token.text == codes.FRACTION
            or (token.kind == "number" and not token.text.isdecimal())
            for place, token in enumerate(inside)
        )
        if is_arithmetic:
            return name in ("P", "Pr") and any(token.kind == "arrow" for token in inside)
        if self._names.is_scalar(whole) or (name in ("alpha", "eta") and not below):
            words = [token.text for token in inside if token.kind in ("word", "text", "name")]
            return name == "p" and not below and not all(map(self._is_only_symbol, words))
        is_entry = self._names.process is not None and name in ("pi", "h") and bool(below)
        return not is_entry or (below.isdecimal() and any(t.kind == "text" for t in inside))

    def _is_only_symbol(self, word: str) -> bool:
        is_symbol = all(map(self._names.is_scalar, self._names.letters_of(word) or [word]))
        return is_symbol and self._names.model.find_variable(word.upper()) is None
