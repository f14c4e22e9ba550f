"""How the slide show runs, and its custom shows, in the words of `set_show`."""

from docpatch.package import xml
from docpatch.package.namespaces import P, R
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel

_MODES = {P.browse: "window", P.kiosk: "kiosk"}


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    package = model.package
    stored = (
        found
        for part in package.related(package.main, "presProps")
        for found in package.xml(part).iter(P.showPr)
    )
    settings, shows = next(stored, xml.make(P.showPr)), list(model.presentation.iter(P.custShow))
    playing = xml.attribute(settings, P.custShow, "id")
    row = {
        "at": "show",
        "mode": next((name for tag, name in _MODES.items() if settings.find(tag) is not None), "speaker"),
        "loop": xml.flag(settings.get("loop")),
        "timings": xml.flag(settings.get("useTimings"), True),
        "animations": xml.flag(settings.get("showAnimation"), True),
        "narration": xml.flag(settings.get("showNarration")),
        "plays": next((show.get("name") for show in shows if show.get("id") == playing), "all"),
        "custom_shows": [{"name": show.get("name"), "slides": _slides(model, show)} for show in shows]
        or None,
    }
    return Listing(list(row), [lambda: row])


def _slides(model: SlidesModel, show: Element) -> list[str]:
    parts = (model.package.target(model.package.main, entry.get(R.id)) for entry in show.iter(P.sld))
    return [model.address(model.page(part)) for part in parts if part and part in model.parts("slide")]
