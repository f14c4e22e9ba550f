"""After text was replaced everywhere: warns of each place where the old words remain."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from docpatch.errors import first_few
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.privacy.sieve import Sieve
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.edit import Edit
from docpatch.text.model import ReplacedWords, format_model
from docpatch.text.needle import Needle

if TYPE_CHECKING:
    from docpatch.privacy.finder import Finder
    from docpatch.privacy.remains import Remnant

_SHORTEST_NAME, _MOST_LISTED = 4, 8


class _Phrase(msgspec.Struct):
    """Words that were replaced, and what finds them."""

    words: ReplacedWords
    finder: "Finder"
    recased: "Finder | None"
    """Finds them in any letter case, if that counts."""


def warn(edit: Edit, replaced: Sequence[ReplacedWords]) -> None:
    suspects = list(Sieve([own.needle for own in replaced]).suspects(edit.package))
    if not suspects and not any(own.is_sweeping for own in replaced):
        return
    from docpatch.privacy import remains, unparsed
    from docpatch.privacy.finder import Finder

    any_case = _in_any_case(edit, replaced)
    phrases = [
        _Phrase(
            own,
            Finder(own.needle, loose=True),
            Finder(any_case[own], loose=False) if own in any_case else None,
        )
        for own in dict.fromkeys(replaced)
    ]
    finders = [finder for own in phrases for finder in (own.finder, own.recased) if finder]
    remnants = remains.unseen(edit.package, finders, suspects)
    traces = unparsed.traces(
        edit.package, [own.finder for own in phrases if own.words.is_sweeping], is_brief=True
    )
    for phrase in phrases:
        # That one tracked replacement leaves its old text struck out is no news.
        left = [
            own
            for own in remnants[phrase.finder]
            if phrase.words.is_sweeping or not _is_own_deletion(edit, own)
        ]
        if phrase.recased:
            known = {own.cuts[0] for own in left}
            left += [own for own in remnants[phrase.recased] if own.cuts[0] not in known]
        if places := remains.listed(edit.model, left, traces.get(phrase.finder, ())):
            name = excerpt(phrase.words.needle.find, 40)
            edit.warn(f'"{name}" remains in: {places}. redact removes words from the whole file.')


def warn_of_other_case(edit: Edit, replaced: Sequence[ReplacedWords]) -> None:
    """In the text that a reader sees."""
    from docpatch.text import search

    model = format_model(edit)
    for words, needle in _in_any_case(edit, replaced).items():
        if others := [
            node
            for node, text, start, end in search.places(model, needle, None)
            if not words.needle.hits(text[start:end])
        ]:
            places = first_few(list(dict.fromkeys(others)), _MOST_LISTED, model.path)
            edit.warn(f'"{excerpt(words.needle.find, 40)}" remains in other letter case in: {places}.')


def _in_any_case(edit: Edit, replaced: Sequence[ReplacedWords]) -> dict[ReplacedWords, Needle]:
    """What finds words that were replaced everywhere in another letter case, unless that is their replacement's.

    A short word in another case, as "us" for "US", is mostly another word.
    """
    new = "\n".join(text for texts, _ in edit.replacements for text in texts)
    needles = {
        own: Needle(own.needle.find, ignore_case=True, whole_word=True)
        for own in replaced
        if own.is_sweeping
        and len(own.needle.literal) >= _SHORTEST_NAME
        and own.needle.find.swapcase() != own.needle.find
    }
    return {own: needle for own, needle in needles.items() if not needle.hits(new)}


def _is_own_deletion(edit: Edit, remnant: "Remnant") -> bool:
    marks = (xml.ancestor(cut.slot.element, W.del_) for cut in remnant.cuts)
    return any(mark is not None and mark not in edit.package.places for mark in marks)
