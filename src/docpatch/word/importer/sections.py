"""Gives imported content sections of its own, and leaves the pages around it as they were."""

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.importer.content import Importer
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.pages import page_parts, page_setup, sections
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, ends_section, place_block
from docpatch.word.revisions import tracking
from docpatch.word.stories import neighbour

_SLOTS = [(kind, pages) for kind in ("header", "footer") for pages in sections.PAGES]
_LAYOUT = (W.type, W.cols, W.vAlign, W.textDirection, W.bidi)


def differs(theirs: Element, ours: Element, *, keeps_look: bool) -> bool:
    """Whether content that had one section's pages needs a section of its own among another's."""

    def setup(section: Element) -> list[object]:
        width, height = page_setup.size_twips(section)
        found: list[object] = [width > height, xml.attribute(section, W.cols, W.num) or "1"]
        margins = [page_setup.margin_twips(section, side) for side in ("top", "right", "bottom", "left")]
        return [*found, width, height, *margins] if keeps_look else found

    has_headers = keeps_look and next(theirs.iterchildren(*reader.HEADER_REFERENCES), None) is not None
    return has_headers or setup(theirs) != setup(ours)


class Sections:
    """Make it before the content goes in, and call `enclose` afterwards."""

    def __init__(self, edit: Edit, source: WordModel, importer: Importer, beside: Element) -> None:
        self._edit, self._source, self._importer, self._model = edit, source, importer, word_model(edit)
        every = page_setup.every_section(edit, self._model)
        around = sections.governing(self._model, beside)
        assert around is not None
        self.around = around
        self._number = [node.element for node in every].index(around)
        self._shown = {slot: sections.in_use(self._model, *slot)[self._number] for slot in _SLOTS}

    def enclose(self, copies: list[Element], originals: list[Element], last: Element | None) -> None:
        """`originals` are the source's sections that end within the copies; `last` is the one that runs on."""
        edit = self._edit
        around = self._model.counted("section")[self._number + len(originals)].element
        copied = [own for copy in copies for own in copy.iter(W.sectPr) if xml.parent_of(own).tag == W.pPr]
        previous = neighbour(edit.package, copies[0], after=False)
        if previous is not None and not ends_section(previous):
            self._add_break(self._copy_of(around), copies[0], after=False)
        end = copies[-1]
        following = neighbour(edit.package, end, after=True)
        # Nothing of the document's own section is left after content that ends it.
        takes_over = last is not None and (following is None or ends_section(end)) and around not in copied
        if last is not None:
            copied.append(self._importer.section(last))
            originals = [*originals, last]
        with edit.steps.supporting():
            for section, original in zip(copied, originals, strict=True):
                self._fit(section, original, around, is_first=section is copied[0])
        if takes_over and self._needs_own_headers(copied[-1]):
            self._end_before(around, copied[-1], end)
            takes_over = False
        elif takes_over:
            self._take_over(around, copied[-1])
        elif last is not None:
            self._add_break(copied[-1], end, after=True)
        with edit.steps.supporting():
            self._restore(around, takes_over=takes_over, starts=previous is None or ends_section(previous))

    def _copy_of(self, section: Element) -> Element:
        return word_state(self._edit).ids.renew(xml.clone(section))

    def _add_break(self, section: Element, beside: Element, *, after: bool) -> None:
        place_block(self._edit, paragraph := blank_paragraph(), beside, after=after)
        self._edit.steps.put(paragraph, section, within=[W.pPr])

    def _fit(self, section: Element, original: Element, around: Element, *, is_first: bool) -> None:
        steps = self._edit.steps
        if self._importer.brings_headers:
            if is_first:  # It may have shown the headers of a section that stayed behind.
                node = Node("section", self._source.body.part, original)
                number = self._source.position(self._source.counted("section"), node) - 1
                for kind, pages in _SLOTS:
                    if theirs := sections.in_use(self._source, kind, pages)[number]:
                        self._show(section, kind, pages, self._importer.page_part(theirs, kind))
        else:
            width, height = page_setup.size_twips(section)
            with steps.properties(section, *{xml.tag_of(own) for own in (*section, *around)} | {W.pgSz}):
                order.drop(section, *{xml.tag_of(own) for own in section}.difference(_LAYOUT))
                for own in around.iterchildren(W.pgMar, W.pgBorders, W.docGrid, W.lnNumType):
                    order.insert(section, xml.clone(own))
                ours = sorted(page_setup.size_twips(around), reverse=width > height)
                turned = {W.orient: "landscape"} if width > height else {}
                order.insert(section, xml.make(W.pgSz, {W.w: str(ours[0]), W.h: str(ours[1]), **turned}))
            for (kind, pages), part in self._shown.items() if is_first else ():
                if part:
                    self._show(section, kind, pages, part)
        if is_first and reader.value(section, W.type) == "nextColumn":
            steps.drop(section, W.type)

    def _needs_own_headers(self, section: Element) -> bool:
        """Word tracks a new section with its headers, but no change to those of an old one."""
        has_headers = next(section.iterchildren(*reader.HEADER_REFERENCES), None) is not None
        return self._edit.author is not None and self._importer.brings_headers and has_headers

    def _end_before(self, around: Element, section: Element, end: Element) -> None:
        """The content gets its section, and what is left of the document's own goes on on the same page."""
        if ends_section(end):
            tracking.require_direct(self._edit, "a change of a section's headers")
        rest = xml.clone(section)
        order.drop(rest, *reader.HEADER_REFERENCES, W.titlePg, W.pgNumType)
        order.put(rest, xml.make(W.type, {W.val: "continuous"}))
        place_block(self._edit, blank_paragraph(), end, after=True)
        self._add_break(section, end, after=True)
        self._take_over(around, rest)

    def _take_over(self, around: Element, section: Element) -> None:
        tags = {xml.tag_of(own) for own in (*around, *section)}.difference(
            reader.HEADER_REFERENCES, [W.sectPrChange]
        )
        with page_setup.changing(self._edit, around, *tags):
            order.drop(around, *tags)
            for own in list(section.iterchildren(*tags)) if tags else ():
                order.insert(around, own)
        references = list(section.iterchildren(*reader.HEADER_REFERENCES))
        if self._edit.author is None:
            with self._edit.steps.supporting():
                self._edit.steps.remove(*around.iterchildren(*reader.HEADER_REFERENCES))
                for reference in references:
                    self._edit.steps.add(around, reference)

    def _restore(self, around: Element, *, takes_over: bool, starts: bool) -> None:
        """What follows the content shows the headers, and goes on with the page numbers, that it had."""
        every = [node.element for node in self._model.counted("section")]
        number = every.index(around) + takes_over
        if (
            not takes_over
            and not starts
            and (around.find(W.titlePg) is not None or around.find(W.pgNumType) is not None)
        ):
            with page_setup.changing(self._edit, around, "w:pgNumType", "w:titlePg"):
                order.drop(around, W.titlePg)
                for numbers in around.iterchildren(W.pgNumType):
                    numbers.attrib.pop(W.start, "")
        for (kind, pages), part in self._shown.items() if number < len(every) else ():
            is_own = sections.reference(every[number], kind, pages) is not None
            if not is_own and sections.in_use(self._model, kind, pages)[number] != part:
                self._show(every[number], kind, pages, part or page_parts.empty(self._edit, kind))

    def _show(self, section: Element, kind: str, pages: str, part: str) -> None:
        if sections.reference(section, kind, pages) is None:
            page_parts.show(self._edit, section, kind, pages, part)
