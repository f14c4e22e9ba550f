"""Carries differences in the styles, lists and settings of a Word document."""

from docpatch.compare import word_lists, word_styles
from docpatch.compare.carry import word_properties
from docpatch.compare.carry.carrier import Carrier
from docpatch.compare.carry.word_copies import VersionImporter
from docpatch.compare.difference import Difference
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.model import word_model
from docpatch.word.parts import ensure_part


def style(carrier: Carrier, importer: VersionImporter, each: Difference) -> None:
    """Call it after the content is carried, since a style that is still in use stays."""
    edit = carrier.edit
    olds, news = (own if isinstance(own, tuple) else () for own in each.subjects)
    own = [found for old in olds if (found := _counterpart(carrier, old)) is not None]
    if not olds:
        for new in news:
            if new.tag == W.style:
                importer.styles.id_of(new.get(W.styleId))
            elif edit.author is None and _counterpart(carrier, new) is None:
                edit.steps.add(
                    edit.package.xml(ensure_part(edit, "styles")), importer.properties(new, each.part)
                )
    elif not news:
        if edit.author is None:
            used = word_styles.used_ids(edit.package)
            edit.steps.remove(*(unused for unused in own if unused.get(W.styleId, "") not in used))
    elif own:
        copy = importer.properties(news[0], each.part)
        for listed in copy.iter(W.numId):
            listed.set(W.val, importer.lists.id_of(listed.get(W.val, "")))
        if edit.author is not None:
            for tag in (W.pPr, W.rPr) if copy.tag == W.style else ():
                word_properties.take(edit, own[0], tag, copy.find(tag))
            return
        for named in copy.iter(W.basedOn, W.next, W.link):
            named.set(W.val, importer.styles.id_of(named.get(W.val)) or named.get(W.val, ""))
        if copy.tag == W.style:
            copy.set(W.styleId, own[0].get(W.styleId, ""))
        edit.steps.insert(copy, after=own[0])
        edit.steps.remove(own[0])


def _counterpart(carrier: Carrier, old: Element) -> Element | None:
    """By name, as the target's styles may have been saved in another order."""
    root = carrier.edit.package.xml(ensure_part(carrier.edit, "styles"))
    name = xml.attribute(old, W.name, W.val)
    alike = [own for own in root.iterchildren(xml.tag_of(old)) if xml.attribute(own, W.name, W.val) == name]
    return next((own for own in alike if own.get(W.styleId) == old.get(W.styleId)), next(iter(alike), None))


def list_definition(carrier: Carrier, importer: VersionImporter, new_id: str) -> None:
    """The list keeps its id, and gets a copy of the new definition."""
    edit, ids = carrier.edit, importer.lists.ids
    if (own_id := ids.pop(new_id, None)) is None:
        return
    copied, ids[new_id] = importer.lists.id_of(new_id), own_id
    root = edit.package.xml(ensure_part(edit, "numbering"))
    for own, copy in zip(
        word_lists.definition(root, own_id)[:1], word_lists.definition(root, copied), strict=False
    ):
        edit.steps.remove(own)
        edit.steps.set(copy, {W.numId: own_id})
    word_model(edit).outdate_part(ensure_part(edit, "numbering"))


def settings(carrier: Carrier, part: str) -> None:
    """The list of the notes' separators follows the notes."""
    root = carrier.edit.package.xml(ensure_part(carrier.edit, "settings"))
    carrier.take_children(
        root, carrier.source.xml(part), part, lambda own: own.tag in (W.footnote, W.endnote)
    )
