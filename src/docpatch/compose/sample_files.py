"""A document and a deck with one of most things, laid out so that the operations' examples fit them."""

import io
from functools import cache
from pathlib import PurePath
from typing import Any

import xlsxwriter
from PIL import Image

from docpatch.compose import builder
from docpatch.engine import pipeline
from docpatch.engine.runner import Host
from docpatch.package import xml
from docpatch.package.kinds import MAIN_TYPES, Format, format_of
from docpatch.package.namespaces import W15, W
from docpatch.package.package import Package

EXTENSIONS = {"word": ".docx", "slides": ".pptx"}
PLACES = {
    "word": ["p5", "t1", "t2", "chart1", "img1", "cc:client", "comment1", "fn1", "sec1", "box1"],
    "slides": ["s3/sh7", "s3/body", "s4/sh3", "s5/sh3", "s6/sh3", "s6/sh4", "s6/sh7", "s6/sh8", "s3"],
}
"""An address of each kind of thing. In the deck: a shape, text, table, chart, picture, film, connector and group."""

_CLAUSE = "Pay within 30 days of 12 March 2026, by clause 4.2 and the price list. Late fees apply."
_PARAGRAPHS = [_CLAUSE, "Interest is added.", "Disputes go to court."]
_TABLE = [
    ["Item", "Count", "Price"],
    ["Licence", "1", "$900"],
    ["Setup", "2", "$300"],
    ["Total", "3", "$1,200"],
]
_CHART = {
    "kind": "column",
    "categories": ["Q1", "Q2"],
    "series": [{"name": "Sales", "values": [4, 5]}, {"name": "Costs", "values": [3, 3]}],
}
_DOCUMENT = {
    "title": "Services agreement",
    "blocks": [
        "Between Contoso Ltd and us.",
        "It starts on the day agreed.",
        {"heading": "Payment"},
        *_PARAGRAPHS,
        {"heading": "Term"},
        "It runs for 12 months.",
        "Support: 1,000",
        {"table": _TABLE},
        "Totals for Figure 1:",
        {"table": _TABLE},
        {"chart": _CHART},
        {"image": {"path": "mark.png", "alt": "Mark"}},
    ],
}
_DECK = {
    "slide_numbers": False,
    "slides": [
        {"title": "Services", "subtitle": "A sample"},
        {"title": "Agenda", "bullets": ["Terms"]},
        {"title": "Payment", "bullets": ["One", "Two", "Three", "Four", *_PARAGRAPHS]},
        {"title": "Prices", "table": _TABLE},
        {"title": "Sales", "chart": _CHART},
        {"title": "Media", "layout": "title only"},
    ],
}


def _shapes(slide: str, count: int) -> list[dict[str, Any]]:
    shape = {"op": "add_shape", "target": slide, "preset": "rect", "fill": "FF0000", "text": "Step"}
    return [
        shape | {"x": 100 + 30 * n * (n + 6), "y": 560 + 10 * n, "width": 120, "height": 60}
        for n in range(count)
    ]


def _inline(paragraph: str) -> list[dict[str, Any]]:
    return [
        {"op": "set_hyperlink", "target": paragraph, "find": "price list", "url": "https://example.com/"},
        {"op": "format_text", "target": paragraph, "find": "Pay", "font": "Calibri"},
    ]


def _control(paragraph: str, tag: str, find: str | None = None) -> dict[str, Any]:
    return {"op": "wrap_paragraph_with_content_control", "target": paragraph, "tag": tag, "find": find}


_COMMENT = {"op": "add_comment", "text": "Is this right?", "author": "Legal"}
_PATCHES: dict[str, list[list[dict[str, Any]]]] = {
    "word": [
        [
            *_inline("p5"),
            {"op": "add_bookmark", "target": "p9", "name": "Fee", "find": "It runs"},
            {"op": "insert_field", "target": "p11", "kind": "page"},
            {"op": "merge_cells", "target": "t2/r1/c1..t2/r1/c2"},
            _control("p2", "client", "Contoso Ltd"),
            _control("p3", "start", "the day agreed"),
            _control("p10", "item", "Support"),
            _control("p10", "price", "1,000"),
            *(_COMMENT | {"target": target} for target in ("p1", "p8")),
            *({"op": "add_note", "target": target, "text": "A note."} for target in ("p2", "p3")),
            {"op": "add_text_box", "target": "img1", "text": "Key figures"},
            {
                "op": "insert_paragraph_after",
                "target": "chart1",
                "text": "Figure N: Sales",
                "result": "caption",
            },
            {"op": "insert_field", "target": "$caption", "find": "N", "kind": "sequence", "name": "Figure"},
            {"op": "define_style", "name": "Old Clause", "based_on": "Normal"},
            {"op": "insert_table_of_contents", "target": "t2", "page_numbers": False},
        ],
        [_control("p10", "line")],
        [
            {"op": "insert_break", "target": "chart1", "kind": "section"},
            {"op": "insert_paragraph_after", "target": "img1", "text": "Annex", "style": "Heading 1"},
        ],
    ],
    "slides": [
        [
            *_inline("s3/body/p5"),
            *_shapes("s3", 4),
            {"op": "insert_field", "target": "s2/body/p1", "kind": "slide_number"},
            {"op": "merge_cells", "target": "s4/sh3/r4/c1..s4/sh3/r4/c2"},
            {"op": "add_image", "target": "s6", "file": {"path": "mark.png"}, "alt": "Mark"},
            {"op": "add_media", "target": "s6", "file": {"path": "demo.mp4"}},
            *_shapes("s6", 2),
            _COMMENT | {"target": "s3"},
        ],
        [
            *({"op": "add_animation", "target": f"s3/sh{id_}", "effect": "fade"} for id_ in (6, 7, 6, 7)),
            {"op": "add_connector", "target": "s3", "start": "s3/sh4", "end": "s3/sh5"},
            {"op": "add_connector", "target": "s6", "start": "s6/sh5", "end": "s6/sh6"},
        ],
        [{"op": "group_shapes", "shapes": ["s6/sh5", "s6/sh6"]}],
    ],
}


@cache
def sample(format_: Format) -> bytes:
    spec = builder.decode(_DOCUMENT if format_ == "word" else _DECK, EXTENSIONS[format_])
    data = builder.file_of(builder.make(spec, builder.usual_template(spec), EXTENSIONS[format_], _HOST)[-1])
    for operations in _PATCHES[format_]:
        data = edited(data, operations)
    if format_ == "slides":
        return data
    changes = [
        {"op": "replace_text", "target": "p9", "find": old, "replace": new}
        for old, new in [("12", "24"), ("months", "weeks")]
    ]
    return edited(_with_kinds_of_control(data), changes, author="Legal")


def edited(data: bytes, operations: list[dict[str, Any]], author: str | None = None) -> bytes:
    """The file after a verified patch, which is tracked if it has an author."""
    request = {"operations": operations, "guard": {"require_preconditions": False}}
    return builder.file_of(
        pipeline.apply_to_bytes(data, request | {"track": {"author": author} if author else False}, _HOST)
    )


def _with_kinds_of_control(data: bytes) -> bytes:
    """No operation makes a date picker or a repeating section, so plain controls are given those kinds."""
    kinds = {"start": W.date, "line": W15.repeatingSectionItem}
    package = Package(data, editable=True)
    root = xml.parse(package.read(package.main))
    xml.declare(root, "w15", ignorable=True)
    for tag in root.iter(W.tag):
        if kind := kinds.get(tag.get(W.val, "")):
            xml.parent_of(tag).append(xml.make(kind))
    item = xml.parent_of(xml.parent_of(next(root.iter(W15.repeatingSectionItem))))
    own = xml.make(W.sdtPr, None, xml.make(W.tag, {W.val: "lines"}), xml.make(W15.repeatingSection))
    item.addprevious(xml.make(W.sdt, None, own, content := xml.make(W.sdtContent)))
    content.append(item)
    package.write(package.main, xml.serialize(root))
    return package.to_bytes()


def made_up(name: str) -> bytes:
    """Whatever file an example names, made up to suit its extension."""
    path = PurePath(name)
    if path.suffix in MAIN_TYPES:
        return sample(format_of(path.suffix))
    if path.suffix == ".mp4":
        return b"\0\0\0\x14ftypisom\0\0\0\0isom"
    out = io.BytesIO()
    if path.suffix == ".xlsx":
        xlsxwriter.Workbook(out, {"in_memory": True}).close()
        return out.getvalue()
    Image.new("RGB", (120, 80), "navy" if path.stem == "mark" else "teal").save(out, "PNG")
    return out.getvalue()


_HOST = Host(read_file=lambda file, most_bytes: made_up(file.path or "logo.png"))
