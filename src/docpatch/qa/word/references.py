"""Cross-references and links that lead nowhere, and tables of contents that no longer match the headings."""

import re
from collections.abc import Iterator

from docpatch.package import fields, xml
from docpatch.package.fields import Field, FieldParser
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.qa.finding import Finding
from docpatch.word.anchors import plain
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import Story

_REFERENCES = ("REF", "PAGEREF", "NOTEREF")
_ALWAYS_THERE = ("_top", "_goback")


def broken(model: WordModel) -> Iterator[Finding]:
    """A table of contents with a dead entry is stale, not broken: refreshing mends it."""
    wanted = [
        (story.part, _paragraph(field.begin), name)
        for story in model.stories()
        for field in _fields(story)
        if (name := _bookmark_of(field)) and not _is_in_contents(field)
    ]
    names = _bookmark_names(model) if wanted else set()
    for part, paragraph, name in dict.fromkeys(each for each in wanted if each[2].casefold() not in names):
        message = f'A reference here leads to the bookmark "{name}", which does not exist.'
        yield Finding("broken_reference", part, paragraph, message, name)


def stale_contents(model: WordModel) -> Iterator[Finding]:
    from docpatch.word.fields.contents import paragraphs_of  # A receipt does not run this rule.

    body = model.body
    found = _fields(body)
    for number, contents in enumerate(field for field in found if field.name == "TOC"):
        first = _paragraph(contents.begin)
        shown = paragraphs_of(model, contents, first, _paragraph(contents.end))
        indexes = range(body.index(first), body.index(first) + len(shown))
        names = _bookmark_names(model)
        dead = {
            body.index(_paragraph(field.begin))
            for field in found
            if (name := _bookmark_of(field)) and name.casefold() not in names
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
                first,
                message,
                number,
                len(faults),
                {"op": "refresh_fields"},
            )


def _unlisted(model: WordModel, instruction: str, indexes: range) -> Iterator[str]:
    """The headings that the table should list and does not."""
    switches = fields.arguments(instruction)
    if switches.keys() & {"\\a", "\\b", "\\c"} or (any(switches) and "\\o" not in switches):
        return
    levels = re.match(r"(\d)-(\d)", switches.get("\\o", ""))
    first, last = map(int, levels.groups()) if levels else (1, 9)
    body, styles = model.body, model.styles
    # An entry is a number, the heading and a page, parted by tabs; the heading may hold tabs too.
    entries = [plain(re.sub(r"\t[^\t]{0,8}$", "", body.texts[index])) for index in indexes]
    endings = {entry[start.start() :] for entry in entries for start in re.finditer(r"^|\b\w|(?<= )", entry)}
    for index, level in model.headings.items():
        text, paragraph = body.texts[index], body.paragraph(index)
        is_by_style = styles.name(styles.of(paragraph)).casefold().startswith("heading")
        is_wanted = first <= level <= last and index not in indexes and (is_by_style or "\\u" in switches)
        if is_wanted and text.strip() and plain(text) not in endings:
            yield text


def _bookmark_names(model: WordModel) -> set[str]:
    return {*_ALWAYS_THERE, *model.bookmark_names()}


def _fields(story: Story) -> list[Field]:
    """The whole fields. A link to a bookmark counts as the field that it equals."""
    parser = FieldParser()
    for element in story.find(W.fldChar, W.instrText, W.fldSimple, W.hyperlink):
        if xml.ancestor(element, W.p) is None or xml.ancestor(element, *reader.REMOVED) is not None:
            continue
        if element.tag != W.hyperlink:
            parser.read(element)
        elif (name := element.get(W.anchor)) and not element.get(R.id) and reader.text_of(element):
            parser.add_simple(element, f"HYPERLINK \\l {fields.quoted(name)}")
    return [field for field in parser.fields if field.is_whole]


def _bookmark_of(field: Field) -> str | None:
    name = field.name
    switches = fields.arguments(field.instruction) if name in (*_REFERENCES, "HYPERLINK") else {}
    if name == "HYPERLINK":
        return None if switches.get("") else switches.get("\\l")
    return switches.get("")


def _is_in_contents(field: Field) -> bool:
    outer = field.parent
    while outer and outer.name != "TOC":
        outer = outer.parent
    return outer is not None


def _paragraph(marker: Element | None) -> Element:
    assert marker is not None
    return next(marker.iterancestors(W.p))
