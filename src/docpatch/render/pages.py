"""A Word document laid out by LibreOffice: its pages, and which of them holds what."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.render import cache, copies, gate, marks, office, paths, places, raster
from docpatch.render.places import Paragraph, Span

_PAGES = re.compile(r"page([0-9]{1,9})(?:\.\.(?:page)?([0-9]{1,9}))?")
# Hidden text is on no page. The nearest of the paragraphs this far away that is drawn stands in for it.
_STAND_INS = (-1, 1, -2, 2, -4, 4, -8, 8, -16, 16, -64, 64, -256, 256)


def page_numbers(model: Model, paragraphs: Sequence[Element], allowed_risks: Collection[str]) -> list[int]:
    """The number that is printed on the page where each body paragraph starts."""
    package = model.package
    gate.require_allowed(package, allowed_risks)
    wanted = [places.span_of(package, Node("paragraph", package.main, p), "A paragraph") for p in paragraphs]
    restarts = {
        span.first: int(start)
        for section, span in places.sections(package).items()
        if (start := xml.attribute(section, W.pgNumType, W.start) or "").isdecimal()
    }
    layout = Layout(package, [*(span.first for span in wanted), *restarts])
    numbered = [(1, 1), *((layout.pages_of(first)[0], start) for first, start in restarts.items())]

    def printed(page: int) -> int:
        return next(start + page - first for first, start in reversed(numbered) if first <= page)

    numbers = [printed(layout.pages_of(span.first)[0]) for span in wanted]
    cache.trim()
    return numbers


def select(model: Model, targets: Sequence[str]) -> tuple["Layout", dict[str, range]]:
    """The pages, counted from 1, that each target names or lies on."""
    package = model.package
    addresses = [target for target in targets if not _PAGES.fullmatch(target.strip())]
    spans = {address: places.span_of(package, model.resolve(address), address) for address in addresses}
    layout = Layout(package, [end for span in spans.values() for end in (span.first, span.last)])
    chosen = {}
    for target in targets:
        if named := _PAGES.fullmatch(target.strip()):
            chosen[target] = layout.pages_between(int(named[1]), int(named[2] or named[1]))
        else:
            chosen[target] = layout.pages_showing(spans[target])
    return layout, chosen


class Layout:
    """The whole document as PDF, made when first needed, with the pages of the `marked` paragraphs."""

    def __init__(self, package: Package, marked: Iterable[Paragraph] = ()) -> None:
        self._package = package
        self._marked = {paragraph: index for index, paragraph in enumerate(dict.fromkeys(marked))}
        self._paths = paths.of(paragraph.element for paragraph in self._marked)
        edits = {part: hashlib.sha256(data or b"").digest() for part, data in package.changes().items()}
        parts = [paragraph.part for paragraph in self._marked]
        self.key = cache.key("pages", package.archive.sha256, edits, parts, self._paths)

    @cached_property
    def pdf(self) -> bytes:
        if cached := cache.find(f"{self.key}.pdf"):
            return cached.read_bytes()
        (pdf,) = office.convert(
            [copies.Copy(self._package, self._mark).to_bytes()],
            "word",
            ExportBookmarksToPDFDestination=bool(self._marked),
            IsSkipEmptyPages=not self._has_blank_pages(),
        )
        cache.store(f"{self.key}.pdf", pdf)
        return pdf

    @cached_property
    def pages(self) -> range:
        return range(1, raster.page_count(self.pdf) + 1)

    def looks(self) -> list[str]:
        """A digest of each page's pixels."""
        if cached := cache.find(f"{self.key}.json"):
            return msgspec.json.decode(cached.read_bytes(), type=list[str])
        looks = [
            hashlib.sha256(raster.picture(self.pdf, page, 96).tobytes()).hexdigest() for page in self.pages
        ]
        cache.store(f"{self.key}.json", msgspec.json.encode(looks))
        return looks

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
        first, last = self.pages_of(span.first)[0], self.pages_of(span.last)[1]
        return places.pages_showing(span, first, last, facing=self._has_facing_pages())

    def pages_of(self, paragraph: Paragraph) -> tuple[int, int]:
        """The pages on which a marked paragraph starts and ends."""
        return self._drawn(paragraph) or self._stand_in_pages[paragraph]

    def _drawn(self, paragraph: Paragraph) -> tuple[int, int] | None:
        return marks.pages(self._marked[paragraph], self._named_pages)

    @cached_property
    def _named_pages(self) -> dict[str, int]:
        return raster.named_pages(self.pdf)

    @cached_property
    def _stand_in_pages(self) -> dict[Paragraph, tuple[int, int]]:
        lost = [paragraph for paragraph in self._marked if not self._drawn(paragraph)]
        near = places.neighbours(self._package, lost, _STAND_INS)
        second = Layout(self._package, [other for others in near.values() for other in others])
        found = {}
        for paragraph, others in near.items():
            page = next(filter(None, map(second._drawn, others)), (1, 1))[0]
            found[paragraph] = (min(page, len(self.pages)),) * 2
        return found

    def _mark(self, part: str, root: Element) -> None:
        indexes = [index for paragraph, index in self._marked.items() if paragraph.part == part]
        for index, paragraph in zip(indexes, paths.at(root, (self._paths[i] for i in indexes)), strict=True):
            marks.add(paragraph, index)

    def _has_facing_pages(self) -> bool:
        settings = self._package.first_related(self._package.main, "settings")
        return settings is not None and places.is_on(self._package.xml(settings).find(W.evenAndOddHeaders))

    def _has_blank_pages(self) -> bool:
        """LibreOffice keeps odd pages on the right in any document; Word only where it is asked to."""
        starts = {xml.attribute(section, W.type, W.val) for section in self._package.body.find(W.sectPr)}
        return self._has_facing_pages() or not starts.isdisjoint(["oddPage", "evenPage"])
