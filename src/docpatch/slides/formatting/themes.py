"""The themes that a request reaches, and the presets that they can take."""

from docpatch.drawing.theme import theme_of
from docpatch.protocol.addresses import members_of
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel

FONTS = {"heading_font": "+mj-lt", "body_font": "+mn-lt"}


def parts(model: SlidesModel, targets: list[Node]) -> list[str]:
    """The themes that the targets are, or are drawn with. Without targets, those of all slide masters."""
    nodes = members_of(targets)
    reached = {
        node.part if node.kind == "theme" else theme_of(model.package, node.part).part for node in nodes
    }
    return [part for part in model.parts("theme") if part in reached or not nodes]


def overrides(model: SlidesModel) -> dict[str | None, list[str]]:
    """For each theme, the copies of it that its layouts, slides and their charts carry."""
    package = model.package
    found: dict[str | None, list[str]] = {}
    if any("themeOverride" in (package.types.of(part) or "") for part in package.parts):
        for page in (*model.parts("layout"), *model.parts("slide")):
            holders = (page, *package.related(page, "chart"))
            if own := [part for holder in holders for part in package.related(holder, "themeOverride")]:
                found.setdefault(theme_of(package, page).part, []).extend(own)
    return found
