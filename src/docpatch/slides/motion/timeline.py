"""A page's timing while a patch changes it. What takes reading all of it is done once, at the end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from docpatch.drawing import values
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, P14, A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.motion import effect_order, timing

_NEVER_EMPTY = (P.childTnLst, P.subTnLst, P.stCondLst, P.endCondLst, P.bldLst)


class Timeline:
    """Knows each shape's effects and builds, as long as it is told of those that come and go."""

    def __init__(self, edit: Edit, root: Element) -> None:
        self._edit, self._root = edit, root
        self._is_claimed = False
        self._effects: dict[str | None, dict[Element, None]] = defaultdict(dict)
        self._builds_used: set[tuple[str | None, str | None]] = set()
        self._last_build: dict[str | None, int] = {}
        tree = timing.of(root)
        self.note(timing.all_effects(tree))
        for build in () if tree is None else tree.iterfind(f"{P.bldLst}/*"):
            self._note_build(build.get("spid"), build.get("grpId"))

    def effects_of(self, shape_id: str | None) -> list[Element]:
        return list(self._effects[shape_id])

    def next_build(self, shape_id: str) -> str:
        """A `grpId` that the shape does not have."""
        return str(self._last_build.get(shape_id, -1) + 1)

    def note(self, new: Iterable[Element]) -> None:
        for effect in new:
            shape_id, group = timing.shape_id(effect), effect.get("grpId")
            self._effects[shape_id][effect] = None
            self._builds_used.add((shape_id, group))
            self._note_build(shape_id, group)

    def remove(self, effects: list[Element]) -> None:
        self._edit.allow.release(*effects)  # Their sounds.
        for effect in effects:
            self._effects[timing.shape_id(effect)].pop(effect, None)
        effect_order.remove(effects)

    @contextmanager
    def changing(self) -> Iterator[Element]:
        """Claim the `p:timing`, made if need be."""
        allow, tree = self._edit.allow, timing.of(self._root)
        self._is_claimed = True
        if tree is None or tree.getparent() is self._root:
            allow.properties(self._root, "p:timing")
            yield order.ensure(self._root, P.timing)
        else:
            allow.subtree(xml.parent_of(xml.parent_of(tree)))
            yield tree
            self.tidy()  # Other operations read the second form, so it may not lag behind.

    def tidy(self) -> None:
        """Drop the builds and lists that fell out of use, and number the nodes afresh."""
        if not self._is_claimed or (tree := timing.of(self._root)) is None:
            return
        unused = self._builds_used - {(timing.shape_id(e), e.get("grpId")) for e in timing.all_effects(tree)}
        for build in tree.findall(f"{P.bldLst}/*"):
            if (build.get("spid"), build.get("grpId")) in unused:
                xml.remove(build)
        _renumber(tree)
        _drop_empty(tree, *_NEVER_EMPTY)
        _mirror(tree)

    def _note_build(self, shape_id: str | None, group: str | None) -> None:
        self._last_build[shape_id] = max(self._last_build.get(shape_id, -1), int(values.number(group, -1)))


def of(edit: Edit, root: Element) -> Timeline:
    timelines = edit.kept(_timelines)
    if root not in timelines:
        timelines[root] = Timeline(edit, root)
    return timelines[root]


@contextmanager
def rewriting(edit: Edit, root: Element) -> Iterator[Element]:
    """Claim a page's `p:timing` for changes that its `Timeline` is not told of."""
    with of(edit, root).changing() as tree:
        edit.allow.release(tree)
        yield tree
    tidy(edit, [root])


def tidy(edit: Edit, roots: Iterable[Element] | None = None) -> None:
    """Before pages are copied, and for all pages before the file is written."""
    timelines = edit.kept(_timelines)
    for root in list(timelines) if roots is None else roots:
        if root in timelines:
            timelines.pop(root).tidy()


def forget_shapes(edit: Edit, part: str, shape_ids: Iterable[str | int]) -> None:
    """Remove every effect, trigger, build and media node of shapes that are going.

    PowerPoint discards all animation on a slide whose timing names a missing shape.
    """
    root, ids = edit.package.xml(part), set(map(str, shape_ids))

    def mentions(holder: Element | None) -> list[Element]:
        return [] if holder is None else [node for node in holder.iter("*") if node.get("spid") in ids]

    if not mentions(timing.of(root)):
        return
    with edit.steps.supporting(), rewriting(edit, root) as tree:
        effect_order.remove([effect for effect in timing.all_effects(tree) if mentions(effect)])
        for node in mentions(tree):
            holder = xml.ancestor(node, P.par, P.seq, P.audio, P.video)
            xml.remove(node if holder is None else holder)
        timing.top_nodes(tree)


def counted_paragraphs(_: Edit) -> dict[Element, list[Element]]:
    """For `Edit.kept`: each text body's paragraphs, as the timing last counted them."""
    return {}


def remember_paragraphs(edit: Edit, holder: Element) -> None:
    """Note that the paragraph numbers of a page or a shape are right as it now stands."""
    edit.kept(counted_paragraphs).update((body, body.findall(A.p)) for body in holder.iter(P.txBody))


def _timelines(_: Edit) -> dict[Element, Timeline]:
    return {}


def _renumber(tree: Element) -> None:
    """Ids count up in document order. A condition on a node that has gone goes with it."""
    numbers: dict[str | None, str] = {}
    for number, node in enumerate(tree.iter(P.cTn), 1):
        numbers.setdefault(node.get("id"), str(number))
        node.set("id", str(number))
    for reference in list(tree.iter(P.tn)):
        if reference.get("val") in numbers:
            reference.set("val", numbers[reference.get("val")])
        else:
            xml.remove(xml.parent_of(reference))


def _drop_empty(tree: Element, *tags: str) -> None:
    for holder in reversed(list(tree.iter(*tags))):
        if not len(holder):
            xml.remove(holder)


def _mirror(tree: Element) -> None:
    """The form for programs from before 2010 is the same without what they do not know."""
    form = xml.parent_of(tree)
    fallback = xml.parent_of(form).find(MC.Fallback) if form.tag == MC.Choice else None
    if fallback is not None:
        fallback[:] = [plain := xml.clone(tree)]
        for newer in list(plain.iter(P14("*"))):
            holder = xml.ancestor(newer, P.seq, P.extLst)
            xml.remove(newer if holder is None else holder)
        for node in plain.iter("*"):
            for name in [name for name in node.attrib if name.startswith(P14(""))]:
                del node.attrib[name]
        _drop_empty(plain, P.childTnLst)
