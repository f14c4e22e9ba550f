"""Pairs corpus files with randomly patched copies, and checks redlines, accepting some changes, and merging.

python tests/compare/random_changes.py [--count N] [--seed N] [--files TEXT] [--checks redline,subsets]

A document with revisions is also paired with itself, rejected against accepted.
"""

import argparse
import copy
import math
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

from lxml import html

sys.path[:0] = [str(Path(__file__).parents[2] / "src"), str(Path(__file__).parents[1])]

from docpatch import DocpatchError  # noqa: E402
from docpatch.commands import judge  # noqa: E402
from docpatch.compare import redline  # noqa: E402
from docpatch.compare.carry import run  # noqa: E402
from docpatch.compare.changes import Comparison  # noqa: E402
from docpatch.compare.page import whole  # noqa: E402
from docpatch.engine import files, pipeline, runner  # noqa: E402
from support import contract, corpus, oracle, whole_reading  # noqa: E402
from support.driver import Driver  # noqa: E402

PATCHES = 4
JARGON = re.compile(r"\b(p|s|sh|t)\d+\b|\.xml|Pr\b|\w=")
REVISION = re.compile(rb":(ins|del|moveTo|moveFrom|cellIns|cellDel|cellMerge|\w+Change) [^>]*:id=")


def applied(data, operations, host, track=False):
    request = {
        "operations": copy.deepcopy(operations),
        "track": track,
        "guard": {"require_preconditions": False},
    }
    return pipeline.apply_to_bytes(data, request, host).result


def patched(source, chance, scratch):
    """The file after some operations of the contract cases."""
    driver, kind = Driver(scratch, source, allow_risks=contract.RISKS), source.parent.name
    makers = [make for (_, own), make in sorted(contract.load_cases().items()) if own == kind]
    host, data, names = runner.Host(contract.RISKS, files.Folders([scratch])), driver.data, []
    for make in chance.sample(makers, len(makers)):
        try:
            if trial := make(driver):
                data = applied(data, trial.operations, host, kind == "docx" and chance.random() < 0.2)
                names += [operation["op"] for operation in trial.operations]
        except DocpatchError:
            continue
        if len(names) >= PATCHES:
            break
    return data, names


def check_redline(old, new):
    """Whether the independent reader finds it complete, and whether the product says so."""
    with judge.opened(old, new) as models:
        made = redline.between(*models, "Compare", contract.RISKS)
    found = whole_reading.first_difference(made.data, new, accept=True)
    found = found or whole_reading.first_difference(made.data, old, accept=False)
    said = [(row["change"], row["before"], row["after"]) for row in made.not_expressed[:2]]
    if found:
        return "incomplete" if said else "SILENTLY INCOMPLETE", f"{found} {said}"
    if whole_reading.differ_untrackably(old, new):
        return (
            ("complete, but for what Word cannot track", "")
            if said
            else ("SILENTLY INCOMPLETE", "untrackable")
        )
    return ("complete, but for what is named", f"{said!r:.300}") if said else ("complete", "")


def check_subsets(old, new, chance):
    """All changes give the new version, and half of them verify and can be merged with the other half."""

    def carried(changes):
        return run.carried(comparison, changes)

    def left(data):
        with judge.opened(data, new) as models:
            return [
                (d.change, d.before[:80], d.after[:80])
                for own in Comparison(*models).changes
                for d in own.shown
            ]

    with judge.opened(old, new) as models:
        comparison = Comparison(*models)
        changes = comparison.changes
        if found := left(carried(changes)):
            return "ALL DIFFER", found[:3]
        half = set(chance.sample(range(len(changes)), len(changes) // 2))
        ours, theirs = (
            carried([c for n, c in enumerate(changes) if (n in half) == side]) for side in (True, False)
        )
    merged, report = judge.merged(old, ours, theirs)
    if report["collisions"]:
        return "merged, with collisions", f"{report['collisions'][:1]!r:.300}"
    # Where both sides add something at one place, either order is right.
    found = [each for each in left(merged) if each[0] not in ("moved", "order")]
    if found and is_reordered(merged, new) and not left(judge.merged(old, theirs, ours)[0]):
        found = []
    return ("MERGE DIFFERS", found[:3]) if found else ("merged", "")


def is_reordered(one, other):
    """Whether they differ only in the places of paragraphs without text, which are never listed as moved."""
    with judge.opened(one, other) as models:
        comparison = Comparison(*models)
        found = [each for change in comparison.changes for each in change.shown]
        if any(d.kind != "paragraph" or (d.old and d.new) or d.before or d.after for d in found):
            return False
        gone, come = (
            Counter(side.facts(node.element, node.part) for node in nodes if node)
            for side, nodes in zip(
                comparison.sides, ([d.old for d in found], [d.new for d in found]), strict=True
            )
        )
        return gone == come


def check_page(old, new):
    """Every change has its card, and no card names anything of the file format."""
    with judge.opened(old, new) as models:
        comparison = Comparison(*models)
        cards = html.fromstring(whole.standalone(comparison, "old", "new")).find_class("card")
        said = " ".join(text for card in cards for text in card.xpath(".//*[@class='en']/text()"))
        is_shown = sorted(card.get("id") for card in cards) == sorted(comparison.ids)
    found = JARGON.search(re.sub(r"“.*?”|https?:\S+", "", said))
    return (
        ("shown", "")
        if is_shown and not found
        else ("SHOWN WRONGLY", said[max(found.start() - 60, 0) :][:140] if found else "")
    )


def has_revisions(source):
    parts = oracle.members(source.read_bytes()) if source.parent.name == "docx" else {}
    return any(REVISION.search(data) for name, data in parts.items() if name.endswith(".xml"))


def on_file(source, chance, checks, other=None):
    with tempfile.TemporaryDirectory() as scratch:
        new, names = (other.read_bytes(), [other.name]) if other else patched(source, chance, Path(scratch))
    pairs = [(source.read_bytes(), new, names)]
    if has_revisions(source):
        host = runner.Host(contract.RISKS)
        states = [applied(pairs[0][0], [{"op": f"{how}_revisions"}], host) for how in ("reject", "accept")]
        pairs.append((*states, ["its revisions"]))
    for old, new, names in pairs:
        for check in checks if source.parent.name == "docx" else set(checks) - {"redline"}:
            try:
                own = {
                    "redline": check_redline,
                    "subsets": partial(check_subsets, chance=chance),
                    "page": check_page,
                }
                outcome, detail = own[check](old, new)
            except Exception as error:
                frames = [
                    f"{Path(f.filename).name}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)
                ]
                outcome, detail = f"{check.upper()} FAILED", f"{error!r:.300} {frames[-5:]}"
            yield outcome, detail and f"{source.name} {','.join(dict.fromkeys(names))}: {detail}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", default="", help="only files with this in their path")
    parser.add_argument("--most-bytes", type=int, default=10**9)
    parser.add_argument("--checks", default="redline,subsets,page")
    parser.add_argument("--unrelated", action="store_true", help="pair each file with another one instead")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no file after this long")
    options = parser.parse_args()
    paths = [
        p
        for p in corpus.files()
        if options.files in f"{p.parent.name}/{p.name}" and p.stat().st_size <= options.most_bytes
    ]
    random.Random(options.seed).shuffle(paths)
    total, deadline = Counter(), time.monotonic() + options.seconds
    for path in paths[options.skip : options.skip + options.count]:
        if time.monotonic() > deadline:
            break
        other = paths[paths.index(path) - 1] if options.unrelated else None
        for outcome, detail in on_file(
            path, random.Random(f"{options.seed}{path.name}"), options.checks.split(","), other
        ):
            total[outcome] += 1
            if detail:
                print(f"{outcome}: {detail}", file=sys.stderr, flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in total.most_common()))
    return int(any(outcome.isupper() for outcome in total))


if __name__ == "__main__":
    sys.exit(main())
