"""Marks: the ids, ranges, references and field markers that tie distant places of a document together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from docpatch.package import xml
from docpatch.package.namespaces import MC, W14, W15, WP, W, local_name
from docpatch.package.xml import Element
from docpatch.verify.integrity.fault import Fault

FIELD, STYLE, LIST = "Field", "Style", "List"


class Mark(msgspec.Struct, frozen=True):
    kind: str
    value: str
    role: str
    """Such as "start", "end", "use", or "self" for the thing that has the id."""
    part: str


_REVISIONS = (
    "ins del moveFrom moveTo rPrChange pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange "
    "trPrChange tcPrChange cellIns cellDel cellMerge numberingChange"
)
_RANGES = {
    "bookmark": "Bookmark",
    "commentRange": "Comment",
    "moveFromRange": "Moved-from range",
    "moveToRange": "Moved-to range",
    "perm": "Editable range",
}
_SOURCES: dict[str, list[tuple[str, str, str]]] = {
    **{W(name): [("Revision", "self", W.id)] for name in _REVISIONS.split()},
    **{W(name + "Start"): [(kind, "start", W.id)] for name, kind in _RANGES.items()},
    **{W(name + "End"): [(kind, "end", W.id)] for name, kind in _RANGES.items()},
    **{tag: [("Paragraph", "self", W14.paraId)] for tag in (W.p, W.tr)},
    **{tag: [(STYLE, "use", W.val)] for tag in (W.pStyle, W.rStyle, W.tblStyle)},
    W.bookmarkStart: [("Bookmark", "start", W.id), ("Bookmark name", "self", W.name)],
    W.comment: [("Comment", "self", W.id)],
    W.commentReference: [("Comment", "use", W.id)],
    W15.commentEx: [("Paragraph", "use", W15.paraId), ("Paragraph", "use", W15.paraIdParent)],
    W.footnote: [("Footnote", "self", W.id)],
    W.footnoteReference: [("Footnote", "use", W.id)],
    W.endnote: [("Endnote", "self", W.id)],
    W.endnoteReference: [("Endnote", "use", W.id)],
    W.style: [(STYLE, "self", W.styleId)],
    W.num: [(LIST, "self", W.numId)],
    W.numId: [(LIST, "use", W.val)],
    W.abstractNum: [("List definition", "self", W.abstractNumId)],
    W.abstractNumId: [("List definition", "use", W.val)],
    W.id: [("Content control", "self", W.val)],
    WP.docPr: [("Drawing", "self", "id")],
}
_ANCHORED = ("Comment", "Footnote", "Endnote")
_FIELD_VIEWS = {
    "as they stand": (),
    "once changes are accepted": (W.del_, W.moveFrom),
    "once changes are rejected": (W.ins, W.moveTo),
}


FIELD_KEYS = {(FIELD, view) for view in _FIELD_VIEWS}


def attributes_of(kind: str) -> set[str]:
    """The local names of the attributes in which marks of a kind have their values."""
    return {local_name(name) for rows in _SOURCES.values() for of, _, name in rows if of == kind}


def collect(part: str, top: Element) -> list[Mark]:
    """The marks in document order, without those of whole fields and of the second copy of a text box."""
    marks: list[Mark] = []
    copies = {element for fallback in top.iter(MC.Fallback) for element in fallback.iter("*")}
    for element in top.iter(*_SOURCES):
        for kind, role, name in () if element in copies else _SOURCES[xml.tag_of(element)]:
            value = element.get(name)
            if value is not None and (kind, value) != (LIST, "0"):
                marks.append(Mark(kind, value, _role(element, role), part))
    markers = [marker for marker in top.iter(W.fldChar) if marker not in copies]
    for view, hidden in _FIELD_VIEWS.items() if markers else ():
        kept = (marker for marker in markers if not hidden or xml.ancestor(marker, *hidden) is None)
        marks += (
            Mark(FIELD, view, role, part) for role in _unmatched(m.get(W.fldCharType, "") for m in kept)
        )
    return marks


def _role(element: Element, role: str) -> str:
    if element.tag in (W.footnote, W.endnote):
        if xml.parent_of(element).tag in (W.footnotePr, W.endnotePr):
            return "use"  # The settings name the separators.
        if element.get(W.type, "normal") != "normal":
            return "separator"
    return role


def _unmatched(roles: Iterable[str]) -> list[str]:
    """The field markers that are left when every whole field is taken out."""
    left: list[str] = []
    for role in roles:
        if role == "end" and left[-2:] == ["begin", "separate"]:
            del left[-2:]
        elif role == "end" and left[-1:] == ["begin"]:
            left.pop()
        else:
            left.append(role)
    return left


def faults(marks: Iterable[Mark]) -> Iterator[Fault]:
    """Judge each id by all the marks that carry it."""
    groups: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.kind, mark.value].append(mark)
    broken_fields: set[str] = set()
    for (kind, value), group in groups.items():
        if kind != FIELD:
            yield from (Fault(rule, group[0].part, text) for rule, text in _judge(kind, value, group))
            continue
        for part in dict.fromkeys(mark.part for mark in group):
            if part not in broken_fields and _unmatched(mark.role for mark in group if mark.part == part):
                broken_fields.add(part)
                yield Fault("unclosed-field", part, f"Field markers do not pair up: {value}.")


def _judge(kind: str, value: str, group: list[Mark]) -> Iterator[tuple[str, str]]:
    roles = Counter(mark.role for mark in group)
    name, defined = f"{kind} {value}", roles["self"] + roles["separator"]
    if kind == "Paragraph":  # These need only be unique within their part.
        defined = max(Counter(mark.part for mark in group if mark.role == "self").values(), default=0)
    if defined > 1 or roles["start"] > 1:
        yield "repeated-id", f"{name} is not unique."
    ends = [mark.role for mark in group if mark.role in ("start", "end")]
    if roles["start"] != roles["end"] or ends[:1] == ["end"]:
        yield "unpaired-range", f"{name} does not have one start followed by one end."
    if not defined and (roles["use"] or kind in _ANCHORED):
        yield "undefined-reference", f"{name} is referred to but not defined."
    if kind in _ANCHORED and roles["self"]:
        if not roles["use"]:
            yield "missing-anchor", f"{name} has no reference in the text."
        elif roles["use"] > 1:
            yield "repeated-id", f"{name} has several references."
