"""A page's timing while a patch changes it. What takes reading all of it is done once, at the end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from docpatch.package import order, xml
from docpatch.package.namespaces import MC, P14, A, P
from docpatch.package.xml import Element
from docpatch.protocol import claims
from docpatch.protocol.edit import Edit
from docpatch.protocol.steps import Steps
from docpatch.slides.model import slides_state
from docpatch.slides.motion import effect_order, timing
from docpatch.slides.motion.effect_index import EffectIndex

_NEVER_EMPTY = (P.childTnLst, P.subTnLst, P.stCondLst, P.endCondLst, P.bldLst)


def index(edit: Edit, root: Element) -> EffectIndex:
    indexes = slides_state(edit).effect_indexes
    if root not in indexes:
        indexes[root] = EffectIndex(root)
    return indexes[root]


@contextmanager
def changing(edit: Edit, root: Element) -> Iterator[Element]:
    """Gives the page's `p:timing`, made if need be. The body tells the `index` of effects that come and go."""
    own, tree = index(edit, root), timing.of(root)
    own.needs_tidying = True
    if tree is None:
        with edit.steps.properties(root, "p:timing"):
            tree = order.ensure(root, P.timing)
    yield tree
    if tree.getparent() is not root:  # Other operations read the second form, so it may not lag behind.
        _tidy(edit.steps, tree, own)


@contextmanager
def rewriting(edit: Edit, root: Element) -> Iterator[Element]:
    """As `changing`, for a body that does not tell the index. The page is tidied at once, and read afresh."""
    with changing(edit, root) as tree:
        yield tree
    tidy(edit, [root])


def tidy(edit: Edit, roots: Iterable[Element] | None = None) -> None:
    """Before pages are copied, and for all pages before the file is written."""
    indexes = slides_state(edit).effect_indexes
    for root in list(indexes) if roots is None else roots:
        own = indexes.pop(root, None)
        if own is not None and own.needs_tidying and (tree := timing.of(root)) is not None:
            _tidy(edit.steps, tree, own)


def forget_shapes(edit: Edit, part: str, shape_ids: Iterable[str | int]) -> None:
    """Remove every effect, trigger, build and media node of shapes that are going.

    PowerPoint discards all animation on a slide whose timing names a missing shape.
    """
    steps, root, ids = edit.steps, edit.package.xml(part), set(map(str, shape_ids))

    def mentions(holder: Element | None) -> list[Element]:
        return [] if holder is None else [node for node in holder.iter("*") if node.get("spid") in ids]

    if not mentions(timing.of(root)):
        return
    with steps.supporting(), rewriting(edit, root) as tree:
        effect_order.remove(steps, [effect for effect in timing.all_effects(tree) if mentions(effect)])
        for node in mentions(tree):
            holder = xml.ancestor(node, P.par, P.seq, P.audio, P.video)
            steps.remove(node if holder is None else holder)
        timing.top_nodes(steps, tree)


def remember_paragraphs(edit: Edit, holder: Element) -> None:
    """Note that the paragraph numbers of a page or a shape are right as it now stands."""
    slides_state(edit).counted_paragraphs.update((body, body.findall(A.p)) for body in holder.iter(P.txBody))


def _tidy(steps: Steps, tree: Element, own: EffectIndex) -> None:
    """Drop the builds, conditions and lists that fell out of use, and number the nodes afresh."""
    own.needs_tidying = False
    with steps.supporting():
        steps.remove(*own.abandoned_builds(tree))
        with steps.rewrite(claims.Renumbering(tree)):
            _renumber(tree)
        form = xml.parent_of(tree)
        if form.tag == MC.Choice and (fallback := xml.parent_of(form).find(MC.Fallback)) is not None:
            with steps.rewrite(claims.TimingFallback(fallback)):
                fallback[:] = [_plain_copy(tree)]


def _renumber(tree: Element) -> None:
    """Ids count up in document order. A condition on a node that has gone goes, as do lists left empty."""
    numbers: dict[str | None, str] = {}
    for number, node in enumerate(tree.iter(P.cTn), 1):
        numbers.setdefault(node.get("id"), str(number))
        node.set("id", str(number))
    for reference in list(tree.iter(P.tn)):
        if reference.get("val") in numbers:
            reference.set("val", numbers[reference.get("val")])
        else:
            xml.remove(xml.parent_of(reference))
    _drop_empty(tree, *_NEVER_EMPTY)


def _drop_empty(tree: Element, *tags: str) -> None:
    for holder in reversed(list(tree.iter(*tags))):
        if not len(holder):
            xml.remove(holder)


def _plain_copy(tree: Element) -> Element:
    """The form for programs from before 2010 is the same without what they do not know."""
    plain = xml.clone(tree)
    for newer in list(plain.iter(P14("*"))):
        holder = xml.ancestor(newer, P.seq, P.extLst)
        xml.remove(newer if holder is None else holder)
    for node in plain.iter("*"):
        for name in [name for name in node.attrib if name.startswith(P14(""))]:
            del node.attrib[name]
    _drop_empty(plain, P.childTnLst)
    return plain
