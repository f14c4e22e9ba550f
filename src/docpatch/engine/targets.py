"""Resolves every address of a patch in the revision that was read, and checks its preconditions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from docpatch.errors import DocpatchError, nearest
from docpatch.protocol import addresses
from docpatch.protocol.addresses import Resolved, excerpt
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Patch, raise_together

_MOST_ERRORS = 20


@contextmanager
def blaming(index: int) -> Iterator[None]:
    """Say in any error which operation it concerns."""
    try:
        yield
    except DocpatchError as error:
        error.details.setdefault("operation_index", index)
        raise


class Targets:
    def __init__(self, edit: Edit, patch: Patch) -> None:
        self._edit, self._envelope = edit, patch.envelope
        self._resolved: dict[str, Resolved] = {}
        self.results: dict[str, Node] = {}
        named: list[str] = []
        edit.model.expect(operation.target for operation in patch.operations if operation.target)
        errors: dict[int, DocpatchError] = {}
        for index, operation in enumerate(patch.operations):
            try:
                self._prepare(operation, named)
            except DocpatchError as error:
                errors[index] = error
                named += [operation.result.lstrip("$")] if operation.result else []
            if len(errors) == _MOST_ERRORS:  # Finding where a stale target went reads the whole document.
                break
        raise_together(errors)

    def is_named_anchor(self, operation: Operation) -> bool:
        return (operation.target or "").startswith(addresses.NAMED_ANCHORS)

    def of(self, operation: Operation) -> tuple[Node | None, dict[str, Node]]:
        """An operation's target and its other nodes, none of which an earlier operation may have deleted."""
        target = None if operation.target is None else self._node(operation.target)
        if target is not None and (operation.target or "").startswith("$"):
            _require_expected(self._edit.model, target, operation)
        return target, {address: self._node(address) for address in operation.addresses()}

    def _prepare(self, operation: Operation, named: list[str]) -> None:
        model = self._edit.model
        if operation.target is None and (
            operation.expected_old_text is not None or operation.expected_old_sha256
        ):
            raise DocpatchError("INVALID_REQUEST", 'An expected old text or digest needs a "target".')
        given = [] if operation.target is None else [operation.target]
        for position, address in enumerate([*given, *operation.addresses()]):
            if address.startswith("$"):
                if (name := address[1:].partition("/")[0]) not in named:
                    message = f'No earlier operation has "result":"{name}".{nearest(name, named)}'
                    raise DocpatchError("TARGET_NOT_FOUND", message, valid=named)
                continue
            if address not in self._resolved:
                self._resolved[address] = addresses.resolve(model, address)
                self._edit.note_as_read(self._resolved[address].node)
            is_target = position < len(given)
            self._require_precondition(address, operation if is_target else None)
            if is_target:
                _require_expected(model, self._resolved[address].node, operation)
        if operation.result is not None:
            if (name := operation.result.lstrip("$")) in named:
                raise DocpatchError("INVALID_REQUEST", f'Two operations have "result":"{name}". Rename one.')
            named.append(name)

    def _require_precondition(self, address: str, operation: Operation | None) -> None:
        node, checked, positional = self._resolved[address]
        if positional and self._envelope.revision == "any":
            message = f'With "revision":"any", use find or a named anchor (cc:, bm:, h:, id:), not {address}.'
            raise DocpatchError("INVALID_REQUEST", message)
        guarded = operation is not None and (
            getattr(operation, "find", None) is not None
            or operation.expected_old_text is not None
            or operation.expected_old_sha256 is not None
        )
        needed = positional or (operation is not None and operation.overwrites)
        if needed and not (checked or guarded) and self._envelope.guard.require_preconditions:
            model = self._edit.model
            raise DocpatchError(
                "PRECONDITION_REQUIRED",
                f"{address} needs its check. If the text is what you expect, use {model.address(node)}.",
                candidates=[model.address(node)],
                current_text=excerpt(model.text(node)),
            )

    def _node(self, address: str) -> Node:
        name, _, rest = address[1:].partition("/")
        node = self.results[name] if address.startswith("$") else self._resolved[address].node
        node = self._edit.model.successor(node, self._edit.gone)
        if not all(map(self._edit.is_there, node.each)):
            message = f"An earlier operation of this patch deleted {address}."
            raise DocpatchError("STALE_TARGET", message, next_action="fix_request")
        return (
            addresses.resolve(self._edit.model, rest, node).node if address.startswith("$") and rest else node
        )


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
