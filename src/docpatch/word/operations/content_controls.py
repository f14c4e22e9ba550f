"""Filling content controls and form fields, and adding and removing controls."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError, nearest
from docpatch.package import order, xml
from docpatch.package.namespaces import W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import content, text_matches
from docpatch.text.content import WithText
from docpatch.text.operations.replace_text import ReplaceText
from docpatch.word import anchors
from docpatch.word.forms import (
    control_text,
    control_values,
    controls,
    form_fields,
    repeating_sections,
)
from docpatch.word.forms.control_values import Value
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import extents
from docpatch.word.paragraphs.blocks import blocks_of
from docpatch.word.revisions import tracked_blocks, tracking

Tag = Annotated[str, Meta(min_length=1, max_length=64)]


class ReplaceContentControlText(WithText, tag="replace_content_control_text", kw_only=True):
    """Give a control new text. Its bound XML, and every control bound there, follow."""

    risk = "medium"
    example: ClassVar = {"target": "cc:client", "text": "Northwind Ltd"}

    def run(self, edit: Edit) -> None:
        model, node, contents = word_model(edit), _control(edit), content.paragraphs(self.given)
        if node.element in model.state.retyped_controls:
            raise text_matches.changed_earlier(model.text(node))
        plain = "\n".join(each.plain for each in contents)
        if node.kind == "form_field":
            form_fields.put(edit, model, node, plain)
        elif controls.type_of(node.element) in ("dropdown", "combo", "checkbox", "picture"):
            control_values.put(edit, model, node, plain)
        else:
            if isinstance(self.text, str):
                contents = content.paragraphs(control_text.without_double_stop(model, node, self.text))
            control_text.fill(edit, model, node, contents)


class ExtendContentControl(WithText, kw_only=True):
    risk = "medium"
    at_end: ClassVar[bool]

    def run(self, edit: Edit) -> None:
        control_text.extend(
            edit, word_model(edit), edit.target("control"), content.paragraphs(self.given), at_end=self.at_end
        )


class AppendContentControlText(ExtendContentControl, tag="append_content_control_text", kw_only=True):
    """Add text at the end of a control, or in place of its placeholder."""

    at_end = True
    example: ClassVar = {"target": "cc:client", "text": " and its affiliates"}


class PrependContentControlText(ExtendContentControl, tag="prepend_content_control_text", kw_only=True):
    """Add text at the start of a control, or in place of its placeholder."""

    at_end = False
    example: ClassVar = {"target": "cc:client", "text": "Messrs "}


class ReplaceTextInContentControl(ReplaceText, tag="replace_text_in_content_control", kw_only=True):
    """As replace_text, within one control."""

    needs_target = True
    example: ClassVar = {"target": "cc:client", "find": "Ltd", "replace": "Limited"}

    def run(self, edit: Edit) -> Node:
        target = edit.target("control", "form_field")
        edit.changing(target)
        super().run(edit)
        del edit.changes[1:]
        return target


class SetContentControlValue(Operation, tag="set_content_control_value", kw_only=True):
    """Set a checkbox, a list's choice, an ISO date, a picture or plain text; in legacy form fields too.

    A date is shown in the control's own format. Bound XML, and every control bound there, follow.
    """

    risk = "medium"
    example: ClassVar = {"target": "cc:start", "value": "2026-03-31"}

    value: Value

    def run(self, edit: Edit) -> None:
        node = _control(edit)
        edit.changing(node)
        (form_fields.put if node.kind == "form_field" else control_values.put)(
            edit, word_model(edit), node, self.value
        )


class WrapParagraphWithContentControl(Operation, tag="wrap_paragraph_with_content_control", kw_only=True):
    """Put a control around paragraphs or a table, or with `find` around some words.

    It holds rich text unless `type` says otherwise. A checkbox goes around a ☐ or ☒.
    """

    risk = "medium_high"
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "tag": "payment", "title": "Payment terms"}

    tag: Tag
    title: Tag | None = None
    find: str | None = None
    type: Literal["text", "date", "dropdown", "combo", "checkbox"] | None = None
    choices: (
        Annotated[list[Annotated[str, Meta(min_length=1, max_length=255)]], Meta(min_length=1)] | None
    ) = None
    date_format: Tag | None = None

    def run(self, edit: Edit) -> Node:
        model, target = word_model(edit), edit.target("paragraph", "heading", "table", "cell", "range")
        tags = model.state.control_tags
        tags.update(() if tags else model.controls_by_tag)
        if self.tag in tags and self.tag in model.controls_by_tag:
            raise DocpatchError(
                "INVALID_REQUEST", f'A control has the tag "{self.tag}" already. Choose another.'
            )
        tags.add(self.tag)
        before = model.text(target) if self.find is None else None
        properties = xml.make(W.sdtPr)
        for name, value in ((W.alias, self.title), (W.tag, self.tag), (W.id, word_state(edit).ids.control())):
            if value is not None:
                order.insert(properties, xml.make(name, {W.val: value}))
        if self.type or self.choices or self.date_format:
            order.insert(properties, self._kind(self.find if before is None else before, target.kind))
        control = xml.make(W.sdt, None, properties, xml.make(W.sdtContent))
        if self.find is None:
            edit.steps.wrap(self._blocks(edit, target), control, content=control[-1])
        else:
            self._wrap_words(edit, control)
        if edit.author is not None:
            with edit.steps.supporting():
                tracked_blocks.mark_control(edit, control, W.ins)
        node = Node("control", target.part, control)
        edit.confirm(
            before in (None, model.text(node)) and bool(len(control[-1])), "the control holds the target"
        )
        return edit.created(node)

    def _kind(self, text: str | None, target_kind: str) -> Element:
        is_list, text = self.type in ("dropdown", "combo"), text or ""
        if is_list != bool(self.choices) or (self.date_format and self.type != "date"):
            raise DocpatchError(
                "INVALID_REQUEST", 'A dropdown or combo has "choices", and a date "date_format".'
            )
        if "\n" in text or target_kind == "table" or (self.type == "checkbox" and text not in ("☐", "☒")):
            raise DocpatchError(
                "INVALID_REQUEST", "Such a control holds text of one paragraph; a checkbox, ☐ or ☒."
            )
        if is_list:
            items = (
                xml.make(W.listItem, {W.displayText: own, W.value: own})
                for own in dict.fromkeys(self.choices or ())
            )
            return xml.make(W.comboBox if self.type == "combo" else W.dropDownList, None, *items)
        if self.type == "date":
            return xml.make(W.date, None, xml.make(W.dateFormat, {W.val: self.date_format or "yyyy-MM-dd"}))
        if self.type == "text":
            return xml.make(W.text)
        states = (
            xml.make(W14(f"{name}State"), {W14.val: code, W14.font: "MS Gothic"})
            for name, code in (("checked", "2612"), ("unchecked", "2610"))
        )
        return xml.make(W14.checkbox, None, xml.make(W14.checked, {W14.val: str(int(text == "☒"))}), *states)

    def _blocks(self, edit: Edit, target: Node) -> list[Element]:
        paragraphs = [span.paragraph.element for span in word_model(edit).spans(target)]
        blocks = (
            [target.element]
            if target.kind == "table"
            else paragraphs
            if len(paragraphs) == 1
            else blocks_of(paragraphs)
        )
        if not blocks or blocks[0].getparent() is not blocks[-1].getparent() or blocks[0].tag in (W.tr, W.tc):
            raise DocpatchError("INVALID_REQUEST", "A control holds whole blocks that stand side by side.")
        between = extents.stretch(xml.parent_of(blocks[0]), blocks[0], blocks[-1])
        return [edit.package.body.loaded(block) for block in between]

    def _wrap_words(self, edit: Edit, control: Element) -> None:
        ((span, *more),) = text_matches.selected(edit, self.find, None)
        if more:
            raise DocpatchError(
                "INVALID_REQUEST", '"find" lies within one paragraph. Address a range instead.'
            )
        with edit.steps.inline(span.paragraph.element, W.sdt):
            inner = extents.siblings(edit, *extents.edges(edit, span))
            inner[0].addprevious(control)
            control[-1].extend(inner)


class UnwrapContentControl(Operation, tag="unwrap_content_control", kw_only=True):
    """Remove a control and keep what it holds."""

    risk = "medium_high"
    example: ClassVar = {"target": "cc:client"}

    def run(self, edit: Edit) -> None:
        model, node = word_model(edit), edit.target("control")
        control = node.element
        if controls.type_of(control) == "repeating_item":
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "That is an item of a repeating section. Unwrap the section."
            )
        spans = model.spans(node)
        edit.note_as_read(node)
        for each in (*controls.items(control), control):
            if edit.author is not None:
                tracked_blocks.mark_control(edit, each, W.del_)
            elif (held := each.find(W.sdtContent)) is None:
                edit.steps.remove(each)
            else:
                edit.steps.unwrap(each, content=held)
        if spans and spans[0].paragraph.element.tag == W.p:
            edit.changing(spans[0].paragraph.node)
        kept = all(edit.is_there(span.paragraph.node) for span in spans)
        edit.confirm(
            kept and (edit.author is not None or not edit.is_there(node)), "only the control is gone"
        )


class AddRepeatingItem(Operation, tag="add_repeating_item", kw_only=True):
    """Add an item at the end of a repeating section, or after one of its items.

    `values` fills the item's controls by tag, or by title where they have none; the others are left empty.
    """

    risk = "medium_high"
    example: ClassVar = {"target": "cc:lines", "values": {"item": "Support", "price": "1,200"}}

    values: dict[str, Value] | None = None

    def run(self, edit: Edit) -> Node:
        model, target = word_model(edit), edit.target("control")
        is_item = controls.type_of(target.element) == "repeating_item"
        section = xml.ancestor(target.element, W.sdt) if is_item else target.element
        if section is None or not (items := controls.items(section)):
            raise DocpatchError(
                "INVALID_REQUEST", f"{model.path(target)} is not a repeating section or its item."
            )
        item = repeating_sections.add_item(edit, section, target.element if is_item else items[-1])
        with tracking.suspended(edit):
            self._fill(edit, target.part, item)
        edit.rewritten.difference_update(item.iter(W.p))
        word_state(edit).handled_controls.update(item.iter(W.sdt))
        if edit.author is not None:
            tracked_blocks.mark_structure(edit, item, W.ins)
            tracked_blocks.mark_content(edit, item, W.ins)
        edit.confirm(len(controls.items(section)) == len(items) + 1, "the section has one more item")
        return edit.created(Node("control", target.part, item))

    def _fill(self, edit: Edit, part: str, item: Element) -> None:
        values = self.values or {}
        inner = [c for c in item.iterdescendants(W.sdt) if next(c.iterdescendants(W.sdt), None) is None]
        tags = [anchors.tag_of(c) or anchors.title_of(c) or f"cc{n}" for n, c in enumerate(inner, 1)]
        for tag in values.keys() - set(tags):
            message = f'The item has no control with the tag "{tag}".{nearest(tag, tags)}'
            raise DocpatchError("INVALID_REQUEST", message, valid=tags)
        for tag, control in zip(tags, inner, strict=True):
            if tag in values:
                control_values.put(edit, word_model(edit), Node("control", part, control), values[tag])
            elif not controls.shows_placeholder(control):
                control_values.clear(edit, word_model(edit), Node("control", part, control))


def _control(edit: Edit) -> Node:
    """The target; a legacy form field may also be named by its bookmark."""
    target = edit.target("control", "form_field", "bookmark")
    if target.kind != "bookmark":
        return target
    fields = word_model(edit).counted("form_field")
    name = target.element.get(W.name)
    return next((node for node in fields if form_fields.name_of(node.element) == name), None) or edit.target(
        "control"
    )
