"""Charts on slides."""

from docpatch.package import xml
from docpatch.package.namespaces import A, C, R
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel


def text(model: SlidesModel, node: Node) -> str:
    part = model.package.target(node.part, xml.attribute(node.element, f".//{C.chart}", R.id))
    return "\n".join(leaf.text or "" for leaf in model.package.xml(part).iter(A.t, C.v)) if part else ""
