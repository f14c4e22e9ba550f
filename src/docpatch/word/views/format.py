"""The formatting that each paragraph and its text really have, and where it comes from."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from docpatch.drawing.theme import theme_of
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import utf16
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.formatting import effective, inheritance
from docpatch.word.formatting.effective import Value
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel
from docpatch.word.stories import Story

_Look = dict[str, Value]
_SHOWN = 40


def view(model: WordModel, targets: list[Node]) -> Listing:
    """`format` holds for most of the text, grouped by its source; `runs` has what differs from that."""
    reader = _Reader(model)
    spans = [span for target in targets for span in model.spans(target) if span.paragraph.element.tag == W.p]
    rows = (
        (partial(reader.row, span) for span in spans)
        if targets
        else (
            partial(reader.row_at, story, index) for story in model.stories() for index in range(len(story))
        )
    )
    return Listing(["at", "text", "style", "format", "runs"], rows)


class _Reader:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._numbering = Numbering(model)
        self._theme = theme_of(model.package, model.package.main)

    def row_at(self, story: Story, index: int) -> Row:
        return self.row(Span.whole(self._model.paragraph(story.part, story.paragraph(index))))

    def row(self, span: Span) -> Row:
        element, styles = span.paragraph.element, self._model.styles
        stretches = list(self._stretches(span))
        usual = _usual(stretches) or self._look(element, next(element.iterchildren(W.pPr), element), "")
        by_source: dict[str, dict[str, Any]] = {}
        for name, own in (usual | effective.of_paragraph(self._model, self._numbering, element)).items():
            by_source.setdefault(own.source, {})[name] = own.value
        if place := self._numbering.of(element):
            by_source.setdefault("list", {})["level"] = place.level
        return {
            "at": span.paragraph.node,
            "text": excerpt(span.text, _SHOWN),
            "style": styles.name(styles.of(element)),
            "format": by_source,
            "runs": list(_differences(span, stretches, usual)),
        }

    def _stretches(self, span: Span) -> Iterator[tuple[int, int, _Look]]:
        pieces = span.paragraph.pieces_in(span.start, span.end)
        sample = next(filter(effective.is_east_asian, set(span.text)), "")
        looks = ((piece, self._look(span.paragraph.element, piece.run, sample)) for piece in pieces)
        for look, group in groupby(looks, lambda pair: pair[1]):
            own = [piece for piece, _ in group]
            yield max(own[0].start, span.start), min(own[-1].end, span.end), look

    def _look(self, paragraph: Element, run: Element, text: str) -> _Look:
        return effective.run_values(inheritance.of_run(self._model, paragraph, run), self._theme, text)


def _usual(stretches: list[tuple[int, int, _Look]]) -> _Look:
    lengths: Counter[tuple[tuple[str, Value], ...]] = Counter()
    for start, end, look in stretches:
        lengths[tuple(look.items())] += end - start
    return dict(lengths.most_common(1)[0][0]) if lengths else {}


def _differences(
    span: Span, stretches: list[tuple[int, int, _Look]], usual: _Look
) -> Iterator[dict[str, Any]]:
    text, reached, units = span.paragraph.text, 0, 0
    for start, end, look in stretches:
        first = units + utf16.units(text[reached:start])
        reached, units = end, first + utf16.units(text[start:end])
        own = {
            name: found
            for name, found in look.items()
            if name not in usual or usual[name].value != found.value
        }
        lacking = {name: False if usual[name].value is True else None for name in usual if name not in look}
        if own or lacking:
            row = {"range": [first, units]}
            sources = sorted({found.source for found in own.values()} - {inheritance.DIRECT})
            values = {name: found.value for name, found in own.items()} | lacking
            yield (
                row
                | {"text": excerpt(text[start:end], _SHOWN)}
                | values
                | ({"from": sources[0]} if sources else {})
            )
