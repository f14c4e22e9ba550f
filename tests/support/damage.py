"""Plants damage inside the steps of an operation, as a fault in its own code would, and expects each to be refused.

A plant is made while the step is open, in the very elements that its claim names. One of each kind is tried for each
kind of claim that the operation makes.
"""

from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from lxml import etree
from msgspec.structs import replace

from docpatch import DocpatchError
from docpatch.engine import runner
from docpatch.package import order, xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import A, C, W
from docpatch.protocol import claims
from docpatch.verify.replay import Replay
from support import build

REFUSED = Counter()
"""The plants that this process has seen refused, by kind."""

_MARKERS = (W.bookmarkStart, W.commentReference, W.footnoteReference, W.drawing, W.lastRenderedPageBreak)


def _first(elements, *tags, where=lambda element: True):
    return next((found for element in elements for found in element.iter(*tags) if where(found)), None)


def _text(claim, region):
    if (leaf := _first(region, W.t, A.t, C.v, where=lambda leaf: leaf.text)) is not None:
        # A zero after a fraction would be the same number.
        return lambda: setattr(leaf, "text", "1" + leaf.text if leaf.tag == C.v else leaf.text + "0")
    return None


def _value(claim, region):
    """The text of an element that holds a value, such as a title."""
    leaf = next((e for e in region if e.text and not len(e) and claim.was_there(e)), None)
    return None if leaf is None else lambda: setattr(leaf, "text", leaf.text + "0")


def _formatting(claim, region):
    """A property that no operation sets, on a run with text."""
    run = _first(region, W.r, A.r, where=lambda run: run.findtext("{*}t"))
    if run is None:
        return None
    if run.tag == A.r:
        return lambda: order.ensure(run, A.rPr).set("kern", "1234")
    return lambda: order.put(order.ensure(run, W.rPr), xml.make(W.kern, {W.val: "123"}))


def _marker(claim, region):
    """Drop a marker that was there before, or else add one."""
    if (marker := _first(region, *_MARKERS, where=claim.was_there)) is not None:
        return lambda: xml.remove(marker)
    if (run := _first(region, W.r, where=lambda run: run.find(W.t) is not None)) is not None:
        return lambda: run.append(xml.make(W.softHyphen))
    return None


def _sibling(claim, region):
    """Change a neighbour of what the step edits."""
    places = (*region, *claim.beside)
    others = (other for e in places for other in (*e.itersiblings("*"), *e.itersiblings("*", preceding=True)))
    found = next((other for other in others if other not in region and other.tag != UNLOADED), None)
    if found is None and claim.beside:
        found = claim.beside[0]
    return None if found is None or found.tag == UNLOADED else lambda: found.set("stray", "1")


def _animation(claim, region):
    effect = _first(region, "{*}cTn", where=lambda node: node.get("presetID") and claim.was_there(node))
    return None if effect is None else lambda: effect.set("repeatCount", "7000")


KINDS = {
    "text": _text,
    "value": _value,
    "formatting": _formatting,
    "marker": _marker,
    "sibling": _sibling,
    "animation": _animation,
}


class _Seen(NamedTuple):
    beside: list
    was_there: object


def _region(claim):
    """The elements that a claim lets a step work in."""
    match claim:
        case claims.Splice():
            return list(claim.news)
        case claims.Insertion():
            return list(claim.elements)
        case claims.Removal():
            return []
        case claims.Resolution(mark, _, into):
            return [next(mark.iterancestors(W.p, W.tbl), mark.getparent()) if into is None else into]
        case claims.Unwrapping():
            return [xml.parent_of(claim.wrapper)]
    return [claim.element]


class _Saboteur:
    """Numbers the chances for damage in the last operation, and takes the one that is `wanted`."""

    def __init__(self, operation_count, wanted=None):
        self.chances, self._wanted, self._left, self._depth = {}, wanted, operation_count, 0

    def offer(self, kind, claim, damage):
        key = (kind, type(claim).__name__)
        if damage is not None and not self._left and key not in self.chances:
            self.chances[key] = True
            if key == self._wanted:
                return damage()
        return None

    @contextmanager
    def installed(self):
        checking, follow, run_one = Replay.checking, Replay.follow, runner._run_one

        def counting(*arguments):
            self._left -= 1
            return run_one(*arguments)

        @contextmanager
        def sabotaged(replay, claim):
            removed = claim.element if isinstance(claim, claims.Removal) else None
            beside = (
                []
                if removed is None
                else [e for e in (removed.getnext(), removed.getprevious()) if e is not None]
            )
            seen, region = _Seen(beside, replay.copy.edited.places.__contains__), _region(claim)
            if isinstance(claim, claims.Insertion) and not self._depth:
                self.offer("new text", claim, _words(region))
            with checking(replay, claim):
                self._depth += 1
                try:
                    yield
                finally:
                    self._depth -= 1
                for kind, find in KINDS.items() if not self._depth else ():
                    if not self._left and (kind, type(claim).__name__) not in self.chances:
                        self.offer(kind, claim, find(seen, region))

        def sabotaged_part(replay, claim):
            content = getattr(claim, "content", None)
            if isinstance(content, etree._Element):
                self.offer("new text", claim, _words([content]))
            elif isinstance(content, bytes) and claim.part.endswith(".xlsx") and _is_edited(replay, claim):
                claim = replace(
                    claim, content=self.offer("cell", claim, lambda: _with_wrong_cell(content)) or content
                )
            follow(replay, claim)

        with (
            mock.patch.object(Replay, "checking", sabotaged),
            mock.patch.object(Replay, "follow", sabotaged_part),
            mock.patch.object(runner, "_run_one", counting),
        ):
            yield self


def _words(elements):
    leaf = _first(elements, W.t, A.t, where=lambda leaf: leaf.text and not xml.in_fallback(leaf))
    return None if leaf is None else lambda: setattr(leaf, "text", leaf.text + "0")


def _is_edited(replay, claim):
    """A workbook that is copied with its chart is only bytes."""
    return not isinstance(claim, claims.NewPart)


def _with_wrong_cell(workbook):
    members = build.unzipped(workbook)
    name = next(name for name in sorted(members) if name.startswith("xl/worksheets/sheet"))
    sheet = etree.fromstring(members[name])
    rows = sheet.find("{*}sheetData")
    row = etree.SubElement(rows, rows.tag.replace("sheetData", "row"), r="90000")
    cell = etree.SubElement(row, row.tag.replace("}row", "}c"), r="A90000")
    etree.SubElement(cell, row.tag.replace("}row", "}v")).text = "5000"
    return build.zipped(members | {name: etree.tostring(sheet)})


def refuses_every_plant(apply, operation_count):
    """`apply` runs a patch and gives the file's bytes. Returns them for the run without damage."""
    with _Saboteur(operation_count).installed() as survey:
        clean = apply()
    for chance in survey.chances:
        try:
            with _Saboteur(operation_count, chance).installed():
                result = apply()
        except DocpatchError as error:
            assert error.code == "VERIFICATION_FAILED", (chance, error)
            REFUSED[chance[0]] += 1
        else:
            # A later step of the operation may remove or overwrite the damaged element.
            assert result == clean, f"{chance[0]} damage inside a step of kind {chance[1]} was published"
    return clean
