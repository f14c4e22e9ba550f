"""Pictures, counted in document order. A node's element is its `pic:pic` or its `v:imagedata`."""

from docpatch.drawing import pictures
from docpatch.package import xml
from docpatch.package.namespaces import MC, PIC, WP, A, V, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
from docpatch.word.drawings import vml
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_MEMBERS = (
    PIC.pic, "{*}wsp", "{*}graphicFrame", "{*}contentPart",
    V.shape, V.rect, V.roundrect, V.oval, V.line, V.polyline, V.arc, V.curve, V.image,
)  # fmt: skip


def nodes(model: WordModel) -> list[Node]:
    return [
        Node("image", story.part, element)
        for story in model.stories(with_comments=True)
        for element in story.find(PIC.pic, V.imagedata)
        if _is_picture(element)
    ]


def text(model: WordModel, node: Node) -> str:
    return ""


def identity(model: WordModel, node: Node) -> object:
    """The file that it shows, and its place in the paragraph that holds it."""
    media, paragraph = model.package.target(node.part, id_of(node.element)), xml.ancestor(node.element, W.p)
    if paragraph is None:
        return media
    rank = list(paragraph.iter(PIC.pic, V.imagedata)).index(node.element)
    return media, model.digest(Node("paragraph", node.part, paragraph)), rank


def fill_of(picture: Element) -> Element | None:
    """Word for Mac stores two, a PDF and the bitmap that other programs show."""
    return next(reversed(list(picture.iter(PIC.blipFill))), None)


def id_of(picture: Element) -> str | None:
    """The relationship that leads to its file."""
    if picture.tag == V.imagedata:
        return vml.id_of(picture)
    fill = fill_of(picture)
    return None if fill is None else pictures.id_of(fill)


def cut_of(picture: Element) -> pictures.Cut:
    fill = fill_of(picture)
    return vml.cut_of(picture) if fill is None else pictures.cut_of(fill)


def frame_of(picture: Element) -> Element | None:
    """The `wp:inline` or `wp:anchor` that the picture lies in."""
    found = xml.ancestor(picture, WP.inline, WP.anchor, W.r)
    return None if found is None or found.tag == W.r else found


def leaf_of(picture: Element) -> Element:
    """The child of a run that holds the picture, with any second copy of it."""
    lineage = (picture, *picture.iterancestors())
    return next((each for each in lineage[:-1] if xml.parent_of(each).tag == W.r), picture)


def is_grouped(picture: Element) -> bool:
    """Whether it is one of several things in a group or canvas."""
    if picture.tag == V.imagedata:
        return xml.parent_of(xml.parent_of(picture)).tag == V.group
    return xml.parent_of(picture).tag != A.graphicData


def is_object(picture: Element) -> bool:
    """Whether it only stands for an embedded object or an ActiveX control."""
    leaf = leaf_of(picture)
    holder = xml.ancestor(picture, W.object, W.pict, W.r)
    marks = () if holder is None else holder.iterchildren("{*}OLEObject", W.control)
    return leaf.tag == W.object or next(iter(marks), None) is not None


def label_of(picture: Element) -> tuple[Element, str] | None:
    """The element and the attribute that hold its alt text."""
    if picture.tag == V.imagedata:
        return xml.parent_of(picture), "alt"
    frame = None if is_grouped(picture) else frame_of(picture)
    holder = picture.find(f"{PIC.nvPicPr}/{PIC.cNvPr}") if frame is None else frame.find(WP.docPr)
    return None if holder is None else (holder, "descr")


def alt_of(picture: Element) -> str | None:
    label = label_of(picture)
    return label[0].get(label[1]) if label else None


def forms(picture: Element) -> list[Element]:
    """The picture, and the copy of it that older programs show."""
    leaf = leaf_of(picture)
    choice, fallback = leaf.find(MC.Choice), leaf.find(MC.Fallback)
    if choice is None or fallback is None:
        return [picture]
    firsts, seconds = (
        list(filter(_is_picture, reader.own(f, PIC.pic, V.imagedata))) for f in (choice, fallback)
    )
    if len(firsts) == len(seconds) and picture in firsts:
        return [picture, seconds[firsts.index(picture)]]
    # Word also turns shapes that VML cannot draw into pictures. Each copy bears its original's name.
    name = xml.attribute(picture, f"{PIC.nvPicPr}/{PIC.cNvPr}", "name")
    return [picture, *[each for each in seconds if name and xml.parent_of(each).get("id") == name][:1]]


def is_alone(picture: Element) -> bool:
    """Whether nothing would be left of its drawing without it."""
    if not is_grouped(picture):
        return True
    leaf = leaf_of(picture)
    drawing = leaf if (choice := leaf.find(MC.Choice)) is None else choice
    return len(list(drawing.iter(*_MEMBERS))) == 1


def revision_of(picture: Element) -> str | None:
    wrappers = {wrapper.tag for wrapper in picture.iterancestors(*reader.INSERTED, *reader.REMOVED)}
    return "deleted" if wrappers.intersection(reader.REMOVED) else "inserted" if wrappers else None


def _is_picture(element: Element) -> bool:
    """Word and WPS write an empty `v:imagedata` into shapes that show no picture."""
    return element.tag == PIC.pic or bool(vml.id_of(element) or element.get("src"))


KIND = NodeKind(nodes, text, identity)
