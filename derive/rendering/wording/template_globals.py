"""The globals with which a template makes blocks."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from derive.errors import InputError, suggestion
from derive.records import replace
from derive.rendering.blocks import Boxed, Equations, Figure, Gallery, Space, Table, Verbatim
from derive.rendering.inlines import Line, Tone
from derive.rendering.shading import Shading
from derive.rendering.wording.presenter import Presenter, Toned, leaves

if TYPE_CHECKING:
    from derive.rendering.figures import Figures


class TemplateGlobals:
    def __init__(self, presenter: Presenter, shading: Shading | None = None) -> None:
        self._shading = shading or Shading(())
        self._presenter = presenter

    @cached_property
    def figures(self) -> "Figures":
        from derive.rendering.figures import Figures  # graph layout is slow to import

        return Figures(self._presenter.line, self._shading)

    def table(
        self,
        header: Iterable[object],
        rows: Iterable[Iterable[object]],
        footer: Iterable[Iterable[object]] = (),
        caption: object = (),
        align: str = "",
        keys: int = 0,
        marked: Iterable[int] = (),
    ) -> Table:
        head = self._cells(header)
        body, foot = ([self._cells(row, keys) for row in part] for part in (rows, footer))
        columns = max(map(len, (head, *body, *foot)))

        def padded(row: tuple[Line, ...]) -> tuple[Line, ...]:
            return row + ((),) * (columns - len(row))

        return Table(
            padded(head) if head else (),
            tuple(map(padded, body)),
            tuple(map(padded, foot)),
            self._presenter.line(caption),
            align,
            keys,
            frozenset(marked),
        )

    def boxed(self, *values: object, caller: Callable[[], str] | None = None) -> Boxed:
        contents = (*values, caller()) if caller else values
        return Boxed(self._presenter.stacked(contents))

    def gallery(self, *items: object) -> Gallery | None:
        members: list[Table | Figure] = []
        for block in self._presenter.stacked(leaves(items)):
            if not isinstance(block, Table | Figure | Gallery):
                raise InputError("a gallery holds only tables and figures.")
            members += block.items if isinstance(block, Gallery) else (block,)
        return Gallery(tuple(members)) if members else None

    def numbered(self, equations: object) -> Equations:
        return Equations(tuple(map(self._presenter.chain, leaves(equations))), numbered=True)

    def display(self, nodes: object) -> Equations | None:
        chains = tuple(map(self._presenter.chain, leaves(nodes)))
        return Equations(chains) if chains else None

    def space(self, centimetres: float) -> Space:
        return Space(float(centimetres))

    def verbatim(self, text: object) -> Verbatim:
        return Verbatim(self._presenter.text(text))

    def tone(self, name: Tone, value: object) -> Toned:
        if name not in get_args(Tone):
            raise InputError(f"'{name}' is not a tone.{suggestion(name, get_args(Tone))}")
        return Toned(name, value)

    def _cells(self, row: Iterable[object], keys: int = 0) -> tuple[Line, ...]:
        key, other = self._presenter.key_cell, self._presenter.line
        return tuple((key if column < keys else other)(cell) for column, cell in enumerate(row))


GLOBALS = tuple(name for name in vars(TemplateGlobals) if not name.startswith("_"))


def aside(item: object, blocks: int | None = 0) -> object:
    """A figure or table, or a gallery of just one, to stand beside the blocks before it."""
    if isinstance(item, Gallery) and len(item.items) == 1:
        (item,) = item.items
    return replace(item, aside=blocks) if isinstance(item, Table | Figure) else item
