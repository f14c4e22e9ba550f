"""Word's half of `set_list`."""

from collections.abc import Container, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.lookup import STORIES, Key
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.list_request import ListRequest, Marker
from docpatch.text.paragraph import Paragraph
from docpatch.word.formatting import direct_format, effective, inheritance, list_neighbours, lists, properties
from docpatch.word.formatting.numbering import LEVELS, Numbering, Place
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.stories import neighbour, story_root

_CHILDREN = ("w:pStyle", "w:numPr", "w:ind")
_LIST_ID = Key((*STORIES, "comments"), W.numId, "val")
_STYLE_ID = _LIST_ID._replace(tag=W.pStyle)
_DEFINITION_ID = Key(("numbering",), W.abstractNumId, "val")
_LINKED_STYLE = _DEFINITION_ID._replace(tag=W.numStyleLink)
_FARTHEST_PARENT, _NEAR = 200, 10
_INDENTS = ("left_indent", "first_line_indent")


def apply(edit: Edit, paragraphs: Sequence[Paragraph], wanted: ListRequest) -> None:
    model = word_model(edit)
    items = [paragraph for paragraph in paragraphs if isinstance(paragraph, WordParagraph)]
    if not items:
        raise DocpatchError("UNSUPPORTED_OPERATION", "Text in a chart cannot be a list.")
    if wanted.kind == "none":
        _leave(edit, model, items)
    elif (list_id := _chosen_list(edit, model, items, wanted)) is not None:
        _join(edit, model, items, list_id, wanted)
    else:
        for item in items if wanted.level is not None else ():
            with direct_format.reformatting(edit, item.element, *_CHILDREN):
                lists.set_level(edit, item, wanted.level or 0)
        if wanted.start is not None:
            _restart(edit, model, items, wanted.start)
    numbering = Numbering(model)
    kinds = {_kind(numbering, numbering.of(item.element)) for item in items}
    edit.confirm(wanted.kind is None or kinds == {wanted.kind}, "the paragraphs are in that kind of list")


def _kind(numbering: Numbering, place: Place | None) -> str:
    level = None if place is None else numbering.level(place)
    return "none" if level is None else "bullet" if level.format == "bullet" else "number"


def _leave(edit: Edit, model: WordModel, items: list[WordParagraph]) -> None:
    numbering = Numbering(model)
    for item in items:
        if numbering.of(item.element) is not None:
            with direct_format.reformatting(edit, item.element, *_CHILDREN):
                name = model.styles.name(model.styles.of(item.element))
                if name.startswith(("List Paragraph", "List Bullet", "List Number")):
                    properties.write_style(model, item.element, None)
                lists.assign(edit, item, None)
                lists.drop_indents(edit, item)


def _chosen_list(edit: Edit, model: WordModel, items: list[WordParagraph], wanted: ListRequest) -> str | None:
    """The list that the items go into, or None if they stay in their own."""
    numbering = Numbering(model)
    if wanted.continued is not None:
        return _place_of(model, numbering, wanted.continued.element).list_id
    places = [numbering.of(item.element) for item in items]
    is_so = all(_kind(numbering, place) == wanted.kind for place in places)
    if wanted.kind is None or (is_so and wanted.marker is None):
        return None
    depth = min(_depth(place, wanted) for place in places)
    above = neighbour(edit.package, items[0].element, after=False)
    is_plain = wanted.marker is None and wanted.start is None
    # A numbered heading above starts a section, not this list.
    if is_plain and above is not None and above.tag == W.p and not model.styles.heading_level(above):
        for place in filter(None, (numbering.of(above), *places)):
            if _kind(numbering, place._replace(level=depth)) == wanted.kind:
                return place.list_id
    if (
        wanted.marker
        and wanted.start is None
        and (outline := _outline_for(edit, model, items, depth, wanted))
    ):
        return outline
    levels = lists.usual_levels(model, bullets=wanted.kind == "bullet")
    if wanted.marker is not None:
        _give_marker(model, levels, depth, wanted.marker)
    for start in levels[depth].iterchildren(W.start):
        start.set(W.val, str(wanted.start or 1))
    return lists.define(edit, model, levels)


def _depth(place: Place | None, wanted: ListRequest) -> int:
    shown = wanted.marker.depth if wanted.marker else 0
    if wanted.level is not None:
        return wanted.level
    return place.level if place else min(shown, LEVELS - 1)


def _give_marker(model: WordModel, levels: list[Element], depth: int, marker: Marker) -> None:
    # "1.1" makes a legal outline, in which every level shows those above it.
    for own in range(LEVELS) if marker.depth else [depth]:
        levels[own] = lists.marked_level(
            model, levels, own, marker._replace(depth=own if marker.depth else 0)
        )


def _outline_for(
    edit: Edit, model: WordModel, items: list[WordParagraph], depth: int, wanted: ListRequest
) -> str | None:
    """Sub-items stay in the list of the item above them, or they would not start again under the next one."""
    numbering, first, marker = Numbering(model), items[0].element, wanted.marker
    assert marker is not None
    place, own = numbering.of(first), {item.element for item in items}
    if depth and (place or wanted.level):
        earlier = map(
            numbering.of, islice(list_neighbours.around(edit, first, after=False), _FARTHEST_PARENT)
        )
        place = next((p for p in earlier if p and p.level < depth and _kind(numbering, p) == "number"), None)
    elif edit.author is not None or any(numbering.of(element) != place for element in own):
        return None
    if place is None:
        return None
    has_others = partial(_has_others, edit, model, place.list_id, items)
    if not depth and (marker.depth or has_others([0]) or not has_others(range(LEVELS))):
        return None
    above = [found.element for n in range(depth) if (found := numbering.level(place._replace(level=n)))]
    level, old = lists.marked_level(model, above, depth, marker), numbering.level(place._replace(level=depth))
    if old and (old.format, old.pattern) == (marker.format, reader.value(level, W.lvlText)):
        return place.list_id
    is_unseen = edit.author is None or all(
        numbering.of(element) != place._replace(level=depth) for element in own
    )
    return lists.with_level(edit, model, place.list_id, level, in_place=is_unseen and not has_others([depth]))


def _has_others(
    edit: Edit, model: WordModel, list_id: str, items: list[WordParagraph], levels: Container[int]
) -> bool:
    """Whether paragraphs besides the items are counted with a list, at one of some levels. Most are found nearby."""
    numbering, own = Numbering(model), {item.element for item in items}
    ends = ((items[0], False), (items[-1], True))
    near = (islice(list_neighbours.around(edit, end.element, after=side), _NEAR) for end, side in ends)
    definition = numbering.definition(list_id)
    return any(
        place.level in levels and numbering.definition(place.list_id) is definition
        for paragraph in chain(*near, _possible_members(model, numbering, list_id))
        if paragraph not in own and (place := numbering.shown(paragraph))
    )


def _possible_members(model: WordModel, numbering: Numbering, list_id: str) -> Iterator[Element]:
    """The paragraphs that name a list with this one's definition, or have a style that does."""
    package, definition = model.package, numbering.definition(list_id)
    assert definition is not None
    linking = map(xml.parent_of, package.having(_LINKED_STYLE, reader.value(definition, W.styleLink)))
    named = (
        e for own in (definition, *linking) for e in package.having(_DEFINITION_ID, own.get(W.abstractNumId))
    )
    ids = {xml.parent_of(own).get(W.numId) for own in named}
    styles = [id_ for id_ in model.styles.by_id if numbering.of_style(id_)[0] in ids]
    for key, values in ((_LIST_ID, ids), (_STYLE_ID, styles)):
        holders = (xml.ancestor(own, W.p) for value in values for own in package.having(key, value))
        yield from (own for own in holders if own is not None and not xml.in_fallback(own))
    if model.styles.default_id in styles:
        yield from (paragraph for story in model.stories() for paragraph in story.paragraphs())


def _join(
    edit: Edit, model: WordModel, items: list[WordParagraph], list_id: str, wanted: ListRequest
) -> None:
    numbering = Numbering(model)
    continued = None if wanted.continued is None else numbering.of(wanted.continued.element)
    for item in items:
        old = numbering.of(item.element)
        place = Place(list_id, _depth(old or continued, wanted))
        if place != old:
            with direct_format.reformatting(edit, item.element, *_CHILDREN):
                lists.assign(edit, item, place)
                lists.drop_indents(edit, item)


def _restart(edit: Edit, model: WordModel, items: list[WordParagraph], start: int) -> None:
    """As in Word, the items that follow in the same list count on from here."""
    numbering, first = Numbering(model), items[0]
    place = _place_of(model, numbering, first.element)
    if _kind(numbering, place) == "bullet":
        raise DocpatchError("INVALID_REQUEST", 'Bullets have no count to restart. Give "kind":"number" too.')
    list_id, story = lists.restarted(edit, model, place, start), model.story_of(first.element)
    index = story.index(first.element)
    named = {xml.ancestor(own, W.p) for own in edit.package.having(_LIST_ID, place.list_id)}
    members = [
        p
        for p in named
        if p is not None
        and story_root(p) is story.root
        and xml.ancestor(p, W.txbxContent, MC.Fallback) in (None, story.root)
        and reader.value(p, W.pPr, W.numPr, W.numId) == place.list_id
    ]
    following = sorted((p for p in members if story.index(p) > index), key=story.index)
    numbering = Numbering(model)
    for element in dict.fromkeys([*(item.element for item in items), *following]):
        old = numbering.of(element)
        if old is not None and old.list_id == place.list_id:
            _renumber(edit, WordParagraph(model, first.part, element), numbering, Place(list_id, old.level))


def _renumber(edit: Edit, item: WordParagraph, numbering: Numbering, place: Place) -> None:
    """A paragraph that names its list itself takes the list's indents over its style's, so those are pinned."""

    def indents() -> dict[str, object]:
        found = effective.of_paragraph(item.model, numbering, item.element)
        return {name: found[name].value if name in found else 0 for name in _INDENTS}

    before = indents()
    with direct_format.reformatting(edit, item.element, *_CHILDREN) as own:
        lists.assign(edit, item, place)
        if indents() != before:
            properties.write_paragraph(
                item.model, own, before, inheritance.of_paragraph(item.model, item.element)
            )


def _place_of(model: WordModel, numbering: Numbering, paragraph: Element) -> Place:
    if (place := numbering.of(paragraph)) is None:
        at = model.path(WordParagraph(model, model.story_of(paragraph).part, paragraph).node)
        raise DocpatchError("INVALID_REQUEST", f'{at} is in no list. "kind":"number" makes one.')
    return place
