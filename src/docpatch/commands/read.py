"""`inspect`, `search` and `qa`."""

from collections.abc import Sequence

from docpatch.commands.source import Answer, Source
from docpatch.protocol import paging, registry
from docpatch.protocol.model import Model, Node
from docpatch.protocol.paging import Page
from docpatch.text.needle import Needle

_REPLACING = {
    "paragraph": "replace_paragraph_text",
    "cell": "replace_table_cell_text",
    "control": "replace_content_control_text",
}
_LONGEST_IN_TEMPLATE = 300


def inspect(
    source: Source, use: str | None, targets: Sequence[str], view: str | None, page: Page, *, for_edit: bool
) -> Answer:
    with source.open(use) as opened:
        model = opened.model
        view = view or ("text" if targets else "outline")
        show = registry.view(model.format, view)
        nodes = [model.resolve(target) for target in targets]
        head: Answer = {"document_id": source.document_id}
        if page.cursor is None:
            # Rows give the addresses of what a container holds, so its own is given here.
            if containers := [node for node in nodes[:20] if node.members or node.kind not in _REPLACING]:
                head["targets"] = paging.printable(model, containers)
            if source.has_selection:
                from docpatch.commands import selection

                head |= selection.report(source, model)
            if for_edit:
                operations = [_template(model, node) for node in nodes[:3]] or [_template(model, None)]
                head["patch_template"] = {"revision": model.package.revision, "operations": operations}
        return opened.page(show(model, nodes), page, (view, *targets), head)


def search(source: Source, use: str | None, needle: Needle, within: str | None, page: Page) -> Answer:
    from docpatch.text import search

    with source.open(use) as opened:
        scope = None if within is None else opened.model.resolve(within)
        listing = search.listing(opened.model, needle, scope)
        return opened.page(listing, page, (needle.query, within))


def qa(source: Source, use: str | None, page: Page, *, everything: bool) -> Answer:
    from docpatch.qa import report

    with source.open(use) as opened, source.baseline(opened.version) as baseline:
        listing = report.listing(opened.model, None if everything else baseline)
        return opened.page(listing, page, ("qa", everything))


def _template(model: Model, node: Node | None) -> Answer:
    """An operation that only needs its new text filled in."""
    if node is None:
        return {"op": "replace_text", "find": "", "replace": ""}
    text = model.text(node)
    is_plain_shape = node.kind == "shape" and node.element.find("{*}txBody") is not None
    name = "replace_shape_text" if is_plain_shape else _REPLACING.get(node.kind)
    if name is None or len(text) > _LONGEST_IN_TEMPLATE:
        words = text[:40].partition("\n")[0]
        return {"op": "replace_text", "target": model.address(node), "find": words, "replace": words}
    return {"op": name, "target": model.address(node), "text": text}
