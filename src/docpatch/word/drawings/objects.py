"""Names what stands in a paragraph without being its text, and gives any words that such a thing shows."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import DGM, PIC, A, C, M, R, V, W, qualified
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_COUNTED = {
    PIC.pic: "image", V.imagedata: "image", C.chart: "chart", W.txbxContent: "box", W.ffData: "form_field",
    W.footnoteReference: "footnote", W.endnoteReference: "endnote", W.commentReference: "comment",
}  # fmt: skip
_NAMED = {
    W.object: "ole",
    qualified("cx:chart"): "chart (cx)",
    qualified("w14:contentPart"): "ink",
}
_WITH_WORDS = (M.oMath, W.rt, V.textpath, DGM.relIds)
_TAGS = (*_COUNTED, *_NAMED, *_WITH_WORDS, W.br)


class Objects:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._nodes: dict[str, dict[object, Node]] = {}

    def of(self, part: str, paragraph: Element) -> list[str]:
        if next(paragraph.iter(*_TAGS), None) is None:
            return []
        shown = (e for e in reader.own(paragraph, *_TAGS) if xml.ancestor(e, *reader.REMOVED, W.pPr) is None)
        return list(dict.fromkeys(filter(None, (self._name(part, element) for element in shown))))

    def _name(self, part: str, element: Element) -> str | None:
        tag = xml.tag_of(element)
        if tag == V.imagedata and xml.ancestor(element, W.object) is not None:
            return None  # Only its preview.
        if tag in _COUNTED:
            return self._address(_COUNTED[tag], element)
        if tag == W.br:
            return f"{kind} break" if (kind := element.get(W.type)) in ("page", "column") else None
        if tag in _NAMED:
            return _NAMED[tag]
        name = {M.oMath: "equation", W.rt: "ruby", V.textpath: "WordArt", DGM.relIds: "SmartArt"}[tag]
        return (
            f"{name}: {words}"
            if (words := words_of(self._model, part, element)) or tag != V.textpath
            else None
        )

    def _address(self, series: str, element: Element) -> str | None:
        is_reference = xml.tag_of(element).endswith("Reference")
        if series not in self._nodes:
            nodes = self._model.counted(series)
            self._nodes[series] = {
                node.element.get(W.id) if is_reference else node.element: node for node in nodes
            }
        owner = xml.parent_of(element) if series == "form_field" else element
        node = self._nodes[series].get(element.get(W.id) if is_reference else owner)
        if node is None:
            return None
        is_choice = series == "form_field" and _is_choice(node.element)
        return self._model.path(node) + (f": {self._model.text(node)}" if is_choice else "")


def words_of(model: WordModel, part: str, element: Element) -> str:
    if element.tag == V.textpath:
        return element.get("string", "")
    if element.tag == M.oMath:
        from docpatch.equations.latex import latex_of

        return latex_of(element)
    if element.tag == DGM.relIds:
        data = model.package.target(part, element.get(R.dm))
        paragraphs = model.package.xml(data).iter(A.p) if data else ()
        from docpatch.drawing.reader import text_of

        return "\n".join(filter(None, map(text_of, paragraphs)))
    return "".join(t.text or "" for t in element.iter(M.t, W.t) if not reader.is_removed(t))


def texts_aside(model: WordModel) -> Iterator[tuple[Node, str]]:
    """The words of equations, SmartArt and WordArt, which are kept, not edited, and of imported content."""
    yield from ((node, model.text(node)) for node in model.counted("imported"))
    for story in model.stories():
        for element in story.find(M.oMath, V.textpath, DGM.relIds):
            if (paragraph := xml.ancestor(element, W.p)) is not None:
                yield Node("paragraph", story.part, paragraph), words_of(model, story.part, element)


def _is_choice(marker: Element) -> bool:
    from docpatch.word.forms import form_fields

    return form_fields.type_of(marker) != "text"
