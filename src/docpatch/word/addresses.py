"""Word addresses: from a step to its nodes, and from a node to its path and digest."""

from collections.abc import Iterable

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol import addresses
from docpatch.protocol.addresses import nth
from docpatch.protocol.digests import digest
from docpatch.protocol.model import Node
from docpatch.word import anchors, node_lists
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import KINDS

_NAMED = {
    "cc": anchors.controls_named,
    "bm": anchors.bookmarks_named,
    "h": anchors.sections_named,
    "id": anchors.paragraphs_with_id,
}
_SERIES = {prefix: series for series, prefix in node_lists.PREFIXES.items()}
_EXAMPLES = (
    "p12, t2/r3/c1, cc:tag, cc4, bm:Name, h:Heading, id:1A2B3C4D, header1, footer1, fn1, en1, box1, "
    "comment1, rev1, img1, sec1 or chart1"
)


def lookup(model: WordModel, parent: Node | None, token: str) -> list[Node]:
    if parent is not None and parent.kind.startswith("chart"):
        from docpatch.charts import parts

        return parts.lookup(model, parent, token)
    scheme, colon, name = token.partition(":")
    if parent is None and colon and scheme in _NAMED:
        return _NAMED[scheme](model, name)
    if colon and scheme == "cc":
        return anchors.controls_named(model, name, parent)
    prefix, number = addresses.numbered(token) or ("", 0)
    scope = parent or model.body.node
    if prefix == "p" and scope.kind == "body":
        index = nth(range(len(model.body)), prefix, number)
        return [Node("paragraph", scope.part, model.body.paragraph(index))]
    if prefix == "p":
        return [nth(_paragraphs(scope), prefix, number)]
    if prefix == "t" and scope.kind in KINDS.values():
        story = model.story_of(scope.element)
        return [Node("table", scope.part, story.table(nth(range(story.table_count), prefix, number)))]
    if (prefix, scope.each[0].kind) == ("r", "row"):
        return [nth(scope.each, prefix, number)]
    if prefix == "r" and scope.kind == "table":
        return [Node("row", scope.part, nth(model.rows(scope.element), prefix, number))]
    if prefix == "c" and scope.kind == "row":
        from docpatch.word.table import addresses as table_addresses

        return [table_addresses.cell(scope, number)]
    if parent is not None and prefix == "cc":
        return [nth(anchors.controls_in(model, parent), prefix, number)]
    if parent is None and prefix in _SERIES:
        return [nth(model.counted(_SERIES[prefix]), prefix, number)]
    inside = {"table": "r1", "row": "c1", "control": "cc1, cc:tag or p1"}.get(scope.kind, "p1")
    raise addresses.unknown(token, _EXAMPLES if parent is None else inside)


def between(model: WordModel, first: Node, last: Node) -> Node:
    if first.kind == "paragraph":
        story = model.story_of(first.element)
        same = story is model.story_of(last.element)
        indexes = range(story.index(first.element), story.index(last.element) + 1) if same else range(0)
        return addresses.range_of([Node("paragraph", story.part, p) for p in story.paragraphs(indexes)])
    if first.kind == "cell":
        from docpatch.word.table import addresses as table_addresses

        return table_addresses.cell_range(model, first, last)
    return addresses.slice_between(list(peers(model, first)), first, last)


def path(model: WordModel, node: Node) -> str:
    element = node.element
    match node.kind:
        case "range":
            return f"{path(model, node.members[0])}..{path(model, node.members[-1])}"
        case "body":
            return "body"
        case "paragraph" | "table":
            story = model.story_of(element)
            own = (
                f"p{story.index(element) + 1}"
                if node.kind == "paragraph"
                else f"t{story.table_index(element) + 1}"
            )
            return own if story is model.body else f"{path(model, story.node)}/{own}"
        case "row" | "cell":
            from docpatch.word.table import addresses as table_addresses

            return table_addresses.path(model, node)
        case "bookmark":
            return f"bm:{element.get(W.name, '')}"
        case "heading":
            return _heading_path(model, node)
        case "control":
            tag = anchors.tag_of(element)
            if tag.strip() == tag != "" and len(model.controls_by_tag.get(tag, ())) == 1:
                return f"cc:{tag}"
    if node.kind not in (*node_lists.PREFIXES, "note"):
        from docpatch.charts import parts

        return parts.path(model, node)
    series = node_lists.series_of(node)
    return f"{node_lists.PREFIXES[series]}{model.position(model.counted(series), node)}"


def digest_of(model: WordModel, node: Node) -> str:
    """A container that holds one paragraph shares its digest, so a check read for one serves the other."""
    if node.kind == "paragraph":
        story = model.story_of(node.element)
        return story.digests[story.index(node.element)]
    text = model.text(node)
    if node.kind in node_lists.PREFIXES and (kind := model.kind(node.kind)):
        return digest(text, kind.identity(model, node))
    if node.kind == "bookmark":
        return digest(text, node.element.get(W.name))
    if node.kind == "control":
        holder = xml.ancestor(node.element, W.p)
        context = "" if holder is None or anchors.tag_of(node.element) else reader.text_of(holder)
        return digest(
            text, anchors.tag_of(node.element), reader.value(node.element, W.sdtPr, W.id) or context
        )
    first = node.members[0].element if node.members else next(node.element.iter(W.p), None)
    if first is None or first.tag != W.p:
        return digest(text, node.kind)
    own = digest_of(model, Node("paragraph", node.part, first))
    if node.kind == "cell" and text == reader.text_of(first):
        return own
    return digest(text, own, node.element.get(W.id, ""))


def peers(model: WordModel, node: Node) -> Iterable[Node]:
    part = node.part
    if node.kind == "paragraph":
        return (Node("paragraph", part, p) for p in model.story_of(node.element).paragraphs())
    if node.kind in ("table", "row", "cell"):
        from docpatch.word.table import addresses as table_addresses

        return table_addresses.peers(model, node)
    series = node_lists.series_of(node)
    return model.counted(series) if series in node_lists.PREFIXES else [node]


def _heading_path(model: WordModel, node: Node) -> str:
    """A heading's name serves only while no other heading has it."""
    name = " ".join(reader.text_of(node.element).split())
    if 0 < len(name) < 200 and len(model.headings_by_name.get(anchors.plain(name), ())) == 1:
        return f"h:{name}"
    return path(model, addresses.range_of(node.members))


def _paragraphs(scope: Node) -> list[Node]:
    if scope.each[0].kind == "paragraph":
        return list(scope.each)
    elements = reader.paragraphs_in(scope.element)
    return [Node("paragraph", scope.part, element) for element in elements]
