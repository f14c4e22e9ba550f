"""The order of slides, and the sections and file properties that follow it."""

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P14, P, R, qualified
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.model import slides_model
from docpatch.slides.objects import shapes

SLIDE_PARTS = "ppt/slides/slide{}.xml"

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
    """Adds, moves and removes the entries of the presentation's list of slides."""

    def __init__(self, edit: Edit) -> None:
        self._edit, self._model = edit, slides_model(edit)
        state = self._model.state
        self._ids, self._added_after, self._latest_after = (
            state.slide_ids,
            state.added_after,
            state.latest_after,
        )
        if not self._ids:
            ids = (entry.get("id", "") for entry in self._model.presentation.iter(P.sldId))
            self._ids.update(int(id_) for id_ in ids if id_.isdecimal())

    def add(self, part: str, neighbour: Node | None, *, before: bool, id_: str = "") -> Node:
        """List a new slide, last if it has no neighbour. Several after one neighbour keep their order."""
        edit, model = self._edit, self._model
        first = model.parts("slide")[:1]
        entry = xml.make(
            P.sldId, {"id": self._new_id(id_), R.id: edit.steps.relate(edit.package.main, "slide", part)}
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
        entries = edit.steps.ensure(model.presentation, P.sldIdLst)
        if beside is None:
            beside = next(entries.iterchildren(P.sldId, reversed=True), None)
        self._insert(entry, entries, beside, before=before)
        self._join_section(entry, beside, before=before)
        self._settle(first)
        return model.page(part)

    def move(self, slide: Node, neighbour: Node, *, before: bool) -> None:
        model, steps = self._model, self._edit.steps
        first, entry, beside = model.parts("slide")[:1], model.entry(slide), model.entry(neighbour)
        steps.move(entry, before=beside) if before else steps.move(entry, after=beside)
        self._added_after.pop(entry, None)
        self._latest_after.clear()
        self._leave_section(entry)
        self._join_section(entry, beside, before=before)
        self._settle(first)

    def remove(self, slide: Node) -> None:
        first, entry = self._model.parts("slide")[:1], self._model.entry(slide)
        self._edit.steps.remove(entry)
        self._latest_after.clear()
        self._leave_section(entry)
        self._settle(first)

    def _new_id(self, wanted: str) -> str:
        is_free = wanted.isdecimal() and int(wanted) not in self._ids and int(wanted) <= _LAST_ID
        id_ = int(wanted) if is_free else shapes.free_id(self._ids, _FIRST_ID, _LAST_ID)
        self._ids.add(id_)
        return str(id_)

    def _insert(self, new: Element, otherwise_into: Element, beside: Element | None, *, before: bool) -> None:
        previous, following = (None, beside) if before else (beside, None)
        self._edit.steps.insert(new, after=previous, before=following, into=otherwise_into)

    def _join_section(self, entry: Element, beside: Element | None, *, before: bool) -> None:
        """A slide belongs to its neighbour's section, or else to the last."""
        sections, steps = section_list(self._model.presentation), self._edit.steps
        if (
            sections is None
            or (last := next(sections.iterchildren(P14.section, reversed=True), None)) is None
        ):
            return
        member = None if beside is None else _member(sections, beside)
        with steps.supporting():
            if (members := last.find(P14.sldIdLst)) is None:
                members = steps.insert(xml.make(P14.sldIdLst), before=last.find("*"), into=last)
            self._insert(xml.make(P14.sldId, {"id": entry.get("id", "")}), members, member, before=before)

    def _leave_section(self, entry: Element) -> None:
        sections = section_list(self._model.presentation)
        if sections is not None and (member := _member(sections, entry)) is not None:
            with self._edit.steps.supporting():
                self._edit.steps.remove(member)

    def _settle(self, first: list[str]) -> None:
        edit, package = self._edit, self._edit.package
        slides = self._model.parts("slide")
        if slides[:1] != first:
            # It shows the slide that was first, which may be deleted now or by a later patch.
            edit.steps.unrelate_all(ROOT, "thumbnail")
        for part in package.related(ROOT, "extended-properties"):
            count = package.xml(part).find(qualified("ep:Slides"))
            if count is not None and count.text != str(len(slides)):
                with edit.steps.supporting():
                    edit.steps.set_text(count, str(len(slides)))


def section_list(presentation: Element) -> Element | None:
    return presentation.find(f"{P.extLst}/{P.ext}/{P14.sectionLst}")


def _member(sections: Element, entry: Element) -> Element | None:
    id_ = entry.get("id")
    return next((member for member in sections.iter(P14.sldId) if member.get("id") == id_), None)
