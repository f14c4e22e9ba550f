"""Removing words from the whole file."""

import re
from collections import Counter
from functools import partial
from itertools import accumulate
from typing import ClassVar

from docpatch.errors import DocpatchError, first_few
from docpatch.package.package import Package
from docpatch.privacy import locations, remains
from docpatch.privacy.finder import Finder
from docpatch.privacy.redaction import Redaction
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.claims import Absence
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.operation import Operation
from docpatch.protocol.unused_parts import Sweeper
from docpatch.text.needle import Needle
from docpatch.text.text_matches import Count

_UNREAD = {
    "picture": r"\.(?:png|jpe?g|jfif|gif|bmp|tiff?|[ew]m[fz]|svg|wdp|pdf|webp)$|media/image",
    "audio or video": "media/",
    "macro": "vba",
    "font": "fonts?/",
    "printer setting": "printersettings",
    "OLE object": "embeddings/|activex|ole",
}
_MOST_NAMED = 3


class Redact(Operation, tag="redact", kw_only=True):
    """Remove words from every place in the file that can hold them, and prove them gone. Never tracked.

    That is all text, hidden and deleted text, comments, field codes, link addresses, alt text, names, properties,
    custom XML, charts, workbooks and masters. Pixels and OLE objects cannot be read: the receipt names them, and
    the patch is refused if their bytes hold the words.
    """

    risk = "high"
    needs_target = False
    is_of_whole_file = True
    text_field, needs_text, takes_tags = "replace", False, False
    example: ClassVar = {"find": "Acme", "replace": "[client]", "ignore_case": True}

    find: str
    replace: str = "[redacted]"
    marked: Marked | None = None
    expect_count: Count = "all"
    regex: bool = False
    ignore_case: bool = False
    whole_word: bool = False
    exact: bool = False

    def run(self, edit: Edit) -> None:
        needle = Needle(
            self.find,
            regex=self.regex,
            ignore_case=self.ignore_case,
            whole_word=self.whole_word,
            exact=self.exact,
        )
        if re.search(r"[\n\t\v]", self.replace) or (self.regex and re.search(r"\\[nt]", self.replace)):
            raise DocpatchError(
                "INVALID_REQUEST", '"replace" goes into names too, so it may hold no break or tab.'
            )
        if not self.regex and needle.hits(self.replace):
            raise DocpatchError("INVALID_REQUEST", '"replace" holds the words to remove. Choose another.')
        Sweeper(edit.steps).sweep(final=True)  # An earlier operation may have deleted what cannot be read.
        finder = Finder(needle, loose=True)
        redaction = Redaction(edit, finder, self.replace)
        redaction.run(edit.steps)
        if redaction.blocked:
            named = ", ".join(_with_holders(edit, part) for part in redaction.blocked[:10])
            view = "shapes" if edit.package.format == "slides" else "images"
            message = (
                f"The words are in the bytes of {named}, which cannot be edited. "
                f"Delete that object earlier in the patch (the {view} view gives its address), or remove it in Office."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message, parts=redaction.blocked[:50])
        self._require_count(redaction.counts)
        edit.steps.require_absent(Absence(needle.hits, finder.literal, needle.crosses_paragraphs))
        edit.last_checks.append(partial(_require_not_brought_back, finder, edit.position))
        edit.tally["removed"] = dict(+redaction.counts)
        self._warn(edit, finder, redaction)

    def _require_count(self, counts: Counter[str]) -> None:
        if (total := counts.total()) != self.expect_count and not (self.expect_count == "all" and total):
            message = (
                f'"{excerpt(self.find, 80)}" occurs {total} times in the file, not {self.expect_count}. '
                'Check its spelling with search, or set "ignore_case" or "expect_count".'
            )
            raise DocpatchError("COUNT_MISMATCH", message, count=total, places=dict(+counts))

    def _warn(self, edit: Edit, finder: Finder, redaction: Redaction) -> None:
        is_exact = not self.ignore_case and not finder.any_case.hits(self.replace)
        recased = Finder(finder.any_case, loose=False)
        if is_exact and (others := remains.among(redaction.passages, [recased])[recased]):
            edit.warn(
                f'In other letter case it remains in: {remains.listed(edit.model, others)}. Set "ignore_case".'
            )
        if named := _named(edit.package, redaction.unread):
            edit.warn(f"These cannot be read, so look at them: {named}.")


def _with_holders(edit: Edit, part: str) -> str:
    """A part's name, with the shapes or paragraphs that show it. For a part of an embedded file, those of that file."""
    package, holders = edit.package, list[str]()
    outer = next((name for name in accumulate(part.split("/"), "{}/{}".format) if package.has(name)), part)
    for source, link in package.incoming.links_to(outer):
        if (package.types.of(source) or "").endswith("+xml"):
            users = package.xml(source).xpath("//*[@*[.=$id]]", id=link.id)
            holders += (locations.path(edit.model, source, user) for user in users[:1])
    return f"{part} (in {first_few(holders, _MOST_NAMED)})" if holders else part


def _require_not_brought_back(finder: Finder, position: int, edit: Edit) -> None:
    if edit.position > position and (found := remains.anywhere(edit.package, [finder])[finder]):
        places = remains.listed(edit.model, found)
        message = f"A later operation brings the redacted words back, in: {places}. Put redact last."
        raise DocpatchError("INVALID_REQUEST", message, operation_index=position)


def _named(package: Package, parts: list[str]) -> str:
    by_kind: dict[str, list[str]] = {}
    for part in parts:
        kind = next((kind for kind, name in _UNREAD.items() if re.search(name, part.lower())), "other data")
        by_kind.setdefault(kind, []).append(part)
    by_kind["ink"] = [part for part in package.parts if "inkml" in (package.types.of(part) or "")]
    return "; ".join(
        f"{kind} ({first_few(own, _MOST_NAMED)})"
        for kind, own in by_kind.items()
        if own and kind not in ("font", "printer setting")
    )
