"""A PDF's lines, rebuilt from where its glyphs and rules stand. Its plain text is never used.

`ink` lists what a page shows, with the help of `fonts`. `structures` builds fractions, matrices and
the like out of `glyph_rows`. `reading_order` finds the columns and tables, and `text_lines` writes
them out.
"""

import os
import pickle
import subprocess
import sys

from derive.errors import InputError
from derive.reading.hand_ins.hand_in import HandIn
from derive.reading.hand_ins.limits import MOST_SECONDS
from derive.records import replace


def read_pdf(content: bytes) -> HandIn:
    """In a process of its own, since a small PDF can take any amount of time and memory."""
    command = [sys.executable, "-P", "-m", f"{__name__}.process"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        done = subprocess.run(
            command, input=content, env=environment, capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"it takes over the limit of {MOST_SECONDS} seconds to read.") from None
    if done.returncode:
        raise InputError("it is damaged, or takes too much memory to read.")
    outcome: HandIn | InputError = pickle.loads(done.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return replace(outcome, pdf=content)
