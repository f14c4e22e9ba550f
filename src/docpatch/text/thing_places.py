"""Decides which of the new words a note's mark follows, or a gap between old words lies between."""

from collections.abc import Sequence

from docpatch.text.word_matching import STOPS, Matching, Word

_CLOSERS = frozenset("\"')]»")
SHORT = 3
"""The most words that may change together and still be taken for a change of wording."""


class DoubtError(Exception):
    """Something cannot be placed with confidence."""


def after_note_word(matching: Matching, before: int, floor: int) -> int | None:
    """The index of the new word that a note's mark follows, or None if its words went.

    It stood after `before` old words, of which those below `floor` belong to an earlier note.
    """
    old = matching.old
    last = next((i for i in range(before - 1, -1, -1) if old[i].is_word), -1)
    if last < 0:
        return -1
    marks = [old[i].key for i in range(last + 1, before)]
    ends_sentence = not STOPS.isdisjoint(marks) or before == len(old) or old[before].key in STOPS
    first = last
    while first > floor and (old[first - 1].key not in STOPS if ends_sentence else old[first - 1].is_word):
        first -= 1
    words = [i for i in range(first, last + 1) if old[i].is_word]
    fates = [matching.fate[i] for i in words if i in matching.fate]
    if len(fates) == len(words) and not any(_has_words(matching.new, fate.new) for fate in fates):
        if first and old[first - 1].key == "(":  # It may be on the aside, or on the sentence.
            raise DoubtError
        return None
    at = _end_of_sentence(matching, words) if ends_sentence else _end_of_word(matching, last, before)
    if at is None:
        return None
    new = matching.new
    for step in range(3 if marks else 0):
        key = new[at + 1].key if at + 1 < len(new) else ""
        if key in STOPS or key in marks or key in _CLOSERS or (not step and key in (",", ";", ":")):
            at += key not in STOPS or ends_sentence or step < len(marks)
    return at


def _has_words(words: Sequence[Word], indexes: range) -> bool:
    return any(words[index].is_word for index in indexes)


def _last_word(words: Sequence[Word], indexes: range) -> int:
    """Of the first sentence among them."""
    found = indexes.start - 1
    for index in indexes:
        if words[index].key in STOPS and found >= indexes.start:
            break
        found = index if words[index].is_word else found
    return found


def _end_of_word(matching: Matching, last: int, before: int) -> int | None:
    if last in matching.target:
        return matching.target[last]
    old, new = matching.fate[last]
    reaches_past = _has_words(matching.old, range(before, old.stop))
    if not _has_words(matching.new, new):
        if reaches_past:
            return None
        if len(old) == 1:
            return matching.target[last - 1]
    elif len(old) == len(new) <= SHORT:
        return new[last - old.start]
    elif not reaches_past and max(len(old), len(new)) <= 2 * SHORT:
        return _last_word(matching.new, new)
    raise DoubtError


def _end_of_sentence(matching: Matching, words: list[int]) -> int:
    old, new, own = matching.old, matching.new, range(words[0], words[-1] + 1)
    kept = [i for i in words if i in matching.target]
    is_all = not _has_words(old, range(own.start)) and not _has_words(old, range(own.stop, len(old)))
    if 3 * sum(len(old[i].key) for i in kept) < sum(len(old[i].key) for i in words):
        fate = matching.fate.get(words[-1])
        if is_all:
            return max((j for j, word in enumerate(new) if word.is_word), default=-1)
        is_reworded = fate is not None and len(fate.old) == len(fate.new) <= SHORT and len(kept) > 0
        is_shortened = not any(matching.fate[i].new for i in words if i in matching.fate)
        if not (is_reworded or (is_shortened and len(kept) > 1)):
            raise DoubtError
    places = [matching.target[i] for i in kept]
    for fate in {matching.fate[i] for i in words if i in matching.fate}:
        if _has_words(new, fate.new) and fate.old.start >= own.start:
            if _has_words(old, range(own.stop, fate.old.stop)) and len(fate.new) > 1:
                if len(fate.old) > 2 * SHORT:
                    raise DoubtError
                continue
            places.append(_last_word(new, fate.new))

    def is_foreign(j: int) -> bool:
        return new[j].is_word and matching.source.get(j, own.start) not in own

    at = max(places)
    if sum(map(is_foreign, range(min(places), at))) > 1 and matching.target.get(words[-1]) != at:
        if words[-1] not in matching.target:
            raise DoubtError
        at = matching.target[words[-1]]
    end = at
    while (
        end + 1 < len(new) and (new[end + 1].is_word or new[end + 1].key in "-/%") and not is_foreign(end + 1)
    ):
        end += 1
    return at if end + 1 < len(new) and is_foreign(end + 1) else end


def sides(matching: Matching, before: int) -> tuple[int | None, int | None]:
    """How many new words precede the gap after `before` old ones, going by its left word and by its right."""
    left, right = matching.target.get(before - 1), matching.target.get(before)
    on_left, on_right = matching.fate.get(before - 1), matching.fate.get(before)
    if on_left is not None and on_left is on_right:
        is_one_for_one = len(on_left.old) == len(on_left.new) <= SHORT
        return (on_left.new[before - on_left.old.start],) * 2 if is_one_for_one else (None, None)
    if on_left is not None and on_left.new:
        left = on_left.new[-1]
    if on_right is not None and on_right.new:
        right = on_right.new[0]
    return None if left is None else left + 1, right
