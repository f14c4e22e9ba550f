"""Writes input past each limit into a folder, and prints the arguments of a command that meets each."""

import io
import json
import sys
import zipfile
from pathlib import Path

import docx
import pptx
from PIL import Image

from docpatch.package import limits

FOLDER = Path(sys.argv[1])
BODY, SLIDE = "word/document.xml", "ppt/slides/slide1.xml"


def members(suffix):
    made = docx.Document() if suffix == ".docx" else pptx.Presentation()
    if suffix == ".docx":
        made.add_paragraph("Text")
    else:
        made.slides.add_slide(made.slide_layouts[0])
    made.save(out := io.BytesIO())
    with zipfile.ZipFile(out) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def package(name, more):
    """An ordinary file with `more` members, each a list of pieces."""
    path = FOLDER / name
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, pieces in ({own: [data] for own, data in members(path.suffix).items()} | more).items():
            with archive.open(member, "w") as file:
                file.writelines(pieces)
    return str(path)


def holding(name, *pieces):
    """A file with markup at the start of its body or its first slide."""
    part, tag = (BODY, b"<w:body>") if name.endswith(".docx") else (SLIDE, b"<p:spTree>")
    before, _, after = members(Path(name).suffix)[part].partition(tag)
    return package(name, {part: [before, tag, *pieces, after]})


def nested(name, tag, depth):
    return holding(name, b"<%s>" % tag * depth, b"</%s>" % tag * depth)


def sparse(name, size):
    with (FOLDER / name).open("wb") as file:
        file.truncate(size)
    return name


def applying(name, operations):
    (patch := FOLDER / name).write_text(f'{{"revision":"any","operations":[{operations}]}}', encoding="utf-8")
    return ["apply", package("plain.docx", {}), "--patch", str(patch)]


def replacing(count):
    return ",".join(['{"op":"replace_text","find":"a","replace":"b"}'] * count)


def inserting(picture):
    operation = {"op": "add_image", "file": {"path": picture}}
    return applying(f"{picture}.json", json.dumps(operation))


def cases():
    zeros = [bytes(limits.MEGABYTE)]
    Image.new("1", (20_000, 20_000)).save(FOLDER / "wide.png")
    return {
        "A file of 2,001 MB": ["inspect", str(FOLDER / sparse("large.docx", 2001 * limits.MEGABYTE))],
        "400 MB in one member, expanding 1,000 times": ["inspect", holding("one.docx", *zeros * 400)],
        "The same in 400 members": ["inspect", package("many.docx", {str(n): zeros for n in range(400)})],
        "60,000 members": ["inspect", package("members.docx", {str(n): [] for n in range(60_000)})],
        "A body nested 300 deep": ["inspect", nested("deep.docx", b"w:sdt", 300)],
        "A body nested 2 million deep": ["inspect", nested("deeper.docx", b"w:sdt", 2_000_000)],
        "A slide nested 1 million deep": ["inspect", nested("deep.pptx", b"p:grpSp", 1_000_000)],
        "5 million empty paragraphs": ["inspect", holding("long.docx", b"<w:p/>" * 5_000_000)],
        "10,001 operations": applying("over.json", replacing(limits.OPERATIONS + 1)),
        "700,000 operations, in 31 MB": applying("full.json", replacing(700_000)),
        "3 million short operations, in 31 MB": applying("short.json", ",".join(['{"op":"a"}'] * 3_000_000)),
        "A patch of 45 MB": applying("large.json", replacing(1_000_000)),
        "A patch nested 1 million deep": applying("deep.json", "[" * 1_000_000 + "]" * 1_000_000),
        "A picture of 101 MB": inserting(sparse("large.png", 101 * limits.MEGABYTE)),
        "A picture of 400 million pixels": inserting("wide.png"),
    }


if __name__ == "__main__":
    print(json.dumps(cases()))
