"""The operations for one slide: its content goes into the layout's placeholders, or else into shares of its room."""

from typing import Any
from unicodedata import east_asian_width

from msgspec.structs import replace

from docpatch.compose import boxes, plan
from docpatch.compose.boxes import GAP_EMU, LINE_EMU
from docpatch.compose.plan import Plan
from docpatch.compose.slide_content import HEADING_COLOR, ContentBlock, ParagraphGroup
from docpatch.compose.spec import Figure, Photo, Slide
from docpatch.errors import DocpatchError
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT
from docpatch.slides.design.layout_choice import kind_named
from docpatch.slides.design.slide_layout import TITLES, Placeholder, SlideLayout
from docpatch.slides.objects import transforms
from docpatch.slides.objects.geometry import Box
from docpatch.text.content import Content, Run, Text

_CARD_INSET_EMU = 26 * EMU_PER_PIXEL
_CARDS_IN_A_ROW = 4
_TEXT_POINTS, _QUOTE_POINTS = 20, 28
_SMALLEST_FIGURE_POINTS, _LARGEST_FIGURE_POINTS = 20, 54
# The types of placeholder that each kind of block can have, the best first.
_TAKES = {
    "text": (("obj", "body"), ("subTitle",)),
    "image": (("pic", "clipArt"), ("obj",), ("body",)),
    "chart": (("chart",), ("obj",), ("body",)),
    "table": (("tbl",), ("obj",), ("body",)),
    "diagram": (("dgm",), ("obj",), ("body",)),
    "album": ((),),
}


class NewSlide:
    def __init__(self, steps: Plan, place: str, layout: SlideLayout) -> None:
        self.layout, self.address = layout, ""
        self._steps, self._place = steps, place
        self._free = list(layout.placeholders)
        self._copies: dict[str, str] = {}
        """By place in the spec: a copy of a placeholder, for a column of text that has none of its own."""
        self._continues = False
        self.can_fill = True
        self.is_bare = False
        """Whether it has no more than a title and a subtitle."""

    def build(self, slide: Slide, blocks: list[ContentBlock]) -> None:
        self._continues = slide.continued
        if slide.attribution and not slide.quote:
            raise DocpatchError("INVALID_REQUEST", '"attribution" goes with "quote".')
        is_quote_title = (
            self._is("quote") and sum(placeholder.type not in TITLES for placeholder in self._free) < 2
        )
        title = slide.title
        if slide.quote and is_quote_title:
            title, source = slide.quote, [*_lines(slide.attribution), *_lines(slide.title)]
            blocks = [*([self._text("attribution", source)] if source else []), *blocks]
        elif slide.quote:
            blocks = [*self._quotation(slide.quote, slide.attribution), *blocks]
        usual = self.layout.title
        habits = self.layout.habits.formatting(usual.element) if usual else {}
        self.is_bare = not (blocks or slide.figures)
        headline = self.layout.headline if title and self.is_bare else None
        if headline:
            habits = habits | {"size": self.layout.text_of(headline).size}
            self._free.remove(headline)
        has_habits = bool(title and usual and (habits or not usual.inherits_box))
        self.address = self._steps.make(
            self._place,
            "add_slide",
            layout=self.layout.address,
            title=None if has_habits else title,
            notes=slide.notes,
        )
        # As `add_slide` chose it.
        taken = (
            (self._take(TITLES) or self._take(("body", "obj")) or self._take(("subTitle",)))
            if title
            else None
        )
        if taken and has_habits:  # The slides that `add_slide` would learn these from are gone.
            target = self._holder(self._place, taken, (headline or taken).box)
            if habits:
                self._steps.add(self._place, "format_text", target, **habits)
            self._steps.add(self._place, "replace_shape_text", target, text=title)
        self.can_fill = not (slide.quote or slide.figures or self.layout.is_cover)
        self._arrange(slide, blocks)
        for placeholder in filter(None, [*self._free, headline]):
            self._steps.add(self._place, "delete_shape", f"{self.address}/{placeholder.step}")

    def _is(self, kind: str) -> bool:
        return kind_named(self.layout.name) == kind

    def _text(self, field: str, paragraphs: list[Content], list_kind: str = "") -> ContentBlock:
        return ContentBlock(f"{self._place}.{field}", "text", (ParagraphGroup(paragraphs, list_kind),))

    def _quotation(self, quote: Text, attribution: Text | None) -> list[ContentBlock]:
        if self._is("quote"):
            source = [self._text("attribution", _lines(attribution))] if attribution else []
            return [self._text("quote", _lines(quote)), *source]
        words = [Content(runs=p.runs or [Run(text=p.plain, italic=True)]) for p in _lines(quote)]
        source_lines = [Content(text=p.plain, alignment="right") for p in _lines(attribution)]
        return [self._text("quote", [*words, *source_lines], "none")]

    def _take(self, types: tuple[str, ...], *, largest: bool = False) -> Placeholder | None:
        fitting = [placeholder for placeholder in self._free if placeholder.type in types]
        if not fitting:
            return None
        # Columns that a designer meant to be equal often differ a little.
        most = max(placeholder.area for placeholder in fitting) if largest else 0
        self._free.remove(
            placeholder := next(placeholder for placeholder in fitting if placeholder.area >= 0.8 * most)
        )
        return placeholder

    def _arrange(self, slide: Slide, blocks: list[ContentBlock]) -> None:
        cards = self._cards(len(slide.figures or ()))
        placeholders = self._placeholders_for(blocks, any_size=bool(slide.quote) and self._is("quote"))
        places = [placeholder.box for placeholder in placeholders if placeholder]
        is_shared = len({box[:2] for box in places}) < len(blocks) or bool(slide.figures)
        room = transforms.union(places) if places and not cards else self.layout.room
        if len(blocks) == 1 and places and blocks[0].kind != "text" and not self.layout.is_cover:
            places = [room := boxes.clipped(room, self.layout.room)]
        if slide.subtitle:
            room = self._subtitle(slide.subtitle, room, is_alone=not (blocks or slide.figures))
        if slide.figures:
            band = room._replace(height=room.height * 9 // 20) if blocks else room
            self._figures(slide.figures, cards, band)
            room = boxes.below(room, band.y + band.height + GAP_EMU)
        if blocks and is_shared:
            places = boxes.columns(room, len(blocks))
        texts = [
            (block, own, box)
            for block, own, box in zip(blocks, placeholders, places, strict=True)
            if block.kind == "text"
        ]
        model = next((f"{self.address}/{own.step}" for _, own, _ in texts if own and own.is_roomy), None)
        for block, own, box in texts:
            if model and not own:
                self._copies[block.place] = self._steps.make(
                    block.place, "duplicate_shape", model, **boxes.fields(boxes.below(box, room.y))
                )
                self.can_fill = False
        for block, placeholder, box in zip(blocks, placeholders, places, strict=True):
            self._fill(block, placeholder, boxes.below(box, room.y))

    def _subtitle(self, text: Text, room: Box, *, is_alone: bool) -> Box:
        """Add the subtitle and return the space left. Without a placeholder, it takes a line off the top."""
        self._free.sort(key=lambda placeholder: placeholder.box.y)
        is_above = bool(self._free) and self._free[0].box.y < room.y and self._free[0].type == "body"
        placeholder = self._take(("subTitle",)) or (
            self._take(("body", "obj")) if is_alone or is_above else None
        )
        line, title = room._replace(y=room.y - GAP_EMU, height=LINE_EMU), self.layout.title
        if (
            title
            and self.layout.is_cover
            and is_alone
            and title.box.y + title.box.height + 2 * LINE_EMU < self.layout.slide_size[1]
        ):
            line = title.box._replace(y=title.box.y + title.box.height + GAP_EMU // 2, height=LINE_EMU)
        self._fill(
            self._text("subtitle", _lines(text)), placeholder, placeholder.box if placeholder else line
        )
        color = (
            self.layout.habits.formatting(title.element).get("color")
            if title and self.layout.habits.background
            else None
        )
        if placeholder and color and is_alone:  # The layout's colour was chosen for another background.
            self._steps.add(self._place, "format_text", f"{self.address}/{placeholder.step}", color=color)
        return room if placeholder else boxes.below(room, line.y + LINE_EMU + GAP_EMU // 2)

    def _cards(self, count: int) -> list[Placeholder]:
        """The placeholders of a layout that was made for key figures. Those that are not needed are deleted."""
        if not (count and self._is("key figures")):
            return []
        cards = [placeholder for placeholder in self._free if placeholder.type == "body"]
        self._free = [placeholder for placeholder in self._free if placeholder not in cards]
        for placeholder in cards[count:]:
            self._steps.add(self._place, "delete_shape", f"{self.address}/{placeholder.step}")
        return cards[:count]

    def _placeholders_for(self, blocks: list[ContentBlock], *, any_size: bool) -> list[Placeholder | None]:
        """A placeholder for each block: first those made for its kind, then the rest from the left."""
        has_roomy = any(placeholder.is_roomy for placeholder in self._free)
        captions = [
            placeholder for placeholder in self._free if has_roomy and not (placeholder.is_roomy or any_size)
        ]
        self._free = sorted(
            (f for f in self._free if f not in captions), key=lambda placeholder: placeholder.box.x
        )
        placeholders = [
            None if p.kind == "text" else self._take(_TAKES[p.kind][0], largest=True) for p in blocks
        ]
        for index, block in enumerate(blocks):
            for types in (
                types for types in _TAKES[block.kind] if self.layout.is_cover or "subTitle" not in types
            ):
                placeholders[index] = placeholders[index] or self._take(types, largest=True)
        # The largest was taken first, but columns of one kind keep the order of the spec.
        for type_ in ("obj", "body"):
            taken = {index: each for index, each in enumerate(placeholders) if each and each.type == type_}
            for index, each in zip(taken, sorted(taken.values(), key=lambda each: each.box.x), strict=True):
                placeholders[index] = each
        self._free += captions
        return placeholders

    def _holder(self, place: str, placeholder: Placeholder, box: Box) -> str:
        target = f"{self.address}/{placeholder.step}"
        if box[:4] != placeholder.box[:4] or not placeholder.inherits_box:
            self._steps.add(place, "place_shape", target, **boxes.fields(box))
        return target

    def _fill(self, block: ContentBlock, placeholder: Placeholder | None, box: Box) -> None:
        if block.fields is None:
            self._write(block, placeholder, box)
            return
        if block.groups:
            self._write(block, None, box._replace(height=LINE_EMU))
            box = boxes.below(box, box.y + LINE_EMU)
        fields: dict[str, Any] = {} if placeholder else boxes.fields(box)
        if block.kind == "album":
            self._album(block, block.fields["album"], box)
            return
        if block.kind == "table" and isinstance(rows := block.fields.get("rows"), list):
            # A short table takes most of the height, and a long one all of it.
            fields["height"] = f"{max(1, round(box.height * min(1, 0.2 * len(rows) + 0.15)))}emu"
            fields |= {"size": 16} if self._continues else {}
        target = self._holder(block.place, placeholder, box) if placeholder else self.address
        self._steps.add(block.place, f"add_{block.kind}", target, **(fields | block.fields))

    def _album(self, block: ContentBlock, photos: list[str | Photo], box: Box) -> None:
        given = [Photo(path=each) if isinstance(each, str) else each for each in photos]
        made = [
            self._steps.make(
                f"{block.place}[{n}]",
                "add_image",
                self.address,
                file={"path": photo.path},
                alt=photo.alt or photo.caption,
                x=0,
                y=0,
                width=96,
            )
            for n, photo in enumerate(given)
        ]
        captions = [photo.caption or "" for photo in given] if any(photo.caption for photo in given) else None
        self._steps.add(
            block.place, "arrange_shapes", shapes=made, layout="grid", captions=captions, **boxes.fields(box)
        )

    def _write(self, block: ContentBlock, placeholder: Placeholder | None, box: Box) -> None:
        text = [self._readable(paragraph) for group in block.groups for paragraph in group.paragraphs]
        is_copy = block.place in self._copies
        if placeholder or is_copy:
            target = self._holder(block.place, placeholder, box) if placeholder else self._copies[block.place]
            self._steps.add(block.place, "replace_shape_text", target, text=text)
        else:
            target = self._steps.make(
                block.place,
                "add_text_box",
                self.address,
                text=text,
                size=self._points(_TEXT_POINTS),
                **boxes.fields(box),
            )
            insets = {"left": f"{self.layout.inset_emu}emu"}  # Its text starts where the placeholders' does.
            self._steps.add(block.place, "format_text_frame", target, insets=insets)
        if block.place.endswith(".quote") and not self._is("quote"):  # It is the slide's one statement.
            self._steps.add(
                block.place, "format_text", f"{target}/p1..p{len(text)}", size=self._points(_QUOTE_POINTS)
            )
            self._steps.add(block.place, "format_text_frame", target, anchor="middle")
        # A placeholder's own bullets stay as the template has them, and a text box has none to remove.
        usual = (
            ""
            if is_copy
            else "none"
            if placeholder is None
            else "bullet"
            if self.layout.has_bullets(placeholder)
            else ""
        )
        first = 1
        for paragraphs, kind in block.groups:
            if paragraphs and kind not in ("", usual):
                span = f"{target}/p{first}..p{first + len(paragraphs) - 1}"
                self._steps.add(block.place, "set_list", span, kind=kind)
            first += len(paragraphs)

    def _points(self, usual: int) -> int:
        """A text size for this slide, given that for one of the usual height."""
        return max(1, round(usual * self.layout.slide_size[1] / (540 * EMU_PER_POINT)))

    def _readable(self, paragraph: Content) -> Content:
        """A heading takes an accent that can be read on this layout."""
        runs = paragraph.runs or []
        if len(runs) == 1 and runs[0].color == HEADING_COLOR and runs[0].bold:
            return replace(paragraph, runs=[replace(runs[0], color=self.layout.palette.accent_text.name)])
        return paragraph

    def _figures(self, figures: list[Figure], cards: list[Placeholder], room: Box) -> None:
        if not cards:
            self._steps.add(
                f"{self._place}.figures", "add_diagram", self.address, cards=figures, **boxes.fields(room)
            )
            return
        places = boxes.grid(room, len(figures), _CARDS_IN_A_ROW, cards[0].box.height)
        size = _figure_points(figures, places[0])
        targets = [self._holder(self._place, card, box) for card, box in zip(cards, places, strict=False)]
        for index, (figure, box) in enumerate(zip(figures, places, strict=True)):
            place, value = f"{self._place}.figures[{index}]", str(figure.value)
            label = [Content(text=figure.label, level=1)] if figure.label else []
            if index >= len(cards):
                targets.append(self._steps.make(place, "duplicate_shape", targets[0], **boxes.fields(box)))
            self._steps.add(
                place,
                "replace_shape_text",
                targets[index],
                text=[Content(runs=[Run(text=value, size=size)]), *label],
            )


def _figure_points(figures: list[Figure], card: Box) -> int | None:
    """One size at which the longest figure stays on one line; None if the usual size will do."""
    values = (str(figure.value) for figure in figures)
    ems = max(
        sum(1 if c in "%MWm" or east_asian_width(c) in "WF" else 0.6 for c in value) for value in values
    )
    points = int(min((card.width - 2 * _CARD_INSET_EMU) / max(ems, 1), card.height / 4) / EMU_PER_POINT)
    return None if points >= _LARGEST_FIGURE_POINTS else max(points, _SMALLEST_FIGURE_POINTS)


def _lines(text: Text | None) -> list[Content]:
    return plan.paragraphs(text if isinstance(text, str) else list(text)) if text else []
