"""Two Word versions without the blocks, rows, cells and runs that have the same bytes in both.

A redline is made and proved on those. Each stretch that is left out leaves a holder: one small element with words
of its own, which must come through the redline untouched.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, groupby, pairwise
from typing import NamedTuple

from docpatch.compare.facts import markup_of
from docpatch.compare.word_styles import STYLE_USE
from docpatch.package.blocks import LONG_BYTES, BlockIndex, Stretch
from docpatch.package.namespaces import URIS, W
from docpatch.package.package import Package
from docpatch.verify import members
from docpatch.verify.integrity import hunks, new_faults

WORTHWHILE_BYTES = LONG_BYTES
_CONTEXT = 2
"""So many siblings stay beside a place where some have come or gone."""
# What ties an element to others, or can mean something else in each version.
_TIES = (rb"id(?<=[:\s]id)[\s=]", b"fldChar", b"nstrText", b"Merge", b"sectPr")
_PENDING = re.compile(rb"author\s*=|tblGridChange")
_WORD = re.compile(rb">[^<\w]*\w")
_APART = [sign.encode() for sign in ' ()[]:"“”']
_ENDS_A_WORD = (b"<w:tab/></w:r>", *(sign + b"</w:t></w:r>" for sign in _APART))
_STARTS_A_WORD = re.compile(
    rb"<w:r[^>]*>(?:<w:rPr>.*?</w:rPr>)?+(?:<w:tab/>|<w:t(?: [^>]*)?>[.,]?(?:%s))"
    % b"|".join(map(re.escape, _APART))
)
_MARK = b"`docpatchstretch"
_RUN = b"<w:r><w:t>" + _MARK + b"%d`</w:t></w:r>"
_PARAGRAPH = b"<w:p>" + _RUN + b"</w:p>"
_CELL = b"<w:tc>" + _PARAGRAPH + b"</w:tc>"
_ROW = b'<w:tr><w:tc><w:tcPr><w:gridSpan w:val="%d"/></w:tcPr>%s</w:tc></w:tr>'
_KINDS = {
    b"w:p": "blocks",
    b"w:tbl": "blocks",
    b"w:tr": "rows",
    b"w:tc": "cells",
    b"w:r": "runs",
    b"w:proofErr": "runs",
}


class _Cut(NamedTuple):
    stretch: Stretch
    """In the old version, and shifted in the new."""
    start: int
    end: int
    holder: bytes


class Abridged:
    def __init__(self, old: Package, new: Package) -> None:
        self._old, self._new = old, new
        is_plain = _is_plain(old) and _is_plain(new)
        self._cuts = list(_Cutter(old, new).among(old.blocks, new.blocks, 0)) if is_plain else []

    def __bool__(self) -> bool:
        return sum(cut.end - cut.start for cut in self._cuts) > WORTHWHILE_BYTES

    def versions(self) -> tuple[Package, Package]:
        olds = (cut[1:] for cut in self._cuts)
        news = ((start + own.shift, end + own.shift, holder) for own, start, end, holder in self._cuts)
        return Package(_with_replaced(self._old, olds)), Package(_with_replaced(self._new, news))

    def restored(self, data: bytes) -> bytes | None:
        """A file made from the old version, with the stretches back. None if it changed what holds their places."""
        short, old = Package(data), self._old
        body = short.read(short.main)
        spans, unchanged, growth, reached = [], [], 0, 0
        for stretch, start, end, holder in self._cuts:
            if (found := body.find(holder, reached)) < 0:
                return None
            spans.append((found, reached := found + len(holder), old.blocks.data[start:end]))
            if stretch.pieces is not old.blocks and len(stretch.numbers) > 2 and b"<w:p>" in holder:
                unchanged.append(stretch._replace(shift=found + growth - start))
            growth += end - start - len(holder)
        if body.count(_MARK) != len(spans):
            return None
        whole = Package(data := _with_replaced(short, spans))
        whole.blocks_like(old)
        changed = members.changed_members(old, whole, {part: part for part in old.parts if whole.has(part)})
        return None if new_faults(old, whole, changed, [self._new], unchanged) else data


class _Cutter:
    def __init__(self, old: Package, new: Package) -> None:
        self._body, self._numbers = old.blocks, count()
        lists = [
            [markup_of(side.xml(own)) for own in side.related(side.main, "numbering")] for side in (old, new)
        ]
        ties = _TIES if lists[0] == lists[1] else (*_TIES, b"numId")
        places = [found.start() for tie in ties for found in re.finditer(tie, old.blocks.data)]
        self._ties = sorted([*places, *_uses_of_undefined_styles(old, new)])

    def among(self, old: BlockIndex, new: BlockIndex, columns: int) -> Iterator[_Cut]:
        """The cuts among two lists of siblings and inside them, in order. `columns` are those of their table."""
        ends = (range(len(old), len(old)), range(len(new), len(new)))
        every = [(range(0), range(0)), *hunks.between(old, new), ends]
        margins = [0 if _names(old, before) == _names(new, after) else _CONTEXT for before, after in every]
        for ((before, after), margin), ((following, _), end_margin) in pairwise(
            zip(every, margins, strict=True)
        ):
            edited = (filter(old.is_long, before), filter(new.is_long, after)) if margin else (before, after)
            for i, j in zip(*edited, strict=False):
                yield from self._inside(old, new, i, j, columns)
            shared = range(before.stop + margin, following.start - end_margin)
            yield from self._of_shared(old, new, shared, after.stop - before.stop, columns)

    def _inside(self, old: BlockIndex, new: BlockIndex, i: int, j: int, columns: int) -> Iterator[_Cut]:
        """A short control stays whole, as its text may be stored elsewhere too."""
        name = old.name(i)
        is_opened = name in (b"w:p", b"w:tbl", b"w:tr", b"w:tc") or (
            name.startswith(b"w:sdt") and old.is_long(i)
        )
        if is_opened and name == new.name(j):
            inner = old.children(i), new.children(j)
            counts = set(map(_count_columns, inner)) if name == b"w:tbl" else {columns}
            yield from self.among(*inner, counts.pop()) if len(counts) == 1 else ()

    def _of_shared(
        self, old: BlockIndex, new: BlockIndex, shared: range, step: int, columns: int
    ) -> Iterator[_Cut]:
        """Those siblings are the same in the new version, `step` places further on."""

        def cut(numbers: range, holder: bytes) -> Iterator[_Cut]:
            start, end, other = old.starts[numbers[0]], old.ends[numbers[-1]], new.starts[numbers[0] + step]
            if new.data.startswith(memoryview(old.data)[start:end], other):
                yield _Cut(Stretch(old, numbers, other - start), start, end, holder % next(self._numbers))

        def is_between_words(number: int) -> bool:
            return _is_between_words(old, number) and _is_between_words(new, number + step)

        for kind, group in groupby(shared, partial(self._kind, old)):
            own = list(group)
            if kind == "rows" and columns:
                yield from cut(range(own[0], own[-1] + 1), _ROW % (columns, _PARAGRAPH))
            elif kind == "cells":
                for number in own:
                    yield from cut(range(number, number + 1), _CELL)
            elif kind == "blocks" and (edges := [n for n in own if old.name(n) == b"w:p"]):
                yield from cut(range(edges[0], edges[-1] + 1), _PARAGRAPH)
            elif kind == "runs":
                edges = list(filter(is_between_words, [*own, own[-1] + 1]))
                if edges[1:] and _WORD.search(old.data, old.starts[edges[0]], old.ends[edges[-1] - 1]):
                    yield from cut(range(edges[0], edges[-1]), _RUN)
            else:
                for number in own:
                    # A block of the body that is the same in both is parsed only if there is something to settle.
                    if old is not self._body or _PENDING.search(old.block(number)):
                        yield from self._inside(old, new, number, number + step, columns)

    def _kind(self, siblings: BlockIndex, number: int) -> str | None:
        """None for what cannot be left out."""
        start, end = siblings.starts[number], siblings.ends[number]
        kind = _KINDS.get(siblings.name(number))
        is_wide = kind == "cells" and siblings.data.find(b"gridSpan", start, end) >= 0
        return None if is_wide or bisect_left(self._ties, start) < bisect_left(self._ties, end) else kind


def _uses_of_undefined_styles(old: Package, new: Package) -> list[int]:
    """Where the old body names a style that a version lacks. If their styles differ, the redline may define it."""
    olds, news = (
        {
            style.get(W.styleId, "").encode()
            for part in side.related(side.main, "styles")
            for style in side.xml(part).iterchildren(W.style)
        }
        for side in (old, new)
    )
    uses, shared = STYLE_USE.finditer(old.blocks.data) if olds != news else (), olds & news
    return [use.start() for use in uses if use[1] not in shared]


def _is_plain(package: Package) -> bool:
    """Whether the body is stored as it is indexed, and the holders' markup means in it what it should."""
    index, bound = package.blocks, f'xmlns:w="{URIS["w"]}"'.encode()
    is_as_stored = not package.is_strict and package.size(package.main) == len(index.data)
    is_bound = bound in index.head and index.data.count(b"xmlns:w=") == index.data.count(bound)
    return is_as_stored and is_bound and not index.has_opaque


def _names(siblings: BlockIndex, numbers: range) -> list[bytes]:
    return list(map(siblings.name, numbers))


def _count_columns(of_table: BlockIndex) -> int:
    grids = (of_table.block(n) for n in range(min(len(of_table), 4)) if of_table.name(n) == b"w:tblGrid")
    return next(grids, b"").partition(b"tblGridChange")[0].count(b"<w:gridCol")


def _is_between_words(of_paragraph: BlockIndex, number: int) -> bool:
    """Whether no word runs on into this child, since a word is tracked whole."""
    if number in (0, len(of_paragraph)) or of_paragraph.name(number - 1) == b"w:pPr":
        return True
    data, start, end = of_paragraph.data, of_paragraph.starts[number], of_paragraph.ends[number]
    return data.endswith(_ENDS_A_WORD, 0, of_paragraph.ends[number - 1]) or bool(
        _STARTS_A_WORD.match(data, start, end)
    )


def _with_replaced(package: Package, spans: Iterable[tuple[int, int, bytes]]) -> bytes:
    """The file, with other bytes for some spans of its main part."""
    data, parts, reached = package.read(package.main), [], 0
    for start, end, new in spans:
        parts += [data[reached:start], new]
        reached = end
    changed = Package(package.archive)
    changed.write(changed.main, b"".join([*parts, data[reached:]]))
    return changed.to_bytes()
