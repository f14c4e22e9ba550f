"""Deletes any content of a Word document, and keeps ranges, fields, notes, comments and sections consistent."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.comments import comment_threads
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import dependents, joins, reader
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, ends_section, place_block, take_format
from docpatch.word.revisions import tracked_blocks, tracking
from docpatch.word.stories import neighbour


def delete_blocks(edit: Edit, model: WordModel, blocks: Sequence[Element]) -> None:
    """Delete paragraphs, tables, block controls or rows, given in document order; tracked if the patch is.

    An empty paragraph stays where Word needs one: last in a cell or story, and between tables. A section break
    stays unless its whole section goes. The caller reports with `edit.deleting`, and mends merges around rows.
    """
    kept: list[Element] = []
    blocks = list(dict.fromkeys(own for block in blocks for own in _with_tail(edit, block)))
    if any(block.find(f"{W.pPr}/{W.numPr}") is not None for block in blocks):
        from docpatch.word.formatting import list_neighbours

        list_neighbours.pass_on_restarts(edit, model, blocks)
    for stretch in _stretches(model, blocks):
        kept += _spare(edit, model, stretch)
    going = [part for block in blocks for part in (_content(block) if block in kept else [block])]
    edit.gone.update(block for block in blocks if block not in kept)
    delete(edit, model, going)


def delete(edit: Edit, model: WordModel, elements: Sequence[Element]) -> None:
    """Delete blocks, runs or wrappers of runs without regard to what is left; tracked if the patch is."""
    if edit.author is None:
        remove(edit, model, elements)
        return
    # As in Word, what the author has inserted simply goes.
    remove(edit, model, [inner for element in elements for inner in _own_insertions(edit, element)])
    elements = [element for element in elements if edit.package.part_of(element)]
    sparing = set(dependents.straddling(dependents.with_markers(model, elements)))
    references = [found for element in elements for found in element.iter(*reader.NOTE_REFERENCES)]
    names = {
        start.get(W.name, "") for e in elements for start in e.iter(W.bookmarkStart) if start not in sparing
    }
    for element in elements:
        tracked_blocks.mark_structure(edit, element, W.del_)
        tracked_blocks.mark_content(edit, element, W.del_, sparing)
    with edit.steps.supporting():
        for note in dependents.notes_of(model, references):
            tracked_blocks.mark_structure(edit, note, W.del_)
            tracked_blocks.mark_content(edit, note, W.del_)
    dependents.note_lost_bookmarks(model, names)


def remove(edit: Edit, model: WordModel, elements: Sequence[Element], *, with_markers: bool = True) -> None:
    """Take elements of any kind out of the file, with their notes and comments. Never tracked.

    Give them in document order, and all at once. Of a range or field that lies partly outside, the markers stay.
    So do, unless `with_markers`, those right beside the elements whose range holds nothing else.
    """
    elements = dependents.with_markers(model, elements) if with_markers else elements
    with removing(edit, model, elements, dependents.straddling(elements)):
        for element in elements:
            dependents.take_out(edit, element)


@contextmanager
def removing(
    edit: Edit,
    model: WordModel,
    elements: Sequence[Element],
    staying: Sequence[Element],
    settled: Container[Element] = (),
) -> Iterator[None]:
    """The body removes the elements, and then their notes and comments go. See `leave_behind` for the rest."""
    dependents.leave_behind(edit, model, elements, staying, settled)
    tags, kept = (*reader.NOTE_REFERENCES, W.commentReference, W.bookmarkStart), {*staying, *model.state.lent}
    lost = [inner for element in elements for inner in element.iter(*tags) if inner not in kept]
    yield
    comments = {marker.get(W.id) for marker in lost if marker.tag == W.commentReference}
    with edit.steps.supporting():
        if notes := dependents.notes_of(model, lost):
            remove(edit, model, notes)
        if comments:
            for remains in comment_threads.remains(model.package, comments):
                dependents.take_out(edit, remains)
            edit.warn("The comments on the deleted content were deleted with it.")
    if names := {marker.get(W.name, "") for marker in lost if marker.tag == W.bookmarkStart}:
        dependents.note_lost_bookmarks(model, names)


def _content(paragraph: Element) -> list[Element]:
    return [child for child in xml.children(paragraph) if child.tag != W.pPr]


def _own_insertions(edit: Edit, element: Element) -> Iterator[Element]:
    """The largest parts of an element that are wholly pending insertions of the patch's author."""
    if _is_own(edit, element):
        yield element
    elif element.tag != W.r:
        for child in xml.children(element):
            if child.tag != W.p or element.tag != W.tc:
                yield from _own_insertions(edit, child)
            else:  # A cell keeps its paragraphs.
                yield from (inner for part in _content(child) for inner in _own_insertions(edit, part))


def _is_own(edit: Edit, element: Element) -> bool:
    if element.tag == W.r:
        return tracking.is_own_insertion(edit, element.getparent())
    if element.tag == W.p:
        runs = (run for run in tracked_blocks.inside(element, W.r) if len(run))
        return tracking.is_own_insertion(edit, tracking.mark_of(element, W.ins)) and all(
            _is_own(edit, r) for r in runs
        )
    rows = tracked_blocks.inside(element, W.tr) if element.tag in (W.tbl, W.tr) else []
    return bool(rows) and all(tracking.is_own_insertion(edit, row.find(f"{W.trPr}/{W.ins}")) for row in rows)


def _with_tail(edit: Edit, block: Element) -> list[Element]:
    """A paragraph that took over the mark of one deleted after it gives that mark up again."""
    tail = []
    for following in joins.run_on(edit.package, block) if edit.author is not None else ():
        tail.append(following)
        if not reader.is_deleted(following):
            return [block, *tail] if following in edit.gone else [block]
    return [block]


def _stretches(model: WordModel, blocks: Sequence[Element]) -> list[list[Element]]:
    """Blocks that follow one another within one section. An earlier move may have changed their order."""
    given = {block for block in blocks if block.tag != W.tr}
    nexts = {b: neighbour(model.package, b, after=True) for b in blocks if b in given and not ends_section(b)}
    later = given.intersection(nexts.values())
    found = [[block] for block in blocks if block in given and block not in later]
    for stretch in found:
        while (following := nexts.get(stretch[-1])) is not None and following in given:
            stretch.append(following)
    return found


def _spare(edit: Edit, model: WordModel, stretch: list[Element]) -> list[Element]:
    """The paragraph of a stretch whose mark must stay, if there is one."""
    last = stretch[-1]
    previous, following = _beside(edit, stretch[0], after=False), _beside(edit, last, after=True)
    follows_text = previous is not None and previous.tag == W.p and not ends_section(previous)
    if ends_section(last):
        if (previous is None and xml.parent_of(last).tag == W.body) or (
            previous is not None and ends_section(previous)
        ):
            _end_section(edit, model, last)
            return []
    elif following is not None:
        between_tables = previous is not None and previous.tag == following.tag == W.tbl
        return _last_paragraph(edit, stretch) if between_tables else []
    if previous is None or not follows_text:
        return _last_paragraph(edit, stretch)
    if last.tag != W.p:
        return []
    if _is_unended(edit, previous):
        edit.gone.add(last)
        return [last]  # Its mark ends that text already.
    if edit.author is None:
        for section in last.findall(f"{W.pPr}/{W.sectPr}"):
            edit.replaced.append((section, edit.steps.put(previous, xml.clone(section), within=[W.pPr])))
        return []
    # This mark cannot go. As Word does, delete the one before it, and let this one end that paragraph.
    with edit.steps.supporting():
        tracking.mark_paragraph(edit, previous, W.del_)
    take_format(edit, last, previous)
    word_state(edit).successors.joined.add(previous)
    edit.gone.add(last)
    return [last]


def _is_unended(edit: Edit, block: Element | None) -> bool:
    """Whether the text that stands last up to this block runs on past it."""
    while block is not None and block.tag == W.p and reader.is_deleted(block):
        block = neighbour(edit.package, block, after=False)
    return block is not None and reader.is_mark_deleted(block)


def _last_paragraph(edit: Edit, stretch: list[Element]) -> list[Element]:
    if stretch[-1].tag == W.p:
        edit.warn(
            "An empty paragraph stays where Word needs one: in a cell, after a table or for a section break."
        )
        return stretch[-1:]
    with edit.steps.supporting():
        place_block(edit, blank_paragraph(), stretch[-1], after=True)
    return []


def _beside(edit: Edit, block: Element, *, after: bool) -> Element | None:
    """The nearest block that will still be there once tracked changes are accepted."""
    found = neighbour(edit.package, block, after=after)
    while found is not None and edit.author is not None and is_deleted(found):
        found = neighbour(edit.package, found, after=after)
    return found


def is_deleted(block: Element) -> bool:
    if block.tag == W.tbl:
        return all(row.find(f"{W.trPr}/{W.del_}") is not None for row in block.iterchildren(W.tr))
    return block.tag == W.p and reader.is_deleted(block)


def _end_section(edit: Edit, model: WordModel, paragraph: Element) -> None:
    edit.warn("A section was left without content, and was deleted with its break.")
    pass_on_headers(edit, model, paragraph)


def pass_on_headers(edit: Edit, model: WordModel, paragraph: Element) -> None:
    """A section break goes. The next section keeps the headers and footers that it shared with this one."""
    sections = [node.element for node in model.counted("section")]
    index = next((n for n, section in enumerate(sections) if xml.ancestor(section, W.p) is paragraph), -1)
    if not 0 <= index < len(sections) - 1:
        return
    going, following = sections[index : index + 2]
    own = {
        (reference.tag, reference.get(W.type, "default"))
        for reference in following.iterchildren(*reader.HEADER_REFERENCES)
    }
    for reference in going.iterchildren(*reader.HEADER_REFERENCES):
        if (reference.tag, reference.get(W.type, "default")) not in own:
            with edit.steps.supporting(), edit.steps.properties(following, *reader.HEADER_REFERENCES):
                order.insert(following, xml.clone(reference))
