"""Copies parts from another file, without the sheets and metadata that its reader does not see."""

import re

from docpatch.charts import old_defaults
from docpatch.drawing import conformance
from docpatch.drawing.part_copies import SHARED, PartCopier, pattern_of
from docpatch.package import xml
from docpatch.package.media_metadata import without_metadata
from docpatch.package.namespaces import C
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.protocol.edit import Edit

_WORKBOOKS = ("package", "oleObject")
_MARKUP_TYPE = re.compile(r"(officedocument|ms-).*\+xml")
_PAGE_TYPE = re.compile(r"presentationml\.(slide|notesSlide|slideLayout|slideMaster)\+xml")


class ImportCopier(PartCopier):
    """Copies from `source`, which may be another file. A picture that this one already has is used again."""

    def __init__(self, edit: Edit, source: Package, copies: dict[str, str] | None = None) -> None:
        super().__init__(edit, copies)
        self._source = source

    def finish(self, part: str, *skipped: str) -> None:
        source = self._source
        is_chart = source is not self._edit.package and "chart" in (source.types.of(part) or "")
        books = source.related(part, *_WORKBOOKS) if is_chart else []
        if all(self._bring_workbook(part, book) for book in books):
            super().finish(part, *skipped)
        else:
            super().finish(part, *skipped, *_WORKBOOKS)
            self._make_workbook(self.copies[part])
        if is_chart and old_defaults.apply_to(source):
            with self._edit.steps.supporting():
                old_defaults.state(self._edit, self._edit.package.xml(self.copies[part]))

    def _make_workbook(self, part: str) -> None:
        """Where it is unclear which sheets a chart shows, it gets a workbook of the values that it draws."""
        from docpatch.charts.chart import Chart
        from docpatch.charts.data_writer import Store

        edit = self._edit
        edit.warn("An imported chart's workbook stayed behind. The chart has only the values that it shows.")
        chart = Chart(part, edit.package.xml(part))
        if chart.root.tag == C.chartSpace and chart.series:
            with edit.steps.supporting():
                store = Store(edit, chart, embed=True)
                store.write(store.old)

    def _bring_workbook(self, chart: str, workbook: str) -> bool:
        """A chart that was pasted from Excel holds the whole workbook. Only the sheets that it shows come along.

        Returns False, having brought nothing, if it is unclear which those are.
        """
        from docpatch.charts.unused_cells import ChartBook

        source, edit = self._source, self._edit
        book = ChartBook.of(data := source.read(workbook), [source.xml(chart)])
        if book is None:
            return False
        if book.other_sheets:
            data = book.without_other_sheets()
            edit.warn("The sheets that an imported chart does not show were left out of its workbook.")
        self.copies[workbook] = edit.steps.add_part(
            pattern_of(workbook), data, source.types.of(workbook) or ""
        )
        return True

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
        if link.kind in SHARED and (same := self._equal_part(part)):
            self.copies[part] = same
        return self.copy(part)

    def _equal_part(self, part: str) -> str | None:
        source, package = self._source, self._edit.package
        forms, content_type = (data := source.read(part), without_metadata(data)), source.types.of(part)
        sizes = set(map(len, forms))
        alike = (p for p in package.parts if package.size(p) in sizes and package.types.of(p) == content_type)
        return next((other for other in alike if package.read(other) in forms), None)
