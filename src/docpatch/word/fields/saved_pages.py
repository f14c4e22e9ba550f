"""Gives new and moved contents entries a page without laying the document out.

It counts on from the entry before, by the page breaks that were typed or that Word noted when it last saved.
"""

from collections.abc import Mapping

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.text.alignment import rising
from docpatch.word.fields.contents import Entry
from docpatch.word.formatting import inheritance
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader


def for_entries(model: WordModel, entries: list[Entry], shown: Mapping[Element, str]) -> list[Entry]:
    """`shown` has the page that the table gave each heading, in the table's old order."""
    places = {paragraph: n for n, (paragraph, page) in enumerate(shown.items()) if page not in ("", "?")}
    in_order = rising(
        [(places[own.paragraph], n) for n, own in enumerate(entries) if own.paragraph in places]
    )
    pages = {n: shown[entries[n].paragraph] for _, n in in_order}
    if not pages:
        return entries
    first = min(pages)
    for n in (*range(first + 1, len(entries)), *reversed(range(first))):
        step = 1 if n > first else -1
        page = pages[n - step]
        if n not in pages and page.isdecimal():
            breaks = _breaks(model, *(entries[own].paragraph for own in sorted((n, n - step))))
            page = str(max(int(page) + step * breaks, 1))
        pages.setdefault(n, page)
    return [entry._replace(page=pages[n]) for n, entry in enumerate(entries)]


def _breaks(model: WordModel, first: Element, last: Element) -> int:
    """How many pages start after one heading and up to another. Word notes a typed break too, just after it."""
    count, is_new_page = 0, False
    for paragraph in model.body.paragraphs(range(model.body.index(first) + 1, model.body.index(last) + 1)):
        before = inheritance.nearest(inheritance.of_paragraph(model, paragraph), W.pageBreakBefore)
        if before and reader.is_on(before.properties) and not is_new_page:
            count, is_new_page = count + 1, True
        for leaf in reader.own(paragraph, W.br, W.lastRenderedPageBreak, W.t):
            is_typed = leaf.get(W.type) == "page"
            count += is_typed or (leaf.tag == W.lastRenderedPageBreak and not is_new_page)
            is_new_page = is_typed or (is_new_page and leaf.tag != W.t)
    return count
