"""Pairs old siblings with new ones, given the removals and gaps that a footprint has among them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from docpatch.protocol.footprint import Entry

T = TypeVar("T")


class Siblings(Struct, Generic[T], frozen=True):
    entry: Callable[[T], Entry | None]
    same: Callable[[T, T], bool]
    appended: Callable[[T], bool]


def align(
    olds: Sequence[T], news: Sequence[T], first_gap: int, rules: Siblings[T]
) -> Iterator[tuple[T | None, T | None, bool]]:
    """Yields (old, new, allowed). A side is None for something added or missing, which may be allowed."""
    slots = _slots(olds, first_gap, rules)
    surplus = len(news) - len(slots)
    position = 0
    for index, old in enumerate(slots):
        while (
            surplus > 0
            and position < len(news)
            and old is not None
            and _is_appended(old, news[position], rules)
        ):
            yield None, news[position], True
            position, surplus = position + 1, surplus - 1
        new = news[position] if position < len(news) else None
        if old is not None and surplus < 0 and _was_dropped(slots, index, new, rules):
            surplus += 1
            continue
        yield old, new, new is not None
        position += 1
    for new in news[position:]:
        yield None, new, rules.appended(new)


def _slots(olds: Sequence[T], gap: int, rules: Siblings[T]) -> list[T | None]:
    """What the new siblings must be: each an old one, or None for one that fills a gap."""
    slots: list[T | None] = []
    for old in olds:
        entry = rules.entry(old)
        if entry is None or not entry.removed:
            slots += [*[None] * gap, old] if gap else [old]
            gap = 0
        if entry is not None:
            gap += entry.after
    return slots + [None] * gap


def _is_appended(old: T, new: T, rules: Siblings[T]) -> bool:
    return rules.appended(new) and not rules.same(old, new)


def _was_dropped(slots: list[T | None], index: int, new: T | None, rules: Siblings[T]) -> bool:
    """Whether an optional sibling is gone: what stands in its place is the next required one."""

    def is_optional(old: T | None) -> bool:
        return old is not None and (entry := rules.entry(old)) is not None and entry.optional

    if not is_optional(slots[index]):
        return False
    required = next((slots[n] for n in range(index, len(slots)) if not is_optional(slots[n])), None)
    return new is None or (required is not None and rules.same(required, new))
