"""Puts a picture where a field says `{{logo|picture 3cm}}`, or into a picture whose alt text is such a field."""

from collections.abc import Mapping
from typing import Any

from docpatch.compose.templates.blanks import Blank
from docpatch.drawing import picture_files, pictures
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import PIC, P, W
from docpatch.protocol import patch, registry, units
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.word.model import word_model


def is_wanted(blank: Blank) -> bool:
    return (
        blank.tag is not None
        and blank.tag.role == "value"
        and blank.tag.option.lower().split()[:1] == ["picture"]
    )


def file_of(value: Any) -> File:
    return patch.convert(value if isinstance(value, Mapping) else {"path": value}, File)


def put(edit: Edit, blank: Blank, value: Any) -> None:
    """The field's own text is left to the caller."""
    if blank.span is None:
        _replace(edit, blank, value)
    elif blank.span.paragraph.element.tag != W.p:
        message = (
            f'On a slide, make "{blank.span.text}" the alt text of a picture, which then shows the new one.'
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    elif value != "":
        _insert(edit, blank, picture_files.load(edit, file_of(value)))


def _insert(edit: Edit, blank: Blank, picture: picture_files.Picture) -> None:
    from docpatch.word.drawings import picture_frames, picture_runs
    from docpatch.word.pages import text_area

    assert blank.span is not None and blank.tag is not None
    paragraph, stated = blank.span.paragraph, blank.tag.option[len("picture") :].strip()
    room = text_area.size_emu(word_model(edit), paragraph.element)
    width = units.emu(stated) if stated else min(picture.size_emu[0], room[0])
    if width <= 0:
        raise DocpatchError(
            "INVALID_REQUEST", f'The width in {blank.span.text} must be more than 0, as in "picture 3cm".'
        )
    size, cut = pictures.fitted(picture.aspect, (width, room[1]), "contain")
    drawing = picture_frames.new_drawing(edit, picture_files.embed(edit, paragraph.part, picture), size, cut)
    with edit.steps.inline(paragraph.element, W.drawing):
        paragraph.isolate(edit, blank.span.start, blank.span.end)[0].addprevious(xml.make(W.r, None, drawing))
    picture_runs.make_room(edit, paragraph.element)


def _replace(edit: Edit, blank: Blank, value: Any) -> None:
    label, part = blank.node.element, blank.node.part
    if edit.model.format == "word":
        shown, kind = next(xml.parent_of(label).iter(PIC.pic), None), "image"
    else:
        shown, kind = xml.ancestor(label, P.pic), "shape"
    if shown is None:  # Word repeats the alt text inside the picture, which its frame's field has seen to.
        return
    name = "delete_image" if value == "" else "replace_image"
    operation = registry.operation(edit.model.format, name)
    assert operation is not None
    fields = {} if value == "" else {"file": file_of(value), "alt": ""}
    with edit.aimed_at(Node(kind, part, shown)):
        operation(**fields).run(edit)  # type: ignore[arg-type]
