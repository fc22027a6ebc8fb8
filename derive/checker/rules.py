"""An ordered table of rules. Each has a name, and an example that is misread without it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

_Apply = TypeVar("_Apply")


class Rule(Struct, Generic[_Apply], frozen=True):
    """`example` is right work on the ready `model`. Tests check it with the rule and without."""

    name: str
    example: str
    apply: _Apply
    model: str = "sprinkler"
    question: str | None = None


class Rules(list[Rule[_Apply]]):
    def rule(
        self, example: str, model: str = "sprinkler", question: str | None = None
    ) -> Callable[[_Apply], _Apply]:
        """Adds a function to the end of the table, under its own name."""

        def add(function: _Apply) -> _Apply:
            name = getattr(function, "__name__", "").strip("_").replace("_", " ")
            self.append(Rule(name, example, function, model, question))
            return function

        return add
