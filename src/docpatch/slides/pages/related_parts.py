"""Copies what markup relates to, within a deck or from another one."""

import re
import zlib

from docpatch.charts.imported_parts import ImportCopier
from docpatch.drawing.part_copies import PAGES
from docpatch.package import xml
from docpatch.package.namespaces import P14, A, P, V
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit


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


class Copier(ImportCopier):
    """Copies from `source`, which may be another deck."""

    def _target(self, link: Relationship) -> str | None:
        if self._source is self._edit.package or link.target in self.copies or link.kind not in PAGES:
            return super()._target(link)
        if link.kind == "slide":
            self._edit.warn(
                "Links to slides that were not imported were removed; their text and shapes stay."
            )
        return None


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


def renew_creation_id(edit: Edit, part: str) -> None:
    """Give a copied page another id than its source has."""
    for mark in edit.package.xml(part).iterfind(f"{P.cSld}/{P.extLst}/{P.ext}/{P14.creationId}"):
        edit.steps.set(mark, {"val": str(zlib.crc32(f"{mark.get('val')} {part}".encode()))})
