"""Comments and their replies, with the text that each is on."""

from functools import partial

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span, joined
from docpatch.word.comments import comment_threads
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.model import WordModel

_QUOTED = 120


def view(model: WordModel, targets: list[Node]) -> Listing:
    """A target gives the threads that are on its text; a comment gives its own thread."""
    threads, markers = Threads(model.package), comment_threads.markers(model)
    nodes = {node.element: node for node in model.counted("comment")}
    places = {c: comment_threads.commented(model, markers.get(c.get(W.id, ""), ())) for c in nodes}
    shown = list(nodes)
    if targets:
        named = {node.element for target in targets for node in target.each}
        wanted = named | {span.paragraph.element for target in targets for span in model.spans(target)}
        hit = [c for c in nodes if c in wanted or any(span.paragraph.element in wanted for span in places[c])]
        shown = list(dict.fromkeys(member for comment in hit for member in threads.thread(comment)))
    rows = [partial(_row, model, threads, nodes, comment, places[comment]) for comment in shown]
    return Listing(
        ["at", "author", "text", "in", "on", "reply_to", "resolved"], rows, ["date", "initials", "on_text"]
    )


def _row(
    model: WordModel, threads: Threads, nodes: dict[Element, Node], comment: Element, spans: list[Span]
) -> Row:
    parent = threads.parent(comment)
    return {
        "at": nodes[comment],
        "author": comment.get(W.author),
        "text": model.text(nodes[comment]),
        "in": spans[0].paragraph.node if spans else None,
        "on": excerpt(joined(spans), _QUOTED) if parent is None else None,
        "reply_to": None if parent is None else nodes[parent],
        "resolved": threads.is_resolved(comment) or None,
        "date": comment.get(W.date),
        "initials": comment.get(W.initials),
        "on_text": joined(spans),
    }
