"""What a Word document holds among its text and does not show."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from docpatch.package import xml
from docpatch.package.fields import read_fields
from docpatch.package.namespaces import WP, M, R, V, W
from docpatch.package.xml import Element
from docpatch.privacy.finding import Finding
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import inheritance
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, reader

_STORY_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_CODE = (W.fldChar, W.instrText, W.delInstrText)
_CONTENT = (
    W.t,
    W.delText,
    M.t,
    W.sym,
    W.tab,
    W.br,
    W.drawing,
    W.pict,
    W.object,
    "{*}AlternateContent",
    *_CODE,
)
_INVISIBLE = re.compile(r"visibility:\s*hidden")
_UNREADABLE_SIZE = "0*[0-4]"  # In half points.
# Faint text has one of these properties, with such a value in this attribute.
_TELLING = {
    W.color: (W.val, re.compile("(?i)ffffff")),
    W.sz: (W.val, re.compile(_UNREADABLE_SIZE)),
    W.highlight: (W.val, re.compile("black")),
    W.shd: (W.fill, re.compile("black|000000")),
}


def findings(model: WordModel) -> Iterator[Finding]:
    for part, root in _stories(model):
        for kind, runs in (("hidden text", _hidden_runs(model, root)), ("faint text", _faint_runs(root))):
            for _, group in groupby(runs, lambda run: xml.ancestor(run, W.p)):
                yield Finding(kind, part, _text(own := list(group)), own[0])
        for run in _hidden_drawings(root):
            yield Finding(_kind_of_drawing(run), part, _text([run]), run)
    for node in model.counted("revision"):
        yield Finding("tracked change", node.part, model.text(node), node.element)
    yield from _unused_headers(model)
    yield from _unused_notes(model)


def remove_hidden_text(edit: Edit, model: WordModel) -> None:
    """A paragraph goes whole if its mark is hidden too, so that no empty line appears."""
    for part, _ in list(_stories(model)):
        runs = _hidden_runs(model, edit.package.xml(part))
        hidden = set(runs)
        whole = [
            paragraph
            for paragraph in dict.fromkeys(xml.ancestor(run, W.p) for run in runs)
            if paragraph is not None
            and (mark := paragraph.find(W.pPr)) is not None
            and _is_hidden(model, paragraph, mark)
            and not any(run not in hidden and _has_content(run) for run in reader.own(paragraph, W.r, M.r))
        ]
        edit.rewritten.update(p for run in runs if (p := xml.ancestor(run, W.p)) is not None)
        block_deletion.remove(edit, model, runs)
        # One that still holds a field's marker, a section's end or a tracked mark has to stay.
        kept = (*_CODE, W.sectPr, *reader.INSERTED, *reader.REMOVED)
        if empty := [p for p in whole if edit.package.part_of(p) and next(p.iter(*kept), None) is None]:
            block_deletion.delete_blocks(edit, model, empty)


def remove_hidden_shapes(edit: Edit, model: WordModel, kinds: Collection[str]) -> None:
    for _, root in list(_stories(model)):
        if runs := [run for run in _hidden_drawings(root) if _kind_of_drawing(run) in kinds]:
            block_deletion.remove(edit, model, runs)


def remove_unused_notes(edit: Edit, model: WordModel) -> None:
    with edit.steps.supporting():
        edit.steps.remove(*[own.element for own in _unused_notes(model) if own.element is not None])


def _stories(model: WordModel) -> Iterator[tuple[str, Element]]:
    package = model.package
    others = package.related(package.main, *_STORY_PARTS)
    return ((part, package.xml(part)) for part in dict.fromkeys([package.main, *others]))


def _hidden_runs(model: WordModel, root: Element) -> list[Element]:
    """A field goes whole or not at all."""
    runs = dict.fromkeys(
        run
        for run in _suspects(model, root)
        if run.tag in (W.r, M.r)
        and _has_content(run)
        and (paragraph := xml.ancestor(run, W.p)) is not None
        and _is_hidden(model, paragraph, run)
        and not xml.in_fallback(run)
    )
    for field in read_fields(e for e in root.iter(*_CODE) if not xml.in_fallback(e)) if runs else ():
        own = [xml.parent_of(leaf) for leaf in field.leaves]
        separators = (leaf for leaf in field.leaves if leaf.get(W.fldCharType) == "separate")
        results = [run for leaf in separators for run in xml.parent_of(leaf).itersiblings(W.r)][:1]
        if not field.is_whole or not all(run in runs for run in (*own, *results)):
            for run in own:
                runs.pop(run, None)
    return [run for run in runs if not any(outer in runs for outer in run.iterancestors(W.r))]


def _suspects(model: WordModel, root: Element) -> list[Element]:
    """The runs that have the switch, or lie under a style that has it. Working out inheritance is costly."""
    styles = model.styles
    switches = list(model.package.xml(styles.part).iter(W.vanish)) if styles.part else []
    holders = {xml.ancestor(switch, W.style) for switch in switches}
    hiding = {id_ for id_ in styles.by_id if not holders.isdisjoint(styles.chain(id_))} if holders else set()
    if None in holders or styles.default_id in hiding:
        return list(root.iter(W.r, M.r))
    names = root.iter(W.vanish, W.rStyle, W.pStyle, W.tblStyle) if hiding else root.iter(W.vanish)
    owners = (
        xml.parent_of(xml.parent_of(own)) for own in names if own.tag == W.vanish or own.get(W.val) in hiding
    )
    found = {run for owner in owners for run in owner.iter(W.r, M.r)}
    return [run for run in root.iter(W.r, M.r) if run in found] if found else []


def _is_hidden(model: WordModel, paragraph: Element, run: Element) -> bool:
    """Set by both a character style and a paragraph style, it cancels out (ECMA-376, 17.7.3)."""
    by_type: dict[str | None, bool] = {}
    for properties, source in inheritance.of_run(model, paragraph, run):
        if (switch := properties.find(W.vanish)) is not None:
            if source == inheritance.DIRECT:
                return reader.is_on(switch)
            by_type.setdefault(xml.parent_of(properties).get(W.type), reader.is_on(switch))
    return sum(by_type.values()) % 2 == 1


def _has_content(run: Element) -> bool:
    return next(run.iterchildren(*_CONTENT, *reader.NOTE_REFERENCES), None) is not None


def _hidden_drawings(root: Element) -> list[Element]:
    labels = (
        own
        for own in root.iter(WP.docPr, V.shape, V.rect, V.roundrect, V.oval, V.group)
        if (xml.flag(own.get("hidden")) or _INVISIBLE.search(own.get("style", "")))
        and not xml.in_fallback(own)
        and (own.tag == WP.docPr or xml.parent_of(own).tag == W.pict)
    )
    return list(dict.fromkeys(run for label in labels if (run := xml.ancestor(label, W.r)) is not None))


def _kind_of_drawing(run: Element) -> str:
    return "hidden text" if _text([run]).strip() else "hidden shape"


def _unused_notes(model: WordModel) -> Iterator[Finding]:
    """Other programs leave a note in the file when its reference goes."""
    package = model.package
    for kind in ("footnote", "endnote"):
        for part in package.related(package.main, f"{kind}s"):
            notes = [
                note for note in xml.children(package.xml(part)) if note.get(W.type, "normal") == "normal"
            ]
            marks = (mark for _, root in _stories(model) for mark in root.iter(W(f"{kind}Reference")))
            used = {mark.get(W.id) for mark in marks} if notes else set()
            for note in notes:
                if note.get(W.id) not in used and (text := _text([note]).strip()):
                    yield Finding("unused note", part, text, note)


def _faint_runs(root: Element) -> list[Element]:
    """Text that is white on the bare page, tiny, or blacked out. It may be design, so it is only reported."""

    def is_faint(properties: Element) -> bool:
        color, size = (reader.value(properties, tag) or "" for tag in (W.color, W.sz))
        behind = reader.value(properties, W.highlight) or xml.attribute(properties, W.shd, W.fill)
        if re.fullmatch(_UNREADABLE_SIZE, size):
            return True
        if behind in ("black", "000000"):
            return color in ("", "000000") and (color != "" or behind == "black")
        paragraph = xml.ancestor(properties, W.p)
        is_bare = paragraph is not None and paragraph.find(f"{W.pPr}/{W.shd}") is None
        return (
            color.upper() == "FFFFFF"
            and not behind
            and is_bare
            and xml.ancestor(properties, W.tc, W.txbxContent) is None
        )

    styled = dict.fromkeys(
        xml.parent_of(own)
        for own in root.iter(*_TELLING)
        if (rule := _TELLING[xml.tag_of(own)])[1].fullmatch(own.get(rule[0], ""))
    )
    runs = (xml.parent_of(own) for own in styled if own.tag == W.rPr and is_faint(own))
    return [run for run in runs if run.tag == W.r and _text([run]).strip() and not xml.in_fallback(run)]


def _unused_headers(model: WordModel) -> Iterator[Finding]:
    """A first page's or even pages' own header stays in the file when its switch is turned off."""
    package, settings = model.package, model.settings
    root = package.xml(package.main)
    is_shown = {
        "first": any(map(reader.is_on, root.iter(W.titlePg))),
        "even": settings is not None and reader.is_on(settings.find(W.evenAndOddHeaders)),
    }
    for reference in root.iter(W.headerReference, W.footerReference):
        part = package.target(package.main, reference.get(R.id))
        if (
            part
            and not is_shown.get(reference.get(W.type, ""), True)
            and (text := _text([package.xml(part)]).strip())
        ):
            yield Finding("unused header", part, text, package.xml(part).find(W.p))


def _text(holders: list[Element]) -> str:
    return "".join(
        leaf.text or "" for holder in holders for leaf in holder.iter(W.t, W.delText, M.t, W.instrText)
    )
