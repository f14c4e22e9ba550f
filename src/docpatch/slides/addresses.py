"""Slide addresses: from a step to its nodes, and from a node to its path and digest."""

from collections.abc import Iterable

from lxml import etree

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.protocol import addresses
from docpatch.protocol.addresses import nth
from docpatch.protocol.digests import Digests, digest
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes

PAGES = {
    "slide": "s",
    "layout": "layout",
    "master": "master",
    "theme": "theme",
    "notesmaster": "notesmaster",
    "handoutmaster": "handoutmaster",
}
ATTACHMENTS = ("animation", "comment")
"""Kinds that are counted within a slide. Their nodes carry the slide's part in `detail`."""

_PREFIXES = {
    "paragraph": "p",
    "run": "run",
    "row": "r",
    "cell": "c",
    "animation": "anim",
    "comment": "comment",
}
_PARAGRAPHS_BEFORE = etree.ETXPath(f"count(preceding-sibling::{A.p})")
_EXAMPLES = {
    "document": "s3, layout2, master1 or theme1",
    "slide": "sh7, title, body, name:Logo, notes, anim1 or comment1",
    "shape": "p2, or r2/c1 in a table",
}


def lookup(model: SlidesModel, parent: Node | None, token: str) -> list[Node]:
    prefix, number = addresses.numbered(token) or ("", 0)
    if parent is None:
        kind = next((kind for kind, own in PAGES.items() if own == prefix), None)
        if kind is None:
            raise addresses.unknown(token, _EXAMPLES["document"])
        return [model.page(nth(model.parts(kind), prefix, number))]
    if prefix == (PAGES | _PREFIXES).get(parent.each[0].kind):  # One of the things that an operation made.
        return [nth(parent.each, prefix, number)]
    if parent.kind.startswith("chart") or (parent.kind == "shape" and shapes.kind(parent.element) == "chart"):
        from docpatch.charts import parts

        return parts.lookup(model, parent, token)
    if found := _counted(model, parent, prefix):
        return [nth(found[0], prefix, number)]
    if token == "notes" and parent.kind == "slide":
        return [model.notes(parent)]
    if parent.kind in (*PAGES.keys() - {"theme"}, "notes", "shape") and (
        named := _shapes(model, parent, token)
    ):
        return named
    raise addresses.unknown(
        token, _EXAMPLES.get(parent.kind, _EXAMPLES["slide"] if parent.kind in PAGES else "p1")
    )


def between(model: SlidesModel, first: Node, last: Node) -> Node:
    if first.kind == "slide":
        parts = model.parts("slide")
        return addresses.range_of(
            [model.page(p) for p in parts[parts.index(first.part) : parts.index(last.part) + 1]]
        )
    if first.kind != "cell":
        found = addresses.slice_between(_siblings(model, first), first, last)
        return addresses.range_of(outermost(list(found.members))) if first.kind == "shape" else found
    rows = xml.parent_of(xml.parent_of(first.element)).findall(A.tr)
    if last.element.getparent() not in rows:
        return addresses.range_of([])
    (top, left), (bottom, right) = cell_place(first), cell_place(last)
    cells = [cell for row in rows[top : bottom + 1] for cell in row.findall(A.tc)[left : right + 1]]
    return addresses.range_of([Node("cell", first.part, c) for c in cells])._replace(
        detail=(top, left, bottom, right)
    )


def outermost(nodes: list[Node]) -> list[Node]:
    """Without the members of groups that are listed themselves."""
    elements = {node.element for node in nodes}
    return [node for node in nodes if elements.isdisjoint(node.element.iterancestors(P.grpSp))]


def cell_place(cell: Node) -> tuple[int, int]:
    """Row and column, from 0."""
    row = xml.parent_of(cell.element)
    return sum(1 for _ in row.itersiblings(A.tr, preceding=True)), row.findall(A.tc).index(cell.element)


def path(model: SlidesModel, node: Node) -> str:
    kind = node.kind
    if kind == "range":
        return f"{path(model, node.members[0])}..{path(model, node.members[-1])}"
    if kind in PAGES:
        return f"{PAGES[kind]}{model.number(node.part)}"
    if kind.startswith("chart"):
        from docpatch.charts import parts

        return parts.path(model, node)
    above = path(model, parent := parent_of(model, node))
    if kind == "notes":
        return f"{above}/notes"
    if kind == "shape":
        return f"{above}/sh{shapes.id_of(node.element)}"
    if kind in (*ATTACHMENTS, "row"):
        return f"{above}/{_PREFIXES[kind]}{model.position(parent, node)}"
    if kind == "paragraph" and parent.kind != "notes" and parent.element.tag != P.graphicFrame:
        return f"{above}/p{int(_PARAGRAPHS_BEFORE(node.element)) + 1}"  # Listing them would be quadratic.
    return f"{above}/{_PREFIXES[kind]}{_siblings(model, node).index(node) + 1}"


def parent_of(model: SlidesModel, node: Node) -> Node:
    """The node whose address the node's own extends."""
    element = node.element
    if node.kind in ATTACHMENTS or node.kind == "notes":
        return model.page(str(node.detail))
    if node.kind == "shape":
        return model.page(node.part)
    if node.kind in ("run", "cell"):
        return Node("paragraph" if node.kind == "run" else "row", node.part, xml.parent_of(element))
    if node.kind == "paragraph" and (cell := xml.ancestor(element, A.tc)) is not None:
        return Node("cell", node.part, cell)
    if (shape := shapes.holder(element)) is None:
        return model.frame_of(node.part)
    page = model.page(node.part)
    return page if page.kind == "notes" and shapes.role(shape) == "body" else Node("shape", node.part, shape)


def digest_of(model: SlidesModel, node: Node) -> str:
    kind = node.kind
    if kind in PAGES:
        return digest(model.identity(node.part))
    text = model.text(node)
    if kind == "range":
        return digest(text)
    if reader := model.kind(kind):
        return digest(text, reader.identity(model, node))
    if kind in ("notes", "shape"):
        return digest(text, _identity(model, node))
    return model.digests(node, lambda: _digests_among(model, node))[node.element]


def peers(model: SlidesModel, node: Node) -> Iterable[Node]:
    if node.kind in PAGES:
        return map(model.page, model.parts(node.kind))
    if node.kind.startswith("chart"):
        return [node]
    parents = peers(model, parent_of(model, node))
    if node.kind == "notes":
        return map(model.notes, parents)
    if node.kind == "shape":
        return (shape for page in parents for shape in model.shapes(page))
    return (
        peer
        for parent in parents
        for found in _counted(model, parent, _PREFIXES[node.kind])
        for peer in found
    )


def _identity(model: SlidesModel, node: Node) -> tuple[object, ...]:
    """The ids of the slide and the shape that a node lies in. Generated decks repeat shape ids."""
    while node.kind not in ("shape", "notes"):
        node = parent_of(model, node)
    page = parent_of(model, node)
    slide = model.identity(str(page.detail) if page.kind == "notes" else page.part)
    if node.kind == "notes":
        return slide, "notes"
    id_ = shapes.id_of(node.element)
    return slide, page.kind, id_, model.shapes_by_id(page)[id_].index(node)


def _digests_among(model: SlidesModel, node: Node) -> dict[xml.Element, str]:
    """The digests of a node and its siblings; for a cell, of the whole table's cells."""
    nodes = _siblings(model, node)
    if node.kind == "cell":
        table = xml.parent_of(xml.parent_of(node.element))
        nodes = [Node("cell", node.part, cell) for cell in table.iterfind(f"{A.tr}/{A.tc}")]
    above = parent_of(model, node)
    context = digest_of(model, above) if above.kind in ("cell", "paragraph") else _identity(model, node)
    digests = Digests([model.text(each) for each in nodes])
    return {each.element: digest(digests[index], context) for index, each in enumerate(nodes)}


def _siblings(model: SlidesModel, node: Node) -> list[Node]:
    parent = parent_of(model, node) if node.kind not in PAGES else None
    if parent is None or node.kind in ("shape", "notes"):
        return list(peers(model, node)) if parent is None else model.shapes(parent)
    return _counted(model, parent, _PREFIXES[node.kind])[0]


def _counted(model: SlidesModel, parent: Node, prefix: str) -> list[list[Node]]:
    """The nodes that a prefix counts under `parent`, as the one item of a list; no item if it counts none."""
    part, element = parent.part, parent.element
    if prefix == "p" and parent.kind in ("shape", "cell", "notes"):
        return [[paragraph.node for paragraph in model.paragraphs(parent)]]
    if prefix == "run" and parent.kind == "paragraph":
        return [[Node("run", part, run) for run in element.iterchildren(A.r, A.fld)]]
    if prefix == "r" and parent.kind == "shape" and shapes.table(element) is not None:
        return [model.counted(parent, "row")]
    if prefix == "c" and parent.kind == "row":
        return [[Node("cell", part, cell) for cell in element.iterchildren(A.tc)]]
    kinds = [kind for kind in ATTACHMENTS if _PREFIXES[kind] == prefix and parent.kind in PAGES]
    return [model.counted(parent, kind) for kind in kinds]


def _shapes(model: SlidesModel, parent: Node, token: str) -> list[Node]:
    prefix, number = addresses.numbered(token) or ("", 0)
    if prefix == "sh" and (numbered := model.shapes_by_id(parent).get(str(number))):
        return numbered
    every = model.shapes(parent)
    names = [shapes.properties(node.element).get("name", "") for node in every]
    if prefix == "sh":
        found = []
    elif token.startswith("name:"):
        found = [node for node, name in zip(every, names, strict=True) if name.strip() == token[5:].strip()]
    elif token in shapes.ROLES:
        found = [node for node in every if shapes.role(node.element) == token]
        found = found or [node for node in every if shapes.kind(node.element) == token]
    else:
        return []
    if found:
        return found
    hint = nearest(token[5:], names) if token.startswith("name:") else ""
    listed = [[model.address(node), name] for node, name in zip(every[:30], names, strict=False)]
    raise DocpatchError(
        "TARGET_NOT_FOUND", f"{path(model, parent)} has no shape {token}.{hint}", shapes=listed
    )
