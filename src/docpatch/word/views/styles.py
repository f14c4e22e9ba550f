"""The document's styles, with what each adds to the one that it is based on."""

import re
from collections import Counter
from functools import partial

from docpatch.drawing.theme import theme_of
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.formatting import effective, inheritance
from docpatch.word.model import WordModel
from docpatch.word.paragraphs.reader import value
from docpatch.word.stories import story_markup

# A style has no address: operations take its name. Callers also look that up as `name`.
_FIELDS = ["at", "type", "uses", "based_on", "format", "heading_level", "name"]
_USES = (W.pStyle, W.rStyle, W.tblStyle)


def view(model: WordModel, targets: list[Node]) -> Listing:
    """Those in use come first. With targets, only the styles that they use."""
    styles, uses = model.styles, _uses(model, targets)
    ids = [id_ for id_ in styles.by_id if uses[id_] or not targets]
    rows = [
        partial(_row, model, styles.by_id[id_], uses[id_]) for id_ in sorted(ids, key=lambda i: not uses[i])
    ]
    return Listing(_FIELDS, rows, more=["id", "next"])


def _uses(model: WordModel, targets: list[Node]) -> Counter[str | None]:
    if targets:
        paragraphs = [span.paragraph.element for target in targets for span in model.spans(target)]
        roots = {*paragraphs, *(node.element for target in targets for node in target.each)}
        named = {own for root in roots for own in root.iter(*_USES) if own.tag != W.pStyle}
        return Counter([*map(model.styles.of, paragraphs), *(own.get(W.val) for own in named)])
    data = b"".join(story_markup(model.package))
    found = re.findall(rb"""[<:](p|r|tbl)Style\s[^<>]*?val\s*=\s*["']([^"']*)""", data)
    uses: Counter[str | None] = Counter(id_.decode() for _, id_ in found)
    unstyled = len(re.findall(rb"<(?:\w+:)?p[\s/>]", data)) - sum(kind == b"p" for kind, _ in found)
    uses[model.styles.default_id] += max(unstyled, 0)
    return uses


def _row(model: WordModel, style: Element, uses: int) -> Row:
    styles, id_ = model.styles, style.get(W.styleId)
    theme, name = theme_of(model.package, model.package.main), styles.name(id_)
    found = effective.run_values(inheritance.of_style(model, style, W.rPr), theme)
    found |= effective.paragraph_values(inheritance.of_style(model, style, W.pPr))
    sources = (name, "default") if id_ == styles.default_id else (name,)
    return {
        "at": name,
        "name": name,
        "type": style.get(W.type, "paragraph"),
        "uses": uses,
        "based_on": styles.name(value(style, W.basedOn)),
        "format": {field: own.value for field, own in found.items() if own.source in sources} or None,
        "heading_level": styles.level_of_style(id_),
        "id": id_,
        "next": styles.name(value(style, W.next)),
    }
