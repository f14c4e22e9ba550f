"""Writes and deletes comments on slides. A deck keeps to the kind that it has; one without gets modern ones."""

from docpatch.drawing.part_copies import with_extension
from docpatch.package import xml
from docpatch.package.namespaces import P14, A, Namespace, P, R
from docpatch.package.xml import Element
from docpatch.protocol import utf16
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.comments import comment_threads
from docpatch.slides.comments.comment_threads import AC, P15, P188
from docpatch.slides.guids import guid
from docpatch.slides.model import SlidesModel, slides_state
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.pages import deck_parts
from docpatch.text.comments import initials

_PC = Namespace("pc")
_MODERN = "http://schemas.microsoft.com/office/2018/10/relationships/"
_MODERN_TYPE = "application/vnd.ms-powerpoint.{}+xml"
_LINK_URI = "{6950BFC3-D8DA-4A85-94F7-54DA5524770B}"
_THREAD_URI = "{C676402C-5697-4E1C-873F-D02D1690AC5C}"
_NO_GUID = "{00000000-0000-0000-0000-000000000000}"
_MONIKERS = {
    P.pic: "picMk",
    P.graphicFrame: "graphicFrameMk",
    P.grpSp: "grpSpMk",
    P.cxnSp: "cxnSpMk",
    P.contentPart: "inkMk",
}
_EMU_PER_OLD_UNIT = 1587.5
_OLD_CORNER = 10


def add(
    edit: Edit,
    model: SlidesModel,
    slide: Node,
    author: str,
    shape: Element | None,
    text: tuple[str, str] | None,
) -> Node:
    """An empty comment on a slide, on a shape of it, or on the shape's `text`: what precedes it, and itself."""
    package = edit.package
    near = (package.related(part, "comments") for part in (slide.part, *model.parts("slide")))
    existing = next((parts[0] for parts in near if parts), None)
    if existing is not None and package.xml(existing).tag == P.cmLst:
        part = list_part(edit, model, slide, modern=False)
        box = None if shape is None else geometry.box(package, slide.part, shape)
        x, y = (round(max(at, 0) / _EMU_PER_OLD_UNIT) for at in (box.x, box.y)) if box else (_OLD_CORNER,) * 2
        comment = _old(edit, author, xml.make(P.pos, {"x": str(x), "y": str(y)}), None)
    else:
        part = list_part(edit, model, slide, modern=True)
        comment = _modern(edit, P188.cm, author)
        comment.insert(0, _anchor(model, slide, shape, text))
    edit.steps.add(package.xml(part), comment)
    return Node("comment", part, comment, detail=slide.part)


def reply(edit: Edit, node: Node, author: str) -> Node:
    """An empty reply at the end of a comment's thread."""
    first = comment_threads.thread(node.element)[0]
    if comment_threads.is_modern(first):
        holder, comment = reply_list(edit, first), _modern(edit, P188.reply, author)
    else:
        holder, position = xml.parent_of(first), first.find(P.pos)
        place = xml.make(P.pos, {"x": "0", "y": "0"}) if position is None else xml.clone(position)
        comment = _old(edit, author, place, first)
    edit.steps.add(holder, comment)
    return node._replace(element=comment)


def reply_list(edit: Edit, first: Element) -> Element:
    """That of a modern comment, made if it is missing."""
    if (found := first.find(P188.replyLst)) is not None:
        return found
    later = next(first.iterchildren(P188.txBody, P188.extLst), None)
    return edit.steps.insert(xml.make(P188.replyLst), before=later, into=first)


def next_index(edit: Edit, author: Element) -> str:
    """Counts one more comment of the old kind for an author, and returns its number."""
    edit.steps.set(author, {"lastIdx": (index := str(_number(author.get("lastIdx")) + 1))})
    return index


def delete(edit: Edit, node: Node) -> None:
    """A list that is left empty goes too."""
    comment, slide = node.element, str(node.detail)
    holder = xml.parent_of(comment)
    edit.steps.remove(comment)
    if len(holder):
        return
    if holder.tag == P188.replyLst:
        edit.steps.remove(holder)
        return
    for link in edit.package.relationships(slide):
        if link.target == node.part:
            for named in list(edit.package.xml(slide).iter(P188.commentRel)):
                if named.get(R.id) == link.id:
                    edit.steps.remove(with_extension(named))
            edit.steps.unrelate(slide, link.id)


def list_part(edit: Edit, model: SlidesModel, slide: Node, *, modern: bool) -> str:
    """The slide's part for comments of that kind, made if it is missing."""
    package, tag = edit.package, P188.cmLst if modern else P.cmLst
    for part in package.related(slide.part, "comments"):
        if package.xml(part).tag == tag:
            return part
    if not modern:
        part = edit.steps.add_part(
            "ppt/comments/comment{}.xml", xml.make(tag), deck_parts.CONTENT_TYPE.format("comments")
        )
        edit.steps.relate(slide.part, "comments", part)
        return part
    name = f"ppt/comments/modernComment_{int(model.identity(slide.part) or 0):X}_{int(_creation_id(slide)):X}.xml"
    xml.declare(root := xml.make(tag), "a")
    part = edit.steps.add_part(name, root, _MODERN_TYPE.format("comments"))
    link = xml.make(P188.commentRel, {R.id: edit.steps.relate(slide.part, _MODERN + "comments", part)})
    edit.steps.add(edit.steps.ensure(slide.element, P.extLst), xml.make(P.ext, {"uri": _LINK_URI}, link))
    return part


def _creation_id(slide: Node) -> str:
    found = xml.attribute(slide.element, f"{P.cSld}/{P.extLst}/{P.ext}/{P14.creationId}", "val") or ""
    return found if found.isdecimal() else "0"


def _anchor(model: SlidesModel, slide: Node, shape: Element | None, text: tuple[str, str] | None) -> Element:
    monikers = [
        xml.make(_PC.docMk),
        xml.make(_PC.sldMk, {"cId": _creation_id(slide), "sldId": model.identity(slide.part)}),
    ]
    if shape is None:
        return xml.make(_PC.sldMkLst, None, *monikers)
    created = xml.attribute(shapes.properties(shape), ".//{*}creationId", "id") or _NO_GUID
    moniker = AC(_MONIKERS.get(xml.tag_of(shape), "spMk"))
    monikers.append(xml.make(moniker, {"id": shapes.id_of(shape), "creationId": created}))
    if text is None:
        return xml.make(AC.deMkLst, None, *monikers)
    start, length = (str(utf16.units(each)) for each in text)
    return xml.make(AC.txMkLst, None, *monikers, xml.make(AC.txMk, {"cp": start, "len": length}))


def _modern(edit: Edit, tag: str, author: str) -> Element:
    authors = edit.package.xml(
        deck_parts.ensure(edit, _MODERN + "authors", xml.make(P188.authorLst), _MODERN_TYPE)
    )
    entry = next((entry for entry in authors if entry.get("name") == author), None)
    if entry is None:
        attributes = {"name": author, "initials": initials(author), "userId": author, "providerId": "None"}
        with edit.steps.supporting():
            edit.steps.add(authors, entry := xml.make(P188.author, {"id": _guid(edit), **attributes}))
    body = xml.make(P188.txBody, None, xml.make(A.bodyPr), xml.make(A.lstStyle), xml.make(A.p))
    return xml.make(
        tag, {"id": _guid(edit), "authorId": entry.get("id", ""), "created": _time(edit.now)}, body
    )


def _old(edit: Edit, author: str, position: Element, first: Element | None) -> Element:
    authors = edit.package.xml(deck_parts.ensure(edit, "commentAuthors", xml.make(P.cmAuthorLst)))
    entry = next((entry for entry in authors if entry.get("name") == author), None)
    with edit.steps.supporting():
        if entry is None:
            id_ = str(max((_number(each.get("id")) for each in authors), default=-1) + 1)
            attributes = {
                "id": id_,
                "name": author,
                "initials": initials(author),
                "lastIdx": "0",
                "clrIdx": id_,
            }
            edit.steps.add(authors, entry := xml.make(P.cmAuthor, attributes))
        index = next_index(edit, entry)
    threading = xml.make(P15.threadingInfo, {"timeZoneBias": "0"})
    if first is not None:
        threading.append(xml.make(P15.parentCm, {key: first.get(key, "") for key in ("authorId", "idx")}))
    extensions = xml.make(P.extLst, None, xml.make(P.ext, {"uri": _THREAD_URI}, threading))
    attributes = {"authorId": entry.get("id", ""), "dt": _time(edit.local_time), "idx": index}
    return xml.make(P.cm, attributes, position, xml.make(P.text), extensions)


def _number(digits: str | None) -> int:
    return int(digits) if digits and digits.isdecimal() and len(digits) < 11 else 0


def _time(stamp: str) -> str:
    """Threaded comments are dated in UTC and older ones in local time, and neither names its zone."""
    return stamp.replace("Z", ".000")


def _guid(edit: Edit) -> str:
    return guid(edit, next(slides_state(edit).serials))
