"""Bringing in slides from another deck."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError
from docpatch.package import risks
from docpatch.package.namespaces import P
from docpatch.package.package import Package
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.slides.design import layout_choice, readability
from docpatch.slides.measure import text_fit
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import fitting, geometry, shapes
from docpatch.slides.pages import embedded_fonts, placeholders, relayout
from docpatch.slides.pages.importer import Importer, open_deck
from docpatch.slides.pages.slide_copies import copy_slides
from docpatch.slides.pages.slide_list import Placed, SlideList


class ImportSlides(Placed, tag="import_slides", kw_only=True):
    """Copy slides from another deck, last unless `after` or `before` names a slide.

    `slides` are numbers, by default all. They keep their look, or with `"look":"destination"` take this deck's
    layouts and theme. Another slide size is scaled to fit.
    """

    risk = "medium_high"
    needs_target = False
    example: ClassVar = {"file": {"path": "q2.pptx"}, "slides": [4, 5], "after": "s3#9f2c"}

    file: File
    slides: Annotated[list[Annotated[int, Meta(ge=1)]], Meta(min_length=1)] | None = None
    look: Literal["source", "destination"] | None = None

    def run(self, edit: Edit) -> Node:
        model, neighbour = slides_model(edit), self.neighbour_for_new(edit)
        theirs = open_deck(edit, self.file)
        source, parts = theirs.package, self._chosen(theirs)
        importer, had = Importer(edit, source), risks.scan(edit.package)
        beside, own = neighbour.part if neighbour else None, model.parts("slide")
        # A slide without a layout and a master has no design to keep.
        restyled = {part for part in parts if self.look == "destination" or len(owners(source, part)) < 3}
        chosen = {
            part: layout_choice.chooser(edit, beside).counterpart(theirs, part).part
            if part in restyled
            else importer.layout(owners(source, part)[1])
            for part in parts
        }
        slides = []
        for part, copied in zip(parts, copy_slides(edit, source, parts, chosen), strict=True):
            importer.fit(copied, keeps_formatting=part not in restyled)
            slides.append(SlideList(edit).add(copied, neighbour, before=self.before is not None))
            if part in restyled:
                _restyle(edit, importer, theirs.page(part), slides[-1], chosen[part], source)
            if self.look == "destination":
                relayout.drop_own_design(edit, slides[-1])
                readability.recolor(edit, copied)
            seen, wanted = (
                m.text(slide).split() for m, slide in ((model, slides[-1]), (theirs, theirs.page(part)))
            )
            edit.confirm(seen == wanted, "the slide reads as it did")
            placeholders.renumber(edit, edit.created(slides[-1]))
        embedded_fonts.bring(edit, source, [slide.part for slide in slides], own)
        _warn(edit, source, importer, had)
        return one_or_range(slides)

    def _chosen(self, theirs: SlidesModel) -> list[str]:
        parts = theirs.parts("slide")
        numbers = self.slides or range(1, len(parts) + 1)
        if not parts or max(numbers) > len(parts):
            raise DocpatchError(
                "TARGET_NOT_FOUND", f"{self.file.path or self.file.ref} has {len(parts)} slides."
            )
        if len(set(numbers)) < len(numbers):
            raise DocpatchError(
                "INVALID_REQUEST", '"slides" names a slide twice. Use duplicate_slide for copies.'
            )
        return [parts[number - 1] for number in numbers]


def _restyle(
    edit: Edit, importer: Importer, original: Node, slide: Node, layout: str, source: Package
) -> None:
    pairs = zip(placeholders.of(slide.element), placeholders.of(original.element), strict=True)
    boxes = {copied: geometry.box(source, original.part, shape) for (copied, _), (shape, _) in pairs}
    fitted = {shape: importer.scale.box(box) for shape, box in boxes.items() if box}
    relayout.adopt(edit, slide.element, edit.package.xml(layout), fitted.get)
    # The new design may give text a larger size than its box was made for.
    for shape, _ in placeholders.of(slide.element):
        node, box = Node("shape", slide.part, shape), geometry.box(edit.package, slide.part, shape)
        is_text = shape.tag == P.sp and shapes.role(shape) not in placeholders.FOOTERS
        if is_text and box and fitting.overflows(edit, node, box):
            with edit.steps.supporting():
                fitting.shrink(edit, node, box, text_fit.SMALLEST_SIZE)


def _warn(edit: Edit, source: Package, importer: Importer, had: dict[risks.RiskType, list[str]]) -> None:
    if brought := [risk for risk, parts in risks.scan(edit.package).items() if parts != had.get(risk)]:
        edit.warn(f"The imported slides bring content of these risks, untouched: {', '.join(brought)}.")
    if source.related(source.main, "vbaProject"):
        edit.warn("The source's macros were not imported.")
    if importer.scale.old != importer.scale.new:
        edit.warn(
            f"The source has another slide size; its content is centred at {importer.scale.factor:.0%}."
        )
