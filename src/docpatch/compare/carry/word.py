"""Carries differences between two Word documents. With an author, they become tracked changes."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from docpatch.compare import word_tables, word_ties
from docpatch.compare.carry import word_definitions, word_fields, word_marks, word_paragraphs, word_properties
from docpatch.compare.carry.carrier import Carrier, Place, beside, holder_of
from docpatch.compare.carry.word_copies import VersionImporter, mark_story
from docpatch.compare.difference import Difference
from docpatch.compare.word_side import PROPERTIES
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.word.comments import comment_threads, comment_writer
from docpatch.word.model import word_model
from docpatch.word.paragraphs import dependents, extents, paragraph_marks, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracked_blocks, tracked_move, tracking
from docpatch.word.stories import KINDS

_Wanted = Callable[[Element | None, Element | None, str], Element | None]

_WITHIN_A_PARAGRAPH = {"content", "formatting", "anchors"}
_WORDS = (W.rPr, W.t, W.tab, W.br)
_RANGE_ANCHORS = (*dependents.ANCHORS, W.permStart, W.permEnd)
_PROPERTY_LISTS = {W.tbl: (W.tblPr, W.tblGrid), W.tr: (W.tblPrEx, W.trPr), W.tc: (W.tcPr,)}
_CELL_MARKS = {W.ins: W.cellIns, W.del_: W.cellDel}


class WordCarrier(Carrier):
    def carry(self, differences: Sequence[Difference]) -> None:
        self._importer = VersionImporter(self)
        self._is_tracked = self.edit.author is not None
        self._chosen = {tie for each in differences for tie in each.ties}
        self._containers: dict[Element, None] = {}
        self._removed = {
            self.target(d.old_subject) for d in differences if d.aspect == "whole" and d.new is None
        }
        self._references: list[Element] = []
        self._field_markers: dict[str, dict[Element, None]] = {W.ins: {}, W.del_: {}}
        pairs: dict[tuple[Element, Element], list[Difference]] = {}
        for each in differences:
            old, new = each.old_subject, each.new_subject
            if isinstance(old, Element) and isinstance(new, Element) and each.aspect not in ("", "place"):
                pairs.setdefault((old, new), []).append(each)
        for pair, own in pairs.items():
            self._within(*pair, own)
        self._blocks([each for each in differences if each.aspect in ("whole", "place")])
        self._end()
        for each in differences:
            self._definition(each)

    def copies(self, originals: Sequence[Element], part: str, place: Place) -> list[Element]:
        return self._importer.insert(originals, part, place)

    def _within(self, old: Element, new: Element, found: list[Difference]) -> None:
        edit, own, part = self.edit, self.target(old), self.source.part_of(new) or ""
        aspects = {each.aspect for each in found}

        def wanted(properties: Element | None, present: Element | None, tag: str) -> Element | None:
            """A copy of the new version's properties. In a merge, those that we have not changed stay theirs."""
            copy, aspect = self._copy_of(properties, part), "section" if tag == W.sectPr else "properties"
            names = [each.properties for each in found if each.aspect == aspect]
            if self.theirs is None or not all(names):
                return copy
            return word_properties.blended(copy, present, tag, frozenset().union(*names))

        if new.tag == W.p:
            if aspects & _WITHIN_A_PARAGRAPH:
                self._inline(old, new, part, aspects)
            self._mark((old, new), part, found, wanted)
        elif new.tag == W.sectPr:
            word_properties.take_section(edit, own, wanted(new, own, W.sectPr))
        elif new.tag in _PROPERTY_LISTS:
            for tag in _PROPERTY_LISTS[xml.tag_of(new)]:
                copy = wanted(new.find(tag), own.find(tag), tag)
                if tag == W.tblGrid and copy is not None and self._is_tracked:
                    word_tables.widen_grid(copy, own, self._removed)
                word_properties.take(edit, own, tag, copy)
            if not self._is_tracked and new.tag != W.tbl:
                path, tags = (
                    ((W.trPr,), (W.ins, W.del_))
                    if new.tag == W.tr
                    else ((W.tcPr,), (*_CELL_MARKS.values(), W.cellMerge))
                )
                word_properties.take_marks(edit, own, path, new, tags)
        elif self._is_tracked:
            return  # Word tracks none of the rest.
        elif new.tag == W.comment:
            self._comment(own, new)
        elif "background" in aspects:
            roots = xml.parent_of(own), xml.parent_of(new)
            self.take_children(*roots, part, lambda child: child.tag == W.body, deep=False)
        elif "properties" in aspects:
            self.take_children(own, new, part, lambda child: child.tag not in PROPERTIES, deep=False)
        else:
            self.placed[new] = next(iter(self.copies([new], part, {"after": own})), own)
            self.steps.remove(own)

    def _inline(self, old: Element, new: Element, part: str, aspects: Collection[str]) -> None:
        """A paragraph's runs are tracked together, since each step of tracking checks the whole paragraph."""
        coming, going = word_paragraphs.prepare(self, self._importer, (old, new), aspects, self._chosen)
        made = []
        for originals, place in coming:
            if all(map(_is_words, originals)):
                self._importer.insert_words(originals, part, place)
            else:
                made.append(self.copies(originals, part, place))
        self._track_all([own for each in made[::-1] for own in each], W.ins)
        self._remove(*going)
        if not self._is_tracked and self.theirs is None and "content" in aspects:
            is_alike = reader.text_of(self.target(old)) == reader.text_of(new)
            self.edit.confirm(is_alike, "the paragraph reads as in the new version")

    def _copy_of(self, properties: Element | None, part: str) -> Element | None:
        return None if properties is None else self._importer.properties(properties, part)

    def _mark(
        self, pair: tuple[Element, Element], part: str, found: list[Difference], copy_of: _Wanted
    ) -> None:
        """The paragraph's properties, its mark's formatting and revisions, and its section break."""
        edit, path, (old, new) = self.edit, f"{W.pPr}/{W.sectPr}", pair
        own, aspects = self.target(old), {each.aspect for each in found}
        section, wanted = own.find(path), new.find(path)
        if "section" in aspects and self._is_tracked and (section is None) != (wanted is None):
            # A break comes and goes only with its paragraph mark, so that is replaced.
            bare = xml.make(W.p, None, *map(xml.clone, new.iterchildren(W.pPr)))
            tracking.mark_paragraph(edit, own, W.del_)
            [self.placed[new]] = self._insert([bare], part, {"after": own})
            return
        if "properties" in aspects:
            plain = xml.make(
                W.pPr,
                None,
                *(xml.clone(e) for e in new.iterfind(f"{W.pPr}/*") if e.tag not in (W.rPr, W.sectPr)),
            )
            word_properties.take(edit, own, W.pPr, copy_of(plain, own.find(W.pPr), W.pPr))
        was, formatting = (side.find(f"{W.pPr}/{W.rPr}") for side in pair)
        is_reformatted = any(each.aspect == "properties" or each.change == "format" for each in found)
        if is_reformatted and self.ours.sides[0].facts(was, part) != self.ours.sides[1].facts(
            formatting, part
        ):
            word_properties.take(edit, self.steps.ensure(own, W.pPr), W.rPr, self._copy_of(formatting, part))
        if "content" in aspects and not self._is_tracked:
            word_properties.take_marks(edit, own, (W.pPr, W.rPr), new, tracking.MARKS)
        if "section" in aspects and wanted is None:
            self.steps.drop(own.find(W.pPr), W.sectPr)
        elif "section" in aspects and wanted is not None:
            if section is None:
                self.steps.put(own, self._importer.properties(wanted, part), within=[W.pPr])
            else:
                word_properties.take_section(edit, section, copy_of(wanted, section, W.sectPr))

    def _comment(self, own: Element, new: Element) -> None:
        self.steps.set(own, {name: new.get(name) for name in (W.author, W.date)})
        threads = comment_threads.Threads(self.source)
        if (is_resolved := threads.is_resolved(new)) != comment_threads.Threads(
            self.edit.package
        ).is_resolved(own):
            entry = comment_writer.entry(self.edit, own)
            self.steps.set(entry, {comment_threads.beside(entry, "done"): str(int(is_resolved))})

    def _blocks(self, found: list[Difference]) -> None:
        """Under tracking, what goes stands before what comes in its place."""
        going = [self.target(each.old_subject) for each in found if each.new is None]

        for each in (each for each in found if isinstance(each.new_subject, Element)):
            new = each.new_subject
            assert isinstance(new, Element)
            if each.aspect == "place":
                self._move(self.target(each.old_subject), new)
            elif new.tag == W.comment and each.old is None:
                self._importer.comment(new)
            elif new.tag == W.sectPr and each.old is None:
                own = self.steps.insert(xml.make(W.sectPr), into=self.edit.package.body.element)
                word_properties.take_section(self.edit, own, self._importer.properties(new, self.source.main))
            elif each.old is None and new.tag not in KINDS:
                for made in self._insert([new], self.source.part_of(new) or "", self._place(new)):
                    self.placed[new] = made
        for own in going:
            if own.tag == W.comment and not self._is_tracked:
                comment_writer.delete(self.edit, word_model(self.edit), [own])
            elif own.tag in (W.hdr, W.ftr) and self._is_tracked:
                mark_story(self.edit, own, W.del_)
            elif own.tag == W.sectPr and self._is_tracked:
                word_properties.take_section(self.edit, own, None)
            elif own.tag not in KINDS and own.getparent() is not None:
                self._remove(own)

    def _place(self, new: Element) -> Place:
        holder = xml.parent_of(new)
        parent = self.counterpart(xml.parent_of(holder) if holder.tag == W.sdtContent else holder)
        assert parent is not None
        parent = self.steps.ensure(parent, W.sdtContent) if holder.tag == W.sdtContent else parent
        previous = self.after_landmark(new.itersiblings("*", preceding=True), parent)
        later = xml.children(parent) if previous is None else previous.itersiblings("*")
        for sibling in later:
            if sibling not in self._removed and sibling.tag not in PROPERTIES:
                break
            # Under tracking, the start of a range stays, and must not be parted from what it encloses.
            is_start = self._is_tracked and xml.tag_of(sibling).endswith("Start")
            previous = previous if is_start or sibling.tag == W.sectPr else sibling
        return beside(previous, parent, *PROPERTIES)

    def _move(self, own: Element, new: Element) -> None:
        place, parent = self._place(new), xml.parent_of(own)
        self._containers[parent] = None
        if not self._is_tracked:
            self.steps.move(own, **place)
            self.placed[new] = own
            return
        moved: list[Element] = []
        if own.tag in (W.p, W.tbl):
            # With a last paragraph that takes no part, the move leaves the ends of the story to `_end`.
            last = word_marks.last_block(self.edit, parent)
            spare = self.steps.insert(xml.make(W.p), after=last)
            [neighbour] = place.values()
            with suppress(DocpatchError):
                moved = tracked_move.move(
                    self.edit, word_model(self.edit), [own], neighbour, after="after" in place
                )
            self.steps.move(spare.findall("*"), into=last)
            self.steps.remove(spare)
        if not moved:
            moved = self._insert([new], self.source.part_of(new) or "", place)
            self._remove(own)
        end = moved[-1]
        while (marker := end.getnext()) is not None and marker.tag == W.moveToRangeEnd:
            end = marker
        self.placed[new] = end

    def _insert(self, originals: Sequence[Element], part: str, place: Place) -> list[Element]:
        self._containers[holder_of(place)] = None
        previous = place.get("after")
        if (
            self._is_tracked
            and originals[0].tag == W.tbl
            and previous in self._removed
            and previous.tag == W.tbl
        ):
            # Word would show the two tables as one. Neither version has the paragraph that keeps them apart.
            place = {"after": self.steps.insert(xml.make(W.p), after=previous)}
            for tag in (W.ins, W.del_):
                tracking.mark_paragraph(self.edit, place["after"], tag)
        return self._track_all(self.copies(originals, part, place), W.ins)

    def _remove(self, *going: Element) -> None:
        for own in going:
            self._containers[xml.parent_of(own)] = None
            self._references += own.iter(*reader.NOTE_REFERENCES)
        self._track_all(going, W.del_) if self._is_tracked else self.steps.remove(*going)

    def _track_all(self, elements: Sequence[Element], tag: str) -> list[Element]:
        """Returns, for each element, the last of what stands for it now."""
        if not self._is_tracked:
            return list(elements)
        words = {own: own for own in elements if _is_words(own)}
        tracked_blocks.mark_runs(self.edit, words, tag)
        # Markers come last, so that no run joins the revision that is theirs alone.
        others = sorted(
            (own for own in elements if own not in words), key=lambda own: own.tag in _RANGE_ANCHORS
        )
        tracked = words | {own: self._track(own, tag) for own in others}
        return [tracked[own] for own in elements]

    def _track(self, element: Element, tag: str) -> Element:
        """Returns the last of what stands for the element now."""
        edit, last = self.edit, element
        staying = (
            [] if tag == W.ins else [own for own in element.iter(*word_ties.ANCHORS) if self._stays(own)]
        )
        for equation in tracked_blocks.inside(element, M.oMathPara, M.oMath):
            # Whole, since tracking only its runs would leave an empty fraction or root behind.
            if (
                xml.parent_of(equation).tag not in (M.oMathPara, *reader.REMOVED)
                and inline_holder(equation) is not None
            ):
                wrapper = self.steps.wrap([equation], tracking.revision(edit, tag))
                last = wrapper if equation is element else last
        self._field_markers[tag].update(dict.fromkeys(reader.own(element, W.fldChar)))
        tracked_blocks.mark_content(edit, element, tag, staying)
        for marker in tracked_blocks.inside(element, *_RANGE_ANCHORS):
            is_loose = xml.parent_of(marker).tag not in reader.REMOVED and inline_holder(marker) is not None
            if is_loose and marker not in staying:
                wrapper = self.steps.wrap([marker], tracking.revision(edit, tag))
                last = wrapper if marker is element else last
        tracked_blocks.mark_structure(edit, element, tag)
        if element.tag == W.tc:
            self.steps.put(element, tracking.revision(edit, _CELL_MARKS[tag]), within=[W.tcPr])
        following = element.getnext() if element.tag == W.sdt else None
        return following if following is not None and following.tag == W.customXmlInsRangeEnd else last

    def _stays(self, marker: Element) -> bool:
        """A comment or bookmark that both versions have cannot be there twice, so it is not deleted."""
        old, id_ = self.ours.sides[0], marker.get(W.id, "")
        if marker.tag in comment_threads.MARKERS:
            return ("comment", id_) in old.labels and id_ not in self._importer.superseded
        return old.bookmark_name(id_) in self._importer.source_bookmarks

    def _end(self) -> None:
        """A field's end follows its start, a note its reference, and every story and cell ends with a paragraph."""
        edit = self.edit
        self._end_fields()
        superseded = self._importer.superseded
        for id_, markers in comment_threads.markers(word_model(edit)).items() if superseded else ():
            for marker in markers if id_ in superseded else ():
                if xml.ancestor(marker, *reader.REMOVED) is None:
                    self._track(
                        extents.own_run(edit, marker) if marker.tag == W.commentReference else marker, W.del_
                    )
        for note in dependents.notes_of(word_model(edit), self._references):
            tracked_blocks.mark_content(edit, note, W.del_) if self._is_tracked else self.steps.remove(note)
        for container in filter(edit.package.part_of, self._containers):
            if self._is_tracked and container.tag != W.p:
                word_marks.spare_last(edit, container)
            elif container.tag in (W.tc, *KINDS) and container.tag != W.body:
                last = word_marks.last_block(edit, container)
                if last is None or last.tag == W.tbl:
                    self.steps.insert(paragraph_marks.blank_paragraph(), into=container)
        comment_writer.keep_threads(edit)

    def _end_fields(self) -> None:
        edit, tracked = self.edit, self._field_markers
        shared = word_fields.shared_ends(word_model(edit), tracked[W.ins], tracked[W.del_])
        for end, is_inner in list(shared):
            outermost = run = extents.own_run(edit, end)
            with self.steps.divide(next(run.iterancestors(W.p), run)):
                while xml.parent_of(outermost).tag in tracking.MARKS:
                    outermost = tracking.step_out(edit, outermost, after=not is_inner)
            place: Place = {"before" if is_inner else "after": outermost}
            self._track(self.steps.insert(xml.clone(run), copy_of=[run], **place), W.ins)
            self._track(run, W.del_)

    def _definition(self, each: Difference) -> None:
        if each.aspect == "style":
            word_definitions.style(self, self._importer, each)
        elif self._is_tracked:
            return
        elif each.aspect == "list":
            word_definitions.list_definition(self, self._importer, str(each.new_subject))
        elif each.change == "settings" and isinstance(part := each.new_subject, str):
            word_definitions.settings(self, part)
        elif each.aspect == "part":
            self.carry_part(each)


def _is_words(element: Element) -> bool:
    return element.tag == W.r and all(child.tag in _WORDS for child in element)
