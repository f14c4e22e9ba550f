"""A Word document's structure, worked out as far as it is asked for."""

from abc import abstractmethod
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.step_log import Step
from docpatch.tables.model import TableModel
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Paragraph
from docpatch.word.fields.open_fields import OpenFields
from docpatch.word.paragraphs import reader
from docpatch.word.state import PatchState
from docpatch.word.stories import BodyStory, Story, story_root

if TYPE_CHECKING:
    from docpatch.word.formatting.list_index import ListIndex
    from docpatch.word.formatting.styles import Styles

_STORIES = ("header", "footer", "footnote", "endnote", "box")
_STORY_PARTS = {W.document, W.hdr, W.ftr, W.footnotes, W.endnotes, W.comments}


class WordModel(TableModel):
    """Node kinds: paragraph, range, heading, table, row, cell, control, bookmark, header, footer, note, box,
    comment, and those of `kind`."""

    format = "word"

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self.open_fields = OpenFields(package)
        self.state = PatchState(package)
        self._lists: dict[Element, ListIndex] = {}
        self._texts: dict[Element, str] = {}
        self._stories: dict[Element, Story] = {}
        self._counted: dict[str, list[Node]] = {}
        self._rows: dict[Element, list[Element]] = {}
        self._positions: dict[int, tuple[Sequence[Any], dict[Any, int]]] = {}

    def outdate(self, step: Step) -> None:
        self.table_state.outdate(step)
        root = step.lineage[-1].tag
        if root not in _STORY_PARTS:
            if root == W.numbering:
                self._follow_lists(step)
            elif root == W.styles:
                self._forget("styles", "headings", "headings_by_name")
            return
        if step.kind == "splice" and step.element.tag == W.p:
            self.story_of(step.element).retext(step.element)
            self._forget("headings_by_name")
        if step.kind == "format" or (step.kind == "splice" and not step.has_markers):
            self._counted.pop("revision", None)
            return
        is_property = step.kind == "properties"
        if is_property and not _is_counted_property(step):
            self._counted.pop("revision", None)
            self._forget(*(("headings", "headings_by_name") if step.lineage[0].tag in (W.p, W.pPr) else ()))
            return
        self._forget_counts(but="section" if _leaves_sections(step) else "")
        self._forget("controls_by_tag", "headings", "headings_by_name")
        if not is_property and step.kind not in ("splice", "inline"):
            self._stories = {}
            self._follow_rows(step)
            if root == W.document and (body := self.__dict__.pop("body", None)) is not None:
                body.pass_on_texts()

    def _follow_rows(self, step: Step) -> None:
        """Spare a long table another reading when rows or paragraphs come or go. Lists are replaced, not changed."""
        is_removal = step.kind == "remove"
        changed = [step.element] if is_removal else step.new
        tags = {own.tag for own in changed}
        if tags == {W.p}:
            return
        table = step.lineage[is_removal]
        rows, self._rows = self._rows.get(table), {}
        beside = step.element if is_removal else step.beside
        if rows is not None and tags == {W.tr} and beside is not None and beside.tag == W.tr:
            at = rows.index(beside) + (not is_removal and beside.getnext() is changed[0])
            self._rows[table] = rows = rows.copy()
            rows[at : at + is_removal] = step.new

    def _follow_lists(self, step: Step) -> None:
        lists = self._lists.pop(step.lineage[-1], None)
        if lists is not None and step.kind == "append" and len(step.lineage) == 1:
            lists.enter(step.new)
            self._lists[step.element] = lists

    def outdate_part(self, part: str) -> None:
        self._forget_counts(but="section")
        if "styles" in self.__dict__ and self.styles.part in (None, part):
            self._forget("styles")

    def _forget_counts(self, *, but: str) -> None:
        self._counted = {but: self._counted[but]} if but in self._counted else {}
        self._positions = {
            key: own for key, own in self._positions.items() if own[0] is self._counted.get(but)
        }

    def _forget(self, *names: str) -> None:
        for name in names:
            self.__dict__.pop(name, None)

    # Structure

    @cached_property
    def body(self) -> BodyStory:
        return BodyStory(self.package, self._texts, self.versions)

    @cached_property
    def styles(self) -> "Styles":
        from docpatch.word.formatting.styles import Styles

        return Styles(self.package)

    def lists(self, numbering: Element) -> "ListIndex":
        from docpatch.word.formatting.list_index import ListIndex

        if numbering not in self._lists:
            self._lists[numbering] = ListIndex(numbering)
        return self._lists[numbering]

    @property
    def settings(self) -> Element | None:
        part = self.package.first_related(self.package.main, "settings")
        return self.package.xml(part) if part else None

    @property
    @abstractmethod
    def headings(self) -> dict[int, int]:
        """The level of each heading, by its index among the body's paragraphs."""

    @property
    @abstractmethod
    def headings_by_name(self) -> dict[str, list[int]]: ...

    @property
    @abstractmethod
    def controls_by_tag(self) -> dict[str, list[Node]]: ...

    def stories(self, *, with_comments: bool = False) -> Iterator[Story]:
        """The body, headers, footers, notes and text boxes."""
        yield self.body
        for series in (*_STORIES, "comment") if with_comments else _STORIES:
            yield from (self.story_of(node.element) for node in self.counted(series))

    def story_of(self, element: Element) -> Story:
        root = story_root(element)
        if root is None:
            raise DocpatchError("STALE_TARGET", "An earlier operation of this patch deleted that text.")
        if root.tag == W.body:
            return self.body
        if root not in self._stories:
            self._stories[root] = Story(self.package, self.package.part_of(root) or "", root)
        return self._stories[root]

    @abstractmethod
    def counted(self, series: str) -> list[Node]:
        """All nodes of a series ("control", "bookmark", "footnote", …), in the order of their addresses."""

    def bookmark_names(self) -> set[str]:
        """Case-folded, as Word compares them."""
        return {node.element.get(W.name, "").casefold() for node in self.counted("bookmark")}

    def seen_controls(self) -> list[Node]:
        """Without those that Google Docs keeps for itself."""
        return [node for node in self.counted("control") if not reader.is_unseen(node.element)]

    def rows(self, table: Element) -> list[Element]:
        if table not in self._rows:
            from docpatch.word.table import grid

            self._rows[table] = grid.rows(table)
        return self._rows[table]

    def position(self, items: Sequence[Any], item: Any) -> int:
        """An item's number, from 1, in one of this model's lists."""
        if id(items) not in self._positions:
            self._positions[id(items)] = (items, {each: number for number, each in enumerate(items, 1)})
        return self._positions[id(items)][1][item]

    @abstractmethod
    def kind(self, name: str) -> "NodeKind[WordModel, []] | None":
        """The reader of a kind of node that has its own module. A chart's parts share the chart's."""

    @abstractmethod
    def paragraph(self, part: str, element: Element) -> Paragraph: ...

    @abstractmethod
    def style_id(self, edit: Edit, name: str, type_: str = "paragraph") -> str:
        """The id of a style that a request names. A built-in one is added if the file lacks it."""

    def successor(self, node: Node, gone: Container[Element]) -> Node:
        return self.state.successors.of(node, gone)


def _leaves_sections(step: Step) -> bool:
    """Whether a step surely neither adds, removes nor moves the end of a section."""
    if step.kind in ("insert", "append", "remove", "move"):
        elements = step.new if step.kind in ("insert", "append") else (step.element,)
        return not any(next(element.iter(W.sectPr), None) is not None for element in elements)
    return step.kind in ("splice", "inline")


def _is_counted_property(step: Step) -> bool:
    """Whether a step sets the properties of a section or a control, by which nodes are counted and named."""
    names = "".join([*step.paths, *map(xml.tag_of, step.lineage[:2])])
    return (
        "sectPr" in names or "sdtPr" in names or any(path.endswith(("w:pPr", "}pPr")) for path in step.paths)
    )


def word_model(edit: Edit) -> WordModel:
    if not isinstance(edit.model, WordModel):
        raise edit.wrong_format()
    return edit.model


def word_state(edit: Edit) -> PatchState:
    return word_model(edit).state
