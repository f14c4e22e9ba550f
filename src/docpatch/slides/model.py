"""A deck's structure. A slide is parsed when it is first asked for."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, count
from typing import cast

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.step_log import Step
from docpatch.slides.objects import shapes
from docpatch.slides.state import PatchState
from docpatch.tables.model import TableModel
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Paragraph

_PAGE_KINDS = {
    P.sld: "slide",
    P.sldLayout: "layout",
    P.sldMaster: "master",
    P.notesMaster: "notesmaster",
    P.handoutMaster: "handoutmaster",
}
_WITHOUT_SHAPES = (A.p, P.txBody, P.spPr, A.tbl)


class SlidesModel(TableModel):
    """Node kinds: slide, layout, master, theme and notes (each on its part's root); shape (of any sort),
    paragraph, run, row, cell and range; and those of `kind`."""

    format = "slides"

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self._slide_at = cache(lambda entry: package.target(package.main, entry.get(R.id)))
        self.state = PatchState()
        self._by_id: dict[Node, dict[str, list[Node]]] = {}
        self._forget_pages()
        self._forget_content()

    def outdate(self, step: Step) -> None:
        self.table_state.outdate(step)
        self._forget_content()
        root = step.lineage[-1]
        if root.tag in (P.sldLayout, P.sldMaster) or (root.tag == P.presentation and step.kind == "remove"):
            self.state.layout_choosers.clear()
        if root.tag in (P.presentation, P.sldMaster):
            self._forget_pages()
        keeps_shapes = any(element.tag in (*_WITHOUT_SHAPES, P.timing) for element in step.lineage)
        if not keeps_shapes and (step.kind != "properties" or "@id" in step.paths):
            self._by_id = {page: found for page, found in self._by_id.items() if page.element is not root}

    def outdate_part(self, part: str) -> None:
        self._forget_content()
        if part == self.package.main or part in self._pages.get("master", ()):
            self._forget_pages()

    def _forget_pages(self) -> None:
        self._pages: dict[str, list[str]] = {}
        self._numbers: dict[str, int] = {}
        self.__dict__.pop("_slide_entries", None)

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
            nodes = self._counted[parent, kind] = self.children(parent, kind)
            self._positions.update(zip(nodes, count(1)))
        return self._counted[parent, kind]

    def children(self, parent: Node, kind: str) -> list[Node]:
        """A table's rows, or a page's animations or comments."""
        if reader := self.kind(kind):
            return reader.nodes(self, parent)
        return [Node(kind, parent.part, row) for row in parent.element.iterfind(f"*/*/{A.tbl}/{A.tr}")]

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

    @abstractmethod
    def kind(self, name: str) -> "NodeKind[SlidesModel, [Node]] | None":
        """The reader of a kind of node that has its own module. A chart's parts share the chart's."""

    @abstractmethod
    def paragraph(self, part: str, element: Element) -> Paragraph: ...

    @abstractmethod
    def paragraphs(self, node: Node) -> Sequence[Paragraph]:
        """The paragraphs of a shape's own text, a cell, a slide's notes or SmartArt."""

    def digests(self, node: Node, compute: Callable[[], dict[Element, str]]) -> dict[Element, str]:
        if node.element not in self._digests:
            found = compute()
            self._digests.update(dict.fromkeys(found, found))
        return self._digests[node.element]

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
        if kind in ("notesmaster", "handoutmaster"):
            return self.package.related(self.package.main, kind.replace("master", "Master"))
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
    if not isinstance(edit.model, SlidesModel):
        raise edit.wrong_format()
    return edit.model


def slides_state(edit: Edit) -> PatchState:
    return slides_model(edit).state
