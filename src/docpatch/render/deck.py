"""Makes copies of a deck with only some slides, and digests of all that affects a slide's picture."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from docpatch.drawing.measure import fonts
from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P, R
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.render import copies, paths
from docpatch.render.paths import ElementPath
from docpatch.slides.objects import shapes

_OFF_THE_SLIDE = {
    "notesSlide",
    "notesMaster",
    "handoutMaster",
    "comments",
    "commentAuthors",
    "authors",
    "tags",
}
_OFF_THE_SLIDE |= {"presProps", "viewProps", "customXml", "changesInfo", "revisionInfo"}
_NUMBER_FIELDS = f".//{A.fld}[@type='slidenum']"


class Slide(NamedTuple):
    number: int
    id: str
    part: str


class SlidePage(NamedTuple):
    """One page of the PDF to make: a slide, or one shape of it."""

    slide: Slide
    only: ElementPath | None = None
    """The shape to draw alone on the slide's background; `BACKGROUND` for none."""


BACKGROUND: ElementPath = ()


class Deck:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._root = package.xml(package.main)
        entries = self._root.iterfind(f"{P.sldIdLst}/{P.sldId}")
        listed = [(entry.get("id", ""), package.target(package.main, entry.get(R.id))) for entry in entries]
        present = [(id_, part) for id_, part in listed if part]
        self.slides = [Slide(number, id_, part) for number, (id_, part) in enumerate(present, 1)]
        self._digests: dict[str, bytes] = {}
        self._draws_number: dict[str, bool] = {}

    def is_hidden(self, slide: Slide) -> bool:
        return self.package.xml(slide.part).get("show") in ("0", "false")

    def slide_digest(self, slide: Slide) -> str:
        """A digest of the slide and of everything that it is drawn with, whatever those parts are named."""
        package = self.package
        parts = [slide.part]
        if b"tbl" in package.current(slide.part):
            parts += package.related(package.main, "tableStyles")
        digest = hashlib.sha256(self._deck_settings)
        for part in parts:  # The list grows as we go.
            digest.update(self._digest(part))
            for link in sorted(copies.drawn_links(package, part)):
                if link.external or link.kind in _OFF_THE_SLIDE or link.kind == "slide":
                    continue
                if link.kind != "slideLayout" or part == slide.part:
                    digest.update(link.id.encode())
                    if link.target in parts:
                        digest.update(self._digest(link.target))
                    else:
                        parts.append(link.target)
        return digest.hexdigest()

    def printed_number(self, slide: Slide) -> str | None:
        """The number that the slide shows, if it shows one."""
        if b"slidenum" in self.package.current(slide.part) or self._inherits_number(slide):
            first = self._root.get("firstSlideNum", "1")
            return str(slide.number - 1 + (int(first) if first.isdecimal() else 1))
        return None

    def groups(self, views: Sequence[SlidePage]) -> Iterator[list[SlidePage]]:
        """The views in order, in runs that can share a copy."""
        group: dict[str, SlidePage] = {}
        for view in views:
            # A number that the layout draws is right by itself only while the slide keeps its place.
            keeps_number = self.printed_number(view.slide) == str(len(group) + 1)
            alone = view.only is not None or (self._inherits_number(view.slide) and not keeps_number)
            if group and (alone or view.slide.part in group):
                yield list(group.values())
                group = {}
            if alone:
                yield [view]
            else:
                group[view.slide.part] = view
        if group:
            yield list(group.values())

    def copy(self, group: Sequence[SlidePage], *, is_strict: bool = False) -> bytes:
        """A deck of just these slides, with just the layouts and masters that they use."""
        excerpt = _Excerpt(self, group, is_for_libreoffice=not is_strict)
        return copies.Copy(
            self.package,
            excerpt.edit,
            excerpt.follow,
            slides=[view.slide.part for view in group],
            is_strict=is_strict,
        ).to_bytes()

    def owners(self, slide: Slide) -> list[str]:
        """The slide's layout and master."""
        layouts = self.package.related(slide.part, "slideLayout")[:1]
        return layouts + [part for layout in layouts for part in self.package.related(layout, "slideMaster")]

    def _inherits_number(self, slide: Slide) -> bool:
        owners = self.owners(slide)
        for owner in owners:
            if owner not in self._draws_number:
                self._draws_number[owner] = bool(_drawn_number_fields(self.package.xml(owner)))
        return any(self._draws_number[owner] for owner in owners)

    @cached_property
    def _deck_settings(self) -> bytes:
        settings = self._root.iterchildren(P.sldSz, P.defaultTextStyle, P.embeddedFontLst, P.kinsoku)
        fonts = self.package.related(self.package.main, "font")
        return b"".join([*map(etree.tostring, settings), *map(self._digest, fonts)])

    def _digest(self, part: str) -> bytes:
        if part not in self._digests:
            if (self.package.types.of(part) or "").endswith("slideMaster+xml"):
                master = copies.tree(self.package, part)
                etree.strip_elements(master, P.sldLayoutIdLst)  # One more layout changes no slide.
                data = etree.tostring(master)
            else:
                data = self.package.current(part)
            self._digests[part] = hashlib.sha256(data).digest()
        return self._digests[part]


class _Excerpt:
    """Edits a copy of the deck down to a group of slides."""

    def __init__(self, deck: Deck, group: Sequence[SlidePage], *, is_for_libreoffice: bool) -> None:
        self._deck, self._is_for_libreoffice = deck, is_for_libreoffice
        presentation = deck.package.xml(deck.package.main)
        self._embedded = {
            font.get("typeface") for font in presentation.iterfind(f"{P.embeddedFontLst}/*/{P.font}")
        }
        self._views = {view.slide.part: view for view in group}
        self._first = group[0]
        self._kept = {*self._views, *(owner for view in group for owner in deck.owners(view.slide))}

    def follow(self, source: str, link: Relationship) -> Relationship | None:
        if link.kind in ("slide", "slideLayout", "slideMaster") and link.target not in self._kept:
            # Text that jumps to a slide left out must still look like a link.
            return link._replace(target=source) if link.kind == "slide" and source in self._views else None
        return None if link.kind in _OFF_THE_SLIDE else link

    def edit(self, part: str, root: Element) -> None:
        package = self._deck.package
        # Left to itself, LibreOffice draws a missing font in a much wider one than the layout checks measure.
        for font in root.iter(A.latin) if self._is_for_libreoffice else ():
            family = font.get("typeface", "")
            if family not in self._embedded and (substitute := fonts.substitute(family)):
                font.attrib.clear()
                font.set("typeface", substitute)
        if self._is_for_libreoffice:
            for connector in list(root.iter(P.cxnSp)):
                _pin_route(connector)
            for both in root.findall(f".//{A.p}/{MC.AlternateContent}"):  # It leaves out an equation in text.
                for run in both.findall(f"{MC.Fallback}/*"):
                    both.addprevious(run)
                xml.remove(both)
        if part == package.main:
            root.attrib.pop("firstSlideNum", None)  # The numbers written into the slides allow for it.
            etree.strip_elements(root, P.notesMasterIdLst, P.handoutMasterIdLst, P.custShowLst, P.custDataLst)
            for extensions in root.findall(P.extLst):  # Sections name every slide.
                root.remove(extensions)
        elif part in self._kept:
            self._draw_only(self._views.get(part, self._first), part, root)
        for entry in list(root.iter(P.sldId, P.sldMasterId, P.sldLayoutId)):
            if package.target(part, entry.get(R.id)) not in self._kept:
                xml.remove(entry)
        for listing in root.findall(P.sldIdLst):
            entries = {package.target(part, entry.get(R.id)): entry for entry in xml.children(listing)}
            listing[:] = [entries[slide] for slide in self._views]

    def _draw_only(self, view: SlidePage, part: str, root: Element) -> None:
        is_slide = part in self._views
        if view.only is not None:
            shape = paths.at(root, [view.only])[0] if is_slide and view.only else None
            _isolate(root, shape, is_slide=is_slide)
        root.attrib.pop("show", None)
        etree.strip_elements(root, P.timing, P.transition)
        if (is_slide or len(self._views) == 1) and (number := self._deck.printed_number(view.slide)):
            for field in root.findall(_NUMBER_FIELDS) if is_slide else _drawn_number_fields(root):
                _freeze(field, number)


def _pin_route(connector: Element) -> None:
    """Make a plain shape of an elbow. LibreOffice would route it anew, and draw a loop flat along its boxes."""
    if (shapes.preset(connector) or "").startswith(("bentConnector", "curvedConnector")):
        etree.strip_elements(connector, A.stCxn, A.endCxn, A.cxnSpLocks)
        tags = {P.cxnSp: P.sp, P.nvCxnSpPr: P.nvSpPr, P.cNvCxnSpPr: P.cNvSpPr}
        for element in list(connector.iter(*tags)):
            element.tag = tags[xml.tag_of(element)]


def _isolate(root: Element, shape: Element | None, *, is_slide: bool) -> None:
    """Remove every other shape. A layout keeps its placeholders, which are not drawn but inherited."""
    path = set() if shape is None else {shape, *shape.iterancestors()}
    for container in {*root.iter(P.spTree), *(group for group in path - {shape} if group.tag == P.grpSp)}:
        for child in list(container.iterchildren(*shapes.TAGS, MC.AlternateContent)):
            if child not in path and (is_slide or shapes.placeholder(child) is None):
                container.remove(child)
    etree.strip_elements(root, P.controls)


def _drawn_number_fields(owner: Element) -> list[Element]:
    """Number fields that a layout or master itself puts on each slide."""
    drawn = (shape for shape in owner.iter(P.sp) if shapes.placeholder(shape) is None)
    return [field for shape in drawn for field in shape.iterfind(_NUMBER_FIELDS)]


def _freeze(field: Element, number: str) -> None:
    """Turn slide number fields into text, since the application would number the copy's slides from 1."""
    field.tag = A.r
    field.attrib.clear()
    etree.strip_elements(field, A.pPr, A.t)
    etree.SubElement(field, A.t).text = number
