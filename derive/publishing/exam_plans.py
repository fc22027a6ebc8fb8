"""Which page plan each paper of an exam is set to. A paper in the folder's key keeps its own."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import reduce
from pathlib import Path

from msgspec import Struct
from pydantic import TypeAdapter

from derive.assignments.key import Cover, Key, KeyVariant
from derive.assignments.page_plan import PagePlan
from derive.assignments.recipes import Assignment
from derive.errors import InputError, InputWarning, Location
from derive.publishing.landing import KEY_FILE
from derive.publishing.orders import BuildOrder

_NOT_ON_THE_PAPER = {"answer", "worked_answer", "mistakes", "tolerance", "solution", "rubric"}
_DERIVES_OWN = {"prompt", "note", "space"}  # an upgrade may change these, and that is no edit


class Need(Struct, frozen=True):
    """A paper that is about to be set, and the least plan that has room for it."""

    variant: KeyVariant
    plan: PagePlan


class Plans(Struct, frozen=True):
    shared: PagePlan | None  # none on homework
    by_id: Mapping[str, PagePlan]

    def is_apart(self, id: str) -> bool:
        return self.by_id.get(id, self.shared) != self.shared

    def recorded_in(self, key: Key) -> Key:
        """A paper names its plan only where that is not the shared one."""
        own = {id: plan for id, plan in self.by_id.items() if self.is_apart(id)}
        variants = [v.model_copy(update={"page_plan": own.get(v.id)}) for v in key.variants]
        return key.model_copy(update={"page_plan": self.shared, "variants": variants})


def stored_plans(key: Key | None) -> Plans:
    if key is None:
        return Plans(None, {})
    plans = {v.id: plan for v in key.variants if (plan := v.page_plan or key.page_plan)}
    return Plans(key.page_plan, plans)


def plans_for(
    needs: Sequence[Need], source: Assignment, earlier: Key | None, order: BuildOrder
) -> Plans:
    """The plans after a build from the assignment file. Homework has no `needs`."""
    stored = stored_plans(earlier)
    if earlier is None or stored.shared is None:
        return _measured(needs, stored)
    old = {need.variant.id: need for need in needs if need.variant.id in stored.by_id}
    if needs and not (old or order.chosen):  # another class, as after a proof of one paper
        return _measured(needs, stored)
    edited = {id for id, need in old.items() if _is_edited(need.variant, source, earlier)}
    # Unedited, this is a late paper whose own pages a format 2 key does not record.
    moved = {id for id, need in old.items() if not stored.by_id[id].has_boxes_for(need.plan)}
    if not order.force:
        _refuse_other_sheets(source.cover, earlier, order.folder / KEY_FILE)
    elif not order.chosen:
        are_cramped = any(not stored.by_id[id].holds(need.plan) for id, need in old.items())
        if edited or are_cramped or not needs:
            return _measured(needs, stored)
    for id, need in old.items():
        if id in edited and (cause := _why_it_moves(need, source, earlier)):
            if not order.force:
                raise _would_move(f"of variant {id}, since {cause}", order.folder / KEY_FILE)
            moved.add(id)
    late = [need for need in needs if need.variant.id in moved or need.variant.id not in old]
    placed = _placed(late, [stored.shared, *stored.by_id.values()])
    return Plans(stored.shared, {**stored.by_id, **placed})


def warn_of_other_pages(ids: Sequence[str]) -> None:
    if ids:
        message = (
            f"the pages of {', '.join(ids)} differ from the rest of this exam's, which leave too "
            "little room for them. Scan them apart. If no paper is printed yet, build into an "
            "empty folder, and all will have the same pages."
        )
        warnings.warn(message, InputWarning, stacklevel=1)


def _measured(needs: Sequence[Need], stored: Plans) -> Plans:
    """One plan for all these papers. Those that are not built again keep theirs."""
    if not needs:
        return Plans(None, {})
    shared = _widest(needs)
    return Plans(shared, {**stored.by_id, **{need.variant.id: shared for need in needs}})


def _placed(late: Sequence[Need], plans: Iterable[PagePlan]) -> dict[str, PagePlan]:
    """Each late paper gets the first plan that holds it. Any that are left share a new one."""
    known = list({repr(plan): plan for plan in plans}.values())
    placed = {
        need.variant.id: plan
        for need in late
        if (plan := next((plan for plan in known if plan.holds(need.plan)), None))
    }
    if left := [need for need in late if need.variant.id not in placed]:
        placed |= dict.fromkeys((need.variant.id for need in left), _widest(left))
    return placed


def _widest(needs: Sequence[Need]) -> PagePlan:
    plan = reduce(PagePlan.widened, (need.plan for need in needs))
    return TypeAdapter(PagePlan).validate_python(asdict(plan))  # as a rebuild reads it: 62.0


def _is_edited(variant: KeyVariant, source: Assignment, earlier: Key) -> bool:
    """Whether the student's paper reads otherwise. A mended answer or solution does not count."""
    hidden = {"drawn_from": True, "parts": {"__all__": _NOT_ON_THE_PAPER | _DERIVES_OWN}}
    before, after = (
        [problem.model_dump(exclude=hidden) for problem in each.problems]  # type: ignore[arg-type]
        for each in (earlier.variant(variant.id), variant)
    )
    has_other_cover = source.cover.model_dump() != earlier.cover.model_dump()
    return (
        before != after or has_other_cover or bool(_respaced(source, earlier.variant(variant.id)))
    )


def _respaced(source: Assignment, old: KeyVariant) -> list[str]:
    """The parts whose `space` in the file is not the printed one. A type's own parts come first."""
    return [
        printed.label
        for recipe, problem in zip(source.recipes, old.problems, strict=False)
        for typed, printed in zip(recipe.section.parts[::-1], problem.parts[::-1], strict=False)
        if typed.space not in (None, printed.space)
    ]


def _why_it_moves(need: Need, source: Assignment, earlier: Key) -> str | None:
    old = earlier.variant(need.variant.id)
    if [part.label for part in old.parts] != [part.label for part in need.variant.parts]:
        return "it has other parts now"
    if labels := _respaced(source, old):
        return f"part {labels[0]} has another 'space' now"
    plan = old.page_plan or earlier.page_plan
    piece = plan.too_small_for(need.plan) if plan else None
    return piece and f"{piece} needs more room now"


def _refuse_other_sheets(cover: Cover, earlier: Key, key: Path) -> None:
    for name in ("layout", "paper"):
        if getattr(cover, name) != getattr(earlier, name):
            raise _would_move(f"of every paper, since '{name}' has changed", key)


def _would_move(which: str, key: Path) -> InputError:
    return InputError(
        f"this build would move the boxes {which}. If those papers are printed, build into another "
        "folder with -o; if not, add --force.",
        Location(str(key)),
    )
