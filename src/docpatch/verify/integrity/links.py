"""Rules of the package as a whole: content types, and where relationships lead."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from docpatch.package import content_types, relationships
from docpatch.package.namespaces import CT
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT, Relationship
from docpatch.verify.integrity.fault import Fault, in_part, readable, repeated, without

_ROOT_LINKS = relationships.part_of(ROOT)
_UNSHARED = ("chart", "chartEx", "notesSlide", "package", "diagramData")
# Kinds of relationship whose target's content type ends in ".KIND+xml".
_TYPED = frozenset(
    {"chart", "comments", "commentsExtended", "endnotes", "footer", "footnotes", "header", "notesMaster",
     "notesSlide", "numbering", "settings", "slide", "slideLayout", "slideMaster", "styles", "theme"}
)  # fmt: skip


def faults(package: Package) -> Iterator[Fault]:
    yield from _of_types(package)
    yield from readable(_ROOT_LINKS, _of_all_links(package))


def new_faults(old: Package, new: Package, changed: Collection[str]) -> list[Fault]:
    suspects = list(readable(_ROOT_LINKS, _affected(old, new, changed)))
    had = list(faults(old)) if suspects else []
    known = {(fault.part, fault.gist) for fault in had}
    own = [fault for fault in suspects if old.has(fault.part) and (fault.part, fault.gist) not in known]
    return own + without((fault for fault in suspects if not old.has(fault.part)), had)


def _affected(old: Package, new: Package, changed: Collection[str]) -> Iterator[Fault]:
    """The faults of `new` among which are all that the edit can have caused."""
    added = [name for name in changed if not old.has(name)]
    removed = [name for name in changed if not new.has(name)]
    sources = [source for source in map(relationships.source_of, changed) if source is not None]
    if added or removed or content_types.PART in changed:
        yield from _of_types(new)
    if removed or _retyped(old, new, changed) or any(_reaches_far(old, new, source) for source in sources):
        yield from _of_all_links(new)
    else:
        yield from _of_links(new, sources)
        yield from _unreachable(added, _reached_among(new, added, sources))


def _retyped(old: Package, new: Package, changed: Collection[str]) -> bool:
    return content_types.PART in changed and any(old.types.of(p) != new.types.of(p) for p in old.parts)


def _reaches_far(old: Package, new: Package, source: str) -> bool:
    """Whether a change of relationships may orphan or share a part that the edit did not touch."""
    before, after = ({(link.kind, link.target) for link in _internal(p, source)} for p in (old, new))
    return bool(before - after) or any(kind in _UNSHARED and old.has(to) for kind, to in after - before)


def _reached_among(package: Package, added: list[str], sources: list[str]) -> set[str]:
    """The added parts that a chain of relationships leads to from a part that was there before."""
    unreached = set(added)
    waiting = [source for source in sources if source not in unreached]
    while waiting:
        reached = unreached & {link.target for link in _internal(package, waiting.pop())}
        unreached -= reached
        waiting += reached
    return set(added) - unreached


def _internal(package: Package, source: str) -> list[Relationship]:
    return [link for link in package.relationships(source) if not link.external]


def _of_types(package: Package) -> Iterator[Fault]:
    for part in filter(_is_part, package.parts):
        content_type = package.types.of(part)
        if not content_type or content_type == "image/jpg":
            extension = part.rpartition(".")[2].lower()
            yield Fault("content-type", part, f"A part of the kind .{extension} has no valid content type.")
    root = package.xml(content_types.PART)
    names = [content_types.key(entry.get("PartName", "")) for entry in root.iter(CT.Override)]
    extensions = [entry.get("Extension", "").lower() for entry in root.iter(CT.Default)]
    messages = [f"{name} is listed twice." for name in repeated(names) + repeated(extensions)]
    messages += [f"{name} is listed but missing." for name in names if not package.has(name)]
    yield from in_part(content_types.PART, (("content-type", message) for message in messages))


def _of_all_links(package: Package) -> Iterator[Fault]:
    reached = list(package.reachable())
    yield from _of_links(package, [ROOT, *reached])
    yield from _unreachable(package.parts, set(reached))
    for part in package.parts:
        if (source := relationships.source_of(part)) and not package.has(source):
            yield Fault("unreachable-part", part, f"{part} belongs to a part that is missing.")


def _of_links(package: Package, sources: Iterable[str]) -> Iterator[Fault]:
    owners: Counter[str] = Counter()
    for source in sources:
        part, links = source or _ROOT_LINKS, _internal(package, source)
        owners.update({link.target for link in links if link.kind in _UNSHARED and package.has(link.target)})
        for link in links:
            if not package.has(link.target):
                # Office itself writes NULL for a link that it could not keep.
                if link.target.rpartition("/")[2] != "NULL":
                    message = f"A relationship ({link.kind}) leads to the missing part {link.target}."
                    yield Fault("missing-target", part, message)
            elif link.kind in _TYPED:
                content_type = package.types.of(link.target)
                if content_type and not content_type.lower().endswith(f".{link.kind.lower()}+xml"):
                    message = f"The part is used as {link.kind} but typed {content_type}."
                    yield Fault("content-type", link.target, message)
    for part, count in owners.items():
        if count > 1:
            yield Fault("shared-part", part, "The part has several owners; each needs its own copy.")


def _unreachable(names: Iterable[str], reached: set[str]) -> Iterator[Fault]:
    for part in filter(_is_part, names):
        if part not in reached and relationships.source_of(part) is None:
            yield Fault("unreachable-part", part, f"No relationship leads to {part}.")


def _is_part(name: str) -> bool:
    """Office leaves the space of a part that it rewrote in place under [trash]."""
    return not name.lower().startswith((content_types.PART.lower(), "[trash]/"))
