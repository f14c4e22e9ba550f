"""What a rule reports, and the few readings that all rules share."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import PREFIXES

Finding = tuple[str, str]
"""A rule's name and a message."""


class Fault(msgspec.Struct, frozen=True):
    rule: str
    part: str
    message: str
    """Holds no position. Up to its first colon it also holds nothing that a sound edit could change."""

    @property
    def gist(self) -> Finding:
        """What stays the same when the faulty markup is edited, split, moved or copied."""
        return self.rule, self.message.partition(": ")[0]


def in_part(part: str, findings: Iterable[Finding]) -> Iterator[Fault]:
    return readable(part, (Fault(rule, part, message) for rule, message in findings))


def readable(part: str, faults: Iterable[Fault]) -> Iterator[Fault]:
    """The faults, ending in one more if a part turns out to be unreadable on the way."""
    try:
        yield from faults
    except DocpatchError as error:
        if error.code not in ("DAMAGED_FILE", "LIMIT_EXCEEDED"):
            raise
        reason = error.message.removeprefix("The file is damaged: ").partition(" at line ")[0]
        yield Fault("unreadable-part", part, f"The part cannot be checked: {reason.partition('. ')[0]}.")


def without(suspects: Iterable[Fault], inherited: Iterable[Fault]) -> list[Fault]:
    """The suspects that are like no inherited fault. `inherited` is read no further than needed."""
    found = list(dict.fromkeys(suspects))
    left = {fault.gist for fault in found}
    for fault in inherited if left else ():
        left.discard(fault.gist)
        if not left:
            break
    return [fault for fault in found if fault.gist in left]


def repeated(values: Iterable[str | None]) -> list[str]:
    return [value for value, count in Counter(values).items() if value and count > 1]


def parse_int(value: str | None, default: int) -> int:
    try:
        return int(value or "")
    except ValueError:
        return default


def shown(name: str) -> str:
    """A qualified name with its usual prefix."""
    uri, _, local = name[1:].rpartition("}")
    return f"{PREFIXES[uri]}:{local}" if uri in PREFIXES else local if uri else name
