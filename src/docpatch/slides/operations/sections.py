"""The sections that a deck's slides are grouped in."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P14, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation
from docpatch.slides.guids import guid
from docpatch.slides.model import slides_model
from docpatch.slides.pages.slide_list import section_list

_EXTENSION = "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"


class Section(Fields, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=255)]
    start: Annotated[str, Meta(description="Its first slide.")]


class SetSections(Operation, tag="set_sections", kw_only=True):
    """Divide the deck into sections, in place of those it has; [] removes them. Each runs up to the next."""

    risk = "medium"
    needs_target = False
    example: ClassVar = {
        "sections": [{"name": "Results", "start": "s1#3e07"}, {"name": "Plan", "start": "s6#b2a9"}]
    }

    sections: list[Section]

    def addresses(self) -> list[str]:
        return [section.start for section in self.sections]

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'set_sections takes no "target". Give each section a "start".'
            )
        starts = {model.identity(edit.node(s.start, "slide", "range").part): s.name for s in self.sections}
        if len(starts) < len(self.sections):
            raise DocpatchError("INVALID_REQUEST", "Two sections start at one slide.")
        old = section_list(model.presentation)
        # Section zooms name a section by its id, so one that keeps its name keeps that too.
        ids = {} if old is None else {section.get("name"): section.get("id") for section in old}
        listed = xml.make(P14.sectionLst)
        for id_ in (entry.get("id", "") for entry in model.presentation.iter(P.sldId)) if starts else ():
            if id_ in starts or not len(listed):
                name = starts.get(id_, "Default Section")
                attributes = {"name": name, "id": ids.pop(name, None) or guid(edit, name, id_)}
                listed.append(xml.make(P14.section, attributes, xml.make(P14.sldIdLst)))
            listed[-1][0].append(xml.make(P14.sldId, {"id": id_}))
        _replace(edit, model.presentation, old, listed)
        seen = {s[0][0].get("id"): s.get("name") for s in model.presentation.iter(P14.section)}
        edit.confirm(
            starts.items() <= seen.items() and bool(seen) == bool(starts), "the sections are as requested"
        )


def _replace(edit: Edit, presentation: Element, old: Element | None, listed: Element) -> None:
    if old is not None:
        edit.steps.remove(xml.parent_of(old))
    if len(listed):
        extensions = edit.steps.ensure(presentation, P.extLst)
        extension = xml.make(P.ext, {"uri": _EXTENSION}, listed)
        edit.steps.insert(extension, before=extensions.find("*"), into=extensions)
