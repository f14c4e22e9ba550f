"""Copies whole slides, each with its own notes, charts, workbooks and diagrams."""

from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.slides.motion import timeline
from docpatch.slides.pages import notes
from docpatch.slides.pages.related_parts import Copier, renew_creation_id
from docpatch.slides.pages.slide_list import SLIDE_PARTS


def copy_slides(
    edit: Edit, source: Package, parts: list[str], layouts: dict[str, str], *, with_notes: bool = True
) -> list[str]:
    """The copies, not yet listed. Links among `parts` lead to the copies. `layouts` has each slide's."""
    timeline.tidy(edit, map(source.xml, parts))
    starter = Copier(edit, source)
    copies = [starter.start(part, SLIDE_PARTS) for part in parts]
    for part, copied in zip(parts, copies, strict=True):
        copier = Copier(edit, source, {**starter.copies, part: copied})
        copier.finish(part, "notesSlide", "slideLayout")
        edit.steps.relate(copied, "slideLayout", layouts[part])
        if with_notes and (page := source.first_related(part, "notesSlide")):
            edit.steps.relate(copied, "notesSlide", copier.start(page))
            copier.copies.update(dict.fromkeys(source.related(page, "notesMaster"), notes.master(edit)))
            copier.finish(page)
            notes.link(edit, copier.copies[page], copied)
        if source.related(part, "comments"):
            edit.warn("Comments stay with the slide that they were made on; its copy has none.")
        renew_creation_id(edit, copied)
        timeline.remember_paragraphs(edit, edit.package.xml(copied))
    return copies
