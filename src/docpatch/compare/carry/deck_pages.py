"""Carries whole pages of a deck: their coming, going and order, their notes, and sections."""

from collections.abc import Sequence

from docpatch.compare.carry.carrier import Carrier, beside
from docpatch.compare.deck_ties import PAGES
from docpatch.compare.difference import Difference
from docpatch.package import xml
from docpatch.package.namespaces import P14, P, R
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.pages import notes
from docpatch.slides.pages.related_parts import Copier
from docpatch.slides.pages.slide_list import SlideList, section_list

_LISTS = (P.sldIdLst, P.sldMasterIdLst, P.notesMasterIdLst)


def deck(model: Model | None) -> SlidesModel:
    assert isinstance(model, SlidesModel)
    return model


class Pages:
    def __init__(self, carrier: Carrier, copier: Copier) -> None:
        self._carrier, self._copier, self._steps = carrier, copier, carrier.steps
        self._new, self._target = deck(carrier.ours.new), deck(carrier.edit.model)
        self._source, self._package = self._new.package, self._target.package
        self._slides = SlideList(carrier.edit)

    def add(self, differences: Sequence[Difference]) -> None:
        """Copy the new pages, so that links to them can be carried."""
        added = [each.node for each in differences if each.change == "added" and each.kind in PAGES]
        for page in added:
            self._copier.start(page.part)
        for page in sorted(added, key=lambda page: PAGES.index(page.kind), reverse=True):
            self._copier.finish(page.part, "notesSlide")
            if page.kind == "slide":
                self._notes(page.part)
            elif page.kind == "master":
                self._enlist(self._source.main, self._package.main, P.sldMasterIdLst, page.part)
            elif (master := self._source.related(page.part, "slideMaster")[0]) not in [
                own.part for own in added
            ]:
                self._enlist(master, self._copier.copies[master], P.sldLayoutIdLst, page.part)

    def finish(self, differences: Sequence[Difference]) -> None:
        self._order(differences)
        self._order_designs(differences)
        for each in differences:
            if each.aspect == "whole" and each.kind == "notes":
                self._notes(str(each.node.detail or each.node.part))
            elif each.aspect == "layout":
                self._follow(each.node)
            elif each.change == "deck":
                self._settings()
        for page in (each.node for each in differences if each.change == "removed" and each.kind in PAGES):
            self._remove(page.kind, self._carrier.onto.parts[page.part])
        if any(each.aspect == "section" for each in differences):
            self._sections()

    def _order(self, differences: Sequence[Difference]) -> None:
        """Each slide that came or moved goes after the nearest earlier one that is in its place."""
        chosen = {
            d.node.part: d.change for d in differences if d.kind == "slide" and d.change in ("added", "moved")
        }
        astray = {
            each.node.part
            for each in self._carrier.ours.differences
            if each.aspect == "place" and each.kind == "slide"
        }
        previous: Node | None = None
        for part in self._new.parts("slide") if chosen else ():
            if (own := self._copier.copies.get(part)) is None or (part in astray and part not in chosen):
                continue
            first = [self._target.page(first) for first in self._target.parts("slide")[:1]]
            neighbour = previous or next(iter(first), None)
            if chosen.get(part) == "added":
                self._slides.add(own, neighbour, before=previous is None, id_=self._new.identity(part))
            elif part in chosen and neighbour and neighbour.part != own:
                self._slides.move(self._target.page(own), neighbour, before=previous is None)
            previous = self._target.page(own)

    def _order_designs(self, differences: Sequence[Difference]) -> None:
        """Likewise for masters, and for the layouts of each."""
        source, package, copies = self._source, self._package, self._copier.copies
        for page in (
            d.node for d in differences if d.kind in ("layout", "master") and d.change in ("added", "moved")
        ):
            owner = source.first_related(page.part, "slideMaster") or source.main
            own = copies.get(owner, package.main)
            tag = P.sldLayoutId if page.kind == "layout" else P.sldMasterId
            entries = {package.target(own, entry.get(R.id)): entry for entry in package.xml(own).iter(tag)}
            listed = [
                copies.get(source.target(owner, e.get(R.id)) or "") for e in source.xml(owner).iter(tag)
            ]
            earlier = [entries[part] for part in listed[: listed.index(copies[page.part])] if part in entries]
            entry = entries[copies[page.part]]
            if entry.getprevious() is not (previous := next(reversed(earlier), None)):
                self._steps.move(entry, **beside(previous, xml.parent_of(entry)))

    def _enlist(self, source_owner: str, owner: str, list_tag: str, part: str) -> None:
        entries = self._source.xml(source_owner).iterfind(f"{list_tag}/*")
        entry = next(own for own in entries if self._source.target(source_owner, own.get(R.id)) == part)
        self._carrier.copies(
            [entry], source_owner, {"into": self._steps.ensure(self._package.xml(owner), list_tag)}
        )

    def _remove(self, kind: str, part: str) -> None:
        package = self._package
        if kind == "slide":
            self._slides.remove(self._target.page(part))
            return
        layouts = {part, *package.related(part, "slideLayout")}
        if any(
            layouts.intersection(package.related(own, "slideLayout")) for own in self._target.parts("slide")
        ):
            return  # A slide that the other side added follows it.
        owner = package.first_related(part, "slideMaster") if kind == "layout" else package.main
        for entry in list(package.xml(owner).iter(P.sldLayoutId, P.sldMasterId)) if owner else ():
            if owner and package.target(owner, entry.get(R.id)) == part:
                self._steps.remove(entry)
        themes = [own for master in self._target.parts("master") for own in package.related(master, "theme")]
        if (
            kind == "master"
            and themes
            and package.first_related(package.main, "theme") not in (None, *themes)
        ):
            self._steps.unrelate_all(package.main, "theme")
            self._steps.relate(package.main, "theme", themes[0])

    def _follow(self, page: Node) -> None:
        kind, own = "slideLayout" if page.kind == "slide" else "slideMaster", self._copier.copies[page.part]
        for owner in self._source.related(page.part, kind):
            self._steps.unrelate_all(own, kind)
            self._steps.relate(own, kind, self._copier.copies[owner])

    def _notes(self, slide: str) -> None:
        own = self._copier.copies[slide]
        self._steps.unrelate_all(own, "notesSlide")
        if page := self._source.first_related(slide, "notesSlide"):
            self._steps.relate(own, "notesSlide", self._copier.start(page))
            theirs = self._source.first_related(page, "notesMaster")
            if theirs and not self._package.related(self._package.main, "notesMaster"):
                self._steps.relate(self._package.main, "notesMaster", self._copier.copy(theirs))
            master = notes.master(self._carrier.edit)
            self._copier.copies.update(dict.fromkeys(self._source.related(page, "notesMaster"), master))
            self._copier.finish(page)

    def _settings(self) -> None:
        def is_held(element: Element) -> bool:
            return element.tag in _LISTS or element.find(P14.sectionLst) is not None

        self._carrier.take(self._target.presentation, self._new.presentation, self._source.main, is_held)

    def _sections(self) -> None:
        """A slide that the new version lacks, or has elsewhere, stays in the section of the one before it."""
        wanted, root = section_list(self._new.presentation), self._target.presentation
        if (present := section_list(root)) is not None:
            self._steps.remove(xml.parent_of(present))
        if wanted is None or not len(wanted):
            return
        made = xml.clone(xml.parent_of(wanted))
        lists = [section.find(P14.sldIdLst) for section in made.iter(P14.section)]
        members = [own for own in lists if own is not None]
        numbers = {entry.get("id"): n for n, own in enumerate(members) for entry in own}
        copies = self._copier.copies
        homes = {
            copies.get(part): numbers.get(self._new.identity(part), 0) for part in self._new.parts("slide")
        }
        for own in members:
            own[:] = []
        number = 0
        for part in self._target.parts("slide") if members else ():
            number = max(number, homes.get(part, 0))
            members[number].append(xml.make(P14.sldId, {"id": self._target.identity(part)}))
        self._steps.insert(made, **beside(None, self._steps.ensure(root, P.extLst)))
