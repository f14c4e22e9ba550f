"""Redacts a frequent word from every corpus file, and sanitizes each, and scans the results independently.

Run it as `python tests/privacy/whole_corpus.py`. It prints each file that falls short, and the totals.
"""

import argparse
import gc
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from cases.privacy import frequent_word
from docpatch import DocpatchError, Document
from support import contract, corpus, scan, validator

EVERYTHING = dict.fromkeys(
    ("hidden_slides", "hidden_shapes", "off_slide_shapes", "cropped_areas", "unused_cells", "custom_xml"),
    True,
)


def applied(data, operation):
    document = Document(data, allow_risks=contract.RISKS)
    return document.apply({"revision": "any", "operations": [operation]}), document.data


def redacted(data):
    """Every match, inside other words too."""
    if (word := frequent_word(data)) is None:
        return "no word", None
    _, result = applied(data, {"op": "redact", "find": word})
    left = sorted({name for name, text in scan.worded(result) if word in text})
    return (f"FAULT: {word} is left in {left}" if left else "clean"), result


def sanitized(data, **fields):
    """An author's name may be what a page says. Then it stays, and the receipt must say so."""
    receipt, result = applied(data, {"op": "sanitize", **fields})
    if left := scan.authors(result):
        return f"FAULT: still an author: {left}", result
    texts = list(scan.worded(result))
    for name in (name for name in scan.authors(data) if len(name) > 5):
        found = {part for part, text in texts if re.search(rf"\b{re.escape(name)}\b", text)}
        found.update(part for part in scan.holders(result, name) if not part.endswith((".xml", ".rels")))
        if found:
            is_told = any(name in str(warning) for warning in receipt["warnings"])
            return f"{'told' if is_told else 'FAULT'}: {name} is in {sorted(found)[:3]}", result
    return "clean", result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth file")
    parser.add_argument("--validate", type=int, default=1, help="validate every Nth of those; 0 for none")
    parser.add_argument("--only", default="", help="a pattern for the files' names")
    parser.add_argument("--everything", action="store_true", help="also sanitize with every field on")
    options, totals = parser.parse_args(), Counter()
    checks = {"redact": redacted, "sanitize": sanitized}
    checks |= {"everything": lambda data: sanitized(data, **EVERYTHING)} if options.everything else {}
    paths = [path for path in corpus.files()[:: options.every] if re.search(options.only, path.name)]
    for number, path in enumerate(paths):
        print(f"{number + 1} of {len(paths)}: {path.name}", file=sys.stderr, flush=True)
        for name, check in checks.items():
            began = time.process_time()
            try:
                outcome, result = check(path.read_bytes())
            except DocpatchError as error:
                outcome, result = f"{error.code}: {error.message}", None
            if result and options.validate and number % options.validate == 0:
                totals[name, "validated"] += 1
                with tempfile.TemporaryDirectory() as folder:
                    (written := Path(folder, path.name)).write_bytes(result)
                    if errors := validator.new_errors(path, written):
                        outcome = f"FAULT: {errors[:2]}"
            totals[name, outcome.partition(":")[0]] += 1
            if outcome not in ("clean", "no word") or time.process_time() - began > 10:
                print(f"{path.name} {name} {time.process_time() - began:.1f}s {outcome[:260]}", flush=True)
    print(*(f"{name} {outcome}: {count}" for (name, outcome), count in sorted(totals.items())), sep="\n")
    return any(outcome in ("FAULT", "VERIFICATION_FAILED") for _, outcome in totals)


if __name__ == "__main__":
    gc.set_threshold(200_000)  # As the command does.
    sys.exit(main())
