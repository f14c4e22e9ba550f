"""Defining styles."""

import re
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.fields import quoted
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.text import format_settings
from docpatch.text.content import Name, ParagraphFormat, RunFormat
from docpatch.text.format_settings import Settings
from docpatch.word.fields import field_codes, field_writer
from docpatch.word.formatting import builtin_styles, inheritance, overrides, properties
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking
from docpatch.word.stories import story_parts

_Fields = format_settings.operation_with(
    RunFormat, ParagraphFormat, without=("style", "level", "character_style", "outline_level")
)
_StyleName = Annotated[str, Meta(max_length=253, pattern=r"^[^\s,;\\{}]([^\x00-\x1f,;\\{}]*[^\s,;\\{}])?$")]
_TYPES = ("paragraph", "character", "table", "numbering")
_USES = (W.pStyle, W.rStyle, W.tblStyle)
_TIES = (W.basedOn, W.next, W.link, W.styleLink, W.numStyleLink, W.defaultTableStyle, W.clickAndTypeStyle)


class DefineStyle(_Fields, tag="define_style", kw_only=True):  # type: ignore[misc,call-arg,valid-type]
    """Add a paragraph or character style, or change one and so all text that uses it.

    It takes the fields of format_text and format_paragraph; what is left out stays. `next` is the style of the
    paragraph typed after it. `heading_level` 0 is body text.
    """

    risk = "high"
    needs_target = False
    example: ClassVar = {"name": "Clause", "based_on": "Normal", "size": 11, "space_after": 6}

    name: _StyleName
    new_name: _StyleName | None = None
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
        of_text, layout = (
            format_settings.settings(self, RunFormat),
            format_settings.settings(self, ParagraphFormat),
        )
        if type_ == "character" and (layout or self.next or self.heading_level is not None):
            raise DocpatchError("INVALID_REQUEST", "A character style takes only the fields of format_text.")
        if self.new_name is not None:
            model.styles.require(self.name, type_)
        existing = set(model.styles.by_id.values())
        style = self._style(edit, model, type_)
        is_old = style in existing
        self._relate(edit, model, style, type_)
        linked = model.styles.by_id.get(reader.value(style, W.link) or "")
        for own in [style] if linked is None else [style, linked]:
            _write(edit, model, own, W.rPr, of_text, records=is_old)
        layout |= {} if self.heading_level is None else {"outline_level": self.heading_level}
        _write(edit, model, style, W.pPr, layout, records=is_old)
        if self.new_name is not None:
            self._rename(edit, model, style, self.new_name)
        if is_old and (of_text or layout or self.based_on):
            edit.is_high_risk = True
            edit.warn(
                f'The style "{self.name}" is shared: all text that uses it, or a style based on it, changes.'
            )
            overrides.warn_of_style(edit, model, style, of_text)
        edit.confirm(style in model.styles.by_id.values(), "the document has the style")

    def _rename(self, edit: Edit, model: WordModel, style: Element, name: str) -> None:
        others = {model.styles.find(name, own) for own in _TYPES} - {None, style.get(W.styleId)}
        if builtin_styles.type_of(self.name) or others:
            message = (
                "Word's own styles keep their names, and no two styles share one. Use delete_style to merge."
            )
            raise DocpatchError("INVALID_REQUEST", message)
        tracking.require_direct(edit, "a style's name")
        _rename_in_fields(edit, model, model.styles.name(style.get(W.styleId)), name)
        edit.steps.put(style, xml.make(W.name, {W.val: name}))

    def _type(self, model: WordModel) -> str:
        known = next(
            (t for t in _TYPES if model.styles.find(self.name, t)), builtin_styles.type_of(self.name)
        )
        if known in _TYPES[2:] or (known and self.type and known != self.type):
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


def _rename_in_fields(edit: Edit, model: WordModel, old: str, new: str) -> None:
    """Tables of contents and running heads name styles in their code."""
    name = re.escape(quoted(old)[1:-1])
    patterns = {
        "TOC": (rf'(?i)(\\t\s+"(?:[^"]*[,;])?\s*){name}(?=\s*[,;"])', quoted(new)[1:-1]),
        "STYLEREF": (rf'(?i)(STYLEREF\s+)(?:"{name}"|{name}(?!\S))', quoted(new)),
    }
    for field in [field for story in model.stories() for field in field_writer.fields_of(story)]:
        pattern, written = patterns.get(field.name, ("", ""))
        if pattern and (found := re.search(pattern, code := field.instruction)):
            field_codes.write_code(edit, field, code[: found.end(1)] + written + code[found.end() :])


def _write(
    edit: Edit, model: WordModel, style: Element, tag: str, settings: Settings, *, records: bool
) -> None:
    if not settings:
        return
    children = [*properties.children_for(settings), f"{tag}Change"]
    with edit.steps.properties(style, *(f"{tag}/{child}" for child in children)):
        own = order.ensure(style, tag)
        before = tracking.recordable(own)
        if tag == W.rPr:
            properties.write_run(edit, model, own, settings)
        else:
            properties.write_paragraph(model, own, settings, inheritance.of_style(model, style, tag))
        if records:
            tracking.record_change(edit, own, before)


class DeleteStyle(Operation, tag="delete_style", kw_only=True):
    """Delete a style. What uses it takes the style `replace_with`, or else the one that it is based on."""

    risk = "high"
    needs_target = False
    trackable = False
    example: ClassVar = {"name": "Old Clause", "replace_with": "Clause"}

    name: Name
    replace_with: Name | None = None

    def run(self, edit: Edit) -> None:
        model = word_model(edit)
        type_ = next((own for own in _TYPES if model.styles.find(self.name, own)), "paragraph")
        id_ = model.styles.require(self.name, type_)
        style = model.styles.by_id[id_]
        base = reader.value(style, W.basedOn)
        heir = model.style_id(edit, self.replace_with, type_) if self.replace_with else base
        if self.target is not None or heir == id_ or xml.flag(style.get(W.default)):
            message = (
                'delete_style takes no "target", and a style that is neither a default nor "replace_with".'
            )
            raise DocpatchError("INVALID_REQUEST", message)
        roots = map(
            edit.package.xml, story_parts(edit.package, "comments", "styles", "numbering", "settings")
        )
        uses = [
            *edit.package.body.find(*_USES),
            *(use for root in roots for use in root.iter(*_USES, *_TIES)),
        ]
        for use in (use for use in uses if use.get(W.val) == id_):
            parent = xml.parent_of(use)
            new = base if use.tag == W.basedOn else heir if use.tag in (*_USES, W.next) else None
            if new in model.styles.by_id and parent.tag != W.lvl:
                edit.steps.set(use, {W.val: new})
            else:
                edit.steps.drop(parent, xml.tag_of(use))
        if heir in model.styles.by_id and heir != model.styles.default_id:
            _rename_in_fields(edit, model, model.styles.name(id_), model.styles.name(heir))
        edit.steps.remove(*model.styles.earlier_definitions(style), style)
        edit.is_high_risk = True
        edit.confirm(id_ not in model.styles.by_id, "the style is gone")
