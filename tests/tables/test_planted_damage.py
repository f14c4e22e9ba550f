"""A writer that damages content inside a table operation is caught."""

import pytest

from docpatch.drawing.paragraph import DrawingParagraph
from docpatch.protocol import steps
from docpatch.word.paragraphs.paragraph import WordParagraph
from support.driver import refused


@pytest.mark.parametrize(
    ("merged", "op", "inside"),
    [
        (None, "merge_cells", "r1/c1..r1/c2"),
        (None, "merge_cells", "r1/c1..r2/c1"),
        ("r1/c1..r2/c1", "delete_table_row", "r1"),
    ],
)
def test_text_that_changes_its_cell_cannot_lose_formatting(sheet, monkeypatch, merged, op, inside):
    sheet.do("format_cells", bold=True)
    if merged:
        sheet.do("merge_cells", merged)
    attach, stripped = steps._attach, []

    def attach_plain(element, parent, previous):
        for properties in element.findall(".//{*}r/{*}rPr"):
            stripped.append(properties)
            properties.getparent().remove(properties)
        attach(element, parent, previous)

    monkeypatch.setattr(steps, "_attach", attach_plain)
    with refused("VERIFICATION_FAILED"):
        sheet.do(op, inside)
    assert stripped


def test_a_new_table_cannot_say_5000_for_500(sheet, monkeypatch):
    kind = WordParagraph if sheet.is_word else DrawingParagraph
    splice = kind._splice

    def splice_more(self, edit, hunks):
        splice(self, edit, hunks)
        next(self.element.iter("{*}t")).text += "0"

    monkeypatch.setattr(kind, "_splice", splice_more)
    with refused("VERIFICATION_FAILED", "not what the edit said"):
        sheet.driver.apply({"op": "add_table", "target": None if sheet.is_word else "s1", "rows": [["500"]]})
