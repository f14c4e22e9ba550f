"""Adding, copying, moving and deleting slides."""

from typing import ClassVar

from docpatch.drawing.reader import text_of
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.design import layout_choice, readability
from docpatch.slides.model import slides_model
from docpatch.slides.objects import fitting, geometry, shapes
from docpatch.slides.operations import footer
from docpatch.slides.pages import layout_names, layouts, notes, placeholders, slide_references
from docpatch.slides.pages.deck_parts import CONTENT_TYPE
from docpatch.slides.pages.slide_copies import copy_slides
from docpatch.slides.pages.slide_list import SLIDE_PARTS, Placed, SlideList
from docpatch.text.content import Text


class AddSlide(Placed, tag="add_slide", kw_only=True):
    """Add a slide with its layout's placeholders, last unless `after` or `before` names a slide.

    `layout` is a name or an address; by default the one that the deck uses for a title and content. On a title
    slide, `body` fills the subtitle. Text is made to fit. Footers follow the neighbouring slide.
    """

    risk = "medium_high"
    needs_target = False
    example: ClassVar = {
        "layout": "Title and Content",
        "after": "s3#9f2c",
        "title": "Outlook",
        "body": ["Hire"],
    }

    layout: str | None = None
    title: Text | None = None
    subtitle: Text | None = None
    body: Text | None = None
    notes: Text | None = None

    def run(self, edit: Edit) -> Node:
        model = slides_model(edit)
        neighbour = self.neighbour_for_new(edit)
        beside = neighbour.part if neighbour else next(reversed(model.parts("slide")), None)
        chooser = layout_choice.chooser(edit, beside)
        if self.layout is not None:
            chosen = chooser.layout(layouts.named(model, self.layout, beside))
        else:
            chosen = chooser.of_kind("title" if self.subtitle and not self.body else "bullets")
        layout = chosen.part
        root, footers = _new_slide(edit, layout, beside)
        part = edit.steps.add_part(SLIDE_PARTS, root, CONTENT_TYPE.format("slide"), text=footers)
        edit.steps.relate(part, "slideLayout", layout)
        slide = SlideList(edit).add(part, neighbour, before=self.before is not None)
        placeholders.renumber(edit, slide)
        edit.confirm(
            layouts.roles(root) == layouts.roles(edit.package.xml(layout)), "it has its placeholders"
        )
        chosen.dress(edit, edit.package, part)
        free, written = [shape for shape, _ in placeholders.of(root)], []
        for role, text in (("title", self.title), ("subtitle", self.subtitle), ("body", self.body)):
            if text:
                written.append(node := Node("shape", part, self._placeholder(edit, slide, free, role)))
                if role == "title":
                    chosen.style_title(edit, node)
                placeholders.write(edit, node, text)
                fitting.settle(edit, node)
        readability.recolor(edit, part, [node.element for node in written], spare_stated=True)
        if beside:
            footer.follow(edit, slide, beside)
            # Their colour was chosen for the background of the other slide.
            shown = [
                shape for shape, _ in placeholders.of(root) if shapes.role(shape) in placeholders.FOOTERS
            ]
            readability.recolor(edit, part, shown)
        if self.notes:
            placeholders.write(edit, notes.writable(edit, slide), self.notes)
        return edit.created(slide)

    def _placeholder(self, edit: Edit, slide: Node, free: list[Element], role: str) -> Element:
        """Templates often make a subtitle, or even a title, from a text placeholder."""
        for wanted in (role, "body", "subtitle"):
            found = [shape for shape in free if shapes.role(shape) == wanted]
            if role == "body":  # The main content, rather than a caption.
                found.sort(key=lambda shape: -_area(edit, slide, shape))
            elif role == "subtitle":
                found.sort(key=lambda shape: (geometry.box(edit.package, slide.part, shape) or (0, 0))[1])
            if found:
                free.remove(found[0])
                return found[0]
        roots = map(edit.package.xml, slides_model(edit).parts("layout") if self.layout else ())
        if valid := [layout_names.name_of(root) for root in roots if role in layouts.roles(root)]:
            message = f'"{self.layout}" has no placeholder for "{role}". Choose another layout, or use add_text_box.'
            raise DocpatchError("INVALID_REQUEST", message, valid=list(dict.fromkeys(valid)))
        return placeholders.provide(edit, slide, role)


class DuplicateSlide(Placed, tag="duplicate_slide", kw_only=True):
    """Copy a slide or a range, with its own notes, charts and diagrams; by default to just after it."""

    risk = "medium_high"
    example: ClassVar = {"target": "s3#9f2c", "result": "copy"}

    def run(self, edit: Edit) -> Node:
        package, model = edit.package, slides_model(edit)
        slides = edit.target("slide", "range").each
        parts = [slide.part for slide in slides]
        own = {
            part: package.first_related(part, "slideLayout")
            or layout_choice.chooser(edit, None).of_kind("blank").part
            for part in parts
        }
        neighbour = self.neighbour(edit) or slides[-1]
        copies = [
            edit.created(SlideList(edit).add(part, neighbour, before=self.before is not None))
            for part in copy_slides(edit, package, parts, own)
        ]
        edit.confirm(
            list(map(model.text, copies)) == list(map(model.text, slides)), "the copies read the same"
        )
        for copied in copies:
            placeholders.renumber(edit, copied)
        return one_or_range(copies)


class MoveSlide(Placed, tag="move_slide", kw_only=True):
    """Move a slide or a range `after` or `before` another, into that slide's section."""

    risk = "medium_high"
    example: ClassVar = {"target": "s5#41d0", "after": "s2#c7e3"}

    def run(self, edit: Edit) -> None:
        model, slides = slides_model(edit), edit.target("slide", "range").each
        neighbour = self.neighbour(edit)
        if neighbour is None or neighbour in slides:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "after" or "before": a slide that is not being moved.'
            )
        before = self.before is not None
        for slide in slides:
            edit.changing(slide)
        for slide in slides if before else reversed(slides):
            SlideList(edit).move(slide, neighbour, before=before)
        numbers = [model.number(s.part) for s in ((*slides, neighbour) if before else (neighbour, *slides))]
        edit.confirm(numbers == list(range(numbers[0], numbers[0] + len(numbers))), "the slides are adjacent")


class DeleteSlide(Operation, tag="delete_slide", kw_only=True):
    """Delete a slide or a range, with its notes, comments and media, and every link to it."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "s5#41d0"}

    def run(self, edit: Edit) -> None:
        model, slides = slides_model(edit), list(edit.target("slide", "range").each)
        ids = {model.identity(slide.part) for slide in slides}
        for slide in slides:
            edit.deleting(slide)
        for slide in slides:
            SlideList(edit).remove(slide)
        slide_references.remove(edit, slides, ids)
        is_left = any(edit.package.incoming.is_reachable(slide.part) for slide in slides)
        edit.confirm(not is_left, "nothing leads to the slide")


def _new_slide(edit: Edit, layout: str, beside: str | None) -> tuple[Element, str]:
    """A detached slide, and the text of the footers that it takes from the slide `beside`."""
    root, footers = placeholders.new_page("sld"), list[str]()
    for shape, mark in placeholders.of(edit.package.xml(layout)):
        role = shapes.role(shape)
        if role not in placeholders.FOOTERS:
            placeholders.add(edit, root, mark)
        elif beside and (shown := placeholders.with_role(edit.package.xml(beside), role)):
            placeholders.copy_text(shown[0], placeholders.add(edit, root, mark))
            footers += map(text_of, shown[0].iterfind(f"{P.txBody}/{A.p}"))
    return root, "\n".join(footers)


def _area(edit: Edit, slide: Node, shape: Element) -> int:
    box = geometry.box(edit.package, slide.part, shape)
    return box.width * box.height if box else 0
