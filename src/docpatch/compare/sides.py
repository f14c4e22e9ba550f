"""Two versions as lines side by side, and their changes as a person reads them."""

from collections.abc import Iterator
from typing import NamedTuple

from docpatch.compare import matching
from docpatch.compare.changes import Comparison
from docpatch.compare.difference import Difference
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Risk
from docpatch.text.model import FormatModel

_SHARED_OWNERS = ("layout", "master", "theme")


class Line(NamedTuple):
    at: str
    text: str
    kind: str = "text"
    """Also "heading", "slide" and "object", whose text is only a name."""
    label: str = ""
    key: str = ""
    """Lines are paired only if this is equal."""


class Item(NamedTuple):
    """A change, with the addresses of the lines that it concerns in each version."""

    change: Difference
    at: str
    risk: Risk
    old_lines: list[str]
    new_lines: list[str]


class Sides(NamedTuple):
    pairs: list[tuple[Line | None, Line | None]]
    items: list[Item]


def of(old: FormatModel | None, new: FormatModel) -> Sides:
    before, after = _lines(old) if old else [], _lines(new)
    keys = ([matching.Key(line.key, line.text) for line in side] for side in (before, after))
    pairs = [
        (None if found.old is None else before[found.old], None if found.new is None else after[found.new])
        for found in matching.align(*keys)
    ]
    return Sides(
        pairs,
        []
        if old is new
        else [_item(old, new, change) for own in Comparison(old, new).changes for change in own.shown],
    )


def _item(old: FormatModel | None, new: FormatModel, change: Difference) -> Item:
    model, node = (new, change.new) if change.new or old is None else (old, change.old)
    at = model.path(node) if node else change.part
    return Item(change, at, _risk(change, node, at), _within(old, change.old), _within(new, change.new))


def _risk(change: Difference, node: Node | None, at: str) -> Risk:
    """On the scale of operations, but judged from the files, since a person may have typed in the candidate."""
    is_shared = at.startswith(_SHARED_OWNERS)
    is_structure = node is not None and node.kind in ("row", "cell") and change.change in ("added", "moved")
    if change.change == "removed" or is_shared or is_structure:
        return "high"
    if change.change == "added":
        return "medium_high"
    return "low" if change.is_text and node is not None and node.kind == "control" else "medium"


def _within(model: FormatModel | None, node: Node | None) -> list[str]:
    if model is None or node is None or node.kind == "body":
        return []
    paths = [model.path(node), *(model.path(model.holder(span.paragraph)) for span in model.spans(node))]
    # A slide's lines are its shapes and cells, which hold the paragraphs.
    return paths + [path.rpartition("/p")[0] for path in paths if model.format == "slides"]


def _lines(model: FormatModel) -> list[Line]:
    return list(_of_document(model) if model.format == "word" else _of_deck(model))


def _of_document(model: FormatModel) -> Iterator[Line]:
    from docpatch.word.formatting import numbering
    from docpatch.word.model import WordModel

    assert isinstance(model, WordModel)
    labels = {
        (model.story_of(p), model.story_of(p).index(p)): own for p, own in numbering.labels(model).items()
    }
    for story in model.stories(with_comments=True):
        prefix = "" if story is model.body else model.path(story.node) + "/"
        for index, text in enumerate(story.texts):
            kind = "heading" if not prefix and index in model.headings else "text"
            yield Line(f"{prefix}p{index + 1}", text, kind, labels.get((story, index), ""), story.node.kind)


def _of_deck(model: FormatModel) -> Iterator[Line]:
    from docpatch.package.namespaces import A
    from docpatch.slides.model import SlidesModel
    from docpatch.slides.objects import shapes

    assert isinstance(model, SlidesModel)
    for slide in model.slides():
        identity = model.identity(slide.part)
        yield Line(model.path(slide), "Slide", "slide", key=identity)
        for shape in model.shapes(slide):
            key = f"{identity}/{shapes.id_of(shape.element)}"
            if shapes.kind(shape.element) not in ("table", "group", "chart") and (text := model.text(shape)):
                yield Line(
                    model.path(shape),
                    text,
                    "heading" if shapes.role(shape.element) == "title" else "text",
                    key=key,
                )
                continue
            yield Line(model.path(shape), shapes.properties(shape.element).get("name", ""), "object", key=key)
            for cell in shape.element.iter(A.tc) if shapes.table(shape.element) is not None else ():
                node = Node("cell", shape.part, cell)
                yield Line(model.path(node), model.text(node), key=f"{key}/cell")
        if text := model.text(notes := model.notes(slide)):
            yield Line(model.path(notes), text, key=f"{identity}/notes")
