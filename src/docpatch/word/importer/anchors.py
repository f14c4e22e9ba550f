"""Keeps the bookmarks, fields and ranges of copied content whole, and its references on their own targets."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count

from docpatch.package import fields, order, xml
from docpatch.package.fields import Field
from docpatch.package.namespaces import W15, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.fields.field_codes import write_code
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs import reader

_RANGES = (
    "bookmark", "moveFromRange", "moveToRange", "customXmlInsRange", "customXmlDelRange",
    "customXmlMoveFromRange", "customXmlMoveToRange",
)  # fmt: skip
_MARKERS = {W(name + end): name for name in _RANGES for end in ("Start", "End")}
_REFERRING = {"REF": "", "PAGEREF": "", "NOTEREF": "", "HYPERLINK": "\\l", "TOC": "\\b"}
_LONGEST_NAME = 40
_IMPORTED = "_Imported"


class Anchors:
    def __init__(self, edit: Edit, source: WordModel, *, is_version: bool) -> None:
        self._edit, self._source, self._is_version = edit, source, is_version
        self.names: dict[str, str] = {}
        """The name that each copied bookmark has here, by its case-folded name in the source."""

    def mend(self, copies: Sequence[Element]) -> None:
        """For copies that have a parent, but are not in the document yet."""
        self._ranges(copies)
        leaves = (leaf for copy in copies for leaf in copy.iter(*fields.LEAVES, W.fldSimple))
        for field in fields.read_fields(leaves):
            self._field(field) if field.is_whole else _unlink(field)
        for copy in copies:
            for link in copy.iter(W.hyperlink):
                if name := self.names.get(link.get(W.anchor, "").casefold()):
                    link.set(W.anchor, name)
            for marker in list(copy.iter(W.permStart, W.permEnd)):  # They would open a protected document.
                xml.remove(marker)
            for control in () if self._is_version else copy.iter(W.sdtPr):
                # Word would fill a bound control with this document's value.
                order.drop(control, W.dataBinding, W15.dataBinding, W.placeholder)

    def _ranges(self, copies: Sequence[Element]) -> None:
        markers = [marker for copy in copies for marker in copy.iter(*_MARKERS)]
        keys = [(_MARKERS[str(marker.tag)], marker.get(W.id), xml.in_fallback(marker)) for marker in markers]
        counts, ids = Counter(keys), dict[object, str]()
        dropped = {key for key, own in zip(keys, markers, strict=True) if own.get(W.name) == "_GoBack"}
        for marker, key in zip(markers, keys, strict=True):
            if counts[key] != 2 or key in dropped or (key[2] and key[0] == "bookmark"):
                xml.remove(marker)
                continue
            if key not in ids:
                ids[key] = word_state(self._edit).ids.annotation()
            marker.set(W.id, ids[key])
            if marker.tag == W.bookmarkStart:
                marker.set(W.name, self._free(marker.get(W.name, "")))

    def _free(self, name: str) -> str:
        others = (f"{name[: _LONGEST_NAME - len(str(n)) - 1]}_{n}" for n in count(2))
        is_free = name.casefold() not in self._taken
        free = name if is_free else next(own for own in others if own.casefold() not in self._taken)
        self._taken.add(free.casefold())
        if known := word_state(self._edit).bookmark_names:
            known.add(free.casefold())
        if not is_free and not name.startswith("_"):
            self._edit.warn(f'This document has a bookmark "{name}", so the imported one is "{free}".')
        self.names.setdefault(name.casefold(), free)
        return free

    def _field(self, field: Field) -> None:
        if field.name not in _REFERRING:
            return
        arguments = fields.arguments(field.instruction)
        name = arguments.get(_REFERRING[field.name], "")
        if not name or (field.name == "HYPERLINK" and arguments.get("")):
            return
        if (new := self.names.get(name.casefold())) is None:
            if not self._is_version and name.casefold() in self._theirs and field.name != "TOC":
                self._edit.warn("References to places that were not imported became plain text.")
                _unlink(field)
        elif new.casefold() != name.casefold():
            head, tail = re.findall(r"(?s)(\s*\S+)(.*)", field.instruction)[0]
            write_code(
                self._edit,
                field,
                head + re.sub(rf"(?<![\w\\]){re.escape(name)}(?!\w)", lambda _: new, tail, count=1),
            )

    @cached_property
    def _taken(self) -> set[str]:
        return word_model(self._edit).bookmark_names()

    @cached_property
    def _theirs(self) -> set[str]:
        return self._source.bookmark_names()


def confine_contents(edit: Edit, originals: Sequence[Element]) -> None:
    """Have the tables of contents in a source's blocks go on listing those blocks alone, once they join other text."""
    leaves = (leaf for block in originals for leaf in block.iter(*fields.LEAVES, W.fldSimple))
    tables = [
        field
        for field in fields.read_fields(leaves)
        if field.name == "TOC" and "\\b" not in fields.arguments(field.instruction)
    ]
    if tables and any(word_model(edit).body.texts):
        paragraphs = [own for block in originals for own in reader.paragraphs_in(block)]
        first, last = paragraphs[0], paragraphs[-1]
        start = xml.make(W.bookmarkStart, {W.id: _IMPORTED, W.name: _IMPORTED})
        first.insert(reader.content_start(first), start)
        last.append(xml.make(W.bookmarkEnd, {W.id: _IMPORTED}))
        edit.warn(
            "An imported table of contents lists its own part, as its source had it. refresh_fields renews it."
        )
        for field in tables:
            write_code(edit, field, f"{field.instruction.rstrip()} \\b {_IMPORTED} ")


def _unlink(field: Field) -> None:
    """Leave only its result."""
    for leaf in field.own_leaves:
        if (parent := leaf.getparent()) is None:
            continue
        for child in [c for c in leaf if c.tag != W.fldData] if leaf.tag == W.fldSimple else ():
            leaf.addprevious(child)
        parent.remove(leaf)
        if parent.tag == W.r and reader.is_bare_run(parent):
            xml.remove(parent)
