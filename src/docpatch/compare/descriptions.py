"""Shows lines of facts briefly, and Word's common formatting in the words of its dialogs."""

import re
from collections.abc import Collection

POINT = "data-point"
"""Starts a fact that is worded already."""
MERE_HOLDERS = {"pPr", "rPr", "tcPr", "trPr", "tblPr", "endParaRPr", "lstStyle", "avLst", "extLst", "ext"}

_WORDS = {
    "b": "bold", "i": "italic", "u": "underline", "caps": "all caps", "smallCaps": "small caps",
    "vanish": "hidden", "sz": "size", "rFonts": "font", "jc": "alignment", "ind": "indent",
    "keepNext": "keep with next", "keepLines": "keep lines together", "pageBreakBefore": "page break before",
    "rStyle": "style", "tblStyle": "style", "basedOn": "based on", "next": "followed by", "pStyle": "",
}  # fmt: skip
_TWINS = {"bCs": "b", "iCs": "i", "szCs": "sz"}
_TWIPS = re.compile(r"\b(before|after|left|right|start|end|hanging|firstLine)=(-?\d{1,9})\b")
_RECORD = re.compile(r"\S*?Pr(?:Ex)?Change(?=/)")


def shown(lines: Collection[str]) -> str:
    """Without the elements that merely hold others, and with paths cut to their telling steps."""
    every = set(lines)
    paths = {line.partition(" ")[0] for line in lines}
    holders = {path.rpartition("/")[0] for path in paths}
    found = []
    for line in lines:
        path, _, values = line.partition(" ")
        *steps, last = path.split("/")
        record = _RECORD.match(path)
        is_twin = last in _TWINS and f"{'/'.join([*steps, _TWINS[last]])} {values}".strip() in every
        if is_twin or (record and record[0] in paths) or (not values and path in holders):
            continue
        telling = [step for step in steps[:-1] if "[" in step]
        telling += [step for step in steps[-1:] if step not in (*MERE_HOLDERS, "sdtPr", "sectPr")]
        said = "/".join([*telling, _worded(last, values, steps[-1] if steps else "")])
        found.append(values if last == POINT else f"formerly {said}" if record else said)
    return "; ".join(dict.fromkeys(found))


def _worded(name: str, values: str, holder: str) -> str:
    if name.endswith(("PrChange", "PrExChange")):
        return f"tracked by {values.removeprefix('author=')}"
    if holder not in ("", "rPr", "pPr", "tblPr"):
        return f"{name} {values}".strip()
    if name in ("b", "i", "caps", "smallCaps", "vanish") and values == "0":
        return f"not {_WORDS[name]}"
    if name == "sz" and re.fullmatch("[0-9]{1,9}", values):
        values = f"{int(values) / 2:g} pt"
    elif name == "rFonts" and len(fonts := set(re.split(r" ?\b\w+=", values)) - {""}) == 1:
        values = fonts.pop()
    elif name in ("ind", "spacing"):
        values = _TWIPS.sub(lambda found: f"{found[1]} {int(found[2]) / 20:g} pt", values)
    elif name == "jc" and values == "both":
        values = "justified"
    return f"{_WORDS.get(name, name)} {values}".strip()
