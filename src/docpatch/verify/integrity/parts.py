"""Chooses the rules for one part, importing only those that it needs."""

from collections.abc import Iterator, Sequence

from docpatch.package import relationships
from docpatch.package.namespaces import REL, URIS, A, C, W
from docpatch.package.package import Package
from docpatch.package.xml import Element, tag_of
from docpatch.protocol.footprint import Route, elements_at
from docpatch.verify.integrity import attributes, children, drawing
from docpatch.verify.integrity.fault import Fault, Finding, in_part, repeated

# Pictures and imported web pages may declare a document type, and are none of Office's markup.
_FOREIGN = ("image/svg+xml", "application/xhtml+xml")
# Faults of these rules can come from elsewhere only with a whole table or text box.
_CARRIERS = {
    **dict.fromkeys(["table-grid", "table-merge", "table-id"], (W.tbl, A.tbl)),
    "text-box-copies": (W.txbxContent,),
}


def may_be_copied(fault: Fault, before: Element, after: Element) -> bool:
    """Whether an edit that turned one tree into the other can have brought the fault along."""
    tags = _CARRIERS.get(fault.rule)
    return tags is None or len(list(after.iter(*tags))) > len(list(before.iter(*tags)))


def faults(package: Package, part: str, shapes: Sequence[Route] = ()) -> Iterator[Fault]:
    """With `shapes`, the rules that one shape breaks by itself are run only on those."""
    return in_part(part, _findings(package, part, shapes))


def of_tree(package: Package, part: str, root: Element, shapes: Sequence[Route] = ()) -> Iterator[Finding]:
    """The findings in a part's tree, which for a Word body may hold only some of its blocks."""
    yield from attributes.findings(package, part, root)
    for element in elements_at(root, shapes) or [root]:
        yield from attributes.measures(element)
        yield from children.findings(element)
        yield from drawing.findings(element)
    if URIS["w"] in tag_of(root):
        from docpatch.verify.integrity import word_blocks

        yield from word_blocks.findings(root)
    elif URIS["p"] in tag_of(root):
        from docpatch.verify.integrity import deck, slide

        yield from slide.findings(root)
        yield from deck.findings(package, part, root)
    elif root.tag == C.chartSpace:
        from docpatch.verify.integrity import chart

        yield from chart.findings(root)


def _findings(package: Package, part: str, shapes: Sequence[Route]) -> Iterator[Finding]:
    content_type = package.types.of(part) or ""
    if relationships.source_of(part) is not None:
        for id_ in repeated(entry.get("Id") for entry in package.xml(part).iter(REL.Relationship)):
            yield "repeated-id", f"Relationship id {id_} is repeated."
    elif content_type.endswith("xml") and content_type not in _FOREIGN:
        yield from of_tree(package, part, package.xml(part), shapes)
