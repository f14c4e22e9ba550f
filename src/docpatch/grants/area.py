"""Works out which elements, text ranges and parts the granted nodes consist of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from docpatch.charts.chart import is_shared
from docpatch.grants.locators import GrantedNode
from docpatch.package import relationships, xml
from docpatch.package.namespaces import MC, P, W
from docpatch.package.xml import Element
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import Span
from docpatch.word.paragraphs import reader

_PAGES = (*PAGE_KINDS, "theme", "notes", "header", "footer")
_AMONG_TEXT = ("control", "bookmark", "run")
# What these lead to has an address, and so a grant, of its own.
_SHARED = {"slide", "slideLayout", "slideMaster", "notesMaster", "theme", "header", "footer"}


class GrantedRange:
    """A granted range of one paragraph, in code points. It follows the edits made in the paragraph."""

    def __init__(self, start: int, end: int, member: GrantedNode) -> None:
        self.start, self.end, self.member = start, end, member

    def covers(self, hunk: Hunk) -> bool:
        if not self.start <= hunk.start <= hunk.end <= self.end:
            return False
        # Text put at a control's edge may lie inside it or outside.
        node = self.member.node
        is_at_edge = hunk.start == hunk.end and hunk.start in (self.start, self.end)
        return node.kind != "control" or not is_at_edge or node.element in hunk.controls

    def follow(self, hunks: Sequence[Hunk]) -> None:
        growths = [(hunk, len(hunk.text) - (hunk.end - hunk.start)) for hunk in hunks]
        inside = sum(growth for hunk, growth in growths if self.covers(hunk))
        before = sum(growth for hunk, growth in growths if not self.covers(hunk) and hunk.end <= self.start)
        self.start, self.end = self.start + before, self.end + before + inside
        if self.member.range is not None:
            self.member.range = (self.start, self.end)


class GrantedArea:
    """Everything that one role of a grant (write, source or destination) covers."""

    def __init__(self, model: FormatModel, groups: Iterable[Sequence[GrantedNode]]) -> None:
        self._model, self._package = model, model.package
        self.roots: set[Element] = set()
        """Elements granted with all that they hold."""
        self.stretches: dict[Element, list[GrantedRange]] = {}
        self.around: set[Element] = set()
        """Whatever holds something granted."""
        self.parts: set[str] = set()
        """Parts that belong to granted nodes alone."""
        self.chart_parts: list[Node] = []
        self._nodes: set[Node] = set()
        for members in groups:
            for member in members:
                self.add(member)
            self.roots.update(spanned(members))

    def add(self, member: GrantedNode) -> None:
        node = member.node
        self.around.update(node.element.iterancestors(), [node.element])
        if isinstance(self._model, SlidesModel) and isinstance(node.detail, str):
            self.around.add(self._package.xml(node.detail))
        if member.range is not None:
            self.stretches.setdefault(node.element, []).append(GrantedRange(*member.range, member))
            return
        self._nodes.add(node)
        if node.kind.startswith("chart_"):
            self.chart_parts.append(node)
        elif not _is_absent(node):
            self._add_whole(member)

    def holds(self, lineage: Sequence[Element]) -> bool:
        """Whether an element, given with its ancestors, is granted whole."""
        for element in lineage:
            if element in self.roots:
                return True
            if xml.tag_of(element).endswith("}reply"):  # A comment's grant is not one of its replies.
                return self._package.part_of(lineage[-1]) in self.parts
        return bool(self.parts) and self._package.part_of(lineage[-1]) in self.parts

    def has(self, node: Node) -> bool:
        """Whether a node is granted whole."""
        return all(each in self._nodes or self.holds(lineage_of(each.element)) for each in node.each)

    def meets(self, node: Node) -> bool:
        """Whether part of a node may be granted. Only the operation's steps can then show if it stays inside."""
        elements = [each.element for each in node.each]
        if node.kind == "bookmark":
            elements += [span.paragraph.element for span in self._model.spans(node)]
        return any(
            element in self.around
            or self.holds(lineage := lineage_of(element))
            or not self.stretches.keys().isdisjoint(lineage)
            for element in elements
        )

    def covers(self, paragraph: Element, hunk: Hunk) -> bool:
        return any(stretch.covers(hunk) for stretch in self.stretches.get(paragraph, ()))

    def covers_span(self, span: Span) -> bool:
        element = span.paragraph.element
        return self.holds(lineage_of(element)) or self.covers(element, Hunk(span.start, span.end, ""))

    def _add_whole(self, member: GrantedNode) -> None:
        node = member.node
        root = _outermost(node)
        self.roots.add(root)
        if node.kind in _AMONG_TEXT:
            for span in self._model.spans(node):
                paragraph = span.paragraph.element
                if root not in paragraph.iterancestors():
                    self.around.update(lineage_of(paragraph))
                    self.stretches.setdefault(paragraph, []).append(
                        GrantedRange(span.start, span.end, member)
                    )
        if node.kind == "slide" and isinstance(self._model, SlidesModel):
            self.roots.add(self._model.entry(node))
        if node.kind in _PAGES:
            self._own(node.part)
        else:
            for holder, name in relationships.ids_in(root):
                self._own_target(node.part, holder.get(name, ""))

    def _own(self, part: str) -> None:
        if part not in self.parts:
            self.parts.add(part)
            for link in self._package.relationships(part):
                self._own_target(part, link.id)

    def _own_target(self, source: str, id_: str) -> None:
        link, target = self._package.relationship(source, id_), self._package.target(source, id_)
        if link and target and link.kind not in _SHARED and self._uses[target] == 1:
            if link.kind == "chart" and is_shared(self._package, target):  # Two frames may use one link.
                return
            self._own(target)

    @cached_property
    def _uses(self) -> Counter[str]:
        package = self._package
        sources = (part for part in package.parts if not part.lower().endswith(".rels"))
        return Counter(link.target for source in sources for link in package.relationships(source))


def spanned(members: Sequence[GrantedNode]) -> list[Element]:
    """The tables and controls that lie wholly inside a range of paragraphs."""
    paragraphs = {m.node.element for m in members if m.node.kind == "paragraph" and m.range is None}
    holders = {holder for paragraph in paragraphs for holder in paragraph.iterancestors(W.tbl, W.sdt)}
    return [holder for holder in holders if paragraphs > set(reader.paragraphs_in(holder))]


def lineage_of(element: Element) -> tuple[Element, ...]:
    return (element, *element.iterancestors())


def _is_absent(node: Node) -> bool:
    """Whether the node stands for notes that a slide lacks. Its element is then the slide's own root."""
    return node.kind == "notes" and node.element.tag != P.notes


def _outermost(node: Node) -> Element:
    """The markup of an object, with its frame and its second stored form."""
    if node.kind == "shape":
        return shapes.slot(node.element)
    if node.kind in ("image", "chart"):
        for element in lineage_of(node.element):
            if element.tag in (W.drawing, W.pict, W.object) and _shows_only(element, node.element):
                parent = xml.parent_of(element)
                return xml.parent_of(parent) if parent.tag == MC.Choice else element
    return node.element


def _shows_only(frame: Element, element: Element) -> bool:
    return frame is element or next(frame.iter("{*}wgp", "{*}wpc", "{*}group", W.txbxContent), None) is None
