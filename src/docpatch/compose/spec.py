"""The JSON specs that `create` takes. What goes straight to an operation is checked by that operation."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from docpatch.protocol.fields import Fields
from docpatch.text.content import Content, Run, Text

MOST_FIGURES = 8

Items = str | list[str | Content | list[Any]]
Passed = dict[str, Any]
"""The fields of an operation."""


class ContentFields(Fields, kw_only=True):
    """The fields that slides, their columns and a document's blocks share."""

    bullets: Items | None = None
    numbered: Items | None = None
    image: str | Passed | None = None
    chart: Passed | None = None
    table: list[Any] | Passed | None = None


class Column(ContentFields, kw_only=True):
    heading: str | None = None
    body: Items | None = None


class Figure(Fields, kw_only=True):
    value: str | int | float
    label: str = ""


class Photo(Fields, kw_only=True):
    path: str
    caption: str | None = None
    alt: str | None = None


class Slide(ContentFields, kw_only=True):
    layout: str | None = None
    title: Text | None = None
    subtitle: Text | None = None
    body: Items | None = None
    left: Items | Column | None = None
    right: Items | Column | None = None
    figures: Annotated[list[Figure], Meta(max_length=MOST_FIGURES)] | None = None
    quote: Text | None = None
    attribution: Text | None = None
    process: list[Any] | None = None
    timeline: list[Any] | None = None
    matrix: list[Any] | Passed | None = None
    org_chart: Passed | None = None
    cards: list[Any] | None = None
    flow: Passed | None = None
    album: Annotated[list[str | Photo], Meta(min_length=1, max_length=12)] | None = None
    continued: bool = field(default=False, name="continue")
    notes: Text | None = None


class Spec(Fields, kw_only=True):
    title: str | None = None
    author: str | None = None
    theme: str | Passed | None = None
    operations: list[Any] = field(default_factory=list)


class Deck(Spec, kw_only=True):
    slides: list[Slide] = field(default_factory=list)
    outline: str | None = None
    footer: str | None = None
    slide_numbers: bool | None = None


class Block(ContentFields, kw_only=True):
    heading: str | None = None
    level: Annotated[int, Meta(ge=1, le=9)] | None = None
    text: str | None = None
    markdown: str | None = None
    runs: list[Run] | None = None
    style: str | None = None
    alignment: Literal["left", "center", "right", "justify"] | None = None
    marker: str | None = None
    continued: bool | None = field(default=None, name="continue")
    caption: str | None = None
    contents: bool | str | Passed | None = None
    page_break: bool | None = None


class WordDocument(Spec, kw_only=True):
    subtitle: str | None = None
    blocks: list[str | Block] = field(default_factory=list)
    header: Text | None = None
    footer: Text | None = None
    page_numbers: bool | None = None
    paper: Literal["A3", "A4", "A5", "Legal", "Letter"] | None = None
    orientation: Literal["portrait", "landscape"] | None = None
    margins: Passed | None = None


def schema() -> dict[str, Any]:
    """A short account of both specs, for an agent to read."""
    return {
        "does": "The file's extension picks the spec. Every field is optional but slides. Text is literal, "
        "except in a document's markdown block.",
        "deck": {
            "fields": "slides, footer, slide_numbers:bool, theme (light, dark, or set_theme's fields), title, author, "
            "operations",
            "outline": "A .docx whose headings give further slides",
            "slide": "layout, title, subtitle, bullets, numbered, body (prose), left, right, image, chart, table, "
            "figures:[{value,label}], quote, attribution, album:[{path,caption}], notes, "
            "continue:bool (a long list or table runs on)",
            "diagram": "A slide's process, timeline, matrix, org_chart, cards or flow, as in add_diagram: "
            "process:[label or {label, detail}]",
            "layout": "Inferred when left out. title, section, bullets, two columns, picture with text, chart, table, "
            "key figures, quote, title only, blank, or one of the template's names",
            "left, right": "bullets, or {heading, bullets, numbered, body, image, chart, table}",
            "example": {
                "slides": [
                    {"title": "Annual review", "subtitle": "Finance"},
                    {"title": "Sales rose", "bullets": ["Asia led", ["Japan doubled"]]},
                ]
            },
        },
        "document": {
            "fields": "title, subtitle, blocks, header, footer, page_numbers:bool, paper:A4|Letter|A3|A5|Legal, "
            "orientation, margins:{top,right,bottom,left}, author, operations",
            "block": "A string, or one of {heading, level}, {text or runs:[{text, bold, italic}], style, alignment}, "
            "{bullets}, {numbered, marker:'(a)', continue:bool}, {table|image|chart, caption}, {contents:true}, "
            "{page_break:true}, {markdown}. For numbered captions use insert_caption",
            "example": {"title": "Memo", "blocks": [{"heading": "Scope"}, "Text.", {"bullets": ["One"]}]},
        },
        "bullets": "[str | {text or runs, level}]; a list inside the list is a level deeper",
        "image": "A path, or {path, alt, fit, width}",
        "chart": "add_chart's fields: {kind, categories, series:[{name, values}]}",
        "table": "Rows of cells, header first, or add_table's fields",
        "operations": "As in a patch, run on the new file. Addresses such as s3/title need no check.",
    }
