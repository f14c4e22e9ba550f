"""A Word document laid out by an application: its pages, and which of them holds what."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cached_property

import msgspec
from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship
from docpatch.package.xml import Element
from docpatch.protocol.addresses import resolve
from docpatch.protocol.model import Model, Node
from docpatch.render import cache, character_grid, copies, page_bookmarks, paths, places, raster, risk_gate
from docpatch.render.applications.interface import Application, Converted, Job
from docpatch.render.places import Span
from docpatch.word.paragraphs import reader

_PAGES = re.compile(r"page([0-9]{1,9})(?:\.\.(?:page)?([0-9]{1,9}))?")
# For hidden or framed text, the nearest of the paragraphs this far away that has a page stands in.
_STAND_INS = (1, -1, 2, -2, 4, -4, 8, -8, 16, -16, 64, -64, 256, -256)


def page_numbers(
    model: Model, paragraphs: Sequence[Element], allowed_risks: Collection[str], application: Application
) -> list[int]:
    """The number that is printed on the page where each body paragraph starts."""
    package = model.package
    risk_gate.require_allowed(package, allowed_risks)
    wanted = [places.span_of(package, Node("paragraph", package.main, p), "A paragraph") for p in paragraphs]
    restarts = {
        span.first: int(start)
        for section, span in places.sections(package).items()
        if (start := xml.attribute(section, W.pgNumType, W.start) or "").isdecimal()
    }
    pagination = Pagination(package, application, [*(span.first for span in wanted), *restarts])
    numbered = [(1, 1), *((pagination.pages_of(first)[0], start) for first, start in restarts.items())]

    def printed(page: int) -> int:
        return next(start + page - first for first, start in reversed(numbered) if first <= page)

    numbers = [printed(pagination.pages_of(span.first)[0]) for span in wanted]
    cache.trim()
    return numbers


def select(
    model: Model, targets: Sequence[str], application: Application
) -> tuple["Pagination", dict[str, range]]:
    """The pages, counted from 1, that each target names or lies on."""
    package = model.package
    addresses = [target for target in targets if not _PAGES.fullmatch(target.strip())]
    spans = {address: places.span_of(package, resolve(model, address).node, address) for address in addresses}
    pagination = Pagination(
        package, application, [end for span in spans.values() for end in (span.first, span.last)]
    )
    chosen = {}
    for target in targets:
        if named := _PAGES.fullmatch(target.strip()):
            chosen[target] = pagination.pages_between(int(named[1]), int(named[2] or named[1]))
        else:
            chosen[target] = pagination.pages_showing(spans[target])
    return pagination, chosen


def _without_comments(_: str, link: Relationship) -> Relationship | None:
    """Word would print comments beside tracked changes, and so give them to whoever gets the PDF."""
    return None if link.kind.startswith("comments") else link


class Pagination:
    """The whole document as PDF, made when first needed, which tells the pages of the `marked` paragraphs."""

    def __init__(self, package: Package, application: Application, marked: Collection[Element] = ()) -> None:
        self._package, self._application = package, application
        paragraphs = list({*marked, *places.body_paragraphs(package)[:1]}) if marked else []
        in_order = sorted(zip(paths.of(paragraphs), paragraphs, strict=True))
        self._paths = [path for path, _ in in_order]
        self._marked = [paragraph for _, paragraph in in_order]
        edits = {part: hashlib.sha256(data or b"").digest() for part, data in package.changes().items()}
        self.key = cache.key("pages", application.name, package.archive.sha256, edits, self._paths)

    @property
    def pdf(self) -> bytes:
        return self._converted.pdf

    @cached_property
    def _converted(self) -> Converted:
        pdf, pages = cache.find(f"{self.key}.pdf"), cache.find(f"{self.key}.pages.json")
        if pdf and pages:
            return Converted(pdf.read_bytes(), msgspec.json.decode(pages.read_bytes()))
        copy = copies.Copy(
            self._package, self._mark, _without_comments, is_strict=self._application.is_strict
        )
        job = Job("word", [copy.to_bytes()], page_bookmarks.names(len(self._marked)), self._has_blank_pages())
        (converted,) = self._application.convert(job)
        cache.store(f"{self.key}.pdf", converted.pdf)
        cache.store(f"{self.key}.pages.json", msgspec.json.encode(converted.pages))
        return converted

    @cached_property
    def pages(self) -> range:
        return range(1, raster.page_count(self.pdf) + 1)

    def page_digests(self) -> list[str]:
        """A digest of each page's pixels."""
        if cached := cache.find(f"{self.key}.json"):
            return msgspec.json.decode(cached.read_bytes(), type=list[str])
        page_digests = [
            hashlib.sha256(raster.picture(self.pdf, page, 96).tobytes()).hexdigest() for page in self.pages
        ]
        cache.store(f"{self.key}.json", msgspec.json.encode(page_digests))
        return page_digests

    def pages_between(self, first: int, last: int) -> range:
        count = len(self.pages)
        for page in (first, last):
            if page not in self.pages:
                message = f"There is no page{page}. Use page1 to page{count}."
                raise DocpatchError("TARGET_NOT_FOUND", message, pages=count)
        if last < first:
            raise DocpatchError("INVALID_REQUEST", f"A range runs forwards: page{last}..page{first}.")
        return range(first, last + 1)

    def pages_showing(self, span: Span) -> range:
        first, last = sorted([self.pages_of(span.first)[0], self.pages_of(span.last)[1]])
        pages = range(first, last + 1)
        if span.header is not None:
            page = places.header_page(span.header, pages, facing=self._has_facing_pages())
            return range(page, page + 1)
        return pages if span.endnote is None else self._endnote_pages(span.endnote, last)

    def pages_of(self, paragraph: Element) -> tuple[int, int]:
        """The pages on which a marked paragraph starts and ends."""
        return self._found.get(paragraph) or self._stand_in_pages[paragraph]

    @cached_property
    def _found(self) -> dict[Element, tuple[int, int]]:
        found = page_bookmarks.pages(len(self._marked), self._converted)
        return {self._marked[index]: pages for index, pages in found.items()}

    @cached_property
    def _stand_in_pages(self) -> dict[Element, tuple[int, int]]:
        lost = [paragraph for paragraph in self._marked if paragraph not in self._found]
        near = places.neighbours(self._package, lost, _STAND_INS)
        second = Pagination(
            self._package, self._application, [other for others in near.values() for other in others]
        )
        found = {}
        for paragraph, others in near.items():
            page = next(filter(None, map(second._found.get, others)), (1, 1))[0]
            found[paragraph] = (min(page, len(self.pages)),) * 2
        return found

    def _endnote_pages(self, text: str, end_of_body: int) -> range:
        """Find an endnote's pages by searching for its opening words, since bookmarks do not work in a note."""
        after = self.pages[end_of_body:] or self.pages[-1:]
        opening = "".join(text.split())[:40]
        holding = [page for page in after if opening in "".join(raster.text(self.pdf, page).split())]
        return range(holding[0], holding[-1] + 1) if holding else after

    @cached_property
    def _narrowing_twips(self) -> int:
        is_affected = self._application.name == "LibreOffice"
        return character_grid.narrowing_twips(self._package.current(self._package.main)) if is_affected else 0

    def _mark(self, part: str, root: Element) -> None:
        if part == self._package.main:
            for index, paragraph in enumerate(paths.at(root, self._paths)):
                page_bookmarks.add(paragraph, index)
        if self._narrowing_twips:
            character_grid.replace(root, self._narrowing_twips)
        etree.strip_elements(
            root, W.commentRangeStart, W.commentRangeEnd, W.commentReference, with_tail=False
        )

    def _has_facing_pages(self) -> bool:
        settings = self._package.first_related(self._package.main, "settings")
        return settings is not None and reader.is_on(self._package.xml(settings).find(W.evenAndOddHeaders))

    def _has_blank_pages(self) -> bool:
        """Whether Word would add blank pages to keep odd pages on the right. LibreOffice always would."""
        starts = {xml.attribute(section, W.type, W.val) for section in self._package.body.find(W.sectPr)}
        return self._has_facing_pages() or not starts.isdisjoint(["oddPage", "evenPage"])
