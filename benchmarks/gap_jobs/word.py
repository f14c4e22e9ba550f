"""The jobs on each shape of Word file."""

from gap_jobs import jobs, word_shapes
from gap_jobs.jobs import REPLACE_ALL, WORD_INSIDE, Job, Ratio, Shape, edit, long_patch, replacing, views

TRACKED = {"track": {"author": "Benchmark"}}
TABLE = "t3"
"""The first table of a bulk. The sample has two."""
REDLINE = Job("redline", "diff", lambda file: {"redline": "out.docx"}, WORD_INSIDE)

_IN_A_TABLE = ("insert_break",)
_ON_A_PARAGRAPH = {
    "replace_text": {"find": "follows", "replace": "precedes"},
    "replace_paragraph_text": {"text": "The audit follows nothing."},
    "format_text": {"find": "follows", "bold": True},
    "format_paragraph": {"alignment": "center"},
    "insert_paragraph_after": {"text": "A new one."},
    "delete_paragraph": {},
    "split_paragraph": {"find": "follows"},
    "set_hyperlink": {"find": "follows", "url": "https://example.com/"},
    "set_list": {"kind": "number", "start": 1},
    "add_comment": {"text": "Why?", "author": "Legal"},
    "add_note": {"text": "A note."},
    "add_table": {"rows": [["Item", "Price"], ["Support", "400"]]},
    "add_image": {"file": {"path": "logo.png"}, "alt": "Logo"},
    "add_text_box": {"text": "Key figures"},
    "insert_field": {"kind": "page"},
    "insert_break": {"kind": "page"},
    "wrap_paragraph_with_content_control": {"tag": "new"},
}


def _one(op, target=None, **fields):
    """One operation, in the middle of the bulk unless `target` gives an address for the file's size."""

    def operation(file):
        return {"op": op, "target": target(file.size) if target else file.middle, **fields}

    return edit(f"one {op}", operation)


def _whole(op, **fields):
    return edit(op, lambda file: {"op": op, **fields})


def _long(op, target=None, **fields):
    """`target` gives the address of the bulk's nth thing."""
    return long_patch(op, lambda at, n: {"op": op, "target": target(10 * n) if target else at, **fields})


def _long_patches(*names, tracked=False):
    def job(op):
        def operation(at, n):
            fields = _ON_A_PARAGRAPH[op]
            return {"op": op, "target": at, **fields} | ({"tag": f"new{n}"} if "tag" in fields else {})

        return long_patch(f"{op} tracked", operation, **TRACKED) if tracked else long_patch(op, operation)

    return [job(op) for op in names or _ON_A_PARAGRAPH]


_EDITS = [
    WORD_INSIDE,
    edit("a word inside, tracked", lambda file: replacing("follows", "x", target=file.middle), **TRACKED),
    REPLACE_ALL,
]
_TRACKED_ALL = edit(
    "replace everywhere, tracked", lambda file: replacing("30 days", "45 days", expect_count="all"), **TRACKED
)


_EVERYTHING = [
    *jobs.all_views("word"),
    *jobs.commands(),
    *jobs.rendering("p5"),
    REDLINE,
    *_EDITS,
    _TRACKED_ALL,
    *jobs.examples("word"),
    *(_one(op, **fields) for op, fields in _ON_A_PARAGRAPH.items()),
    *_long_patches(),
    *_long_patches(*list(_ON_A_PARAGRAPH)[:7], tracked=True),
]


def _shape(make, size, *own, cannot=()):
    """`cannot` has the operations that Word does not allow where the entries are."""
    more = [job for job in _EVERYTHING if job.name.startswith("example") or not job.name.endswith(cannot)]
    usual = [*views("outline", "text", "format"), *_EDITS, Job("diff", "diff", after=WORD_INSIDE)]
    return Shape(make.__name__, "word", make, size, [*usual, *own], more)


def _row(number):
    return f"{TABLE}/r{number + 1}"


SHAPES = [
    Shape(
        "small_document",
        "word",
        word_shapes.paragraphs,
        0,
        [
            *views("outline", "text"),
            *jobs.commands(),
            *jobs.composing(),
            *jobs.WITHOUT_A_FILE,
            REDLINE,
            WORD_INSIDE,
        ],
        [*jobs.all_views("word"), *jobs.examples("word"), *jobs.rendering("p5")],
    ),
    _shape(
        word_shapes.paragraphs,
        300,
        *jobs.commands(),
        *jobs.composing(),
        REDLINE,
        _TRACKED_ALL,
        *_long_patches(),
    ),
    _shape(
        word_shapes.long_table,
        300,
        *views("tables"),
        REDLINE,
        _one("replace_table_cell_text", lambda size: f"{_row(size // 2)}/c2", text="12"),
        _one("insert_table_row", lambda size: _row(size // 2), cells=["New", "1", "Open", "2.50"]),
        _one("append_table_row", lambda size: TABLE, cells=["New", "1", "Open", "2.50"]),
        _one("delete_table_row", lambda size: _row(size // 2)),
        _one("format_cells", lambda size: _row(size // 2), fill="EEEEEE"),
        _one("insert_table_column", lambda size: TABLE, after=2),
        _one("sort_table", lambda size: TABLE, by=[{"column": 2}]),
        _long("replace_table_cell_text", lambda n: f"{_row(n)}/c2", text="12"),
        _long("insert_table_row", _row, cells=["New", "1", "Open", "2.50"]),
        _long("delete_table_row", _row),
        _long("append_table_row", lambda n: TABLE, cells=["New", "1", "Open", "2.50"]),
        cannot=_IN_A_TABLE,
    ),
    _shape(word_shapes.nested_tables, 200, *views("tables"), cannot=_IN_A_TABLE),
    _shape(word_shapes.many_tables, 200, *views("tables"), cannot=_IN_A_TABLE),
    _shape(word_shapes.long_cell, 300, *_long_patches("insert_paragraph_after"), cannot=_IN_A_TABLE),
    _shape(word_shapes.long_control, 300, REDLINE, *_long_patches("insert_paragraph_after")),
    Shape(
        "long_paragraph",
        "word",
        word_shapes.long_paragraph,
        100,
        [
            *views("text", "format", "marked"),
            edit("a word inside", lambda file: replacing(f"Entry {file.size // 2}:", "Last entry:")),
            REPLACE_ALL,
            _TRACKED_ALL,
        ],
        [*jobs.all_views("word"), *jobs.examples("word")],
    ),
    _shape(
        word_shapes.revisions,
        200,
        *views("revisions", "markup"),
        _whole("accept_revisions"),
        _whole("reject_revisions", author="Editor 1"),
        long_patch("accept_revisions", lambda at, n: {"op": "accept_revisions", "target": at}),
    ),
    _shape(
        word_shapes.comments,
        200,
        *views("comments"),
        _long("reply_to_comment", lambda n: f"comment{n + 3}", text="Done.", author="Legal"),
        _long("delete_comment", lambda n: f"comment{n + 3}"),
    ),
    _shape(word_shapes.footnotes, 200, *views("notes"), _long("delete_note", lambda n: f"fn{n + 3}")),
    _shape(
        word_shapes.controls,
        200,
        *views("controls"),
        _long("replace_content_control_text", lambda n: f"cc:field{n}", text="Northwind"),
    ),
    _shape(
        word_shapes.sections,
        100,
        *views("sections"),
        _whole("set_header_footer", kind="footer", text="Draft"),
        _long("format_section", lambda n: f"sec{n + 2}", orientation="landscape"),
    ),
    _shape(word_shapes.lists, 200, *views("numbering"), *_long_patches("set_list")),
    _shape(
        word_shapes.fields,
        200,
        *views("fields", "anchors"),
        _whole("refresh_fields", page_numbers=False),
        long_patch("add_bookmark", lambda at, n: {"op": "add_bookmark", "target": at, "name": f"New{n}"}),
    ),
    _shape(word_shapes.styles, 200, *views("styles")),
    _shape(word_shapes.text_boxes, 100, cannot=("insert_break", "add_note", "add_text_box")),
]

RATIOS = [
    Ratio("long_table", 5000, "one replace_table_cell_text", "a word outside", 2),
    Ratio("long_table", 5000, "redline", "a word outside", 4),
]
