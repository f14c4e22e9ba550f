"""`inspect`, `search` and `qa`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from docpatch.commands.source import Answer, Source
from docpatch.protocol import paging, registry
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Model, Node
from docpatch.protocol.page import Page
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle

_REPLACING = {
    "paragraph": "replace_paragraph_text",
    "cell": "replace_table_cell_text",
    "control": "replace_content_control_text",
}
_LONGEST_IN_TEMPLATE = 300
_VIEW_SPELLINGS = {"headers": "headers_footers", "footers": "headers_footers"}


def inspect(
    source: Source,
    use: str | None,
    targets: Sequence[str],
    view: str | None,
    page: Page,
    *,
    for_edit: bool,
    select: Mapping[str, Any] | None = None,
) -> Answer:
    with source.open(use) as opened:
        model = opened.model
        given = filter(None, map(str.strip, (view or "").split(",")))
        names = list(dict.fromkeys(_VIEW_SPELLINGS.get(name, name) for name in given))
        nodes = [model.resolve(target) for target in targets]
        if select is None:
            listing = _views(model, names or ["text" if targets else "outline"], nodes, page)
        else:
            listing = _selected(model, select, targets, names, page)
        head: Answer = {"document_id": source.document_id}
        if page.cursor is None:
            # Rows give the addresses of what a container holds, so its own is given here.
            if containers := [node for node in nodes[:20] if node.members or node.kind not in _REPLACING]:
                head |= {} if page.is_compact else {"targets": paging.printable(model, containers)}
            if source.has_selection:
                from docpatch.commands import selection

                head |= selection.report(source, model)
            if source.layout and source.layout.feedback_file.exists():
                from docpatch.store import feedback

                notes = feedback.read(source.layout)
                head["feedback"] = [{"at": own.at, "change": own.change, "note": own.note} for own in notes]
            if for_edit:
                operations = [_template(model, node) for node in nodes[:3]] or [_template(model, None)]
                head["patch_template"] = {"revision": model.package.revision, "operations": operations}
        return opened.page(listing, page, (names, targets, select), head)


def search(
    source: Source,
    use: str | None,
    needle: Needle,
    within: str | None,
    page: Page,
    *,
    paragraphs: bool = False,
) -> Answer:
    from docpatch.privacy import matches
    from docpatch.text import search

    with source.open(use) as opened:
        scope = None if within is None else opened.model.resolve(within)
        if paragraphs:
            holders = search.holders(opened.model, needle, scope)
            listing = (
                _views(opened.model, ["text"], holders, page) if holders else Listing(["at", "text"], [])
            )
            unseen = Counter(own.place for own in matches.hidden(opened.model, needle, scope))
            listing = listing._replace(
                summary={"count": len(holders)} | ({"hidden_in": dict(unseen)} if unseen else {})
            )
        else:
            compact = page.is_compact and not page.fields
            listing = search.listing(opened.model, needle, scope, compact=compact)
            listing = matches.with_hidden(listing, opened.model, needle, scope, compact=compact)
        return opened.page(listing, page, (needle.query, within, paragraphs))


def qa(source: Source, use: str | None, page: Page, *, everything: bool) -> Answer:
    from docpatch.qa import report

    with source.open(use) as opened, source.baseline(opened.version) as baseline:
        listing = report.listing(opened.model, None if everything else baseline)
        return opened.page(listing, page, ("qa", everything))


def _views(model: Model, names: list[str], nodes: list[Node], page: Page) -> Listing:
    is_compact = page.is_compact and not page.fields
    listings = {name: registry.view(model.format, name, compact=is_compact)(model, nodes) for name in names}
    if len(names) == 1:
        return listings[names[0]]
    from docpatch.protocol import several_views

    return several_views.joined(model, listings, page)


def _selected(
    model: FormatModel, select: Mapping[str, Any], targets: Sequence[str], names: list[str], page: Page
) -> Listing:
    """What a select matches, or the named views of that. Targets serve as its "in"."""
    from docpatch.protocol import patch
    from docpatch.protocol.select import Select
    from docpatch.text import selection

    usual = {"expect_count": "all", "in": list(targets) or None}
    wanted = patch.convert(usual | dict(select) if isinstance(select, Mapping) else select, Select)
    if names and (nodes := list(dict.fromkeys(match.node for match in selection.matches(model, wanted)))):
        return _views(model, names, nodes, page)
    return selection.listing(model, wanted)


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
