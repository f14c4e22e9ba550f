"""Adding and deleting layouts and their placeholders, and resetting a slide to its layout."""

from typing import ClassVar, Literal

from docpatch.drawing import values
from docpatch.drawing.placement import Placement
from docpatch.drawing.reader import text_of
from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import slides_model
from docpatch.slides.objects import fitting, geometry, insertion, locks, shape_moves, shapes, transforms
from docpatch.slides.pages import design_list, layouts, notes, placeholders, relayout, reset
from docpatch.slides.pages.deck_parts import CONTENT_TYPE
from docpatch.slides.pages.related_parts import Copier, renew_creation_id
from docpatch.text import content
from docpatch.text.content import Name, Text

_TYPES = {
    "title": "title", "subtitle": "subTitle", "content": "obj", "text": "body", "picture": "pic", "chart": "chart",
    "table": "tbl", "media": "media", "date": "dt", "footer": "ftr", "number": "sldNum",
}  # fmt: skip


class AddLayout(Operation, tag="add_layout", kw_only=True):
    """Add a layout: a copy of the target layout, or for a target master one with a title and footers.

    add_placeholder gives it more, and set_slide renames it.
    """

    risk = "medium_high"
    example: ClassVar = {"target": "layout2#5be1", "name": "Wide text", "result": "wide"}

    name: Name

    def run(self, edit: Edit) -> Node:
        model, package, source = slides_model(edit), edit.package, edit.target("layout", "master")
        master = owners(package, source.part)[-1]
        if source.kind == "layout":
            part = Copier(edit, package).copy(source.part)
            renew_creation_id(edit, part)
        else:
            root, texts = placeholders.new_page("sldLayout"), list[str]()
            for shape, mark in placeholders.of(source.element):
                if shapes.role(shape) != "body":
                    placeholders.copy_text(shape, placeholders.add(edit, root, mark))
                    texts += map(text_of, shape.iterfind(f"{P.txBody}/{A.p}"))
            for number, (_, mark) in enumerate(placeholders.of(root), 9):
                mark.attrib.update({"idx": str(number + 1)} if "idx" in mark.attrib else {})
            part = edit.steps.add_part(
                "ppt/slideLayouts/slideLayout{}.xml",
                root,
                CONTENT_TYPE.format("slideLayout"),
                text="\n".join(texts),
            )
            edit.steps.relate(part, "slideMaster", master)
        design_list.add(edit, master, "slideLayout", part)
        layout = model.page(part)
        edit.steps.set(
            layout.element, {"type": None, "matchingName": None, "preserve": "1", "userDrawn": "1"}
        )
        layouts.rename(edit, layout, self.name)
        edit.confirm(part in model.parts("layout"), "the master lists the layout")
        return edit.created(layout)


class AddPrintMaster(Operation, tag="add_print_master", kw_only=True):
    """Give a deck the master of its printed notes or handouts, if it has none: notesmaster1 or handoutmaster1.

    Shapes, pictures, footers and formatting go on it as on any master.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"kind": "handout", "result": "handout"}

    kind: Literal["notes", "handout"]

    def run(self, edit: Edit) -> Node:
        model = slides_model(edit)
        edit.steps.touch(model.presentation)
        return edit.created(model.page(notes.master(edit, self.kind)))


class DeleteLayout(Operation, tag="delete_layout", kw_only=True):
    """Delete a layout, or a master with its layouts. Slides that use it need a `replacement`, by name or address."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "layout7#0c2d"}

    replacement: str | None = None

    def run(self, edit: Edit) -> None:
        model, package, target = slides_model(edit), edit.package, edit.target("layout", "master")
        master = owners(package, target.part)[-1]
        own = package.related(master, "slideLayout")
        going = own if target.kind == "master" else [target.part]
        if not set(model.parts("layout")) - set(going):
            raise DocpatchError(
                "INVALID_REQUEST", "A deck needs a layout. Add another first, or use apply_template."
            )
        if design_list.is_used_unseen(edit, target.part):
            message = (
                "A slide that the file holds but does not show uses it. Save the deck from PowerPoint first."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        slides = layouts.dependants(model, target.part)
        new = layouts.named(model, self.replacement, slides[0]) if self.replacement and slides else None
        if slides and (new is None or new in going):
            message = (
                f'{len(slides)} slides use {model.path(target)}. Give another layout as their "replacement".'
            )
            raise DocpatchError("INVALID_REQUEST", message)
        edit.deleting(target)
        for slide in map(model.page, slides):
            edit.changing(slide)
            relayout.change(edit, slide, new or "")
        if going == own:
            design_list.remove_master(edit, master)
        else:
            design_list.remove(edit, master, "slideLayout", target.part)
        edit.confirm(target.part not in set(package.reachable()), "nothing leads to the layout")


class AddPlaceholder(Placement, tag="add_placeholder", kw_only=True):
    """Add a placeholder to a layout, or give a slide or master back one that was deleted.

    `text` is a layout's prompt, or a slide's own text.
    """

    risk = "medium_high"
    example: ClassVar = {
        "target": "layout6#77aa",
        "kind": "picture",
        "x": 700,
        "y": 170,
        "width": 500,
        "height": 460,
    }

    kind: Literal[
        "title",
        "subtitle",
        "content",
        "text",
        "picture",
        "chart",
        "table",
        "media",
        "date",
        "footer",
        "number",
    ]
    text: Text | None = None
    marked: Marked | None = None

    text_field = "text"
    needs_text = False

    def run(self, edit: Edit) -> Node:
        page, package = edit.target("slide", "layout", "master"), edit.package
        type_ = _TYPES[self.kind]
        is_content = type_ not in ("title", "dt", "ftr", "sldNum")
        role = "body" if is_content else self.kind
        if (not is_content or page.kind == "master") and placeholders.with_role(page.element, role):
            raise DocpatchError("INVALID_REQUEST", f"{edit.model.path(page)} already has its {role}.")
        if not is_content or page.kind == "master":
            shape = placeholders.provide(edit, page, role)
        elif page.kind == "slide":
            shape = self._restored(edit, page, type_)
        else:
            box = insertion.spot(edit, self).box
            index = (
                max(
                    [
                        12,
                        *(
                            int(values.number(m.get("idx")))
                            for _, m in placeholders.of(page.element)
                            if values.number(m.get("idx")) < 2**31
                        ),
                    ]
                )
                + 1
            )
            shape = placeholders.add(
                edit,
                page.element,
                xml.make(P.ph, {"idx": str(index)} | ({} if type_ == "obj" else {"type": type_})),
            )
            transforms.write(edit, shape, box)
        node = Node("shape", page.part, shape)
        if old := geometry.box(package, page.part, shape):
            given = zip((*self.position_emu(), *self.size_emu()), old[:4], strict=True)
            x, y, width, height = (was if wanted is None else wanted for wanted, was in given)
            shape_moves.place(edit, node, old._replace(x=x, y=y, width=width, height=height), is_new=True)
        text = content.either(self.text, self.marked)
        if text or (page.kind != "slide" and self.kind not in placeholders.FOOTERS):
            placeholders.write(edit, node, text or self.kind.capitalize())
        if text and page.kind == "layout":
            edit.steps.set(shape.findall(f"*/{P.nvPr}/{P.ph}")[0], {"hasCustomPrompt": "1"})
        return edit.created(node)

    def _restored(self, edit: Edit, slide: Node, type_: str) -> Element:
        missing = _missing(edit, slide)
        kinds = (type_, "obj", *(["body"] if type_ in ("obj", "subTitle") else []))
        if (
            mark := next((m for kind in kinds for m in missing if m.get("type", "obj") == kind), None)
        ) is None:
            message = f"The layout has no {self.kind} placeholder that the slide lacks. Add one to the layout first."
            raise DocpatchError("INVALID_REQUEST", message)
        return placeholders.add(edit, slide.element, mark)


class ResetToLayout(Operation, tag="reset_to_layout", kw_only=True):
    """Give a placeholder, or those of some slides, the layout's place and formatting, or `only` one of these.

    A slide also gets back the placeholders that were deleted. Stressed words, links and numbering stay.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3#9f2c"}

    only: Literal["place", "formatting"] | None = None

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        for target in edit.target("slide", "shape", "range").each:
            nodes = [
                node
                for node in (model.shapes(target) if target.kind == "slide" else [target])
                if reset.is_linked(edit, node)
            ]
            if target.kind == "shape" and not nodes:
                message = f"{model.path(target)} is no placeholder of a layout. format_shape can clear it."
                raise DocpatchError("INVALID_REQUEST", message)
            edit.changing(target)
            edit.steps.touch(target.element)
            for node in nodes:
                locks.require_unlocked(edit, node.element)
                if self.only != "formatting":
                    reset.place(edit, node)
                if self.only != "place":
                    reset.formatting(edit, node)
                fitting.settle(edit, node)
            for mark in _missing(edit, target) if target.kind == "slide" and self.only is None else ():
                placeholders.add(edit, target.element, mark)


def _missing(edit: Edit, slide: Node) -> list[Element]:
    """The `p:ph` of each placeholder of the layout, footers aside, that nothing on the slide stands for."""
    package, layout = edit.package, edit.package.first_related(slide.part, "slideLayout")
    used = {
        layer.element
        for shape, _ in placeholders.of(slide.element)
        for layer in inheritance.chain(package, slide.part, shape)
    }
    offered = placeholders.of(package.xml(layout)) if layout else []
    return [
        mark
        for shape, mark in offered
        if shape not in used and shapes.role(shape) not in placeholders.FOOTERS
    ]
