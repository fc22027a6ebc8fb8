"""What a pass through the work says about one step."""

from msgspec import Struct

from derive.checker.judging.equations import Ruling
from derive.checker.report import TypedStep
from derive.errors import InputError
from derive.exact.expressions import Node
from derive.exact.values import Exact


class Mark(Struct, frozen=True):
    position: int  # of the step's sign
    ruling: Ruling
    statement: Node | None = None
    is_vacuous: bool = False  # it holds as ∞ = ∞, or as 0 = 0 for a π on another closed class
    typed: TypedStep | None = None
    lacks_name: bool = False  # some event in it has no meaning under this reading
    values: tuple[Exact, ...] = ()  # of its right side, if that is plain arithmetic
    part: int = 0  # under which it was judged

    @property
    def holds(self) -> bool:
        is_fine = self.ruling.verdict in ("correct", "rounded", "coincidence")
        return is_fine and not (self.is_vacuous or self.ruling.claims_nothing)


def unreadable(error: InputError) -> Ruling:
    return Ruling("unreadable", f"Cannot read this step: {error.cause}")


def unchecked(error: InputError) -> Ruling:
    return Ruling("unchecked", f"Not checked: {error.cause}")
