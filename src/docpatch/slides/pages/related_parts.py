"""Copies what markup relates to, within a deck or from another one."""

import re

from docpatch.drawing.part_copies import PAGES, SHARED, PartCopier, pattern_of
from docpatch.package import xml
from docpatch.package.media_metadata import without_metadata
from docpatch.package.namespaces import A, P, V
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.pages import conformance

_MARKUP_TYPE = re.compile(r"(officedocument|ms-).*\+xml")
_PAGE_TYPE = re.compile(r"presentationml\.(slide|notesSlide|slideLayout|slideMaster)\+xml")


def copy_relationships(
    edit: Edit, source: Package, source_part: str, destination_part: str, element: Element
) -> None:
    """Make the relationship ids in `element`, a copy of markup in `source_part`, hold in `destination_part`.

    It gets its own charts, workbooks, diagrams and embedded objects. Pictures and media are shared.
    """
    Copier(edit, source).relink(element, source_part, destination_part)
    for embedded in element.iter(P.oleObj):
        if "spid" in embedded.attrib:
            _copy_legacy_picture(edit, destination_part, embedded)


class Copier(PartCopier):
    """Copies from `source`, which may be another deck."""

    def __init__(self, edit: Edit, source: Package, copies: dict[str, str] | None = None) -> None:
        super().__init__(edit, copies)
        self._source = source

    def finish(self, part: str, *skipped: str) -> None:
        if self._source is not self._edit.package and "chart" in (self._source.types.of(part) or ""):
            for workbook in self._source.related(part, "package"):
                self._bring_workbook(part, workbook)
        super().finish(part, *skipped)

    def _bring_workbook(self, chart: str, workbook: str) -> None:
        """A chart that was pasted from Excel holds the whole workbook. Only the sheets that it shows come along."""
        from docpatch.charts.unused_cells import ChartBook

        source, edit = self._source, self._edit
        book = ChartBook.of(data := source.read(workbook), [source.xml(chart)])
        if book is None:
            edit.warn(
                "An imported chart's workbook came whole, as it is unclear which sheets the chart shows."
            )
        elif book.other_sheets:
            data = book.without_other_sheets()
            edit.warn("The sheets that an imported chart does not show were left out of its workbook.")
        self.copies[workbook] = edit.steps.add_part(
            pattern_of(workbook), data, source.types.of(workbook) or ""
        )

    def _add(self, part: str, pattern: str, content_type: str) -> str:
        """A page's copy is checked against its text. Markup from a deck of the other conformance is respelled."""
        source, package, steps = self._source, self._edit.package, self._edit.steps
        is_foreign = source.is_strict != package.is_strict and _MARKUP_TYPE.search(content_type)
        if source is not package and content_type.startswith(("image/", "video/")):
            return steps.add_part(pattern, without_metadata(source.read(part)), content_type)
        if not is_foreign and not _PAGE_TYPE.search(content_type):
            return super()._add(part, pattern, content_type)
        root = xml.clone(original := source.xml(part))
        copied = steps.add_part(pattern, root, content_type, copy_of=[original])
        if is_foreign:
            with steps.supporting(), steps.deep_properties(root, *conformance.ATTRIBUTES):
                conformance.converted(root, with_signs=package.writes_percent_signs)
        return copied

    def _target(self, link: Relationship) -> str | None:
        part = link.target
        if self._source is self._edit.package or part in self.copies:
            return super()._target(link)
        if link.kind == "slide":
            self._edit.warn(
                "Links to slides that were not imported were removed; their text and shapes stay."
            )
        if link.kind in PAGES:
            return None
        if link.kind in SHARED and (same := self._equal_part(part)):
            self.copies[part] = same
        return self.copy(part)

    def _equal_part(self, part: str) -> str | None:
        source, package = self._source, self._edit.package
        forms, content_type = (data := source.read(part), without_metadata(data)), source.types.of(part)
        sizes = set(map(len, forms))
        alike = (p for p in package.parts if package.size(p) in sizes and package.types.of(p) == content_type)
        return next((other for other in alike if package.read(other) in forms), None)


def _copy_legacy_picture(edit: Edit, part: str, embedded: Element) -> None:
    """Files from before 2010 keep an object's picture in the page's VML drawing, under `spid`."""
    spid = embedded.get("spid")
    edit.steps.set(embedded, {"spid": None})
    frame = xml.ancestor(embedded, A.graphicData)
    drawing = edit.package.first_related(part, "vmlDrawing")
    if drawing is None or (frame is not None and frame.find(f".//{P.pic}") is not None):
        return
    root = edit.package.xml(drawing)
    shape = next((shape for shape in root.iter(V.shape) if spid in shape.attrib.values()), None)
    if shape is not None:
        numbers = re.findall(r"_x0000_s(\d+)", " ".join(v for e in root.iter(V.shape) for v in e.values()))
        fresh, copied = f"_x0000_s{max(map(int, numbers), default=1024) + 1}", xml.clone(shape)
        copied.attrib.update({name: fresh for name, value in shape.items() if name == "id" or value == spid})
        with edit.steps.supporting():
            edit.steps.insert(copied, after=shape)
        edit.steps.set(embedded, {"spid": fresh})
