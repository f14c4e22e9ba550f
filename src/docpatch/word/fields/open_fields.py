"""Knows which fields are open where a paragraph starts: a table of contents spans many."""

from docpatch.package.fields import OpenField
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.skim import Skim
from docpatch.word.stories import story_root, top_block


class OpenFields:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._known: dict[Element, tuple[OpenField, ...]] = {}
        self._without_fields: set[Element] = set()

    def __call__(self, paragraph: Element) -> tuple[OpenField, ...]:
        if paragraph in self._known or (root := story_root(paragraph)) is None:
            return self._known.get(paragraph, ())
        state: tuple[OpenField, ...] = ()
        if root.tag == W.body:
            root = top_block(paragraph)
            state = self._before_block(root)
        if root is paragraph or root in self._without_fields:
            return state
        if next(root.iter(W.fldChar), None) is None:
            self._without_fields.add(root)
            return state
        for element in reader.paragraphs_in(root):
            self._known[element] = state
            state = reader.fields_after(state, element)
        return self._known.get(paragraph, ())

    def _before_block(self, block: Element) -> tuple[OpenField, ...]:
        body = self._package.body
        if block not in body.numbers:
            return ()
        return Skim.of(body).fields_before(body, body.numbers[block])
