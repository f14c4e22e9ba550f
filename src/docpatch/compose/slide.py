"""The operations for one slide: its content goes into the layout's placeholders, or else into shares of its room."""

from typing import Any

from docpatch.compose import plan
from docpatch.compose.designs import Design, Frame, kind_named
from docpatch.compose.pieces import Passage, Piece
from docpatch.compose.plan import Plan
from docpatch.compose.spec import Figure, Slide
from docpatch.errors import DocpatchError
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.geometry import Box
from docpatch.text.content import Content, Run, Text

_GAP_EMU = 24 * EMU_PER_PIXEL
_LINE_EMU = 44 * EMU_PER_PIXEL
_ROW_EMU = 60 * EMU_PER_PIXEL
_CARDS_IN_A_ROW = 4
_TITLES = ("title", "ctrTitle")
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
        is_quote_title = self._is("quote") and sum(frame.type not in _TITLES for frame in self._free) < 2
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
            self._take(_TITLES) or self._take(("body", "obj")) or self._take(("subTitle",))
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
        cards = self._cards(slide.figures or [])
        subtitle = (
            self._take(("subTitle",)) if slide.subtitle and not (pieces and len(self._free) < 2) else None
        )
        room = max(
            (frame.box for frame in self._free), key=lambda b: b.width * b.height, default=self.design.room
        )
        frames = self._frames_for(pieces)
        if slide.subtitle and not subtitle:
            above = [f for f in self._free if f.type == "body" and (not pieces or f.box.y < room.y)]
            subtitle = min(above, key=lambda frame: frame.box.y, default=None)
            self._free = [frame for frame in self._free if frame is not subtitle]
        boxes = [frame.box for frame in frames if frame]
        if len(boxes) < len(pieces):
            boxes = _columns(_around([room, *boxes]), len(pieces))
        room = _around(boxes) if boxes and not cards else self.design.room
        if slide.subtitle:
            strip = subtitle.box if subtitle else room._replace(y=room.y - _GAP_EMU // 2, height=_LINE_EMU)
            self._fill(self._text("subtitle", _lines(slide.subtitle)), subtitle, strip)
            room = room if subtitle else _below(room, room.y + _LINE_EMU)
        if slide.figures:
            band = room._replace(height=room.height * 9 // 20) if pieces else room
            self._figures(slide.figures, cards, band)
            room = _below(room, band.y + band.height + _GAP_EMU) if pieces else room
        for piece, frame, box in zip(pieces, frames, boxes, strict=True):
            self._fill(piece, frame, _below(box, room.y))

    def _cards(self, figures: list[Figure]) -> list[Frame]:
        """The placeholders of a layout that was made for key figures. Those that are not needed go."""
        cards = [frame for frame in self._free if frame.type == "body"] if self._is("key figures") else []
        for frame in cards if figures else ():
            self._free.remove(frame)
        for frame in cards[len(figures) :] if figures else ():
            self._steps.add(self._place, "delete_shape", f"{self.address}/{frame.step}")
        return cards[: len(figures)]

    def _frames_for(self, pieces: list[Piece]) -> list[Frame | None]:
        """A placeholder made for its kind goes to a piece first; the others take the rest from the left."""
        self._free.sort(key=lambda frame: frame.box.x)
        frames = [None if p.kind == "text" else self._take(_TAKES[p.kind][0], largest=True) for p in pieces]
        for index, piece in enumerate(pieces):
            for types in _TAKES[piece.kind]:
                frames[index] = frames[index] or self._take(types, largest=True)
        return frames

    def _holder(self, place: str, frame: Frame, box: Box) -> str:
        target = f"{self.address}/{frame.step}"
        if box[:4] != frame.box[:4]:
            self._steps.add(place, "place_shape", target, **_lengths(box))
        return target

    def _fill(self, piece: Piece, frame: Frame | None, box: Box) -> None:
        if piece.fields is None:
            self._write(piece, frame, box)
            return
        fields: dict[str, Any] = {} if frame else _lengths(box)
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
            target = self._steps.make(piece.place, "add_text_box", self.address, text=text, **_lengths(box))
            self._line_up(piece.place, target)
        first = 1
        for paragraphs, kind in piece.passages:
            # A placeholder's own bullets are left as the template has them, and a text box has none to remove.
            if paragraphs and kind not in (
                "",
                "bullet" if frame and frame.type == "obj" else "",
                "" if frame else "none",
            ):
                span = f"{target}/p{first}..p{first + len(paragraphs) - 1}"
                self._steps.add(piece.place, "set_list", span, kind=kind)
            first += len(paragraphs)

    def _line_up(self, place: str, text_box: str) -> None:
        """Its text starts where that of the placeholders does."""
        self._steps.add(place, "format_text_frame", text_box, insets={"left": f"{self.design.inset_emu}emu"})

    def _figures(self, figures: list[Figure], cards: list[Frame], room: Box) -> None:
        rows = -(-len(figures) // _CARDS_IN_A_ROW)
        across, height = -(-len(figures) // rows), (room.height - (rows - 1) * _GAP_EMU) // rows
        top = room.y
        if cards and rows == 1 and room.y <= cards[0].box.y <= room.y + height - cards[0].box.height:
            top, height = cards[0].box.y, cards[0].box.height
        boxes = [
            box._replace(y=top + row * (height + _GAP_EMU), height=height)
            for row in range(rows)
            for box in _columns(room, across)
        ]
        targets = [self._holder(self._place, card, box) for card, box in zip(cards, boxes, strict=False)]
        for index, (figure, box) in enumerate(zip(figures, boxes, strict=False)):
            place, value = f"{self._place}.figures[{index}]", str(figure.value)
            if not cards:
                text = [Content(runs=[Run(text=value, size=40, bold=True, color="accent1")]), figure.label]
                target = self._steps.make(
                    place, "add_text_box", self.address, text=text, alignment="center", **_lengths(box)
                )
                self._steps.add(place, "format_text_frame", target, anchor="middle")
                continue
            if index >= len(cards):
                targets.append(self._steps.make(place, "duplicate_shape", targets[0], **_lengths(box)))
            label = [Content(text=figure.label, level=1)] if figure.label else []
            self._steps.add(place, "replace_shape_text", targets[index], text=[value, *label])


def _lines(text: Text | None) -> list[Content]:
    return plan.paragraphs(text if isinstance(text, str) else list(text)) if text else []


def _lengths(box: Box) -> dict[str, str]:
    return {name: f"{getattr(box, name)}emu" for name in ("x", "y", "width", "height")}


def _columns(room: Box, count: int) -> list[Box]:
    width = max(1, (room.width - (count - 1) * _GAP_EMU) // count)
    return [room._replace(x=room.x + index * (width + _GAP_EMU), width=width) for index in range(count)]


def _around(boxes: list[Box]) -> Box:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(x, y, max(b.x + b.width for b in boxes) - x, max(b.y + b.height for b in boxes) - y)


def _below(box: Box, top: int) -> Box:
    return box if box.y >= top else box._replace(y=top, height=max(_LINE_EMU, box.y + box.height - top))
