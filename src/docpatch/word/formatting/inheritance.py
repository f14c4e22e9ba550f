"""What a paragraph or run inherits from its styles, its list, its table and the document's defaults."""

from collections.abc import Iterator
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT, measure_emu
from docpatch.word.model import WordModel
from docpatch.word.paragraphs.reader import is_on, value
from docpatch.word.table import style_options

DIRECT = "direct"

UNSTATED_POINTS = 10
"""The size of text for which nothing states one."""
_EDGES = {
    "header_row": "firstRow",
    "total_row": "lastRow",
    "first_column": "firstCol",
    "last_column": "lastCol",
}


class Layer(NamedTuple):
    properties: Element
    source: str
    """`DIRECT`, "list", "default" or a style's name."""


def of_paragraph(model: WordModel, paragraph: Element, level: Element | None = None) -> list[Layer]:
    """Layers of `w:pPr`, nearest first. `level` is the `w:lvl` of the paragraph's list."""
    holders = [(paragraph, DIRECT), *_chain(model, model.styles.of(paragraph)), *_of_table(model, paragraph)]
    if level is not None:
        # A list's indents give way to whatever names the list, and win over what that is based on.
        naming = (n for n, (holder, _) in enumerate(holders) if value(holder, W.pPr, W.numPr, W.numId))
        holders.insert(next(naming, 0) + 1, (level, "list"))
    return _layers(model, holders, W.pPr)


def of_run(model: WordModel, paragraph: Element, run: Element) -> list[Layer]:
    """Layers of `w:rPr`, nearest first. For the paragraph's mark, `run` is its `w:pPr`."""
    holders = [
        (run, DIRECT),
        *_chain(model, value(run, W.rPr, W.rStyle)),
        *_chain(model, model.styles.of(paragraph)),
        *_of_table(model, paragraph),
    ]
    return _layers(model, holders, W.rPr)


def of_style(model: WordModel, style: Element | None, tag: str) -> list[Layer]:
    """Without a style, only the document's defaults."""
    return _layers(model, list(_chain(model, None if style is None else style.get(W.styleId))), tag)


def nearest(layers: list[Layer], tag: str, *attributes: str) -> Layer | None:
    """The nearest property of a name, having any of `attributes` if some are given."""
    for properties, source in layers:
        found = properties.find(tag)
        if found is not None and (not attributes or any(name in found.attrib for name in attributes)):
            return Layer(found, source)
    return None


def size_points(layers: list[Layer]) -> float:
    size = nearest(layers, W.sz, W.val)
    emu = measure_emu(size.properties.get(W.val), EMU_PER_POINT / 2) if size else None
    return emu / EMU_PER_POINT if emu else UNSTATED_POINTS


def language(model: WordModel, paragraph: Element, run: Element) -> str:
    """A tag such as "de-AT". For the paragraph's mark, `run` is its `w:pPr`."""
    found = nearest(of_run(model, paragraph, run), W.lang, W.val)
    return "en-US" if found is None else found.properties.get(W.val, "")


def is_right_to_left(layers: list[Layer]) -> bool:
    return (found := nearest(layers, W.bidi)) is not None and is_on(found.properties)


def _layers(model: WordModel, holders: list[tuple[Element, str]], tag: str) -> list[Layer]:
    own = [Layer(found, source) for holder, source in holders if (found := holder.find(tag)) is not None]
    return own + defaults(model, tag)


def defaults(model: WordModel, tag: str) -> list[Layer]:
    part = model.styles.part
    found = model.package.xml(part).iterfind(f"{W.docDefaults}/{tag}Default/{tag}") if part else ()
    return [Layer(own, "default") for own in found]


def _chain(model: WordModel, id_: str | None) -> Iterator[tuple[Element, str]]:
    return ((style, model.styles.name(style.get(W.styleId))) for style in model.styles.chain(id_))


def _of_table(model: WordModel, paragraph: Element) -> Iterator[tuple[Element, str]]:
    cell = xml.ancestor(paragraph, W.tc, W.txbxContent)
    table = None if cell is None or cell.tag != W.tc else xml.ancestor(cell, W.tbl)
    if cell is None or table is None:
        return
    styles = list(_chain(model, value(xml.child(table, W.tblPr), W.tblStyle)))
    for edge in _edges(table, cell) if styles else ():
        for style, name in styles:
            yield from ((part, name) for part in style.iterchildren(W.tblStylePr) if part.get(W.type) == edge)
    yield from styles


def _edges(table: Element, cell: Element) -> Iterator[str]:
    """The conditional formats of its table's style that reach a cell. Bands are left out: they shade cells."""
    options, row = style_options.read(table), xml.ancestor(cell, W.tr)
    for option, name in _EDGES.items():
        element = row if name.endswith("Row") else cell
        if options[option] and element is not None:
            beyond = element.itersiblings(str(element.tag), preceding=name.startswith("first"))
            if next(beyond, None) is None:
                yield name
