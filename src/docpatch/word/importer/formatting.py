"""Gives copied paragraphs, runs and tables this document's styles and lists."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from docpatch.drawing.measure.fonts import is_special
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import inheritance, lists
from docpatch.word.formatting.numbering import Numbering, Place, parse_int
from docpatch.word.importer.lists import Lists
from docpatch.word.importer.markup import form
from docpatch.word.importer.styles import StyleCopier
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader

_OF_RUNS = (W.rFonts, W.sz, W.szCs, W.color)
_OF_PARAGRAPHS = (W.spacing, W.jc)
_PARTING = ((W.spacing, W.before), (W.spacing, W.after), (W.ind, W.firstLine), (W.ind, W.firstLineChars))
_LONGEST_HEADING, _LARGEST_TEXT_HALF_POINTS = 200, 24
_STYLE_TYPES = {W.pStyle: "paragraph", W.rStyle: "character", W.tblStyle: "table"}
_WESTERN = re.compile("[\0-\u052f\u1e00-\u20cf]*")
"""Latin, Greek and Cyrillic text, which any font for body text can show."""


class Restyler:
    def __init__(
        self,
        edit: Edit,
        source: WordModel,
        styles: StyleCopier,
        own_lists: Lists,
        *,
        sheds: bool,
        keeps: bool,
    ) -> None:
        """If it `sheds`, direct formatting that only stands in for a style goes. If it `keeps`, the look stays."""
        self._edit, self._source, self._model = edit, source, word_model(edit)
        self._styles, self._lists, self.sheds, self._keeps = styles, own_lists, sheds, keeps
        self._parting: dict[str | None, bool] = {}
        self.body_text: str | None = None
        """The style that this document has for prose, if that is not its default one."""

    def share_lists(self, *, restart: bool) -> None:
        """Where a style of both documents is in a list, the two lists are one. All but headings may `restart`."""
        ours = Numbering(self._model)
        for id_ in self._source.styles.by_id:
            their_id, level = self._lists.theirs.of_style(id_)
            if their_id in (None, "0") or their_id in self._lists.ids:
                continue
            our_id, our_level = (
                ours.of_style(namesake) if (namesake := self._styles.namesake(id_)) else (None, 0)
            )
            found = ours.level(Place(our_id or "", our_level))
            if their_id and our_id and found and level == our_level:
                is_counted = found.format != "bullet" and not self._source.styles.level_of_style(id_)
                if restart and is_counted and id_ in self._styles_in_use:
                    our_id = lists.restarted(self._edit, self._model, Place(our_id, level), found.start)
                self._lists.ids[their_id] = our_id

    def paragraphs(self, copies: Sequence[Element]) -> None:
        """For copies that are not in the document yet."""
        for copy in copies:
            for paragraph in copy.iter(W.p):
                self._paragraph(paragraph)
            for named in list(copy.iter(W.tblStyle)):
                self._rename(named)

    def runs(self, root: Element) -> None:
        for named in list(root.iter(W.rStyle)):
            self._rename(named)
        for paragraph in root.iter(W.p) if self.sheds else ():
            for holder, tags in self.needless(paragraph):
                if holder.tag == W.rPr:
                    order.drop(holder, *tags)

    def style_for(self, named: Element) -> str | None:
        """This document's style for a `w:pStyle`, `w:rStyle` or `w:tblStyle` of the source."""
        theirs = named.get(W.val, "")
        if theirs in self._source.styles.by_id or not (self.sheds or self._keeps):
            return self._styles.id_of(theirs)
        return self._styles.for_undefined(theirs, _STYLE_TYPES[xml.tag_of(named)])

    def needless(self, paragraph: Element) -> Iterator[tuple[Element, list[str]]]:
        """The direct formatting that would hide a style of this document, each with the properties that hold it."""
        styles = self._model.styles
        is_heading = (
            styles.level_of_style(styles.of(paragraph)) or styles.name(styles.of(paragraph)) == "Title"
        )
        if is_heading and _is_set_as_text(paragraph):
            return
        layout = [W.spacing] * bool(is_heading or self._sets_apart(styles.of(paragraph)))
        holders: list[tuple[Element | None, Sequence[str]]] = [
            (paragraph.find(W.pPr), layout + [W.jc] * (not is_heading))
        ]
        for run in [*paragraph.findall(W.pPr), *reader.own(paragraph, W.r)]:
            if not any("\uf000" <= c <= "\uf0ff" for c in "".join(run.itertext(W.t))):  # A symbol's font.
                holders.append((run.find(W.rPr), _OF_RUNS))
        is_western = _WESTERN.fullmatch("".join(paragraph.itertext(W.t))) is not None
        for holder, tags in holders:
            found = [
                xml.tag_of(child)
                for child in (() if holder is None or not tags else holder.iterchildren(*tags))
                if is_heading
                or form(child) in self._prevailing
                or (child.tag == W.rFonts and is_western and not is_special(child.get(W.ascii, "")))
            ]
            if holder is not None and found:
                yield holder, found

    def _sets_apart(self, id_: str | None) -> bool:
        """Whether a style shows where a paragraph starts. If not, the paragraphs need their own spacing."""
        if id_ not in self._parting:
            style = self._model.styles.by_id.get(id_ or "")
            layers = inheritance.of_style(self._model, style, W.pPr)
            stated = ((name, inheritance.nearest(layers, tag, name)) for tag, name in _PARTING)
            self._parting[id_] = any(
                own and own.properties.get(name) not in ("0", "0pt") for name, own in stated
            )
        return self._parting[id_]

    def _paragraph(self, paragraph: Element) -> None:
        theirs, source = self._source.styles.of(paragraph), self._source.styles
        place, is_stated = self._lists.theirs.of(paragraph), paragraph.find(f"{W.pPr}/{W.numPr}") is not None
        ours = self._styles.id_of(theirs if theirs in source.by_id else source.default_id)
        is_heading = source.level_of_style(theirs) is not None
        is_undefined = theirs not in source.by_id and (self.sheds or self._keeps)
        if theirs and is_undefined and (meant := self._styles.for_undefined(theirs, "paragraph")):
            ours, is_heading = meant, self._model.styles.level_of_style(meant) is not None
        if self.sheds and source.name(theirs) == "Title" and _is_set_as_text(paragraph):
            ours = None
        is_in_text = xml.ancestor(paragraph, W.tc, W.txbxContent, W.footnote, W.endnote, W.comment) is None
        if self.body_text and ours in (None, self._model.styles.default_id) and is_in_text and not place:
            ours = self.body_text if reader.text_of(paragraph).strip() else ours
        own = order.ensure(paragraph, W.pPr)
        order.arrange(own)
        order.drop(own, W.pStyle, W.numPr, W.divId, W.rStyle)  # Word ignores a character style there.
        if ours not in (None, self._model.styles.default_id):
            order.insert(own, xml.make(W.pStyle, {W.val: ours or ""}))
        # Whether a heading has a number is part of its style's look.
        if is_stated or (place and not is_heading):
            wanted = Place(self._lists.id_of(place.list_id), place.level) if place else Place("0", 0)
            styled = Numbering(self._model).of_style(ours)
            gives_way = self.sheds and is_heading and place and styled[0] not in (None, "0")
            if wanted != (styled[0] or "0", styled[1]) and not gives_way:
                order.insert(own, lists.reference(wanted))
        for holder, tags in list(self.needless(paragraph)) if self.sheds else ():
            if holder is own:
                order.drop(own, *tags)
        if self._keeps:
            self._keep_table_spacing(paragraph, own, theirs)
        for old in own.findall(f"{W.pPrChange}/{W.pPr}/{W.pStyle}"):
            self._rename(old)
        for old in own.findall(f"{W.pPrChange}/{W.pPr}/{W.numPr}/{W.numId}"):
            old.set(W.val, self._lists.id_of(old.get(W.val, "")))
        if not len(own):
            paragraph.remove(own)

    def _keep_table_spacing(self, paragraph: Element, own: Element, theirs: str | None) -> None:
        """A table's style wins over a document's defaults, but not over the style that now holds those."""
        table, styles = xml.ancestor(paragraph, W.tbl), self._source.styles
        path = f"{W.pPr}/{W.spacing}"
        if (
            table is None
            or own.find(W.pStyle) is None
            or any(s.find(path) is not None for s in styles.chain(theirs))
        ):
            return
        for style in styles.chain(reader.value(table, W.tblPr, W.tblStyle)):
            for spacing in style.iterfind(path):
                stated = order.ensure(own, W.spacing)
                stated.attrib.update({**spacing.attrib, **stated.attrib})

    def _rename(self, named: Element) -> None:
        id_ = self.style_for(named)
        named.set(W.val, id_) if id_ else xml.remove(named)

    @cached_property
    def _styles_in_use(self) -> set[str | None]:
        return {named.get(W.val) for named in self._source.body.find(W.pStyle)}

    @cached_property
    def _prevailing(self) -> set[Hashable]:
        """Direct formatting that most of the source's text has. It is that document's look, not emphasis."""
        counts: Counter[Hashable] = Counter()
        total = 0
        for paragraph in self._source.body.paragraphs():
            for run in reader.own(paragraph, W.r):
                total += (size := sum(map(len, run.itertext(W.t))))
                for holder, tags in ((run.find(W.rPr), _OF_RUNS), (paragraph.find(W.pPr), _OF_PARAGRAPHS)):
                    for child in () if holder is None else holder.iterchildren(*tags):
                        is_centred = child.tag == W.jc and child.get(W.val) not in ("both", "left", "start")
                        counts[form(child)] += 0 if is_centred else size
        return {own for own, size in counts.items() if size * 2 > total}


def _is_set_as_text(heading: Element) -> bool:
    """Whether it only borrows its style: it is made small, and is a cell's text or a whole clause."""
    sizes = [reader.value(run, W.rPr, W.sz) for run in reader.own(heading, W.r) if run.find(W.t) is not None]
    is_small = bool(sizes) and all(0 < parse_int(size, 0) <= _LARGEST_TEXT_HALF_POINTS for size in sizes)
    return is_small and (
        xml.ancestor(heading, W.tc) is not None or len(reader.text_of(heading)) > _LONGEST_HEADING
    )
