"""A line for each paragraph that has something in it, and for each row of a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol import lines
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.tables.row_lines import with_rows
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.views import text

_LONGEST_HEADING = 100  # Contracts number whole clauses through heading styles.
_SHORT = re.compile(r"p(\d+) ([^#\n][^\n]{0,47})")
_LEAST_JOINED, _MOST_JOINED = 4, 10


def view(model: WordModel, targets: list[Node]) -> Listing:
    nodes = [
        node
        for target in targets
        for node in (_paragraphs(target) if target.each[0].kind in ("table", "row", "cell") else [target])
    ]
    return lines.listing(_joined(with_rows(_items(model, nodes))))


def _joined(every: Iterable[str]) -> Iterator[str]:
    """Short paragraphs that follow one another share a line and a range, as their addresses would outweigh them."""
    run: list[re.Match[str]] = []
    for line in chain(every, [""]):
        short = _SHORT.fullmatch(line)
        if run and (not short or int(short[1]) != int(run[-1][1]) + 1 or len(run) == _MOST_JOINED):
            if len(run) < _LEAST_JOINED:
                yield from (own[0] for own in run)
            else:
                yield f"p{run[0][1]}..p{run[-1][1]} " + "\n".join(own[2] for own in run)
            run = []
        if short:
            run.append(short)
        elif line:
            yield line


def _paragraphs(target: Node) -> Iterator[Node]:
    return (
        Node("paragraph", each.part, p) for each in target.each for p in reader.paragraphs_in(each.element)
    )


def _items(model: WordModel, targets: list[Node]) -> Iterator[tuple[str | None, str]]:
    for lazy in text.view(model, targets).rows:
        row = lazy() if callable(lazy) else lazy
        node, objects = row["at"], lines.plain(model, row["objects"]() if "objects" in row else None)
        if not row["text"].strip() and not objects:
            continue
        label = row.get("label") or ""
        is_bullet = len(label) == 1 and not label.isalnum()
        words = " ".join(
            filter(None, ["-" if is_bullet else label, row["text"].rstrip(), objects and f"<{objects}>"])
        )
        if "cell" in row:
            cell = xml.ancestor(node.element, W.tc)
            is_first = cell is not None and next(cell.iter(W.p)) is node.element
            yield row["cell"], words if is_first else f"¶{model.path(node).removeprefix('p')} {words}"
            continue
        is_heading = node.kind == "paragraph" and not label and len(words) <= _LONGEST_HEADING
        level = model.styles.heading_level(node.element) if is_heading else None
        yield None, " ".join(filter(None, [model.path(node), "#" * (level or 0), words]))
