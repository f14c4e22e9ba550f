"""Runs the rules over a whole package, or over what an edit can have affected."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from docpatch.package import content_types, relationships
from docpatch.package.blocks import Stretch
from docpatch.package.package import Package
from docpatch.protocol.footprint import Route
from docpatch.verify.integrity import links, parts
from docpatch.verify.integrity.fault import Fault, readable, without

# Faults of these rules arise between the elements of one part, so only a copy of that whole part
# inherits them. Any other fault lies within an element and goes wherever that is copied.
_OF_THE_PART = frozenset(
    {"repeated-id", "missing-relationship", "relationship-type", "missing-target", "missing-shape",
     "paragraph-build", "timing-reference", "slide-layout", "notes-link", "shared-part", "content-type",
     "undeclared-prefix", "unreadable-part", "chart-axis", "chart-series", "chart-points", "label-position"}
)  # fmt: skip


def faults(package: Package) -> list[Fault]:
    """Every fault of the package, each once."""
    found = [*links.faults(package), *_of_parts(package, package.parts)]
    if package.format == "word":
        from docpatch.verify.integrity import word

        found += readable(package.main, word.faults(package))
    return list(dict.fromkeys(found))


def new_faults(
    old: Package,
    new: Package,
    changed: Collection[str],
    sources: Iterable[Package] = (),
    unchanged: Sequence[Stretch] = (),
    shapes: Mapping[str, Sequence[Route]] = {},
) -> list[Fault]:
    """The faults that an edit added. Both packages must be as opened, without edits in memory.

    `changed` names the members changed, added or removed; `sources` are other files that the edit
    copied from, whose faults are not its own either. `unchanged` is what a Word body's long blocks kept,
    and `shapes` are those that hold all the changes of a crowded slide.
    """
    suspects = list(_of_parts(new, _affected(old, new, changed), shapes))
    found = list(links.new_faults(old, new, changed))
    found += _not_inherited(old, new, suspects)
    if new.format == "word":
        from docpatch.verify.integrity import word

        found += readable(new.main, word.new_faults(old, new, changed, unchanged))
    return without(found, chain.from_iterable(map(faults, sources)))


def _of_parts(
    package: Package, names: Iterable[str], shapes: Mapping[str, Sequence[Route]] = {}
) -> Iterator[Fault]:
    for part in names:
        if not package.is_body(part):
            yield from parts.faults(package, part, shapes.get(part, ()))


def _affected(old: Package, new: Package, changed: Collection[str]) -> list[str]:
    """The changed parts, those whose relationships changed, and a deck's list of slides and layouts."""
    names = {*changed, *filter(None, map(relationships.source_of, changed))}
    if new.format == "slides" and any(
        not (old.has(name) and new.has(name)) or "slideMaster" in (new.types.of(name) or "") for name in names
    ):
        names.add(new.main)
    return sorted(name for name in names if new.has(name) and name != content_types.PART)


def _may_be_copied(fault: Fault, old: Package, new: Package) -> bool:
    if fault.rule in _OF_THE_PART:
        return False
    return parts.may_be_copied(fault, old.xml(fault.part), new.xml(fault.part))


def _not_inherited(old: Package, new: Package, suspects: list[Fault]) -> list[Fault]:
    """Old parts are read only while a suspect is left, the likeliest origin first."""
    had = _of_parts(old, {fault.part for fault in suspects if old.has(fault.part)})
    known = {(fault.part, fault.gist) for fault in had}
    suspects = [fault for fault in suspects if (fault.part, fault.gist) not in known]
    own = [fault for fault in suspects if old.has(fault.part) and not _may_be_copied(fault, old, new)]
    copied = [fault for fault in suspects if fault not in own]
    if not copied:
        return own
    folder = copied[0].part.rpartition("/")[0]
    names = sorted(old.parts, key=lambda name: name.rpartition("/")[0] != folder)
    inherited = _of_parts(old, names)
    if old.format == "word":
        from docpatch.verify.integrity import word

        inherited = chain(inherited, readable(old.main, word.body_faults(old)))
    return own + without(copied, inherited)
