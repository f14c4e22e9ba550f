"""Rules within a slide, layout, master or notes page: shape ids and whatever names them."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P
from docpatch.package.xml import Element
from docpatch.verify.integrity.fault import Finding, parse_int, repeated


def findings(root: Element) -> Iterator[Finding]:
    names = list(root.iter(P.cNvPr))
    # A fallback, and the picture of an embedded object, stand for a shape that is counted already.
    seconds = {name for holder in root.iter(MC.Fallback, P.oleObj) for name in holder.iter(P.cNvPr)}
    for id_ in repeated(name.get("id") for name in names if name not in seconds):
        yield "repeated-id", f"Shape id {id_} is repeated."
    if next(root.iter(A.stCxn, A.endCxn, P.timing), None) is None:
        return
    paragraphs: dict[str | None, int] = {}
    for name in names:
        shape = xml.parent_of(name).getparent()
        count = 0 if shape is None else len(shape.findall(f"{P.txBody}/{A.p}"))
        paragraphs[name.get("id")] = max(count, paragraphs.get(name.get("id"), 0))
    for end in root.iter(A.stCxn, A.endCxn):
        if end.get("id") not in paragraphs:
            yield "missing-shape", f"A connector is attached to shape {end.get('id')}, which is missing."
    for timing in root.iter(P.timing):
        yield from _targets(timing, paragraphs)
        yield from _nodes(timing)


def _targets(timing: Element, paragraphs: dict[str | None, int]) -> Iterator[Finding]:
    for target in timing.iter(P.spTgt, P.inkTgt, P.bldP, P.bldDgm, P.bldGraphic, P.bldOleChart):
        id_ = target.get("spid", "")
        if id_ not in paragraphs:
            if id_.isdigit():  # Any other id names a shape of a legacy drawing part.
                yield "missing-shape", f"An animation names shape {id_}, which is missing."
        elif any(parse_int(span.get("end"), 0) >= paragraphs[id_] for span in target.iter(P.pRg)):
            yield "paragraph-build", f"An animation names a paragraph past the last of shape {id_}."


def _nodes(timing: Element) -> Iterator[Finding]:
    # Edits number the nodes afresh, so the ids are only detail.
    ids = [node.get("id") for node in timing.iter(P.cTn)]
    for id_ in repeated(ids):
        yield "repeated-id", f"A timing node id is repeated: {id_}."
    for id_ in sorted({node.get("val", "") for node in timing.iter(P.tn)}.difference(ids)):
        yield "timing-reference", f"An animation waits for a missing timing node: {id_}."
    for nodes in timing.iter(P.childTnLst, P.tnLst, P.bldLst):
        if not len(nodes):
            yield "timing-reference", "A list of timing nodes or builds is empty."
