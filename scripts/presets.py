"""Writes drawing/presets.json from `presetShapeDefinitions.xml`, an annex of ECMA-376 Part 1.

Usage: python scripts/presets.py presetShapeDefinitions.xml
Of each preset it keeps the adjustments, the connection sites, and the guides that those sites need.
"""

import json
import sys
from pathlib import Path

from lxml import etree

OUT = Path(__file__).parents[1] / "src/docpatch/drawing/presets.json"


def outline(preset: etree._Element) -> dict[str, object]:
    sites = [
        [site.get("ang", ""), position.get("x", ""), position.get("y", "")]
        for site in preset.iterfind("{*}cxnLst/{*}cxn")
        for position in site
    ]
    needed = {name for site in sites for name in site}
    guides: list[list[str]] = []
    for guide in reversed(preset.findall("{*}gdLst/{*}gd")):
        if (name := guide.get("name", "")) in needed:
            guides.insert(0, [name, formula := " ".join(guide.get("fmla", "").split())])
            needed.update(formula.split())
    defaults = {g.get("name"): int(g.get("fmla", "").split()[1]) for g in preset.iterfind("{*}avLst/{*}gd")}
    return {"adjustments": defaults, "guides": guides, "sites": sites}


def main(source: str) -> None:
    outlines = {etree.QName(p).localname: outline(p) for p in etree.parse(source).getroot().iterchildren("*")}
    lines = [f'"{name}":{json.dumps(each, separators=(",", ":"))}' for name, each in outlines.items()]
    OUT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
