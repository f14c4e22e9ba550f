"""Every chart with its data, as set_chart_data takes it."""

from docpatch.charts import listing
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel


def view(model: WordModel, targets: list[Node]) -> Listing:
    scopes = {node.element for target in targets for node in target.each}
    nodes = (
        node
        for node in model.counted("chart")
        if not targets or not scopes.isdisjoint((node.element, *node.element.iterancestors()))
    )
    return listing.view(model.package, nodes)
