"""Word stores a text box twice. Edits go to the first copy, and the second is made to match at the end."""

from docpatch.package import order, xml
from docpatch.package.namespaces import MC, W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.ids import REVISIONS
from docpatch.word.model import word_state

_MARKERS = (W.bookmarkStart, W.bookmarkEnd)
_PROPERTIES = (
    W.rPr, W.pPr, W.numPr, W.pBdr, W.tblPr, W.tblPrEx, W.trPr, W.tcPr, W.tblBorders, W.tcBorders, W.tblCellMar, W.tcMar,
)  # fmt: skip


def mirror(edit: Edit) -> None:
    touched: dict[Element, set[Element]] = {}
    for step in edit.steps.log:
        for depth, element in enumerate(step.lineage):
            if element.tag == W.txbxContent:
                whole = depth == 0 and step.kind != "insert"
                touched.setdefault(element, set()).update(element if whole else step.lineage[:depth])
    with edit.steps.supporting():
        for box, changed in touched.items():
            if edit.package.part_of(box) and (fallback_box := second_copy(box)) is not None:
                _copy_changes(edit, box, fallback_box, changed)


def second_copy(box: Element) -> Element | None:
    choice = xml.ancestor(box, MC.Choice)
    fallback = None if choice is None else xml.parent_of(choice).find(MC.Fallback)
    if choice is None or fallback is None:
        return None
    firsts, seconds = list(choice.iter(W.txbxContent)), list(fallback.iter(W.txbxContent))
    return seconds[firsts.index(box)] if len(firsts) == len(seconds) else None


def _copy_changes(edit: Edit, box: Element, fallback_box: Element, changed: set[Element]) -> None:
    """Blocks that the patch left alone keep their second copy, which may hold pictures in an older form."""
    places = edit.package.places
    own = {}
    if box in places:
        ordinals = sorted(places[child].ordinal for child in edit.package.children_as_opened(box))
        seconds = list(xml.children(fallback_box))
        own = dict(zip(ordinals, seconds, strict=True)) if len(ordinals) == len(seconds) else {}
    bookmarks = {start.get(W.name): start.get(W.id) for start in fallback_box.iter(W.bookmarkStart)}
    ids = {s.get(W.id): bookmarks.get(s.get(W.name)) for s in box.iter(W.bookmarkStart)}
    pairs = [
        (child, own.get(places[child].ordinal) if child in places else None) for child in xml.children(box)
    ]
    kept = {second for child, second in pairs if child not in changed}
    edit.steps.remove(*(second for second in xml.children(fallback_box) if second not in kept))
    waiting = list(xml.children(fallback_box))[::-1]
    for child, second in pairs:
        following = waiting[-1] if waiting else None
        if second is None or second not in kept:
            edit.steps.insert(
                _copy(edit, child, second, ids), before=following, into=fallback_box, copy_of=[child]
            )
        elif second is following:
            waiting.pop()
        else:
            waiting.remove(second)
            edit.steps.move(second, before=following)


def _copy(edit: Edit, block: Element, second: Element | None, ids: dict[str | None, str | None]) -> Element:
    copy = xml.clone(block)
    for properties in list(copy.iter(*_PROPERTIES)):  # A fault of the first copy is not made twice.
        order.arrange(properties)
    for revision in copy.iter(*REVISIONS):
        revision.set(W.id, word_state(edit).ids.annotation())
    for marker in copy.iter(*_MARKERS):
        marker.set(W.id, ids.get(marker.get(W.id)) or marker.get(W.id, ""))
    if second is not None and (paragraph_id := second.get(W14.paraId)):
        copy.set(W14.paraId, paragraph_id)
    return copy
