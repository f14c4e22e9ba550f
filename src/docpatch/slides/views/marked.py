"""The text of every shape, table cell and speaker note as marked text, which `marked` takes back."""

from functools import partial

from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.views.text import holders
from docpatch.text import marked_text


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return Listing(
        marked_text.FIELDS, (partial(marked_text.row, model, node) for node in holders(model, targets))
    )
