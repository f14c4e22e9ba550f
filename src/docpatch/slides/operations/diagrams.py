"""Adding a diagram to a slide."""

from functools import partial
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing.palette import Palette
from docpatch.drawing.paragraph import level_of
from docpatch.drawing.placement import Placement
from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.protocol import patch
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.design import clear_area
from docpatch.slides.diagrams import flow, grids, group, org_chart, sequences
from docpatch.slides.diagrams.canvas import Page
from docpatch.slides.diagrams.requests import DIAGRAMS, Card, Flow, Item, Label, Matrix, Milestone, Person
from docpatch.slides.formatting.inheritance import Layers, Source
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.model import slides_model
from docpatch.slides.objects import free_space, geometry, insertion, removal, shape_moves, shapes
from docpatch.text.content import Name

_FEW = Meta(min_length=1, max_length=12)


class AddDiagram(Placement, tag="add_diagram", kw_only=True):
    """Draw one diagram as a group of editable shapes, in the theme's colours and sized to the free room.

    Give `process`, `timeline`, `matrix`, `org_chart`, `cards` or `flow`. An item is a label, or has a `label` and
    a `detail`. The target is a slide or an empty placeholder; or with `from_list` a shape, whose list it replaces.
    """

    risk = "medium_high"
    example: ClassVar = {"target": "s3#9f2c", "process": ["Plan", {"label": "Build", "detail": "Six weeks"}]}

    process: Annotated[list[Label | Item], _FEW] | None = None
    timeline: Annotated[list[Label | Milestone], _FEW] | None = None
    matrix: Matrix | Annotated[list[Label | Item], Meta(min_length=2, max_length=16)] | None = None
    org_chart: Person | None = None
    cards: Annotated[list[Label | Card], _FEW] | None = None
    flow: Flow | None = None
    from_list: Literal["process", "timeline", "matrix", "org_chart", "cards"] | None = None
    name: Name | None = None
    alt: str | None = None

    def run(self, edit: Edit) -> Node:
        given = [kind for kind in DIAGRAMS if getattr(self, kind) is not None]
        if len(given) + bool(self.from_list) != 1:
            raise DocpatchError("INVALID_REQUEST", "Give one diagram.", valid=[*DIAGRAMS, "from_list"])
        if self.from_list:
            return self._convert(edit, self.from_list)
        spot, model = insertion.spot(edit, self, role="diagram"), slides_model(edit)
        part, room = spot.page.part, spot.box
        ground = Ground(DrawnPage(model, part))
        if (self.x, self.y, self.width, self.height) == (None,) * 4:
            room = clear_area.within(ground, room)
        font, size = _body_text(edit.package, part)
        page = Page(edit.package, part, Palette(ground.page.theme, ground.across(room)), font, room)
        if (canvas := group.best(page, self._drawings(room.width / room.height), size)) is None:
            message = f"The {given[0]} does not fit there even at 9 pt. Shorten it, divide it, or give it more room."
            raise DocpatchError("PRECONDITION_FAILED", message)
        element, box, text = group.made(canvas, partial(insertion.fresh_id, edit, spot.page.element))
        label = given[0].replace("_", " ").capitalize()
        headings = "; ".join(block.words[0].text for block in canvas.blocks if block.words)
        shapes.properties(element).set("descr", self.alt or " ".join(f"{label}: {headings}".split())[:500])
        return insertion.add(edit, spot._replace(box=box), element, label, self.name, text=text)

    def _convert(self, edit: Edit, kind: str) -> Node:
        """Deeper items are the details of those above them, or in an org_chart their reports."""
        node, model = edit.target("shape"), slides_model(edit)
        heads: list[dict[str, Any]] = []
        for paragraph in (p for p in model.paragraphs(node) if p.text.strip() and node.element.tag == P.sp):
            peers = heads
            for _ in range(
                level_of(paragraph.element) if kind == "org_chart" else min(1, level_of(paragraph.element))
            ):
                peers = peers[-1].setdefault("reports", []) if peers else peers
            peers.append({"label": paragraph.text})
        if not heads or (kind == "org_chart" and len(heads) > 1):
            raise DocpatchError(
                "INVALID_REQUEST",
                '"from_list" needs a shape with a list, and an org_chart one item at its top.',
            )
        items = [
            {"label": head["label"], "detail": [each["label"] for each in head.get("reports", ())] or None}
            for head in heads
        ]
        box = free_space.room_of(edit.package, node.part, node.element) or shape_moves.box_of(edit, node)
        own = {name: getattr(self, name) for name in ("x", "y", "width", "height", "name", "alt")}
        own |= {name: f"{side}emu" for name, side in zip(own, box[:4], strict=False) if own[name] is None}
        drawing = patch.convert(
            {"op": self.op(), kind: heads[0] if kind == "org_chart" else items, **own}, AddDiagram
        )
        removal.delete(edit, node)
        edit.is_high_risk = True
        with edit.aimed_at(model.page(node.part)):
            return drawing.run(edit)

    def _drawings(self, aspect: float) -> list[group.Drawing]:
        """The layouts that the diagram can have, the best first."""
        if self.process:
            steps = [Item(label=each) if isinstance(each, str) else each for each in self.process]
            return [partial(draw, steps) for draw in (sequences.process_across, sequences.process_down)]
        if self.timeline:
            dated = [Milestone(label=each) if isinstance(each, str) else each for each in self.timeline]
            return [partial(draw, dated) for draw in (sequences.timeline_across, sequences.timeline_down)]
        if self.matrix:
            return [
                partial(
                    grids.matrix,
                    self.matrix if isinstance(self.matrix, Matrix) else Matrix(cells=self.matrix),
                )
            ]
        if self.org_chart:
            return [
                partial(org_chart.draw, self.org_chart, hangs=hangs)
                for hangs in (False, True)
                if org_chart.everyone(self.org_chart)
            ]
        if self.flow:
            graph, direction = flow.graph(self.flow), self.flow.direction
            if direction != "down" and flow.is_long_chain(graph):
                return [partial(flow.draw_in_rows, graph), partial(flow.draw, graph, is_down=False)]
            return [
                partial(flow.draw, graph, is_down=is_down)
                for is_down in ((direction == "down",) if direction else (False, True))
            ]
        cards = [Card(label=each) if isinstance(each, str) else each for each in self.cards or ()]
        return [partial(grids.cards, cards, across) for across in grids.card_columns(len(cards), aspect)]


def _body_text(package: Package, part: str) -> tuple[str, float]:
    """The font of the master's text, and the largest size for a diagram's: that text's, within reason."""
    master = owners(package, part)[-1]
    layers = Layers([Source(package.xml(master), master)]).below(
        f"{P.txStyles}/{P.bodyStyle}/{A.lvl1pPr}/{A.defRPr}"
    )
    scale = geometry.slide_size(package)[1] / (540 * EMU_PER_POINT)
    return layers.below(A.latin).get("typeface") or "+mn-lt", min(
        24 * scale, max(20 * scale, Run("", layers).size)
    )
