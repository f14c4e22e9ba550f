"""Reads Markdown (CommonMark, with tables, struck text and footnotes) as a flat list of blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin

from docpatch.errors import DocpatchError
from docpatch.text.content import Run

_MARKS = {"strong": "bold", "em": "italic", "s": "strike"}
_CODE_FONT = "Consolas"
_DEEPEST = 9
_HAN = "\u2e80"
"""Where the scripts of East Asia begin."""
_BREAK = re.compile(r"(?i)<br ?/?>")
_BOXES = {"[ ] ": "\u2610 ", "[x] ": "\u2612 ", "[X] ": "\u2612 "}


class Picture(NamedTuple):
    path: str
    alt: str
    url: str | None
    """Where a click on it leads."""


@dataclass
class Line:
    """A paragraph's content. Offsets count its text."""

    runs: list[Run] = field(default_factory=list)
    links: list[tuple[int, int, str]] = field(default_factory=list)
    things: list[tuple[int, "list[Line] | Picture"]] = field(default_factory=list)
    """Its footnotes and pictures, in order."""
    alignment: Any = None

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(eq=False)
class Listing:
    is_numbered: bool
    start: int


class Block(NamedTuple):
    kind: Literal["text", "heading", "quote", "code", "rule", "item", "table"]
    line: Line
    level: int = 0
    """Of a heading."""
    lists: tuple[Listing, ...] = ()
    """Those that it lies in, outermost first."""
    rows: tuple[list[Line], ...] = ()


def read(markdown: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
    parser.inline.ruler.at("emphasis", _emphasis)
    root = SyntaxTreeNode(parser.use(footnote_plugin).parse(markdown))
    notes = {
        note.meta["id"]: note
        for own in root.children
        if own.type == "footnote_block"
        for note in own.children
    }
    if not (blocks := list(_Reader(notes).blocks(root, (), "text"))):
        raise DocpatchError("INVALID_REQUEST", '"markdown" holds nothing to insert.')
    return blocks


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside punctuation, as after `**注意：**`, and Chinese and Japanese have none."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    for delimiter in (
        state.delimiters[known:] if state.src[start] == "*" and max(before, after) >= _HAN else ()
    ):
        delimiter.open |= bool(after.strip())
        delimiter.close |= bool(before.strip())
    return True


def _picture(node: SyntaxTreeNode) -> Picture:
    link = node.parent
    while link is not None and link.type != "link":
        link = link.parent
    return Picture(
        unquote(str(node.attrs["src"])), node.content, None if link is None else str(link.attrs["href"])
    )


class _Reader:
    def __init__(self, notes: dict[int, SyntaxTreeNode]) -> None:
        self._notes, self._in_table = notes, False

    def blocks(self, parent: SyntaxTreeNode, lists: tuple[Listing, ...], kind: Any) -> Iterator[Block]:
        for node in parent.children:
            if node.type == "paragraph":
                is_item = parent.type == "list_item" and node is parent.children[0]
                yield Block("item" if is_item else kind, self._line(node), lists=lists)
            elif node.type == "heading":
                yield Block("heading", self._line(node), int(node.tag[1]))
            elif node.type in ("fence", "code_block"):
                text = node.content.removesuffix("\n").replace("\n", "\v")
                yield Block("code", Line([Run(text=text, font=_CODE_FONT)]), lists=lists)
            elif node.type == "hr":
                yield Block("rule", Line())
            elif node.type == "table":
                rows = tuple(
                    [self._line(cell) for cell in row.children]
                    for part in node.children
                    for row in part.children
                )
                yield Block("table", Line(), rows=rows)
            elif node.type.endswith("_list"):
                if len(lists) == _DEEPEST:
                    raise DocpatchError("INVALID_REQUEST", f"Word's lists have at most {_DEEPEST} levels.")
                own = (
                    *lists,
                    Listing(node.type == "ordered_list", min(int(node.attrs.get("start", 1)), 32767)),
                )
                for item in node.children:
                    if not item.children or item.children[0].type != "paragraph":
                        yield Block("item", Line(), lists=own)
                    yield from self.blocks(item, own, "text")
            elif node.type == "blockquote":
                yield from self.blocks(node, lists, "quote")

    def _line(self, node: SyntaxTreeNode) -> Line:
        line = Line(alignment=str(node.attrs.get("style", "")).removeprefix("text-align:") or None)
        self._in_table = node.type in ("th", "td")
        self._inline(node, line, {})
        return line

    def _inline(self, parent: SyntaxTreeNode, line: Line, marks: dict[str, Any]) -> None:
        for node in parent.children:
            if node.type in ("text", "code_inline") and node.content:
                text, font = node.content.replace("\n", " "), None if node.type == "text" else _CODE_FONT
                holder = parent.parent if font is None and not line.runs else None
                if holder and holder.parent and holder.parent.type == "list_item":
                    text = _BOXES.get(text[:4], text[:4]) + text[4:]
                if font is None and self._in_table:  # A cell has no other way to break a line.
                    text = _BREAK.sub("\v", text)
                line.runs.append(Run(text=text, font=font, **marks))
            elif node.type in ("softbreak", "hardbreak"):
                is_chinese = bool(line.runs) and line.runs[-1].text[-1:] >= _HAN  # It has no spaces.
                line.runs.append(
                    Run(text="\v" if node.type == "hardbreak" else "" if is_chinese else " ", **marks)
                )
            elif node.type == "image":
                line.things.append((len(line.text), _picture(node)))
            elif node.type == "footnote_ref":
                line.things.append((len(line.text), self._note(node)))
            elif node.type == "link":
                start = len(line.text)
                self._inline(node, line, marks)
                line.links.append((start, len(line.text), str(node.attrs["href"])))
            else:
                self._inline(node, line, marks | {_MARKS[node.type]: True} if node.type in _MARKS else marks)

    def _note(self, reference: SyntaxTreeNode) -> list[Line]:
        note = self._notes.get(reference.meta["id"])
        blocks = [] if note is None else list(_Reader({}).blocks(note, (), "text"))
        if note is None or any(block.rows for block in blocks):
            raise DocpatchError(
                "INVALID_REQUEST", "A footnote holds text, and no table or footnote of its own."
            )
        return [block.line for block in blocks] or [Line()]
