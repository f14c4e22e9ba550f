"""The real files, when they are found beside the checkout or at DOCPATCH_CORPUS."""

import csv
import os
import random
from pathlib import Path

FOLDER = Path(os.environ.get("DOCPATCH_CORPUS") or Path(__file__).parents[3] / "shared" / "corpus")
FOUND = (FOLDER / "MANIFEST.tsv").is_file()
WHOLE = os.environ.get("DOCPATCH_WHOLE_CORPUS") == "1"


def files(folder="", *features):
    """Files under "docx" or "pptx" (or both) that have every feature named."""
    if not FOUND:
        return []
    with (FOLDER / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    return [
        FOLDER / row["file"]
        for row in rows
        if row["file"].startswith(folder or ("docx", "pptx"))
        and set(features) <= set((row["features"] or "").split(","))
    ]


def sample(count, folder="", *features):
    """A fixed sample, or every file when DOCPATCH_WHOLE_CORPUS is 1."""
    found = files(folder, *features)
    return found if WHOLE else random.Random(7).sample(found, min(count, len(found)))
