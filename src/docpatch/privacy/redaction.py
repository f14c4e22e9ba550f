"""Replaces words in every part of a package, and in the packages inside it."""

import base64
import binascii
import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import islice
from urllib.parse import quote

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import binary_text, content_types, media_metadata, relationships, xml
from docpatch.package.namespaces import XML, W, local_name
from docpatch.package.relationships import ROOT
from docpatch.package.vocabulary import NAMES, STANDARD_NAMESPACE, Syntax, is_office_name
from docpatch.package.xml import Element
from docpatch.privacy import foreign_text, nested, passages, removal
from docpatch.privacy.finder import Finder, Match, distinct, only
from docpatch.privacy.passages import Passage, Slot
from docpatch.privacy.stand_ins import StandIns
from docpatch.protocol.claims import NewPart
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.protocol.steps import Steps
from docpatch.word.forms import bindings

_MOST_ROUNDS = 8
_SEEN = ("text", "notes", "deleted text")
_SPACE_IS_TRIMMED = (W.t, W.delText, W.instrText, W.delInstrText)
_LONGEST_VALUES = {"initials": 9, "author": 255, "tag": 64, "alias": 64, "statusText": 140, "helpText": 256}
_SPECIAL = {"format": '"', "label": "%"}
_TAG = re.compile(r"""<[^!?](?:"[^"]*"|'[^']*'|[^>])*+>""")
_NAME_IN_TAG = re.compile(r"""xmlns[\w:.-]*\s*=\s*(?:"[^"]*"|'[^']*')|"[^"]*"|'[^']*'|[^\s<>/="']+""")
_PAGE_TYPE = re.compile(r"\.main\+xml|presentationml\.(?:slide|notes)")


class Redaction:
    def __init__(self, edit: Edit, finder: Finder, replace: str) -> None:
        self._edit, self._finder, self._replace = edit, finder, replace
        self._stand_ins = StandIns(finder)
        self.counts: Counter[str] = Counter()
        """How many matches went from each kind of place."""
        self.passages: list[Passage] = []
        """All that the file stores once the words are gone."""
        self.unread: list[str] = []
        """The parts whose content cannot be read."""
        self.blocked: list[str] = []
        """Those among them whose bytes hold the words."""

    def run(self, steps: Steps, path: str = "", depth: int = 0) -> None:
        """`path` leads the names of a nested package's parts."""
        package = steps.package
        with steps.supporting():
            for link in package.relationships(ROOT):
                if link.kind == "thumbnail" and package.has(
                    link.target
                ):  # It may show the words, and Office draws it anew.
                    steps.unrelate(ROOT, link.id)
                    steps.remove_part(link.target)
        trees = {part: passages.tree(package, part) for part in package.parts if part != content_types.PART}
        found = [own for part, root in trees.items() for own in self._read(steps, part, root)]
        left = self.change(steps, found)
        self.passages += (
            [own._replace(part=path + own.part, place="embedded file") for own in left] if path else left
        )
        with steps.supporting():
            for part, root in trees.items():
                if root is not None:
                    self._change_markup(steps, part, root)
                elif package.has(part):
                    self._change_bytes(steps, part, path, depth)
            self._rename_parts(steps, path)

    def change(self, steps: Steps, found: list[Passage]) -> list[Passage]:
        """Replace the words in some passages, and again wherever what is left joins up to spell them.

        Returns the passages as they then read.
        """
        self._stand_ins.learn(found)
        settled: list[Passage] = []
        for _ in range(_MOST_ROUNDS):
            changed: list[Passage] = []
            for passage in found:
                if after := self._change(steps, passage):
                    (settled if after is passage else changed).append(after)
            if not (found := changed):
                return settled
        raise _endless()

    def _read(self, steps: Steps, part: str, root: Element | None) -> Iterable[Passage]:
        if root is None:
            return ()
        if relationships.source_of(part) is not None:
            return passages.of_links(steps.package, part)
        across, takes_font = (
            self._finder.needle.crosses_paragraphs,
            partial(self._finder.matches, syntax="font"),
        )
        return passages.of(steps.package, part, [root], across=across, takes_font=takes_font)

    def _change(self, steps: Steps, passage: Passage) -> Passage | None:
        """Returns the passage as it now reads, if it is still there; the same object if it did not change."""
        if passage.syntax == "packed":
            self._change_packed(steps, passage.slots[0])
            return None
        hunks: dict[Slot, list[Hunk]] = {}
        found = list(self._finder.in_passage(passage))
        if not found:
            return passage
        self.counts.update(place for *_, place in distinct(passage, found))
        for match, cuts in found:
            text = self._replacement(match, passage.syntax)
            for cut in cuts:
                hunks.setdefault(cut.slot, []).append(
                    Hunk(cut.start, cut.end, text if cut is cuts[0] else "")
                )
        with nullcontext() if passage.place in _SEEN else steps.supporting():
            if passage.syntax == "number":
                _remove_number(steps, passage.slots[0].element)
                return None
            written = {slot: self._write(steps, passage, slot, _disjoint(own)) for slot, own in hunks.items()}
        return passage._replace(slots=[written.get(slot, slot) for slot in passage.slots])

    def _replacement(self, match: Match, syntax: Syntax) -> str:
        needle = self._finder.needle
        is_group = match.hit.match is not None
        text = needle.replaced(match.text, match.hit, self._replace) if is_group else self._replace
        if syntax in NAMES:
            name = self._stand_ins.of(match.words, text)
            return quote(name) if syntax in ("address", "part") else name
        if syntax == "markup":
            return html.escape(text)
        return text.replace(_SPECIAL[syntax], "") if syntax in _SPECIAL else text

    def _write(self, steps: Steps, passage: Passage, slot: Slot, hunks: list[Hunk]) -> Slot:
        element, attribute, text = slot.element, slot.attribute, spliced(slot.text, hunks)
        if attribute == "Target":
            id_, type_ = element.get("Id", ""), element.get("Type", "")
            steps.unrelate(passage.part, id_)
            steps.relate(passage.part, type_, text, external=True, id_=id_)
            return slot._replace(text=text)
        names = (local_name(attribute or ""), local_name(xml.tag_of(element)) if attribute == W.val else "")
        longest = max(len(slot.text), min(_LONGEST_VALUES.get(name, len(text)) for name in names))
        if len(text) > longest:
            hunks = [Hunk(0, len(slot.text), text := text[:longest])]
        steps.substitute(element, attribute, hunks)
        if attribute is None and passage.syntax == "prose":
            self._edit.rewritten.update(islice(element.iterancestors("{*}p"), 1))
        is_trimmed = element.tag in _SPACE_IS_TRIMMED or "spreadsheetml" in xml.tag_of(element)
        if attribute is None and is_trimmed and text != text.strip() and element.get(XML.space) is None:
            steps.set(element, {XML.space: "preserve"})
        with steps.supporting():
            _follow(steps, passage, slot)
        return slot._replace(text=text)

    def _change_packed(self, steps: Steps, slot: Slot) -> None:
        """A second form of a shape or equation goes. A citation's data, which is XML, is redacted."""
        try:
            data = base64.b64decode(slot.text) if not slot.text.startswith("<") else slot.text.encode()
        except (binascii.Error, ValueError):
            return
        if not self._holds(data):
            return
        self.counts["stored copy"] += 1
        with steps.supporting():
            if slot.attribute is not None:
                steps.set(slot.element, {slot.attribute: None})
                return
            text = self._changed(data.decode("utf-8", "surrogateescape"), "markup", "")
            data = text.encode("utf-8", "surrogateescape")
            if slot.element.tag == W.fldData and data.startswith(b"<"):
                steps.substitute(
                    slot.element, None, [Hunk(0, len(slot.text), base64.b64encode(data).decode())]
                )
            else:
                steps.set_text(slot.element, "")

    def _changed(self, text: str, syntax: Syntax, place: str, view: Callable[[str], str] = str) -> str:
        """A string with the words replaced. `view` masks what is not to be looked at."""
        for _ in range(_MOST_ROUNDS):
            if not (matches := self._finder.matches(view(text), syntax)):
                return text
            self.counts.update({place: len({match.ranges[0][0] for match in matches})} if place else {})
            hunks = []
            for match in matches:
                is_value = syntax == "markup" and text.rfind("<", 0, match.ranges[0][0]) > text.rfind(
                    ">", 0, match.ranges[0][0]
                )
                new = self._replacement(match, "address" if is_value else syntax)
                hunks += [Hunk(*own, "" if index else new) for index, own in enumerate(match.ranges)]
            text = spliced(text, _disjoint(hunks))
        raise _endless()

    def _change_markup(self, steps: Steps, part: str, root: Element) -> None:
        """What no passage covers: XML comments, and the names and mixed content of other programs' XML."""
        package = steps.package
        if not package.has(part) or relationships.source_of(part) is not None:
            return
        if is_office_name(xml.tag_of(root)):
            for note in root.iter(etree.Comment, etree.ProcessingInstruction):
                if (text := self._changed(note.text or "", "name", "XML comment")) != (note.text or ""):
                    with steps.deep_properties(xml.parent_of(note)):
                        note.text = text
            if package.is_body(part) and any(
                map(self._finder.needle.hits, passages.xml_comments(package, part))
            ):
                self._drop_comments_between_blocks(steps)
            _drop_table_of_equal_columns(steps, part, root)
            return
        old = etree.tostring(root.getroottree(), encoding="unicode")
        new = self._changed(old, "markup", "custom XML", _without_attributes)
        if not re.match(STANDARD_NAMESPACE, xml.tag_of(root).removeprefix("{")):
            new = self._changed(new, "path", "custom XML", _names_alone)
        if new != old:
            steps.write_part(NewPart(part, xml.DECLARATION + new.encode()))

    def _drop_comments_between_blocks(self, steps: Steps) -> None:
        """Such a comment is stored with the block after it, and a copy of that block comes without it."""
        body = steps.package.body
        for number in range(len(body.index)):
            if self._finder.needle.hits(bytes(body.index.lead(number)).decode(errors="replace")):
                self.counts["XML comment"] += 1
                if (block := body.block(number)).getparent() is not None:
                    steps.insert(xml.clone(block), before=block, copy_of=[block])
                    steps.remove(block)

    def _change_bytes(self, steps: Steps, part: str, path: str, depth: int) -> None:
        package = steps.package
        if inner := nested.package_in(package, part, depth, editable=True):
            with nested.editing(self._edit, steps, part, inner) as (own, _):
                self.run(own, f"{path}{part}/", depth + 1)
            return
        data, type_ = package.read(part), package.types.of(part) or ""
        place = "picture" if type_.startswith("image/") else "imported content"
        new = foreign_text.changed(data, type_, lambda text, syntax: self._changed(text, syntax, place))
        if new is None and self._holds(data):
            new = media_metadata.without_metadata(data)
            self.counts["picture metadata"] += new != data
            if self._holds(new) and not self._dropped(steps, part):
                self.blocked.append(path + part)
        if package.has(part):
            if new not in (None, data):
                steps.write_part(NewPart(part, new or b""))
            if not foreign_text.is_text(data, type_) or place == "picture":
                self.unread.append(path + part)

    def _dropped(self, steps: Steps, part: str) -> bool:
        """Printer settings, embedded fonts and what nothing leads to can go without any loss of content."""
        package = steps.package
        links = [
            (s, link)
            for s in (ROOT, *package.reachable())
            for link in package.relationships(s)
            if link.target == part
        ]
        if any(link.kind not in ("printerSettings", "font") for _, link in links):
            return False
        for source, link in links:
            removal.unlink(steps, source, link.id)
        steps.remove_part(part)
        is_font = any(link.kind == "font" for _, link in links)
        self.counts["embedded font" if is_font else "unused part"] += 1
        if is_font:
            self._edit.warn(
                "An embedded font held the words, and was removed. Readers who lack it see another."
            )
        return True

    def _holds(self, data: bytes) -> bool:
        readings = binary_text.readings(data, self._finder.literal)
        return any(hit.end > hit.start for text in readings for hit in self._finder.needle.hits(text))

    def _rename_parts(self, steps: Steps, path: str) -> None:
        """A picture or an embedded file may keep the name that it had on somebody's disk."""
        package = steps.package
        names = {}
        for part in package.parts:
            if (
                relationships.source_of(part) is None
                and (new := self._changed(part, "part", "part name")) != part
            ):
                if _PAGE_TYPE.search(type_ := package.types.of(part) or "application/octet-stream"):
                    message = f"The part name {path}{part} holds the words. Save the file again in Office, then redact."
                    raise DocpatchError("UNSUPPORTED_OPERATION", message)
                names[part] = steps.add_part(new, package.current(part), type_)
        for old, new in names.items():
            for link in package.relationships(old):
                steps.relate(new, link.type, link.target, external=link.external, id_=link.id)
            steps.remove_part(old)
        gone = {content_types.key(old): new for old, new in names.items()}
        for source in (own for part in package.parts if (own := relationships.source_of(part)) is not None):
            for link in package.relationships(source):
                if not link.external and not package.has(link.target):
                    new = gone.get(content_types.key(link.target)) or self._changed(
                        link.target, "part", "part name"
                    )
                    if new != link.target:
                        steps.unrelate(source, link.id)
                        steps.relate(source, link.type, new, id_=link.id)


def _disjoint(hunks: Sequence[Hunk]) -> list[Hunk]:
    """In order, with those that overlap made one."""
    merged: list[Hunk] = []
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, -hunk.end)):
        if merged and hunk.start < (last := merged[-1]).end:
            merged[-1] = Hunk(last.start, max(last.end, hunk.end), last.text or hunk.text)
        else:
            merged.append(hunk)
    return merged


def _follow(steps: Steps, passage: Passage, slot: Slot) -> None:
    """Clear what says the same in another form: an author's initials and account, and a date control's date."""
    element = slot.element
    if passage.place == "author" and local_name(slot.attribute or "") in ("author", "name"):
        stale = [
            name for name in element.attrib if local_name(str(name)) in ("initials", "userId", "contact")
        ]
        if stale:
            steps.set(element, dict.fromkeys(map(str, stale), "A"))
        steps.remove(*element.findall("{*}presenceInfo"), *element.findall("{*}extLst"))
    for control in element.iterancestors(W.sdt) if element.tag == W.t else ():
        if (date := control.find(f"{W.sdtPr}/{W.date}")) is not None:
            steps.set(date, {W.fullDate: None})
            if store := bindings.store_of(steps.package, control):
                bindings.clear(steps, store)
                steps.remove(*control.findall(f"{W.sdtPr}/{{*}}dataBinding"))


def _remove_number(steps: Steps, element: Element) -> None:
    """A figure cannot become a word, so its point, cell or property is left without a value."""
    parent = xml.parent_of(element)
    name = local_name(xml.tag_of(parent))
    if name in ("pt", "property"):
        steps.remove(parent)
    elif name in ("c", "lvl"):
        steps.remove(element)
    else:
        steps.set_text(element, "0")


def _drop_table_of_equal_columns(steps: Steps, part: str, root: Element) -> None:
    """Excel repairs a table whose columns have come to share a name. Its cells stay."""
    names = [column.get("name", "").casefold() for column in root.iterfind("{*}tableColumns/*")]
    if len(set(names)) < len(names) or "" in names:
        for source in list(steps.package.reachable()):
            for link in steps.package.relationships(source):
                if link.target == part:
                    removal.unlink(steps, source, link.id)


def _without_attributes(markup: str) -> str:
    return _TAG.sub(lambda tag: "<br" + " " * (len(tag[0]) - 4) + ">" if len(tag[0]) > 3 else tag[0], markup)


def _names_alone(markup: str) -> str:
    names = (name for tag in _TAG.finditer(markup) for name in _NAME_IN_TAG.finditer(markup, *tag.span()))
    return only(markup, (name.span() for name in names if name[0][0] not in "\"'"))


def _endless() -> DocpatchError:
    return DocpatchError(
        "INVALID_REQUEST", 'What "replace" leaves still matches "find". Choose another replacement.'
    )
