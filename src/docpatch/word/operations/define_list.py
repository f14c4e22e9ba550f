"""Defining a multilevel list, which may be tied to styles."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing import picture_files
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import R, V, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields, File
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color, FontPoints, Length
from docpatch.text import format_settings
from docpatch.text.content import Name, ParagraphFormat, RunFormat, SizeName
from docpatch.text.list_request import MarkerText, parsed
from docpatch.word.formatting import direct_format, lists, properties
from docpatch.word.formatting.numbering import LEVELS, Numbering, Place
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.parts import ensure_part
from docpatch.word.revisions import tracking


class ListLevel(Fields, kw_only=True):
    marker: MarkerText
    style: Name | None = None
    start: Annotated[int, Meta(ge=0, le=32767)] = 1
    left_indent: Length | None = None
    first_line_indent: Length | None = None
    separator: Literal["tab", "space", "none"] | None = None
    font: Name | None = None
    size: FontPoints | SizeName | None = None
    bold: bool | None = None
    color: Color | None = None
    picture: File | None = None


class DefineList(Operation, tag="define_list", kw_only=True):
    """Make one outline of several `levels`, each with a marker as set_list takes it, its indents and its font.

    A level's `style`, such as "Heading 1", numbers every paragraph of that style. The target's paragraphs join
    the outline at the levels that they have. Typed numbers that it repeats go. A `picture` stands in for a bullet.
    """

    risk = "high"
    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {
        "levels": [{"marker": "1", "style": "Heading 1"}, {"marker": "1.1", "style": "Heading 2"}]
    }

    levels: Annotated[list[ListLevel], Meta(min_length=1, max_length=LEVELS)]

    def run(self, edit: Edit) -> None:
        model = word_model(edit)
        styles = {
            model.style_id(edit, own.style): depth for depth, own in enumerate(self.levels) if own.style
        }
        if len(styles) != sum(bool(own.style) for own in self.levels) or not (styles or self.target):
            raise DocpatchError(
                "INVALID_REQUEST", 'Give a "target", or levels that each have a "style" of their own.'
            )
        made = lists.usual_levels(model, bullets=parsed(self.levels[-1].marker, None).is_bullet)
        for depth, wanted in enumerate(self.levels):
            made[depth] = _level(edit, model, made, depth, wanted)
        old = Numbering(model)
        spans = [] if self.target is None else model.spans(edit.target())
        depths = {
            span.paragraph: (old.of(span.paragraph.element) or Place("", 0)).level
            for span in spans
            if span.text
        }
        list_id = lists.define(edit, model, made)
        model.state.outlines.add(list_id)
        model.state.may_number_any = True
        for id_, depth in styles.items():
            _tie(edit, model, id_, Place(list_id, depth))
        for id_ in styles:
            lists.spare_derived_styles(edit, model, id_)
        for own in model.body.find(W.numPr) if styles else ():  # A number of a paragraph's own would win.
            paragraph = xml.parent_of(own).getparent()
            is_numbered = paragraph is not None and paragraph.tag == W.p and reader.value(own, W.numId) != "0"
            if paragraph is not None and is_numbered and model.styles.of(paragraph) in styles:
                depths[model.paragraph(model.body.part, paragraph)] = 0
        for item, depth in depths.items():
            with direct_format.reformatting(edit, item.element, "w:numPr", "w:ind"):
                lists.assign(
                    edit, item, Place(list_id, styles.get(model.styles.of(item.element) or "", depth))
                )
                lists.drop_indents(edit, item)
        numbering = Numbering(model)
        tied = all(numbering.of_style(id_) == (list_id, depth) for id_, depth in styles.items())
        joined = {(numbering.of(item.element) or Place("", 0)).list_id for item in depths} <= {list_id}
        edit.confirm(tied and joined, "the styles and paragraphs are in the outline")


def _level(edit: Edit, model: WordModel, above: list[Element], depth: int, wanted: ListLevel) -> Element:
    marker = parsed(wanted.marker, None)
    if marker.depth > depth or (wanted.picture and not marker.is_bullet):
        message = (
            f'Level {depth} cannot have "{wanted.marker}": "1.1" needs a level above, and a picture a bullet.'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    level = lists.marked_level(model, above, depth, marker)
    order.put(level, xml.make(W.start, {W.val: str(wanted.start)}))
    if wanted.style:
        order.insert(level, xml.make(W.pStyle, {W.val: model.style_id(edit, wanted.style)}))
    is_chinese = not wanted.marker.isascii() and wanted.marker[-1] in "、）"
    if (separator := wanted.separator or ("none" if is_chinese else "tab")) != "tab":
        order.put(level, xml.make(W.suff, {W.val: separator.replace("none", "nothing")}))
    indents = ParagraphFormat(left_indent=wanted.left_indent, first_line_indent=wanted.first_line_indent)
    layout = format_settings.settings(indents, ParagraphFormat)
    if wanted.style and (
        model.styles.level_of_style(model.style_id(edit, wanted.style)) or separator != "tab"
    ):
        # A heading starts at the margin, with room for its number.
        hanging = (0.3 + 0.1 * len(marker.before + marker.after) + 0.15 * marker.depth) * (separator == "tab")
        layout = {"left_indent": f"{hanging:.2f}in", "first_line_indent": f"{-hanging:.2f}in"} | layout
    properties.write_paragraph(model, order.ensure(level, W.pPr), layout, [])
    text = RunFormat(font=wanted.font, size=wanted.size, bold=wanted.bold, color=wanted.color)
    properties.write_run(edit, model, order.ensure(level, W.rPr), format_settings.settings(text, RunFormat))
    if wanted.picture:
        order.put(level, xml.make(W.lvlPicBulletId, {W.val: _picture_bullet(edit, wanted.picture)}))
    return level


def _picture_bullet(edit: Edit, file: File) -> str:
    picture, part = picture_files.load(edit, file), ensure_part(edit, "numbering")
    root = edit.package.xml(part)
    id_ = word_model(edit).lists(root).next_id(W.numPicBullet)
    data = xml.make(V.imagedata, {R.id: picture_files.embed(edit, part, picture)})
    shape = xml.make(
        V.shape, {"id": f"PictureBullet{id_}", "style": f"width:{9 * picture.aspect:.1f}pt;height:9pt"}, data
    )
    with edit.steps.supporting():
        edit.steps.add(root, xml.make(W.numPicBullet, {W.numPicBulletId: id_}, xml.make(W.pict, None, shape)))
    return id_


def _tie(edit: Edit, model: WordModel, id_: str, place: Place) -> None:
    """The style's own indents would hide the level's."""
    style, numbering = model.styles.by_id[id_], Numbering(model)
    paths = "w:pPr/w:numPr", "w:pPr/w:ind", "w:pPr/w:pPrChange"
    with edit.steps.properties(style, *paths), tracking.changing(edit, own := order.ensure(style, W.pPr)):
        order.drop(own, W.ind)
        order.put(own, lists.reference(place))
    edit.is_high_risk = True
    others = (own for own in numbering.definitions.values() if own is not numbering.definition(place.list_id))
    for level in (
        (level for own in others for level in own.iterchildren(W.lvl)) if edit.author is None else ()
    ):
        if reader.value(level, W.pStyle) == id_:
            edit.steps.drop(level, W.pStyle)
