"""Resolves a grant's targets to nodes, and finds those nodes again in a later revision."""

from contextlib import suppress

from msgspec import Struct

from docpatch.errors import DocpatchError
from docpatch.grants.grant import EVERYTHING, Entry, Role
from docpatch.protocol import addresses, utf16
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.model import CHECK_DIGITS, Model, Node
from docpatch.slides.model import SlidesModel
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import joined, narrowed

_NAMES = ("cc:", "bm:")


class NodeLocation(Struct, omit_defaults=True):
    """Where one granted node stands in one revision."""

    at: str
    sha256: str
    range: tuple[int, int] | None = None
    """In code points of a paragraph."""
    slide: str | None = None
    """The id of the slide that `at` starts with."""


class Locator(Struct, omit_defaults=True):
    """One entry of a grant, as stored for one revision. If `marks` is empty, what it named is gone."""

    role: Role
    given: str
    marks: list[NodeLocation]
    is_section: bool = False


class GrantedNode:
    """A granted node while a patch runs."""

    def __init__(self, node: Node, range_: tuple[int, int] | None = None) -> None:
        self.node = node
        self.range = range_


class ResolvedEntry:
    """One entry of a grant, with the nodes that it names in an open model."""

    def __init__(
        self, role: Role, given: str, members: list[GrantedNode], *, is_section: bool = False
    ) -> None:
        self.role = role
        self.given = given
        self.members = members
        self.is_section = is_section


def hold(model: FormatModel, role: Role, entry: Entry) -> ResolvedEntry:
    """Resolve an entry's address in this revision."""
    if entry.target == EVERYTHING and entry.range is None:
        return ResolvedEntry(role, EVERYTHING, [])
    node = addresses.resolve(model, entry.target).node
    if entry.range is None:
        return ResolvedEntry(
            role, entry.target, [GrantedNode(n) for n in node.each], is_section=node.kind == "heading"
        )
    whole = model.spans(node)
    spans = narrowed(whole, *utf16.offsets(joined(whole), entry.range))
    if not spans or any(model.holder(span.paragraph) != span.paragraph.node for span in spans):
        raise DocpatchError("INVALID_REQUEST", f"{entry.target} has no text that a range can be granted in.")
    return ResolvedEntry(
        role, entry.target, [GrantedNode(span.paragraph.node, (span.start, span.end)) for span in spans]
    )


def tie(model: Model, held: ResolvedEntry) -> Locator:
    """The stored form of a resolved entry."""
    return Locator(held.role, held.given, [_mark(model, member) for member in held.members], held.is_section)


def find(model: Model, tie: Locator, *, same_revision: bool) -> ResolvedEntry:
    """Resolve a stored entry. In a revision that the grant has not seen, nodes are found by digest or name."""
    model.expect(mark.at for mark in tie.marks)
    members = []
    for mark in tie.marks:
        node = addresses.resolve(model, mark.at).node if same_revision else _recognized(model, tie, mark)
        if node is None:
            raise gone(tie.given)
        members.append(GrantedNode(node, mark.range))
    if not members and tie.given != EVERYTHING:
        raise gone(tie.given)
    return ResolvedEntry(tie.role, tie.given, members, is_section=tie.is_section)


def gone(given: str) -> DocpatchError:
    message = (
        f"What was granted as {given} is gone or was changed by someone else. "
        'Ask for a new selection, or a grant with a new "id".'
    )
    return DocpatchError("NOT_GRANTED", message)


def listed(model: Model, held: ResolvedEntry) -> list[str | dict[str, object]]:
    """An entry's present addresses, in the form that a patch takes."""
    nodes = [member.node for member in held.members if member.range is None]
    if len(nodes) > 1:
        with suppress(DocpatchError):
            if (whole := model.between(nodes[0], nodes[-1])).members == tuple(nodes):
                return [model.address(whole)]
    return [_shown(model, member) for member in held.members] or [held.given]


def _shown(model: Model, member: GrantedNode) -> str | dict[str, object]:
    address = model.address(member.node)
    if member.range is None:
        return address
    text, (start, end) = model.text(member.node), member.range
    range_ = [utf16.units(text[:start]), utf16.units(text[:end])]
    return {"target": address, "range": range_, "text": excerpt(text[start:end])}


def _mark(model: Model, member: GrantedNode) -> NodeLocation:
    at = model.path(member.node)
    # A patch may have given a slide its notes, which are then another node at the same address.
    node = addresses.resolve(model, at).node if member.node.kind == "notes" else member.node
    slide = None
    if isinstance(model, SlidesModel) and (page := model.resolve(at.partition("/")[0])).kind == "slide":
        slide = model.identity(page.part)
    return NodeLocation(at, model.digest(node), member.range, slide)


def _recognized(model: Model, tie: Locator, mark: NodeLocation) -> Node | None:
    at = mark.at
    if mark.slide is not None and isinstance(model, SlidesModel):
        ids = [model.identity(part) for part in model.parts("slide")]
        if mark.slide not in ids:
            return None
        at = "/".join([f"s{ids.index(mark.slide) + 1}", *at.split("/")[1:]])
    if mark.range is None and tie.given.startswith(_NAMES) and at.startswith(_NAMES):
        with suppress(DocpatchError):
            return addresses.resolve(model, at).node
    try:
        nodes = [addresses.resolve(model, f"{at}#{mark.sha256[:CHECK_DIGITS]}").node]
    except DocpatchError as error:
        nodes = [addresses.resolve(model, address).node for address in error.details.get("candidates", ())]
    nodes = [node for node in nodes if model.digest(node) == mark.sha256]
    return nodes[0] if len(nodes) == 1 else None
