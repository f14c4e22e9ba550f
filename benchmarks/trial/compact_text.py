"""The tokens of a compact read of each corpus file's text, against those of its words alone.

    python benchmarks/trial/compact_text.py [--least TOKENS]

The words are the text of the ordinary rows, a line for each. The compact read is counted as printed.
"""

import argparse
import json

from trial import CORPUS, count

from docpatch import DocpatchError, Document
from docpatch.commands import compact


def pages(document, **options):
    page = document.inspect(view="text", **options)
    yield page
    while "next" in page:
        yield (page := document.inspect(view="text", cursor=page["next"], **options))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--least", type=int, default=1000, help="leave out files with fewer tokens of words")
    least, words, reads = parser.parse_args().least, {}, {}
    for path in sorted(CORPUS.glob("*x/*")):
        try:
            document = Document(path.read_bytes())
            rows = [
                row
                for page in pages(document, fields=["at", "text"], max_chars=262_144)
                for row in page["rows"]
            ]
        except DocpatchError:
            continue
        if len(text := "\n".join(row[1].strip() for row in rows if row[1:] and row[1].strip())) >= least:
            printed = (
                json.dumps(compact.answer(page), ensure_ascii=False, separators=(",", ":"))
                for page in pages(document, compact=True)
            )
            words[path.name], reads[path.name] = text, "\n".join(printed)
    counted = zip(count([*reads.values()]), count([*words.values()]), words, strict=True)
    found = sorted(
        ((read / alone, read, alone, name) for read, alone, name in counted if alone >= least), reverse=True
    )
    over = [f"{ratio:.2f} {name}" for ratio, _, _, name in found if ratio > 1.2]
    total = sum(own[1] for own in found) / sum(own[2] for own in found)
    print(
        *over,
        f"{total:.2f} in all, median {found[len(found) // 2][0]:.2f}; {len(over)} of {len(found)} are over 1.2",
        sep="\n",
    )


if __name__ == "__main__":
    main()
