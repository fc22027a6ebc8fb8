"""The key of a table row: its parents' states as one line of text."""

import re
from collections.abc import Iterable

_STATE = re.compile(r'\s*(?:"(?P<quoted>(?:[^"]|"")*)"\s*|(?P<bare>[^,]*))(?:,|\Z)')


def join_states(states: Iterable[str]) -> str:
    return ", ".join(_quoted_if_needed(state) for state in states)


def split_states(key: str) -> tuple[str, ...]:
    """The states that `join_states` joined, however the commas are spaced."""
    if not key.strip():
        return ()
    states = []
    for match in _STATE.finditer(key):
        quoted = match["quoted"]
        states.append(match["bare"].strip() if quoted is None else quoted.replace('""', '"'))
        if not match[0].endswith(","):
            break
    return tuple(states)


def _quoted_if_needed(state: str) -> str:
    if state and state == state.strip() and "," not in state and '"' not in state:
        return state
    return '"' + state.replace('"', '""') + '"'
