"""Builds the copy that an application reads. It holds only parts that were checked and can run or fetch nothing."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress

from lxml import etree
from zlib_ng import zlib_ng

from docpatch.drawing import svg
from docpatch.errors import DocpatchError
from docpatch.package import content_types, kinds, limits, relationships, strict, xml
from docpatch.package.namespaces import CT, URIS, local_name
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT, Relationship
from docpatch.package.xml import Element
from docpatch.render import loose_ends, scrub

Edit = Callable[[str, Element], None]
"""Changes the copy's own tree of a part."""
Follow = Callable[[str, Relationship], Relationship | None]
"""What a part's relationship becomes in the copy; None leaves it out."""

NESTED_DOCUMENTS = 4

# Objects, controls and films are drawn from their saved pictures, and charts from their saved values.
_NOT_DRAWN = frozenset(
    {"vbaProject", "wordVbaData", "keyMapCustomizations", "attachedToolbars", "extensibility"}
    | {"control", "activeXControlBinary", "oleObject", "package", "audio", "video", "media"}
    | {"origin", "thumbnail", "printerSettings", "recipientData", "webSettings"}
    | {"webextension", "webextensiontaskpanes"}
)
_HYPERLINKS = ("hyperlink", "hlinkClick", "hlinkHover", "hlinkMouseOver")
_GZIP = b"\x1f\x8b"


def drawn_links(package: Package, source: str) -> list[Relationship]:
    """The relationships of a part that may affect how it is drawn."""
    return [
        link
        for link in package.relationships(source)
        if link.kind not in _NOT_DRAWN
        # To LibreOffice, a target that reads as an address is one, whatever its mode.
        and (
            link.kind == "hyperlink" if link.external else package.has(link.target) and ":" not in link.target
        )
        and (link.external or relationships.source_of(link.target) is None)
    ]


def tree(package: Package, part: str) -> Element:
    """A private tree of the part as it now stands."""
    data = package.current(part)
    return xml.parse(strict.to_transitional(data) if package.is_strict else data, part)


class Copy:
    def __init__(
        self,
        package: Package,
        edit: Edit | None = None,
        follow: Follow | None = None,
        *,
        slides: Iterable[str] = (),
        depth: int = 0,
        is_strict: bool = False,
    ) -> None:
        """`is_strict` is for an application that would repair a reference to a part which was left out."""
        # LibreOffice takes the number in a slide's part name for its position, and crashes on a jump past the end.
        self._renamed = {part: f"ppt/slides/slide{number}.xml" for number, part in enumerate(slides, 1)}
        self._package = package
        self._edit = edit
        self._follow = follow or (lambda _, link: link)
        self._depth, self._is_strict = depth, is_strict
        self._parts: dict[str, Element | bytes | None] = {ROOT: None, content_types.PART: None}
        self._links: dict[str, list[Relationship]] = {}

    def to_bytes(self) -> bytes:
        waiting = self._note_links(ROOT, None)
        while waiting:
            link = waiting.pop()
            if not link.external and link.target not in self._parts:
                waiting += self._add(link)
        kept = {
            part: self._written(part, content) for part, content in self._parts.items() if content is not None
        }
        members = {self._name(part): data for part, data in kept.items()}
        members[content_types.PART] = self._content_types(list(kept))
        for source, links in self._links.items():
            if links:
                members[relationships.part_of(self._name(source))] = self._relationships(source, links)
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        return out.getvalue()

    def _name(self, part: str) -> str:
        return self._renamed.get(part, part)

    def _add(self, link: Relationship) -> list[Relationship]:
        """Take in a part, and return the relationships to follow from it."""
        package, part = self._package, link.target
        root = self._markup(part)
        if root is None:
            self._parts[part] = self._binary(link, package.current(part))
            return []
        if self._edit:
            self._edit(part, root)
        scrub.markup(root)
        if local_name(xml.tag_of(root)) == "svg" or next(root.iter("{*}svg"), None) is not None:
            svg.scrub(root)
        self._parts[part] = root
        return self._note_links(part, root)

    def _written(self, part: str, content: Element | bytes) -> bytes:
        package = self._package
        if isinstance(content, bytes):
            return content
        if self._is_strict:
            # A reference that was broken in the file itself stays so, for the application to find.
            sound = {link.id for link in package.relationships(part) if _is_sound(package, link)}
            loose_ends.remove(content, sound - {link.id for link in self._links[part] if self._is_kept(link)})
        data = xml.DECLARATION + etree.tostring(content, encoding="utf-8")
        return strict.to_strict(data, package.read(part)) if package.is_strict else data

    def _is_kept(self, link: Relationship) -> bool:
        return link.external or self._parts[link.target] is not None

    def _markup(self, part: str) -> Element | None:
        type_ = (self._package.types.of(part) or "").lower()
        if type_.startswith("application/vnd.") and type_.endswith("+xml"):
            return tree(self._package, part)
        if type_.endswith(("/xml", "vmldrawing")):
            with suppress(DocpatchError):  # Other programs' data, and Office's own VML, may be malformed.
                return tree(self._package, part)
        return None

    def _binary(self, link: Relationship, data: bytes) -> bytes | None:
        if data.startswith(_GZIP):  # As .emz, .wmz and .svgz are.
            try:
                data = zlib_ng.decompressobj(31).decompress(data, limits.PICTURE_BYTES)
            except zlib_ng.error:  # type: ignore[misc]
                return None
        if svg.is_plain_picture(data):
            return data
        if data.startswith(b"PK"):
            return self._nested_document(data) if link.kind == "aFChunk" else None
        if link.kind == "font" and not re.search(rb"<\0?(s\0?v|\?\0?x\0?m)|%!PS|%PDF", data[:4096]):
            return data
        return svg.scrubbed(data)

    def _nested_document(self, data: bytes) -> bytes | None:
        with suppress(DocpatchError):
            nested = Package(data)
            if nested.format == "word" and self._depth < NESTED_DOCUMENTS:
                return Copy(nested, depth=self._depth + 1, is_strict=self._is_strict).to_bytes()
        return None

    def _note_links(self, source: str, root: Element | None) -> list[Relationship]:
        links = list(
            filter(None, (self._follow(source, link) for link in drawn_links(self._package, source)))
        )
        # A slide that the deck no longer lists could bear the new name of another.
        links = [link for link in links if link.kind != "slide" or link.target in self._renamed]
        if external := [link for link in links if link.external]:
            kept = _true_hyperlinks(external, root) if root is not None else set()
            links = [link for link in links if not link.external or link.id in kept]
        self._links[source] = links
        return list(links)

    def _relationships(self, source: str, links: list[Relationship]) -> bytes:
        root = xml.parse(relationships.empty())
        root.extend(
            relationships.entry(
                link.id, link.type, self._name(source), self._name(link.target), external=link.external
            )
            for link in links
            if self._is_kept(link)
        )
        return xml.serialize(root)

    def _content_types(self, parts: list[str]) -> bytes:
        package = self._package
        types = {part: package.types.of(part) or "application/octet-stream" for part in parts}
        types[package.main] = kinds.MAIN_TYPES[".docx" if package.format == "word" else ".pptx"]
        root = etree.Element(CT.Types, nsmap={None: URIS["ct"]})
        etree.SubElement(root, CT.Default, Extension="rels", ContentType=relationships.CONTENT_TYPE)
        for part, type_ in types.items():
            etree.SubElement(root, CT.Override, PartName="/" + self._name(part), ContentType=type_)
        return xml.serialize(root)


def _is_sound(package: Package, link: Relationship) -> bool:
    """Office itself writes the target "NULL" for a picture that it has lost."""
    return link.external or package.has(link.target) or link.target.endswith("/NULL")


def _true_hyperlinks(links: list[Relationship], root: Element) -> set[str]:
    """The ids that only hyperlinks use. LibreOffice would fetch one that a picture also names."""
    # A relative address would be resolved against the copy, and put its folder in the PDF.
    absolute = {link.id for link in links if re.match(r"#|\w[\w+.-]+:", link.target)}
    users: dict[str, set[str]] = {}
    for element in root.iter("*"):
        for id_ in absolute.intersection(element.values()):
            users.setdefault(id_, set()).add(local_name(xml.tag_of(element)))
    return {id_ for id_, names in users.items() if names.issubset(_HYPERLINKS)}
