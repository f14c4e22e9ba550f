"""Keeps the text of a moved slide's charts readable."""

from docpatch.charts import chart_style
from docpatch.drawing import colors, fills
from docpatch.drawing.colors import FILLS
from docpatch.drawing.palette import Palette
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, C, R
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.design import readability
from docpatch.slides.measure import contrast
from docpatch.slides.model import slides_model


def recolor(edit: Edit, slide: Node) -> None:
    """Recolour a chart's titles, axes and legend where they cannot be read on the slide."""
    model, package = slides_model(edit), edit.package
    for node in model.shapes(slide):
        part = package.target(slide.part, xml.attribute(node.element, f"{A.graphic}/*/{C.chart}", R.id))
        if part is None or any(
            e.tag in FILLS and e.tag != A.noFill for e in package.xml(part).iterfind(f"{C.spPr}/*")
        ):
            continue
        on_ground = Palette(theme_of(package, part, slide.part), readability.behind(model, node))
        for holder in list(package.xml(part).iter(C.title, C.legend, C.catAx, C.valAx, C.dateAx, C.serAx)):
            if holder.find(f"{C.spPr}/{A.solidFill}") is not None and holder.tag in (C.title, C.legend):
                continue
            stated = holder.findall(f"{C.txPr}//{A.solidFill}") + holder.findall(f"{C.tx}//{A.solidFill}")
            inks = [colors.resolve(each, on_ground.theme) for each in stated]
            usual = colors.resolve(package.xml(part).find(f"{C.txPr}//{A.solidFill}"), on_ground.theme)
            if any(
                ink and on_ground.contrast(ink) < contrast.LEAST_CONTRAST
                for ink in inks or [usual or on_ground.swatch("tx1").color]
            ):
                for own in [xml.parent_of(each) for each in stated] or [
                    chart_style.text_properties(edit, holder)
                ]:
                    edit.steps.put(own, fills.fill(package, on_ground.text.paint))
