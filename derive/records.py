"""Copying and reading the fields of a record, which is a msgspec `Struct` or a dataclass.

Most frozen records are structs: such a class is ready at once, where a dataclass compiles methods.
It must be a dataclass where pydantic or a user's program sees it, or `==` skips a field.
"""

import dataclasses
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

__all__ = ["fields_of", "replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # mypy checks the names and types of this one's arguments
else:

    def replace(record, /, **changes):
        return (structs if isinstance(record, Struct) else dataclasses).replace(record, **changes)


def fields_of(value: Any) -> dict[str, Any]:
    """Each field's value by its name, in order. Anything but a record has none."""
    if isinstance(value, Struct):
        return structs.asdict(value)
    return {name: getattr(value, name) for name in getattr(value, "__dataclass_fields__", ())}
