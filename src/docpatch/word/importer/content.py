"""Copies blocks or inline content from another Word package, with all that they need.

    importer = Importer(edit, source, is_version=True)
    importer.blocks([paragraph, table], beside, after=True)
    importer.inline([run, link], beside_run, after=False)

Both are checked steps, tracked if the patch is, and return the copies. The originals are elements of `source`,
which is only read. Revisions in them are copied too; `sources.accept_revisions` settles them beforehand. Use one
importer for all that comes from a source, so that styles and lists are copied once. A field or a range that one
call holds only a part of loses its markers and keeps its text.
"""

from collections.abc import Sequence

from docpatch.charts.imported_parts import ImportCopier
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, PREFIXES, W14, R, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.comments import comment_writer
from docpatch.word.comments.comment_threads import MARKERS, Threads
from docpatch.word.drawings import vml
from docpatch.word.importer import markup
from docpatch.word.importer.anchors import Anchors
from docpatch.word.importer.colors import Recolorer
from docpatch.word.importer.formatting import Restyler
from docpatch.word.importer.lists import Lists
from docpatch.word.importer.styles import StyleCopier
from docpatch.word.importer.themes import ThemeValues
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs import paragraph_marks, reader
from docpatch.word.parts import CONTENT_TYPE, ensure_notes, ensure_part
from docpatch.word.revisions import tracked_blocks, tracking
from docpatch.word.stories import neighbour, story_root

_RESTYLED = ("w:rStyle", "w:rFonts", "w:sz", "w:szCs", "w:color", "w:shd", "w:u", "w:bdr")
_CONVERTED = (
    "@w:val",
    *(f"@w:theme{name}" for name in ("Color", "Tint", "Shade", "Fill", "FillTint", "FillShade")),
)


class Importer:
    def __init__(
        self, edit: Edit, source: WordModel, *, keeps_look: bool = False, is_version: bool = False
    ) -> None:
        """Content takes this document's styles, unless it `keeps_look`.

        If the source `is_version` of this document, direct formatting is copied as it is, and equal lists,
        bookmark names and data bindings mean the same in both.
        """
        self._edit, self._source, self._model = edit, source, word_model(edit)
        self._is_version = is_version
        sheds = not (keeps_look or is_version)
        self._theme = ThemeValues(source, self._model) if keeps_look else None
        self.recolorer = Recolorer(source, self._model) if sheds else None
        self._parts = ImportCopier(edit, source.package)
        self._foreign: set[str] = set()
        self._page_parts: dict[str, str] = {}
        self._comments: dict[Element, Element] = {}
        self.anchors = Anchors(edit, source, is_version=is_version)
        self.lists = Lists(edit, source, self._definition, is_version=is_version)
        self.styles = StyleCopier(edit, source, self.lists, self._definition, keeps_look=keeps_look)
        self.restyler = Restyler(edit, source, self.styles, self.lists, sheds=sheds, keeps=keeps_look)
        self.brings_headers = not sheds
        """Whether a section break that is copied comes with its headers and footers."""

    def blocks(self, originals: Sequence[Element], beside: Element, *, after: bool) -> list[Element]:
        """Put copies of paragraphs, tables, controls and the markers between them next to a block; or of rows."""
        edit, steps = self._edit, self._edit.steps
        copies, attached = self._copies(originals, beside)
        rest, sources = copies, list(originals)
        last = next((copy for copy in reversed(copies) if copy.tag in reader.BLOCKS), None)
        is_end = after and last is not None and neighbour(edit.package, beside, after=True) is None
        if last is not None and last.tag == W.p and not paragraph_marks.ends_section(last):
            # The last mark of a story or a section needs care under tracking, which `place_block` takes.
            source = sources.pop(max(n for n, own in enumerate(sources) if own.tag == W.p))
            paragraph_marks.place_block(edit, last, beside, after=after, in_section=True, copy_of=[source])
            rest, beside, after = copies[: copies.index(last)], last, False
            steps.insert(copies[len(rest) + 1 :], after=last)
        elif is_end:
            paragraph_marks.place_block(edit, end := paragraph_marks.blank_paragraph(), beside, after=True)
            beside, after = end, False
        steps.insert(rest, after=beside if after else None, before=None if after else beside, copy_of=sources)
        self._settle(copies)
        for copy in rest if edit.author is not None else ():
            tracked_blocks.mark_structure(edit, copy, W.ins)
        self._track(copies, attached)
        if shown := [copy for copy in copies if copy.tag in reader.BLOCKS]:
            paragraph_marks.separate_tables(edit, shown)
        return copies

    def inline(self, originals: Sequence[Element], beside: Element, *, after: bool) -> list[Element]:
        """Put copies of runs, links, equations and markers next to a child of a paragraph, its `w:pPr` included."""
        copies, attached = self._copies(originals, beside)
        previous, following = (beside, None) if after else (None, beside)
        self._edit.steps.insert(copies, after=previous, before=following, copy_of=originals)
        self._settle(copies)
        self._track(copies, attached)
        return copies

    def section(self, original: Element) -> Element:
        """A copy of a `w:sectPr`, for the caller to put in place."""
        with self._edit.steps.supporting():
            copy = xml.clone(original)
            self._prepare([copy], self._source.package.main, self._edit.package.main)
        return copy

    def definition(self, original: Element, tags: Sequence[str] = ()) -> Element:
        """A copy of settings that use no other part; with `tags`, of only those children."""
        chosen = xml.make(xml.tag_of(original), None, *map(xml.clone, original.iterchildren(*tags)))
        return self._definition(chosen, "", "")

    def page_part(self, theirs: str, kind: str) -> str:
        """The copy of a "header" or "footer" part."""
        if theirs not in self._page_parts:
            steps, original = self._edit.steps, self._source.package.xml(theirs)
            root = xml.make(xml.tag_of(original))
            part = self._page_parts[theirs] = steps.add_part(
                f"word/{kind}{{}}.xml", root, CONTENT_TYPE.format(kind)
            )
            holder = xml.make(xml.tag_of(original), None, *map(xml.clone, xml.children(original)))
            self._new_comments([holder], allowed=False)
            self.anchors.mend([holder])
            self._prepare([holder], theirs, part)
            copies = list(xml.children(holder)) or [paragraph_marks.blank_paragraph()]
            self._settle(steps.insert(copies, into=root, copy_of=list(xml.children(original))))
        return self._page_parts[theirs]

    def _copies(
        self, originals: Sequence[Element], beside: Element, part: str = ""
    ) -> tuple[list[Element], list[Element]]:
        """The copies, not yet in place, and the notes that they refer to, which are."""
        if not originals:
            return [], []
        edit, source, story = self._edit, self._source.package, story_root(beside)
        holder = xml.make(W.body, None, *map(xml.clone, originals))
        in_body = story is not None and story.tag == W.body
        if not in_body and next(holder.iter(W.footnoteReference, W.endnoteReference), None) is not None:
            message = "That content has notes, which Word allows only in the body. Name a place there."
            raise DocpatchError("INVALID_REQUEST", message)
        for section in (
            list(holder.iter(W.sectPr)) if not in_body or xml.ancestor(beside, W.tc) is not None else ()
        ):
            edit.warn("Section breaks stand only in the body, outside tables, so they were left out.")
            xml.remove(section)
        with edit.steps.supporting():
            entries = self._notes(holder)
            entries += self._new_comments([holder, *(copy for _, copy in entries)], allowed=in_body)
            self.anchors.mend([holder, *(copy for _, copy in entries)])
            self._prepare(
                [holder], part or source.part_of(originals[0]) or "", edit.package.part_of(beside) or ""
            )
            for original, copy in entries:
                self._add_entry(original, copy)
            self._thread([original for original, _ in entries if original.tag == W.comment])
        for element in holder.iter(W.p, W.tr):
            word_state(edit).ids.stamp(element, near=beside)
        return list(holder), [copy for _, copy in entries if copy.tag != W.comment]

    def _notes(self, holder: Element) -> list[tuple[Element, Element]]:
        """Each note that is referred to, with a copy under its new id."""
        edit, source, found = self._edit, self._source.package, []
        for kind in ("footnote", "endnote"):
            references = list(holder.iter(W(f"{kind}Reference")))
            parts = source.related(source.main, f"{kind}s") if references else []
            notes = {
                note.get(W.id): note for part in parts for note in source.xml(part).iterchildren(W(kind))
            }
            for reference in references:
                if (original := notes.get(reference.get(W.id))) is None:
                    xml.remove(reference)
                    continue
                id_ = word_state(edit).ids.note(edit.package.xml(ensure_notes(edit, kind)))
                found.append((original, copy := xml.clone(original)))
                for element in (reference, copy):
                    element.set(W.id, id_)
        return found

    def _new_comments(self, holders: list[Element], *, allowed: bool) -> list[tuple[Element, Element]]:
        markers = [marker for holder in holders for marker in holder.iter(*MARKERS)]
        comments = {own.get(W.id): own for own in Threads(self._source.package).comments} if markers else {}
        present = {(marker.tag, marker.get(W.id)) for marker in markers}
        copies: dict[Element, Element] = {}
        for marker in markers:
            id_, original = marker.get(W.id), comments.get(marker.get(W.id))
            needed = [W.commentReference] if marker.tag == W.commentReference else MARKERS
            if original is None or not allowed or any((tag, id_) not in present for tag in needed):
                xml.remove(marker)
                continue
            if original not in copies:
                copies[original] = xml.clone(original)
                copies[original].set(W.id, word_state(self._edit).ids.annotation())
            marker.set(W.id, copies[original].get(W.id, ""))
        self._comments.update(copies)
        return list(copies.items())

    def _add_entry(self, original: Element, copy: Element) -> None:
        edit = self._edit
        part = ensure_part(edit, xml.tag_of(original).rpartition("}")[2] + "s")
        self._prepare([copy], self._source.package.part_of(original) or "", part)
        for element in copy.iter(W.p, W.tr):
            word_state(edit).ids.stamp(element, near=edit.package.xml(part))
        self._settle([edit.steps.add(edit.package.xml(part), copy, copy_of=[original])])

    def _thread(self, originals: list[Element]) -> None:
        threads = Threads(self._source.package) if originals else None
        for original in sorted(originals, key=lambda own: bool(threads and threads.parent(own) is not None)):
            if threads and threads.entry(original) is not None:
                parent = threads.parent(original)
                first = None if parent is None else self._comments.get(parent)
                resolved = threads.is_resolved(original)
                comment_writer.thread(self._edit, self._comments[original], first, is_resolved=resolved)

    def _prepare(self, copies: Sequence[Element], source_part: str, part: str) -> None:
        """All that the check of a copy does not compare: ids, relationships and paragraphs' properties."""
        for copy in copies:
            references = [(xml.parent_of(own), own) for own in copy.iter(*reader.HEADER_REFERENCES)]
            for _, reference in references:
                xml.remove(reference)
            for settings in list(copy.iter(W.printerSettings)):
                xml.remove(settings)
            for element in copy.iter(W.p, W.tr):
                for name in (W14.paraId, W14.textId):
                    element.attrib.pop(name, "")
            names = markup.extensions(copy)
            self._declare(set(map(markup.uri_of, names)), source_part, part)
            if foreign := set(filter(markup.is_foreign, names)):
                self._foreign |= foreign
                markup.drop_foreign(copy, spares_runs=True)
            if not self._is_version:  # There, the shape that defines a type may be the one replaced.
                vml.drop_known_types(self._edit.package, part, copy)
            self._parts.relink(word_state(self._edit).ids.renew(copy), source_part, part)
            for section, reference in references if self.brings_headers else ():
                kind = "header" if reference.tag == W.headerReference else "footer"
                if theirs := self._source.package.target(source_part, reference.get(R.id)):
                    reference.set(R.id, self._edit.steps.relate(part, kind, self.page_part(theirs, kind)))
                    order.insert(section, reference)
            self.restyler.paragraphs([copy])
            self._fit([copy] if copy.tag == W.sectPr else _outside_runs(copy))

    def _declare(self, uris: set[str], source_part: str, part: str) -> None:
        """A part must name the newer namespaces in it that an older Word may ignore, as the source's does."""
        if not uris or not source_part or not part:
            return
        theirs, ours = _ignorable(self._source.package, source_part), _ignorable(self._edit.package, part)
        for uri in sorted((uris & theirs & PREFIXES.keys()) - ours):
            with self._edit.steps.properties(root := self._edit.package.xml(part), "@mc:Ignorable"):
                xml.declare(root, PREFIXES[uri], ignorable=True)

    def _settle(self, copies: Sequence[Element]) -> None:
        """The runs were checked against the source as they were, and get this document's styles now."""
        with self._edit.steps.supporting():
            for named in (named for copy in copies for named in copy.iter(W.rStyle)):
                self.restyler.style_for(named)
            converts = (
                self._theme is not None or self._source.package.is_strict != self._edit.package.is_strict
            )
            for copy in copies:
                if next(copy.iter(W.rPr if converts or self.restyler.sheds else W.rStyle), None) is not None:
                    with self._edit.steps.deep_properties(
                        copy, *_RESTYLED, *(_CONVERTED if converts else ())
                    ):
                        self.restyler.runs(copy)
                        self._fit(list(copy.iter(W.rPr)))
                if self._foreign:
                    with self._edit.steps.deep_properties(copy, *self._foreign):
                        markup.drop_foreign(copy)
                if self.recolorer is not None:
                    self.recolorer.charts(self._edit, self._edit.package.part_of(copy) or "", copy)

    def _track(self, copies: Sequence[Element], notes: Sequence[Element]) -> None:
        for copy in (*copies, *notes) if self._edit.author is not None else ():
            if copy.tag not in tracking.MARKS:
                tracked_blocks.mark_content(self._edit, copy, W.ins)

    def _definition(self, original: Element, source_part: str, part: str) -> Element:
        """A copy of a style or of a part of a list."""
        copy = xml.clone(original)
        for record in list(copy.iter(W.rPrChange, W.pPrChange)):
            xml.remove(record)
        markup.drop_foreign(copy)
        vml.drop_known_types(self._edit.package, part, copy)
        self._parts.relink(word_state(self._edit).ids.renew(copy), source_part, part)
        self._fit([copy])
        return copy

    def _fit(self, roots: Sequence[Element]) -> None:
        markup.respell(roots, self._source.package, self._edit.package)
        for root in roots:
            if self._theme is not None:
                self._theme.pin(root)
            for element, attributes in self.recolorer.changes(root) if self.recolorer else ():
                xml.set_attributes(element, attributes)


def _ignorable(package: Package, part: str) -> set[str | None]:
    root = package.body.root.getroottree().getroot() if part == package.main else package.xml(part)
    return {root.nsmap.get(prefix) for prefix in root.get(MC.Ignorable, "").split()}


def _outside_runs(root: Element) -> list[Element]:
    """The properties of paragraphs and tables, and the parts of drawings that hold no text of Word's."""
    tags = (
        W.pPr,
        W.tblPr,
        W.tblPrEx,
        W.tblGrid,
        W.trPr,
        W.tcPr,
        "{*}spPr",
        "{*}blipFill",
        "{*}style",
        "{*}bodyPr",
    )
    return list(root.iter(*tags))
