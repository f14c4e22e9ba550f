"""Finds the whole tables and controls among a stretch of paragraphs."""

from collections.abc import Sequence

from docpatch.package import xml
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader
from docpatch.word.stories import KINDS


def blocks_of(paragraphs: Sequence[Element]) -> list[Element]:
    """Paragraphs in order, with a table or control in place of those that make up all of it."""
    given = set(paragraphs)
    is_covered: dict[Element, bool] = {}
    blocks = []
    for paragraph in paragraphs:
        block = paragraph
        for holder in paragraph.iterancestors(W.tbl, W.sdt, W.customXml, *KINDS):
            if holder not in is_covered:
                is_covered[holder] = holder.tag not in KINDS and _is_covered(holder, given)
            if holder.tag in KINDS:
                break
            block = holder if is_covered[holder] else block
        blocks.append(block)
    return list(dict.fromkeys(blocks))


def _is_covered(holder: Element, given: set[Element]) -> bool:
    apart = xml.ancestor(holder, W.txbxContent, MC.Fallback)
    others = (paragraph for paragraph in holder.iter(W.p) if paragraph not in given)
    if any(xml.ancestor(other, W.txbxContent, MC.Fallback) is apart for other in others):
        return False
    if holder.tag != W.tbl:
        level = xml.ancestor(holder, W.tbl, W.tr, W.tc, *KINDS)
        return level is not None and level.tag not in (W.tbl, W.tr)
    # The text of a table's only cell is not the table.
    return len(given) > len(reader.paragraphs_in(holder)) or len(list(holder.iter(W.tc))) > 1
