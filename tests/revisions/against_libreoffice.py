"""Accepts and rejects everything in each corpus file with revisions, here and in LibreOffice, and compares the text.

    python tests/revisions/against_libreoffice.py [--python /usr/bin/python3]

Our result goes through LibreOffice too, so that what it does to any file that it saves is no difference.
"""

import argparse
import difflib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from lxml import etree

sys.path.insert(0, str(Path(__file__).parents[1]))

from cases.revisions import marks_left
from support import build, corpus, oracle
from support.driver import Driver


def has_revisions(path):
    return zipfile.is_zipfile(path) and marks_left(build.unzipped(path.read_bytes()))


def offline(data):
    """Without its external targets, so that LibreOffice has nothing to fetch."""
    members = build.unzipped(data)
    for name in (name for name in members if name.endswith(".rels")):
        root = etree.fromstring(members[name])
        for link in root.iterfind("*[@TargetMode='External']"):
            link.set("Target", "about:blank")
        members[name] = etree.tostring(root)
    return build.zipped(members)


def lines(path):
    members = build.unzipped(path.read_bytes())
    stories = sorted(
        n for n in members if n.startswith(("word/document", "word/head", "word/foot", "word/endn"))
    )
    return [oracle.text(p) for name in stories for p in oracle.paragraphs(etree.fromstring(members[name]))]


def main(python, folder):
    jobs, pairs = [], {}
    for path in filter(has_revisions, corpus.files("docx")):
        for action in ("accept", "reject"):
            driver = Driver(folder, path, allow_risks=["protection", "signature"])
            driver.apply({"op": f"{action}_revisions"})
            assert not marks_left(driver.members), path
            for side, data in (("theirs", driver.original), ("ours", driver.data)):
                source, out = (folder / f"{path.stem}.{action}.{side}{end}.docx" for end in (".in", ""))
                source.write_bytes(offline(data))
                jobs += [action, str(source), str(out)]
                pairs.setdefault((path.name, action), []).append(out)
    subprocess.run(
        [python, "-I", Path(__file__).with_name("in_libreoffice.py"), folder / "profile", *jobs], check=True
    )
    agreeing = 0
    for (name, action), outs in pairs.items():
        theirs, ours = map(lines, outs)
        differences = [] if theirs == ours else list(difflib.unified_diff(theirs, ours, n=0, lineterm=""))[2:]
        agreeing += not differences
        if differences:
            print(
                name,
                action,
                "(- LibreOffice, + docpatch)",
                *(f"\n  {line[:150]}" for line in differences[:14]),
            )
    print(f"{agreeing} of {len(pairs)} agree.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="/usr/bin/python3", help="a Python that can import uno")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().python, Path(temporary))
