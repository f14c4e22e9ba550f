"""A paragraph whose mark is a tracked deletion runs on into the next, so that a reader sees the two as one."""

from collections.abc import Iterator

from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader
from docpatch.word.stories import neighbour


def run_on(package: Package, block: Element) -> Iterator[Element]:
    """The paragraphs that a block runs on into, in order."""
    while reader.is_mark_deleted(block) and (following := next_paragraph(package, block)) is not None:
        yield (block := following)


def next_paragraph(package: Package, block: Element) -> Element | None:
    """The next block, if it is a paragraph. Text cannot run on into a table, or out of its cell."""
    following = neighbour(package, block, after=True)
    return following if following is not None and following.tag == W.p else None
