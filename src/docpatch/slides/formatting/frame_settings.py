"""How a shape holds its text, in the words of `format_text_frame`."""

from typing import Any

from docpatch.drawing import values
from docpatch.package.package import Package
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.slides.formatting import inheritance

INSETS = {"left": "lIns", "top": "tIns", "right": "rIns", "bottom": "bIns"}
USUAL_INSETS_EMU = {"lIns": 91440, "rIns": 91440, "tIns": 45720, "bIns": 45720}
AUTOFITS = dict(zip(("none", "shrink", "resize"), inheritance.AUTOFITS, strict=True))
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "anchor": ("anchor", {"top": "t", "middle": "ctr", "bottom": "b"}),
    "wrap": ("wrap", {True: "square", False: "none"}),
    "direction": (
        "vert",
        {
            "horizontal": "horz",
            "down": "vert",
            "up": "vert270",
            "stacked": "wordArtVert",
            "east_asian": "eaVert",
        },
    ),
}
"""Fields that are one attribute, with its value for each of theirs. The first is the default."""


def of(package: Package, node: Node) -> dict[str, Any]:
    layers = inheritance.body_properties(package, node.part, node.element)
    fitting = layers.child(*AUTOFITS.values())
    found = {
        name: next(
            (word for word, stated in spelled.items() if stated == layers.get(own)), next(iter(spelled))
        )
        for name, (own, spelled) in CHOICES.items()
    }
    return found | {
        "insets": {
            side: pixels(values.emu(layers.get(own), USUAL_INSETS_EMU[own])) for side, own in INSETS.items()
        },
        "columns": int(values.number(layers.get("numCol"), 1)),
        "column_gap": pixels(values.emu(layers.get("spcCol"))),
        "autofit": next(
            (word for word, tag in AUTOFITS.items() if fitting and fitting.element.tag == tag), "none"
        ),
    }
