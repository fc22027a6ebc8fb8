"""Working that an earlier part of a problem has shown is pointed to, not printed again."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from derive.rendering.blocks import Block, Equations, Figure, Gallery, Table
from derive.rendering.narration import Blocks

_SHORTEST_REPEAT = 5  # lines; anything shorter is quicker to read again than to look up


class Repeats:
    """Remembers the steps of one problem's parts, in order."""

    def __init__(self) -> None:
        self._shown: list[tuple[Blocks, str]] = []

    def shortened(self, label: str, steps: Sequence[Blocks]) -> Iterator[Blocks | str]:
        """The steps, with each long run of repeats as the label of the part that has it."""
        *working, answer = steps
        for earlier, run in groupby(filter(None, working), self._part_with):
            blocks = tuple(block for step in run for block in step)
            yield earlier if earlier and sum(map(_lines, blocks)) >= _SHORTEST_REPEAT else blocks
        yield answer
        self._shown += [(step, label) for step in working]

    def _part_with(self, step: Blocks) -> str | None:
        return next((label for shown, label in self._shown if shown == step), None)


def _lines(block: Block) -> int:
    match block:
        case Equations(chains):
            return sum(len(chain.links) for chain in chains)
        case Table():
            return len(block.rows)
        case Figure() | Gallery():
            return _SHORTEST_REPEAT
    return 0
