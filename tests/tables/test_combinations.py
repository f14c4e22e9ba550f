"""Several operations on one table in one patch. The verifier and its integrity rules judge each result."""

import random

import pytest

from docpatch import DocpatchError


def any_request(sheet, chance, *, tracked):
    first, last = (
        f"r{r}/c{c}" for r, c in sorted((chance.randint(1, 3), chance.randint(1, 3)) for _ in "ab")
    )
    trackable = [
        sheet.request("insert_table_row", first, before=chance.random() < 0.5),
        sheet.request("append_table_row", cells=["new"]),
        sheet.request("delete_table_row", first),
        sheet.request("set_table_cells", first, rows=[["one\ntwo"]]),
        sheet.request("format_cells", first, fill="FF0000", bold=True, borders={}),
        sheet.request("resize_table", width=500, height=300),
        sheet.request("format_table", header_row=False),
    ]
    others = [
        sheet.request("merge_cells", f"{first}..{last}"),
        sheet.request("split_cell", first, rows=2, columns=2),
        sheet.request("insert_table_column", first),
        sheet.request("delete_table_column", first),
    ]
    return chance.choice(trackable if tracked else trackable + others * 2)


@pytest.mark.parametrize(("where", "tracked"), [("in_word", False), ("in_word", True), ("on_slide", False)])
def test_a_patch_is_applied_or_refused_for_a_reason_of_its_own(request, where, tracked):
    sheet, chance, faults, applied = request.getfixturevalue(where), random.Random(5), [], 0
    sheet.do("merge_cells", "r2/c3..r3/c3")
    patch = {"revision": sheet.driver.revision, "guard": {"require_preconditions": False}, "track": tracked}
    for _ in range(20):
        operations = [any_request(sheet, chance, tracked=tracked) for _ in range(3)]
        try:
            applied += sheet.driver.document.apply(patch | {"operations": operations}, dry_run=True)[
                "verified"
            ]
        except DocpatchError as error:
            if error.code in ("VERIFICATION_FAILED", "INTERNAL_ERROR"):
                faults.append((error.message, [(o["op"], o["target"]) for o in operations]))
    assert not faults, "\n".join(map(str, faults))
    assert applied > 3
