"""Finds the shapes of a slide, layout or master, and says what they are."""

from collections.abc import Iterator
from itertools import count

from docpatch.package import xml
from docpatch.package.lookup import Key
from docpatch.package.namespaces import MC, P14, A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element

TAGS = (P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp, P.contentPart)

GROUP = '<p:grpSp><p:nvGrpSpPr><p:cNvPr id="0" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:grpSp>'
"""The markup of an empty group."""
_KINDS = {P.pic: "picture", P.cxnSp: "connector", P.grpSp: "group", P.contentPart: "ink"}
_MEDIA = {A.videoFile: "video", A.audioFile: "audio", A.wavAudioFile: "audio"}
_GRAPHICS = {"table": "table", "chart": "chart", "diagram": "smartart", "ole": "ole", "chartex": "chartex"}
_ROLES = {
    "title": "title", "ctrTitle": "title", "subTitle": "subtitle", "body": "body", "obj": "body",
    "dt": "date", "ftr": "footer", "hdr": "header", "sldNum": "number",
    "pic": "picture", "chart": "chart", "tbl": "table",
}  # fmt: skip
KEPT = ("smartart", "ole", "chartex", "ink", "model3d")
"""Kinds that are moved, copied and deleted whole, and never edited."""
DESIGNS = (P.sldMaster, P.sldLayout, P.notesMaster, P.handoutMaster)
"""The pages whose placeholders are only prompts."""
ROLES = tuple(dict.fromkeys(_ROLES.values()))


def tree(root: Element) -> Element | None:
    return root.find(f"{P.cSld}/{P.spTree}")


def walk(container: Element | None) -> Iterator[Element]:
    """Every shape under a part's root, its shape tree or a group, back to front; a group before its members."""
    if container is not None and container.tag not in (P.spTree, P.grpSp):
        container = tree(container)
    for shape in members(container):
        yield shape
        if shape.tag == P.grpSp:
            yield from walk(shape)


def from_front(container: Element | None) -> Iterator[Element]:
    """The shapes of a tree or group that are no groups, at any depth, front to back."""
    for shape in members(container, reverse=True):
        yield from from_front(shape) if shape.tag == P.grpSp else [shape]


def members(container: Element | None, *, reverse: bool = False) -> Iterator[Element]:
    """The shapes directly in a tree or group. Of one stored in two forms, the first."""
    if container is None:
        return
    for child in container.iterchildren(*TAGS, MC.AlternateContent, reversed=reverse):
        if child.tag == MC.AlternateContent:
            forms = (list(form.iterchildren(*TAGS, reversed=reverse)) for form in xml.children(child))
            yield from next(filter(None, forms), [])
        else:
            yield child


def slot(shape: Element) -> Element:
    """What to move or remove with a shape: itself, or the wrapper that holds both of its forms."""
    parent = xml.parent_of(shape)
    return xml.parent_of(parent) if parent.tag in (MC.Choice, MC.Fallback) else shape


def second_form(shape: Element) -> Element | None:
    """The copy of a shape that older programs show."""
    wrapper = slot(shape)
    fallback = None if wrapper is shape else wrapper.find(MC.Fallback)
    return (
        None if fallback is None else next((e for e in fallback.iterchildren(*TAGS) if e is not shape), None)
    )


def forms(shape: Element) -> list[Element]:
    """The shape, and any copy of it that older programs show."""
    return [form for form in (shape, second_form(shape)) if form is not None]


def properties(shape: Element) -> Element:
    """The `p:cNvPr`, with the shape's id, name and alt text."""
    # It usually comes first. A search looks ahead for a second match, which may mean through a whole table.
    try:
        if (first := shape[0][0]).tag == P.cNvPr:
            return first
    except IndexError:
        pass
    holder = next(xml.children(shape), shape) if shape.tag == P.graphicFrame else shape
    found = next(holder.iter(P.cNvPr, P14.cNvPr), None)
    return xml.make(P.cNvPr) if found is None else found


def id_of(shape: Element) -> str:
    return properties(shape).get("id", "0")


def placeholder(shape: Element) -> Element | None:
    # A path is four times slower to follow, but only these two sorts of shape hold no others.
    is_simple = shape.tag in (P.sp, P.pic)
    return next(shape.iter(P.ph), None) if is_simple else shape.find(f"*/{P.nvPr}/{P.ph}")


def role(shape: Element) -> str | None:
    """What a placeholder is for, as addresses name it."""
    mark = placeholder(shape)
    return None if mark is None else _ROLES.get(mark.get("type", "obj"))


def kind(shape: Element) -> str:
    if shape.tag == P.sp:
        if placeholder(shape) is not None:
            return "placeholder"
        return "text_box" if xml.attribute(shape, f"*/{P.cNvSpPr}", "txBox") in ("1", "true") else "shape"
    if shape.tag == P.graphicFrame:
        name = (xml.attribute(shape, f"{A.graphic}/{A.graphicData}", "uri") or "").rpartition("/")[2]
        return _GRAPHICS.get(name, name or "graphic")
    media = None if shape.tag == P.grpSp else next(shape.iter(*_MEDIA), None)
    return _KINDS[xml.tag_of(shape)] if media is None else _MEDIA[xml.tag_of(media)]


def preset(shape: Element) -> str | None:
    return xml.attribute(shape, f"{P.spPr}/{A.prstGeom}", "prst")


def table(shape: Element) -> Element | None:
    return shape.find(f"{A.graphic}/{A.graphicData}/{A.tbl}")


def is_covered(cell: Element) -> bool:
    """Whether a merge hides the cell."""
    return any(cell.get(name) in ("1", "true") for name in ("hMerge", "vMerge"))


def cells(container: Element) -> Iterator[Element]:
    """Those of a table's frame or of a row that no merge hides."""
    return (cell for cell in container.iter(A.tc) if not is_covered(cell))


def is_hidden(shape: Element) -> bool:
    """Whether it is, or lies in a group that is."""
    return any(xml.flag(properties(each).get("hidden")) for each in (shape, *shape.iterancestors(P.grpSp)))


def holder(element: Element) -> Element | None:
    """The shape that an element lies in, or is."""
    return element if element.tag in TAGS else xml.ancestor(element, *TAGS)


def ids(root: Element) -> set[int]:
    return {int(id_) for node in root.iter("{*}cNvPr") if (id_ := node.get("id", "")).isdecimal()}


def having(package: Package, part: str, attribute: str, value: str) -> list[Element]:
    """Each `p:cNvPr` of a page with this "id" or "name", without a search of the page for each operation."""
    found = package.having(Key((), "{*}cNvPr", attribute, part), value)
    return [own for own in found if own.get(attribute) == value]


def free_id(used: set[int], first: int = 2, last: int = 2**31 - 100_000) -> int:
    """One above every id, or the lowest free one if that would pass `last`. Some producers count down from there."""
    following = max(first, max(used, default=0) + 1)
    return following if following <= last else next(number for number in count(first) if number not in used)
