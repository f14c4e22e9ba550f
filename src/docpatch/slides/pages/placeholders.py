"""New pages, and the placeholders that they take from a layout."""

from docpatch.drawing import values
from docpatch.drawing.theme import owners
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import geometry, insertion, shapes, transforms
from docpatch.text import content, rewriter

FOOTERS = ("date", "footer", "number", "header")

# For a design that has no such placeholder: its type, its box in parts of the slide, alignment and points.
_STAND_INS = {
    "title": ("title", (0.05, 0.04, 0.9, 0.16), "l", 36),
    "subtitle": ("subTitle", (0.05, 0.2, 0.9, 0.1), "l", 24),
    "body": ("body", (0.05, 0.3, 0.9, 0.6), "l", 20),
    "date": ("dt", (0.05, 0.93, 0.22, 0.05), "l", 12),
    "footer": ("ftr", (0.29, 0.93, 0.42, 0.05), "ctr", 12),
    "number": ("sldNum", (0.73, 0.93, 0.22, 0.05), "r", 12),
}
_PAGE = """
<p:{0} xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><p:cSld><p:spTree>
<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
<p:grpSpPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/><a:chOff x="0" y="0"/><a:chExt cx="0" cy="0"/>
</a:xfrm></p:grpSpPr></p:spTree></p:cSld></p:{0}>"""
_SHAPE = """
<p:sp><p:nvSpPr><p:cNvPr id="" name=""/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr/></p:nvSpPr>
<p:spPr/><p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>"""


def new_page(name: str) -> Element:
    """An empty "sld", "sldLayout", "notes", "notesMaster" or "handoutMaster"."""
    root = xml.fragment(_PAGE.format(name))
    if not name.endswith("Master"):
        root.append(xml.make(P.clrMapOvr, None, xml.make(A.masterClrMapping)))
    return root


def of(root: Element) -> list[tuple[Element, Element]]:
    """Each placeholder of a page, with its `p:ph`."""
    return [(shape, mark) for shape in shapes.walk(root) if (mark := shapes.placeholder(shape)) is not None]


def with_role(root: Element, role: str) -> list[Element]:
    return [shape for shape in shapes.walk(root) if shapes.role(shape) == role]


def add(edit: Edit, root: Element, mark: Element) -> Element:
    """Put an empty placeholder on a page, in front. It inherits all else from the one that `mark` names."""
    shape, id_ = xml.fragment(_SHAPE), int(insertion.fresh_id(edit, root))
    shape[0][2].append(xml.make(P.ph, {name: v for name, v in mark.items() if name != "hasCustomPrompt"}))
    role = (shapes.role(shape) or "content").capitalize()
    name = role if role in ("Title", "Subtitle") else f"{role} Placeholder"
    shapes.properties(shape).attrib.update({"id": str(id_), "name": f"{name} {id_ - 1}"})
    insertion.append(edit, edit.steps.ensure(root, P.cSld, P.spTree), shape)
    return shape


def provide(edit: Edit, page: Node, role: str) -> Element:
    """Add a placeholder as the page's layout has it, or else the master, or else at a usual place."""
    package, (kind, shares, alignment, points) = edit.package, _STAND_INS[role]
    taken = [values.number(other.get("idx")) for _, other in of(page.element)]
    index = next(index for index in range(10, len(taken) + 11) if index not in taken)
    mark = xml.make(P.ph, {"type": kind} | ({} if role == "title" else {"idx": str(index)}))
    layout = next(iter(owners(package, page.part)[1:]), None)
    match = inheritance.matching_placeholder(package.xml(layout), mark) if layout else None
    shape = add(edit, page.element, match[1] if match and page.kind == "slide" else mark)
    box = geometry.box(package, page.part, shape)
    if box is None:
        sides = geometry.page_size(package, page.part) * 2
        left, top, width, height = (round(share * side) for share, side in zip(shares, sides, strict=True))
        box = geometry.Box(left, top, width, height)
        level = xml.make(A.lvl1pPr, {"algn": alignment}, xml.make(A.defRPr, {"sz": str(points * 100)}))
        edit.steps.put(shape, level, within=(P.txBody, A.lstStyle))
    if match is None or not box.owner:  # A slide does not inherit a place past a layout that lacks it.
        transforms.write(edit, shape, box)
    return shape


def copy_text(source: Element, shape: Element) -> None:
    """Give a detached placeholder the words and fields of another, without links, which belong to their page."""
    paragraphs = [xml.clone(paragraph) for paragraph in source.iterfind(f"{P.txBody}/{A.p}")]
    for paragraph in paragraphs:
        for related in list(paragraph.iter(A.hlinkClick, A.hlinkMouseOver, A.buBlip, A.blipFill)):
            xml.remove(related)
    if paragraphs:
        order.ensure(shape, P.txBody)[2:] = paragraphs


def number_shown(model: SlidesModel, page: Node) -> str:
    """What a page's slide number field stores. Office works it out anew whenever it draws the slide."""
    first = int(values.number(model.presentation.get("firstSlideNum"), 1))
    slide = str(page.detail) if page.kind == "notes" else page.part
    return str(model.number(slide) + first - 1) if page.kind in ("slide", "notes") else "\u2039#\u203a"


def renumber(edit: Edit, slide: Node) -> None:
    """Make the number that a new slide stores agree with its place."""
    for shown in slide.element.iterfind(f".//{A.fld}[@type='slidenum']/{A.t}"):
        with edit.steps.supporting():
            whole = Hunk(0, len(shown.text or ""), number_shown(slides_model(edit), slide))
            edit.steps.substitute(shown, None, [whole])


def write(edit: Edit, node: Node, text: content.Text) -> None:
    """Make a placeholder, or a slide's notes, read as `text`."""
    model, contents = slides_model(edit), content.paragraphs(text)
    was_empty = not model.text(node)
    written = rewriter.rewrite(edit, model.writable_spans(edit, node), contents)
    if was_empty:  # No offsets into it can have been read.
        edit.rewritten.difference_update(paragraph.element for paragraph in written)
    edit.confirm(model.text(node) == "\n".join(c.plain for c in contents), "the text reads as requested")
