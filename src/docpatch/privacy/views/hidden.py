"""Everything that a recipient could find and a reader does not see."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from docpatch.package import relationships, xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.vocabulary import masked
from docpatch.privacy import locations, passages, remains, survey
from docpatch.privacy.finding import Finding
from docpatch.privacy.passages import DELETED, Passage
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Model, Node
from docpatch.slides.model import SlidesModel

_PLACES = ("alt text", "tip", "link address", "field code", "name", "bookmark", "control")
_LONGEST = 200
_ROUTINE_CODE = re.compile(r"(?:PAGE|NUMPAGES|PAGEREF|TOC|SEQ|FORM[A-Z]+)\b|HYPERLINK \\l ._Toc")


def view(model: Model, targets: list[Node]) -> Listing:
    found = [*survey.everything(model.package, model), *_of_passages(model.package)]
    if isinstance(model, SlidesModel):
        from docpatch.privacy import masked_text

        found += masked_text.findings(model)
    if targets:
        inside = {node.element for target in targets for node in target.each}
        found = [
            own
            for own in found
            if own.element is not None and not inside.isdisjoint((own.element, *own.element.iterancestors()))
        ]
    counts = dict(Counter(own.kind for own in found))
    rows = (partial(_row, model, own) for own in found)
    return Listing(["at", "kind", "text"], rows, ["whole_text"], {"counts": counts})


def _row(model: Model, found: Finding) -> Row:
    at = locations.locate(model, found.part, found.element)
    return {"at": at, "kind": found.kind, "text": excerpt(found.text, _LONGEST), "whole_text": found.text}


def _of_passages(package: Package) -> Iterator[Finding]:
    """Deleted text, and the codes, addresses, descriptions and names that belong to what is shown."""
    seen = set()
    for part in package.reachable():
        root, place = passages.tree(package, part), passages.place_of(package, part)
        is_design = place in ("layout", "master", "print master", "building block") or "theme" in part
        links = relationships.part_of(part)
        stored = [
            *(() if root is None else passages.of(package, part, [root])),
            *(passages.of_links(package, links) if package.has(links) else ()),
        ]
        if re.search(r"[^\W\d_]{4}", masked(part, "part")):
            yield Finding("part name", part, part.rpartition("/")[2])
        for own in stored:
            element, kind, text = own.slots[0].element, own.place, own.text.strip()
            if own.syntax == "prose" and (
                deleted := [s for s in own.slots if s.marks & DELETED and not s.is_fixed]
            ):
                element, kind, text = (
                    deleted[0].element,
                    "deleted text",
                    "".join(slot.text for slot in deleted),
                )
            elif not _is_telling(own, is_design=is_design) or (kind, text) in seen:
                continue
            if text and not xml.in_fallback(element):
                seen.add((kind, text))
                yield Finding(kind, part, text, element)


def _is_telling(passage: Passage, *, is_design: bool) -> bool:
    element = passage.slots[0].element
    if element.tag == W.name and (style := element.getparent()) is not None and style.tag == W.style:
        return xml.flag(style.get(W.customStyle)) and not passage.text.endswith(" Char")
    if element.tag == W.attr:  # Of a smart tag.
        return passage.place == "variable"
    if passage.place not in _PLACES or passage.syntax == "path" or remains.is_default_name(passage):
        return False
    return not (is_design and passage.place in ("name", "control")) and not _ROUTINE_CODE.match(
        passage.text.strip()
    )
