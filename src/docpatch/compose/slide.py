"""The operations for one slide: its content goes into the layout's placeholders, or else into shares of its room."""

from typing import Any
from unicodedata import east_asian_width

from docpatch.compose import boxes, plan
from docpatch.compose.boxes import GAP_EMU, LINE_EMU
from docpatch.compose.designs import TITLES, Design, Frame, kind_named
from docpatch.compose.pieces import Passage, Piece
from docpatch.compose.plan import Plan
from docpatch.compose.spec import Figure, Slide
from docpatch.errors import DocpatchError
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT
from docpatch.slides.objects.geometry import Box
from docpatch.text.content import Content, Run, Text

_CARD_EMU = 200 * EMU_PER_PIXEL
_ROW_EMU = 60 * EMU_PER_PIXEL
_CARD_INSET_EMU = 26 * EMU_PER_PIXEL
_CARDS_IN_A_ROW = 4
_SMALLEST_FIGURE_POINTS, _LARGEST_FIGURE_POINTS = 20, 44
# The types of placeholder that each kind of piece can have, the best first.
_TAKES = {
    "text": (("obj", "body"), ("subTitle",)),
    "image": (("pic", "clipArt"), ("obj",), ("body",)),
    "chart": (("chart",), ("obj",), ("body",)),
    "table": (("tbl",), ("obj",), ("body",)),
}


class NewSlide:
    def __init__(self, steps: Plan, place: str, design: Design) -> None:
        self.design, self.address = design, ""
        self._steps, self._place = steps, place
        self._free = list(design.frames)

    def build(self, slide: Slide, pieces: list[Piece]) -> None:
        if slide.attribution and not slide.quote:
            raise DocpatchError("INVALID_REQUEST", '"attribution" goes with "quote".')
        is_quote_title = self._is("quote") and sum(frame.type not in TITLES for frame in self._free) < 2
        title = slide.title
        if slide.quote and is_quote_title:
            title, source = slide.quote, [*_lines(slide.attribution), *_lines(slide.title)]
            pieces = [*([self._text("attribution", source)] if source else []), *pieces]
        elif slide.quote:
            pieces = [*self._quotation(slide.quote, slide.attribution), *pieces]
        self.address = self._steps.make(
            self._place, "add_slide", layout=self.design.address, title=title, notes=slide.notes
        )
        if title:
            # As `add_slide` chose it.
            _ = self._take(TITLES) or self._take(("body", "obj")) or self._take(("subTitle",))
        self._arrange(slide, pieces)
        for frame in self._free:
            self._steps.add(self._place, "delete_shape", f"{self.address}/{frame.step}")

    def _is(self, kind: str) -> bool:
        return kind_named(self.design.name) == kind

    def _text(self, field: str, paragraphs: list[Content], list_kind: str = "") -> Piece:
        return Piece(f"{self._place}.{field}", "text", (Passage(paragraphs, list_kind),))

    def _quotation(self, quote: Text, attribution: Text | None) -> list[Piece]:
        if self._is("quote"):
            source = [self._text("attribution", _lines(attribution))] if attribution else []
            return [self._text("quote", _lines(quote)), *source]
        words = [Content(runs=p.runs or [Run(text=p.plain, italic=True)]) for p in _lines(quote)]
        source_lines = [Content(text=p.plain, alignment="right") for p in _lines(attribution)]
        return [self._text("quote", [*words, *source_lines], "none")]

    def _take(self, types: tuple[str, ...], *, largest: bool = False) -> Frame | None:
        fitting = [frame for frame in self._free if frame.type in types]
        if not fitting:
            return None
        # Columns that a designer meant to be equal often differ a little.
        most = max(frame.area for frame in fitting) if largest else 0
        self._free.remove(frame := next(frame for frame in fitting if frame.area >= 0.8 * most))
        return frame

    def _arrange(self, slide: Slide, pieces: list[Piece]) -> None:
        cards = self._cards(len(slide.figures or ()))
        frames = self._frames_for(pieces, any_size=bool(slide.quote) and self._is("quote"))
        places = [frame.box for frame in frames if frame]
        is_shared = len({box[:2] for box in places}) < len(pieces) or bool(slide.figures)
        room = boxes.around(places) if places and not cards else self.design.room
        if slide.subtitle:
            room = self._subtitle(slide.subtitle, room, is_alone=not (pieces or slide.figures))
        if slide.figures:
            band = room._replace(height=room.height * 9 // 20) if pieces else room
            self._figures(slide.figures, cards, band)
            room = boxes.below(room, band.y + band.height + GAP_EMU)
        if pieces and is_shared:
            places = boxes.columns(room, len(pieces))
        for piece, frame, box in zip(pieces, frames, places, strict=True):
            self._fill(piece, frame, boxes.below(box, room.y))

    def _subtitle(self, text: Text, room: Box, *, is_alone: bool) -> Box:
        """Gives the room that is left. Without a placeholder of its own, it takes a line off the top."""
        self._free.sort(key=lambda frame: frame.box.y)
        is_above = bool(self._free) and self._free[0].box.y < room.y and self._free[0].type == "body"
        frame = self._take(("subTitle",)) or (self._take(("body", "obj")) if is_alone or is_above else None)
        line = room._replace(y=room.y - GAP_EMU, height=LINE_EMU)
        self._fill(self._text("subtitle", _lines(text)), frame, frame.box if frame else line)
        return room if frame else boxes.below(room, line.y + LINE_EMU + GAP_EMU // 2)

    def _cards(self, count: int) -> list[Frame]:
        """The placeholders of a layout that was made for key figures. Those that are not needed go."""
        if not (count and self._is("key figures")):
            return []
        cards = [frame for frame in self._free if frame.type == "body"]
        self._free = [frame for frame in self._free if frame not in cards]
        for frame in cards[count:]:
            self._steps.add(self._place, "delete_shape", f"{self.address}/{frame.step}")
        return cards[:count]

    def _frames_for(self, pieces: list[Piece], *, any_size: bool) -> list[Frame | None]:
        """A placeholder made for its kind goes to a piece first; the others take the rest from the left."""
        has_roomy = any(frame.is_roomy for frame in self._free)
        captions = [frame for frame in self._free if has_roomy and not (frame.is_roomy or any_size)]
        self._free = sorted((f for f in self._free if f not in captions), key=lambda frame: frame.box.x)
        frames = [None if p.kind == "text" else self._take(_TAKES[p.kind][0], largest=True) for p in pieces]
        for index, piece in enumerate(pieces):
            for types in _TAKES[piece.kind]:
                frames[index] = frames[index] or self._take(types, largest=True)
        self._free += captions
        return frames

    def _holder(self, place: str, frame: Frame, box: Box) -> str:
        target = f"{self.address}/{frame.step}"
        if box[:4] != frame.box[:4] or not frame.inherits_box:
            self._steps.add(place, "place_shape", target, **boxes.fields(box))
        return target

    def _fill(self, piece: Piece, frame: Frame | None, box: Box) -> None:
        if piece.fields is None:
            self._write(piece, frame, box)
            return
        if piece.passages:
            self._write(piece, None, box._replace(height=LINE_EMU))
            box = boxes.below(box, box.y + LINE_EMU)
        fields: dict[str, Any] = {} if frame else boxes.fields(box)
        if piece.kind == "table" and isinstance(rows := piece.fields.get("rows"), list):
            fields["height"] = f"{max(1, min(box.height, len(rows) * _ROW_EMU))}emu"
        target = self._holder(piece.place, frame, box) if frame else self.address
        self._steps.add(piece.place, f"add_{piece.kind}", target, **(fields | piece.fields))

    def _write(self, piece: Piece, frame: Frame | None, box: Box) -> None:
        text = [paragraph for passage in piece.passages for paragraph in passage.paragraphs]
        if frame:
            target = self._holder(piece.place, frame, box)
            self._steps.add(piece.place, "replace_shape_text", target, text=text)
        else:
            target = self._steps.make(
                piece.place, "add_text_box", self.address, text=text, **boxes.fields(box)
            )
            insets = {"left": f"{self.design.inset_emu}emu"}  # Its text starts where the placeholders' does.
            self._steps.add(piece.place, "format_text_frame", target, insets=insets)
        # A content placeholder's bullets stay as the template has them, and a text box has none to remove.
        usual = "none" if frame is None else "bullet" if frame.type == "obj" else ""
        first = 1
        for paragraphs, kind in piece.passages:
            if paragraphs and kind not in ("", usual):
                span = f"{target}/p{first}..p{first + len(paragraphs) - 1}"
                self._steps.add(piece.place, "set_list", span, kind=kind)
            first += len(paragraphs)

    def _figures(self, figures: list[Figure], cards: list[Frame], room: Box) -> None:
        places = boxes.grid(room, len(figures), _CARDS_IN_A_ROW, cards[0].box.height if cards else _CARD_EMU)
        size = _figure_points(figures, places[0].width)
        targets = [self._holder(self._place, card, box) for card, box in zip(cards, places, strict=False)]
        for index, (figure, box) in enumerate(zip(figures, places, strict=True)):
            place, value = f"{self._place}.figures[{index}]", str(figure.value)
            label = [Content(text=figure.label, level=1 if cards else None)] if figure.label else []
            if not cards:
                text = [
                    Content(runs=[Run(text=value, size=min(size or 40, 40), bold=True, color="accent1")]),
                    *label,
                ]
                self._steps.add(
                    place, "add_text_box", self.address, text=text, alignment="center", **boxes.fields(box)
                )
                continue
            if index >= len(cards):
                targets.append(self._steps.make(place, "duplicate_shape", targets[0], **boxes.fields(box)))
            self._steps.add(
                place,
                "replace_shape_text",
                targets[index],
                text=[Content(runs=[Run(text=value, size=size)]), *label],
            )


def _figure_points(figures: list[Figure], width_emu: int) -> int | None:
    """One size at which the longest figure stays on one line; None if the usual size will do."""
    values = (str(figure.value) for figure in figures)
    ems = max(
        sum(1 if c in "%MWm" or east_asian_width(c) in "WF" else 0.6 for c in value) for value in values
    )
    points = int((width_emu - 2 * _CARD_INSET_EMU) / EMU_PER_POINT / max(ems, 1))
    return None if points >= _LARGEST_FIGURE_POINTS else max(points, _SMALLEST_FIGURE_POINTS)


def _lines(text: Text | None) -> list[Content]:
    return plan.paragraphs(text if isinstance(text, str) else list(text)) if text else []
