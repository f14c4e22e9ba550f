"""The order of slides, and the sections and file properties that follow it."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import P14, P, R, qualified
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.model import slides_model

SLIDE_PARTS = "ppt/slides/slide{}.xml"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"

_FIRST_ID, _LAST_ID = 256, 2**31 - 1


class Placed(Operation, kw_only=True):
    """The fields of an operation that puts something beside another of its kind."""

    address_fields = ("after", "before")

    after: str | None = None
    before: str | None = None

    def neighbour(self, edit: Edit, kind: str = "slide") -> Node | None:
        return neighbour_of(edit, self.after, self.before, kind)

    def neighbour_for_new(self, edit: Edit) -> Node | None:
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", f'{self.op()} takes no "target". Give "after" or "before".'
            )
        return self.neighbour(edit)


def neighbour_of(edit: Edit, after: str | None, before: str | None, kind: str) -> Node | None:
    if after is not None and before is not None:
        raise DocpatchError("INVALID_REQUEST", 'Give "after" or "before", not both.')
    address = before if after is None else after
    return None if address is None else edit.node(address, kind, "range").each[0 if after is None else -1]


class SlideList:
    """One for a patch, through `Edit.kept`, so that a deleted slide's id is not given to a new one."""

    def __init__(self, edit: Edit) -> None:
        self._edit, self._model = edit, slides_model(edit)
        ids = (entry.get("id", "") for entry in self._model.presentation.iter(P.sldId))
        self._ids = {int(id_) for id_ in ids if id_.isdecimal()}
        self._added_after: dict[Element, Element] = {}
        self._latest_after: dict[Element, Element] = {}

    def add(self, part: str, neighbour: Node | None, *, before: bool) -> Node:
        """List a new slide, last if it has no neighbour. Several after one neighbour keep their order."""
        edit, model = self._edit, self._model
        first = model.parts("slide")[:1]
        entry = xml.make(
            P.sldId, {"id": self._new_id(), R.id: edit.steps.relate(edit.package.main, "slide", part)}
        )
        beside = None if neighbour is None else model.entry(neighbour)
        if beside is not None and not before:
            self._added_after[entry] = beside
            # Starting from the latest saves passing all the others that went after this neighbour.
            chain = {beside, latest := self._latest_after.get(beside, beside)}
            self._latest_after[beside], beside = entry, latest
            for following in beside.itersiblings(P.sldId):
                if self._added_after.get(following) not in chain:
                    break
                chain.add(beside := following)
        self._place(entry, beside, before=before)
        self._settle(first)
        return model.page(part)

    def move(self, slide: Node, neighbour: Node, *, before: bool) -> None:
        first, entry = self._model.parts("slide")[:1], self._model.entry(slide)
        self._edit.allow.move(entry)
        self._take_out(entry)
        self._added_after.pop(entry, None)
        self._place(entry, self._model.entry(neighbour), before=before)
        self._settle(first)

    def remove(self, slide: Node) -> None:
        first, entry = self._model.parts("slide")[:1], self._model.entry(slide)
        self._edit.allow.remove(entry)
        self._take_out(entry)
        self._settle(first)

    def _new_id(self) -> str:
        id_ = max(_FIRST_ID - 1, *self._ids, 0) + 1
        if id_ > _LAST_ID:  # Some producers count down from the top.
            id_ = next(free for free in range(_FIRST_ID, _LAST_ID) if free not in self._ids)
        self._ids.add(id_)
        return str(id_)

    def _place(self, entry: Element, beside: Element | None, *, before: bool) -> None:
        allow, presentation = self._edit.allow, self._model.presentation
        if presentation.find(P.sldIdLst) is None:
            allow.properties(presentation, "p:sldIdLst")
        entries = order.ensure(presentation, P.sldIdLst)
        if beside is None:
            beside = next(entries.iterchildren(P.sldId, reversed=True), None)
        if beside is not None and before:
            allow.insert_before(beside)
        else:
            allow.insert(entries, beside)
        _put(entry, entries, beside, before=before)
        if (sections := self._claimed_sections()) is not None:
            member = None if beside is None else _member(sections, beside)
            last = sections.findall(P14.section)[-1]
            if last.find(P14.sldIdLst) is None:
                last.insert(0, xml.make(P14.sldIdLst))
            _put(xml.make(P14.sldId, {"id": entry.get("id", "")}), last[0], member, before=before)

    def _take_out(self, entry: Element) -> None:
        xml.remove(entry)
        self._latest_after.clear()
        sections = self._claimed_sections()
        if sections is not None and (member := _member(sections, entry)) is not None:
            xml.remove(member)

    def _claimed_sections(self) -> Element | None:
        sections = section_list(self._model.presentation)
        if sections is None or sections.find(P14.section) is None:
            return None
        with self._edit.steps.supporting():
            self._edit.allow.subtree(sections)
        return sections

    def _settle(self, first: list[str]) -> None:
        edit, package = self._edit, self._edit.package
        self._model.refresh()
        slides = self._model.parts("slide")
        if slides[:1] != first:
            # It shows the slide that was first, which may be deleted now or by a later patch.
            for link in package.relationships(ROOT):
                if link.kind == "thumbnail":
                    edit.steps.unrelate(ROOT, link.id)
        for part in package.related(ROOT, "extended-properties"):
            count = package.xml(part).find(qualified("ep:Slides"))
            if count is not None and count.text != str(len(slides)):
                with edit.steps.supporting():
                    edit.allow.properties(count, "text()")
                count.text = str(len(slides))


def section_list(presentation: Element) -> Element | None:
    return presentation.find(f"{P.extLst}/{P.ext}/{P14.sectionLst}")


def _member(sections: Element, entry: Element) -> Element | None:
    id_ = entry.get("id")
    return next((member for member in sections.iter(P14.sldId) if member.get("id") == id_), None)


def _put(element: Element, otherwise_into: Element, beside: Element | None, *, before: bool) -> None:
    if beside is None:
        otherwise_into.append(element)
    elif before:
        beside.addprevious(element)
    else:
        beside.addnext(element)
