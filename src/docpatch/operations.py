"""Every operation as a typed object, with the types of its fields: `ReplaceText(find="30", replace="45")`.

They go into a patch's "operations" as they are. Where the formats differ in an operation's fields, its classes
start with `Word` and `Slides`. Names are found when first used; type checkers read `operations.pyi`, which
`scripts/typed_operations.py` writes.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

import msgspec

from docpatch.protocol import patch, schema


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return list(_declared())
    if name.startswith("_") or name not in _declared():
        raise AttributeError(f"docpatch.operations has no {name}")
    return _declared()[name]


def __dir__() -> list[str]:
    return list(_declared())


@cache
def _declared() -> dict[str, type]:
    found: dict[str, type] = {"Guard": patch.Guard, "Track": patch.Track}
    for op, formats in schema.catalogue().items():
        name = op.title().replace("_", "")
        is_shared = len({repr(msgspec.structs.fields(kind)) for kind in formats.values()}) == 1
        found |= {name if is_shared else format_.title() + name: kind for format_, kind in formats.items()}
    inner = {kind for outer in found.values() for kind in _field_types(outer, set())} - set(found.values())
    names = [*found, *(kind.__name__ for kind in inner)]
    for kind in inner:
        subject = kind.__module__.rpartition(".")[2].title().replace("_", "")
        found[kind.__name__ if names.count(kind.__name__) == 1 else subject + kind.__name__] = kind
    return dict(sorted(found.items()))


def _field_types(hint: Any, seen: set[type]) -> Iterator[type]:
    inside = get_args(hint)
    if isinstance(hint, type) and issubclass(hint, msgspec.Struct) and hint not in seen:
        seen.add(hint)
        yield hint
        inside = tuple(field.type for field in msgspec.structs.fields(hint))
    for each in inside:
        yield from _field_types(each, seen)
