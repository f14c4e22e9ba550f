"""Real paragraphs are read as marked text, reworded and shuffled, and read again by an independent reader."""

import html
import random
import re

import pytest

from support import corpus, marks

FILES = [
    *corpus.sample(1, "docx", "footnotes", "hyperlink"),
    *corpus.sample(2, "docx", "comments"),
    *corpus.sample(2, "docx", "fields", "hyperlink"),
    *corpus.sample(3, "pptx", "hyperlink"),
]
TOKEN = r"<(?:eq|ruby)\d+>.*?</\w+>|<[^>]+>|&\w+;|."
CIPHER = str.maketrans("aeiou", "eioua")


def phrases(row):
    """Stretches that lie within no tag, each as its marked text and the visible characters that it stands for."""
    found, depth = [["", ""]], 0
    for token in re.findall(TOKEN, row["text"], re.DOTALL):
        is_pair = re.fullmatch(r"</?\w+>", token)
        depth += (-1 if token[1] == "/" else 1) if is_pair else 0
        is_text = token[0] != "<"
        found[-1][0] += token.translate(CIPHER) if len(token) == 1 else token
        found[-1][1] += html.unescape(token) if is_text else (row["shows"] or {}).get(token[1:-2], "")
        if re.match("<(fn|en|img|x|eq)[0-9]", token):
            found[-1][1] += "\ufffc"
        if token == " " and not depth:
            found.append(["", ""])
    return [
        (marked + " " * (not marked.endswith(" ")), "".join(text.split())) for marked, text in found if marked
    ]


def seen(reader, paragraph):
    """Vowels aside, which the rewording changes."""
    return [
        (re.sub("^[aeiou]$", "a", unit), *rest)
        for unit, *rest in reader.read(paragraph)
        if not unit.isspace()
    ]


@pytest.mark.corpus
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem[:30])
def test_marks_are_found_on_their_own_words(load, path):
    is_word = path.suffix == ".docx"
    for track in (False, {"author": "Us"}) if is_word else (False,):
        driver, chance = load(path), random.Random(path.name)
        if is_word and driver.rows("revisions"):
            driver.apply({"op": "accept_revisions"}, track=False)
        parts = (
            ["word/document.xml"]
            if is_word
            else [n for n in driver.members if re.match(r"ppt/slides/\w+.xml", n)]
        )
        members = driver.members

        def readings(members, parts=parts, **options):
            readers = [marks.Reader(members, part, **options) for part in parts]
            return [seen(reader, paragraph) for reader in readers for paragraph in reader.paragraphs]

        before, wanted, operations = readings(members), {}, []
        texts = ["".join(unit if len(unit) == 1 else "\ufffc" for unit, *_ in own) for own in before]
        answer = driver.document.inspect(view="marked", max_chars=60_000)
        rows = [dict(zip(answer["fields"], [*row, None], strict=False)) for row in answer["rows"]]
        rows = [
            {"shows": None} | row for row in rows if "<" in (row["text"] or "") and "\n" not in row["text"]
        ]
        rows = [
            row for row in rows if not re.search(r"<a\d+>(<\w+>)*[^< ]+[.@]\w", row["text"])
        ]  # Addresses follow.
        for row in chance.sample(rows, len(rows)):
            own = phrases(row)
            text = re.sub("[aeiou]", "a", "".join(text for _, text in own))
            if (
                len(operations) == 12
                or len(own) < 2
                or texts.count(text) != 1
                or not re.match(r"p\d|s\d+\S*/(?!notes)", row["at"])
            ):
                continue
            units = iter(before[index := texts.index(text)])
            shuffled = [(marked, [next(units) for _ in text]) for marked, text in own]
            chance.shuffle(shuffled)
            wanted[index] = [unit for _, units in shuffled for unit in units]
            operations.append(
                {
                    "op": "replace_paragraph_text",
                    "target": row["at"],
                    "marked": "".join(m for m, _ in shuffled),
                }
            )
        if operations:
            driver.apply(*operations, track=track)
        after = readings(driver.members)
        for index, units in wanted.items():
            assert after[index] == units
        if track:
            rejected = readings(driver.members, accept=False)
            assert [[unit[:2] for unit in own] for own in rejected] == [
                [unit[:2] for unit in own] for own in before
            ]
