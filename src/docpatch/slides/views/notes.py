"""Speaker notes."""

from collections.abc import Iterator

from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.pages import layouts


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return Listing(["at", "text"], _rows(model, targets))


def _rows(model: SlidesModel, targets: list[Node]) -> Iterator[Row]:
    """A slide that is asked for has a row even without notes."""
    noted = [part for part in model.parts("slide") if model.package.related(part, "notesSlide")]
    for part in layouts.slides_under(model, targets) if targets else noted:
        notes = model.notes(model.page(part))
        if (text := model.text(notes)).strip() or targets:
            yield {"at": notes, "text": text}
