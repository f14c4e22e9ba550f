"""A layout as a new slide sees it: its placeholders where the deck's slides have them, and the room that it leaves."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.measure import fonts
from docpatch.drawing.palette import Palette
from docpatch.drawing.theme import owners
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.design import clear_area
from docpatch.slides.design.habits import Habits
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.frame_settings import USUAL_INSETS_EMU
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import free_space, geometry, insertion, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import design_digests, layout_names, placeholders
from docpatch.slides.pages.related_parts import copy_relationships
from docpatch.text.content import RunFormat

TITLES = ("title", "ctrTitle")


class Placeholder(NamedTuple):
    """A placeholder that a new slide will have."""

    step: str
    """Its address within the slide."""
    type: str
    box: Box
    is_roomy: bool
    """Whether it is meant for content, rather than for a title, a label or a caption."""
    inherits_box: bool
    """False if a slide must state the box: it is not the layout's, or the placeholder shares its index."""
    element: Element

    @property
    def area(self) -> int:
        return self.box.width * self.box.height


class SlideLayout:
    def __init__(
        self, model: SlidesModel, part: str, slides: list[str], habits: Habits | None = None
    ) -> None:
        """`slides` are those that use it. By default its `habits` are theirs."""
        self._model, self._package = model, model.package
        self.part, self.slides = part, slides
        self.root = model.package.xml(part)
        self.master = owners(model.package, part)[-1]
        self.name, self.type = layout_names.name_of(self.root), self.root.get("type", "")
        self.habits = habits or Habits(model.package, slides)
        self.slide_size = geometry.slide_size(model.package)

    @property
    def address(self) -> str:
        return self._model.path(self._model.page(self.part))

    @cached_property
    def offered(self) -> list[Placeholder]:
        """Its placeholders, footers aside, before any has grown into the room."""
        (width, height), found = self.slide_size, list[Placeholder]()
        indexes = Counter(mark.get("idx", "0") for _, mark in placeholders.of(self.root))
        for shape, mark in placeholders.of(self.root):
            if shapes.role(shape) not in placeholders.FOOTERS:
                type_, own = mark.get("type", "obj"), geometry.box(self._package, self.part, shape)
                is_low = own is not None and own.y > height / 4 and self.type not in ("title", "secHead")
                usual = self.habits.box(shape, least=1 if is_low else 2) if type_ in TITLES else None
                if own and not usual and not own.rotation and own.x + own.width > width * 1.03:
                    # The layout was drawn for a wider slide.
                    left = own.x if own.x < width / 3 else width // 20
                    usual = own._replace(x=left, width=width - width // 20 - left)
                box = usual or own or free_space.content_area(self._package, self.part)
                if not usual and (clear := self._in_lane(box)) != box:
                    box = usual = clear
                has_levels = len(shape.findall(f"{P.txBody}/{A.p}")) > 2
                is_roomy = (
                    type_ not in TITLES
                    and box.width > width / 5
                    and (box.height > height / 4 or type_ == "obj" or has_levels)
                )
                # `add_slide` numbers a slide's placeholders from 2, in the layout's order.
                found.append(
                    Placeholder(
                        f"sh{len(found) + 2}",
                        type_,
                        box,
                        is_roomy,
                        not usual and indexes[mark.get("idx", "0")] == 1,
                        shape,
                    )
                )
        return found

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        """As `offered`, with those for content kept clear of the title, and grown if they are short."""
        found = []
        for each in self.offered:
            box = each.box
            if each.is_roomy and not self.is_cover:
                grown = free_space.room_of(self._package, self.part, each.element, self.room) or box
                box = grown._replace(x=box.x, width=box.width)
                title = self.title
                if (
                    title
                    and not title.inherits_box
                    and title.box.y < box.y < (top := title.box.y + title.box.height)
                ):
                    box = box._replace(y=top, height=max(box.height // 2, box.y + box.height - top))
            found.append(each._replace(box=box, inherits_box=each.inherits_box and box == each.box))
        return found

    @property
    def title(self) -> Placeholder | None:
        return next((each for each in self.offered if each.type in TITLES), None)

    @property
    def contents(self) -> list[Placeholder]:
        return [each for each in self.offered if each.is_roomy and each.type != "subTitle"]

    @property
    def is_cover(self) -> bool:
        """A cover or a divider has a title and some text too, but its title is not at the top."""
        is_low = self.title is not None and self.title.box.y > self.slide_size[1] / 4
        if self.title and not self.title.inherits_box and self.title.box.center[1] < self.slide_size[1] / 5:
            return False  # Its slides move the title up, and use it for content.
        return (
            self.type in ("title", "secHead")
            or is_low
            or any(each.type == "ctrTitle" for each in self.offered)
        )

    @cached_property
    def room(self) -> Box:
        """Where content goes that has no placeholder."""
        height, title = self.slide_size[1], self.title

        def above(floor: int) -> tuple[Box, Box]:
            room = free_space.content_area(self._package, self.part, title.box if title else None, floor)
            if title is None and (top := height * 21 // 100) > room.y:  # `add_slide` adds a title.
                room = room._replace(y=top, height=max(height // 4, room.y + room.height - top))
            room = _within(room, self._lane) if self._lane else room
            return room, clear_area.within(self._ground, room)

        room, clear = above(height)
        # What lies in a band at the foot needs no room at the side as well.
        floor = clear.y + clear.height
        return above(floor)[1] if floor < room.y + room.height - 1 else clear

    @cached_property
    def palette(self) -> Palette:
        return Palette(self._ground.page.theme, self._ground.across(self.room))

    @cached_property
    def look(self) -> list[object]:
        """Equal for layouts whose slides have the same ground and artwork."""
        package = self._package
        background = inheritance.background(package, self.part)
        drawn = [
            (shape.tag, geometry.stated_box(shape))
            for owner in inheritance.shown_owners(package, self.part)
            for shape in shapes.members(shapes.tree(package.xml(owner)))
            if shapes.placeholder(shape) is None
        ]
        return [
            self.master,
            background and design_digests.of_page(package, background.owner, background.element),
            *drawn,
        ]

    @property
    def has_title_on_logo(self) -> bool:
        """As Office's own layouts have where a company changed only the master."""
        title, (width, height) = self.title, self.slide_size
        logos = (
            i.box
            for i in self._ground.artwork
            if i.element.tag == P.pic
            and i.part != self.part
            and i.box.width * i.box.height < width * height / 4
        )
        return title is not None and any(rectangle(title.box).meets(rectangle(logo)) for logo in logos)

    def dress(self, edit: Edit, source: Package, page: str) -> None:
        """Give a slide, or a copy of this layout, the background and artwork that the layout's slides have.

        Its placeholders move off that background's bands.
        """
        root = edit.package.xml(page)
        if usual := self.habits.background:
            copy_relationships(edit, source, usual[0], page, background := xml.clone(usual[1]))
            edit.steps.put(root, background, within=[P.cSld])
        for slide, shape in reversed(self.habits.artwork):
            copy_relationships(edit, source, slide, page, copied := xml.clone(shape))
            shapes.properties(copied).set("id", insertion.fresh_id(edit, root))
            edit.steps.insert(copied, after=edit.steps.ensure(root, P.cSld, P.spTree, P.grpSpPr))
        for shape, _ in placeholders.of(root):
            box = geometry.box(edit.package, page, shape)
            if (
                box
                and shapes.role(shape) not in placeholders.FOOTERS
                and (clear := self._in_lane(box)) != box
            ):
                transforms.write(edit, shape, clear)

    def style_title(self, edit: Edit, title: Node) -> None:
        """Place and format a title as the layout's slides do theirs."""
        if self.title is None:
            return
        if not self.title.inherits_box:
            transforms.write(edit, title.element, self.title.box)
        if usual := self.habits.formatting(self.title.element):
            for paragraph in slides_model(edit).paragraphs(title):
                paragraph.format_runs(edit, 0, len(paragraph.text), RunFormat(**usual))

    def has_bullets(self, placeholder: Placeholder) -> bool:
        """Whether the placeholder's first level has them."""
        bullet = self._styles(placeholder).paragraph(xml.make(A.p)).child(*inheritance.BULLETS)
        return bullet is not None and bullet.element.tag in (A.buChar, A.buBlip)

    def text_of(self, placeholder: Placeholder) -> Run:
        """An empty run of the placeholder's first level, which has its font and size."""
        return Run("", self._styles(placeholder).run(xml.make(A.p), None))

    def is_for_code(self, placeholder: Placeholder) -> bool:
        font = self.text_of(placeholder).properties.below(A.latin).get("typeface")
        return fonts.is_special(font or "")

    @property
    def headline(self) -> Placeholder | None:
        """On a cover whose title is a small line of its own, the placeholder that has the large words."""
        texts = [each for each in self.placeholders if each.type == "body" and not each.is_roomy]
        largest = max(texts, key=lambda each: self.text_of(each).size, default=None)
        is_larger = (
            self.title and largest and self.text_of(largest).size > 1.3 * self.text_of(self.title).size
        )
        return largest if is_larger else None

    def _styles(self, placeholder: Placeholder) -> TextStyles:
        return TextStyles(self._package, self.part, order.ensure(xml.clone(placeholder.element), P.txBody))

    @property
    def has_number(self) -> bool:
        """Whether it or its master says where a slide's number goes."""
        return any(
            placeholders.with_role(self._package.xml(part), "number") for part in (self.part, self.master)
        )

    @property
    def inset_emu(self) -> int:
        """From a box's left edge to its text."""
        bodies = placeholders.with_role(self._package.xml(self.master), "body")
        return int(
            values.number(
                xml.attribute(next(iter(bodies), None), f"{P.txBody}/{A.bodyPr}", "lIns"),
                USUAL_INSETS_EMU["lIns"],
            )
        )

    @cached_property
    def _ground(self) -> Ground:
        usual = self.habits.background
        return Ground(DrawnPage(self._model, self.part), usual[0] if usual else None)

    def _in_lane(self, box: Box) -> Box:
        """A placeholder's box once all are narrowed together to keep off the side bands."""
        if self._lane is None:
            return box
        own = (s for s, _ in placeholders.of(self.root) if shapes.role(s) not in placeholders.FOOTERS)
        whole = transforms.union(
            [box, *filter(None, (geometry.box(self._package, self.part, s) for s in own))]
        )
        clear = _within(whole, self._lane)
        share = clear.width / max(1, whole.width)
        return box._replace(x=clear.x + round((box.x - whole.x) * share), width=round(box.width * share))

    @cached_property
    def _lane(self) -> Box | None:
        """What lies between the side bands of a background that the slides chose and the layout was not drawn for."""
        if not self.habits.background:
            return None
        width, height = self.slide_size
        whole = Box(0, height // 4, width, height // 2)
        clear = clear_area.within(self._ground, whole)
        # The band's edge is known only roughly.
        left, right = (gap and gap + width // 18 for gap in (clear.x, width - clear.x - clear.width))
        return whole._replace(x=left, width=width - left - right) if left or right else None


def _within(box: Box, lane: Box) -> Box:
    """A box cut at the sides to a lane, if most of it is left."""
    left, right = max(box.x, lane.x), min(box.x + box.width, lane.x + lane.width)
    return box._replace(x=left, width=right - left) if right - left > box.width / 2 else box
