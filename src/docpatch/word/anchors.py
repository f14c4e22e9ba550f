"""Named places in a Word document: content controls, bookmarks, headings' sections and paragraph ids."""

import re

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.lookup import STORIES, Key
from docpatch.package.namespaces import W14, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.model import Node
from docpatch.text.folding import fold
from docpatch.text.paragraph import Span
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import story_root

BOOKMARK = Key((*STORIES, "comments"), W.bookmarkStart, "name")
_BOOKMARK_END = Key((*STORIES, "comments"), W.bookmarkEnd, "id")


def tag_of(control: Element) -> str:
    return reader.value(control, W.sdtPr, W.tag) or ""


def title_of(control: Element) -> str:
    return reader.value(control, W.sdtPr, W.alias) or ""


def is_content_locked(control: Element) -> bool:
    return reader.value(control, W.sdtPr, W.lock) in ("contentLocked", "sdtContentLocked")


def is_undeletable(control: Element) -> bool:
    return reader.value(control, W.sdtPr, W.lock) in ("sdtLocked", "sdtContentLocked")


def controls_in(model: WordModel, holder: Node) -> list[Node]:
    inner = {control for node in holder.each for control in node.element.iterdescendants(W.sdt)}
    return [node for node in model.counted("control") if node.element in inner]


def controls_named(model: WordModel, name: str, inside: Node | None = None) -> list[Node]:
    """By tag; failing that by title, or the legacy form fields of that name."""
    if inside is None and name and name in model.controls_by_tag:
        return model.controls_by_tag[name]
    controls = model.counted("control") if inside is None else controls_in(model, inside)
    found = [node for node in controls if tag_of(node.element) == name]
    found = found or [node for node in controls if title_of(node.element) == name]
    if not found and inside is None:
        fields = model.counted("form_field")
        found = [node for node in fields if reader.value(node.element, W.ffData, W.name) == name]
    return _or_missing(
        found if name else [], "control with the tag", name, [tag_of(n.element) for n in controls]
    )


def bookmarks_named(model: WordModel, name: str) -> list[Node]:
    match model.package.having(BOOKMARK, name):
        case [only] if not xml.in_fallback(only):
            return [Node("bookmark", model.story_of(only).part, only)]
    bookmarks = model.counted("bookmark")
    names = [node.element.get(W.name, "") for node in bookmarks]
    found = [node for node, own in zip(bookmarks, names, strict=True) if own.casefold() == name.casefold()]
    return _or_missing(found, "bookmark", name, names)


def sections_named(model: WordModel, name: str) -> list[Node]:
    texts, wanted = model.body.texts, plain(name)
    if wanted in model.headings_by_name:
        return [section_at(model, index) for index in model.headings_by_name[wanted]]
    leads = {index: _lead(texts[index]) for index in model.headings}
    found = [section_at(model, index) for index, lead in leads.items() if plain(lead) == wanted != ""]
    return _or_missing(found, "heading", name, [excerpt(lead, 60) for lead in leads.values()])


def _lead(text: str) -> str:
    """A clause's run-in title: "Support" in "Support. Provider will…"."""
    return re.split(r"[.:]\s|[.:]$", text, maxsplit=1)[0]


def headings(model: WordModel) -> dict[int, int]:
    """The level of each heading, by its index in the body."""
    styles, story = model.styles, model.body
    ids = dict.fromkeys(filter(styles.level_of_style, styles.by_id))
    indexes = story.indexes_with(W.outlineLvl, ids, styles.default_id)
    levels = zip(indexes, map(styles.heading_level, story.paragraphs(indexes)), strict=True)
    return {index: level for index, level in levels if level}


def section_at(model: WordModel, index: int) -> Node:
    """A heading with all that follows it, up to the next heading of its level or above."""
    levels, story = model.headings, model.body
    ends = (
        other for other in range(index + 1, len(story)) if other in levels and levels[other] <= levels[index]
    )
    paragraphs = story.paragraphs(range(index, next(ends, len(story))))
    return Node(
        "heading", story.part, paragraphs[0], tuple(Node("paragraph", story.part, p) for p in paragraphs)
    )


def paragraphs_with_id(model: WordModel, id_: str) -> list[Node]:
    body = model.package.body
    if re.fullmatch("[0-9A-Fa-f]{1,8}", id_):
        body.load(body.numbers_matching(f"{id_.upper()}|{id_.lower()}".encode()))
    found = [
        Node("paragraph", story.part, paragraph)
        for story in model.stories()
        for paragraph in reader.paragraphs_in(story.root)
        if paragraph.get(W14.paraId, "").upper() == id_.upper() != ""
    ]
    return _or_missing(found, "paragraph with the id", id_, [])


def bookmark_end(model: WordModel, start: Element) -> Element | None:
    id_ = start.get(W.id)
    near = next((end for end in start.itersiblings(W.bookmarkEnd) if end.get(W.id) == id_), None)
    if near is not None:
        return near
    ends = (end for end in model.package.having(_BOOKMARK_END, id_) if story_root(end) is story_root(start))
    return min(ends, key=xml.in_fallback, default=None)


def spans_between(model: WordModel, start: Element, end: Element) -> list[Span]:
    """The text between two markers of one story."""
    story = model.story_of(start)
    first, last = paragraph_at(model, start, after=True), paragraph_at(model, end, after=False)
    if first is None or last is None:
        return []
    # Counting reads the whole story again after every change of structure.
    elements = (
        [first] if first is last else story.paragraphs(range(story.index(first), story.index(last) + 1))
    )
    spans = [Span.whole(model.paragraph(story.part, element)) for element in elements]
    if spans:
        spans[-1] = spans[-1]._replace(end=offset_of(spans[-1], end, spans[-1].end))
        spans[0] = spans[0]._replace(start=min(offset_of(spans[0], start, 0), spans[0].end))
    return spans


def offset_of(span: Span, marker: Element, otherwise: int) -> int:
    """How much of a paragraph's text stands before an element inside it."""
    ends = {piece.element: piece.end for piece in span.paragraph.pieces}
    offset = 0
    for element in span.paragraph.element.iter():
        if element is marker:
            return offset
        offset = ends.get(element, offset)
    return otherwise


def paragraph_at(model: WordModel, marker: Element, *, after: bool) -> Element | None:
    """The paragraph that holds a marker, or the nearest on one side of a marker between blocks."""
    root = model.story_of(marker).root
    holder = xml.ancestor(marker, W.p, xml.tag_of(root))
    if holder is not root:
        return holder
    while marker is not root:
        sibling = marker.getnext() if after else marker.getprevious()
        if sibling is None:
            marker = xml.parent_of(marker)
        elif paragraphs := reader.paragraphs_in(marker := model.package.body.loaded(sibling)):
            return paragraphs[0 if after else -1]
    return None


def plain(text: str) -> str:
    return " ".join(fold(text).casefold().split())


def _or_missing(found: list[Node], what: str, name: str, valid: list[str]) -> list[Node]:
    if found:
        return found
    valid = list(dict.fromkeys(filter(None, valid)))
    raise DocpatchError(
        "TARGET_NOT_FOUND", f'There is no {what} "{name}".{nearest(name, valid)}', valid=valid[:50]
    )
