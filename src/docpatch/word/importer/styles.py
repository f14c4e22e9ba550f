"""Finds this document's style for each of the source's, and copies those that it lacks."""

from collections.abc import Hashable
from itertools import count

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import builtin_styles, inheritance, lists
from docpatch.word.formatting.numbering import Numbering, Place
from docpatch.word.importer.lists import Fitted, Lists
from docpatch.word.importer.markup import form
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs.reader import value
from docpatch.word.parts import ensure_part

FORMATTING = (W.basedOn, W.pPr, W.rPr, W.tblPr, W.trPr, W.tcPr, W.tblStylePr)
_NO_STYLE = ("", "normal", "defaultparagraphfont", "tablenormal")
# What Word assumes where a document's defaults say nothing.
_UNSTATED = {
    W.spacing: {W.before: "0", W.after: "0", W.line: "240", W.lineRule: "auto"},
    W.ind: {W.firstLine: "0"},
    W.jc: {W.val: "left"},
    W.sz: {W.val: "20"},
    W.szCs: {W.val: "20"},
    W.color: {W.val: "auto"},
    W.rFonts: {W.ascii: "Times New Roman", W.hAnsi: "Times New Roman"},
}


class StyleCopier:
    """With `keeps_look`, a style that differs from this document's of its name is copied as "Name (2)"."""

    def __init__(
        self, edit: Edit, source: WordModel, lists: Lists, fitted: Fitted, *, keeps_look: bool
    ) -> None:
        self._edit, self._source, self._model = edit, source, word_model(edit)
        self._lists, self._fitted, self._keeps_look = lists, fitted, keeps_look
        self.ids: dict[str, str | None] = {}
        self._undefined: dict[tuple[str, str], str | None] = {}

    def namesake(self, theirs: str) -> str | None:
        """This document's style of the same name and type. The default styles stand for each other."""
        styles = self._source.styles
        if theirs == styles.default_id:
            return self._model.styles.default_id
        return self._named(styles.name(theirs), styles.by_id[theirs].get(W.type, "paragraph"))

    def id_of(self, theirs: str | None) -> str | None:
        """None if the source does not define the style, or if it stands for having none."""
        if theirs is None or theirs not in self._source.styles.by_id:
            return None
        if theirs not in self.ids:
            self.ids[theirs] = ours = self.namesake(theirs)  # This also ends a circle of styles.
            if self._keeps_look or (ours is None and theirs != self._source.styles.default_id):
                self._bring(theirs)
        return self.ids[theirs]

    def for_undefined(self, theirs: str, type_: str) -> str | None:
        """The style meant by an id that the source uses but does not define, such as "Heading1"."""
        if (theirs, type_) not in self._undefined and theirs.casefold() not in _NO_STYLE:
            self._undefined[theirs, type_] = ours = None if self._keeps_look else self._meant(theirs, type_)
            if ours is None:
                self._edit.warn(f'The source does not define its style "{theirs}", so that was dropped.')
        return self._undefined.get((theirs, type_))

    def _meant(self, id_: str, type_: str) -> str | None:
        styles = self._model.styles
        for name in map(styles.name, styles.by_id):
            if _letters(name) == _letters(id_) and (ours := styles.find(name, type_)):
                return ours
        built_in = builtin_styles.name_of_id(id_)
        if built_in is None or builtin_styles.type_of(built_in) != type_:
            return None
        return builtin_styles.ensure(self._edit, self._model, built_in, type_)

    def definition(self, theirs: str) -> Element:
        """A copy of a style that refers to this document's styles and lists."""
        original = self._source.styles.by_id[theirs]
        style = self._fitted(original, self._source.styles.part or "", ensure_part(self._edit, "styles"))
        order.drop(style, W.link, W.next, W.rsid, W.aliases)
        for base in style.findall(W.basedOn):
            id_ = self.id_of(base.get(W.val))
            base.set(W.val, id_) if id_ and base.get(W.val) != theirs else style.remove(base)
        for list_id in style.iterfind(f"{W.pPr}/{W.numPr}/{W.numId}"):
            list_id.set(W.val, self._lists.id_of(list_id.get(W.val, "")))
            if level := self._lists.theirs.of_style(theirs)[1]:
                order.put(xml.parent_of(list_id), xml.make(W.ilvl, {W.val: str(level)}))
        return style

    def tie(self, theirs: str, ours: str) -> None:
        """Have the level of a list name the style, as it does in the source."""
        list_id, depth = self._lists.theirs.of_style(theirs)
        named = self._lists.theirs.level(Place(list_id or "", depth))
        if named and value(named.element, W.pStyle) == theirs:
            level = Numbering(self._model).level(Place(self._lists.id_of(list_id or ""), depth))
            if level and level.element.find(W.pStyle) is None:
                self._edit.steps.put(level.element, xml.make(W.pStyle, {W.val: ours}))

    def default_differences(self, tag: str) -> list[Element]:
        """The children of `w:pPr` or `w:rPr` that make up for this document's other defaults."""
        theirs, ours = (
            next((layer.properties for layer in inheritance.defaults(own, tag)), xml.make(tag))
            for own in (self._source, self._model)
        )
        theirs = self._fitted(theirs, "", "")
        for own in xml.children(ours):
            unstated = _UNSTATED.get(str(own.tag), {}) if (tag, own.tag) != (W.rPr, W.spacing) else {}
            if (stated := theirs.find(str(own.tag))) is None and unstated:
                order.insert(theirs, xml.make(str(own.tag), unstated))
            elif stated is not None and own.tag == W.spacing:
                stated.attrib.update(
                    {n: v for n, v in unstated.items() if n in own.attrib and n not in stated.attrib}
                )
        return [own for own in xml.children(theirs) if form(own) != form(ours.find(str(own.tag)))]

    def _bring(self, theirs: str) -> None:
        style, styles = self.definition(theirs), self._source.styles
        type_, name = style.get(W.type, "paragraph"), value(style, W.name) or theirs
        if self._keeps_look and type_ == "paragraph" and style.find(W.basedOn) is None:
            for tag in (W.pPr, W.rPr):
                for default in self.default_differences(tag):
                    _underlay(order.ensure(style, tag), default)
        taken = {self._model.styles.name(id_).casefold() for id_ in self._model.styles.by_id}
        for number in count(1):
            own_name = name if number == 1 else f"{styles.name(theirs)} ({number})"
            if number == 2 and (level := styles.level_of_style(theirs)):  # Its name no longer says so.
                order.put(order.ensure(style, W.pPr), xml.make(W.outlineLvl, {W.val: str(level - 1)}))
            ours = self.namesake(theirs) if number == 1 else self._named(own_name, type_)
            if ours is not None and _formatting(self._model.styles.by_id[ours]) == _formatting(style):
                self.ids[theirs] = ours
                return
            if ours is None and own_name.casefold() not in taken:
                break
        style.attrib.pop(W.default, "")
        if own_name != name:
            style.set(W.customStyle, "1")
        order.put(style, xml.make(W.name, {W.val: own_name}))
        self.ids[theirs] = id_ = builtin_styles.add(self._edit, self._model, style)
        self.tie(theirs, id_)
        if self._lists.theirs.of_style(theirs)[0] is None and (base := value(style, W.basedOn)):
            lists.spare_derived_styles(self._edit, self._model, base)
        if following := self.id_of(value(styles.by_id[theirs], W.next)):
            self._edit.steps.put(style, xml.make(W.next, {W.val: following}))

    def _named(self, name: str, type_: str) -> str | None:
        styles = self._model.styles
        found = styles.find(name, type_)
        return found if found and styles.name(found).casefold() == name.strip().casefold() else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()


def _formatting(style: Element) -> list[Hashable]:
    return [form(child) for child in style.iterchildren(*FORMATTING) if len(child) or child.attrib]


def _underlay(properties: Element, default: Element) -> None:
    """Add a property, or those of its attributes that add up, where `properties` does not state it."""
    tag = str(default.tag)
    if (own := properties.find(tag)) is None:
        if tag in order.ranks_of(str(properties.tag)) and tag != W.highlight:  # A style can have none.
            order.insert(properties, default)
    elif tag in (W.spacing, W.rFonts, W.lang):
        for name, stored in default.items():
            if name not in own.attrib and name.removesuffix("Theme").removesuffix("theme") not in own.attrib:
                own.set(name, stored)
