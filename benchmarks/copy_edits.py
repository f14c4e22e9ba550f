"""Sends 200 model-written copy-edits of corpus paragraphs as plain text, and counts those refused or misplaced.

The argument is the set: copy_edits.jsonl (the default) or copy_edits_second.jsonl, which is on other paragraphs.
Each line is a file, a paragraph and the new text in pieces: [start, end] of the old text, or
[words, offset] for new words that replace the one at that offset (null for an insertion). So it is known where each
emphasis, link, comment and note belongs, and a reader that shares nothing with the product checks that it is there.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path

from docpatch import DocpatchError, Document

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import build, corpus, marks

PART = "word/document.xml"


def paragraphs(data):
    """For each paragraph with text, its characters and note marks."""
    reader = marks.Reader(build.unzipped(data), PART)
    return [reader.read(own) for own in reader.paragraphs]


def letters_of(units):
    return [unit[0] for unit in units if unit[0].isalnum()]


def expected(units, pieces):
    """Each letter with its emphasis and surroundings; and each note, with how many letters stand before it."""
    characters, notes = [], {}
    for unit in units:
        if len(unit[0]) == 1:
            characters.append(unit)
        else:
            last = max((n for n, own in enumerate(characters) if own[0].isalnum()), default=-1)
            notes.setdefault(last, []).append(unit[0])
    wanted = []
    for first, second in pieces:
        if isinstance(first, int):
            wanted += [(n, *characters[n]) for n in range(first, second)]
        else:
            wanted += [
                (None, c, *((None, None) if second is None else characters[second][1:])) for c in first
            ]
    return [own for own in wanted if own[1].isalnum()], notes, characters


def fault(before, after, pieces):
    wanted, notes, characters = expected(before, pieces)
    letters = [unit for unit in after if unit[0].isalnum()]
    for index, ((_, letter, *style), found) in enumerate(zip(wanted, letters, strict=True)):
        if style[0] is None:  # An inserted word has what both its neighbours have.
            sides = (wanted[:index][::-1], wanted[index:])
            beside = [next((own[2:] for own in side if own[2] is not None), None) for side in sides]
            fits = (
                found[1:] == beside[0]
                if beside[0] == beside[1]
                else found[1:] in (*beside, (frozenset(), ()))
            )
            fits = fits and (
                None in beside or all(found[1] <= own[0] and {*found[2]} <= {*own[1]} for own in beside)
            )
        else:
            fits = found[1:] == tuple(style)
        if not fits:
            return f"letter {index} ({letter})"
    places, count = {}, 0
    for unit in after:
        count += unit[0].isalnum()
        places |= {unit[0]: count} if len(unit[0]) > 1 else {}
    for last, names in notes.items():
        # It follows the last surviving word of its sentence, with nothing but new words between.
        start = max(
            (n for n in range(last) if characters[n][0] == "." and characters[n + 1][0] == " "), default=-1
        )
        own = [n for n, unit in enumerate(wanted) if unit[0] is not None and start < unit[0] <= last]
        for name in names:
            if not own or name not in places:
                if bool(own) != (name in places):
                    return f"note {name[:20]} was lost or left"
            elif places[name] <= max(own) or (
                wanted[places[name] - 1][0] != last
                and any(unit[0] is not None for unit in wanted[max(own) + 1 : places[name]])
            ):
                return f"note {name[:20]}"
    return None


def measure(folder, file, edits):
    """Edits of different paragraphs go in one patch, from which those that are refused are taken out."""
    path = Path(shutil.copy(corpus.FOLDER / file, folder))
    document, before = Document(path), paragraphs(path.read_bytes())
    texts = {at: document.inspect(at, view="text")["rows"][0][1] for at, _ in edits}
    while edits:
        batch = dict(reversed(edits))
        edits = [edit for edit in edits if batch[edit[0]] is not edit[1]]
        new = {
            at: "".join(texts[at][a:b] if isinstance(a, int) else a for a, b in own)
            for at, own in batch.items()
        }
        while True:
            operations = [
                {"op": "replace_paragraph_text", "target": at, "text": text} for at, text in new.items()
            ]
            patch = {"guard": {"require_preconditions": False}, "track": False, "operations": operations}
            try:
                receipt = document.apply(patch | {"revision": document.inspect()["revision"]})
                break
            except DocpatchError as error:
                if error.code != "MARKS_NEEDED":
                    raise
                for row in error.details["paragraphs"]:
                    yield "refused", row["at"], new.pop(row["at"].partition("#")[0])
        after = paragraphs(Path(receipt["file"]).read_bytes())
        for at, text in new.items():
            # The reader counts the paragraphs of text boxes too.
            index = next(
                n
                for n in range(int(at[1:]) - 1, len(before))
                if letters_of(before[n]) == letters_of(texts[at])
            )
            found = fault(before[index], after[index], batch[at])
            yield ("misplaced", f"{at} {found}", text) if found else ("right", at, text)
        document.discard()


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".jsonl")
    lines = path.read_text(encoding="utf-8").splitlines()
    counts = Counter({"right": 0, "refused": 0, "misplaced": 0})
    with tempfile.TemporaryDirectory() as folder:
        for file, group in groupby(
            sorted(map(json.loads, lines), key=lambda own: own[0]), lambda own: own[0]
        ):
            for outcome, place, text in measure(folder, file, [own[1:] for own in group]):
                counts[outcome] += 1
                if outcome != "right":
                    print(outcome, file, place, text)
    print(dict(counts))
    return bool(counts["misplaced"]) or 20 * counts["refused"] > len(lines)


if __name__ == "__main__":
    sys.exit(main())
