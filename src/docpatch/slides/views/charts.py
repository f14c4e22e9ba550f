"""Every chart with its data, as set_chart_data takes it."""

from docpatch.charts import chart as charts
from docpatch.charts import listing
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    package = model.package
    scopes = members_of(targets) or [
        model.page(part)
        for part in model.parts("slide")
        if package.related(part, "chart") or package.related(part, "chartEx")
    ]
    nodes = (node for scope in scopes for node in (scope, *model.shapes(scope)))
    return listing.view(package, (node for node in nodes if charts.reference_in(node.element) is not None))
