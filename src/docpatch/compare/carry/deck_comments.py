"""Carries a deck's comments one by one, so that those which the target has gained stay beside them."""

import uuid
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from docpatch.compare.carry.carrier import Carrier
from docpatch.compare.difference import Difference
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.comments import comment_threads, comment_writer
from docpatch.slides.comments.comment_threads import AC, IDS, P15, P188
from docpatch.slides.model import SlidesModel
from docpatch.slides.pages.related_parts import Copier


class Comments:
    def __init__(self, carrier: Carrier, copier: Copier, shape_ids: Mapping[tuple[str, str], str]) -> None:
        """`shape_ids` has the target's id for each shape that has another one there, by slide and id."""
        source, target = carrier.ours.new, carrier.edit.model
        assert isinstance(source, SlidesModel) and isinstance(target, SlidesModel)
        self._carrier, self._copier, self._steps = carrier, copier, carrier.steps
        self._source, self._target, self._shape_ids = source, target, shape_ids

    def carry(self, differences: Sequence[Difference]) -> None:
        """Call it once the slides are in place."""
        found = [each for each in differences if each.aspect == "comments"]
        olds = {each.old: self._carrier.target(each.old.element) for each in found if each.old}
        added = [each.node for each in differences if (each.change, each.kind) == ("added", "slide")]
        for slide in added:
            self._clear(self._copier.copies[slide.part])
        for node in (node for slide in added for node in comment_threads.nodes(self._source, slide)):
            self._add(node)
        for each in found:
            if each.old and each.new:
                self._change(olds[each.old], each.new, is_text=each.is_text)
            elif each.new:
                self._add(each.new)
        for old in [each.node for each in found if each.new is None][::-1]:  # Replies go first.
            part = self._target.package.part_of(olds[old]) or ""
            slide_part = self._carrier.onto.parts[str(old.detail)]
            comment_writer.delete(self._carrier.edit, Node("comment", part, olds[old], detail=slide_part))

    @cached_property
    def _ids(self) -> dict[str, None]:
        """Those of the target's modern comments."""
        package = self._target.package
        parts = (part for slide in self._target.parts("slide") for part in package.related(slide, "comments"))
        return {
            own.get("id", ""): None for part in parts for own in package.xml(part).iter(P188.cm, P188.reply)
        }

    def _clear(self, slide: str) -> None:
        """Take from a copied slide what led to its original's comments."""
        self._steps.remove(*map(xml.parent_of, self._target.package.xml(slide).iter(P188.commentRel)))
        self._steps.unrelate_all(slide, "comments")

    def _change(self, own: Element, new: Node, *, is_text: bool) -> None:
        def is_held(child: Element) -> bool:
            return child.tag == P188.replyLst or (child.tag in comment_threads.INSIDE) != is_text

        wanted = xml.clone(new.element)
        self._anchor(wanted, new)
        self._carrier.take_children(own, wanted, new.part, is_held, deep=False)
        if not is_text:
            self._steps.set(
                own, {name: wanted.get(name) for name in (*own.keys(), *wanted.keys()) if name not in IDS}
            )

    def _add(self, new: Node) -> None:
        edit, package, copy = self._carrier.edit, self._target.package, xml.clone(new.element)
        for replies in copy.findall(P188.replyLst):
            xml.remove(replies)
        first = self._anchor(copy, new)
        is_modern = comment_threads.is_modern(copy)
        slide = self._target.page(self._copier.copies[str(new.detail)])
        root = package.xml(comment_writer.list_part(edit, self._target, slide, modern=is_modern))
        author = self._author(new)
        if author is not None:
            copy.set("authorId", author.get("id", ""))
        if is_modern:
            id_ = copy.get("id", "")
            copy.set("id", id_ := _another_id(id_, self._ids) if id_ in self._ids else id_)
            self._ids[id_] = None
        elif author is not None:
            copy.set("idx", comment_writer.next_index(edit, author))
        holder = comment_writer.reply_list(edit, first) if is_modern and first is not None else root
        [self._carrier.placed[new.element]] = self._carrier.copies([copy], new.part, {"into": holder})

    def _anchor(self, copy: Element, new: Node) -> Element | None:
        """Make a copy name its slide, shape and thread as the target does. Returns the comment that it answers."""
        slide, first = str(new.detail), comment_threads.thread(new.element)[0]
        for moniker in copy.iter("{*}sldMk"):
            moniker.set("sldId", self._target.identity(self._copier.copies[slide]))
        for moniker in copy.iter(AC("*")):
            if id_ := self._shape_ids.get((slide, moniker.get("id", ""))):
                moniker.set("id", id_)
        if first is new.element or (own := self._carrier.counterpart(first)) is None:
            return None
        for link in copy.iter(P15.parentCm):
            xml.set_attributes(link, {name: own.get(name) for name in link.attrib})
        return own

    def _author(self, comment: Node) -> Element | None:
        """The target's entry of that name. The other side of a merge may have given its id to somebody else."""
        source, package = self._source.package, self._target.package
        if (entry := comment_threads.author_entry(self._source, comment)) is None:
            return None
        part = source.part_of(entry) or ""
        type_ = next(link.type for link in source.relationships(source.main) if link.target == part)
        if (own := package.first_related(package.main, type_)) is None:
            own = self._steps.add_part(
                part, xml.make(xml.tag_of(xml.parent_of(entry))), source.types.of(part) or ""
            )
            self._steps.relate(package.main, type_, own)
        known = {each.get("id", ""): each for each in xml.children(package.xml(own))}
        for each in (known.get(id_ := entry.get("id", "")), *known.values()):
            if each is not None and each.get("name") == entry.get("name"):
                return each
        copy = xml.clone(entry)
        copy.set("id", _another_id(id_, known) if id_ in known else id_)
        if copy.tag == P.cmAuthor:
            copy.set("lastIdx", "0")
        return self._carrier.copies([copy], part, {"into": package.xml(own)})[0]


def _another_id(id_: str, taken: Collection[str]) -> str:
    """A number or a GUID, whichever `id_` is."""
    if id_.isdecimal():
        return str(max(int(each) for each in taken if each.isdecimal()) + 1)
    return f"{{{str(uuid.uuid5(uuid.NAMESPACE_OID, ' '.join(taken))).upper()}}}"
