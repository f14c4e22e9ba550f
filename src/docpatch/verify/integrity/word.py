"""Applies the rules to a Word document, parsing no more of its body than an edit calls for."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.blocks import BlockIndex, Stretch
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.verify.integrity import hunks, parts, word_references
from docpatch.verify.integrity.fault import Fault, in_part, without
from docpatch.verify.integrity.word_references import FIELD, LIST, STYLE, Mark

Key = tuple[str, str]
"""A mark's kind and value."""

_BATCH_BLOCKS = 500
_FEW_VALUES = 20
_TEXT = re.compile(rb'(<w:t(?: xml:space="preserve")?>)[^<]*+')
# The marks whose order counts have one of these in their names.
_ORDERED = (b"Start", b"End", b"fldChar")
_MARKED = (
    "header", "footer", "footnotes", "endnotes", "comments", "commentsExtended", "styles", "numbering",
    "settings",
)  # fmt: skip


def faults(package: Package) -> Iterator[Fault]:
    """The faults of the body, and those between the stories."""
    yield from body_faults(package)
    yield from word_references.faults(
        _marks(package, package.blocks, range(len(package.blocks)), _marked_parts(package))
    )


def body_faults(package: Package, near: int = 0) -> Iterator[Fault]:
    """The faults within the blocks of the body, outwards from one block."""
    yield from _of_blocks(package, package.blocks, range(len(package.blocks)), near)


def new_faults(
    old: Package, new: Package, changed: Collection[str], unchanged: Sequence[Stretch]
) -> Iterator[Fault]:
    differing = hunks.between(old.blocks, new.blocks) if new.main in changed else []
    differing = [(a, b) for a, b in differing if not _is_retyped(old.blocks, a, new.blocks, b)]
    if new.main in changed or relationships.part_of(new.main) in changed:
        yield from _new_in_body(old, new, differing, unchanged)
    yield from _new_between_stories(old, new, changed, differing, unchanged)


def _is_retyped(old: BlockIndex, before: range, new: BlockIndex, after: range) -> bool:
    """Whether short blocks differ only in their characters, which no rule reads outside a text box."""
    if len(before) != len(after) or old.has_opaque or new.has_opaque or any(map(new.is_long, after)):
        return False
    pairs = zip(map(old.block, before), map(new.block, after), strict=True)
    return all(b"txbxContent" not in a and _TEXT.split(a) == _TEXT.split(b) for a, b in pairs)


def _new_in_body(
    old: Package, new: Package, differing: list[hunks.Hunk], unchanged: Sequence[Stretch]
) -> list[Fault]:
    index, before = new.blocks, [number for numbers, _ in differing for number in numbers]
    numbers = {number for _, after in differing for number in after}
    for _, after in differing:  # A block may have come to follow a w:sectPr, or the reverse.
        for number in (after.start - 1, after.stop - 1):
            if 0 <= number < len(index) - 1 and _is_section(index, number):
                numbers |= {number, number + 1}
    lost = {link.id for link in set(old.relationships(old.main)) - set(new.relationships(new.main))}
    affected = list(_values_at(index.data, {""}, lost))
    if index.head != old.blocks.head:
        affected += _literal_at(index.data, b"Requires")
    numbers.update(_blocks_at(index, affected))
    near = differing[0][0].start if differing else 0
    others = (fault for part in _marked_parts(old) for fault in parts.faults(old, part))
    shown = _excerpt(index, unchanged, chain(affected, _literal_at(index.data, b"chart")))
    had = _of_blocks(old, _excerpt(old.blocks, _as_opened(unchanged), ()), before)
    if not (suspects := without(_of_blocks(new, shown, sorted(numbers)), had)):
        return []
    if unchanged:  # What was left out may have had such faults already.
        return _new_in_body(old, new, differing, ())
    written = [number for _, after in differing for number in after]
    trees = _tree(old, old.blocks, before), _tree(new, index, written)
    copied = [fault for fault in suspects if parts.may_be_copied(fault, *trees)]
    own = [fault for fault in suspects if fault not in copied]
    return own + without(copied, chain(body_faults(old, near), others))


def _excerpt(index: BlockIndex, unchanged: Sequence[Stretch], offsets: Iterable[int]) -> BlockIndex:
    if not unchanged:
        return index
    from docpatch.verify.integrity import excerpts

    return excerpts.excerpt(index, unchanged, offsets)


def _as_opened(unchanged: Sequence[Stretch]) -> list[Stretch]:
    return [stretch._replace(shift=0) for stretch in unchanged]


def _is_section(index: BlockIndex, number: int) -> bool:
    return re.compile(rb"<(?:[^\s>:]+:)?sectPr").match(index.data, index.starts[number]) is not None


def _new_between_stories(
    old: Package,
    new: Package,
    changed: Collection[str],
    differing: list[hunks.Hunk],
    unchanged: Sequence[Stretch],
) -> list[Fault]:
    old_parts, new_parts = _marked_parts(old), _marked_parts(new)
    pairs = list(
        zip(
            _hunk_marks(old, [a for a, _ in differing], _as_opened(unchanged)),
            _hunk_marks(new, [b for _, b in differing], unchanged),
            strict=True,
        )
    )
    for part in {*old_parts, *new_parts}:
        if part in changed or (part in old_parts) != (part in new_parts):
            pairs.append(
                (
                    _marks(old, old.blocks, (), {part} & {*old_parts}),
                    _marks(new, new.blocks, (), {part} & {*new_parts}),
                )
            )
    moved = {mark for before, after in pairs for mark in _moved(before, after)}
    keys = {(mark.kind, mark.value) for mark in moved}
    # One more use of a style or list cannot break the others, which may be in every block.
    far = {(mark.kind, mark.value) for mark in moved if mark.kind not in (STYLE, LIST) or mark.role != "use"}
    if any(kind == FIELD for kind, _ in keys):
        keys |= word_references.FIELD_KEYS
    if not keys:
        return []
    suspects = list(_of_keys(new, keys, far, [n for _, after in differing for n in after], unchanged))
    return without(suspects, _of_keys(old, keys, keys, (), ()))


def _moved(before: list[Mark], after: list[Mark]) -> Iterator[Mark]:
    """The marks that came, went or changed places. Only what is left of a kind has an order that counts."""
    if before == after:
        return
    counts = Counter(before)
    counts.subtract(after)
    yield from (mark for mark, count in counts.items() if count)
    kept = [
        [m for m in marks if not counts[m] and m.role not in ("self", "use")] for marks in (before, after)
    ]
    if kept[0] != kept[1]:
        yield from kept[1]


def _of_keys(
    package: Package, keys: set[Key], far: set[Key], numbers: Iterable[int], unchanged: Sequence[Stretch]
) -> Iterator[Fault]:
    """The faults of some ids, judged from given blocks and from whatever else mentions the `far` ones."""
    index = package.blocks
    mentions = list(_mentions(index.data, far))
    numbers = sorted({*numbers, *_blocks_at(index, mentions)})
    names = [part for part in _marked_parts(package) if any(_mentions(package.markup(part), keys))]
    marks = _marks(package, _excerpt(index, unchanged, mentions), numbers, names)
    yield from word_references.faults(mark for mark in marks if (mark.kind, mark.value) in keys)


def _mentions(data: bytes, keys: set[Key]) -> Iterator[int]:
    """Offsets at which a mark with one of these keys may stand."""
    for kind in {kind for kind, _ in keys}:
        values = {value for of, value in keys if of == kind}
        if kind == FIELD:
            yield from _literal_at(data, b"fldCharType")
        else:
            yield from _values_at(data, word_references.attributes_of(kind), values)


def _literal_at(data: bytes, *literals: bytes) -> Iterator[int]:
    return (found.start() for literal in literals for found in re.finditer(literal, data))


def _values_at(data: bytes, attributes: set[str], values: set[str]) -> Iterator[int]:
    """Offsets of attributes with one of these values, or with an escape that may hide one."""
    wanted = {value.encode() for value in values}
    ahead = b"(?=%s|[^\"'&]*+&)" % b"|".join(map(re.escape, wanted)) if len(wanted) < _FEW_VALUES else b""
    for attribute in attributes if wanted else ():
        pattern = rb"""%s\s*+=\s*+["']%s((?<=")[^"<]*|[^'<]*)""" % (attribute.encode(), ahead)
        for found in re.finditer(pattern, data):
            if found[1] in wanted or b"&" in found[1]:
                yield found.start()


def _blocks_at(index: BlockIndex, offsets: Iterable[int]) -> set[int]:
    return {bisect_right(index.starts, offset) - 1 for offset in offsets} - {-1}


def _tree(package: Package, index: BlockIndex, numbers: Iterable[int]) -> Element:
    """The main part with only some of its blocks."""
    return xml.parse(b"".join([index.head, *map(index.block, numbers), index.tail]), package.main)


def _of_blocks(package: Package, index: BlockIndex, numbers: Sequence[int], near: int = 0) -> Iterator[Fault]:
    for start in sorted(range(0, len(numbers) or 1, _BATCH_BLOCKS), key=lambda start: abs(start - near)):
        # With one more block, to see whether anything follows a w:sectPr.
        root = _tree(package, index, numbers[start : start + _BATCH_BLOCKS + 1])
        yield from in_part(package.main, parts.of_tree(package, package.main, root))


def _marked_parts(package: Package) -> list[str]:
    return list(dict.fromkeys(package.related(package.main, *_MARKED)))


def _hunk_marks(
    package: Package, stretches: list[range], unchanged: Sequence[Stretch]
) -> Iterator[list[Mark]]:
    """The marks of each stretch. Short ones are parsed together: the root's start tag is long."""
    index = _excerpt(package.blocks, unchanged, _literal_at(package.blocks.data, *_ORDERED))
    for start in range(0, len(stretches), _BATCH_BLOCKS):
        batch = stretches[start : start + _BATCH_BLOCKS]
        singles = iter(index.parse([stretch[0] for stretch in batch if len(stretch) == 1]))
        for stretch in batch:
            is_single = len(stretch) == 1
            yield (
                word_references.collect(package.main, next(singles))
                if is_single
                else _marks(package, index, stretch, ())
            )


def _marks(package: Package, index: BlockIndex, numbers: Sequence[int], names: Iterable[str]) -> list[Mark]:
    marks: list[Mark] = []
    for start in range(0, len(numbers), _BATCH_BLOCKS):
        blocks = index.parse(list(numbers[start : start + _BATCH_BLOCKS]))
        marks += word_references.collect(package.main, xml.parent_of(blocks[0]))
    for part in names:
        with suppress(DocpatchError):  # An unreadable part is reported by its own check.
            marks += word_references.collect(part, package.xml(part))
    return marks
