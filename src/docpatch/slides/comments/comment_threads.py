"""A slide's comments, of the old kind and the modern one. Each reply is counted after what it answers."""

from docpatch.package import xml
from docpatch.package.namespaces import A, Namespace, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.comments.comment_text import ModernParagraph, PlainText
from docpatch.slides.model import SlidesModel
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Span, joined

AC, P15, P188 = map(Namespace, ["ac", "p15", "p188"])
INSIDE = (P.text, P188.txBody, P188.replyLst)
"""What holds a comment's text and its replies."""
IDS = ("id", "authorId", "idx")
"""The attributes by which a file tells its comments and their authors apart."""


def nodes(model: SlidesModel, slide: Node) -> list[Node]:
    return [
        Node("comment", part, comment, detail=slide.part)
        for part in model.package.related(slide.part, "comments")
        for members in threads(model.package.xml(part)).values()
        for comment in members
    ]


def threads(root: Element) -> dict[Element, list[Element]]:
    """Each first comment of a part, with itself and its replies."""
    found = {comment: [comment, *comment.iter(P188.reply)] for comment in root.iterchildren(P188.cm, P.cm)}
    firsts = {_key(comment): comment for comment in root.iterchildren(P.cm)}
    for comment in root.iterchildren(P.cm):
        link = comment.find(f".//{P15.parentCm}")
        first = None if link is None else firsts.get(_key(link))
        if first is not None and first is not comment and first in found:
            firsts[_key(comment)] = first
            found[first] += found.pop(comment)
    return found


def thread(comment: Element) -> list[Element]:
    if (first := comment if comment.tag == P188.cm else xml.ancestor(comment, P188.cm)) is not None:
        return [first, *first.iter(P188.reply)]
    return next(
        members for members in threads(comment.getroottree().getroot()).values() if comment in members
    )


def is_modern(comment: Element) -> bool:
    return comment.tag != P.cm


def is_resolved(comment: Element) -> bool:
    first = xml.ancestor(comment, P188.cm) if comment.tag == P188.reply else comment
    return first is not None and first.get("status") in ("resolved", "closed")


def author(model: SlidesModel, node: Node) -> str:
    entry = author_entry(model, node)
    return "" if entry is None else entry.get("name", "")


def author_entry(model: SlidesModel, node: Node) -> Element | None:
    kind = "authors" if is_modern(node.element) else "commentAuthors"
    package, id_ = model.package, node.element.get("authorId")
    listed = (
        entry for part in package.related(package.main, kind) for entry in xml.children(package.xml(part))
    )
    return next((entry for entry in listed if entry.get("id") == id_), None)


def text(model: SlidesModel, node: Node) -> str:
    return joined(spans(model, node))


def spans(model: SlidesModel, node: Node) -> list[Span]:
    plain = [PlainText(model, node, element) for element in node.element.findall(P.text)]
    modern = [ModernParagraph(model, node.part, p) for p in node.element.findall(f"{P188.txBody}/{A.p}")]
    return list(map(Span.whole, (*plain, *modern)))


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(str(node.detail)), node.element.get("id"), _key(node.element)


def _key(element: Element) -> tuple[str | None, str | None]:
    return element.get("authorId"), element.get("idx")


KIND = NodeKind(nodes, text, identity, spans)
