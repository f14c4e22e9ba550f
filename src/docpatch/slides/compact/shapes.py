"""The targets' own shapes, and the names of the layouts and masters whose shapes show behind them."""

from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.views import shapes


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return shapes.view(model, targets, with_inherited=False)
