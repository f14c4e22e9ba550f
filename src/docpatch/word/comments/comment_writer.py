"""Writes, threads and deletes Word comments."""

from collections.abc import Iterable, Sequence

from docpatch.package import xml
from docpatch.package.namespaces import MC, W14, W15, Namespace, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.comments import initials
from docpatch.text.content import Content
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import rewrite
from docpatch.word.comments import comment_threads
from docpatch.word.comments.comment_threads import Threads, beside
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import dependents, node_text
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import ensure_part
from docpatch.word.revisions import tracking

_CID = Namespace("w16cid")
_EXTENDED = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
_EXTENDED_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.commentsExtended+xml"


def write(
    edit: Edit, model: WordModel, contents: Sequence[Content], author: str, first: Element | None
) -> Node:
    """A new comment, as yet without markers. `first` starts the thread that it answers."""
    part, ids = ensure_part(edit, "comments"), word_state(edit).ids
    root = edit.package.xml(part)
    _use_paragraph_ids(edit, root)
    with edit.steps.supporting():
        paragraph = blank_paragraph(model.style_id(edit, "annotation text"))
    paragraph.set(W14.paraId, ids.paragraph())
    attributes = {
        W.id: ids.annotation(),
        W.author: author,
        W.date: edit.local_time,
        W.initials: initials(author),
    }
    comment = edit.steps.add(root, xml.make(W.comment, attributes, paragraph))
    with tracking.suspended(edit):
        rewrite(edit, [Span.whole(model.paragraph(part, paragraph))], contents)
    edit.rewritten.difference_update(comment)
    edit.steps.insert(_marker_run(edit, model, xml.make(W.annotationRef)), after=comment[0][0])
    own = _add_entry(edit, comment, None if first is None else _key(entry(edit, first)))
    for listed in _roots(edit, "commentsIds"):
        keys = {_CID.paraId: _key(own), _CID.durableId: ids.paragraph()}
        edit.steps.add(listed, xml.make(_CID.commentId, keys))
    return Node("comment", part, comment)


def new_markers(edit: Edit, model: WordModel, comment: Element) -> tuple[Element, Element, Element]:
    """The start and end of its range, and the run with its reference."""
    start, end, reference = (xml.make(tag, {W.id: comment.get(W.id, "")}) for tag in comment_threads.MARKERS)
    return start, end, _marker_run(edit, model, reference)


def place(edit: Edit, new: Element, beside: Element, *, after: bool) -> None:
    """Put a marker, or the run that holds one, next to an element within or between paragraphs."""
    if (holder := node_text.inline_holder(beside)) is None:
        edit.steps.insert(new, after=beside) if after else edit.steps.insert(new, before=beside)
        return
    with edit.steps.inline(holder, *map(xml.tag_of, new.iter(*comment_threads.MARKERS))):
        beside.addnext(new) if after else beside.addprevious(new)


def entry(edit: Edit, comment: Element) -> Element:
    """Where a comment's thread and state are kept. Comments from older programs have none yet."""
    found = Threads(edit.package).entry(comment)
    return _add_entry(edit, comment, None) if found is None else found


def thread(edit: Edit, comment: Element, first: Element | None, *, is_resolved: bool) -> None:
    """Enter a copied comment in the list of threads. `first` starts the thread that it answers."""
    _use_paragraph_ids(edit, xml.parent_of(comment))
    own = _add_entry(edit, comment, None if first is None else _key(entry(edit, first)))
    edit.steps.set(own, {beside(own, "done"): str(int(is_resolved))})


def delete(edit: Edit, model: WordModel, doomed: Iterable[Element]) -> None:
    """Delete comments, with the replies to them and whichever of their markers are left."""
    for element in comment_threads.remains(model.package, {comment.get(W.id) for comment in doomed}):
        dependents.take_out(edit, element)


def keep_threads(edit: Edit) -> None:
    """A thread hangs on the id of a comment's last paragraph, so that id moves when another becomes the last."""
    had: dict[Element, set[str]] = {}
    for step in edit.steps.of_operation:
        for comment in (e for e in step.lineage if e.tag == W.comment and e.getparent() is not None):
            had.setdefault(comment, set(comment_threads.keys_of(comment))).add(
                step.element.get(W14.paraId, "").upper()
            )
    for comment, keys in had.items():
        listed = (own for key in sorted(keys) for own in edit.package.having(comment_threads.ENTRY, key))
        paragraphs = list(comment.iter(W.p))
        key = next(map(_key, listed), "")
        if key and paragraphs and paragraphs[-1].get(W14.paraId, "").upper() != key.upper():
            with edit.steps.supporting():
                for paragraph in paragraphs:
                    if paragraph.get(W14.paraId, "").upper() == key.upper():
                        _set_key(edit, paragraph, word_state(edit).ids.paragraph())
                _set_key(edit, paragraphs[-1], key)


def _add_entry(edit: Edit, comment: Element, parent_key: str | None) -> Element:
    package = edit.package
    if not comment.findall(W.p):
        edit.steps.insert(blank_paragraph(), into=comment)
    last = list(comment.iter(W.p))[-1]
    if last.get(W14.paraId) is None:
        _use_paragraph_ids(edit, xml.parent_of(comment))
        _set_key(edit, last, word_state(edit).ids.paragraph())
    if not _roots(edit, "commentsExtended"):
        xml.declare(new := xml.make(W15.commentsEx), "w15", ignorable=True)
        edit.steps.relate(
            package.main, _EXTENDED, edit.steps.add_part("word/commentsExtended.xml", new, _EXTENDED_TYPE)
        )
    root = _roots(edit, "commentsExtended")[0]
    attributes = {"paraId": last.get(W14.paraId), "paraIdParent": parent_key, "done": "0"}
    stated = {beside(root, name): value for name, value in attributes.items() if value}
    return edit.steps.add(root, xml.make(beside(root, "commentEx"), stated))


def _key(entry: Element) -> str:
    return entry.get(beside(entry, "paraId"), "")


def _use_paragraph_ids(edit: Edit, root: Element) -> None:
    if "w14" not in root.get(MC.Ignorable, "").split():
        with edit.steps.properties(root, "@mc:Ignorable"):
            xml.declare(root, "w14", ignorable=True)


def _set_key(edit: Edit, paragraph: Element, key: str) -> None:
    edit.steps.set(paragraph, {W14.paraId: key})


def _marker_run(edit: Edit, model: WordModel, marker: Element) -> Element:
    style = xml.make(W.rStyle, {W.val: model.style_id(edit, "annotation reference", "character")})
    return xml.make(W.r, None, xml.make(W.rPr, None, style), marker)


def _roots(edit: Edit, kind: str) -> list[Element]:
    return [edit.package.xml(part) for part in edit.package.related(edit.package.main, kind)]
