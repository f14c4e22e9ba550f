"""How the slide show runs, and its custom shows."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing import values
from docpatch.drawing.format_requests import require_a_change
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P, R
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation
from docpatch.slides.model import slides_model
from docpatch.slides.pages import deck_parts
from docpatch.text.content import Name

_MODES = {"speaker": P.present, "window": P.browse, "kiosk": P.kiosk}


class CustomShow(Fields, kw_only=True):
    name: Name
    slides: Annotated[list[str], Meta(min_length=1)]


class SetShow(Operation, tag="set_show", kw_only=True):
    """Set how the slide show runs. What is left out stays.

    `custom_shows` replaces the named selections of slides; [] removes them. `plays` is one of their names, or
    "all". A kiosk loops, and moves on only by timings and buttons.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {
        "mode": "kiosk",
        "custom_shows": [{"name": "Short", "slides": ["s1#3e07", "s4#b2a9"]}],
    }

    mode: Literal["speaker", "window", "kiosk"] | None = None
    loop: bool | None = None
    timings: bool | None = None
    animations: bool | None = None
    narration: bool | None = None
    custom_shows: list[CustomShow] | None = None
    plays: str | None = None

    def addresses(self) -> list[str]:
        return [address for show in self.custom_shows or () for address in show.slides]

    def run(self, edit: Edit) -> None:
        require_a_change(self)
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'set_show takes no "target". List slides in "custom_shows".'
            )
        presentation = slides_model(edit).presentation
        edit.steps.touch(presentation)
        if self.custom_shows is not None:
            self._replace_shows(edit, presentation, self.custom_shows)
        ids = {show.get("name", ""): show.get("id", "") for show in presentation.iter(P.custShow)}
        if self.plays not in (None, "all", *ids):
            raise DocpatchError(
                "TARGET_NOT_FOUND", f'There is no custom show "{self.plays}".', valid=["all", *ids]
            )
        part = deck_parts.ensure(edit, "presProps", xml.make(P.presentationPr))
        settings = edit.steps.ensure(edit.package.xml(part), P.showPr)
        switches = {
            "loop": self.loop or (self.mode == "kiosk") or self.loop,
            "useTimings": self.timings,
            "showAnimation": self.animations,
            "showNarration": self.narration,
        }
        edit.steps.set(settings, {name: str(int(on)) for name, on in switches.items() if on is not None})
        if self.mode:
            edit.steps.put(settings, xml.make(_MODES[self.mode]))
        if self.plays in ids:
            edit.steps.put(settings, xml.make(P.custShow, {"id": ids[self.plays or ""]}))
        elif self.plays or xml.attribute(settings, P.custShow, "id") not in (None, *ids.values()):
            edit.steps.put(settings, xml.make(P.sldAll))
        edit.confirm(
            self.mode is None or settings.find(_MODES[self.mode]) is not None, "the show runs that way"
        )

    def _replace_shows(self, edit: Edit, presentation: Element, wanted: list[CustomShow]) -> None:
        """Links name a show by its id, so one that keeps its name keeps that too."""
        if len({show.name for show in wanted}) < len(wanted):
            raise DocpatchError("INVALID_REQUEST", "Two custom shows have one name.")
        model, listed = slides_model(edit), xml.make(P.custShowLst)
        old = {show.get("name"): show.get("id", "0") for show in presentation.iter(P.custShow)}
        for number, show in enumerate(wanted, int(max(map(values.number, old.values()), default=-1)) + 1):
            slides = [slide for address in show.slides for slide in edit.node(address, "slide", "range").each]
            entries = xml.make(
                P.sldLst,
                None,
                *(xml.make(P.sld, {R.id: model.entry(slide).get(R.id, "")}) for slide in slides),
            )
            listed.append(
                xml.make(P.custShow, {"name": show.name, "id": old.get(show.name, str(number))}, entries)
            )
        edit.steps.drop(presentation, P.custShowLst)
        if wanted:
            edit.steps.put(presentation, listed)
