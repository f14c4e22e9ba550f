"""A deck's structure. A slide is parsed when it is first asked for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, count
from typing import Self, cast

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.shifts import Shift, shifted
from docpatch.slides import addresses
from docpatch.slides.objects import shapes
from docpatch.slides.paragraphs import placing
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.model import TextModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span

_PAGE_KINDS = {P.sld: "slide", P.sldLayout: "layout", P.sldMaster: "master"}


class SlidesModel(TextModel):
    """Node kinds: slide, layout, master, theme and notes (each on its part's root); shape (of any sort),
    paragraph, run, row, cell and range; and those of `addresses.subject`."""

    format = "slides"

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self._slide_at = cache(lambda entry: package.target(package.main, entry.get(R.id)))
        self.refresh()

    def refresh(self) -> None:
        self._by_id: dict[Node, dict[str, list[Node]]] = {}
        self._pages: dict[str, list[str]] = {}
        self._numbers: dict[str, int] = {}
        self.__dict__.pop("_slide_entries", None)
        self._forget_content()

    def _forget_content(self) -> None:
        self._digests: dict[Element, dict[Element, str]] = {}
        self._counted: dict[tuple[Node, str], list[Node]] = {}
        self._positions: dict[Node, int] = {}

    # Structure

    @property
    def presentation(self) -> Element:
        return self.package.xml(self.package.main)

    def parts(self, kind: str) -> list[str]:
        """The parts of each "slide", "layout", "master" or "theme", in the order of their addresses."""
        if kind not in self._pages:
            self._pages[kind] = list(dict.fromkeys(self._listed(kind)))
        return self._pages[kind]

    def page(self, part: str) -> Node:
        """The slide, layout, master, theme or notes that a part is."""
        root = self.package.xml(part)
        if root.tag == P.notes:
            return Node("notes", part, root, detail=self._slide_of_notes(part))
        return Node(_PAGE_KINDS.get(xml.tag_of(root), "theme"), part, root)

    def slides(self) -> list[Node]:
        return [self.page(part) for part in self.parts("slide")]

    def number(self, part: str) -> int:
        if part not in self._numbers:
            kind = self.page(part).kind
            self._numbers.update(zip(self.parts(kind), count(1)))
        return self._numbers[part]

    def identity(self, part: str) -> str:
        """A slide's own id, which outlives edits and moves; for any other page, its part."""
        entry = self._slide_entries.get(part)
        return part if entry is None else entry.get("id", "")

    def entry(self, slide: Node) -> Element:
        """The slide's `p:sldId`."""
        return self._slide_entries[slide.part]

    def notes(self, slide: Node) -> Node:
        """A slide without notes has a node for them too, on the slide's own root."""
        part = self.package.first_related(slide.part, "notesSlide")
        if part is None:
            return Node("notes", slide.part, slide.element, detail=slide.part)
        return Node("notes", part, self.package.xml(part), detail=slide.part)

    def shapes(self, container: Node) -> list[Node]:
        """Every shape of a page or group, at any depth."""
        is_absent = container.kind == "notes" and container.element.tag != P.notes
        return (
            []
            if is_absent
            else [Node("shape", container.part, shape) for shape in shapes.walk(container.element)]
        )

    def shapes_by_id(self, page: Node) -> dict[str, list[Node]]:
        if page not in self._by_id:
            found = self._by_id[page] = {}
            for node in self.shapes(page):
                found.setdefault(shapes.id_of(node.element), []).append(node)
        return self._by_id[page]

    def counted(self, parent: Node, kind: str) -> list[Node]:
        """The rows, animations or comments of a table or page, as they were after the last operation."""
        if (parent, kind) not in self._counted:
            nodes = self._counted[parent, kind] = addresses.children(self, parent, kind)
            self._positions.update(zip(nodes, count(1)))
        return self._counted[parent, kind]

    def position(self, parent: Node, node: Node) -> int:
        """A node's number among those `counted`."""
        if node not in self._positions:
            self._counted.pop((parent, node.kind), None)
            self.counted(parent, node.kind)
        return self._positions[node]

    def frame_of(self, part: str) -> Node:
        """The shape that shows a chart's or a diagram's part."""
        for kind in ("slide", "layout", "master"):
            for host in self.parts(kind):
                ids = {link.id for link in self.package.relationships(host) if link.target == part}
                for node in self.shapes(self.page(host)) if ids else ():
                    if any(ids & set(e.attrib.values()) for e in node.element.iterfind("{*}graphic/*/*")):
                        return node
        raise DocpatchError("STALE_TARGET", "An earlier operation of this patch deleted that shape.")

    def paragraph(self, part: str, element: Element) -> SlideParagraph:
        return SlideParagraph(self, part, element)

    def paragraphs(self, node: Node) -> list[SlideParagraph]:
        """The paragraphs of a shape's own text, a cell, a slide's notes or SmartArt."""
        return placing.own_paragraphs(self, node)

    def digests(self, node: Node, compute: Callable[[], dict[Element, str]]) -> dict[Element, str]:
        if node.element not in self._digests:
            found = compute()
            self._digests.update(dict.fromkeys(found, found))
        return self._digests[node.element]

    # Addresses

    def step(self, parent: Node | None, token: str) -> list[Node]:
        return addresses.step(self, parent, token)

    def between(self, first: Node, last: Node) -> Node:
        return addresses.between(self, first, last)

    def path(self, node: Node) -> str:
        return addresses.path(self, node)

    def digest(self, node: Node) -> str:
        return addresses.digest_of(self, node)

    def peers(self, node: Node) -> Iterable[Node]:
        return addresses.peers(self, node)

    def shifts(self, base: Self) -> list[Shift]:
        return shifted("s", base.parts("slide"), self.parts("slide"))

    # Text

    def text(self, node: Node) -> str:
        return placing.text(self, node)

    def spans(self, node: Node) -> list[Span]:
        return placing.spans(self, node)

    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        return placing.writable_spans(edit, self, node)

    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        return placing.add_paragraph(edit, self, anchor, previous, after=after, style=style)

    def paragraphs_for(self, needle: Needle) -> Iterator[Paragraph]:
        from docpatch.slides.paragraphs import finding

        return finding.paragraphs_for(self, needle)

    def texts_aside(self, needle: Needle) -> Iterator[tuple[Node, str]]:
        from docpatch.slides.paragraphs import finding

        return finding.texts_aside(self, needle)

    def holder(self, paragraph: Paragraph) -> Node:
        is_chart = "chart" in (self.package.types.of(paragraph.part) or "")
        return self.frame_of(paragraph.part) if is_chart else paragraph.node

    # Editing

    def settle(self, edit: Edit, operation: Operation) -> None:
        from docpatch.slides import upkeep

        self._forget_content()
        # Neither text nor a slide's own properties, such as its timing, bring or take a shape or a page.
        if any(t.kind != "text" and (t.kind, t.element.tag) != ("properties", P.sld) for t in edit.touches):
            self.refresh()
        upkeep.settle(edit, self, operation)

    def finish(self, edit: Edit) -> None:
        if any(touch.kind != "text" for touch in edit.allow.touches):
            from docpatch.slides.motion import timeline

            timeline.tidy(edit)
            self.refresh()

    @cached_property
    def _slide_entries(self) -> dict[str, Element]:
        """Each slide's part and `p:sldId`, in order. Read again for every slide that a patch adds or moves."""
        entries = [entry for listed in self.presentation.iterchildren(P.sldIdLst) for entry in listed]
        found = dict(zip(map(self._slide_at, entries), entries, strict=True))
        found.pop(None, None)
        return cast("dict[str, Element]", found)

    def _slide_of_notes(self, part: str) -> str:
        slides = chain(self.package.related(part, "slide"), self._slide_entries)
        return next(
            s for s in slides if s in self._slide_entries and part in self.package.related(s, "notesSlide")
        )

    def _listed(self, kind: str) -> Iterable[str]:
        if kind == "slide":
            return self._slide_entries
        if kind == "master":
            return self._named_in(self.package.main, P.sldMasterIdLst)
        found: list[str] = []
        for master in self.parts("master"):
            if kind == "layout":
                found += self._named_in(master, P.sldLayoutIdLst)
            found += self.package.related(master, "slideLayout" if kind == "layout" else "theme")
        return found

    def _named_in(self, source: str, list_tag: str) -> list[str]:
        entries = self.package.xml(source).iterfind(f"{list_tag}/*")
        return [part for entry in entries if (part := self.package.target(source, entry.get(R.id)))]


def slides_model(edit: Edit) -> SlidesModel:
    return edit.model_as(SlidesModel)
