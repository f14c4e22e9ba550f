"""A Word paragraph as formatted HTML."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from docpatch.compare.facts import markup_of
from docpatch.compare.page.markup import Content, color, picture, tag
from docpatch.compare.phrases import Phrase
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import PIC, WP, C, M, W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.text.stream import Marker, Piece, Stream
from docpatch.word.drawings import images
from docpatch.word.formatting import effective, inheritance, numbering
from docpatch.word.formatting.inheritance import Layer
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_SWITCHES = {
    "bold": "font-weight:700", "italic": "font-style:italic", "underline": "text-decoration:underline",
    "strike": "text-decoration:line-through", "all_caps": "text-transform:uppercase", "hidden": "opacity:.55",
    "small_caps": "font-variant:small-caps", "superscript": "vertical-align:super;font-size:.7em",
    "subscript": "vertical-align:sub;font-size:.7em",
}  # fmt: skip
_SMALLEST_PT, _LARGEST_PT, _WIDEST_PX = 10.5, 40, 560
_MEASURES = ("left_indent", "first_line_indent", "space_before", "space_after")
_USUAL_SIZES = {"ch": 14, "lines": 12}
"""A character in pixels and a line in points, for indents and spacing that a file counts in those."""


class Painter:
    """For one version of the document."""

    def __init__(self, model: WordModel) -> None:
        self.model, self._numbering = model, numbering.Numbering(model)
        self._theme = theme_of(model.package, model.package.main)
        self._rules: dict[Hashable, str] = {}
        """CSS by the formatting that it was made from, which most of a document repeats."""
        self._commented: tuple[Stream | None, list[range]] = None, []

    @cached_property
    def labels(self) -> dict[Element, str]:
        """A symbol font's bullet shows as a plain one."""
        items = numbering.items(self.model).items()
        return {own: re.sub("[\ue000-\uf8ff]", "•", item.label) for own, item in items if item.label}

    @cached_property
    def _note_numbers(self) -> dict[tuple[str, str | None], int]:
        counted = ((kind, enumerate(self.model.counted(kind), 1)) for kind in reader.NOTE_REFERENCES.values())
        return {(kind, node.element.get(W.id)): number for kind, nodes in counted for number, node in nodes}

    def paragraph_style(self, paragraph: Element) -> str:
        level = (place := self._numbering.of(paragraph)) and self._numbering.level(place)
        layers = inheritance.of_paragraph(self.model, paragraph, level.element if level else None)
        if (key := ("paragraph", *map(_identity, layers))) not in self._rules:
            self._rules[key] = self._paragraph_rules(layers)
        return self._rules[key]

    def run_style(self, paragraph: Element, run: Element) -> str:
        layers = inheritance.of_run(self.model, paragraph, run)
        if (key := ("run", *map(_identity, layers))) not in self._rules:
            self._rules[key] = self._run_rules(layers)
        return self._rules[key]

    def _paragraph_rules(self, layers: list[Layer]) -> str:
        values = {name: own.value for name, own in effective.paragraph_values(layers).items()}
        for name in _MEASURES:
            if isinstance(counted := values.get(name), str):
                number = counted.rstrip(ascii_lowercase)
                values[name] = float(number) * _USUAL_SIZES[counted.removeprefix(number)]
        indent = min(max(values.get("left_indent", 0), 0), 160)
        rules = [f"text-align:{values.get('alignment', 'start')}".replace("distribute", "justify")]
        rules += [
            f"padding-inline-start:{indent:g}px",
            f"text-indent:{max(values.get('first_line_indent', 0), -indent):g}px",
        ]
        rules += [f"padding-top:{min(values.get('space_before', 0), 18):g}pt"]
        return ";".join([*rules, f"padding-bottom:{min(values.get('space_after', 0), 12):g}pt"])

    def _run_rules(self, layers: list[Layer]) -> str:
        values: dict[str, Any] = {
            name: own.value for name, own in effective.run_values(layers, self._theme).items()
        }
        rules = [f"font-size:{min(max(values.get('size', 11), _SMALLEST_PT), _LARGEST_PT):g}pt"]
        rules += [rule for name, rule in _SWITCHES.items() if values.get(name)]
        if family := re.sub(r"[^\w \-]", "", str(values.get("font", ""))):
            is_serif = re.search("Times|Georgia|Garamond|Cambria|Book|Palatino|Serif", family)
            rules.append(f"font-family:'{family}',{'serif' if is_serif else 'sans-serif'}")
        stated = inheritance.nearest(layers, W.color)
        if (ink := color(stated and stated.properties.get(W.val))) not in ("", "auto", "#000000"):
            rules.append(f"--ink:{ink}")
        if wash := color(values.get("highlight")):
            rules.append(f"--wash:{wash}")
        return ";".join(rules)

    def stretch(self, stream: Stream, start: int, end: int, *, is_changed: bool = False) -> Iterator[Content]:
        """The text in a range, with the markers inside it and at its end."""
        if self._commented[0] is not stream:
            self._commented = stream, _commented(stream)
        paragraph, commented = stream.mark.element, self._commented[1]
        first, last = (bisect_left(stream.items, at, key=lambda item: item.start) for at in (start, end + 1))
        for item in stream.items[max(first - 1, 0) : last]:
            if isinstance(item, Piece) and (text := item.between(start, end)):
                classes = ["run", *("commented" for own in commented if item.start in own)][:2]
                classes += ["link"] * any(own.kind == "link" for own in item.enclosures)
                yield tag("span", " ".join(classes), text, style=self.run_style(paragraph, item.run))
            elif isinstance(item, Marker) and not any(own.tag in reader.REMOVED for own in item.revisions):
                is_leading = item.start == start == 0 and (end > 0 or not stream.text)
                yield from (
                    self.marker(item.element, is_changed=is_changed)
                    if is_leading or start < item.start <= end
                    else ()
                )

    def marker(self, element: Element, *, is_changed: bool) -> Iterator[Content]:
        if element.tag in reader.NOTE_REFERENCES:
            number = self._note_numbers.get(
                (reader.NOTE_REFERENCES[xml.tag_of(element)], element.get(W.id)), "*"
            )
            yield tag("sup", "aside", str(number))
        elif element.tag in (M.oMath, M.oMathPara):
            yield tag("i", "aside", "".join(own.text or "" for own in element.iter(M.t)))
        elif element.tag == W.br:
            yield tag("span", "aside chip", Phrase("Page break", "分页符"))
        elif element.find(f".//{C.chart}") is not None:
            yield tag("span", "aside chip", Phrase("Chart", "图表"))
        elif (shown := element.find(f".//{PIC.pic}")) is not None and is_changed:
            package = self.model.package
            size = [
                int(own) / EMU_PER_PIXEL
                if (own := xml.attribute(element, f".//{WP.extent}", name) or "").isdecimal()
                else 96
                for name in ("cx", "cy")
            ]
            scale = min(1, _WIDEST_PX / max(*size, 1))
            part = package.target(package.part_of(element) or "", images.id_of(shown))
            made = picture(package, part, size[0] * scale, size[1] * scale)
            yield tag("span", "aside chip", Phrase("Picture", "图片")) if made is None else made
        elif len(element) and element.tag != W.fldChar and element.find(f".//{W.txbxContent}") is None:
            yield tag("span", "aside chip", Phrase("Picture", "图片"))


def _identity(layer: Layer) -> Hashable:
    return markup_of(layer.properties) if layer.source == inheritance.DIRECT else layer.properties


def _commented(stream: Stream) -> list[range]:
    markers = [item for item in stream.items if isinstance(item, Marker)]
    starts, ends = (
        {item.element.get(W.id): item.start for item in markers if item.element.tag == own}
        for own in (W.commentRangeStart, W.commentRangeEnd)
    )
    return [range(starts.get(id_, 0), ends.get(id_, len(stream.text))) for id_ in starts | ends]
