"""Markup reduced to lines that say what it means, so that they can be both compared and shown.

Prefixes, ids that programs renumber and traces of editing leave no line. A relationship counts as what it
leads to.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from lxml import etree

from docpatch.compare.descriptions import MERE_HOLDERS, POINT, shown
from docpatch.compare.difference import Aspect, Difference
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import DSP, URIS, C, R, W, local_name
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.digests import digest
from docpatch.protocol.model import Model, Node
from docpatch.verify.canonical import has_same_bytes, own_text

Facts = tuple[str, ...]
Purpose = Literal["review", "redline", "proof"]
"""A "redline" pairs only what tracking can turn into its counterpart. Its "proof" passes over unused definitions."""

_LINKS = (f"{{{URIS['r']}}}", f"{{{URIS['o']}}}relid")
_IDS_USED = re.compile(rb""":(?:id|embed|link|dm|lo|qs|cs|pict|href|relid|blip)\s*=\s*["']([^"']+)""")
_TRACE_ATTRIBUTES = re.compile(
    r"rsid\w*|paraId|textId|anchorId|editId|gfxdata|durableId|Ignorable|dirty|err|smtClean|smtId|history"
    r"|itemID|storeItemID|storeItemChecksum|tplc|ShapeID|shapeid|restartNumberingAfterBreak"
)
_TRACES = re.compile(
    r"proofErr|lastRenderedPageBreak|rsids?|proofState|zoom|creationId|modId|rowId|colId|docId|latentStyles"
    r"|nsid|tmpl|webHidden|useLocalDpi"
)
TRACES_IN_PROPERTIES = re.compile(
    r"modified|revision|TotalTime|Pages|Words|Characters\w*|Lines|Paragraphs|Slides|Notes|HiddenSlides|MMClips"
    r"|Application|AppVersion|HeadingPairs|TitlesOfParts|lastModifiedBy|lastPrinted|created|HLinks|Template"
    r"|DocSecurity|ScaleCrop|LinksUpToDate|SharedDoc|HyperlinksChanged"
)
_SWITCHES = {"b", "bCs", "i", "iCs", "caps", "smallCaps", "strike", "vanish", "keepNext", "keepLines", "rtl"}
_SPELLINGS = {"true": "1", "on": "1", "false": "0", "off": "0"}
_NAMING = (W.styleId, W.numId, W.abstractNumId, W.ilvl, "idx")
_WITH_AN_ID_OF_THEIR_OWN = ("docPr", "cNvPr", "shape", "rect", "roundrect", "oval", "line", "group")
_MERE_IDS = {("ext", "uri"), ("dataModelExt", "relId"), ("property", "pid")}
_KNOWN_TO_OFFICE = (
    "{http://schemas.",
    "{urn:schemas-microsoft-com",
    "{http://www.w3.org/",
    "{http://purl.org/",
)
_DEEPEST_LINK = 8
NAMING_A_STYLE = (W.pStyle, W.rStyle, W.tblStyle, W.basedOn, W.next, W.link)
_STORED_POINT = re.compile(r"\S*/ser\[\d+\]/(tx|cat|val|[xy]Val|bubbleSize)/\S*/(ptCount |pt\[\d+\](/v|$))")


class Side:
    """One of the two versions."""

    def __init__(self, model: Model, purpose: Purpose = "review") -> None:
        self.model, self.purpose = model, purpose
        self.package = model.package
        self.names: dict[str, str] = {}
        """The parts that are compared by address, each with a name that its counterpart shares."""
        self.labels: dict[tuple[str, str], str] = {}
        """Likewise for notes and comments, by kind and id."""
        self.unseen: set[Element] = set()
        """References to headers and footers that show what their absence would."""
        self.to_unlink: list[tuple[int, str, str]] = []
        """The sections that need a copy of their own before a redline: number, "header" or "footer", and pages."""
        self._parts: dict[str, Facts] = {}
        self._stamps: dict[str, str] = {}
        self._ids: dict[str, frozenset[str]] = {}
        self._formats: dict[object, Facts] = {}
        self._depth = 0

    def facts(self, element: Element | None, part: str, skip: Collection[str] = ()) -> Facts:
        """Of an element and all that it holds, but for elements named in `skip`."""
        return () if element is None else tuple(self._lines(element, part, skip, ""))

    def formatting_facts(self, properties: Element | None, part: str, skip: Collection[str] = ()) -> Facts:
        """Of a Word run's or paragraph's properties, which a document repeats thousands of times.

        They link to nothing but by what is in `skip`, which is the same for all of one name.
        """
        if properties is None:
            return ()
        # Quicker than its markup, which would repeat every namespace of the part.
        form = tuple([(own.tag, len(own), own.text, *own.items()) for own in properties.iter()])
        if (found := self._formats.get(form)) is None:
            found = self._formats[form] = self.facts(properties, part, skip)
        return found

    def style_name(self, id_: str) -> str:
        return id_

    def bookmark_name(self, id_: str) -> str:
        return id_

    def has_bookmark(self, name: str) -> bool:
        return False

    def of_part(self, part: str) -> Facts:
        if part not in self._parts:
            self._parts[part] = ()  # Relationships can run in circles.
            self._depth += 1
            root = self._root(part) if self._depth < _DEEPEST_LINK else None
            own = self.facts(root, part) if root is not None else (self.content_of(part),)
            if root is not None and root.tag == C.chartSpace:
                own = (*_chart_points(part, root), *(line for line in own if not _STORED_POINT.match(line)))
            links = (*self.implicit(part), *self._drawings(part))
            unnamed = (line for link in links for line in self._linked(link, link.kind))
            self._parts[part] = (*own, *sorted(unnamed))
            self._depth -= 1
        return self._parts[part]

    def stamp(self, part: str, depth: int = 0) -> str:
        """Equal for parts with the same bytes that lead to the same things. Only a diagram's data is read."""
        if part not in self._stamps:
            self._stamps[part] = self.content_of(part)
            links = (
                [*self.package.relationships(part), *self._drawings(part)] if depth < _DEEPEST_LINK else []
            )
            self._stamps[part] = digest(
                self.content_of(part), *sorted((link.id, self.link_stamp(link, depth + 1)) for link in links)
            )
        return self._stamps[part]

    def has_same(self, part: str, other: "Side", other_part: str) -> bool:
        """Whether two parts are known to be equal without reading their facts. Saving may spell the same XML anew."""
        if self.stamp(part) == other.stamp(other_part):
            return True
        if self.package.relationships(part) or other.package.relationships(other_part):
            return False
        own, theirs = self._root(part), other._root(other_part)
        return own is not None and theirs is not None and has_same_bytes(own, theirs)

    def link_stamp(self, link: Relationship | None, depth: int = 0) -> str:
        if link is None or link.external or not self.package.has(link.target):
            return link.target if link else ""
        return self.names.get(link.target) or self.stamp(link.target, depth)

    def implicit(self, part: str) -> list[Relationship]:
        """The part's relationships that neither its markup nor the data of its diagrams names."""
        links = self.package.relationships(part)
        if links and part not in self._ids:
            data = self.package.blocks.data if self.package.is_body(part) else b""
            is_markup = part.lower().endswith((".xml", ".vml"))
            self._ids[part] = frozenset(ids_in(data or (self.package.markup(part) if is_markup else b"")))
        drawings = {
            own for link in links if link.kind == "diagramData" for own in self._drawings(link.target)
        }
        return [link for link in links if link.id not in self._ids[part] and link not in drawings]

    def _drawings(self, part: str) -> list[Relationship]:
        """The stored picture of the diagram whose data this is. The data names it by a relationship of the page."""
        is_data = self.package.has(part) and (self.package.types.of(part) or "").endswith("diagramData+xml")
        if not is_data or (root := self._root(part)) is None:
            return []
        id_ = xml.attribute(root, f".//{DSP.dataModelExt}", "relId")
        links = (self.package.relationship(page, id_) for page, _ in self.package.incoming.links_to(part))
        return [link for link in links if link and link.kind == "diagramDrawing"][:1]

    def _lines(self, element: Element, part: str, skip: Collection[str], above: str) -> Iterator[str]:
        name = local_name(xml.tag_of(element))
        if _TRACES.fullmatch(name) or (part.startswith("docProps/") and TRACES_IN_PROPERTIES.fullmatch(name)):
            return
        if element in self.unseen or (element.tag == W.numPr and not len(element)):
            return
        naming = next(filter(None, map(element.get, _NAMING)), None) if element.attrib else None
        if name == "ser":
            naming = xml.attribute(element, "{*}idx", "val")
        path = f"{above}{name}[{naming}]" if naming else above + name
        values = []
        for key, value in sorted(element.items()):
            if key.startswith(_LINKS):
                if link := self.package.relationship(part, value):
                    yield from self._linked(link, path)
            elif key == W.val and element.tag in NAMING_A_STYLE:
                values.append(self.style_name(value))
            elif key == W.val and element.tag == W.numId:
                values.append(self.labels.get(("list", value), value))
            elif _counts(name, key, value := _SPELLINGS.get(value, value)):
                values.append(value if local_name(key) == "val" else f"{local_name(key)}={value}")
        if text := own_text(element):
            values.append(f'"{text}"')
        if values or name not in MERE_HOLDERS:
            yield " ".join([path, *values])
        children = list(xml.children(element))
        if element.tag == W.sectPr:  # Programs list its headers and footers in any order.
            children.sort(
                key=lambda own: (str(own.tag), own.get(W.type, "")) if R.id in own.attrib else ("~", "")
            )
        for child in children:
            if child.tag not in skip:
                yield from self._lines(child, part, skip, path + "/")

    def _linked(self, link: Relationship, path: str) -> Iterator[str]:
        if link.external or not self.package.has(link.target) or link.target in self.names:
            yield f"{path} {self.link_stamp(link)}"
        else:
            yield from (f"{path}/{line}" for line in self.of_part(link.target))

    def _root(self, part: str) -> Element | None:
        try:
            return self.package.xml(part) if part.lower().endswith((".xml", ".vml")) else None
        except DocpatchError:
            return None  # Compared as bytes.

    def content_of(self, part: str) -> str:
        return "content {:08x}, {} bytes".format(*self._members[part])

    @cached_property
    def _members(self) -> dict[str, tuple[int, int]]:
        return {member.name: (member.crc, member.size) for member in self.package.archive.members}


def _chart_points(part: str, root: Element) -> Iterator[str]:
    """In place of the markup that stores them, which names no series or category."""
    from docpatch.charts import texts
    from docpatch.charts.chart import Chart

    if root.find(f"{C.chart}/{C.plotArea}") is not None:
        yield from (f"{POINT} {point}" for point in texts.points(Chart(part, root)))


def markup_of(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)


def ids_in(markup: bytes) -> list[str]:
    """The values of the attributes that may name a relationship."""
    return [id_.decode() for id_ in _IDS_USED.findall(markup)]


def differing(
    change: str,
    old: Node | None,
    new: Node | None,
    before: Facts,
    after: Facts,
    *,
    aspect: Aspect = "properties",
) -> Iterator[Difference]:
    """A change that shows the lines which only one side has, if the two differ."""
    if before != after:
        yield Difference(
            change, old, new, *contrast(before, after), lines=apart(before, after), aspect=aspect
        )


def apart(before: Facts, after: Facts) -> tuple[Facts, Facts]:
    """The lines that only one side has."""
    return tuple(Counter(before) - Counter(after)), tuple(Counter(after) - Counter(before))


def contrast(before: Facts, after: Facts) -> tuple[str, str]:
    gone, come = apart(before, after)
    if not gone and not come:
        return "", "in another order or place"
    return shown(gone), shown(come)


@lru_cache(maxsize=4096)
def _counts(element_name: str, key: str, value: str) -> bool:
    if key[0] == "{" and not key.startswith(_KNOWN_TO_OFFICE):
        return False  # Another program's note to itself.
    if key in _NAMING or key == W.id or (key.endswith("}space") and value == "preserve"):
        return False
    if element_name.endswith("Change") and local_name(key) in ("date", "dateUtc"):
        return False
    if key == W.val and value == "1" and element_name in _SWITCHES:
        return False
    if (key == "id" and element_name in _WITH_AN_ID_OF_THEIR_OWN) or (element_name, key) in _MERE_IDS:
        return False
    return not _TRACE_ATTRIBUTES.fullmatch(local_name(key))
