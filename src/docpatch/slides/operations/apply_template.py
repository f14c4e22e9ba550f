"""Moving a deck onto another's masters."""

from collections import Counter
from typing import ClassVar, Literal, NamedTuple

from docpatch.drawing.theme import Theme, owners, theme_of
from docpatch.errors import DocpatchError
from docpatch.package import risks
from docpatch.package.namespaces import C, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.design import (
    chart_colors,
    ornaments,
    promotion,
    readability,
    rehousing,
    smartart_colors,
    theme_ties,
)
from docpatch.slides.design.layout_choice import LayoutChooser
from docpatch.slides.design.slide_layout import SlideLayout
from docpatch.slides.measure import text_fit
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import fitting, free_space, geometry, graphics, shape_moves, shapes
from docpatch.slides.pages import design_list, embedded_fonts, placeholders, relayout, resizing
from docpatch.slides.pages.importer import Importer, open_deck


class _Before(NamedTuple):
    """How a slide looked in its old design."""

    was_dark: bool
    theme: Theme
    overflowed: set[Node]
    seen_lines: set[Element]

    @classmethod
    def of(cls, edit: Edit, slide: Node) -> "_Before":
        model, room = slides_model(edit), free_space.content_area(edit.package, slide.part)
        return cls(
            readability.palette(model, slide.part, room, only_backdrops=True).is_dark,
            theme_of(edit.package, slide.part),
            _overflowing(edit, slide),
            readability.seen_lines(model, slide.part),
        )


class ApplyTemplate(Operation, tag="apply_template", kw_only=True):
    """Move the deck, or the target slides, onto the masters and layouts of a template or another deck.

    Placeholders are reset, other content moves into the free room, and stated fonts and colours become the
    theme's, unless they are named in `keep`. The whole deck takes the template's slide size. Unused masters go.
    """

    risk = "high"
    needs_target = False
    example: ClassVar = {"file": {"path": "brand.potx"}}

    file: File
    keep: list[Literal["fonts", "colors", "size"]] | None = None

    def run(self, edit: Edit) -> None:
        model, package, kept = slides_model(edit), edit.package, self.keep or []
        slides = model.slides() if self.target is None else list(edit.target("slide", "range").each)
        template = open_deck(edit, self.file)
        if not template.parts("layout"):
            raise DocpatchError(
                "UNSUPPORTED_FILE", "The template has no layout. Save it from PowerPoint first."
            )
        chooser, old_masters, had = LayoutChooser(template), list(model.parts("master")), risks.scan(package)
        words = {slide: sorted(model.text(slide).split()) for slide in slides}
        edit.steps.touch(model.presentation)
        for slide in slides:
            edit.changing(slide)
            edit.steps.touch(slide.element)
        # Sizes and colours change, not words, so a lock on a shape's text is not passed.
        with edit.steps.supporting():
            usual = ornaments.repeated(package, slides)
            for slide in slides:
                promotion.promote(edit, slide)
                ornaments.remove(edit, slide, usual)
            chosen = {slide: chooser.counterpart(model, slide.part) for slide in slides}
            for slide, layout in chosen.items():
                if promotion.demote_surplus(edit, slide, len(layout.offered) - 1):
                    chosen[slide] = chooser.of_kind("title only")
            if len(slides) == len(model.parts("slide")) and "size" not in kept:
                resizing.resize(edit, geometry.slide_size(template.package))
            # Importing may dress a layout that the slides are still on.
            before = {slide: _Before.of(edit, slide) for slide in slides}
            imported = self._import(edit, chooser, template, list(chosen.values()))
            self._restyle(
                edit, {slide: imported[layout.part] for slide, layout in chosen.items()}, chosen, before
            )
        pages = [layout.part for layout in imported.values()]
        embedded_fonts.bring(edit, template.package, pages, model.parts("slide"))
        needed = {
            owners(package, part)[-1]
            for part in (*model.parts("slide"), *(each.part for each in imported.values()))
        }
        for master in (
            master
            for master in old_masters
            if master not in needed and (self.target is None or len(slides) == len(model.parts("slide")))
        ):
            if design_list.is_used_unseen(edit, master):
                edit.warn("An old master stays, for a slide that the file holds but does not show.")
            else:
                design_list.remove_master(edit, master)
        edit.confirm(
            all(sorted(model.text(slide).split()) == words[slide] for slide in slides),
            "each slide has its words",
        )
        if brought := [
            risk for risk, parts in risks.scan(package).items() if set(parts) - set(had.get(risk, ()))
        ]:
            edit.warn(f"The template brings content of these risks, untouched: {', '.join(brought)}.")

    def _import(
        self, edit: Edit, chooser: LayoutChooser, template: SlidesModel, chosen: list[SlideLayout]
    ) -> dict[str, SlideLayout]:
        """For each layout of the template's main master, and any other that is needed, this deck's copy."""
        importer, source, found = Importer(edit, template.package), template.package, {}
        needed, before = {layout.part for layout in chosen}, set(slides_model(edit).parts("layout"))
        for part in template.parts("layout"):
            if part in needed or owners(source, part)[-1] == chooser.master:
                own = importer.layout(part)
                if geometry.slide_size(source) == geometry.slide_size(edit.package) and (
                    self.target is None or own not in before
                ):
                    chooser.layout(part).dress(edit, source, own)
                found[part] = SlideLayout(slides_model(edit), own, [])
        return found

    def _restyle(
        self,
        edit: Edit,
        moves: dict[Node, SlideLayout],
        originals: dict[Node, SlideLayout],
        before: dict[Node, _Before],
    ) -> None:
        model, package, kept = slides_model(edit), edit.package, self.keep or []
        roots = {
            slide: [slide.element, *map(package.xml, graphics.parts(package, slide.part, slide.element))]
            for slide in moves
        }
        used = Counter(
            color for each in roots.values() for root in each for _, color in theme_ties.fixed_colors(root)
        )
        ties: dict[str, theme_ties.ColorTies] = {}
        for slide, layout in moves.items():
            was_dark, old_theme, overflowed, lines = before[slide]
            relayout.drop_own_design(edit, slide)
            for root in roots[slide] if "fonts" not in kept else ():
                theme_ties.tie_fonts(edit, root)
            rehousing.move(edit, slide, layout)
            if layout.part not in ties:
                ties[layout.part] = theme_ties.ColorTies(used, old_theme, layout.palette)
            signals = theme_ties.has_signals(roots[slide])
            for root in roots[slide] if "colors" not in kept else ():
                _drop_own_theme(edit, root)
                theme_ties.tie_colors(edit, root, ties[layout.part], was_dark=was_dark, keeps_signals=signals)
            if originals[slide].slide_size == layout.slide_size:
                for title in placeholders.with_role(slide.element, "title")[:1]:
                    originals[slide].style_title(edit, Node("shape", slide.part, title))
            for node in model.shapes(slide):
                if node not in overflowed or shapes.placeholder(node.element) is not None:
                    _settle(edit, node)
            readability.recolor(edit, slide.part)
            readability.recolor_lines(edit, slide.part, lines)
            chart_colors.recolor(edit, slide)
            smartart_colors.recolor(edit, slide)


def _settle(edit: Edit, node: Node) -> None:
    """A subtitle that would be too small to read grows instead. Anything else shrinks as far as it must."""
    if fitting.settle(edit, node):
        return
    if shapes.role(node.element) == "subtitle":
        fitting.grow(edit, node, shape_moves.box_of(edit, node))
    else:
        fitting.settle(edit, node, text_fit.SMALLEST_SIZE)


def _overflowing(edit: Edit, slide: Node) -> set[Node]:
    """Labels that their author let pass their box."""
    nodes = (node for node in slides_model(edit).shapes(slide) if node.element.tag == P.sp)
    return {
        node
        for node in nodes
        if (box := geometry.box(edit.package, node.part, node.element)) and fitting.overflows(edit, node, box)
    }


def _drop_own_theme(edit: Edit, root: Element) -> None:
    """A chart that was pasted in may carry the theme of where it came from."""
    if root.tag == C.chartSpace and (part := edit.package.part_of(root)):
        edit.steps.drop(root, C.clrMapOvr)
        edit.steps.unrelate_all(part, "themeOverride")
