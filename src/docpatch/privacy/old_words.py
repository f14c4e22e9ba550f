"""After text was replaced everywhere: warns of each place where the old words remain."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.privacy.sieve import Sieve
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.edit import Edit
from docpatch.text.model import ReplacedWords

if TYPE_CHECKING:
    from docpatch.privacy.remains import Remnant


def warn(edit: Edit, replaced: Sequence[ReplacedWords]) -> None:
    suspects = list(Sieve([own.needle for own in replaced]).suspects(edit.package))
    if not suspects and not any(own.is_sweeping for own in replaced):
        return
    from docpatch.privacy import remains
    from docpatch.privacy.finder import Finder

    finders = [Finder(own.needle, loose=True) for own in replaced]
    every = remains.unseen(edit.package, finders, suspects)
    for words, finder, found in zip(replaced, finders, every, strict=True):
        # That one tracked replacement leaves its old text struck out is no news.
        left = [own for own in found if words.is_sweeping or not _is_own_deletion(edit, own)]
        unread = remains.in_bytes(edit.package, finder, with_media=False) if words.is_sweeping else ()
        if places := "; ".join(filter(None, [remains.listed(edit.model, left), *unread])):
            name = excerpt(words.needle.find, 40)
            edit.warn(f'"{name}" remains in: {places}. redact removes words from the whole file.')


def _is_own_deletion(edit: Edit, remnant: "Remnant") -> bool:
    marks = (xml.ancestor(cut.slot.element, W.del_) for cut in remnant.cuts)
    return any(mark is not None and mark not in edit.package.places for mark in marks)
