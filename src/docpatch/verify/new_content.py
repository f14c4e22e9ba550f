"""Checks the text of new content against the request, or against what it is a copy of."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from docpatch.package.namespaces import MC, A, W
from docpatch.package.xml import Element
from docpatch.protocol.claims import Words
from docpatch.verify.copies import Copy
from docpatch.verify.difference import DifferenceError
from docpatch.verify.stream import PARAGRAPHS, TEXTS, Stream

# A link names a relationship of its own part, so a copy's differs.
_LINKS = (A.hlinkClick, A.hlinkMouseOver)


def check(copy: Copy, place: Element, elements: Sequence[Element], words: Words) -> None:
    """`place` is where the error is said to be."""
    if not words.copy_of:
        if [stream.text for stream in _streams(elements)] != list(filter(None, words.text.split("\n"))):
            raise DifferenceError(place, "the new content's text is not what the request said")
        return
    originals = [own if (twin := copy.twin(own)) is None else twin for own in words.copy_of]
    if list(map(_formatted, _streams(elements))) != list(map(_formatted, _streams(originals))):
        raise DifferenceError(place, "the copy lost or changed text or formatting")


def require_no_text(place: Element, element: Element) -> None:
    if any(leaf.text for leaf in element.iter(*TEXTS)):
        raise DifferenceError(place, "text would go with the wrapper")


def _streams(elements: Sequence[Element]) -> Iterator[Stream]:
    """The paragraphs that have text, after any text that lies outside one. Second copies are passed over."""
    second = {p for e in elements for fallback in e.iter(MC.Fallback) for p in fallback.iter(*PARAGRAPHS)}
    loose = Stream.of_inline([e for e in elements if next(e.iter(W.p, A.p), None) is None or e.tag == W.r])
    paragraphs = (Stream([p]) for e in elements for p in e.iter(*PARAGRAPHS) if p not in second)
    return (stream for stream in (loose, *paragraphs) if stream.text)


def _formatted(stream: Stream) -> object:
    formats = ([entry for entry in own.properties if entry[0] not in _LINKS] for own in stream.formats)
    return stream.text, [(own, len(list(same))) for own, same in groupby(formats)]
