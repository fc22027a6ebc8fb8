"""What a question says, and its solution shows, when it is about the tables that EM gives."""

from collections.abc import Sequence

from derive.records import replace
from derive.rendering.blocks import Boxed
from derive.rendering.narration import Blocks, Narrator
from derive.solvers.derivation import Derivation, step


def tables_meant(
    narrator: Narrator,
    derivation: Derivation | None,
    earlier: Sequence[tuple[str, Derivation]] = (),
) -> Blocks:
    """Once an `earlier` part has used new tables, the given ones do not go without saying."""
    instruction = derivation and derivation.tables_meant
    if derivation and not instruction and any(other.after for _, other in earlier):
        instruction = step("em.use_given_tables")
    return narrator.wording.step(instruction) if instruction else ()


def tables_found(
    narrator: Narrator,
    derivation: Derivation | None,
    earlier: Sequence[tuple[str, Derivation]] = (),
) -> Blocks:
    """The steps of EM, unless an `earlier` part, named by its letter, has taken them."""
    if derivation is None or derivation.after is None:
        return ()
    learning = derivation.after
    for letter, other in earlier:
        for taken in filter(None, (other, other.after)):
            if (taken.question, taken.answer) == (learning.question, learning.answer):
                return narrator.wording.step(step("em.now_use", part=letter))
    working = narrator.solution(replace(learning, assumptions=(), digits=derivation.digits))
    return (
        *narrator.wording.step(step("em.first_learn")),
        *unboxed(working),
        *narrator.wording.step(step("em.now_use", part="")),
    )


def unboxed(blocks: Blocks) -> Blocks:
    """Only a part's own answer has a box."""
    return tuple(b for each in blocks for b in (each.blocks if isinstance(each, Boxed) else [each]))
