"""Copies a part with the parts that it owns, as a chart does its workbook."""

import posixpath
import re

from docpatch.package import relationships, xml
from docpatch.package.namespaces import DGM, DSP, A, P, R
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

SHARED = ("image", "media", "audio", "video", "hdphoto", "model3d", "font")
"""Nothing edits these in place, so one part serves all who show it."""
PAGES = ("slide", "slideLayout", "slideMaster", "notesMaster")
"""A copy refers to these, and does not own them."""
LINKS = (A.hlinkClick, A.hlinkHover, A.hlinkMouseOver)
_LEFT_BEHIND = ("comments",)
_EXTENSIONS = (P.ext, P.extLst, A.ext, A.extLst)


class PartCopier:
    """Copies each part at most once, within its file. `copies` may be told of pages that stand for others."""

    def __init__(self, edit: Edit, copies: dict[str, str] | None = None) -> None:
        self._edit = edit
        self._source: Package = edit.package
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
        self.copies[part] = self._add(part, pattern or pattern_of(part), content_type)
        return self.copies[part]

    def finish(self, part: str, *skipped: str) -> None:
        """Give a started copy its relationships under their old ids, but for those of the `skipped` kinds."""
        copied, lost = self.copies[part], set()
        for link in self._source.relationships(part):
            if link.kind in (*skipped, *_LEFT_BEHIND) or not self.relate(link, copied, link.id):
                lost.add(link.id)
        for node, name in relationships.ids_in(self._edit.package.xml(copied)) if lost else ():
            if node.get(name) in lost:
                with self._edit.steps.supporting():
                    self._edit.steps.remove(with_extension(node))

    def relate(self, link: Relationship, destination: str, id_: str = "") -> str:
        """The id of a like relationship from `destination`; empty if its target stays behind."""
        edit = self._edit
        if link.external:
            return edit.steps.relate(destination, link.type, link.target, external=True, id_=id_)
        if not self._source.has(link.target):
            # Office writes this for a link that it could not keep.
            lost = link.kind in PAGES
            return "" if lost else edit.steps.relate(destination, link.type, "NULL", external=True, id_=id_)
        target = self._target(link)
        return edit.steps.relate(destination, link.type, target, id_=id_) if target else ""

    def relink(self, element: Element, source_part: str, destination: str) -> None:
        """Make the relationship ids in `element` hold in `destination`.

        It is a copy of markup in `source_part`, and is not in the document yet.
        """
        source, package = self._source, self._edit.package
        diagrams = [(ids, source.target(source_part, ids.get(R.dm))) for ids in element.iter(DGM.relIds)]
        ids: dict[str, str] = {}
        for node, name in relationships.ids_in(element):
            old = node.get(name, "")
            if old not in ids and (link := source.relationship(source_part, old)):
                ids[old] = self.relate(link, destination)
            node.set(name, ids.get(old, ""))
            if node.tag in LINKS and not ids.get(old):
                xml.remove(node)
        for holder, data in diagrams:
            drawing = data and drawing_part(source, source_part, data)
            link = next((link for link in source.relationships(source_part) if link.target == drawing), None)
            if link and (copied := package.target(destination, holder.get(R.dm))):
                for extension in package.xml(copied).iter(DSP.dataModelExt):
                    self._edit.steps.set(extension, {"relId": self.relate(link, destination)})

    def _add(self, part: str, pattern: str, content_type: str) -> str:
        return self._edit.steps.add_part(pattern, self._source.current(part), content_type)

    def _target(self, link: Relationship) -> str | None:
        is_shared = link.kind in (*PAGES, *SHARED) and link.target not in self.copies
        return link.target if is_shared else self.copy(link.target)


def drawing_part(package: Package, host: str, data: str) -> str | None:
    """The part that shows a diagram whose data is in another. The page that hosts both relates to it."""
    id_ = xml.attribute(package.xml(data), f".//{DSP.dataModelExt}", "relId")
    return package.target(host, id_) or package.first_related(data, "diagramDrawing")


def pattern_of(part: str) -> str:
    stem, extension = posixpath.splitext(re.sub(r"[^\w/.-]", "_", part, flags=re.ASCII))
    return stem.rstrip("0123456789") + "{}" + extension


def with_extension(node: Element) -> Element:
    """The node, or the extension around it that holds nothing else: an empty one is not valid."""
    while (parent := node.getparent()) is not None and len(parent) == 1 and parent.tag in _EXTENSIONS:
        node = parent
    return node
