"""Holds a running patch to a grant: each operation's request, and then every step that it took.

The verifier proves that the written file differs only by those steps.
"""

from collections.abc import Collection

from docpatch.errors import DocpatchError
from docpatch.grants import locators
from docpatch.grants.area import lineage_of, spanned
from docpatch.grants.judge import StepCheck
from docpatch.grants.locators import GrantedNode, Locator, ResolvedEntry
from docpatch.grants.request import OutsideGrantError, RequestCheck, Scope
from docpatch.package.namespaces import A, W
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.step_log import Step
from docpatch.word.paragraphs import reader

_MOST_LISTED = 20


class Watch:
    def __init__(
        self, edit: Edit, name: str, operations: Collection[str] | None, held: list[ResolvedEntry]
    ) -> None:
        self._edit, self._name, self._operations = edit, name, operations
        self._scope = Scope(edit, held)
        if "write" not in self._scope.unlimited:
            earlier, scope = edit.reaches, self._scope
            edit.reaches = lambda own: (
                earlier(own) and (scope.write.holds(lineage_of(own)) or scope.is_new(lineage_of(own)))
            )
        self._spanned = [spanned(each.members) for each in held]
        self._base = edit.package.as_opened()
        self._granted = {
            role: entries[:_MOST_LISTED]
            for role in ("write", "source", "destination")
            if (
                entries := [
                    e for each in held if each.role == role for e in locators.listed(edit.model, each)
                ]
            )
        }

    def before(self, operation: Operation) -> None:
        if self._operations is not None and operation.op() not in self._operations:
            message = f"{self._name} does not allow {operation.op()}."
            raise DocpatchError("NOT_GRANTED", message, valid=list(self._operations))
        steps = self._edit.steps
        self._parts, self._links = set(steps.parts), set(steps.relationships)
        try:
            self._request = RequestCheck(self._edit, self._scope, operation)
        except OutsideGrantError as outside:
            raise self._refusal(operation, outside) from None

    def after(self, operation: Operation, result: Node | None) -> None:
        if "write" not in self._scope.unlimited:
            try:
                self._judge()
            except OutsideGrantError as outside:
                raise self._refusal(operation, outside) from None
        self._follow(result)

    def ties(self) -> list[Locator]:
        """Where the granted nodes stand once the patch has run."""
        for held, holders in zip(self._scope.held, self._spanned, strict=True):
            for holder in holders:
                _take_in(held, holder)
            held.members = [member for member in held.members if self._is_there(member.node)]
        return [locators.tie(self._edit.model, held) for held in self._scope.held]

    def _judge(self) -> None:
        edit, request = self._edit, self._request
        parts, links = edit.steps.parts - self._parts, edit.steps.relationships - self._links
        judge = StepCheck(edit, self._scope, request, {part for part in parts if not self._base.has(part)})
        for step in edit.steps.of_operation:
            judge.require(step)
            for stretch in self._scope.write.stretches.get(step.element, ()) if step.kind == "splice" else ():
                stretch.follow(step.hunks)
        for change in edit.changes:
            judge.require_reported(change)
        if request.chart is not None and not request.chart.kept_the_rest(request.op):
            raise OutsideGrantError("another part of the chart")
        for part in parts:
            if self._base.has(part) and part not in judge.own_parts:
                raise OutsideGrantError(part)
        for source, id_ in links:
            self._require_link(judge, source, id_)
        is_own_link = any(source in judge.own_parts for source, _ in links)
        if (edit.steps.of_operation or parts or links) and not (judge.is_anchored or is_own_link):
            raise OutsideGrantError("the document as a whole")

    def _require_link(self, judge: StepCheck, source: str, id_: str) -> None:
        """Check a relationship. A new one does nothing until markup uses it, but an old one may be shared."""
        package = self._edit.package
        old = self._base.relationship(source, id_) if source == ROOT or self._base.has(source) else None
        new = package.relationship(source, id_)
        if old == new or source in judge.own_parts or (old is None and source != ROOT):
            return
        if new is None and old is not None:
            is_released = (source, id_) in self._edit.steps.released
            if is_released or old.kind == "thumbnail" or old.target in judge.own_parts:
                return
            if "comment" in self._request.op and "comment" in old.kind.lower():
                return
        raise OutsideGrantError(f"a relationship of {source or 'the package'}")

    def _follow(self, result: Node | None) -> None:
        """Keep each entry on what it named: the halves of a split paragraph, a moved paragraph's copy."""
        request, target = self._request, self._request.target
        for held in self._scope.held:
            if request.moved is not None and target is not None and result is not None:
                copies = dict(zip(target.each, result.each, strict=False))
                for member in held.members:
                    if len(target.each) == len(result.each) and member.node in copies:
                        member.node = copies[member.node]
            elif held is request.joins or (held.role == "write" and not request.is_adding):
                for step in self._edit.steps.of_operation:
                    self._adopt(held, step)

    def _adopt(self, held: ResolvedEntry, step: Step) -> None:
        if step.kind != "insert" or step.supporting or step.beside is None:
            return
        known = {member.node.element: index for index, member in enumerate(held.members)}
        if (index := known.get(step.beside)) is None or held.members[index].range is not None:
            return
        node = held.members[index].node
        for offset, new in ((1, step.beside.getnext()), (0, step.beside.getprevious())):
            is_new = new is not None and new not in known and self._scope.is_new(lineage_of(new))
            if new is not None and is_new and new.tag in (W.p, A.p) and node.kind == "paragraph":
                held.members.insert(index + offset, GrantedNode(node._replace(element=new)))
                return

    def _is_there(self, node: Node) -> bool:
        series = getattr(node.detail, "series", None)
        return self._edit.is_there(node) and (series is None or series.getparent() is not None)

    def _refusal(self, operation: Operation, outside: OutsideGrantError) -> DocpatchError:
        right = {"write": "change", "source": "copy or move", "destination": "put anything at"}[outside.role]
        message = (
            f"{self._name} does not let {operation.op()} {right} {outside.what}. Keep to it, or ask for more."
        )
        return DocpatchError("NOT_GRANTED", message, granted=self._granted)


def _take_in(held: ResolvedEntry, holder: Element) -> None:
    """Add the paragraphs that a table or control inside a granted range now has to the entry's members."""
    now = reader.paragraphs_in(holder)
    known = set(now)
    indexes = [index for index, member in enumerate(held.members) if member.node.element in known]
    if indexes:
        node = held.members[indexes[0]].node
        held.members[indexes[0] : indexes[-1] + 1] = [
            GrantedNode(node._replace(element=each)) for each in now
        ]
