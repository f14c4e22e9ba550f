"""Content in another format (`w:altChunk`), which Word merges in on opening. It is kept, not edited."""

from contextlib import suppress

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import R, W
from docpatch.package.package import Package
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
from docpatch.word.model import WordModel


def nodes(model: WordModel) -> list[Node]:
    is_used = model.package.related(model.package.main, "aFChunk")
    return [
        Node("imported", model.body.part, own) for own in (model.body.find(W.altChunk) if is_used else ())
    ]


def identity(model: WordModel, node: Node) -> object:
    return node.element.get(R.id)


def text(model: WordModel, node: Node) -> str:
    if (part := model.package.target(node.part, node.element.get(R.id))) is None:
        return ""
    data, type_ = model.package.read(part), model.package.types.of(part) or ""
    if data.startswith(b"PK"):
        with suppress(DocpatchError):
            return "\n".join(type(model)(Package(data)).body.texts)
    if "rfc822" in type_ or "multipart" in type_:
        from email import message_from_bytes, policy

        body = message_from_bytes(data, policy=policy.default).get_body(("html", "plain"))
        with suppress(LookupError):  # A character set that Python does not know.
            return _html_text(body.get_content().encode()) if body else ""
    if "html" in type_:
        return _html_text(data)
    return data.decode("utf-8-sig", "replace") if type_ == "text/plain" else ""


def _html_text(data: bytes) -> str:
    root = etree.HTML(data, etree.HTMLParser(encoding="utf-8"))
    found = [] if root is None else root.xpath("//body//text()[not(parent::script or parent::style)]")
    return " ".join(" ".join(found).split())


KIND = NodeKind(nodes, text, identity)
