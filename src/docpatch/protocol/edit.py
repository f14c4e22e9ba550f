"""What an operation works through: its targets, the steps, and its lines in the receipt."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol import cancellation
from docpatch.protocol.addresses import resolve
from docpatch.protocol.fields import File
from docpatch.protocol.model import Model, Node
from docpatch.protocol.steps import Steps

_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"

ReadFile = Callable[[File, int], bytes]
"""Gives the bytes of a file that a patch names, up to a size."""


class Change(msgspec.Struct, frozen=True):
    node: Node
    before: str | None
    """None for something new."""
    deleted: bool = False


class Edit:
    """One patch in progress."""

    def __init__(
        self, model: Model, steps: Steps, *, allowed_risks: Collection[str], read_file: ReadFile
    ) -> None:
        self.model = model
        self.package = model.package
        self.steps = steps
        self.allowed_risks = allowed_risks
        self.warnings: list[str] = []
        self.is_tracked = False
        """Whether a tracked change has been made."""
        self.rewritten: set[Element] = set()
        """Paragraphs whose text has changed, so that offsets read before no longer fit."""
        self.gone: set[Element] = set()
        """Elements that were deleted but are still in the tree, as under tracking."""
        self.page_numbers: Callable[[Model, list[Element]], tuple[list[int], str]] | None = None
        """Gives each paragraph's printed page, and the name of the application that laid it out. Raises without one."""
        self.sources: list[Package] = []
        """Other files that markup was copied from, as opened; their faults are not the patch's."""
        self.as_read: dict[Node, tuple[str, str]] = {}
        self.pictures: dict[
            tuple[str | None, str | None], tuple[bytes, str, tuple[int, int], bytes | None]
        ] = {}
        """Each picture file that was decoded, by path and reference: its bytes, extension, size and any SVG."""
        self.is_interactive = False
        """Whether the patch's sender can be asked for marked text, and expects fields to follow its edits."""
        self.position = 0
        """The index in the patch of the operation that is running."""
        self.reaches: Callable[[Element], bool] = lambda element: True
        """Whether the grant lets the patch change an element."""
        self.followed: Counter[str] = Counter()
        """How many "fields" and "links" were brought up to date."""
        self.replacements: list[tuple[list[str], int]] = []
        """For each replacement of words that were searched for: its new texts, and how many matches it took."""
        self.last_checks: list[Callable[[Edit], None]] = []
        """These run after the last operation, for what a later one could undo or move."""
        self._read_file = read_file
        self.begin(None, {})

    def begin(self, target: Node | None, nodes: dict[str, Node]) -> None:
        """Start the next operation."""
        self.optional_target = target
        self.changes: list[Change] = []
        self.replaced: list[tuple[Element, Element]] = []
        """Pairs of an old element and the new one that its address means from now on."""
        self.tally: dict[str, dict[str, int]] = {}
        """Counts for the receipt, from an operation that changes too much to list."""
        self.is_high_risk = False
        """Set by an operation that turns out to change a shared owner or to delete blocks."""
        self.steps.begin_operation()
        self._nodes = nodes
        self._last_read: tuple[object, str] = None, ""

    @property
    def author(self) -> str | None:
        """Who tracked changes are made as; None for direct edits."""
        return self.steps.author

    def is_there(self, node: Node) -> bool:
        """Whether no operation has deleted the node."""
        lineage = (node.element, *node.element.iterancestors())
        return self.gone.isdisjoint(lineage) and self.package.part_of(lineage[-1]) is not None

    def remaining(self, node: Node) -> Node | None:
        """The node, or of a range what is left."""
        if not all(map(self.is_there, node.each)):
            node = self.model.successor(node, self.gone)
        members = tuple(filter(self.is_there, node.each))
        if not members or not node.members or members == node.members:
            return node if members else None
        if node.kind == "heading" and members[0] == node.members[0]:
            return node._replace(members=members)
        return Node("range", members[0].part, members[0].element, members)

    def note_as_read(self, node: Node) -> None:
        """Before anything has changed, a node's old address is at hand; later it takes a second reading."""
        if not self.steps.log and node not in self.as_read:
            self.as_read[node] = (self.model.address(node), self.model.digest(node))

    # The request

    def target(self, *kinds: str) -> Node:
        """The operation's target, which must be of one of `kinds`, or a range of them if "range" is one."""
        if self.optional_target is None:
            raise DocpatchError("INVALID_REQUEST", 'This operation needs a "target".')
        return self._of_kind(self.optional_target, kinds)

    @contextmanager
    def aimed_at(self, target: Node) -> Iterator[None]:
        """For an operation that runs another on something inside its own target."""
        own, self.optional_target = self.optional_target, target
        yield
        self.optional_target = own

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """For text that is replaced outright, where nobody is asked to place its marks."""
        was, self.is_interactive = self.is_interactive, False
        try:
            yield
        finally:
            self.is_interactive = was

    def node(self, address: str, *kinds: str) -> Node:
        """The node at an address given in one of the operation's `address_fields`."""
        return self._of_kind(self._nodes.get(address) or resolve(self.model, address).node, kinds)

    def file(self, file: File, most_bytes: int = limits.PICTURE_BYTES) -> bytes:
        return self._read_file(file, most_bytes)

    def wrong_format(self) -> DocpatchError:
        return DocpatchError("UNSUPPORTED_OPERATION", "This does not apply to this kind of file.")

    @property
    def now(self) -> str:
        """The patch's time in UTC."""
        return time.strftime(_TIME_FORMAT, self._clock[0])

    @property
    def local_time(self) -> str:
        """The patch's time on the person's clock. Word dates comments and revisions so, despite the "Z"."""
        return time.strftime(_TIME_FORMAT, self._clock[1])

    @cached_property
    def _clock(self) -> tuple[time.struct_time, time.struct_time]:
        fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
        if fixed.isdecimal() and len(fixed) < 12:  # A reproducible file may not depend on the time zone.
            return time.gmtime(int(fixed)), time.gmtime(int(fixed))
        seconds = time.time()
        return time.gmtime(seconds), time.localtime(seconds)

    # The outcome. An operation that reports nothing is taken to have changed its target.

    def changing(self, node: Node) -> None:
        """Report a node in the receipt. Call it before the change."""
        cancellation.check()
        self.note_as_read(node)
        self.changes.append(Change(node, self.text_before(node)))

    def text_before(self, node: Node) -> str:
        """A node's text between steps. The engine and the operation both ask for the target's."""
        if self._last_read[0] != (asked := (node, len(self.steps.log))):
            self._last_read = asked, self.model.text(node)
        return self._last_read[1]

    def deleting(self, node: Node) -> None:
        self.note_as_read(node)
        self.changes.append(Change(node, self.model.text(node), deleted=True))
        self.gone.update(member.element for member in node.each)

    def created(self, node: Node) -> Node:
        self.changes.append(Change(node, None))
        return node

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def confirm(self, holds: bool, what: str) -> None:
        """The postcondition: read the outcome back, as a view would, and compare it with the request."""
        if not holds:
            raise DocpatchError("VERIFICATION_FAILED", f"The edit did not do what it said: {what}.")

    def require_allowed(self, risk: str, reason: str) -> None:
        """Refuse to go past a `signature` or `protection` unless the host allows it."""
        if risk not in self.allowed_risks:
            message = f"{reason} If its owner agrees, pass --allow-risk {risk}."
            raise DocpatchError("RISK_BLOCKED", message, risks=[risk])

    def _of_kind(self, node: Node, kinds: tuple[str, ...]) -> Node:
        wanted = [kind for kind in kinds if kind != "range"]
        ranged = node.kind == "range" and "range" in kinds
        if wanted and (kind := (node.members[0] if ranged else node).kind) not in wanted:
            path = self.model.path(node)
            found = f"{path} is a range of kind {kind}" if ranged else f"{path} is of kind {kind}"
            advice = f' For those on it, give "select" with "in":"{path}".' * (kind == "slide")
            raise DocpatchError(
                "INVALID_REQUEST", f"{found}; this needs one of: {', '.join(wanted)}.{advice}"
            )
        return node
