"""Gathers all that a recipient could find in a file and a reader does not see."""

from collections.abc import Callable, Iterator
from functools import partial

from docpatch.package.package import Package
from docpatch.privacy import annotations, crops, metadata, nested
from docpatch.privacy.finding import Finding
from docpatch.protocol.claims import NewPart
from docpatch.protocol.model import Model
from docpatch.protocol.steps import Steps
from docpatch.slides.model import SlidesModel
from docpatch.word.model import WordModel


def everything(package: Package, model: Model | None, depth: int = 0) -> Iterator[Finding]:
    """With what the packages inside it hold. `model` is None for a workbook."""
    yield from annotations.findings(package)
    if isinstance(model, WordModel):
        from docpatch.privacy import word_content

        yield from word_content.findings(model)
    elif isinstance(model, SlidesModel):
        from docpatch.privacy import slide_content

        yield from slide_content.findings(model)
    yield from crops.findings(package)
    yield from unused_cells(package)
    yield from metadata.findings(package)
    for part in package.reachable():
        if inner := nested.package_in(package, part, depth):
            for found in everything(inner, nested.model_of(inner), depth + 1):
                yield found._replace(part=f"{part}/{found.part}", element=None)


def unused_cells(package: Package) -> Iterator[Finding]:
    """A finding for each workbook that holds more than its charts show."""
    charts: dict[str, list[str]] = {}
    for part in package.reachable():
        for workbook in package.related(part, "package") if "chart" in (package.types.of(part) or "") else ():
            charts.setdefault(workbook, []).append(part)
    for workbook, parts in charts.items():
        from docpatch.charts.unused_cells import ChartBook

        book = ChartBook.of(package.read(workbook), map(package.xml, parts))
        if book is None:
            yield Finding("workbook that cannot be matched with its chart", workbook)
        elif (cells := book.unused()) or book.other_sheets:
            text = "; ".join(f"{cell.sheet}!{cell.name}: {value}" for cell, value in cells.items())
            yield Finding(
                "unused cells", workbook, text, remove=partial(_trim, part=workbook, trim=book.without_unused)
            )


def _trim(steps: Steps, part: str, trim: Callable[[], bytes]) -> None:
    steps.write_part(NewPart(part, trim()))
