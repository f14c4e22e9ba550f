"""Defining styles."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text import content
from docpatch.text.content import Name, ParagraphFormat, RunFormat, Settings
from docpatch.word.formatting import builtin_styles, inheritance, properties
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

_Fields = content.operation_with(RunFormat, ParagraphFormat, without=("style", "level", "character_style"))
_BODY_TEXT_LEVEL = 9


class DefineStyle(_Fields, tag="define_style", kw_only=True):  # type: ignore[misc,call-arg,valid-type]
    """Add a paragraph or character style, or change one and so all text that uses it.

    It takes the fields of format_text and format_paragraph; what is left out stays. `next` is the style of the
    paragraph typed after it. `heading_level` 0 is body text.
    """

    risk = "high"
    needs_target = False
    example: ClassVar = {"name": "Clause", "based_on": "Normal", "size": 11, "space_after": 6}

    name: Annotated[str, Meta(max_length=253, pattern=r"^[^\s,;\\{}]([^\x00-\x1f,;\\{}]*[^\s,;\\{}])?$")]
    type: Literal["paragraph", "character"] | None = None
    based_on: Name | None = None
    next: Name | None = None
    heading_level: Annotated[int, Meta(ge=0, le=9)] | None = None

    def run(self, edit: Edit) -> None:
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'define_style takes no "target". format_paragraph applies a style.'
            )
        model, type_ = word_model(edit), self._type(word_model(edit))
        of_text, layout = content.settings(self, RunFormat), content.settings(self, ParagraphFormat)
        if type_ == "character" and (layout or self.next or self.heading_level is not None):
            raise DocpatchError("INVALID_REQUEST", "A character style takes only the fields of format_text.")
        existing = set(model.styles.by_id.values())
        style = self._style(edit, model, type_)
        is_old = style in existing
        self._relate(edit, model, style, type_)
        linked = model.styles.by_id.get(reader.value(style, W.link) or "")
        for own in [style] if linked is None else [style, linked]:
            _write(edit, model, own, W.rPr, of_text, records=is_old)
        _write(edit, model, style, W.pPr, layout, records=is_old, heading_level=self.heading_level)
        if is_old:
            edit.is_high_risk = True
            edit.warn(
                f'The style "{self.name}" is shared: all text that uses it, or a style based on it, changes.'
            )
        edit.confirm(style in model.styles.by_id.values(), "the document has the style")

    def _type(self, model: WordModel) -> str:
        types = ("paragraph", "character", "table", "numbering")
        known = next((t for t in types if model.styles.find(self.name, t)), builtin_styles.type_of(self.name))
        if known in types[2:] or (known and self.type and known != self.type):
            raise DocpatchError("INVALID_REQUEST", f'"{self.name}" is a {known} style. Choose another name.')
        return known or self.type or "paragraph"

    def _style(self, edit: Edit, model: WordModel, type_: str) -> Element:
        styles = model.styles
        if styles.find(self.name, type_) or builtin_styles.type_of(self.name):
            id_ = model.style_id(edit, self.name, type_)
            return model.styles.by_id[id_]
        style = xml.make(W.style, {W.type: type_, W.customStyle: "1"}, xml.make(W.name, {W.val: self.name}))
        if type_ == "paragraph" and styles.default_id:
            style.append(xml.make(W.basedOn, {W.val: styles.default_id}))
        style.append(xml.make(W.qFormat))
        builtin_styles.add(edit, model, style)
        return style

    def _relate(self, edit: Edit, model: WordModel, style: Element, type_: str) -> None:
        for tag, name in ((W.basedOn, self.based_on), (W.next, self.next)):
            if name is not None:
                id_ = model.style_id(edit, name, type_)
                if tag == W.basedOn and style in model.styles.chain(id_):
                    raise DocpatchError(
                        "INVALID_REQUEST", f'"{name}" is this style, or is based on it. Pick another.'
                    )
                edit.steps.put(style, xml.make(tag, {W.val: id_}))


def _write(
    edit: Edit,
    model: WordModel,
    style: Element,
    tag: str,
    settings: Settings,
    *,
    records: bool,
    heading_level: int | None = None,
) -> None:
    if not settings and heading_level is None:
        return
    children = [
        *properties.children_for(settings),
        f"{tag}Change",
        *(() if heading_level is None else ["w:outlineLvl"]),
    ]
    with edit.steps.properties(style, *(f"{tag}/{child}" for child in children)):
        own = order.ensure(style, tag)
        before = tracking.recordable(own)
        if tag == W.rPr:
            properties.write_run(edit, model, own, settings)
        else:
            properties.write_paragraph(model, own, settings, inheritance.of_style(model, style, tag))
        if heading_level is not None:
            level = heading_level - 1 if heading_level else _BODY_TEXT_LEVEL
            order.put(own, xml.make(W.outlineLvl, {W.val: str(level)}))
        if records:
            tracking.record_change(edit, own, before)
