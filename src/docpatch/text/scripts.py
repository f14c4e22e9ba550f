"""Finds the stretches of new text whose script needs a language or a direction of its own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from unicodedata import bidirectional

from docpatch.protocol.hunks import Hunk

RIGHT_TO_LEFT = ("he-IL", "ar-SA")
_RANGES = (
    ("\u0590", "\u05ff", "he-IL"), ("\u0600", "\u06ff", "ar-SA"), ("\u0750", "\u077f", "ar-SA"),
    ("\ufb1d", "\ufb4f", "he-IL"), ("\ufb50", "\ufdff", "ar-SA"), ("\ufe70", "\ufefc", "ar-SA"),
    ("\u0900", "\u097f", "hi-IN"), ("\u0e00", "\u0e7f", "th-TH"), ("\u3040", "\u30ff", "ja-JP"),
    ("\u3400", "\u9fff", "zh-CN"), ("\uac00", "\ud7af", "ko-KR"),
)  # fmt: skip
_SAME_SCRIPT = {
    "zh": ("zh", "ja", "ko"),
    "ar": ("ar", "fa", "ur", "ps"),
    "he": ("he", "yi"),
    "hi": ("hi", "mr", "ne"),
}


def written(text: str, hunks: Sequence[Hunk]) -> Iterator[tuple[int, int, str]]:
    """Ranges of what the hunks wrote into `text`, each with a language that uses its script, or "" for any other."""
    languages, growth = _languages(text), 0
    for hunk in hunks:
        start = hunk.start + growth
        for language, group in groupby(languages[start : start + len(hunk.text)]):
            yield start, (start := start + len(list(group))), language
        growth += len(hunk.text) - (hunk.end - hunk.start)


def refined(language: str, stated: Iterable[str | None]) -> str:
    """The first stated language that is written in the same script, or else `language`."""
    family = _SAME_SCRIPT.get(language[:2], (language[:2],))
    return next(
        (own for own in stated if own and language and own.lower().partition("-")[0] in family), language
    )


def _languages(text: str) -> list[str]:
    """Digits and punctuation go with the letters around them, or else with most of the paragraph."""
    known = {character: _language(character) for character in set(text)}
    if not any(known.values()):
        return [""] * len(text)
    han = next((own for own in ("ja-JP", "ko-KR") if own in known.values()), "zh-CN")
    letters = [han if known[character] == "zh-CN" else known[character] for character in text]
    usual = max(sorted({own for own in letters if own is not None}), key=letters.count, default="")
    found: list[str] = []
    for language, group in groupby(letters):
        end = len(found) + len(list(group))
        if language is None:
            sides = {*found[-1:], *letters[end : end + 1]}
            language = found[-1] if len(sides) == 1 and 0 < len(found) <= end < len(text) else usual
        found += [language] * (end - len(found))
    return found


@cache
def _language(character: str) -> str | None:
    own = next((language for first, last, language in _RANGES if first <= character <= last), None)
    return own or ("" if bidirectional(character) == "L" else None)
