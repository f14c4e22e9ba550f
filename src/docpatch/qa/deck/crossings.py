"""Connectors that run through a box which they do not join."""

from collections.abc import Iterator

from docpatch.package.namespaces import A, P
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects import connector_routes, connectors, shapes, transforms
from docpatch.slides.objects.geometry import Box


def findings(scene: Scene) -> Iterator[Finding]:
    painter = Painter(scene)
    for item in (item for item in scene.own if item.element.tag == P.cxnSp):
        joined = [joint.get("id") for joint in connectors.joints(item.element) if joint is not None]
        has_arrow = any(end.get("type", "none") != "none" for end in item.element.iter(A.headEnd, A.tailEnd))
        if not (joined or has_arrow):
            continue  # A loose line may be a rule, an axis or a strike.
        path = connectors.path(item.element, item.box)
        for other in scene.near(
            rectangle(transforms.union([Box(round(x), round(y), 0, 0) for x, y in path]))
        ):
            # A text box in front of the line is its label.
            is_label = shapes.kind(other.element) == "text_box" and other.depth > item.depth
            is_box = other.element.tag == P.sp and scene.texts_of(other) and painter.shows_edges(other)
            if (
                is_box
                and not is_label
                and other.id not in joined
                and connector_routes.crosses(path, other.box)
            ):
                yield scene.finding(
                    "connector_through_shape", item, "The connector runs through {other}.", 0, None, other
                )
                break
