"""What carrying differences needs in both formats: finding their places, and taking over properties and parts."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any

from docpatch.compare import file_properties
from docpatch.compare.changes import Comparison
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.drawing.part_copies import PartCopier
from docpatch.package import relationships, xml
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.claims import NewPart
from docpatch.protocol.edit import Edit
from docpatch.slides.pages.related_parts import Copier
from docpatch.verify.canonical import canonical

Place = dict[str, Any]
"""The keyword by which a step is told a place: "after", "before" or "into"."""


class VersionCopier(Copier):
    """Copies pictures and workbooks as they are, since both versions are the owner's."""

    def finish(self, part: str, *skipped: str) -> None:
        PartCopier.finish(self, part, *skipped)

    def _add(self, part: str, pattern: str, content_type: str) -> str:
        add = (
            super()._add
            if content_type.endswith("+xml") and "svg" not in content_type
            else partial(PartCopier._add, self)
        )
        return add(part, pattern, content_type)


class Carrier:
    """Three versions take part: the old and the new one of `ours`, and the target, which `edit` changes.

    `onto` leads from the old version to the target. Unless there is `theirs`, the two start out the same.
    """

    def __init__(self, edit: Edit, ours: Comparison, onto: Counterparts, theirs: Comparison | None) -> None:
        self.edit, self.steps, self.ours, self.onto, self.theirs = edit, edit.steps, ours, onto, theirs
        self.source = ours.new.package
        self.placed: dict[Element, Element] = {}
        """For an element of the new version, what has been put in its place in the target."""
        self.replaced: dict[Element, Element] = {}
        """Likewise, but it stands where its predecessor stood."""
        self.astray = {each.new_subject for each in ours.differences if each.aspect == "place"}
        """What the new version has moved is no landmark until it is `placed`."""
        lone = (each.old_subject for each in ours.differences)
        # Counterparts in unchanged stretches are found by position, so before anything moves.
        for old in (*ours.back.elements.values(), *(own for own in lone if isinstance(own, Element))):
            onto.of(old)

    def carry(self, differences: Sequence[Difference]) -> None:
        raise NotImplementedError

    def copies(self, originals: Sequence[Element], part: str, place: Place) -> list[Element]:
        """Put copies of markup from a part of the new version into the target."""
        raise NotImplementedError

    def target(self, old: object) -> Element:
        found = self.onto.of(old) if isinstance(old, Element) else None
        assert found is not None
        return found

    def counterpart(self, new: Element) -> Element | None:
        for known in (self.replaced, self.placed):
            if new in known:
                return known[new]
        old = self.ours.back.of(new)
        return None if old is None else self.onto.of(old)

    def target_part(self, part: str) -> str | None:
        return self.onto.parts.get(self.ours.back.parts.get(part, ""))

    def after_landmark(self, earlier: Iterable[Element], parent: Element) -> Element | None:
        """The counterpart of the nearest of these siblings that stands in `parent`."""
        for sibling in earlier:
            if sibling in self.placed or sibling not in self.astray:
                found = self.counterpart(sibling)
                if found is not None and (found := self.in_parent(found, parent)) is not None:
                    return found
        return None

    def in_parent(self, element: Element, parent: Element) -> Element | None:
        return element if element.getparent() is parent else None

    def take(self, target: Element, new: Element, part: str, is_held: Callable[[Element], bool]) -> None:
        """Make an element like one in `part` of the new version, but for what is held inside it."""
        if dict(target.attrib) != dict(new.attrib):
            self.steps.set(target, dict.fromkeys(target.attrib) | dict(new.attrib))
        self.take_children(target, new, part, is_held)

    def take_children(
        self,
        target: Element,
        new: Element,
        part: str,
        is_held: Callable[[Element], bool],
        *,
        deep: bool = True,
    ) -> None:
        spare = [child for child in xml.children(target) if not is_held(child)]
        previous: Element | None = None
        for child in xml.children(new):
            own = next((each for each in spare if each.tag == child.tag), None)
            if is_held(child):
                previous = next(target.iterchildren(xml.tag_of(child), reversed=True), previous)
                continue
            holds = deep and any(
                is_held(e) for side in (child, own) if side is not None for e in side.iter("*")
            )
            if own is not None and (
                holds or (canonical(own) == canonical(child) and not relationships.ids_in(child))
            ):
                spare.remove(previous := own)
                if holds:
                    self.take(own, child, part, is_held)
                continue
            bare = xml.clone(child)
            for inner in [inner for inner in bare.iter("*") if holds and is_held(inner)]:
                xml.remove(inner)
            [previous] = self.copies([bare], part, beside(previous, target))
        self.steps.remove(*spare)

    def _merged_properties(self, each: Difference) -> bool:
        """In a merge, the file's properties are taken one by one, if the target has a part for them."""
        changed = file_properties.changed(self.ours, each) if self.theirs else {}
        package = self.edit.package
        sides = (side.package for side in (self.ours.new, self.ours.old) if side is not None)
        kinds = (link.type for side in sides for link in side.relationships(ROOT) if link.target == each.part)
        if not changed or (part := package.first_related(ROOT, next(kinds, ""))) is None:
            return False
        present, root = file_properties.listed(package, part), package.xml(part)
        self.steps.remove(*(present[name] for name in changed if name in present))
        for copy in (xml.clone(new) for new in changed.values() if new is not None):
            if "pid" in copy.attrib:  # Custom properties are numbered from 2.
                taken = {own.get("pid") for own in xml.children(root)}
                copy.set("pid", next(pid for pid in map(str, count(2)) if pid not in taken))
            self.steps.insert(copy, into=root)
        return True

    def carry_part(self, each: Difference, copier: Copier | None = None) -> None:
        """A part that has no address comes, goes or is replaced whole."""
        if self._merged_properties(each):
            return
        old, new = each.subjects
        package, steps = self.edit.package, self.steps
        copier = copier or VersionCopier(self.edit, self.source)
        was = self.onto.parts.get(old) if isinstance(old, str) else None
        if not isinstance(new, str):
            for owner in (ROOT, *package.parts) if was else ():
                for link in [link for link in package.relationships(owner) if link.target == was]:
                    steps.unrelate(owner, link.id)
            if was and package.has(was):
                for link in package.relationships(was):  # So that what only it leads to goes too.
                    steps.unrelate(was, link.id)
                steps.remove_part(was)
            return
        if was:
            for link in package.relationships(was):
                steps.unrelate(was, link.id)
            steps.write_part(NewPart(was, self.source.read(new), self.source.types.of(new)))
            copier.copies[new] = was
        else:
            copier.start(new, new)
        copier.finish(new)
        for owner in (ROOT, *self.ours.back.parts) if not was else ():
            for link in self.source.relationships(owner):
                if link.target == new and (holder := self.target_part(owner) if owner else ROOT) is not None:
                    steps.relate(holder, link.type, copier.copies[new])


def beside(previous: Element | None, parent: Element, *leading: str) -> Place:
    """After `previous`, or else first in `parent` but for its `leading` children."""
    if previous is not None:
        return {"after": previous}
    first = next((child for child in xml.children(parent) if child.tag not in leading), None)
    return {"into": parent} if first is None else {"before": first}


def holder_of(place: Place) -> Element:
    [(where, element)] = place.items()
    assert isinstance(element, Element)
    return element if where == "into" else xml.parent_of(element)
