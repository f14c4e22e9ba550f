"""A Word document's nodes and their traits, for `select`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from docpatch.drawing import graphic_text
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import WP, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.catalogue import Catalogue, no_such_kind
from docpatch.text.paragraph import Paragraph
from docpatch.word import anchors
from docpatch.word.drawings import images
from docpatch.word.formatting import direct_format, effective, inheritance
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.scope import within
from docpatch.word.table import grid

_SERIES = {"picture": "image", "chart": "chart", "control": "control", "comment": "comment"}
_CONTAINERS = {W.tbl: "table", W.tr: "row", W.tc: "cell", W.sdt: "control", W.p: "paragraph"}
_STORY_ROLES = {W.hdr: "header", W.ftr: "footer", W.footnotes: "note", W.endnotes: "note"}


class WordCatalogue(Catalogue):
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._theme = theme_of(model.package, model.package.main)

    def nodes(self, kind: str, scopes: list[Node]) -> Iterable[Node]:
        model = self._model
        if kind in _SERIES:
            return within(model, model.counted(_SERIES[kind]), scopes)
        if kind == "paragraph":
            if scopes:
                every = [span.paragraph.node for scope in scopes for span in model.spans(scope)]
            else:
                every = [Node(kind, story.part, p) for story in model.stories() for p in story.paragraphs()]
            return [node for node in every if node.element.tag == W.p and not reader.is_deleted(node.element)]
        if kind not in ("table", "row", "cell"):
            raise no_such_kind(kind, "Word documents")
        found = [(story.part, table) for story in model.stories() for table in story.tables]
        if kind != "table":
            found = [(part, row) for part, table in found for row in model.rows(table)]
        if kind == "cell":
            found = [(part, cell.element) for part, row in found for cell in grid.cells(row)]
        nodes = [Node(kind, part, element) for part, element in found]
        # A range of paragraphs holds the tables that start in it.
        places = {paragraph.element for paragraph in scopes if paragraph.kind == "paragraph"}
        inside = set(within(model, nodes, scopes))
        return [node for node in nodes if node in inside or next(node.element.iter(W.p), None) in places]

    def trait(self, node: Node, name: str) -> Sequence[object]:
        element, styles = node.element, self._model.styles
        if name == "kinds":
            around = [_CONTAINERS.get(xml.tag_of(e)) for e in (element, *element.iterancestors())]
            return ["picture" if node.kind == "image" else node.kind, *around]
        if name == "name":
            if node.kind == "image":
                return [xml.attribute(images.frame_of(element), WP.docPr, "name")]
            controls = [e for e in (element, *element.iterancestors()) if e.tag == W.sdt]
            return [n for e in controls for n in (anchors.tag_of(e), reader.value(e, W.sdtPr, W.alias))]
        if node.kind == "table" and name == "style":
            style = reader.value(element, W.tblPr, W.tblStyle)
            return [style, styles.name(style)]
        paragraph = element if element.tag == W.p else xml.ancestor(element, W.p)
        if paragraph is None:
            return []
        style = styles.of(paragraph)
        if name == "style":
            return [style, styles.name(style)]
        place = self._numbering.of(paragraph)
        if name == "level":
            return [place.level] if place else []
        if role := _STORY_ROLES.get(xml.tag_of(paragraph.getroottree().getroot())):
            return [role]
        if (styles.name(style) or "").lower() in ("title", "subtitle"):
            return [styles.name(style)]
        return ["heading"] if styles.heading_level(paragraph) else ["body", "list" if place else None]

    def picture(self, node: Node) -> bytes | None:
        package = self._model.package
        part = package.target(node.part, images.id_of(node.element)) if node.kind == "image" else None
        return package.current(part) if part else None

    def run_values(self, paragraph: Paragraph, run: Element) -> dict[str, Any]:
        element = paragraph.element
        if element.tag != W.p:  # A chart's text.
            return {"size": size} if (size := graphic_text.size_points(element, run)) else {}
        holder = next(element.iterchildren(W.pPr), element) if run is element else run
        layers = inheritance.of_run(self._model, element, holder)
        found = {name: own.value for name, own in effective.run_values(layers, self._theme).items()}
        stored = inheritance.nearest(layers, W.color)
        digits = stored.properties.get(W.val, "auto") if stored else "auto"
        return {
            "size": inheritance.UNSTATED_POINTS,
            "color": "auto",
            "rgb": digits.replace("auto", "000000"),
        } | found

    def textless(self, paragraph: Paragraph) -> list[Element]:
        if paragraph.element.tag != W.p:
            return []
        return [*filter(reader.is_empty_run, paragraph.element.iterchildren(W.r)), paragraph.element]

    def resize_textless(self, edit: Edit, paragraph: Paragraph, run: Element, size: float) -> None:
        direct_format.format_textless(edit, paragraph, run, {"size": size})

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self._model)
