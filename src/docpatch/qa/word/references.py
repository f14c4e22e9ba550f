"""Cross-references and links that lead nowhere, and tables of contents that no longer match the headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.qa.finding import Finding
from docpatch.word.anchors import plain
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import Story

_REFERENCE = re.compile(r'\s*(?:(?:PAGE|NOTE)?REF|HYPERLINK\s+\\l)\s+"?([^\s"\\]+)', re.IGNORECASE)
_CONTENTS = re.compile(r"\s*TOC\b", re.IGNORECASE)
_LEVELS = re.compile(r'\\o\s*(?:["“]?(\d)-(\d))?', re.IGNORECASE)
_ALWAYS_THERE = ("_top", "_goback")


class Field(NamedTuple):
    """A field, or a link to a bookmark written as the field that it equals."""

    instruction: str
    first: Element
    last: Element
    """Its first and last paragraphs."""
    is_in_contents: bool


def broken(model: WordModel) -> Iterator[Finding]:
    """A table of contents with a dead entry is stale, not broken: refreshing mends it."""
    wanted = [
        (story, field, reference[1])
        for story in model.stories()
        for field in _fields(story)
        if not field.is_in_contents and (reference := _REFERENCE.match(field.instruction))
    ]
    names = _bookmark_names(model) if wanted else set()
    missing = {(s.part, field.first, name): None for s, field, name in wanted if name.casefold() not in names}
    for part, paragraph, name in missing:
        message = f'A reference here leads to the bookmark "{name}", which does not exist.'
        yield Finding("broken_reference", part, paragraph, message, name)


def stale_contents(model: WordModel) -> Iterator[Finding]:
    body = model.body
    fields = list(_fields(body))
    for number, contents in enumerate(field for field in fields if _CONTENTS.match(field.instruction)):
        indexes = range(body.index(contents.first), body.index(contents.last) + 1)
        names = _bookmark_names(model)
        dead = {
            body.index(field.first)
            for field in fields
            if (reference := _REFERENCE.match(field.instruction)) and reference[1].casefold() not in names
        }
        faults = [f'lacks "{excerpt(text, 40)}"' for text in _unlisted(model, contents.instruction, indexes)]
        faults += [
            f'has a dead entry "{excerpt(body.texts[index], 40)}"' for index in indexes if index in dead
        ]
        if faults:
            more = f", and has {len(faults) - 1} more such faults" if len(faults) > 1 else ""
            message = f"The table of contents {faults[0]}{more}."
            yield Finding(
                "stale_contents",
                body.part,
                contents.first,
                message,
                number,
                len(faults),
                {"op": "refresh_fields"},
            )


def _unlisted(model: WordModel, instruction: str, indexes: range) -> Iterator[str]:
    """The headings that the table should list and does not."""
    levels = _LEVELS.search(instruction)
    is_partial = re.search(r"\\[abc]\b", instruction, re.IGNORECASE)
    if is_partial or (levels is None and "\\" in instruction):
        return
    first, last = (int(levels[1]), int(levels[2])) if levels and levels[1] else (1, 9)
    body, styles = model.body, model.styles
    # An entry is a number, the heading and a page, parted by tabs; the heading may hold tabs too.
    entries = [plain(re.sub(r"\t[^\t]{0,8}$", "", body.texts[index])) for index in indexes]
    endings = {entry[start.start() :] for entry in entries for start in re.finditer(r"^|\b\w|(?<= )", entry)}
    for index, level in model.headings.items():
        text, paragraph = body.texts[index], body.paragraph(index)
        is_by_style = styles.name(styles.of(paragraph)).casefold().startswith("heading")
        is_wanted = first <= level <= last and index not in indexes and (is_by_style or "\\u" in instruction)
        if is_wanted and text.strip() and plain(text) not in endings:
            yield text


def _bookmark_names(model: WordModel) -> set[str]:
    return {*_ALWAYS_THERE, *(node.element.get(W.name, "").casefold() for node in model.counted("bookmark"))}


def _fields(story: Story) -> Iterator[Field]:
    started: list[Field] = []
    for marker in story.find(W.fldChar, W.instrText, W.fldSimple, W.hyperlink):
        paragraph = xml.ancestor(marker, W.p)
        if paragraph is None or xml.ancestor(marker, *reader.REMOVED) is not None:
            continue
        here = Field("", paragraph, paragraph, any(_CONTENTS.match(outer.instruction) for outer in started))
        kind = marker.get(W.fldCharType)
        if kind == "begin":
            started.append(here)
        elif kind == "end" and started:
            yield started.pop()._replace(last=paragraph)
        elif marker.tag == W.instrText and started:
            started[-1] = started[-1]._replace(instruction=started[-1].instruction + (marker.text or ""))
        elif marker.tag == W.fldSimple:
            yield here._replace(instruction=marker.get(W.instr, ""))
        elif marker.get(W.anchor) and not marker.get(R.id) and marker.find(f".//{W.t}") is not None:
            yield here._replace(instruction=f'HYPERLINK \\l "{marker.get(W.anchor)}"')
