import pytest

from support import build, corpus
from support.layout_faults import box, deck, filled, table


def test_inherited_values_name_their_owner(load):
    rows = load(build.sample_deck()).rows("format", "s1/title")
    assert [(row["font"], row["size"], row["color"], row["paragraph"]) for row in rows] == [
        ("Calibri", 44, "tx1", {"alignment": "center"})
    ]
    assert rows[0]["from"] == {
        "master1": ["anchor", "autofit", "alignment", "size", "color"],
        "theme1": ["font"],
    }


def test_a_paragraph_with_two_looks_lists_its_runs(load):
    rows = load(build.sample_deck()).rows("format", "s1/body/p1")
    assert [(row["at"].partition("#")[0], row["run"]) for row in rows] == [
        ("s1/sh3/p1", ""),
        ("s1/sh3/p1/run1", ""),
        ("s1/sh3/p1/run2", {"bold": True}),
    ]


def test_a_shapes_own_values_have_no_owner(load):
    [row] = load(deck(lambda s: filled(box(s, "Note", size=11, color="112233", font="Georgia")))).rows(
        "format", "s1/sh3"
    )
    assert (row["font"], row["size"], row["color"], row["shape"]) == (
        "Georgia",
        11,
        "112233",
        {"fill": "DDDDDD"},
    )
    assert row["from"] == {"defaults": ["alignment"]}


def test_a_table_style_reaches_its_cells(load):
    members = build.unzipped(deck(lambda slide: table(slide, "Cell")))
    members["ppt/tableStyles.xml"] = (
        f'<a:tblStyleLst {build.NAMESPACES} def=""><a:tblStyle styleId="{{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}}">'
        '<a:firstRow><a:tcTxStyle b="on"><a:schemeClr val="lt1"/></a:tcTxStyle><a:tcStyle><a:fill><a:solidFill>'
        '<a:schemeClr val="accent1"/></a:solidFill></a:fill></a:tcStyle></a:firstRow></a:tblStyle></a:tblStyleLst>'
    )
    header, body = load(build.zipped(members)).rows("format", "s1/sh3/r1/c1", "s1/sh3/r2/c1")
    assert (header["color"], header["from"]["table style"]) == ("lt1", ["fill", "color", "bold"])
    assert (body["color"], body["run"]) == ("tx1", "")


def sent_back(row):
    text = {name: row[name] for name in ("font", "size", "color") if row[name]} | (row["run"] or {})
    fields = {"format_text": text, "format_paragraph": row["paragraph"], "format_text_frame": row["frame"]}
    if row["at"].count("/") == 1 and row["shape"] and row["shape"].get("fill") not in ("picture", "pattern"):
        fields["format_shape"] = row["shape"]
    target = row["at"].partition("#")[0]
    return [{"op": op, "target": target, **given} for op, given in fields.items() if given]


def changes_nothing_when_sent_back(driver):
    def shown():
        return [{**row, "from": None} for row in driver.rows("format", "s1") if "/" in row["at"]]

    before = shown()
    if operations := [operation for row in before for operation in sent_back(row)]:
        driver.apply(*operations)
    return shown() == before


def test_what_is_printed_can_be_sent_back(load):
    assert changes_nothing_when_sent_back(load(build.sample_deck()))


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(4, "pptx"), ids=lambda path: path.name)
def test_what_is_printed_of_a_real_deck_can_be_sent_back(load, path):
    driver = load(path, allow_risks=["protection", "signature"])
    assert not driver.rows("outline") or changes_nothing_when_sent_back(driver)
