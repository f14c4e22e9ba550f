"""Resolves every address of a patch in the revision that was read, and checks its preconditions.

A `$name`, and a name that only an earlier operation brings about, are resolved when their operation's turn comes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING

import msgspec

from docpatch.engine.history import History, Known, Use
from docpatch.errors import DocpatchError, nearest
from docpatch.protocol import addresses
from docpatch.protocol.addresses import Resolved, excerpt
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Patch, raise_together
from docpatch.text.model import format_model

if TYPE_CHECKING:
    from docpatch.protocol.select import Select

MOST_ERRORS = 50
_BEFORE_NAME = re.compile(r"([^:]+)/[a-z]+:")
_PLACING = ("add_", "insert_")
_DEPENDENT_KINDS = ("comment", "note", "bookmark", "image", "chart", "animation")
"""What goes with the text or shape that it is on."""


class Targets:
    def __init__(self, edit: Edit, patch: Patch) -> None:
        self._edit, self._envelope = edit, patch.envelope
        self._resolved: dict[str, Resolved] = {}
        self._late: dict[str, tuple[str, str]] = {}
        """Addresses with a name that the file as read lacks: the steps before the name, and the rest."""
        self._results: dict[str, Known] = {}
        self._history = History(edit)
        self._operations = patch.operations
        self._values: dict[str, int] = {}
        """Each string in the patch, case-folded, with the first operation that has it. Filled when first needed."""
        self._index = 0
        self.errors = dict(patch.invalid)
        self.expanded: dict[int, list[Operation]] = {}
        """By its index, what each sound operation comes to: one operation for each of its targets."""
        named: list[str] = []
        edit.model.expect(operation.target for operation in patch.operations if operation.target)
        for index, operation in enumerate(patch.operations):
            if len(self.errors) >= MOST_ERRORS:  # Finding where a stale target went reads the whole document.
                raise_together(self.errors)
            try:
                if index not in self.errors:
                    own = self._expand(operation, patch.many[index]) if index in patch.many else [operation]
                    for each in own:
                        self._prepare(index, each, named)
                    self.expanded[index] = [one for each in own for one in self._on_each_slide(each)]
            except DocpatchError as error:
                self.errors[index] = error
            if index in self.errors and operation.result:
                named.append(operation.result.lstrip("$"))

    def can_run(self, index: int, operation: Operation) -> bool:
        """Start an operation, unless it needs what one that failed would have made."""
        self._index = index
        if not self.errors:
            return True
        ends = [end for whole in [operation.target or "", *operation.addresses()] for end in _ends(whole)]
        names = [end[1:].partition("/")[0] for end in ends if end.startswith("$")]
        return all(name in self._results for name in names) and self._late.keys().isdisjoint(ends)

    def _expand(self, operation: Operation, many: "list[str] | Select") -> list[Operation]:
        from docpatch.engine import expansion

        operations, selected = expansion.expand(format_model(self._edit), operation, many)
        self._take(selected)
        return operations

    def _on_each_slide(self, operation: Operation) -> list[Operation]:
        """What is added to a range of slides is added to each of them."""
        read = self._resolved.get(operation.target or "") if operation.op().startswith("add_") else None
        if read is None or not read.node.members or read.node.members[0].kind != "slide":
            return [operation]
        self._take(slides := {self._edit.model.address(slide): slide for slide in read.node.members})
        return self._expand(operation, list(slides))

    def _take(self, found: dict[str, Node]) -> None:
        """Nodes that were found rather than counted, and so need no check."""
        for address, node in found.items():
            self._resolved[address] = Resolved(node, checked=True, positional=False)
            self._edit.note_as_read(node)

    def is_named_anchor(self, operation: Operation) -> bool:
        return (operation.target or "").startswith(addresses.NAMED_ANCHORS)

    @property
    def results(self) -> dict[str, Node]:
        return {name: self._history.now(own, "place") or own.node for name, own in self._results.items()}

    def is_done_already(self, operation: Operation) -> bool:
        """Whether it deletes what has gone with something else, as a comment goes with its text."""
        read = self._resolved.get(operation.target or "")
        if read is None or not operation.op().startswith("delete_") or operation.result is not None:
            return False
        kind = read.node.each[0].kind
        if kind not in _DEPENDENT_KINDS or kind not in operation.op():
            return False
        return self._history.now(Known(read.node, 0), "whole") is None

    def of(self, operation: Operation) -> tuple[Node | None, dict[str, Node]]:
        """An operation's target and its other nodes, as the earlier operations left them."""
        model, target = self._edit.model, None
        if operation.target is not None:
            target = self._node(operation.target, _use_of_target(operation))
            if operation.target not in self._resolved:
                _require_expected(model, target, operation)
        nodes = {address: self._node(address, "place") for address in operation.addresses()}
        for field in operation.paragraph_fields:
            if field != "target":
                nodes |= {a: model.as_paragraphs(nodes[a]) for a in filter(None, [getattr(operation, field)])}
            elif target is not None:
                target = model.as_paragraphs(target)
        return target, nodes

    def record(self, operation: Operation, result: Node | None) -> None:
        """Call it after each operation."""
        self._history.record(result)
        if operation.result is not None:
            if result is None:
                message = f'This {operation.op()} made no one thing for "result" to name.'
                raise DocpatchError("INVALID_REQUEST", message)
            self._results[operation.result.lstrip("$")] = Known(result, self._history.time)

    def _prepare(self, index: int, operation: Operation, named: list[str]) -> None:
        model = self._edit.model
        if operation.target is None and (
            operation.expected_old_text is not None or operation.expected_old_sha256
        ):
            raise DocpatchError("INVALID_REQUEST", 'An expected old text or digest needs a "target".')
        given = [] if operation.target is None else [operation.target]
        for position, whole in enumerate([*given, *operation.addresses()]):
            owner = operation if position < len(given) else None
            for address in _ends(whole):
                if address.startswith("$"):
                    if (name := address[1:].partition("/")[0]) not in named:
                        message = f'No earlier operation has "result":"{name}".{nearest(name, named)}'
                        raise DocpatchError("TARGET_NOT_FOUND", message, valid=named)
                elif read := self._resolve(index, address):
                    self._require_precondition(read, owner)
            if owner is not None and whole in self._resolved:
                _require_expected(model, self._resolved[whole].node, operation)
        if operation.result is not None:
            if (name := operation.result.lstrip("$")) in named:
                raise DocpatchError("INVALID_REQUEST", f'Two operations have "result":"{name}". Rename one.')
            named.append(name)

    def _resolve(self, index: int, address: str) -> str:
        """Returns as much of the address as the file that was read has."""
        if address in self._late:
            return self._late[address][0]
        if address not in self._resolved:
            try:
                self._resolved[address] = addresses.resolve(self._edit.model, address)
            except DocpatchError as error:
                if error.code != "TARGET_NOT_FOUND" or not (cut := self._cut_at_new_name(index, address)):
                    raise
                read = cut[0] and self._resolve(index, cut[0])
                self._late[address] = read, address.removeprefix(read).removeprefix("/")
                return read
            self._edit.note_as_read(self._resolved[address].node)
            if (head := _BEFORE_NAME.match(address)) and head[1] not in self._resolved:
                with suppress(DocpatchError):  # A later use may have to look the name up again from there.
                    self._resolved[head[1]] = addresses.resolve(self._edit.model, head[1])
        return address

    def _cut_at_new_name(self, index: int, address: str, *, stated: bool = False) -> tuple[str, str] | None:
        """The address in two, if the second part starts with a name that an earlier operation may have made.

        Such an operation states the name, except for a heading or the role of a shape or a chart's part.
        """
        steps = address.split("/")
        for cut in reversed(range(len(steps)) if index else ()):
            head, rest = "/".join(steps[:cut]), "/".join(steps[cut:])
            scheme, colon, name = rest.partition(":")
            if not colon or "/" in scheme:
                is_new = not stated and cut > 0 and steps[cut].isalpha() and ":" not in head
            else:
                is_new = (not stated and scheme in ("h", "axis")) or self._is_stated(index, name)
            if is_new:
                return head, rest
        return None

    def _is_stated(self, index: int, name: str) -> bool:
        """Whether an earlier operation holds the name, to which further steps of an address may be attached."""
        for number, operation in () if self._values else enumerate(self._operations):
            for value in _strings(msgspec.to_builtins(operation)):
                self._values.setdefault(value.strip().casefold(), number)
        readings = accumulate(name.casefold().split("/"), "{}/{}".format)
        return any(self._values.get(reading.strip(), index) < index for reading in readings)

    def _require_precondition(self, address: str, operation: Operation | None) -> None:
        resolved = self._resolved[address]
        node, checked, positional = resolved.node, resolved.checked, resolved.positional
        if positional and self._envelope.revision == "any":
            message = f'With "revision":"any", use find, select or a named anchor (cc:, bm:, h:, id:), not {address}.'
            raise DocpatchError("INVALID_REQUEST", message)
        guarded = operation is not None and (
            _finds(operation)
            or operation.expected_old_text is not None
            or operation.expected_old_sha256 is not None
        )
        needed = positional or (operation is not None and operation.overwrites)
        if (
            needed
            and not (checked or guarded or self._envelope.read)
            and self._envelope.guard.require_preconditions
        ):
            model = self._edit.model
            raise DocpatchError(
                "PRECONDITION_REQUIRED",
                f"{address} needs its check. If the text is what you expect, use {model.address(node)}. "
                'After a compact read, give its "read" beside "revision" instead.',
                candidates=[model.address(node)],
                current_text=excerpt(model.text(node)),
            )

    def _node(self, address: str, use: Use) -> Node:
        model = self._edit.model
        if len(ends := _ends(address)) == 2:
            first, last = self._node(ends[0], use).each[0], self._node(ends[1], use).each[-1]
            if first.kind != last.kind:
                raise DocpatchError("INVALID_REQUEST", f"The two ends of {address} are of different kinds.")
            return model.between(first, last)
        if address in self._late:
            return self._under(*self._late[address])
        head, _, rest = address.partition("/") if address.startswith("$") else (address, "", "")
        if rest:
            return self._under(head, rest)
        known = self._results[head[1:]] if head.startswith("$") else Known(self._resolved[head].node, 0)
        if (node := self._history.now(known, use)) is not None:
            return node
        cut = self._cut_at_new_name(self._index, address, stated=True)
        if cut and (not cut[0] or cut[0] in self._resolved):
            with suppress(DocpatchError):  # The name may have been given to something else since.
                return self._under(*cut)
        message = f"An earlier operation of this patch deleted {address}."
        if self._history.was_joined(known.node):
            message = f'An earlier operation of this patch joined {address} to another. Address that, or use "find".'
        raise DocpatchError("STALE_TARGET", message, next_action="fix_request")

    def _under(self, head: str, rest: str) -> Node:
        """Follow the rest of an address in the document as it now stands."""
        return addresses.resolve(self._edit.model, rest, self._node(head, "search") if head else None).node


def _finds(operation: Operation) -> bool:
    return getattr(operation, "find", None) is not None or isinstance(
        getattr(operation, "replace", None), dict
    )


def _use_of_target(operation: Operation) -> Use:
    if _finds(operation):
        return "search"
    return "place" if operation.op().startswith(_PLACING) else "whole"


def _ends(address: str) -> list[str]:
    """The two ends of a range from or to a `$name`. Any other address is resolved in one piece."""
    left, dots, right = address.partition("..")
    is_bare_name = left.startswith("$") and "/" not in left
    return [left, right] if dots and (is_bare_name or right.startswith("$")) else [address]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.split("\n")
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _require_expected(model: Model, node: Node, operation: Operation) -> None:
    text, sha256 = operation.expected_old_text, operation.expected_old_sha256
    if sha256 is not None and not re.fullmatch("[0-9a-fA-F]{4,64}", sha256):
        raise DocpatchError("INVALID_REQUEST", '"expected_old_sha256" is the "sha256" field of a read.')
    if (text is not None and text != model.text(node)) or (
        sha256 and not model.digest(node).startswith(sha256.lower())
    ):
        current = excerpt(model.text(node), 2000)
        raise DocpatchError(
            "PRECONDITION_FAILED",
            f'{model.path(node)} is not as expected; it reads "{excerpt(current)}".',
            current=model.address(node),
            current_text=current,
        )
