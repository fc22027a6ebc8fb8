"""From the text of a piece of work to its statements, before any name has a meaning."""

from typing import Literal, TypeAlias

Syntax: TypeAlias = Literal["latex", "markdown", "plain"]
