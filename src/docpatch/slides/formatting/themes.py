"""The themes that a request reaches, and the presets that they can take."""

from docpatch.drawing.theme import theme_of
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel

FONTS = {"heading_font": "+mj-lt", "body_font": "+mn-lt"}


def parts(model: SlidesModel, targets: list[Node]) -> list[str]:
    """The themes that the targets are, or are drawn with. Without targets, those of all slide masters."""
    nodes = [node for target in targets for node in target.each]
    reached = {
        node.part if node.kind == "theme" else theme_of(model.package, node.part).part for node in nodes
    }
    return [part for part in model.parts("theme") if part in reached or not nodes]
