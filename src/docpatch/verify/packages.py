"""Finds every difference between two packages that the footprint does not allow."""

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.package import Package
from docpatch.protocol.footprint import Entry, Footprint
from docpatch.verify.difference import Difference
from docpatch.verify.members import Verdict, changed_members, is_plumbing, part_digest
from docpatch.verify.parts import Bodies, Finding, compare_part, compare_shapes


def compare(old: Package, new: Package, allowed: Footprint, content: dict[str, str] | None) -> Verdict:
    """Only meaning counts, so that a file saved by another program can be checked.

    `content` is what an audit record says that the footprint held. It decides there, if it is given.
    """
    names = _counterparts(old, new, set(allowed.relationships))
    changed = changed_members(old, new, names)
    entries: dict[str, list[Entry]] = {}
    for entry in allowed.claims:
        entries.setdefault(entry.part, []).append(entry)
    differences = _compare_listing(old, new, names, allowed)
    differences += _compare_relationships(old, new, names, allowed, changed)
    whole = set(allowed.parts)
    digests = {part: part_digest(new, part) for part in allowed.parts if new.has(part)}
    for part in dict.fromkeys([*changed, *entries]):
        if part in names and part not in whole and not is_plumbing(part):
            outside, inside, digests[part] = _compare_content(
                old, new, part, names[part], entries.get(part, []), allowed
            )
            differences += outside + ([] if content and content.get(part) == digests[part] else inside)
    stale = [part for part, digest in (content or {}).items() if digests.get(part) != digest]
    differences = differences or [
        Difference(part, "what the patch wrote here is no longer as it was") for part in stale
    ]
    return Verdict(differences, changed, digests)


def _compare_content(
    old: Package, new: Package, part: str, other: str, entries: list[Entry], allowed: Footprint
) -> Finding:
    try:
        if old.is_body(part):
            return Bodies(part, old.blocks, new.blocks_like(old), entries, allowed.kept).compare()
        before, after = xml.parse(old.markup(part), part), new.xml(other)
        if routes := allowed.shapes.get(part):
            return compare_shapes(part, before, after, entries, routes)
        return compare_part(part, before, after, entries)
    except DocpatchError:
        return Finding([Difference(part, "its content changed, and cannot be read as XML")], [], "")


def _counterparts(old: Package, new: Package, rewired: set[tuple[str, str]]) -> dict[str, str]:
    """Other programs rename parts, so they are matched by the relationships that lead to them.

    Not by those that the patch `rewired`, as when a slide takes another layout.
    """
    names, waiting = {}, [(relationships.ROOT, relationships.ROOT)]
    while waiting:
        source, other = waiting.pop()
        for link in old.relationships(source):
            found = None if (source, link.id) in rewired else new.relationship(other, link.id)
            is_pair = found is not None and found.kind == link.kind and old.target(source, link.id)
            if is_pair and link.target not in names and (target := new.target(other, link.id)):
                names[link.target] = target
                waiting.append((link.target, target))
    taken = set(names.values())
    return {part: part for part in old.parts if new.has(part) and part not in taken} | names


def _compare_listing(
    old: Package, new: Package, names: dict[str, str], allowed: Footprint
) -> list[Difference]:
    whole, paired = set(allowed.parts), set(names.values())
    added = [part for part in new.parts if part not in paired and part not in whole and not is_plumbing(part)]
    removed = [
        part for part in old.parts if part not in names and part not in whole and not is_plumbing(part)
    ]
    if removed:  # Other programs drop what nothing leads to.
        reachable = set(old.reachable())
        removed = [part for part in removed if part in reachable]
    found = [Difference(part, "an extra part was added") for part in added]
    found += [Difference(part, "the part is missing") for part in removed]
    for part, other in names.items():
        if part not in whole and not is_plumbing(part) and old.types.of(part) != new.types.of(other):
            found.append(Difference(part, "its content type changed"))
    return found


def _compare_relationships(
    old: Package, new: Package, names: dict[str, str], allowed: Footprint, changed: list[str]
) -> list[Difference]:
    permitted, whole = set(allowed.relationships), set(allowed.parts)
    found = []
    for source in dict.fromkeys(s for part in changed if (s := relationships.source_of(part)) is not None):
        if source in whole or (source and source not in names):
            continue
        before = {
            r.id: (r.type, r.external, r.target if r.external else names.get(r.target, r.target))
            for r in old.relationships(source)
        }
        after = {r.id: (r.type, r.external, r.target) for r in new.relationships(names.get(source, source))}
        for id_ in sorted(before.keys() | after.keys()):
            if before.get(id_) != after.get(id_) and (source, id_) not in permitted:
                found.append(Difference(relationships.part_of(source), f"the relationship {id_} changed"))
    return found
