"""Finds how a document formats its ordinary text at some place."""

from itertools import islice

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import list_neighbours
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_NEIGHBOURS = 40
_SHORTEST_PROSE = 30
_NOT_PROSE = ("title", "subtitle", "caption", "toc", "quote", "intense", "list", "table")


def near(edit: Edit, block: Element) -> list[Element]:
    """The paragraphs around a block, with itself if it is one."""
    sides = (islice(list_neighbours.around(edit, block, after=side), _NEIGHBOURS) for side in (False, True))
    return [*([block] if block.tag == W.p else []), *(own for side in sides for own in side)]


def longest(model: WordModel, paragraphs: list[Element]) -> Element | None:
    """Of those that are plain prose."""
    styles, numbering = model.styles, Numbering(model)
    plain = [
        own
        for own in paragraphs
        if not (
            styles.heading_level(own)
            or numbering.of(own)
            or styles.name(styles.of(own)).lower().startswith(_NOT_PROSE)
        )
        and reader.value(own, W.pPr, W.jc) != "center"
        and len(reader.text_of(own)) >= _SHORTEST_PROSE
    ]
    return max(plain, key=lambda own: len(reader.text_of(own)), default=None)


def body_style(model: WordModel, paragraphs: list[Element]) -> str | None:
    """The style of their prose, if its name says that it is for body text."""
    example = longest(model, paragraphs)
    id_ = None if example is None else model.styles.of(example)
    return id_ if any(word in model.styles.name(id_).lower() for word in ("body", "正文")) else None
