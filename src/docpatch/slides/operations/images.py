"""Adding, replacing, formatting and deleting pictures on slides."""

from functools import partial
from typing import ClassVar

from docpatch.drawing import picture_files, picture_requests, pictures
from docpatch.drawing.pictures import Cut
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import order
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.objects import images, insertion, locks, removal, shape_moves, shapes
from docpatch.slides.objects.geometry import Box


class AddImage(picture_requests.AddImageFields, tag="add_image", kw_only=True):
    """Add a picture to a slide, or fill an empty placeholder with it.

    It keeps its aspect. Without `x` and `y` it takes a free placeholder, else free room.
    """

    example: ClassVar = {"target": "s3#9f2c", "file": {"path": "logo.png"}, "width": 240, "alt": "Logo"}

    def run(self, edit: Edit) -> Node:
        picture = picture_files.load(edit, self.file)
        spot = insertion.spot(edit, self, picture.size_emu, role="picture", keep_aspect=True)
        frame, fit = spot.box, self.fit or "contain"
        if spot.placeholder is not None and (self.x, self.y, self.width, self.height) == (None,) * 4:
            frame = shape_moves.box_of(edit, Node("shape", spot.page.part, spot.placeholder))
            fit = self.fit or _usual_fit(spot.placeholder)
        size, cut = pictures.fitted(picture.aspect, frame[2:4], fit)
        shape = images.new_picture(edit.package, picture_files.embed(edit, spot.page.part, picture), cut)
        if spot.placeholder is not None:
            order.drop(shape.find(P.spPr), A.prstGeom)  # The layout may give it another outline.
        pictures.describe(edit, shapes.properties(shape), self.alt)
        picture_files.attach_vector(edit, spot.page.part, shape, picture)
        node = insertion.add(edit, spot._replace(box=frame.holding(size)), shape, "Picture")
        if shapes.placeholder(shape) is None:
            edit.steps.set(edit.steps.ensure(shape, P.spPr, A.prstGeom), {"prst": "rect"})
        _confirm_shows(edit, node, picture)
        return node


class ReplaceImage(picture_requests.ReplaceImageFields, tag="replace_image", kw_only=True):
    """Show another file in one picture's place, keeping its effects, links and animations."""

    example: ClassVar = {"target": "s3/sh7#41b0", "file": {"path": "logo.png"}}

    def run(self, edit: Edit) -> None:
        node, _ = _picture(edit)
        picture, shape, old = (
            picture_files.load(edit, self.file),
            node.element,
            shape_moves.box_of(edit, node),
        )
        size, cut = pictures.fitted(picture.aspect, old[2:4], self.fit or _usual_fit(shape))
        id_ = picture_files.embed(edit, node.part, picture)
        alt = pictures.alt_after_replacing(edit, shapes.properties(shape).get("descr"), self.alt)
        for form in shapes.forms(shape):
            for fill in images.fills_of(form):
                pictures.repoint(edit, fill, id_, cut)
                picture_files.attach_vector(edit, node.part, fill, picture)
            pictures.forget_file_name(edit, shapes.properties(form))
            pictures.describe(edit, shapes.properties(form), alt)
        shape_moves.place(edit, node, old.holding(size))
        _confirm_shows(edit, node, picture)


class FormatImage(picture_requests.FormatImageFields, tag="format_image", kw_only=True):
    """Crop, resize, recolour or describe a picture.

    A crop keeps the scale. `width` or `height` alone keeps the aspect.
    """

    example: ClassVar = {"target": "s3/sh7#41b0", "crop": {"left": 0.1}, "alt": "Head office"}

    def run(self, edit: Edit) -> None:
        self.require_consistent()
        node, first = _picture(edit, *(["noCrop"] if self.asks("crop") else []))
        old = pictures.cut_of(first)
        cut = pictures.wanted_cut(self, old)
        for form in shapes.forms(node.element):
            for fill in images.fills_of(form):
                pictures.crop(edit, fill, cut)
                pictures.put_effects(edit, fill, self, partial(theme_of, edit.package, node.part))
            pictures.describe(edit, shapes.properties(form), "" if "alt" in self.clear else self.alt)
        if self.asks("crop", "x", "y", "width", "height"):
            box = shape_moves.box_of(edit, node)
            box = _cropped(box, old, cut) if node.element.tag == P.pic else box
            (x, y), (width, height) = (
                self.position_emu((box.x, box.y)),
                self.resized_emu(box.width, box.height),
            )
            x, y = box.x if x is None else x, box.y if y is None else y
            shape_moves.place(edit, node, box._replace(x=x, y=y, width=width, height=height))


class DeleteImage(picture_requests.DeleteImageFields, tag="delete_image", kw_only=True):
    """Delete a picture. Its file leaves the document unless something else shows it."""

    example: ClassVar = {"target": "s3/sh7#41b0"}

    def run(self, edit: Edit) -> None:
        node, _ = _picture(edit)
        if node.element.tag != P.pic and edit.model.text(node).strip():
            message = 'That shape has text on its picture. Use format_shape with "fill", or delete_shape.'
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        removal.delete(edit, node)


def _picture(edit: Edit, *more_locks: str) -> tuple[Node, Element]:
    node = edit.target("shape")
    if (fill := images.fill_of(node.element)) is None:
        found = f"{edit.model.path(node)} is of kind {shapes.kind(node.element)}"
        message = f"{found}, not a picture. The images view lists pictures; add_image fills a placeholder."
        is_kept = shapes.kind(node.element) in shapes.KEPT
        raise DocpatchError("UNSUPPORTED_OPERATION" if is_kept else "INVALID_REQUEST", message)
    locks.require_unlocked(edit, node.element, *more_locks)
    return node, fill


def _usual_fit(shape: Element) -> picture_requests.Fit:
    """As in PowerPoint, a picture placeholder is filled. So is a shape, whose size is not the picture's."""
    mark = shapes.placeholder(shape)
    is_frame = shapes.kind(shape) != "picture" and images.fill_of(shape) is not None
    return "cover" if is_frame or (mark is not None and mark.get("type") == "pic") else "contain"


def _cropped(box: Box, old: Cut, cut: Cut) -> Box:
    """The box in which what is left of the picture stays where it was."""
    if cut == old or min(old.width, old.height) <= 0:
        return box
    width, height = cut.resized(box[2:4], old)
    left = box.x + (cut.left - old.left) * box.width / old.width
    top = box.y + (cut.top - old.top) * box.height / old.height
    x, y = box.placed((left + width / 2, top + height / 2))
    return box._replace(x=round(x - width / 2), y=round(y - height / 2), width=width, height=height)


def _confirm_shows(edit: Edit, node: Node, picture: picture_files.Picture) -> None:
    fill = images.fill_of(node.element)
    picture_files.confirm_shown(edit, node.part, None if fill is None else pictures.id_of(fill), picture)
