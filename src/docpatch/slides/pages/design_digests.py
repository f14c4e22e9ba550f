"""Digests that are equal for markup that looks the same, whichever deck holds it."""

import hashlib

from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element

# Ids, a master's list of layouts and the stored values of fields differ between copies of one design.
_PASSED_OVER = (P.sldLayoutIdLst, "{*}creationId", A.fld)


def of_markup(root: Element) -> list[object]:
    return [(node.tag, sorted(node.items()), (node.text or "").strip(), len(node)) for node in root.iter("*")]


def of_page(package: Package, part: str, root: Element) -> str:
    """Of a master, layout or theme, given as `root`, and of the pictures that it shows."""
    plain = xml.clone(root)
    plain.attrib.pop("preserve", None)
    for node in list(plain.iter(*_PASSED_OVER)):
        node.clear()
    for node in plain.iter("*"):
        for name in [name for name in node.attrib if name.startswith(R(""))]:
            node.set(name, _of_target(package, part, node.get(name)))
    return hashlib.sha256(repr(of_markup(plain)).encode()).hexdigest()


def _of_target(package: Package, part: str, id_: str | None) -> str:
    if target := package.target(part, id_):
        return hashlib.sha256(package.read(target)).hexdigest()
    link = package.relationship(part, id_)
    return link.target if link and link.external else "NULL"
