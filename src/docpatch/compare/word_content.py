"""Reads a Word paragraph for comparison."""

from functools import lru_cache
from itertools import groupby

from docpatch.compare.facts import Facts, Side
from docpatch.compare.paragraphs import PARAGRAPH_MARK, REVISION, Content, Item
from docpatch.package import xml
from docpatch.package.namespaces import MC, PIC, C, V, W, local_name
from docpatch.package.xml import Element
from docpatch.text.stream import Deleted, Edge, Marker, Piece, formatting
from docpatch.word.comments import comment_threads
from docpatch.word.paragraphs import reader

_REVISIONS = {W.ins: "inserted", W.del_: "deleted", W.moveFrom: "moved away", W.moveTo: "moved here"}
# Word marks the place of the last edit, of a copy, and of each entry of a table of contents.
OF_WORD_ITSELF = ("_GoBack", "_Hlk", "_Toc", "OLE_LINK")
_ANCHORS = ("bookmark", "comment anchor")
_FIRST_COMPLEX = "\u0590"
_WRAPPERS = {
    W.hyperlink: "link", W.sdt: "control", W.fldSimple: "field", W.smartTag: "markup", W.customXml: "markup",
    W.dir: "format", W.bdo: "format", W.ruby: "ruby",
}  # fmt: skip
_KINDS = {
    "bookmarkStart": "bookmark", "bookmarkEnd": "bookmark", "fldChar": "field", "br": "break",
    "oMath": "equation", "oMathPara": "equation", "footnoteReference": "note", "endnoteReference": "note",
    "permStart": "permission", "permEnd": "permission",
}  # fmt: skip


def read(side: Side, part: str, paragraph: Element, *, as_moved: bool = False) -> Content:
    """With `as_moved`, text that a tracked move brought counts as the paragraph's own."""
    return _Builder(side, part, paragraph, (W.moveTo,) if as_moved else ()).content


def text_in(element: Element) -> str:
    """The text of a block's or a story's paragraphs."""
    return "\n".join(map(reader.text_of, reader.paragraphs_in(element)))


def marker(side: Side, part: str, element: Element) -> tuple[str, Facts]:
    """The kind and the facts of something that is not text. Without facts, it is of no account."""
    name, id_ = local_name(xml.tag_of(element)), element.get(W.id, "")
    if element.tag in comment_threads.MARKERS:
        # A comment that only one version has is reported as such, and its anchor need not be.
        label = side.labels.get(("comment", id_))
        return "comment anchor", (f"{name} {label}",) if label else ()
    if name.startswith("bookmark"):
        own = element.get(W.name) or side.bookmark_name(id_)
        if own.startswith(OF_WORD_ITSELF if side.purpose == "proof" else "_GoBack"):
            return "bookmark", ()
    if name.startswith(("customXmlIns", "customXmlDel", "customXmlMove")) and side.purpose != "review":
        return REVISION, ()
    if name.startswith(("moveFromRange", "moveToRange")):
        return REVISION, ()  # The moved text is marked too.
    facts = side.facts(
        element, part, (W.txbxContent, W.checked, W.result)
    )  # A form field's value has its own row.
    facts += unlike_copies(side, part, element)
    if _KINDS.get(name) == "note":
        facts += (f"{name} {side.labels.get((name.removesuffix('Reference'), id_), 'unmatched')}",)
    return _KINDS.get(name) or _graphic(element), facts


def unlike_copies(side: Side, part: str, drawing: Element | None) -> Facts:
    """All the facts of a drawing, if the second copy of a text box in it has other words than the first.

    An edit inside the box would overwrite those for good, so a redline replaces such a drawing whole.
    """
    if drawing is not None and side.purpose != "review":
        for fallback in drawing.iter(MC.Fallback):
            first, second = (
                [text_in(box) for box in copy.iter(W.txbxContent)]
                for copy in (xml.parent_of(fallback)[0], fallback)
            )
            if first and second and first != second:
                return side.facts(drawing, part)
    return ()


def wrapper_facts(side: Side, part: str, wrapper: Element) -> Facts:
    """Of a link, a control or the like, without what it holds."""
    inside = {xml.tag_of(inner) for inner in wrapper} - set(reader.WRAPPER_PROPERTIES)
    return side.facts(wrapper, part, {*inside, W.id})


def character_facts(side: Side, part: str, leaf: Element) -> Facts:
    """What the text of a symbol or a positioned tab does not say of it."""
    return side.facts(leaf, part) if leaf.tag in (W.sym, W.ptab) else ()


def _graphic(element: Element) -> str:
    for kind, tags in (
        ("chart", [C.chart]),
        ("text box", [W.txbxContent]),
        ("picture", [PIC.pic, V.imagedata]),
    ):
        if next(element.iter(*tags), None) is not None:
            return kind
    return "object" if element.tag in (W.drawing, W.pict, W.object, MC.AlternateContent) else "markup"


class _Builder:
    """Turns a paragraph's stream into facts. Revisions of the `ignored` kinds count as accepted."""

    def __init__(self, side: Side, part: str, paragraph: Element, ignored: tuple[str, ...]) -> None:
        self._side, self._part, self._ignored = side, part, ignored
        stream = reader.read(paragraph)
        own = stream.mark.properties
        style = side.style_name(reader.value(own, W.pStyle) or "")
        self.content = Content(
            (f"pPr/pStyle {style}", *side.formatting_facts(own, part, (W.pStyle, W.sectPr, *_REVISIONS)))
        )
        self.content.style = style
        if own is not None and (section := own.find(W.sectPr)) is not None:
            self.content.mark("section", side.facts(section, part))
        for revision in self._counted(stream.mark.revisions):
            self.content.mark(REVISION, (_by(revision), PARAGRAPH_MARK))
        for item in stream.items:
            match item:
                case Piece() | Deleted():
                    self._add_text(item)
                case Marker() if item.element.tag in (W.instrText, W.delInstrText):
                    self._extend("field", "instruction", item.element.text or "", 0)
                case Marker():
                    self._add_marker(item)
                case Edge():
                    self._add_edge(item)
        for index, own_item in enumerate(self.content.items):
            if own_item.facts[:1] == ("instruction",):
                code = own_item.facts[1].removeprefix("text ").strip()
                self.content.items[index] = own_item._replace(facts=("instruction", f"text {code}"))
        if side.purpose == "review" and len(self.content.items) > 1:
            self.content.items = _with_anchors_sorted(self.content.items)

    def _counted(self, revisions: tuple[Element, ...]) -> list[Element]:
        return [revision for revision in revisions if revision.tag not in self._ignored]

    def _add_text(self, item: Piece | Deleted) -> None:
        text, revisions = item.text, self._counted(item.revisions)
        for revision in revisions:
            self._extend(REVISION, _by(revision), text, len(text) * (revision.tag in reader.INSERTED))
        if not any(revision.tag in reader.INSERTED for revision in revisions):
            self.content.original += text
        if isinstance(item, Piece):
            own = character_facts(self._side, self._part, item.element)
            facts = self._side.formatting_facts(formatting(item.run), self._part)
            self.content.add(text, in_effect(self._side, facts, text) + own)

    def _add_marker(self, item: Marker) -> None:
        kind, facts = marker(self._side, self._part, item.element)
        if facts:
            if kind not in ("comment anchor", "field"):
                facts += self._side.formatting_facts(formatting(item.run), self._part)
            self.content.mark(kind, facts)
            for revision in self._counted(item.revisions) if kind != "comment anchor" else ():
                self.content.mark(REVISION, (_by(revision), kind))

    def _add_edge(self, edge: Edge) -> None:
        kind = _WRAPPERS.get(xml.tag_of(edge.element))
        if kind == "field":  # It reads as the same field in its long form, which tracking turns it into.
            for step in ("begin", "separate") if edge.is_opening else ("end",):
                self.content.mark(kind, (f"fldChar fldCharType={step}",))
                if step == "begin":
                    self.content.mark(kind, ("instruction", f"text {edge.element.get(W.instr, '')}"))
        elif kind and edge.is_opening:
            self.content.mark(kind, wrapper_facts(self._side, self._part, edge.element))
        elif kind and kind != "ruby":
            self.content.mark(kind)

    def _extend(self, kind: str, name: str, text: str, length: int) -> None:
        """Add to the last item if it is the same thing, split only by a run's end."""
        items, offset = self.content.items, len(self.content.text)
        last = items[-1] if items else Item("", 0, ())
        if last.kind == kind and last.facts[:1] == (name,):
            so_far = last.facts[1].removeprefix("text ")
            if last.offset + (len(so_far) if length else 0) == offset and so_far != last.facts[1]:
                items[-1] = last._replace(facts=(name, f"text {so_far}{text}"))
                return
        self.content.mark(kind, (name, f"text {text}"))


def _with_anchors_sorted(items: list[Item]) -> list[Item]:
    """The markers of comments and bookmarks that touch each other mean the same in any order."""
    found: list[Item] = []
    for (is_anchor, _), group in groupby(items, lambda item: (item.kind in _ANCHORS, item.offset)):
        own = list(group)
        if is_anchor:
            own.sort(key=lambda item: ("Start " not in item.facts[0], item.facts))
        found += own
    return found


def in_effect(side: Side, facts: Facts, text: str) -> Facts:
    """Bold and italic have twins that only complex scripts obey. A redline carries them even so."""
    is_idle = side.purpose == "review" and facts and max(text) < _FIRST_COMPLEX
    return _without_twins(facts) if is_idle else facts


@lru_cache(maxsize=1024)
def _without_twins(facts: Facts) -> Facts:
    if "rPr/rtl" in facts or "rPr/cs" in facts:
        return facts
    return tuple(line for line in facts if not line.startswith(("rPr/bCs", "rPr/iCs")))


def _by(revision: Element) -> str:
    return f"{_REVISIONS[xml.tag_of(revision)]} by {revision.get(W.author, '')}"
