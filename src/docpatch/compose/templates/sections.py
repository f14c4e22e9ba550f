"""Keeps, drops or repeats what stands between `{{#name}}` and `{{/name}}`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from docpatch.compose.templates import blanks, rows
from docpatch.compose.templates.blanks import Blank
from docpatch.compose.templates.tags import Tag
from docpatch.compose.templates.values import Repeat, Shown, Values, loose
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import A, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.tables.content import MOST_ROWS
from docpatch.text.model import format_model
from docpatch.text.paragraph import PlacedHunk, Span
from docpatch.word.model import WordModel

_ZERO = re.compile(r"[$€£¥]?\s?0+(?:[.,]0+)?\s?[%€]?")
_NO = ("", "false", "no", "n", "off", "否", "nein", "non")
_PARAGRAPHS, _ROWS = (W.p, A.p), (W.tr, A.tr)


class Section(NamedTuple):
    tag: Tag
    start: Span
    end: Span

    @property
    def is_inline(self) -> bool:
        return self.start.paragraph.element is self.end.paragraph.element


def outermost(found: Iterable[Blank]) -> list[Section]:
    """The sections among blanks that are in reading order. An `{{else}}` ends one and starts its opposite."""
    open_: list[tuple[Tag, Span]] = []
    sections = []
    for tag, span in ((blank.tag, blank.span) for blank in found if blank.tag and blank.span):
        if tag.opens:
            open_.append((tag, span))
        elif tag.role != "value":
            if not open_ or (
                tag.role == "end"
                and loose(tag.name) not in ("", "if", "unless", "each", loose(open_[-1][0].name))
            ):
                raise DocpatchError(
                    "INVALID_REQUEST",
                    f"{span.text} ends no section that is open there. Correct the template.",
                )
            own, start = open_.pop()
            sections += [] if open_ else [Section(own, start, span)]
            if tag.role == "else":
                open_.append((own._replace(role="if" if own.role == "unless" else "unless"), span))
    if open_:
        raise DocpatchError(
            "INVALID_REQUEST",
            f"{open_[-1][1].text} has no {{{{/{open_[-1][0].name}}}}}. Correct the template.",
        )
    return sections


def showings(edit: Edit, tag: Tag, values: Values) -> list[Values]:
    """The values for each time that a section shows."""
    value = values.find([tag.name])
    if isinstance(value, Repeat):
        raise DocpatchError(
            "INVALID_REQUEST", f'"{tag.name}" leads through a list. Put its section inside one of that list.'
        )
    if value is None and not values.mentions(tag.name):
        edit.warn(f'The data has no "{tag.name}", which was taken as false.')
    text = "" if value is None else str(value).strip().casefold()
    is_no = text in _NO or _ZERO.fullmatch(value.raw if isinstance(value, Shown) else text)
    holds = text == tag.option.casefold() if tag.option else bool(value) and not is_no
    if tag.role == "unless" or not holds:
        return [values] * (holds == (tag.role == "if"))
    if isinstance(value, list):
        return [values.within(Repeat(loose(tag.name), value, ""), item, is_scope=True) for item in value]
    return [
        values.within(Repeat(loose(tag.name), [], ""), value, is_scope=True)
        if isinstance(value, dict)
        else values
    ]


class Expander:
    """Works on the sections that span paragraphs or rows. Those within a paragraph go with its fields."""

    def __init__(self, edit: Edit) -> None:
        self._edit, self._model = edit, format_model(edit)
        self._count = 0
        self.scopes: dict[Element, Values] = {}
        """The values that hold within a paragraph, table or row."""

    def expand(self, found: Sequence[Blank], values: Values) -> None:
        sections = [section for section in outermost(found) if not section.is_inline]
        extents = [self._extent(section) for section in sections]
        tags = dict.fromkeys(span for section in sections for span in section[1:])
        for span in sorted(tags, key=lambda span: -span.start):
            span.paragraph.splice(self._edit, [PlacedHunk(Hunk(span.start, span.end, ""))])
        bare = {
            own.element: own.node
            for own in (span.paragraph for span in tags)
            if _is_bare(own.element, own.text)
        }
        for section, blocks in zip(sections, extents, strict=True):
            part, is_rows = section.start.paragraph.part, bool(blocks) and blocks[0].tag in _ROWS
            blocks = blocks if is_rows else [block for block in blocks if block not in bare]
            each = showings(self._edit, section.tag, values)
            self._count += len(blocks) * max(len(each) - 1, 0)
            limits.require("The number of repeated paragraphs and rows", self._count, MOST_ROWS)
            groups = (
                (self._repeat_rows if is_rows else self._repeat_blocks)(part, blocks, len(each))
                if blocks
                else []
            )
            self._delete(
                [bare.pop(own) for own in list(bare) if is_rows and xml.ancestor(own, *_ROWS) in blocks]
            )
            for group, own in zip(groups, each, strict=False):
                self.scopes.update(dict.fromkeys(group, own))
                self.expand(list(blanks.in_paragraphs(self._model, part, group)), own)
        self._delete(list(bare.values()))

    def values_at(self, element: Element) -> Values | None:
        return next(
            (self.scopes[own] for own in (element, *element.iterancestors()) if own in self.scopes), None
        )

    def _extent(self, section: Section) -> list[Element]:
        """The paragraphs and tables of a section, or its rows."""
        start, end = section.start, section.end
        first, last = start.paragraph.element, end.paragraph.element
        if first.getparent() is not last.getparent():
            top, bottom = (xml.ancestor(own, *_ROWS) for own in (first, last))
            if top is None or bottom is None or top.getparent() is not bottom.getparent():
                raise DocpatchError(
                    "INVALID_REQUEST",
                    f"{start.text} and {end.text} stand neither side by side nor in one table.",
                )
            return self._between(top, bottom)
        edges = [
            (own.paragraph.text[: own.start].strip(), own.paragraph.text[own.end :].strip())
            for own in (start, end)
        ]
        if any(all(map(blanks.has_words, edge)) for edge in edges):
            message = f"{start.text} and {end.text} span paragraphs, so each must stand at the start or end of its own."
            raise DocpatchError("INVALID_REQUEST", message)
        is_ahead = blanks.has_words(edges[0][0]) or not edges[0][1]
        is_behind = blanks.has_words(edges[1][1]) or not edges[1][0]
        blocks = self._between(first, last)
        return blocks[int(is_ahead) : len(blocks) - int(is_behind)]

    def _between(self, first: Element, last: Element) -> list[Element]:
        is_body = xml.parent_of(first).tag == W.body
        inner = [] if first is last else list(takewhile(lambda own: own is not last, first.itersiblings("*")))
        return list(
            dict.fromkeys(
                [first, *(self._edit.package.body.loaded(own) if is_body else own for own in inner), last]
            )
        )

    def _repeat_rows(self, part: str, own: list[Element], count: int) -> list[list[Element]]:
        table = rows.table_of(self._edit, Node("row", part, own[0]))
        every = table.grid.rows
        copies = rows.repeat(self._edit, table, range(every.index(own[0]), every.index(own[-1]) + 1), count)
        return [own, *([row.element for row in copy] for copy in copies)]

    def _repeat_blocks(self, part: str, blocks: list[Element], count: int) -> list[list[Element]]:
        if not count:
            self._delete(
                [Node("paragraph", part, p) for block in blocks for p in blanks.own_paragraphs(block)]
            )
            return []
        return [blocks, *self._copies(blocks, count - 1)]

    def _copies(self, blocks: list[Element], count: int) -> Iterator[list[Element]]:
        last = blocks[-1]
        if count and isinstance(self._model, WordModel):
            from docpatch.word.importer.content import Importer

            importer = Importer(self._edit, self._model, is_version=True)
        for _ in range(count):
            if isinstance(self._model, WordModel):
                importer.anchors.names.clear()
                copies = importer.blocks(blocks, last, after=True)
            else:
                copies = self._edit.steps.insert(list(map(xml.clone, blocks)), after=last, copy_of=blocks)
            last = copies[-1]
            yield copies

    def _delete(self, nodes: list[Node]) -> None:
        """The only paragraph of a cell or a shape stays, empty."""
        holders: dict[Element | None, list[Node]] = {}
        for node in filter(self._edit.is_there, nodes):
            if node.element.find(f"{W.pPr}/{W.sectPr}") is None or self._model.text(node):
                holders.setdefault(node.element.getroottree().getroot(), []).append(node)
        for own in holders.values():
            is_whole = own[0].element.tag == W.p and any(self._model.text(node) for node in own)
            for group in [own] if is_whole else [[node] for node in own]:
                if (
                    self._model.text(group[0])
                    or len(group) > 1
                    or len(xml.parent_of(group[0].element).findall(str(group[0].element.tag))) > 1
                ):
                    self._model.delete_paragraphs(self._edit, one_or_range(group))


def _is_bare(paragraph: Element, text: str) -> bool:
    return not text.strip() and next(paragraph.iter(W.drawing, W.pict, W.br), None) is None
