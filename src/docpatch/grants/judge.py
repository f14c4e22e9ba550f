"""Checks each step of one operation against what is granted."""

import re

from docpatch.errors import DocpatchError
from docpatch.grants.area import lineage_of
from docpatch.grants.request import OutsideGrantError, RequestCheck, Scope
from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P, W, local_name
from docpatch.protocol.edit import Change, Edit
from docpatch.protocol.model import Node
from docpatch.protocol.step_log import Step
from docpatch.protocol.steps import parse_path
from docpatch.slides.objects import shapes

_ADDITIONS = ("insert", "append", "inline")
_MARKERS = (W.commentRangeStart, W.commentRangeEnd, W.commentReference, W.bookmarkStart, W.bookmarkEnd)
# By the name of a part's root: lists that gain an entry, and records that are kept about comments.
_LISTS = {"comments", "cmLst", "footnotes", "endnotes"}
_RECORDS = {"commentsEx", "commentsIds", "commentsExtensible", "people", "authorLst", "cmAuthorLst"}
_KEYS = {"paraId", "Ignorable", "extLst"}
_BORDERS = {"tcBorders", "tcPrChange", "lnL", "lnR", "lnT", "lnB"}
_KINDS = {W.p: "paragraph", A.p: "paragraph", W.tbl: "table", W.tr: "row", W.tc: "cell"} | dict.fromkeys(
    (P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp), "shape"
)


class StepCheck:
    def __init__(self, edit: Edit, scope: Scope, request: RequestCheck, new_parts: set[str]) -> None:
        self._edit, self._scope, self._request, self._new_parts = edit, scope, request, new_parts
        self.own_parts = scope.write.parts | (request.chart.parts() if request.chart else set())
        self.is_anchored = "comment" in request.op and (request.has_target or request.place is not None)
        """Whether the operation changed anything granted. If not, its upkeep is for nothing that was."""
        self._reorders = any(step.kind == "move" for step in edit.steps.of_operation)
        self._pages = {step.lineage[-1] for step in edit.steps.of_operation if not step.supporting}

    def require(self, step: Step) -> None:
        if self._scope.is_new(step.lineage):
            self.is_anchored |= self._part(step) not in self._new_parts
        elif self._is_granted(step):
            self.is_anchored = True
            if step.kind == "move" and self._scope.write.holds(step.lineage):
                self._scope.write.roots.add(step.element)  # It may be leaving a granted group.
        elif not (self._is_upkeep(step) if step.supporting else self._is_incidental(step)):
            is_placing = step.kind == "insert" and self._request.is_adding
            raise OutsideGrantError(self._where(step), "destination" if is_placing else "write")

    def require_reported(self, change: Change) -> None:
        """Check a change that the receipt reports, such as to another control that is bound to the same value."""
        node = change.node
        if node.kind == "control" and change.before is not None and not self._scope.write.meets(node):
            raise OutsideGrantError(self._edit.model.path(node))

    def _is_granted(self, step: Step) -> bool:
        write, request = self._scope.write, self._request
        if write.holds(step.lineage) or (request.moved is not None and request.moved.holds(step.lineage)):
            return True
        if step.kind in ("splice", "format") and step.element in write.stretches:
            return all(write.covers(step.element, hunk) for hunk in step.hunks)
        if step.kind == "inline" and step.element in request.marked:
            return True
        if request.chart is not None:
            is_reference = step.kind == "properties" and local_name(xml.tag_of(step.element)) == "chart"
            return is_reference or self._part(step) in self.own_parts
        return self._is_placed(step) or self._is_attached(step)

    def _is_placed(self, step: Step) -> bool:
        request, scope = self._request, self._scope
        if not request.is_adding:  # As when a granted paragraph is split.
            beside = step.beside
            if step.kind == "insert" and self._reorders and step.element in scope.write.around:
                return True
            return beside is not None and (beside in scope.write.roots or scope.is_new(lineage_of(beside)))
        if request.place is None:
            return step.kind == "insert" and step.beside in scope.destination.roots
        if step.kind == "insert" and (step.element in request.place.around or step.element.tag == P.sldIdLst):
            return True
        is_filling = step.kind == "remove" and _is_empty_placeholder(step.element)
        return (is_filling or step.kind in _ADDITIONS) and request.place.holds(step.lineage)

    def _is_attached(self, step: Step) -> bool:
        """Whether the step changes a note, comment or animation of something granted. Those are stored apart."""
        request, root = self._request, step.lineage[-1]
        target = request.target
        if target is None:
            return False
        if request.op == "set_notes":
            notes = Node("notes", target.part, target.element, detail=target.part)
            return step.element is target.element and self._scope.write.has(notes)
        if not request.has_target and request.place is None:
            return False
        if "animation" in request.op or "media" in request.op:
            is_timing = step.paths == ("p:timing",) or any(
                element.tag == P.timing for element in step.lineage
            )
            return root is request.page and is_timing
        name = local_name(xml.tag_of(root))
        if request.op == "reply_to_comment" and name == "cmLst":
            return step.kind in ("insert", "append", "properties")
        is_listing = name in _LISTS and step.element is root and step.kind in ("insert", "append")
        return "comment" in request.op and (is_listing or name in _RECORDS)

    def _is_incidental(self, step: Step) -> bool:
        """Whether a step outside the granted nodes is a necessary side effect of a granted change."""
        request, element, root = self._request, step.element, step.lineage[-1]
        name = local_name(xml.tag_of(root))
        if step.kind == "remove" and (element.tag in _MARKERS or element.tag == W.r):
            return not any(leaf.text for leaf in element.iter(W.t, W.delText)) and self._holds_target(step)
        is_tracking = step.kind == "rewrite" and request.op in ("delete_image", "delete_chart")
        if (
            (step.kind == "inline" or is_tracking)
            and request.has_target
            and element in self._scope.write.around
        ):
            return True
        if step.kind == "properties" and not step.paths:
            return True
        if "_table_" in request.op and element.tag == P.graphicFrame and self._names_only(step, {"xfrm"}):
            return True  # A table's frame is as large as its rows and columns.
        if request.op == "format_cells" and self._names_only(step, _BORDERS):  # Two cells share an edge.
            return True
        if "comment" in request.op:
            is_marking = step.kind == "inline" or (step.kind == "insert" and root.tag == W.document)
            if is_marking and request.target is not None and request.target.kind == "comment":
                return True
            is_keying = self._names_only(step, _KEYS) or (step.kind, element.tag) == ("append", P.extLst)
            if is_keying or name in _RECORDS:
                return True
        return name in _LISTS and element is root and step.kind in ("insert", "append", "properties")

    def _names_only(self, step: Step, names: set[str]) -> bool:
        named = [{re.split("[}:@]", name)[-1] for name in parse_path(path)} for path in step.paths]
        return bool(named) and all(own & names for own in named)

    def _holds_target(self, step: Step) -> bool:
        """A run may go if it held nothing but markers, or the granted object."""
        inside = [child for child in xml.children(step.element) if child.tag != W.rPr]
        return all(child.tag in _MARKERS or child in self._scope.write.roots for child in inside)

    def _is_upkeep(self, step: Step) -> bool:
        """Whether a supporting step is harmless: it changes no visible text, and no other page."""
        root = step.lineage[-1]
        if step.kind in ("splice", "format"):
            is_second_copy = any(element.tag == MC.Fallback for element in step.lineage)
            return is_second_copy or root.tag in (W.footnotes, W.endnotes) or _is_diagram_drawing(step)
        if root.tag in (P.sld, P.sldLayout) and root not in self._pages:
            if self._request.op == "duplicate_slide":  # It first tidies what earlier operations animated.
                return any(element.tag == P.timing for element in step.lineage)
            return any(page.tag in (P.sldLayout, P.sldMaster) for page in self._pages)
        return True

    def _part(self, step: Step) -> str | None:
        return self._edit.package.part_of(step.lineage[-1])

    def _where(self, step: Step) -> str:
        part = self._part(step) or "a part"
        lineage = step.lineage if step.beside is None else (step.beside, *step.lineage)
        for element in lineage:
            if (kind := _KINDS.get(xml.tag_of(element))) or element.tag == P.sld:
                try:
                    path = self._edit.model.path(Node(kind or "slide", part, element))
                except (DocpatchError, LookupError, ValueError, StopIteration):  # It was removed.
                    continue
                is_partly = element in self._scope.write.stretches
                return f"{path} beyond the granted text" if is_partly else path
        return part


def _is_empty_placeholder(shape: xml.Element) -> bool:
    is_placeholder = shape.tag == P.sp and shapes.placeholder(shape) is not None
    return is_placeholder and not any(leaf.text for leaf in shape.iter(A.t))


def _is_diagram_drawing(step: Step) -> bool:
    return local_name(xml.tag_of(step.lineage[-1])) == "drawing"
