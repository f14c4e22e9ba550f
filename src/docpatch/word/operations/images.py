"""Adding, replacing, formatting and deleting pictures in a Word document."""

from functools import partial
from typing import ClassVar, Literal

from msgspec.structs import replace

from docpatch.drawing import picture_files, picture_requests, pictures
from docpatch.drawing.pictures import Cut
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import MC, PIC, V, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.content import ParagraphFormat
from docpatch.word.drawings import floating, images, picture_frames, picture_runs, vml
from docpatch.word.drawings.picture_frames import Wrap
from docpatch.word.model import word_model
from docpatch.word.pages import text_area


class AddImage(picture_requests.AddImageFields, tag="add_image", kw_only=True):
    """Add a picture in a new paragraph after the target (or at the end), or with `position` before or inside it.

    It keeps its aspect and fits the column. With `wrap`, `x` or `y` it floats, measured from the paragraph or
    from `relative_to`. `x` and `y` may be sides, such as "right" and "top".
    """

    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "file": {"path": "logo.png"}, "width": "5cm", "alt": "Logo"}

    position: Literal["after", "before", "start", "end"] | None = None
    alignment: Literal["left", "center", "right"] | None = None
    wrap: Wrap | None = None
    relative_to: floating.Origin | None = None

    def run(self, edit: Edit) -> Node:
        anchor = picture_runs.target_or_end(edit)
        position = self.position or self._usual_position(edit, anchor)
        paragraph = self._paragraph(edit, anchor, position)
        drawing = self.drawing(edit, Node("paragraph", anchor.part, paragraph))
        element = next(drawing.iter(PIC.pic))
        picture_runs.insert(edit, paragraph, drawing, at_end=position == "end")
        if picture_frames.wrap_of(element) == "inline":
            picture_runs.make_room(edit, paragraph)
        return edit.created(Node("image", anchor.part, element))

    def drawing(self, edit: Edit, paragraph: Node) -> Element:
        """The `w:drawing` for a paragraph, not yet in place."""
        picture, part = picture_files.load(edit, self.file), paragraph.part
        size, cut = pictures.fitted(
            picture.aspect, self._size(edit, paragraph.element, picture), self.fit or "contain"
        )
        drawing = picture_frames.new_drawing(edit, picture_files.embed(edit, part, picture), size, cut)
        element = next(drawing.iter(PIC.pic))
        picture_files.attach_vector(edit, part, element, picture)
        floating.place(
            edit, element, self, replace(self, **dict.fromkeys(floating.sides(self))).position_emu()
        )
        _describe(edit, element, self.alt)
        picture_files.confirm_shown(edit, part, images.id_of(element), picture)
        return drawing

    def _usual_position(self, edit: Edit, anchor: Node) -> str:
        """A floating picture needs no paragraph of its own, and an empty cell or header has one."""
        floats = floating.is_asked(self)
        is_blank = anchor.kind in ("cell", "header", "footer") and not edit.model.text(anchor)
        return "end" if is_blank else "start" if floats and anchor.kind == "paragraph" else "after"

    def _paragraph(self, edit: Edit, anchor: Node, position: str) -> Element:
        model, is_late = word_model(edit), position in ("after", "end")
        anchor = anchor.members[-is_late] if anchor.kind == "range" else anchor
        if position in ("start", "end"):
            span = model.writable_spans(edit, anchor)[-is_late]
            if not span.is_whole or span.paragraph.element.tag != W.p:
                message = "A picture goes at the start or end of a whole paragraph. Address that paragraph."
                raise DocpatchError("INVALID_REQUEST", message)
            paragraph = span.paragraph.element
        else:
            paragraph = picture_runs.new_paragraph(edit, anchor, after=is_late)
        if self.alignment:
            model.paragraph(anchor.part, paragraph).format(edit, ParagraphFormat(alignment=self.alignment))
        return paragraph

    def _size(self, edit: Edit, paragraph: Element, picture: picture_files.Picture) -> tuple[int, int]:
        if (self.width, self.height) != (None, None):
            return self.resized_emu(*picture.size_emu)
        room = text_area.size_emu(word_model(edit), paragraph)
        width, height = picture.size_emu
        return pictures.fitted(picture.aspect, (min(width, room[0]), min(height, room[1])), "contain")[0]


class ReplaceImage(picture_requests.ReplaceImageFields, tag="replace_image", kw_only=True):
    """Show another file in one picture's place, keeping its effects and wrapping."""

    example: ClassVar = {"target": "img1#41b0", "file": {"path": "logo.png"}}

    def run(self, edit: Edit) -> None:
        picture, node = picture_files.load(edit, self.file), _revised(edit)
        old = picture_frames.size_emu(node.element)
        size, cut = pictures.fitted(picture.aspect, old, self.fit or "contain")
        id_ = picture_files.embed(edit, node.part, picture)
        alt = pictures.alt_after_replacing(edit, images.alt_of(node.element), self.alt)
        for form in _forms_to_rid(edit, node.element):
            if form.tag == V.imagedata:
                vml.repoint(edit, form, id_, cut)
            for fill in list(form.iter(PIC.blipFill)):
                pictures.repoint(edit, fill, id_, cut)
                picture_files.attach_vector(edit, node.part, fill, picture)
            if size != old:
                picture_frames.resize(edit, form, size)
            _forget_file_name(edit, form)
            _describe(edit, form, alt)
        picture_files.confirm_shown(edit, node.part, images.id_of(node.element), picture)


class FormatImage(picture_requests.FormatImageFields, tag="format_image", kw_only=True):
    """Crop, resize, recolour, wrap or describe a picture.

    A crop keeps the scale. `width` or `height` alone keeps the aspect.
    """

    example: ClassVar = {"target": "img1#41b0", "crop": {"left": 0.1}, "alt": "Head office"}

    wrap: Wrap | None = None
    relative_to: floating.Origin | None = None

    def run(self, edit: Edit) -> None:
        self.require_consistent()
        node = _revised(edit)
        element = node.element
        if element.tag == V.imagedata and (self.duotone or self.opacity not in (None, 1)):
            message = 'This picture is in Word\'s older format, with no opacity or duotone. Try "recolor":"washout".'
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        old_cut, old_size = images.cut_of(element), picture_frames.size_emu(element)
        cut = pictures.wanted_cut(self, old_cut)
        size = self.resized_emu(*cut.resized(old_size, old_cut))
        for form in images.forms(element):
            self._paint(edit, node.part, form, cut)
            if self.asks("crop", "width", "height"):
                picture_frames.resize(edit, form, size)
            _describe(edit, form, "" if "alt" in self.clear else self.alt)
        distances = replace(self, **dict.fromkeys(floating.sides(self)))
        floating.place(edit, element, self, distances.position_emu(picture_frames.position_emu(element)))

    def _paint(self, edit: Edit, part: str, form: Element, cut: Cut) -> None:
        if form.tag == V.imagedata:
            vml.crop(edit, form, cut if self.asks("crop") else vml.cut_of(form))
            vml.put_effects(edit, form, self)
        for fill in list(form.iter(PIC.blipFill)):
            pictures.crop(edit, fill, cut)
            pictures.put_effects(edit, fill, self, partial(theme_of, edit.package, edit.package.main))


class DeleteImage(picture_requests.DeleteImageFields, tag="delete_image", kw_only=True):
    """Delete a picture or embedded object. Its paragraph stays."""

    example: ClassVar = {"target": "img1#41b0"}

    def run(self, edit: Edit) -> None:
        node = edit.target("image")
        leaf = images.leaf_of(node.element)
        with picture_runs.deleting(edit, node):
            if images.is_alone(node.element):
                picture_runs.delete(edit, leaf)
            else:
                picture_runs.revise(edit, leaf)
                for form in _forms_to_rid(edit, node.element):
                    vml.forget_newer_form(edit, form)
                    edit.steps.remove(xml.parent_of(form) if form.tag == V.imagedata else form)


def _target(edit: Edit) -> Node:
    node = edit.target("image")
    picture_runs.require_present(edit, node)
    return node


def _revised(edit: Edit) -> Node:
    """The target, ready to be changed."""
    node = _target(edit)
    if images.is_object(node.element):
        message = (
            f"{edit.model.path(node)} shows an embedded object, which is kept, not edited. "
            "delete_image removes it whole, and add_image adds a picture."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    picture_runs.revise(edit, images.leaf_of(node.element))
    return node


def _forms_to_rid(edit: Edit, picture: Element) -> list[Element]:
    """The forms of a picture that is going. A second copy in which it cannot be told apart goes whole."""
    forms = images.forms(picture)
    for fallback in images.leaf_of(picture).findall(MC.Fallback) if len(forms) == 1 else ():
        if next(fallback.iter(V.imagedata, PIC.pic), None) is not None:
            edit.steps.remove(fallback)
    return forms


def _forget_file_name(edit: Edit, picture: Element) -> None:
    if label := images.label_of(picture):
        pictures.forget_file_name(edit, label[0])
    for inner in picture.iterfind(f"{PIC.nvPicPr}/{PIC.cNvPr}"):
        pictures.forget_file_name(edit, inner)
        if not images.is_grouped(picture) and inner.get("name") != "Picture":
            edit.steps.set(
                inner, {"name": "Picture"}
            )  # Word never shows it, and keeps the file's name there.


def _describe(edit: Edit, picture: Element, alt: str | None) -> None:
    if label := images.label_of(picture):
        pictures.describe(edit, label[0], alt, label[1])
    # Word repeats the alt text inside the picture, where an old one would linger.
    for inner in picture.iterfind(f"{PIC.nvPicPr}/{PIC.cNvPr}"):
        pictures.describe(edit, inner, alt)
