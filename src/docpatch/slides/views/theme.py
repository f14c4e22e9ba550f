"""Each theme's colours and fonts, as set_theme takes them."""

from functools import partial

from docpatch.drawing import colors
from docpatch.drawing.theme import SLOTS, USUAL_MAP, theme_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.formatting import themes
from docpatch.slides.model import SlidesModel


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    rows = (partial(_row, model, part) for part in themes.parts(model, targets))
    return Listing(["at", "name", "colors", *themes.FONTS, "masters", "color_map"], rows)


def _row(model: SlidesModel, part: str) -> Row:
    masters = [master for master in model.parts("master") if part in model.package.related(master, "theme")]
    theme, node = theme_of(model.package, masters[0]), model.page(part)
    resolved = {slot: colors.resolve(theme.slot(slot), theme) for slot in SLOTS}
    return {
        "at": node,
        "name": node.element.get("name"),
        "colors": {slot: color.hex for slot, color in resolved.items() if color},
        **{field: theme.font(reference) for field, reference in themes.FONTS.items()},
        "masters": " ".join(model.path(model.page(master)) for master in masters),
        "color_map": {name: s for name, s in theme.color_map.items() if s != USUAL_MAP.get(name, name)}
        or None,
    }
