"""A line for each paragraph that has something in it, and for each row of a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import lines
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Node
from docpatch.tables.row_lines import with_rows
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.views import text

_LONGEST_HEADING = 100  # Contracts number whole clauses through heading styles.
_SHORT, _MOST_COUNTED = 140, 5
_HEADING = re.compile(r"#|\d[\d.]* ")
_BOX = re.compile(r"ff\d+: ([☐☒])")
_PARAGRAPH = re.compile(r"(\w+/|)p(\d+) (.+)")


def view(model: WordModel, targets: list[Node]) -> Listing:
    nodes = [
        node
        for target in targets
        for node in (_paragraphs(target) if target.each[0].kind in ("table", "row", "cell") else [target])
    ]
    return lines.listing(lines.abridged(_joined(with_rows(_items(model, nodes)))))


def _joined(every: Iterable[str]) -> Iterator[str]:
    """A short paragraph joins the line of the one before it, unless it is a heading or a numbered clause.

    A few lines, as when an agent zooms in to edit, all keep their addresses.
    """
    waiting: list[str] = []
    following = None
    for number, line in enumerate(every):
        found = _PARAGRAPH.fullmatch(line)
        is_next = found and (found[1], int(found[2])) == following and number >= lines.FEW
        if (
            found
            and is_next
            and len(found[3]) <= _SHORT
            and not _HEADING.match(found[3])
            and len(waiting) < _MOST_COUNTED
        ):
            waiting.append(found[3])
        else:
            yield from ["\n".join(waiting)] if waiting else ()
            waiting = [line]
        following = (found[1], int(found[2]) + 1) if found else None
    yield from ["\n".join(waiting)] if waiting else ()


def _paragraphs(target: Node) -> Iterator[Node]:
    return (
        Node("paragraph", each.part, p) for each in target.each for p in reader.paragraphs_in(each.element)
    )


def _items(model: WordModel, targets: list[Node]) -> Iterator[tuple[str | None, str]]:
    """In a cell, a paragraph has its number unless it can be counted from the cell's start or an earlier number."""
    last: tuple[Element | None, int] = None, 0
    for row, objects, count in _paragraphs_shown(model, targets):
        node = row["at"]
        label = row.get("label") or ""
        is_bullet = len(label) == 1 and not label.isalnum()
        words = " ".join(
            filter(None, ["-" if is_bullet else label, row["text"].rstrip(), objects and f"<{objects}>"])
        )
        if "cell" in row:
            cell = xml.ancestor(node.element, W.tc)
            is_first = cell is not None and next(cell.iter(W.p)) is node.element
            previous = next(node.element.itersiblings(W.p, W.tbl, W.sdt, W.customXml, preceding=True), node)
            is_counted = previous is last[0] and last[1] < _MOST_COUNTED
            last = node.element if count == 1 else None, last[1] + 1 if is_counted else 1
            lead = "" if is_first else "\n" if is_counted else f" ¶{model.path(node).removeprefix('p')} "
            yield row["cell"], lead + words
            continue
        is_heading = node.kind == "paragraph" and not label and len(words) <= _LONGEST_HEADING
        level = model.styles.heading_level(node.element) if is_heading else None
        yield None, " ".join(filter(None, [model.path(node), "#" * (level or 0), words]))


def _paragraphs_shown(model: WordModel, targets: list[Node]) -> Iterator[tuple[Row, str, int]]:
    """Each with its objects, and how many paragraphs it stands for. A cell's column of bare tick boxes is one."""
    every = (
        (row, lines.plain(model, row["objects"]() if "objects" in row else None))
        for row in map(values_of, text.view(model, targets).rows)
    )
    for boxes, run in groupby((own for own in every if own[0]["text"].strip() or own[1]), _column_of_boxes):
        if boxes is None:
            yield from ((row, objects, 1) for row, objects in run)
        else:
            rows, fields = zip(*((row, objects.partition(":")[0]) for row, objects in run), strict=True)
            yield rows[0], f"{lines.listed(fields)}: {boxes[1]}", len(rows)


def _column_of_boxes(shown: tuple[Row, str]) -> tuple[str, str] | None:
    """The cell and the box's state, if a tick box is all that a cell's paragraph holds."""
    row, box = shown[0], _BOX.fullmatch(shown[1])
    return (
        (row["cell"], box[1]) if box and "cell" in row and not (row["text"].strip() or row["label"]) else None
    )
