"""A map of the document: its main headings with their ranges, its tables, and counts."""

import re

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol import lines, outline_map
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.protocol.outline_map import Entry
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.views import blanks, outline

_TOKENS, _TABLE_TOKENS = 660, 200
_SHORT, _STRETCHES = 70, 12
_LOWER_LEVEL_TOKENS = 260  # Lower headings are worth their place only in a short map, or one that zooms in.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = f"[{_UNSPACED}]|[^\\s{_UNSPACED}\u3000-\u303f，：；！？（）]+"
_NUMERAL = "[一二三四五六七八九十百零〇]+"
# The typed numbers of Chinese headings, from the highest level down.
_TYPED_NUMBERS = (
    *(f"第(?:{_NUMERAL}|\\d+)(?:{unit})" for unit in ("[编篇]|部分", "章", "[节節]", "[条條]")),
    f"{_NUMERAL}、",
    f"[（(]{_NUMERAL}[）)]",
)


def view(model: WordModel, targets: list[Node]) -> Listing:
    story = model.body
    elements = [span.paragraph.element for target in targets for span in model.spans(target)]
    inside = sorted({story.index(e) for e in elements if e.tag == W.p and model.story_of(e) is story})
    indexes = inside if targets else list(range(len(story)))
    filled = [index for index in indexes if story.texts[index].strip()]
    tables = _tables(model, set(indexes))
    table_lines = outline_map.fitted("t", tables, _TABLE_TOKENS) if tables else []
    budget = _TOKENS - outline_map.tokens(table_lines)
    entries = _headings(model, indexes, filled, budget if targets else _LOWER_LEVEL_TOKENS)
    summary = dict(outline.summary(model))
    counts = summary["counts"] | {"blanks": (blanks.view(model, targets).summary or {})["count"]}
    counts["words"] = sum(_word_count(story.texts[index]) for index in filled)
    summary["counts"] = lines.plain(model, {name: count for name, count in counts.items() if count})
    found = [*(outline_map.fitted("p", entries, budget) if entries else []), *table_lines]
    return lines.listing(found or [f"p{indexes[0] + 1} (no text)" if indexes else "(no text)"], summary)


def _headings(model: WordModel, indexes: list[int], filled: list[int], budget: int) -> list[Entry]:
    if not filled:
        return []
    story = model.body
    places = numbering.Numbering(model)
    levels = {index: model.headings[index] for index in filled if index in model.headings}
    if len(levels) < 3:
        levels = _looking_like_headings(model, filled) | levels
    if len(levels) < 2:
        levels = dict.fromkeys(filled[:: -(-len(filled) // _STRETCHES)], 1)
    # Contracts give every clause one heading style, and tell them apart by their numbers.
    numbered = {index: place.level + 1 for index in levels if (place := places.of(story.paragraph(index)))}
    levels |= numbered if len(set(numbered.values())) > 1 else {}
    labels = numbering.labels(model) if numbered else {}

    def entries(deepest: int) -> list[Entry]:
        starts = sorted({filled[0], *(index for index, level in levels.items() if level <= deepest)})
        return [
            Entry(start + 1, end, f"{labels.get(story.paragraph(start), '')} {_lead(story.texts[start])}")
            for start, end in zip(starts, [*starts[1:], indexes[-1] + 1], strict=True)
        ]

    depths = sorted(set(levels.values()))
    chosen = entries(depths[0])
    for depth in depths[1:]:
        deeper = entries(depth)
        if len(chosen) > 3 and not outline_map.fits("p", deeper, budget):
            break
        chosen = deeper
    return chosen


def _word_count(text: str) -> int:
    """Each Chinese or Japanese character counts as a word."""
    return len(text.split() if text.isascii() else re.findall(_WORD, text))


def _typed_level(text: str) -> int:
    """From 1 for a heading such as "一、总则", or 0 if the text has no such number or ends as a sentence does."""
    if text.isascii() or text[-1] in "。；，！":
        return 0
    return next((level for level, number in enumerate(_TYPED_NUMBERS, 1) if re.match(number, text)), 0)


def _lead(text: str) -> str:
    """A clause's run-in heading, such as "Fees" in "Fees. The customer pays…"."""
    return re.split(r"(?<=[^\W\d]{3})\.\s", text, maxsplit=1)[0]


def _looking_like_headings(model: WordModel, filled: list[int]) -> dict[int, int]:
    """Short paragraphs outside tables that are bold, large or numbered in Chinese, as headings made by hand are.

    The size gives the level, and then the kind of number.
    """
    story = model.body

    def formatting(index: int) -> tuple[float, bool]:
        paragraph = model.paragraph(story.part, story.paragraph(index))
        runs = [piece.run for piece in paragraph.pieces if piece.text.strip(" .:")]
        ends = [model.catalogue.run_values(paragraph, run) for run in runs[:1] + runs[-1:]]
        return min((end["size"] for end in ends), default=0), bool(ends) and all(
            end.get("bold") for end in ends
        )

    usual = formatting(max(filled, key=lambda index: len(story.texts[index])))[0]
    sizes: dict[int, tuple[float, int]] = {}
    for index in filled:
        text = story.texts[index].strip()
        is_short = len(text) <= _SHORT and text[-1] not in ",;" and any(map(str.isalpha, text))
        if is_short and xml.ancestor(story.paragraph(index), W.tc) is None:
            size, is_bold = formatting(index)
            typed = _typed_level(text)
            sizes |= {index: (size, -typed)} if typed or is_bold or size >= usual + 2 else {}
    ranks = sorted(set(sizes.values()), reverse=True)
    return {index: ranks.index(size) + 1 for index, size in sizes.items()}


def _tables(model: WordModel, indexes: set[int]) -> list[Entry]:
    story, found = model.body, []
    for number, table in enumerate(story.tables, 1):
        paragraphs = list(reader.paragraphs_in(table))
        if paragraphs and not indexes.isdisjoint(
            own := range(story.index(paragraphs[0]), story.index(paragraphs[-1]) + 1)
        ):
            texts = [text for index in own[:60] if (text := story.texts[index].strip())]
            starts = "|".join(
                text if len(text) <= 20 else text[:20].rsplit(" ", 1)[0] + "…" for text in texts[:6]
            )
            found.append(Entry(number, number, starts, f"p{own[0] + 1}..p{own[-1] + 1}"))
    return found
