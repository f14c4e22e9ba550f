"""What must follow a change of a chart's data, or of the fonts and colours around it."""

import re

import pytest

from charts.decks import AT, altered, deck, find, send, set_data, shown, write_table
from docpatch.package.namespaces import URIS
from support import build, corpus
from support.driver import refused

C15 = 'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart"'
POINTS = '<c:ptCount val="3"/>' + "".join(f'<c:pt idx="{n}"><c:v>{n}</c:v></c:pt>' for n in range(3))
LABELS = f"""<c:dLbls><c:showVal val="0"/><c:extLst><c:ext uri="{{CE6537A1-D6FC-4f65-9D91-7224C49458BB}}" {C15}>
<c15:showDataLabelsRange val="1"/></c:ext></c:extLst></c:dLbls>"""
RANGE = f"""<c:extLst><c:ext uri="{{02D57815-91ED-43cb-92C2-25804820EDAC}}" {C15}><c15:datalabelsRange>
<c15:f>Sheet1!$E$2:$E$4</c15:f><c15:dlblRangeCache>{POINTS}</c15:dlblRangeCache></c15:datalabelsRange>
</c:ext></c:extLst>"""
BARS = f"""<c:errBars><c:errBarType val="plus"/><c:errValType val="cust"/><c:plus><c:numRef>
<c:f>Sheet1!$E$2:$E$4</c:f><c:numCache>{POINTS}</c:numCache></c:numRef></c:plus></c:errBars>"""
each_list = pytest.mark.parametrize(
    ("markup", "cure"),
    [
        ((LABELS, RANGE), ("/series1", {"labels": False})),
        ((BARS, ""), ("/series1/error_bars", {"show": False})),
    ],
    ids=["labels", "error bars"],
)


def with_cells(markup, cell):
    def fill(_, sheet):
        write_table(sheet)
        sheet.write_column("E2", [cell] * 3)

    def change(members, part):
        text = members[part].decode().replace("<c:cat>", f"{markup[0]}<c:cat>", 1)
        members[part] = text.replace("</c:ser>", f"{markup[1]}</c:ser>", 1).encode()

    return altered(deck(fill), change)


@each_list
@pytest.mark.parametrize(
    ("cell", "categories", "words"),
    [(7, ["Q2", "Q3", "Q4"], "stay behind"), ("=B2/10", None, "old value of E2")],
)
def test_cells_that_would_show_the_wrong_thing_refuse_new_data(load, markup, cure, cell, categories, words):
    driver = load(with_cells(markup, cell))
    with refused("UNSUPPORTED_OPERATION", words):
        set_data(driver, categories, North=[7, 8, 9])
    send(driver, "format_chart", cure[0], **cure[1])
    set_data(driver, categories, North=[7, 8, 9])
    assert shown(driver, "series")[0]["values"] == [7, 8, 9]


@each_list
def test_cells_that_stay_true_take_new_data(load, markup, cure):
    assert set_data(load(with_cells(markup, "=C2/10")), North=[7, 8, 9])["warnings"] == []


def test_a_second_series_brings_a_legend(load):
    driver = load(deck())
    set_data(driver, ["Q1", "Q2", "Q3"], North=[1, 2, 3])
    assert not find(driver, "//c:legend")
    set_data(driver, South=[4, 5, 6])
    assert find(driver, "//c:legend/c:legendPos/@val") == ["b"]


@pytest.mark.parametrize("target", ["s1", AT])
def test_a_font_is_replaced_in_a_targeted_chart(load, target):
    driver = load(deck())
    send(driver, "format_chart", title="Sales")
    send(driver, "format_chart", "/axis:value", font="Courier New")
    replacing = {"op": "replace_fonts", "target": target, "find": "Calibri", "replace": "Georgia"}
    assert driver.apply(replacing)["warnings"] == []
    assert find(driver, "/*/c:txPr//a:latin/@typeface") == ["Georgia"]
    assert find(driver, "//c:valAx//a:latin/@typeface") == ["Courier New"]


@pytest.mark.corpus
def test_a_font_is_replaced_in_targeted_smartart(load):
    driver = load(corpus.FOLDER / "pptx/pandoc-basic.pptx")
    [at] = [row["at"] for row in driver.rows("shapes") if row["kind"] == "smartart"]
    driver.apply(
        {"op": "replace_fonts", "target": at, "find": driver.rows("theme")[0]["body_font"], "replace": "Zed"}
    )
    for part in ("ppt/diagrams/data1.xml", "ppt/diagrams/drawing1.xml"):
        assert (
            driver.xpath("//a:r/a:rPr/a:latin/@typeface", part)
            == ["Zed"] * len(driver.xpath("//a:r", part))
            != []
        )


def test_a_charts_copy_of_the_theme_follows_where_it_was_the_same(load):
    def change(members, part):
        theme = members["ppt/theme/theme1.xml"].decode()
        schemes = theme[theme.index("<a:clrScheme") : theme.index("</a:themeElements>")].replace(
            "C0504D", "123456"
        )
        members["ppt/theme/own.xml"] = (
            f'<a:themeOverride xmlns:a="{URIS["a"]}">{schemes}</a:themeOverride>'.encode()
        )
        link = f'<Relationship Id="o" Type="{build.OFFICE}/themeOverride" Target="../theme/own.xml"/>'
        type_ = "application/vnd.openxmlformats-officedocument.themeOverride+xml"
        entry = f'<Override PartName="/ppt/theme/own.xml" ContentType="{type_}"/>'
        links = part.replace("charts/", "charts/_rels/") + ".rels"
        for name, end, new in (
            (links, b"</Relationships>", link),
            ("[Content_Types].xml", b"</Types>", entry),
        ):
            members[name] = members[name].replace(end, new.encode() + end)

    driver = load(altered(deck(), change))
    first = driver.apply({"op": "set_theme", "colors": {"accent1": "AAAAAA"}, "body_font": "Zed"})
    second = driver.apply({"op": "set_theme", "colors": {"accent2": "BBBBBB"}})
    assert ["keep those" in str(receipt["warnings"]) for receipt in (first, second)] == [False, True]
    path = "//a:accent1/*/@val | //a:accent2/*/@val | //a:minorFont/a:latin/@typeface"
    assert driver.xpath(path, "ppt/theme/own.xml") == ["AAAAAA", "123456", "Zed"]


@pytest.mark.parametrize(("part", "size"), [("/title", "2000"), ("/axis:value/title", "1200")])
def test_a_relative_size_starts_from_a_charts_automatic_one(load, part, size):
    driver = load(build.word(build.p("Text")))
    chart = {"op": "add_chart", "target": "p1", "kind": "column", "title": "Sales", "value_title": "EUR"}
    driver.apply(chart | {"categories": ["Q1"], "series": [{"name": "North", "values": [1]}]})

    def unsized(members, name):
        members[name] = re.sub(rb' sz="\d+"', b"", members[name])

    driver = load(altered(driver.data, unsized))
    assert driver.apply({"op": "format_text", "target": f"chart1{part}", "size": "+2"})["warnings"] == []
    assert find(driver, "//a:rPr/@sz") == [size]
