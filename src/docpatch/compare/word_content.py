"""Reads a Word paragraph for comparison."""

from docpatch.compare.facts import Facts, Side
from docpatch.compare.paragraphs import PARAGRAPH_MARK, REVISION, Content, Item
from docpatch.package import xml
from docpatch.package.namespaces import MC, PIC, C, V, W, local_name
from docpatch.package.xml import Element
from docpatch.word.comments import comment_threads
from docpatch.word.paragraphs import reader

_MARKS = {W.ins: "inserted", W.del_: "deleted", W.moveFrom: "moved away", W.moveTo: "moved here"}
_FIRST_COMPLEX = "\u0590"
_WRAPPERS = {
    W.hyperlink: "link", W.sdt: "control", W.fldSimple: "field", W.smartTag: "markup", W.customXml: "markup",
    W.dir: "format", W.bdo: "format",
}  # fmt: skip
_INSIDE_WRAPPERS = (W.sdtPr, W.sdtEndPr, W.smartTagPr, W.customXmlPr, W.fldData)
_KINDS = {
    "bookmarkStart": "bookmark", "bookmarkEnd": "bookmark", "fldChar": "field", "br": "break",
    "oMath": "equation", "oMathPara": "equation", "footnoteReference": "note", "endnoteReference": "note",
    "permStart": "permission", "permEnd": "permission",
}  # fmt: skip


def read(side: Side, part: str, paragraph: Element, *, as_moved: bool = False) -> Content:
    """With `as_moved`, text that a tracked move brought counts as the paragraph's own."""
    reader = _Reader(side, part, paragraph, (W.moveTo,) if as_moved else ())
    reader.read(paragraph, ())
    return reader.content


def marker(side: Side, part: str, element: Element) -> tuple[str, Facts]:
    """The kind and the facts of something that is not text. Without facts, it is of no account."""
    name, id_ = local_name(xml.tag_of(element)), element.get(W.id, "")
    if element.tag in comment_threads.MARKERS:
        # A comment that only one version has is reported as such, and its anchor need not be.
        label = side.labels.get(("comment", id_))
        return "comment anchor", (f"{name} {label}",) if label else ()
    if name.startswith("bookmark") and ("return point", id_) in side.labels:
        return "bookmark", ()
    if name.startswith(("moveFromRange", "moveToRange")):
        return REVISION, ()  # The moved text is marked too.
    facts = side.facts(
        element, part, (W.txbxContent, W.checked, W.result)
    )  # A form field's value has its own row.
    if _KINDS.get(name) == "note":
        facts += (f"{name} {side.labels.get((name.removesuffix('Reference'), id_), 'unmatched')}",)
    return _KINDS.get(name) or _graphic(element), facts


def _graphic(element: Element) -> str:
    for kind, tags in (
        ("chart", [C.chart]),
        ("text box", [W.txbxContent]),
        ("picture", [PIC.pic, V.imagedata]),
    ):
        if next(element.iter(*tags), None) is not None:
            return kind
    return "object" if element.tag in (W.drawing, W.pict, W.object, MC.AlternateContent) else "markup"


class _Reader:
    def __init__(self, side: Side, part: str, paragraph: Element, ignored: tuple[str, ...]) -> None:
        self._side, self._part, self._ignored = side, part, ignored
        style = side.style_name(reader.value(paragraph, W.pPr, W.pStyle) or "")
        properties = side.facts(paragraph.find(W.pPr), part, (W.pStyle, W.sectPr, *_MARKS))
        self.content = Content((f"pPr/pStyle {style}", *properties))
        self.content.style = style
        if (section := paragraph.find(f"{W.pPr}/{W.sectPr}")) is not None:
            self.content.items.append(Item("section", 0, side.facts(section, part)))
        for mark in paragraph.iterfind(f"{W.pPr}/{W.rPr}/*"):
            if mark.tag in _MARKS and mark.tag not in ignored:
                self.content.items.append(Item(REVISION, 0, (_by(mark), PARAGRAPH_MARK)))

    def read(self, container: Element, marks: tuple[Element, ...]) -> None:
        for child in xml.children(container):
            tag = xml.tag_of(child)
            if tag == W.r:
                self._read_run(child, marks)
            elif tag in (W.sdtContent, *self._ignored):
                self.read(child, marks)
            elif tag in _MARKS:
                self.read(child, (*marks, child))
            elif tag in _WRAPPERS:
                inside = {xml.tag_of(inner) for inner in child} - set(_INSIDE_WRAPPERS) | {W.id}
                self.content.mark(_WRAPPERS[tag], self._side.facts(child, self._part, inside))
                self.read(child, marks)
                self.content.mark(_WRAPPERS[tag])
            elif tag == MC.AlternateContent and (choice := child.find(MC.Choice)) is not None:
                self.read(choice, marks)
            elif tag != W.pPr and tag not in _INSIDE_WRAPPERS:
                self._mark(child, marks)

    def _read_run(self, run: Element, marks: tuple[Element, ...]) -> None:
        content = self.content
        look = self._side.facts(run.find(W.rPr), self._part)
        for leaf in xml.children(run):
            text = leaf.text or "" if leaf.tag == W.delText else reader.characters(leaf)
            if text:
                for mark in marks:
                    self._extend(REVISION, _by(mark), text, len(text) * (mark.tag in reader.INSERTED))
                if not any(mark.tag in reader.INSERTED for mark in marks):
                    content.original += text
                if not any(mark.tag in reader.REMOVED for mark in marks):
                    own = self._side.facts(leaf, self._part) if leaf.tag in (W.sym, W.ptab) else ()
                    content.add(text, _in_effect(look, text) + own)
            elif leaf.tag in (W.instrText, W.delInstrText):
                self._extend("field", "instruction", leaf.text or "", 0)
            elif leaf.tag == W.ruby:
                content.mark("ruby", self._side.facts(leaf, self._part, (W.rubyBase,)))
                for base in leaf.iterchildren(W.rubyBase):
                    self.read(base, marks)
            elif leaf.tag not in (W.rPr, W.t, W.delText):
                self._mark(leaf, marks, look)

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

    def _mark(self, element: Element, marks: tuple[Element, ...], look: Facts = ()) -> None:
        kind, facts = marker(self._side, self._part, element)
        if facts:
            self.content.mark(kind, facts if kind in ("comment anchor", "field") else facts + look)
            for mark in marks if kind != "comment anchor" else ():
                self.content.mark(REVISION, (_by(mark), kind))


def _in_effect(look: Facts, text: str) -> Facts:
    """Bold and italic have twins that only complex scripts obey."""
    if max(text) >= _FIRST_COMPLEX or "rPr/rtl" in look or "rPr/cs" in look:
        return look
    return tuple(line for line in look if not line.startswith(("rPr/bCs", "rPr/iCs")))


def _by(mark: Element) -> str:
    return f"{_MARKS[xml.tag_of(mark)]} by {mark.get(W.author, '')}"
