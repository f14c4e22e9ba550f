"""Every chart with its data, as set_chart_data takes it."""

from docpatch.charts import listing
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    return listing.view(model.package, within(model, model.counted("chart"), targets))
