"""Checks an operation's targets against a grant before it runs, and says how far its steps may reach."""

from docpatch.errors import DocpatchError
from docpatch.grants.area import GrantedArea, lineage_of
from docpatch.grants.chart_parts import ChartScope
from docpatch.grants.grant import EVERYTHING, Role
from docpatch.grants.locators import GrantedNode, ResolvedEntry
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.model import SlidesModel
from docpatch.text import text_matches
from docpatch.text.model import format_model

_TAKING = ("duplicate_", "move_")
_ADDING = ("add_", "insert_", "append_table_", "import_", "reply_", *_TAKING)


class OutsideGrantError(Exception):
    """Raised when an operation reaches something that a role of the grant does not cover."""

    def __init__(self, what: str, role: Role = "write") -> None:
        self.what, self.role = what, role


class Scope:
    """What each role of a grant covers while one patch runs."""

    def __init__(self, edit: Edit, held: list[ResolvedEntry]) -> None:
        self.held = held
        self.unlimited = {each.role for each in held if each.given == EVERYTHING}
        self.write, self.source, self.destination = (
            GrantedArea(format_model(edit), [each.members for each in held if each.role == role])
            for role in ("write", "source", "destination")
        )
        self._places = edit.package.places

    def is_new(self, lineage: tuple[Element, ...]) -> bool:
        """Whether the patch itself made an element. New runs do not count, as they may hold old text."""
        for element in lineage:
            if element in self._places:
                return False
            if str(element.tag).rpartition("}")[2] in _WHOLES or element is lineage[-1]:
                return True
        return False

    def may_write(self, node: Node) -> bool:
        return "write" in self.unlimited or all(
            self.write.has(each) or self.is_new(lineage_of(each.element)) for each in node.each
        )


_WHOLES = {
    "p", "tbl", "tr", "tc", "drawing", "comment", "cm", "reply", "commentEx", "footnote", "endnote",
    "sp", "pic", "grpSp", "cxnSp", "graphicFrame", "sldId",
}  # fmt: skip


class RequestCheck:
    def __init__(self, edit: Edit, scope: Scope, operation: Operation) -> None:
        self._edit, self._scope, self._operation = edit, scope, operation
        self.op, self.target = operation.op(), edit.optional_target
        self.is_adding = self.op.startswith(_ADDING)
        self.has_target = self.target is not None and scope.may_write(self.target)
        """Whether the target may be written whole."""
        self.page = None if self.target is None else lineage_of(self.target.element)[-1]
        self.place: GrantedArea | None = None
        """What something new may be put in or beside."""
        self.joins: ResolvedEntry | None = None
        """The entry that new paragraphs and slides become part of."""
        self.moved: GrantedArea | None = None
        self.marked: set[Element] = set()
        """Paragraphs in whose granted text the operation may put markers."""
        self.chart: ChartScope | None = None
        self._judge()

    def _judge(self) -> None:
        scope, target = self._scope, self.target
        if self._operation.is_of_whole_file and "write" not in scope.unlimited:
            raise OutsideGrantError("the document as a whole")
        self._judge_text()
        if self.is_adding:
            self._judge_place()
        if self.op.startswith(_TAKING) and target is not None:
            self._require_source(target)
            if self.op.startswith("move_"):
                self.moved = self._area(target)
        elif target is not None and not self.has_target and self.place is None:
            self._judge_partial(target)
        if target is not None and any(node.element is target.element for node in scope.write.chart_parts):
            self._judge_chart(target)
        if "source" in self._operation.address_fields and (source := self._field("source")):
            self._require_source(source)
        if self.op == "import_content" and getattr(self._operation, "file", None) is None:
            self._require_source(
                format_model(self._edit).resolve(getattr(self._operation, "source", "") or "")
            )
        if self.op == "resolve_comment" and target is not None and target.kind == "comment":
            first = target._replace(element=self._first_of_thread(target))
            if not scope.may_write(first):
                raise OutsideGrantError(f"the thread of {self._path(target)}")

    def _judge_text(self) -> None:
        write, target = self._scope.write, self.target
        find, range_ = getattr(self._operation, "find", None), getattr(self._operation, "range", None)
        if self.has_target and target is not None and target.kind in ("control", "bookmark", "run"):
            self.marked = {span.paragraph.element for span in format_model(self._edit).spans(target)}
        is_replacing = self.op.startswith("replace_text")  # Its footprint says exactly where.
        if self.has_target or not write.stretches or (range_ is None and (find is None or is_replacing)):
            return
        count = getattr(self._operation, "expect_count", 1)
        spans = [span for match in text_matches.selected(self._edit, find, range_, count) for span in match]
        for span in spans:
            if not write.covers_span(span):
                raise OutsideGrantError(
                    f"that text of {self._path(format_model(self._edit).holder(span.paragraph))}"
                )
        self.marked = {span.paragraph.element for span in spans}

    def _judge_partial(self, target: Node) -> None:
        write = self._scope.write
        if not write.meets(target) or target.kind == "comment":
            raise OutsideGrantError(
                self._path(target), "destination" if self.op.startswith("insert_") else "write"
            )

    def _judge_chart(self, target: Node) -> None:
        write = self._scope.write
        if not write.holds(lineage_of(target.element)) and self.place is None:
            self.chart = ChartScope(self._edit.package, write.chart_parts, target)
            if not self.chart.admits(self.op):
                raise OutsideGrantError(self._path(target))

    def _judge_place(self) -> None:
        scope, model = self._scope, self._edit.model
        after, before = self._field("after") or self._field("to"), self._field("before")
        node = after or before or self.target
        if node is None and isinstance(model, SlidesModel) and "slide" in self.op and model.parts("slide"):
            node = model.page(model.parts("slide")[-1])
        if node is None:
            return
        is_before = before is not None or "before" in (self.op.rpartition("_")[2], self._position)
        edge = node.each[0 if is_before else -1]
        self.joins = next((held for held in scope.held if _is_inside(held, edge, before=is_before)), None)
        if self.joins or scope.unlimited & {"write", "destination"} or scope.destination.has(edge):
            self.place = self._area(node)
        elif scope.is_new(lineage_of(edge.element)):
            self.place = self._area(edge)
        elif (after or before or self.target is None) and not self._is_deep_inside(edge):
            raise OutsideGrantError(self._path(node), "destination")

    def _require_source(self, node: Node) -> None:
        scope = self._scope
        stays_inside = self.joins is not None or self.place is None or "write" in scope.unlimited
        if not (
            "source" in scope.unlimited or scope.source.has(node) or (stays_inside and scope.may_write(node))
        ):
            raise OutsideGrantError(self._path(node), "source")

    def _is_deep_inside(self, node: Node) -> bool:
        """Whether a place beside the node, or at its end, lies within something that may be written."""
        return "slide" not in self.op and self._scope.may_write(node)

    def _first_of_thread(self, comment: Node) -> Element:
        if isinstance(self._edit.model, SlidesModel):
            from docpatch.slides.comments.comment_threads import thread

            return thread(comment.element)[0]
        from docpatch.word.comments.comment_threads import Threads

        return Threads(self._edit.package).thread(comment.element)[0]

    @property
    def _position(self) -> object:
        return getattr(self._operation, "position", None)

    def _field(self, name: str) -> Node | None:
        address = getattr(self._operation, name) if name in self._operation.address_fields else None
        return self._edit.node(address) if isinstance(address, str) else None

    def _area(self, node: Node) -> GrantedArea:
        return GrantedArea(format_model(self._edit), [[GrantedNode(each) for each in node.each]])

    def _path(self, node: Node) -> str:
        try:
            return self._edit.model.path(node)
        except (DocpatchError, LookupError):
            return "its target"


def _is_inside(held: ResolvedEntry, edge: Node, *, before: bool) -> bool:
    """Whether the place beside a node lies between the members of a granted range, or ends a granted section."""
    nodes = [member.node for member in held.members if member.range is None]
    if held.role != "write" or edge not in nodes:
        return False
    return edge != nodes[0] if before else held.is_section or edge != nodes[-1]
