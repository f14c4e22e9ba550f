"""The themes that a request reaches, and the presets that they can take."""

from docpatch.drawing.theme import theme_of
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel

FONTS = {"heading_font": "+mj-lt", "body_font": "+mn-lt"}
# The twelve slots in their usual order, then the heading and body fonts.
PRESETS = {
    "office": (
        "000000 FFFFFF 44546A E7E6E6 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72",
        "Calibri Light",
        "Calibri",
    ),
    "ocean": (
        "14212B FFFFFF 12395B E8F1F7 15608F 0E7C86 B8531B 5B6BB0 3C7D4F 66737F 0B5FA5 6B4E9B",
        "Arial",
        "Arial",
    ),
    "forest": (
        "1C231D FFFFFF 24452F EEF2E8 2F6B43 6F7A1F A65E22 2B7480 7B5544 667066 1D6A8A 705088",
        "Cambria",
        "Calibri",
    ),
    "ember": (
        "26201E FFFFFF 5A2318 F7EFE8 B23A1E A86400 7A2E4D 2F6672 666E2C 756A64 A3340F 6E4A7E",
        "Georgia",
        "Calibri",
    ),
    "graphite": (
        "1A1A1A FFFFFF 33383D F0F1F2 3D4650 1F64B0 6C757E 9A6A00 A33B3B 2F7563 1F64B0 63558F",
        "Arial",
        "Arial",
    ),
}


def parts(model: SlidesModel, targets: list[Node]) -> list[str]:
    """The themes that the targets are, or are drawn with. Without targets, those of all slide masters."""
    nodes = [node for target in targets for node in target.each]
    reached = {
        node.part if node.kind == "theme" else theme_of(model.package, node.part).part for node in nodes
    }
    return [part for part in model.parts("theme") if part in reached or not nodes]
