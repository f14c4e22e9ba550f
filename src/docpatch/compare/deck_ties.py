"""Says which differences between two decks cannot stand apart."""

import re
from collections.abc import Hashable, Iterator

from docpatch.compare.difference import Difference
from docpatch.compare.facts import Side
from docpatch.package import relationships
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.objects import shapes

PAGES = ("slide", "layout", "master")
_MERGES = re.compile(r"gridSpan|rowSpan|[hv]Merge|gridCol")
_SIZE = re.compile(r"width|height")


def tied(old: Side, new: Side, found: list[Difference]) -> list[Difference]:
    reshaped = {_table(each) for each in found if _changes_columns(each)}
    regrouped = {new.names.get(each.new.part) for each in found if each.change == "group" and each.new}
    lone = {node.element for each in found if each.aspect == "whole" and (node := each.new or each.old)}
    result = []
    for each in found:
        side, node = (new, each.new) if each.new else (old, each.old)
        if node is None:
            result.append(each._replace(needs=frozenset(("page", name) for name in _pages_named(each))))
            continue
        ties, needs = _links(side, node, each)
        page, shape = side.names.get(node.part, ""), shapes.holder(node.element)
        if each.aspect == "animation":
            for owner in (each.old, each.new):
                needs |= _targets(owner, page) if owner else set()
        if node.kind == "shape" and shapes.placeholder(node.element) is not None and each.aspect != "place":
            needs.add((node.element.getroottree().getroot(), "layout"))  # It was fitted to a new layout.
        if shape is not None:
            ties |= _of_shape(each, node, shape, page, page in regrouped)
            if _table(each) in reshaped and (node.kind != "paragraph" or each.aspect == "whole"):
                ties.add(_table(each))
        is_member = each.aspect == "whole" and not lone.isdisjoint(node.element.iterancestors(P.grpSp))
        result.append(each._replace(needs=frozenset(needs), is_upkeep=is_member).tied(*ties))
    return result


def of_diagram(frame: Node, found: list[Difference]) -> Iterator[Difference]:
    """SmartArt is carried whole, since its stored picture is drawn for its text and for the size of its frame."""
    for each in found:
        is_resized = each.aspect == "geometry" and _SIZE.search(each.before + each.after)
        if each.kind == "paragraph":
            yield each._replace(aspect="").tied(frame.element)
        else:
            yield each.tied(frame.element) if is_resized or each.change == "smartart" else each


def _links(side: Side, node: Node, each: Difference) -> tuple[set[Hashable], set[Hashable]]:
    """A page that only one version has goes with what leads to it."""
    package = side.package
    if each.aspect == "whole" and node.kind in PAGES:
        links = [link.target for link in package.relationships(node.part) if link.kind != "slide"]
        return {("page", side.names.get(node.part))}, {("page", side.names.get(part)) for part in links}
    named = _pages_named(each)
    if each.aspect == "whole" and node.kind != "notes":
        used = (own.get(name) for own, name in relationships.ids_in(node.element))
        named.update(side.names.get(package.target(node.part, id_) or "", "") for id_ in used)
    ends = node.element.iter(A.stCxn, A.endCxn) if node.kind == "shape" else ()
    page = side.names.get(node.part, "")
    needs: set[Hashable] = {(page, "shape", end.get("id")) for end in ends}
    needs |= {(page, "shape", id_) for id_ in re.findall(r"Cxn\S* id=(\d+)", each.before)}
    return set(), needs | {("page", name) for name in named}


def _pages_named(each: Difference) -> set[str]:
    is_linking = not each.is_text and each.change != "section"
    return set(re.findall(r"old \w+|\b(?:s|layout)\d+\b", f"{each.before} {each.after}" * is_linking))


def _targets(page: Node, name: str) -> set[Hashable]:
    """The shapes and paragraphs that a page's animations name."""
    ids = {own.get("spid") for own in page.element.iter(P.spTgt)}
    by_paragraph = {own.get("spid") for own in page.element.iter(P.spTgt) if len(own)}
    return {(name, "shape", id_) for id_ in ids} | {(name, "paragraphs", id_) for id_ in by_paragraph}


def _of_shape(each: Difference, node: Node, shape: Element, page: str, is_regrouped: bool) -> set[Hashable]:
    ties: set[Hashable] = set()
    id_, is_placed = shapes.id_of(shape), each.aspect in ("whole", "place")
    if shapes.slot(shape) is not shape:
        ties.add((page, "forms", id_))
    if node.kind == "shape" and each.aspect == "whole":
        ties.add((page, "shape", id_))
    root = shape.getroottree().getroot()
    if (
        node.kind == "paragraph"
        and is_placed
        and any(own.get("spid") == id_ and len(own) for own in root.iter(P.spTgt))
    ):
        ties.add((page, "paragraphs", id_))
    if node.kind == "shape" and (is_placed or each.aspect == "geometry"):
        groups = [own for own in (shape, *shape.iterancestors(P.grpSp)) if own.tag == P.grpSp]
        if groups or each.change == "group" or (is_regrouped and each.change == "order"):
            ties.add((page, "groups", None if is_regrouped else shapes.id_of(groups[-1])))
    return ties


def _table(each: Difference) -> Hashable:
    """The same for every difference within one table."""
    node = each.new or each.old
    shape = None if node is None else shapes.holder(node.element)
    return None if node is None or shape is None else (node.part, shapes.id_of(shape))


def _changes_columns(each: Difference) -> bool:
    node = each.new or each.old
    if node is None or node.kind not in ("shape", "row", "cell"):
        return False
    return node.kind == "cell" if each.is_text else bool(_MERGES.search(each.before + each.after))
