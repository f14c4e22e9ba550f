"""Reads Word paragraphs as a stream, and answers small questions about their markup."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal

from docpatch.package import fields, xml
from docpatch.package.body import SYMBOL_STYLES
from docpatch.package.fields import Field, FieldParser, OpenField
from docpatch.package.namespaces import MC, SYMBOL_FONTS, M, W
from docpatch.package.xml import Element
from docpatch.text.stream import (
    Deleted,
    Edge,
    Enclosure,
    Item,
    Marker,
    ParagraphMark,
    Piece,
    Revisions,
    Stream,
)

REMOVED = (W.del_, W.moveFrom)
INSERTED = (W.ins, W.moveTo)
CHARACTERS = {W.tab: "\t", W.ptab: "\t", W.cr: "\v", W.noBreakHyphen: "\u2011"}

BLOCKS = (W.p, W.tbl, W.sdt, W.customXml, W.altChunk)
NOTE_REFERENCES = {W.footnoteReference: "footnote", W.endnoteReference: "endnote"}
HEADER_REFERENCES = (W.headerReference, W.footerReference)
"""Those by which a section names its headers and footers."""

WRAPPER_PROPERTIES = (W.sdtPr, W.sdtEndPr, W.smartTagPr, W.customXmlPr, W.fldData, W.rubyPr, W.rt)
"""The children of a wrapper that describe it, and are not among the text."""

_TEXTS = (W.t, W.delText)
_REVISIONS = {*INSERTED, *REMOVED}
_WRAPPERS = {W.hyperlink, W.sdt, W.fldSimple, W.smartTag, W.customXml, W.dir, W.bdo}
_PASSED_OVER = {W.pPr, W.proofErr, *WRAPPER_PROPERTIES}
_EDITABLE_FIELDS: dict[str, Literal["link", "control"]] = {"HYPERLINK": "link", "FORMTEXT": "control"}
# A newline inside `w:t` is white space, not a break.
_AS_SPACE = str.maketrans("\n\r", "  ")


def read(*paragraphs: Element, open_fields: Sequence[OpenField] = ()) -> Stream:
    """The stream of paragraphs that follow one another, within the fields that are open before the first."""
    reader = _Reader(open_fields)
    for paragraph, following in zip_longest(paragraphs, paragraphs[1:]):
        reader.read(paragraph)
        reader.end(paragraph, following)
    return reader.finish()


def text_of(container: Element) -> str:
    """The text of a paragraph, or of a wrapper in one, with all revisions accepted."""
    reader = _Reader((), with_markers=False)
    reader.read(container)
    return "".join([item.text for item in reader.items if type(item) is Piece])


def fields_after(open_fields: tuple[OpenField, ...], root: Element) -> tuple[OpenField, ...]:
    """The fields that are open after a paragraph or block, given those open before it."""
    parser = FieldParser(open_fields)
    for leaf in own(root, W.fldChar, W.instrText):
        if not is_removed(leaf):
            parser.read(leaf)
    return parser.state


def paragraphs_in(root: Element) -> list[Element]:
    """The paragraphs of a block or story, the root included, leaving text boxes to their own stories."""
    return own(root, W.p)


def own(root: Element, *tags: str) -> list[Element]:
    """Elements under `root` that are not in a text box or a fallback within it."""
    apart = [box for box in root.iter(W.txbxContent, MC.Fallback) if box is not root]
    foreign = {element for box in apart for element in box.iter(*tags) if element is not box}
    return [element for element in root.iter(*tags) if element not in foreign]


def content_start(paragraph: Element) -> int:
    """The index of the first child after its properties."""
    return int(paragraph.find(W.pPr) is not None)


def is_removed(element: Element) -> bool:
    """Whether it lies in a tracked deletion, or at the old place of a tracked move."""
    return xml.ancestor(element, *REMOVED) is not None


def is_mark_deleted(paragraph: Element) -> bool:
    mark = paragraph.find(f"{W.pPr}/{W.rPr}")
    return mark is not None and next(mark.iterchildren(*REMOVED), None) is not None


def is_deleted(paragraph: Element) -> bool:
    return is_mark_deleted(paragraph) and not text_of(paragraph)


def is_row_deleted(paragraph: Element) -> bool:
    return any(row.find(f"{W.trPr}/{W.del_}") is not None for row in paragraph.iterancestors(W.tr))


def shows_anything(paragraph: Element) -> bool:
    """Whether it holds text, a picture or the like that is not deleted."""
    live = (run for run in paragraph.iter(W.r, M.r) if not is_removed(run))
    return any(leaf.tag != W.rPr for run in live for leaf in run)


def is_on(element: Element | None) -> bool:
    """The value of a switch such as `w:b`."""
    return element is not None and element.get(W.val, "true") not in ("0", "false", "off")


def value(parent: Element | None, *path: str) -> str | None:
    """The `w:val` of a descendant."""
    return xml.attribute(parent, "/".join(path), W.val)


def characters(leaf: Element) -> str:
    """The text of a run's child, deleted or not; nothing for a picture, a page break or a marker."""
    tag = leaf.tag
    if tag in _TEXTS:
        return _stored_text(leaf)
    if tag == W.br:
        return "\v" if leaf.get(W.type, "textWrapping") == "textWrapping" else ""
    if tag == W.sym:
        return symbol(leaf.get(W.char, ""), leaf.get(W.font, ""))
    if tag == MC.AlternateContent:  # Word stores an emoji so.
        return "".join(own.text or "" for own in leaf.iterfind(f"{MC.Fallback}/*") if own.tag in _TEXTS)
    return CHARACTERS.get(xml.tag_of(leaf), "")


def run_text(run: Element) -> str:
    """A run's text, deleted or not."""
    return "".join(map(characters, run))


def is_bare_run(run: Element) -> bool:
    """Whether it holds nothing but formatting."""
    return all(child.tag == W.rPr for child in run)


def is_empty_run(run: Element) -> bool:
    return all(leaf.tag == W.rPr or (leaf.tag == W.t and not leaf.text) for leaf in run)


def _stored_text(leaf: Element) -> str:
    text = leaf.text or "" if not len(leaf) else "".join(leaf.xpath("text()"))
    return text.translate(_AS_SPACE) if "\n" in text or "\r" in text else text


def symbol(code: str, font: str) -> str:
    try:
        number = int(code, 16)
    except ValueError:
        return "\ufffd"
    return _shown(chr(number), font) if 0x20 <= number < 0xD800 or 0xE000 <= number < 0xFFFE else "\ufffd"


def symbol_font(properties: Element | None) -> str:
    """The symbol font of a run, or of one that has these properties, if any."""
    if properties is None:
        return ""
    return styled_font(properties) if SYMBOL_STYLES else _stated_symbol_font(properties)


def _stated_symbol_font(properties: Element) -> str:
    fonts = xml.child(properties, W.rFonts)
    font = None if fonts is None else fonts.get(W.ascii)
    return font if fonts is not None and font in SYMBOL_FONTS and fonts.get(W.asciiTheme) is None else ""


def styled_font(element: Element) -> str:
    """The symbol font of a paragraph, a run or a `w:rPr`, in a document where styles set one. Otherwise nothing."""
    if not SYMBOL_STYLES:
        return ""
    from docpatch.package import symbol_styles

    return symbol_styles.font_of(element)


def is_unseen(control: Element) -> bool:
    """Google Docs puts controls around text for its own use."""
    return (value(control, W.sdtPr, W.tag) or "").startswith("goog_rdk_")


def _shown(text: str, font: str) -> str:
    if font not in SYMBOL_FONTS:
        return text
    from docpatch.package import symbols

    return symbols.decoded(text, font)


class _Reader:
    def __init__(self, open_fields: Sequence[OpenField], *, with_markers: bool = True) -> None:
        self._with_markers = with_markers
        self._has_symbol_styles = bool(SYMBOL_STYLES)
        self.items: list[Item] = []
        self._offset = 0
        self._parser = FieldParser(open_fields) if open_fields else None
        self._fields: dict[Field, Enclosure] = {}
        for field in self._parser.open if self._parser else ():
            self._fields[field] = Enclosure("field", None, None)
        self._enclosures = tuple(self._fields.values())

    def read(self, container: Element, revisions: Revisions = (), is_deleted: bool = False) -> None:
        for child in container:
            tag = child.tag
            if tag == W.r:
                self._read_run(child, revisions, is_deleted)
            elif tag in _PASSED_OVER:
                continue
            elif tag in _REVISIONS:
                self.read(child, (*revisions, child), is_deleted or tag in REMOVED)
            elif tag in _WRAPPERS:
                self._read_wrapper(child, child, revisions, is_deleted)
            elif tag == W.sdtContent or tag == W.rubyBase:
                self.read(child, revisions, is_deleted)
            elif tag == MC.AlternateContent and (choice := child.find(MC.Choice)) is not None:
                self._read_wrapper(child, choice, revisions, is_deleted)
            elif self._with_markers and isinstance(tag, str):
                self.items.append(Marker(self._offset, child, None, self._enclosures, revisions))

    def end(self, paragraph: Element, following: Element | None) -> None:
        properties = xml.child(paragraph, W.pPr)
        formatting = None if properties is None else xml.child(properties, W.rPr)
        revisions = () if formatting is None else tuple([own for own in formatting if own.tag in _REVISIONS])
        runs_on = following is None or (
            any(revision.tag in REMOVED for revision in revisions)
            and following.getparent() is paragraph.getparent()
        )
        text = "" if runs_on else "\n"
        self.items.append(ParagraphMark(self._offset, text, paragraph, properties, formatting, revisions))
        self._offset += len(text)

    def finish(self) -> Stream:
        for field, enclosure in self._fields.items():
            enclosure.kind = _EDITABLE_FIELDS.get(field.name, "field")
            enclosure.last, enclosure.source = field.end, field.instruction
        return Stream(self.items)

    def _read_wrapper(
        self, wrapper: Element, content: Element, revisions: Revisions, is_deleted: bool
    ) -> None:
        enclosure = _enclosure(wrapper)
        self._enclosures += (enclosure,) if enclosure else ()
        self.items.append(Edge(self._offset, wrapper, is_opening=True))
        self.read(content, revisions, is_deleted)
        self.items.append(Edge(self._offset, wrapper, is_opening=False))
        self._leave(enclosure)

    def _leave(self, enclosure: Enclosure | None) -> None:
        self._enclosures = tuple(other for other in self._enclosures if other is not enclosure)

    def _read_run(self, run: Element, revisions: Revisions, is_deleted: bool) -> None:
        font = styled_font(run) if self._has_symbol_styles else ""
        for leaf in run:
            tag = leaf.tag
            if tag == W.rPr:
                font = styled_font(leaf) if self._has_symbol_styles else _stated_symbol_font(leaf)
                continue
            if text := _stored_text(leaf) if tag == W.t else characters(leaf):
                text = _shown(text, font) if font and tag in _TEXTS else text
                if is_deleted or tag == W.delText:
                    self.items.append(Deleted(self._offset, text, leaf, run, revisions))
                else:
                    self.items.append(Piece(self._offset, text, leaf, run, self._enclosures, revisions))
                    self._offset += len(text)
            elif tag == W.ruby:
                self._read_wrapper(leaf, leaf, revisions, is_deleted)
            elif self._with_markers and tag not in _TEXTS and isinstance(tag, str):
                self.items.append(Marker(self._offset, leaf, run, self._enclosures, revisions))
                if tag in fields.LEAVES and not is_deleted:
                    self._read_field(leaf)

    def _read_field(self, leaf: Element) -> None:
        self._parser = self._parser or FieldParser()
        field = self._parser.read(leaf)
        if leaf is field.begin:
            self._fields[field] = Enclosure("field", leaf, None)
            self._enclosures += (self._fields[field],)
        elif leaf is field.end:
            self._leave(self._fields.get(field))


def _enclosure(wrapper: Element) -> Enclosure | None:
    tag = wrapper.tag
    if tag == W.fldSimple:
        source = wrapper.get(W.instr, "")
        return Enclosure(_EDITABLE_FIELDS.get(fields.name_of(source), "field"), wrapper, wrapper, source)
    if tag == MC.AlternateContent:
        return Enclosure("field", wrapper, wrapper, "content stored in two forms")
    if tag == W.hyperlink or (tag == W.sdt and not is_unseen(wrapper)):
        return Enclosure("link" if tag == W.hyperlink else "control", wrapper, wrapper)
    return None
