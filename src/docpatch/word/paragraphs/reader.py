"""Reads a paragraph's markup as the characters that a reader sees, with all tracked changes accepted."""

from collections.abc import Iterator, Sequence
from typing import Literal

from docpatch.package import xml
from docpatch.package.namespaces import MC, M, W
from docpatch.package.xml import Element
from docpatch.text.paragraph import Enclosure, Piece

OpenField = tuple[str, bool]
"""A field's instruction so far, and whether its result has begun."""

REMOVED = (W.del_, W.moveFrom)
INSERTED = (W.ins, W.moveTo)
CHARACTERS = {W.tab: "\t", W.ptab: "\t", W.cr: "\v", W.noBreakHyphen: "\u2011"}

_TRANSPARENT = {*INSERTED, W.smartTag, W.customXml, W.dir, W.bdo, W.sdtContent, W.rubyBase}
_EDITABLE_FIELDS: dict[str, Literal["link", "control"]] = {"HYPERLINK": "link", "FORMTEXT": "control"}
# A newline inside `w:t` is white space, not a break.
_AS_SPACE = str.maketrans("\n\r", "  ")


def pieces(paragraph: Element, open_fields: Sequence[OpenField] = ()) -> list[Piece]:
    reader = _Reader(open_fields)
    reader.read(paragraph)
    return reader.pieces


def text_of(paragraph: Element) -> str:
    return "".join(piece.text for piece in pieces(paragraph))


def paragraphs_in(root: Element) -> list[Element]:
    """The paragraphs of a block or story, the root included, leaving text boxes to their own stories."""
    return own(root, W.p)


def own(root: Element, *tags: str) -> list[Element]:
    """Elements under `root` that are not in a text box or a fallback within it."""
    apart = [box for box in root.iter(W.txbxContent, MC.Fallback) if box is not root]
    foreign = {element for box in apart for element in box.iter(*tags) if element is not box}
    return [element for element in root.iter(*tags) if element not in foreign]


def is_mark_deleted(paragraph: Element) -> bool:
    mark = paragraph.find(f"{W.pPr}/{W.rPr}")
    return mark is not None and next(mark.iterchildren(*REMOVED), None) is not None


def is_deleted(paragraph: Element) -> bool:
    return is_mark_deleted(paragraph) and not text_of(paragraph)


def is_row_deleted(paragraph: Element) -> bool:
    return any(row.find(f"{W.trPr}/{W.del_}") is not None for row in paragraph.iterancestors(W.tr))


def shows_anything(paragraph: Element) -> bool:
    """Whether it holds text, a picture or the like that is not deleted."""
    live = (run for run in paragraph.iter(W.r, M.r) if xml.ancestor(run, *REMOVED) is None)
    return any(leaf.tag != W.rPr for run in live for leaf in run)


def is_on(element: Element | None) -> bool:
    """The value of a switch such as `w:b`."""
    return element is not None and element.get(W.val, "true") not in ("0", "false", "off")


def value(parent: Element | None, *path: str) -> str | None:
    """The `w:val` of a descendant."""
    return xml.attribute(parent, "/".join(path), W.val)


def characters(leaf: Element) -> str:
    """What a child of a run shows; nothing for a picture, a page break or a marker."""
    tag = leaf.tag
    if tag == W.t:
        text = leaf.text or "" if not len(leaf) else "".join(leaf.xpath("text()"))
        return text.translate(_AS_SPACE) if "\n" in text or "\r" in text else text
    if tag == W.br:
        return "\v" if leaf.get(W.type, "textWrapping") == "textWrapping" else ""
    if tag == W.sym:
        return symbol(leaf.get(W.char, ""))
    if tag == MC.AlternateContent:  # Word stores an emoji so.
        return "".join(text.text or "" for text in leaf.iterfind(f"{MC.Fallback}/{W.t}"))
    return CHARACTERS.get(xml.tag_of(leaf), "")


def symbol(code: str) -> str:
    try:
        number = int(code, 16)
    except ValueError:
        return "\ufffd"
    return chr(number) if 0x20 <= number < 0xD800 or 0xE000 <= number < 0xFFFE else "\ufffd"


def _enclosure(source: str, first: Element | None, last: Element | None) -> Enclosure:
    name = next(iter(source.upper().split()), "")
    return Enclosure(_EDITABLE_FIELDS.get(name) or "field", first, last, source)


class _Reader:
    def __init__(self, open_fields: Sequence[OpenField]) -> None:
        self.pieces: list[Piece] = []
        self._offset = 0
        self._fields = [_enclosure(source, None, None) for source, _ in open_fields]
        self._enclosures = tuple(self._fields)

    def read(self, container: Element) -> None:
        for child in container:
            tag = child.tag
            if tag == W.r:
                self._read_run(child)
            elif tag in _TRANSPARENT:
                self.read(child)
            elif tag == W.hyperlink:
                self._read_within(child, Enclosure("link", child, child))
            elif tag == W.sdt:
                self._read_within(child, Enclosure("control", child, child))
            elif tag == W.fldSimple:
                self._read_within(child, _enclosure(child.get(W.instr, ""), child, child))
            elif tag == MC.AlternateContent and (choice := child.find(MC.Choice)) is not None:
                self._read_within(choice, Enclosure("field", child, child, "content stored in two forms"))

    def _read_within(self, container: Element, enclosure: Enclosure) -> None:
        self._enclosures += (enclosure,)
        self.read(container)
        self._leave(enclosure)

    def _leave(self, enclosure: Enclosure) -> None:
        self._enclosures = tuple(other for other in self._enclosures if other is not enclosure)

    def _read_run(self, run: Element) -> None:
        for leaf in run:
            tag = leaf.tag
            if tag == W.rPr:
                continue
            if text := characters(leaf):
                self.pieces.append(Piece(self._offset, text, leaf, run, self._enclosures))
                self._offset += len(text)
            elif tag == W.fldChar:
                self._read_field_marker(leaf)
            elif tag == W.instrText and self._fields:
                field = self._fields[-1]
                field.source += leaf.text or ""
                field.kind = _enclosure(field.source, None, None).kind
            elif tag == W.ruby:
                self.read(leaf)

    def _read_field_marker(self, marker: Element) -> None:
        kind = marker.get(W.fldCharType)
        if kind == "begin":
            self._fields.append(Enclosure("field", marker, None))
            self._enclosures += (self._fields[-1],)
        elif kind == "end" and self._fields:
            field = self._fields.pop()
            field.last = marker
            self._leave(field)


def field_events(root: Element) -> Iterator[tuple[str, str]]:
    """Field markers ("begin", "separate", "end") and pieces of instruction ("", text), in order."""
    for element in own(root, W.fldChar, W.instrText):
        yield (element.get(W.fldCharType, ""), "") if element.tag == W.fldChar else ("", element.text or "")


def fields_after(
    open_fields: tuple[OpenField, ...], events: Iterator[tuple[str, str]]
) -> tuple[OpenField, ...]:
    for kind, instruction in events:
        if kind == "begin":
            open_fields += (("", False),)
        elif kind == "end":
            open_fields = open_fields[:-1]
        elif open_fields and not open_fields[-1][1]:
            open_fields = (*open_fields[:-1], (open_fields[-1][0] + instruction, kind == "separate"))
    return open_fields
