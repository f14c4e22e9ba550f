"""Rules for attributes in any part: prefixes, relationship ids and measures."""

import re
from collections.abc import Iterator

from lxml import etree

from docpatch.package.namespaces import MC, URIS, WP, local_name, qualified
from docpatch.package.package import Package
from docpatch.package.xml import Element, in_fallback, tag_of
from docpatch.verify.integrity.fault import Finding, repeated, shown

_RELATIONSHIP_IDS = etree.XPath("//@r:* | //@o:relid", namespaces={p: URIS[p] for p in ("r", "o")})
_KINDS = {
    "a:blip": "image",
    "asvg:svgBlip": "image",
    "c:chart": "chart",
    "c:externalData": "package oleObject",
    "cx:chart": "chartEx",
    "dgm:relIds": "diagramData diagramLayout diagramQuickStyle diagramColors",
    "p:notesMasterId": "notesMaster",
    "p:sld": "slide",
    "p:sldId": "slide",
    "p:sldLayoutId": "slideLayout",
    "p:sldMasterId": "slideMaster",
    "w:footerReference": "footer",
    "w:headerReference": "header",
    "w:hyperlink": "hyperlink",
}
_MEASURED = [
    qualified(f"{prefix}:{name}")
    for prefix, names in {
        "a": "off ext chOff chExt xfrm pPr rPr endParaRPr defRPr bodyPr normAutofit spcPts spcPct ln gridCol "
        "tr tcPr srcRect alpha lumMod lumOff gs lin outerShdw tab",
        "p": "sldSz xfrm",
        "w": "ind spacing sz szCs position kern pgMar pgSz cols col tab tblW tcW tblInd gridCol trHeight top "
        "left start bottom right end insideH insideV",
        "wp": "extent effectExtent inline anchor",
    }.items()
    for name in names.split()
]
_FRACTION = re.compile(r"-?\d*\.\d+(?:[eE][-+]?\d+)?")  # With a unit, as in "10.5pt", a fraction is legal.


def findings(package: Package, part: str, root: Element) -> Iterator[Finding]:
    yield from _prefixes(root)
    yield from _relationship_ids(package, part, root)


def _prefixes(root: Element) -> Iterator[Finding]:
    uses = [(root, MC.Ignorable), *((choice, "Requires") for choice in root.iter(MC.Choice))]
    for element, name in uses:
        for prefix in sorted(set(element.get(name, "").split()) - element.nsmap.keys()):
            yield "undeclared-prefix", f"{shown(name)} names the prefix {prefix}, which is not declared."


def _relationship_ids(package: Package, part: str, root: Element) -> Iterator[Finding]:
    charts = []
    for id_ in filter(None, _RELATIONSHIP_IDS(root)):
        element, link = id_.getparent(), package.relationship(part, id_)
        name = shown(element.tag)
        if link is None:
            yield "missing-relationship", f"{name} names {id_}, which is not a relationship of the part."
        elif link.kind not in _KINDS.get(name, link.kind).split():
            yield "relationship-type", f"{name} names a relationship of the kind {link.kind}: {id_}."
        elif local_name(element.tag) == "chart" and not in_fallback(element):
            charts.append(link.target)
    for chart in repeated(charts):
        yield "shared-part", f"Several frames show one chart part: {chart}."


def measures(root: Element) -> Iterator[Finding]:
    for element in root.iter(*_MEASURED):
        for name, value in element.items():
            if "." in value and _FRACTION.fullmatch(value):
                where = f"{shown(name)} of {shown(tag_of(element))}"
                yield "fractional-measure", f"The measure {value} is not a whole number: {where}."
    for offset in root.iter(WP.posOffset):
        if _FRACTION.fullmatch(offset.text or ""):
            yield "fractional-measure", f"The measure {offset.text} is not a whole number: wp:posOffset."
