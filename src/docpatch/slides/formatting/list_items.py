"""A deck's half of `set_list`. PowerPoint counts a run of paragraphs that share a level, a scheme and a start."""

from collections.abc import Sequence
from itertools import takewhile

from docpatch.drawing import fills, values
from docpatch.drawing.paragraph import level_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.formatting import text_styles
from docpatch.slides.formatting.inheritance import BULLETS, Layers, TextStyles
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.content import ParagraphFormat
from docpatch.text.list_request import ListRequest, Marker
from docpatch.text.paragraph import Paragraph

_ENDINGS = {("", "."): "Period", ("", ")"): "ParenR", ("(", ")"): "ParenBoth"}
_SERIES = {
    "decimal": "arabic", "lowerLetter": "alphaLc", "upperLetter": "alphaUc", "lowerRoman": "romanLc",
    "upperRoman": "romanUc",
}  # fmt: skip
_SCHEMES = {
    **{
        Marker(format_, *ends): series + name
        for format_, series in _SERIES.items()
        for ends, name in _ENDINGS.items()
    },
    Marker("decimal", ""): "arabicPlain",
    Marker("decimalEnclosedCircle", ""): "circleNumDbPlain",
    Marker("chineseCountingThousand", "", "、"): "ea1JpnChsDbPeriod",
    Marker("chineseCountingThousand", "", "."): "ea1ChsPeriod",
}
_KINDS = {A.buAutoNum: "number", A.buChar: "bullet", A.buBlip: "bullet", A.buNone: "none"}
_HANGING_EMU_PER_POINT = {"bullet": 15875, "number": 19050}


def apply(edit: Edit, paragraphs: Sequence[Paragraph], wanted: ListRequest) -> None:
    if wanted.continued is not None:
        raise DocpatchError(
            "INVALID_REQUEST", 'A slide\'s list cannot continue another. Give "start" instead.'
        )
    items = [paragraph for paragraph in paragraphs if isinstance(paragraph, SlideParagraph)]
    if not items:
        raise DocpatchError("UNSUPPORTED_OPERATION", "Text in a chart cannot be a list.")
    for item in items:
        item.require_plain_shape()
        if wanted.level is not None:
            item.format(edit, ParagraphFormat(level=wanted.level))
        if wanted.kind is not None and (wanted.marker or _kind(edit, item.part, item.element) != wanted.kind):
            _give_bullet(edit, item, wanted.kind, wanted.marker)
        if wanted.color:
            edit.steps.put(
                item.element, xml.make(A.buClr, None, fills.color(edit.package, wanted.color)), within=[A.pPr]
            )
        text_styles.take_bullet(edit, item.element)
    if wanted.start is not None:
        _restart(edit, items[0], wanted.start)
    kinds = {_kind(edit, item.part, item.element) for item in items}
    edit.confirm(wanted.kind is None or kinds == {wanted.kind}, "the paragraphs are in that kind of list")


def _layers(edit: Edit, part: str, paragraph: Element) -> Layers:
    return TextStyles(edit.package, part, xml.parent_of(paragraph)).paragraph(paragraph)


def _kind(edit: Edit, part: str, paragraph: Element) -> str:
    bullet = _layers(edit, part, paragraph).child(*BULLETS)
    return "none" if bullet is None else _KINDS[xml.tag_of(bullet.element)]


def _give_bullet(edit: Edit, item: SlideParagraph, kind: str, marker: Marker | None) -> None:
    steps, styles = edit.steps, TextStyles(edit.package, item.part, xml.parent_of(item.element))
    layers = styles.paragraph(item.element)
    margin, indent = values.emu(layers.get("marL")), values.emu(layers.get("indent"))
    size = values.points(styles.run(item.element, item.element.find(f"{A.r}/{A.rPr}")).get("sz"), 18)
    # The bullet stays where the text began, and the text hangs beside it.
    hanging = 0 if kind == "none" else max(-indent, round(size * _HANGING_EMU_PER_POINT[kind]))
    own = steps.ensure(item.element, A.pPr)
    steps.set(own, {"marL": str(max(0, margin + min(indent, 0)) + hanging), "indent": str(-hanging)})
    steps.drop(own, A.buFont, A.buFontTx)
    if kind == "none":
        steps.put(own, xml.make(A.buNone))
        return
    steps.put(own, xml.make(A.buFont, {"typeface": "Arial" if kind == "bullet" else "+mj-lt"}))
    if kind == "bullet":
        steps.put(own, xml.make(A.buChar, {"char": marker.before if marker else "•"}))
    elif scheme := _SCHEMES.get(marker or Marker("decimal", "", ".")):
        steps.put(own, xml.make(A.buAutoNum, {"type": scheme}))
        if values.fraction(layers.below(A.buSzPct).get("val"), 1) < 0.9:  # That size was meant for a dot.
            steps.put(own, xml.make(A.buSzTx))
    else:
        message = (
            'On a slide, a "marker" is 1, a, A, i or I written as "1.", "1)" or "(1)"; or "1", "①" or "一、".'
        )
        raise DocpatchError("INVALID_REQUEST", message)


def _restart(edit: Edit, first: SlideParagraph, start: int) -> None:
    def scheme(paragraph: Element) -> tuple[str | None, str] | None:
        bullet = _layers(edit, first.part, paragraph).child(*BULLETS)
        is_counted = bullet is not None and bullet.element.tag == A.buAutoNum
        return (
            (bullet.element.get("type"), bullet.element.get("startAt", "1"))
            if bullet and is_counted
            else None
        )

    def peers(*, preceding: bool) -> list[Element]:
        found = []
        for paragraph in first.element.itersiblings(A.p, preceding=preceding):
            if level_of(paragraph) < level_of(first.element):
                break
            if level_of(paragraph) == level_of(first.element) and paragraph.find(A.r) is not None:
                found.append(paragraph)
        return found

    if (own := scheme(first.element)) is None:
        raise DocpatchError("INVALID_REQUEST", 'That paragraph is not numbered. Give "kind":"number" too.')
    if [scheme(paragraph) for paragraph in peers(preceding=True)[:1]] == [(own[0], str(start))]:
        message = (
            "PowerPoint would count on from the item above. Put a paragraph without a number between them."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    following = list(takewhile(lambda paragraph: scheme(paragraph) == own, peers(preceding=False)))
    for paragraph in (first.element, *following):
        attributes = {"type": own[0] or "arabicPeriod"} | ({"startAt": str(start)} if start > 1 else {})
        edit.steps.put(paragraph, xml.make(A.buAutoNum, attributes), within=[A.pPr])
