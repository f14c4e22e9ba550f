"""Compares the file as written with the verifier's copy. What no step touched must have the base's bytes."""

from collections.abc import Iterator
from itertools import pairwise

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.blocks import BlockIndex, Stretch
from docpatch.package.package import Package
from docpatch.package.places import OUTSIDE_BLOCKS
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Footprint, elements_at
from docpatch.verify import canonical, members
from docpatch.verify.difference import Difference, DifferenceError
from docpatch.verify.members import Verdict, is_plumbing
from docpatch.verify.replay import Replay
from docpatch.verify.trees import Trees


def compare(base: Package, written: Package, replay: Replay, footprint: Footprint) -> Verdict:
    expected = replay.copy.package
    changed = members.changed_members(base, written, {part: part for part in base.parts if written.has(part)})
    differences = [*_compare_listing(base, written, expected)]
    sources = [source for part in changed if (source := relationships.source_of(part)) is not None]
    for source in dict.fromkeys([*sources, *(source for source, _ in footprint.relationships)]):
        if _links(expected, source) != _links(written, source):
            differences.append(Difference(relationships.part_of(source), "a relationship changed"))
    touched = dict.fromkeys([*footprint.parts, *(entry.part for entry in footprint.claims)])
    content = {}
    unchanged: list[Stretch] = []
    for part in dict.fromkeys([*changed, *touched]):
        if is_plumbing(part) or not (expected.has(part) and written.has(part)):
            continue
        if part not in touched:
            differences.append(Difference(part, "a part outside the footprint changed"))
            continue
        try:
            found, content[part] = _compare_part(base, written, replay, footprint, part, unchanged)
        except DocpatchError:
            found = [Difference(part, "its content changed, and cannot be read as XML")]
        differences += found
    for part, inner, data in replay.nested:
        verdict = compare(inner.copy.edited.as_opened(), Package(data), inner, inner.footprint())
        differences += [Difference(f"{part}/{own.part}", own.message) for own in verdict.differences]
    for claim in replay.absences:
        from docpatch.verify import absence

        differences += absence.check(claim, written)
    return Verdict(differences, changed, content, unchanged, footprint.shapes)


def _compare_listing(base: Package, written: Package, expected: Package) -> Iterator[Difference]:
    for part in dict.fromkeys([*expected.parts, *written.parts]):
        if is_plumbing(part):
            continue
        if not expected.has(part):
            yield Difference(part, "an extra part was added")
        elif not written.has(part):
            yield Difference(part, "the part is missing")
        elif expected.types.of(part) != written.types.of(part):
            yield Difference(part, "its content type changed")
    before, after = ([member.name for member in side.archive.members] for side in (base, written))
    both = set(before) & set(after)
    if [name for name in before if name in both] != [name for name in after if name in both]:
        yield Difference("", "the members of the ZIP file changed order")


def _links(package: Package, source: str) -> set[object]:
    return {(link.id, link.type, link.external, link.target) for link in package.relationships(source)}


def _compare_part(
    base: Package, written: Package, replay: Replay, footprint: Footprint, part: str, unchanged: list[Stretch]
) -> tuple[list[Difference], str]:
    """The differences, and the digest that the audit record keeps.

    What long blocks kept is added to `unchanged` and to the footprint.
    """
    expected = replay.copy.package
    if expected.is_body(part) and part not in footprint.parts:
        return _compare_body(base.blocks, written.blocks_like(base), replay, footprint, unchanged)
    if expected.is_parsed(part):
        found = _compare_trees(replay, part, expected.xml(part), written.xml(part))
    else:
        found = [] if expected.read(part) == written.read(part) else [Difference(part, "its content changed")]
    if found or part in footprint.parts:
        return found, members.part_digest(written, part)
    return [], canonical.digest(elements_at(written.xml(part), footprint.shapes.get(part, [[]])))


def _compare_body(
    old: BlockIndex, new: BlockIndex, replay: Replay, footprint: Footprint, unchanged: list[Stretch]
) -> tuple[list[Difference], str]:
    package = replay.copy.package
    part = package.main
    touched = {entry.block for entry in footprint.claims if entry.part == part}
    differences = []
    if OUTSIDE_BLOCKS in touched or (old.head, old.tail) != (new.head, new.tail):
        differences += _compare_trees(replay, part, replay.copy.shell, xml.parse(new.head + new.tail, part))
    if replay.blocks_changed:
        blocks = list(xml.children(package.body.element))
        numbers = list(map(replay.number_in_place, blocks))
    else:
        blocks, numbers = [], list(range(len(old)))
    if len(numbers) != len(new):
        return [
            Difference(part, "a block was added" if len(new) > len(numbers) else "a block is missing")
        ], ""
    covered: dict[int, Element] = {}
    for position, number in enumerate(numbers):
        if number is None:
            covered[position] = blocks[position]
        elif number in touched:
            covered[position] = package.body.block(number)
    edges = [-1, *covered, len(numbers)]
    for before, after in pairwise(edges):
        untouched = [number for number in numbers[before + 1 : after] if number is not None]
        if untouched and not _is_same_stretch(old, untouched, new, before + 1):
            changed = (n for at, n in enumerate(untouched, before + 1) if old.block(n) != new.block(at))
            differences += [Difference(part, "a block outside the footprint changed", n, 0) for n in changed]
    found: dict[int, Element] = {}
    for position in covered if replay.copy.long_blocks else ():
        if (number := numbers[position]) is None or (long := replay.copy.long_blocks.get(number)) is None:
            continue
        if not new.has_opaque and (match := long.match(new, position)):
            found[position], stretches, kept = match
            unchanged += stretches
            footprint.kept += kept
        else:
            long.complete(long.root)
    if old.head == new.head:  # The prefixes mean the same, so a block with its twin's bytes needs no parsing.
        short = [position for position in covered if position not in found and not new.is_long(position)]
        markups = package.body.markups(map(covered.__getitem__, short))
        found |= {at: covered[at] for at, own in zip(short, markups, strict=True) if own == new.block(at)}
    rest = [position for position in covered if position not in found]
    for position, own in zip(rest, new.parse(rest), strict=True):
        differences += _compare_trees(replay, part, covered[position], own)
        found[position] = own
    return differences, canonical.digest(map(found.__getitem__, covered))


def _is_same_stretch(old: BlockIndex, numbers: list[int], new: BlockIndex, position: int) -> bool:
    """Whether old blocks are neighbours that stand at `position` with the same bytes; quicker than one by one."""
    stretch = memoryview(old.data)[old.starts[numbers[0]] : old.ends[numbers[-1]]]
    start, end = new.starts[position], new.ends[position + len(numbers) - 1]
    return (
        end - start == len(stretch)
        and new.data.startswith(stretch, start)
        and numbers[-1] - numbers[0] < len(numbers)
    )


def _compare_trees(replay: Replay, part: str, expected: Element, written: Element) -> list[Difference]:
    try:
        Trees().compare(expected, written)
    except DifferenceError as error:
        return [error.at(replay.copy.place_of_twin(error.element), part)]
    return []
