"""Chooses the layout for a kind of slide, going by the master and layouts that the deck's slides really use."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from docpatch.drawing.palette import LARGE_TEXT_CONTRAST, Palette
from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.slides.design.habits import Habits
from docpatch.slides.design.slide_layout import TITLES, SlideLayout
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.ground import Ground
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import free_space, geometry, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import design_digests, placeholders
from docpatch.slides.pages.layouts import folded


class SlideKind(NamedTuple):
    """What a kind of slide needs of a layout."""

    contents: int | None
    """How many roomy placeholders it needs; None for a cover or a divider."""
    types: tuple[str, ...] = ()
    """PowerPoint's types for such a layout, which do not depend on the template's language."""
    aliases: tuple[str, ...] = ()


KINDS = {
    "title": SlideKind(None, ("title",), ("cover", "title slide", "closing")),
    "section": SlideKind(None, ("secHead",), ("section header", "divider")),
    "bullets": SlideKind(1, ("obj", "tx"), ("content", "text", "title and content")),
    "two columns": SlideKind(2, ("twoObj", "twoColTx"), ("two column", "two content", "comparison")),
    "picture with text": SlideKind(2, ("twoObj",), ("picture", "image", "image with text")),
    "chart": SlideKind(1, ("chart", "obj")),
    "table": SlideKind(1, ("tbl", "obj")),
    "key figures": SlideKind(0, ("titleOnly",), ("figures",)),
    "quote": SlideKind(1, ("obj", "tx")),
    "title only": SlideKind(0, ("titleOnly",)),
    "blank": SlideKind(0, ("blank",)),
}


def kind_named(name: str) -> str | None:
    return next((k for k, kind in KINDS.items() if folded(name) in map(folded, (k, *kind.aliases))), None)


class LayoutChooser:
    def __init__(self, model: SlidesModel, master: str | None = None) -> None:
        """Without a `master`, the one that most slides use."""
        self._model, package = model, model.package
        self._parts = model.parts("layout")
        if not self._parts:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "The deck has no layout. Save it from PowerPoint first."
            )
        self._slides: dict[str | None, list[str]] = {}
        for slide in model.parts("slide"):
            self._slides.setdefault(package.first_related(slide, "slideLayout"), []).append(slide)
        self._masters = {part: owners(package, part)[-1] for part in self._parts}
        uses: Counter[str] = Counter()
        for part, own in self._masters.items():
            uses[own] += len(self._slides.get(part, ()))
        self.master = master if master in uses and master else max(uses, key=uses.__getitem__)
        self._deck_habits = Habits(package, list(model.parts("slide")), is_mixed=True)
        self._is_calm = cache(self._read_calm)
        self._read: dict[str, SlideLayout] = {}
        self._chosen: dict[str, SlideLayout] = {}

    def layout(self, part: str) -> SlideLayout:
        if part not in self._read:
            self._read[part] = SlideLayout(self._model, part, self._slides.get(part, []), self._lent(part))
        return self._read[part]

    @property
    def parts(self) -> list[str]:
        """The master's layouts, and those that slides use."""
        own = [part for part in self._parts if self._masters[part] == self.master]
        return list(dict.fromkeys([*own, *(part for part in self._parts if part in self._slides)]))

    def _lent(self, part: str) -> Habits | None:
        """Where the design is in a background that most slides state, a layout without slides follows them too."""
        package, own = self._model.package, self._slides.get(part, [])
        if (usual := self._deck_habits.background) is None or not self._is_calm(usual[0]):
            return None
        if own:  # The cover of such a deck has a background of its own, and is one of a kind.
            is_cover = own == self._model.parts("slide")[:1] and self._is_calm(own[0])
            return Habits(package, own, least=1) if is_cover else None
        stated = package.xml(part).find(f"{P.cSld}/{P.bg}")
        is_free = stated is None or design_digests.of_page(package, part, stated) == design_digests.of_page(
            package, *usual
        )
        return self._deck_habits if is_free else None

    def _read_calm(self, slide: str) -> bool:
        """Whether one colour of text can be read all over the middle of a slide's background."""
        page, (width, height) = DrawnPage(self._model, slide), geometry.slide_size(self._model.package)
        palette = Palette(
            page.theme, Ground(page).across(Box(width // 4, height // 4, width // 2, height // 2), [])
        )
        return palette.contrast(palette.text.color) >= LARGE_TEXT_CONTRAST

    def named(self, name: str) -> SlideLayout:
        """The deck's own layout of that name or address, or else its best one for that kind of slide."""
        every = [
            self.layout(part)
            for part in sorted(self._parts, key=lambda part: self._masters[part] != self.master)
        ]
        if own := next(
            (e for e in every if folded(e.name) == folded(name) or e.address == name.partition("#")[0]), None
        ):
            return own
        if (kind := kind_named(name)) is None:
            valid = list(dict.fromkeys([*(layout.name for layout in every), *KINDS]))
            message = f'The template has no layout "{name[:100]}".{nearest(name, valid)}'
            raise DocpatchError("TARGET_NOT_FOUND", message, valid=valid, next_action="fix_request")
        return self.of_kind(kind)

    def of_kind(self, name: str) -> SlideLayout:
        if name not in self._chosen:
            misfits = self._cover_misfits if KINDS[name].contents is None else self._content_misfits
            left = {layout: misfits(layout, name) for layout in self._candidates()}
            # Each score is worked out only for the layouts that are still level.
            while len(left) > 1 and (
                scores := {layout: score for layout in left for score in islice(left[layout], 1)}
            ):
                least = min(scores.values())
                left = {layout: rest for layout, rest in left.items() if scores[layout] == least}
            chosen = next(iter(left))
            # A cover's layout that most slides misuse still gives a cover as it was drawn.
            is_misused = KINDS[name].contents is None and not chosen.is_cover
            self._chosen[name] = SlideLayout(self._model, chosen.part, []) if is_misused else chosen
        return self._chosen[name]

    def counterpart(self, source: SlidesModel, slide: str) -> SlideLayout:
        """The layout for a slide of another design: a like one of the same name, or else one of its kind."""
        package, root = source.package, source.package.xml(slide)
        filled = [shape for shape, _ in placeholders.of(root) if not free_space.is_empty_placeholder(shape)]
        roles = [shapes.role(shape) for shape in filled]
        contents = [
            shape
            for shape, role in zip(filled, roles, strict=True)
            if role not in ("title", *placeholders.FOOTERS)
        ]
        theirs = (
            SlideLayout(source, part, [slide])
            if (part := package.first_related(slide, "slideLayout"))
            else None
        )
        for layout in self._candidates() if theirs else ():
            is_alike = theirs and (
                folded(layout.name) == folded(theirs.name) or layout.type == theirs.type == "twoTxTwoObj"
            )
            holds = len(layout.offered) - bool(layout.title) >= len(contents) and (
                layout.title or "title" not in roles
            )
            if (
                is_alike
                and holds
                and theirs
                and layout.is_cover == theirs.is_cover
                and len(layout.contents) == len(theirs.contents)
            ):
                return layout
        most_lines = 3 if theirs and theirs.type in ("title", "secHead") else 1
        boxes = [box for shape in contents if (box := geometry.box(package, slide, shape))]
        is_full = any(
            shape.tag != P.sp or len(shape.findall(f"{P.txBody}/{A.p}")) > most_lines
            for shape in contents
            if shapes.role(shape) != "subtitle"
        )
        loose = [s for s in shapes.members(shapes.tree(root)) if shapes.placeholder(s) is None]
        is_first = source.parts("slide")[:1] == [slide]
        if (
            is_first
            and "title" in roles
            and "subtitle" in roles
            and (len(loose) < 2 or has_low_title(package, slide))
        ):
            return self.of_kind("title")
        if (
            theirs
            and theirs.is_cover
            and "title" in roles
            and not is_full
            and not (theirs.contents and theirs.type not in ("title", "secHead"))
            and (is_first or len(loose) < 3)
        ):
            return self.of_kind("title" if is_first or "subtitle" in roles else "section")
        if not contents:
            return self.of_kind("title only" if "title" in roles else "blank")
        return self.of_kind(
            "two columns"
            if len(boxes) == 2 and abs(boxes[0].x - boxes[1].x) > min(b.width for b in boxes) / 2
            else "bullets"
        )

    def _candidates(self) -> list[SlideLayout]:
        """The master's layouts and those that slides use; all, if none of these has a title."""
        near = list(map(self.layout, self.parts))
        return near if any(layout.title for layout in near) else list(map(self.layout, self._parts))

    def _content_misfits(self, layout: SlideLayout, name: str) -> Iterator[float]:
        """Scores for how badly a layout suits a kind of slide, the weightiest first."""
        kind = KINDS[name]
        wanted = kind.contents or 0
        if name == "blank":
            yield from (
                layout.master != self.master,
                layout.is_cover,
                layout.look != self.of_kind("bullets").look,
                len(layout.offered),
                layout.type != "blank",
            )
            return
        yield layout.title is None
        is_named = folded(layout.name) == folded(name) and layout.master == self.master
        yield not (is_named and name != "title only" and len(layout.offered) > 1)
        yield layout.is_cover
        yield layout.master != self.master
        fitting = [each for each in layout.contents if each.type in ("obj", "body", *kind.types)]
        missing = max(0, wanted - len(fitting))
        yield missing if wanted > 1 or name == "bullets" else 0
        yield name == "bullets" and any(map(layout.is_for_code, fitting))
        # One deck should have one look: a layout that differs from the usual one was made for something else.
        yield name != "bullets" and not _is_like(layout, self.of_kind("bullets"))
        yield missing
        yield any(
            mark.get("orient") == "vert" for mark in layout.root.iter(P.ph) if mark.get("type") not in TITLES
        )
        yield len(layout.contents) + max(0, len(layout.offered) - len(layout.contents) - 2)
        yield (
            wanted == 1 and max((each.box.width for each in fitting), default=0) < 0.55 * layout.slide_size[0]
        )
        # Text that starts far to the right of its title leaves room for a picture.
        left = layout.title.box.x if layout.title else 0
        yield wanted == 1 and any(each.box.x - left > layout.slide_size[0] / 6 for each in fitting)
        yield -len(layout.slides) if wanted else len(layout.offered)
        yield kind.types.index(layout.type) if layout.type in kind.types else len(kind.types)
        yield len(layout.offered)
        yield -len(layout.slides)
        yield -sum(each.area for each in fitting)

    def _cover_misfits(self, layout: SlideLayout, name: str) -> Iterator[float]:
        words = ("title", "cover") if name == "title" else ("section", "divider")
        is_named = any(word in layout.name.casefold() for word in words)
        yield layout.title is None
        yield not layout.is_cover
        yield bool(layout.contents) and layout.type not in ("title", "secHead")
        # Artwork in a background picture shows only in how far the usual layout keeps from the edge.
        usual = self.of_kind("bullets")
        is_outside = (
            layout.title
            and layout.title.box.x < usual.room.x - layout.slide_size[0] / 25
            and layout.look == usual.look
        )
        yield not layout.slides and bool(is_outside or layout.has_title_on_logo)
        if name == "title":
            yield not set(layout.slides) & set(self._model.parts("slide")[:2])
        else:
            yield not (is_named or layout.type == "secHead")
        yield not layout.slides and layout.master != self.master
        yield layout.type not in KINDS[name].types and not is_named
        yield name == "title" and len(layout.offered) < 2
        yield -len(layout.slides)
        yield layout.type not in KINDS[name].types
        yield len(layout.offered) < 2
        yield len(layout.offered)


def has_low_title(package: Package, slide: str) -> bool:
    """Whether a slide's title stands where a cover's does."""
    boxes = (
        geometry.box(package, slide, shape) for shape in placeholders.with_role(package.xml(slide), "title")
    )
    return any(box and 0.22 < box.center[1] / geometry.slide_size(package)[1] < 0.7 for box in boxes)


def _is_like(layout: SlideLayout, usual: SlideLayout) -> bool:
    if layout.title is None or usual.title is None:
        return layout is usual
    is_near = math.dist(layout.title.box[:2], usual.title.box[:2]) < layout.slide_size[1] / 30
    return (
        is_near
        and layout.look == usual.look
        and layout.habits.formatting(layout.title.element).keys()
        >= usual.habits.formatting(usual.title.element).keys()
    )


def chooser(edit: Edit, beside: str | None) -> LayoutChooser:
    """The patch's chooser for slides that go beside one. A cover's own master says nothing about content."""
    model = slides_model(edit)
    known: dict[str | None, LayoutChooser] = model.state.layout_choosers
    if None not in known:
        known[None] = LayoutChooser(model)
    master = owners(edit.package, beside)[-1] if beside else None
    if master in (None, known[None].master):
        return known[None]
    if master not in known:
        own = LayoutChooser(model, master)
        known[master] = own if own.of_kind("bullets").slides else known[None]
    return known[master]
