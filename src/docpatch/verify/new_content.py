"""Checks the text of new content against the request, or against what it is a copy of."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from docpatch.package.namespaces import MC, A, R, W
from docpatch.package.xml import Element
from docpatch.protocol.claims import Words
from docpatch.verify.copies import Copy
from docpatch.verify.difference import DifferenceError
from docpatch.verify.stream import PARAGRAPHS, TEXTS, Format, Stream

# A link names a relationship of its own part, so a copy's differs.
_LINKS = (A.hlinkClick, A.hlinkMouseOver)
_DELETED_MARKS = [f"{W.pPr}/{W.rPr}/{tag}" for tag in (W.del_, W.moveFrom)]


def check(copy: Copy, place: Element, elements: Sequence[Element], words: Words) -> None:
    """`place` is where the error is said to be."""
    if not words.copy_of:
        if [stream.text for stream in _streams(elements)] != list(filter(None, words.text.split("\n"))):
            raise DifferenceError(place, "the new content's text is not what the request said")
        return
    originals = [own if (twin := copy.twin(own)) is None else twin for own in words.copy_of]
    if _as_copied(elements) != _as_copied(originals):
        raise DifferenceError(place, "the copy lost or changed text or formatting")


def require_no_text(place: Element, element: Element) -> None:
    if any(leaf.text for leaf in element.iter(*TEXTS)):
        raise DifferenceError(place, "text would go with the wrapper")


def _streams(elements: Sequence[Element]) -> Iterator[Stream]:
    return (stream for _, stream in _readings(elements) if stream.text)


def _readings(elements: Sequence[Element]) -> list[tuple[Element | None, Stream]]:
    """The paragraphs, after any text that lies outside one. Second copies are passed over."""
    second = {p for e in elements for fallback in e.iter(MC.Fallback) for p in fallback.iter(*PARAGRAPHS)}
    loose = Stream.of_inline([e for e in elements if next(e.iter(W.p, A.p), None) is None or e.tag == W.r])
    read = cache(lambda paragraph: Stream([paragraph]))  # Many copies may have one original.
    paragraphs = ((p, read(p)) for e in elements for p in e.iter(*PARAGRAPHS) if p not in second)
    return [(None, loose), *paragraphs]


def _as_copied(elements: Sequence[Element]) -> list[object]:
    """Each paragraph's text and formatting. One whose mark is a tracked deletion runs on into the next."""
    lines: list[tuple[str, list[Format]]] = []
    open_in = None
    for paragraph, stream in _readings(elements):
        parent = None if paragraph is None else paragraph.getparent()
        if parent is None or parent is not open_in:
            lines.append(("", []))
        text, formats = lines.pop()
        lines.append((text + stream.text, formats + stream.formats))
        is_open = paragraph is not None and any(paragraph.find(path) is not None for path in _DELETED_MARKS)
        open_in = parent if is_open else None
    return [(text, _runs(formats)) for text, formats in lines if text]


def _runs(formats: list[Format]) -> object:
    """A copy may put properties in the schema's order, which the integrity rules check."""
    kept = (
        tuple(
            sorted((entry for entry in own.properties if entry[0] not in _LINKS), key=lambda entry: entry[0])
        )
        for own in formats
    )
    return [(_unlinked(own), len(list(same))) for own, same in groupby(kept)]


def _unlinked(form: object) -> object:
    """A canonical form without the ids of its pictures, which are relationships of their own part too."""
    if not isinstance(form, tuple):
        return form
    return None if form[:1] in ((R.embed,), (R.link,)) else tuple(map(_unlinked, form))
