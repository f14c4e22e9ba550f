"""Copies what markup relates to, within a deck or from another one."""

import posixpath
import re

from docpatch.package import relationships, xml
from docpatch.package.namespaces import DGM, DSP, A, P, R, V
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides import conformance, smartart

LINKS = (A.hlinkClick, A.hlinkHover, A.hlinkMouseOver)

# Nothing edits these in place, so one part serves all who show it.
_SHARED = ("image", "media", "audio", "video", "hdphoto", "model3d", "font")
# A copy refers to these, and does not own them.
_PAGES = ("slide", "slideLayout", "slideMaster", "notesMaster")
_LEFT_BEHIND = ("comments",)


def copy_relationships(
    edit: Edit, source: Package, source_part: str, destination_part: str, element: Element
) -> None:
    """Make the relationship ids in `element`, a copy of markup in `source_part`, hold in `destination_part`.

    It gets its own charts, workbooks, diagrams and embedded objects. Pictures and media are shared.
    """
    copier = Copier(edit, source)
    diagrams = [(ids, source.target(source_part, ids.get(R.dm))) for ids in element.iter(DGM.relIds)]
    ids: dict[str, str] = {}
    for node, name in relationships.ids_in(element):
        old = node.get(name, "")
        if old not in ids and (link := source.relationship(source_part, old)):
            ids[old] = copier.relate(link, destination_part)
        node.set(name, ids.get(old, ""))
        if node.tag in LINKS and not ids.get(old):
            xml.remove(node)
    for holder, data in diagrams:
        drawing = data and smartart.drawing_part(source, source_part, data)
        link = next((link for link in source.relationships(source_part) if link.target == drawing), None)
        if link and (copied := edit.package.target(destination_part, holder.get(R.dm))):
            for extension in edit.package.xml(copied).iter(DSP.dataModelExt):
                extension.set("relId", copier.relate(link, destination_part))
    for embedded in element.iter(P.oleObj):
        if "spid" in embedded.attrib:
            _copy_legacy_picture(edit, destination_part, embedded)


class Copier:
    """Copies each part of `source` at most once. `copies` may be told of pages that stand for others."""

    def __init__(self, edit: Edit, source: Package, copies: dict[str, str] | None = None) -> None:
        self._edit, self._source = edit, source
        self._is_foreign = source is not edit.package
        self.copies = copies or {}

    def copy(self, part: str) -> str:
        """The part's copy, with all that it owns."""
        if part not in self.copies:
            self.start(part)
            self.finish(part)
        return self.copies[part]

    def start(self, part: str, pattern: str = "") -> str:
        """Copy the part alone, so that parts which refer to each other can all be named first."""
        content_type = self._source.types.of(part) or "application/octet-stream"
        content: bytes | Element = self._source.current(part)
        is_strict = self._edit.package.is_strict
        if self._source.is_strict != is_strict and re.search(r"(officedocument|ms-).*\+xml", content_type):
            content = conformance.converted(
                xml.parse(self._source.markup(part), part), with_signs=self._edit.package.writes_percent_signs
            )
        self.copies[part] = self._edit.add_part(pattern or _pattern(part), content, content_type)
        return self.copies[part]

    def finish(self, part: str, *skipped: str) -> None:
        """Give a started copy its relationships under their old ids, but for those of the `skipped` kinds."""
        copied, lost = self.copies[part], set()
        for link in self._source.relationships(part):
            if link.kind in (*skipped, *_LEFT_BEHIND) or not self.relate(link, copied, link.id):
                lost.add(link.id)
        for node, name in relationships.ids_in(self._edit.package.xml(copied)) if lost else ():
            if node.get(name) in lost:
                _remove_with_holders(node)

    def relate(self, link: Relationship, destination: str, id_: str = "") -> str:
        """The id of a like relationship from `destination`; empty if its target stays behind."""
        edit = self._edit
        if link.external:
            return edit.relate(destination, link.type, link.target, external=True, id_=id_)
        if not self._source.has(link.target):
            # Office writes this for a link that it could not keep.
            lost = link.kind in _PAGES
            return "" if lost else edit.relate(destination, link.type, "NULL", external=True, id_=id_)
        target = self._target(link)
        if target is None and link.kind == "slide":
            edit.warn("Links to slides that were not imported were removed; their text and shapes stay.")
        return edit.relate(destination, link.type, target, id_=id_) if target else ""

    def _target(self, link: Relationship) -> str | None:
        part = link.target
        if part in self.copies:
            return self.copies[part]
        if link.kind in (*_PAGES, *_SHARED) and not self._is_foreign:
            return part
        if link.kind in _PAGES:
            return None
        if link.kind in _SHARED and (same := self._equal_part(part)):
            self.copies[part] = same
        return self.copy(part)

    def _equal_part(self, part: str) -> str | None:
        source, package = self._source, self._edit.package
        size, content_type = source.size(part), source.types.of(part)
        alike = (p for p in package.parts if package.size(p) == size and package.types.of(p) == content_type)
        return next((other for other in alike if package.read(other) == source.read(part)), None)


def _pattern(part: str) -> str:
    stem, extension = posixpath.splitext(re.sub(r"[^\w/.-]", "_", part, flags=re.ASCII))
    return stem.rstrip("0123456789") + "{}" + extension


def _remove_with_holders(node: Element) -> None:
    """An extension that holds nothing is not valid."""
    while (parent := node.getparent()) is not None:
        parent.remove(node)
        if len(parent) or parent.tag not in (P.ext, P.extLst):
            return
        node = parent


def _copy_legacy_picture(edit: Edit, part: str, embedded: Element) -> None:
    """Files from before 2010 keep an object's picture in the page's VML drawing, under `spid`."""
    spid = embedded.attrib.pop("spid")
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
        with edit.allow.supporting():
            edit.allow.insert(xml.parent_of(shape), shape)
        shape.addnext(copied)
        embedded.set("spid", fresh)
