"""The jobs on each shape of deck."""

from gap_jobs import deck_shapes, jobs
from gap_jobs.jobs import QA, REPLACE_ALL, WORD_INSIDE, Ratio, Shape, edit, long_patch, replacing, views

BULK = "s7/sh3"
TEXT = [
    WORD_INSIDE,
    REPLACE_ALL,
    long_patch("replace_text", lambda at, n: replacing("follows", "precedes", target=at)),
    long_patch("format_text", lambda at, n: {"op": "format_text", "target": at, "bold": True}),
]


def _up(address, depth):
    """The slide (1), shape (2), row (3) or cell (4) that an entry lies in."""
    return "/".join(address.split("/")[:depth])


def _once(op, target=None, **fields):
    return edit(op, lambda file: {"op": op, **({"target": target} if target else {}), **fields})


def _each(op, depth, field="target", **fields):
    return long_patch(op, lambda at, n: {"op": op, field: _up(at, depth), **fields})


def _repeated(op, target, **fields):
    return long_patch(op, lambda at, n: {"op": op, "target": target, **fields})


def _many_shapes(op, **fields):
    return edit(op, lambda file: {"op": op, "shapes": [_up(at, 2) for at in file.spread], **fields})


def _data(file):
    count = file.size // 2
    series = [{"name": name, "values": [n % 53 + 0.5 for n in range(count)]} for name in ("North", "South")]
    return {"categories": [f"Week {n}" for n in range(count)], "series": series}


SLIDES = [
    *views("outline", "text", "notes"),
    *TEXT,
    QA,
    *jobs.commands(),
    *jobs.composing(),
    _once("set_footer", text="Confidential", slide_number=True),
    _each("delete_slide", 1),
    _each("duplicate_slide", 1),
    _each("move_slide", 1, before="s2"),
    _each("add_slide", 1, "after", title="Outlook", body=["Hire"]),
    _each("set_notes", 1, text="Pause here."),
    _each("set_slide", 1, transition={"effect": "fade"}),
    _each("add_comment", 1, text="Is this final?"),
    _each("add_animation", 2, effect="fade"),
    _each("add_text_box", 1, text="Source: Finance"),
    _each("add_chart", 1, kind="column", categories=["Q1"], series=[{"name": "Sales", "values": [4]}]),
]
SHAPES_ON_A_SLIDE = [
    *views("shapes", "text", "format"),
    *TEXT,
    QA,
    edit(
        "one shape moved", lambda file: {"op": "place_shape", "target": _up(file.middle, 2), "x": 5, "y": 5}
    ),
    _each("place_shape", 2, width=8, height=8),
    _each("format_shape", 2, fill="accent2"),
    _each("delete_shape", 2),
    _each("duplicate_shape", 2),
    _each("order_shape", 2, order="front"),
    _each("add_comment", 2, text="Is this final?"),
    long_patch(
        "add_shape",
        lambda at, n: {
            "op": "add_shape",
            "target": "s7",
            "preset": "rect",
            "x": n,
            "y": 0,
            "width": 1,
            "height": 9,
        },
    ),
    long_patch(
        "add_connector",
        lambda at, n: {"op": "add_connector", "target": "s7", "start": "s7/title", "end": _up(at, 2)},
    ),
    _many_shapes("align_shapes", align="left"),
]
TABLE = [
    *views("tables", "text", "format"),
    *TEXT,
    QA,
    _once("insert_table_column", BULK, after=2),
    _once("format_table", BULK, banded_rows=False),
    _repeated("append_table_row", BULK, cells=["Support", "Open", "4", "EUR"]),
    _each("insert_table_row", 3, cells=["Support", "Open", "4", "EUR"]),
    _each("delete_table_row", 3),
    _each("replace_table_cell_text", 4, text="Closed"),
    _each("format_cells", 3, fill="accent2"),
]
PARAGRAPHS = [
    *views("text", "format"),
    *TEXT,
    _each("insert_paragraph_after", 3, text="Late fees apply."),
    _each("delete_paragraph", 3),
    _once("add_animation", BULK, effect="fade", paragraphs="all"),
]
NEW_DATA = edit("set_chart_data", lambda file: {"op": "set_chart_data", "target": BULK, **_data(file)})
CHART = [
    *views("charts", "text"),
    QA,
    NEW_DATA,
    edit("add_chart", lambda file: {"op": "add_chart", "target": "s6", "kind": "line", **_data(file)}),
    edit(
        "add_chart_series",
        lambda file: {
            "op": "add_chart_series",
            "target": BULK,
            "name": "West",
            "values": [1] * (file.size // 2),
        },
    ),
    _once("delete_chart_series", f"{BULK}/series2"),
    _once("format_chart", BULK, title="Visits"),
    _once("set_chart_type", BULK, kind="area"),
    _once("duplicate_slide", "s7"),
]
LAYOUTS = [
    *views("layouts", "outline"),
    _once("add_slide", title="Outlook", body=["Hire"]),
    _once("set_theme", colors={"accent1": "1F4E79"}),
    _once("set_slide_size", preset="4:3"),
    _each("set_slide", 1, layout="layout2"),
]


def _shape(make, size, own, name=None, change=WORD_INSIDE):
    more = [
        *jobs.all_views("slides"),
        *jobs.commands(change),
        *jobs.examples("slides"),
        *jobs.rendering("s7"),
    ]
    return Shape(name or f"deck_{make.__name__}", "slides", make, size, own, more)


SHAPES = [
    _shape(
        deck_shapes.slides, 0, [*views("outline", "text"), *jobs.commands(), *jobs.composing()], "small_deck"
    ),
    _shape(deck_shapes.slides, 50, SLIDES),
    _shape(
        deck_shapes.shapes,
        100,
        [*SHAPES_ON_A_SLIDE, _many_shapes("group_shapes"), _each("add_animation", 2, effect="fade")],
    ),
    _shape(deck_shapes.groups, 100, SHAPES_ON_A_SLIDE),
    _shape(deck_shapes.overflowing, 100, [*TEXT, QA]),
    _shape(deck_shapes.table, 50, TABLE),
    _shape(deck_shapes.paragraphs, 100, PARAGRAPHS),
    _shape(deck_shapes.chart, 1000, CHART, change=NEW_DATA),
    _shape(deck_shapes.layouts, 20, LAYOUTS),
]

RATIOS = [Ratio("deck_shapes", size, "a word outside", "view shapes", 3) for size in (1000, 3000)]
