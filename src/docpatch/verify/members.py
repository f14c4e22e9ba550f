"""Which members of two packages differ, and the verdict on them."""

import hashlib

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package import content_types, relationships
from docpatch.package.archive import Member
from docpatch.package.blocks import Stretch
from docpatch.package.package import Package
from docpatch.protocol.footprint import Route
from docpatch.verify import canonical
from docpatch.verify.difference import Difference


class Verdict(msgspec.Struct, frozen=True):
    differences: list[Difference]
    changed: list[str]
    """The members that were changed, added or removed."""
    content: dict[str, str]
    """For each part that the footprint names, a digest of what it covers there, whoever saves the file later."""
    unchanged: list[Stretch] = []
    """What the long blocks of a Word body were found to have kept."""
    shapes: dict[str, list[Route]] = {}
    """For a crowded slide: the shapes outside which it was found to be as before."""


def part_digest(package: Package, part: str) -> str:
    if (package.types.of(part) or "").endswith("+xml") and part.lower().endswith(".xml"):
        try:
            return canonical.digest([package.xml(part)])
        except DocpatchError:
            pass  # A copy of a part that was never well-formed.
    return hashlib.sha256(package.read(part)).hexdigest()


def is_plumbing(part: str) -> bool:
    return content_types.key(part) == content_types.PART.lower() or relationships.source_of(part) is not None


def changed_members(old: Package, new: Package, names: dict[str, str]) -> list[str]:
    olds, news = ({member.name: member for member in side.archive.members} for side in (old, new))

    def is_same(before: Member, after: Member | None) -> bool:
        if after is None or (before.crc, before.size) != (after.crc, after.size):
            return False
        if (before.method, before.stored_size) == (after.method, after.stored_size):
            pairs = zip(old.archive.stored(before), new.archive.stored(after), strict=True)
            if all(first == second for first, second in pairs):
                return True
        return old.archive.read(before) == new.archive.read(after)

    paired = set(names.values())
    changed = [part for part in old.parts if not is_same(olds[part], news.get(names.get(part, "")))]
    return changed + [part for part in new.parts if part not in paired]
