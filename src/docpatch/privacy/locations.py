"""Says where a stored string lies: by an address where one leads to it, else by its part."""

from contextlib import suppress

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node

_KINDS = {W.p: "paragraph", W.tbl: "table", P.sld: "slide", P.sldLayout: "layout", P.sldMaster: "master"}
_KINDS |= {W.comment: "comment"} | dict.fromkeys((P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp), "shape")


def locate(model: Model, part: str, element: Element | None) -> Node | str:
    if element is None or not model.package.has(part):
        return part
    if id_ := element.get("Id") if element.get("Target") else None:  # A link lies where it is used.
        users = model.package.xml(part).xpath("//*[@*[.=$id]]", id=id_)
        return locate(model, part, users[0] if users else None)
    for holder in (element, *element.iterancestors()):
        if (kind := _KINDS.get(xml.tag_of(holder))) and not xml.in_fallback(holder):
            with suppress(DocpatchError, LookupError, ValueError, StopIteration):
                model.address(node := Node(kind, part, holder))
                return node
    return part


def path(model: Model, part: str, element: Element | None) -> str:
    found = locate(model, part, element)
    return found if isinstance(found, str) else model.path(found)
