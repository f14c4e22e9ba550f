"""Filling content controls and form fields."""

import json
import re
from pathlib import Path

import pytest

from forms.files import date, order_form, put, stored, with_store
from support import build, oracle
from support.build import bookmark, control, p, r, table, word
from support.driver import refused

both_ways = pytest.mark.parametrize("track", [False, True], ids=["direct", "tracked"])


def fill(tag, text, op="replace"):
    return {"op": f"{op}_content_control_text", "target": f"cc:{tag}", "text": text}


@both_ways
def test_a_placeholder_goes_with_its_look_and_twins_follow(load, track):
    driver = load(order_form())
    driver.apply(fill("client", "Click & Co\nLondon"), checked=True, track=track)
    assert driver.texts("cc:client", "cc:client_again") == ["Click & Co\vLondon"] * 2
    assert stored(driver, "client") == ["Click & Co\nLondon"]
    for part in ("word/document.xml", "word/header.xml"):
        assert not driver.xpath(
            "(//w:sdt)[1]//*[self::w:showingPlcHdr or self::w:r[w:t][w:rPr/w:rStyle]]", part
        )


@both_ways
def test_a_date_is_shown_in_each_controls_own_format(load, track):
    driver = load(order_form())
    driver.apply(put("start", "2026-03-05"), track=track)
    assert driver.texts("cc:start", "cc:start_again") == ["5 March 2026", "2026/03/05"]
    assert stored(driver, "start") == ["2026-03-05T00:00:00"]
    assert driver.rows("controls", "cc:start")[0]["value"] == "2026-03-05"


@pytest.mark.parametrize(
    ("picture", "language", "more", "shown"),
    [
        ("dddd, MMMM dd, yyyy", "en-US", "", "Thursday, March 05, 2026"),
        ("d. MMMM yyyy", "de-DE", "", "5. März 2026"),
        ("d MMMM yyyy 'г.'", "ru-RU", "", "5 марта 2026 г."),
        ("yyyy'年'M'月'd'日'", "zh-CN", "", "2026年3月5日"),
        ("EEEE年O月A日星期W", "zh-CN", "", "二〇二六年三月五日星期四"),
        ("M/d/yy h:mm am/pm", "xx", "", "3/5/26 2:30 PM"),
        ("d/M/yyyy", "th-TH", '<w:calendar w:val="thai"/>', "5/3/2569"),
        ("", "en-GB", "", "05/03/2026"),
    ],
)
def test_date_pictures(load, picture, language, more, shown):
    driver = load(with_store(p(date("d", picture, language, more))))
    driver.apply(put("d", "2026-03-05T14:30"))
    assert driver.texts("cc:d") == [shown]


@both_ways
def test_choices_and_checkboxes_keep_their_state(load, track):
    driver = load(order_form())
    driver.apply(put("plan", "premium"), put("urgent", True), track=track)
    assert driver.texts("cc:plan", "cc:urgent") == ["Premium", "☒"]
    assert (stored(driver, "plan"), stored(driver, "urgent"), driver.xpath("//w14:checked/@w14:val")) == (
        ["p"],
        ["true"],
        ["1"],
    )


@pytest.mark.parametrize(
    "operation",
    [
        put("plan", "Gold"),
        put("start", "5/3/26"),
        put("urgent", "maybe"),
        put("lines", "x"),
        put("client", {"path": "a.png"}),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(load, operation):
    with refused("INVALID_REQUEST"):
        load(order_form()).apply(operation)


@both_ways
def test_inline_block_cell_and_row_controls(load, track):
    cells = f"<w:tc>{p('a')}</w:tc><w:tc>{p('b')}</w:tc>"
    rows = (
        control("row", f"<w:tr>{cells}</w:tr>")
        + f"<w:tr>{control('cell', f'<w:tc>{p(r(chr(99)))}</w:tc>')}<w:tc>{p('d')}</w:tc></w:tr>"
    )
    grid = table(["", ""]).partition("<w:tr>")[0] + rows + "</w:tbl>"
    driver = load(
        word(
            p("<", control("inline", r("x", "b")), control("empty", ""), ">"),
            control("block", p("one")),
            grid,
            p("End"),
        )
    )
    driver.apply(
        fill("inline", "1", "append"), fill("inline", "0", "prepend"), fill("empty", "e"), fill("block", "one\ntwo"),
        fill("row", "A\nB"), fill("cell", "C"), track=track,
    )  # fmt: skip
    assert driver.texts("cc:inline", "cc:empty", "cc:block", "cc:row", "cc:cell") == [
        "0x1",
        "e",
        "one\ntwo",
        "A\nB",
        "C",
    ]
    assert oracle.styled(driver.xpath("//w:p")[0]) == "<**0x1**e>"
    with refused("UNSUPPORTED_OPERATION", "several cells"):
        driver.apply(fill("row", "only one"))


@both_ways
def test_a_repeating_item_is_added_to_the_bound_xml_too(load, track):
    driver = load(order_form())
    first = driver.rows("controls", "cc:lines")[1]["at"]
    driver.apply(
        {"op": "add_repeating_item", "target": first, "values": {"item": "Support"}},
        {"op": "add_repeating_item", "target": "cc:lines", "result": "last"},
        fill("x", "Audit") | {"target": "$last/cc:item"},
        track=track,
    )
    assert driver.texts("cc:lines") == ["Setup\nSupport\nHosting\nAudit"]
    assert stored(driver, "item") == ["Setup", "Support", "Hosting", "Audit"]
    assert [path[-10] for path in driver.xpath("//w:dataBinding/@w:xpath") if "line" in path] == list("1234")


def legacy(name, settings, code, result=""):
    field = build.field(code, result).replace(
        '"begin"/>', f'"begin"><w:ffData><w:name w:val="{name}"/>{settings}</w:ffData></w:fldChar>'
    )
    return bookmark(name, field, len(name))


def test_legacy_form_fields_in_a_protected_form(load):
    text = legacy("Name", '<w:textInput><w:maxLength w:val="8"/></w:textInput>', "FORMTEXT", "\u2002" * 5)
    box = legacy("Agreed", '<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>', "FORMCHECKBOX")
    choice = legacy(
        "Plan_of", '<w:ddList><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>', "FORMDROPDOWN"
    )
    driver = load(
        word(p(text, box, choice), settings='<w:documentProtection w:edit="forms" w:enforcement="1"/>')
    )
    driver.apply(
        fill("Name", "Acme"), put("x", True) | {"target": "bm:Agreed"}, put("x", "B") | {"target": "ff3"}
    )
    assert [row["text"] for row in driver.rows("controls")] == ["Acme", "☒", "B"]
    assert driver.rows()[0]["objects"] == ["ff1", "ff2: ☒", "ff3: B"]
    with refused("INVALID_REQUEST", "8 characters"):
        driver.apply(put("Name", "Far too long"))
    with refused("UNSUPPORTED_OPERATION", '"track":false'):
        driver.apply(put("Agreed", False), track=True)


def test_a_date_and_a_choice_are_cleared_by_empty_text(load):
    driver = load(order_form())
    driver.apply(put("start", "2026-03-31"), put("plan", "Premium"))
    driver.apply(put("start", ""), put("plan", ""))
    assert driver.texts("cc:start", "cc:plan") == ["", ""] and not driver.xpath(
        "//@w:fullDate|//@w:lastValue"
    )
    assert b"2026" not in driver.members["customXml/item1.xml"]


def test_a_control_whose_store_is_missing_is_not_bound_and_reads_a_typed_date(load):
    driver = load(word(p(date("start", "d MMMM yyyy"))))
    driver.apply({"op": "replace_text", "find": "Pick a date", "replace": "5 May 2027"})
    assert [(row["state"], row["value"]) for row in driver.rows("controls")] == [("", "2027-05-05")]


def test_a_picture_control(load):
    driver = load(word(p("Logo")))
    (driver.folder / "old.png").write_bytes(build.png())
    (driver.folder / "new.png").write_bytes(build.png(color="red"))
    driver.apply({"op": "add_image", "target": "p1", "file": {"path": "old.png"}, "result": "i"})
    driver.apply(
        {"op": "wrap_paragraph_with_content_control", "target": "p2", "tag": "logo", "title": "Logo"}
    )
    members = driver.members
    members["word/document.xml"] = members["word/document.xml"].replace(
        b"</w:sdtPr>", b"<w:picture/></w:sdtPr>"
    )
    driver = load(build.zipped(members))
    driver.apply(put("Logo", {"path": "new.png"}))
    assert [data for name, data in driver.members.items() if name.endswith(".png")] == [
        build.png(color="red")
    ]


@pytest.mark.parametrize("fields", [{"target": "p1..p2"}, {"target": "p1", "find": "two"}, {"target": "t1"}])
def test_wrapping_and_unwrapping_give_the_same_document(load, fields):
    driver = load(word(p("one ", r("two", "b"), " three"), p("four"), table(["cell"]), p("End")))
    before = oracle.reading(driver.xml())
    driver.apply({"op": "wrap_paragraph_with_content_control", "tag": "t", **fields})
    with refused("INVALID_REQUEST", "already"):
        driver.apply({"op": "wrap_paragraph_with_content_control", "tag": "t", "target": "p4"})
    driver.apply({"op": "unwrap_content_control", "target": "cc:t"})
    assert (oracle.reading(driver.xml()), driver.xpath("//w:sdt")) == (before, [])


@both_ways
def test_a_control_locked_against_deletion_is_not_unwrapped(load, track):
    with refused("RISK_BLOCKED", "locked"):
        load(word(p(control("t", r("a"), '<w:lock w:val="sdtLocked"/>')))).apply(
            {"op": "unwrap_content_control", "target": "cc:t"}, track=track
        )


def test_the_guide(load):
    guide = (Path(__file__).parents[2] / "docs" / "forms.md").read_text(encoding="utf-8")
    patch, _ = map(json.loads, re.findall(r"```json\n(.*?)```", guide, re.DOTALL))
    driver = load(Path(__file__).parents[2] / "examples" / "order.docx")
    assert driver.members == build.unzipped(order_form())
    driver.apply(*patch["operations"], checked=True)
    assert driver.texts("p1..p4") == [
        "Client: Northwind Ltd",
        "Start: 31 March 2026",
        "Plan: Premium",
        "Urgent: ☒",
    ]
    assert driver.texts("t1/r3") == ["", "Support", "250"]
    assert len(driver.xpath("//w:vMerge")) == 3


def test_a_bound_control_whose_deletion_is_tracked_takes_no_new_value(load):
    driver = load(order_form())
    moving = {"op": "move_paragraph", "target": "p1", "after": "p3"}
    driver.apply(moving, fill("client", "Acme"), track=True)
    assert driver.texts("p1", "p4") == ["", "Client: Acme"]


@both_ways
@pytest.mark.parametrize("value", ["Contoso ", " Contoso", "Contoso\t", " Acme Ltd "])
@pytest.mark.parametrize(
    "content",
    [
        f'<w:hyperlink w:anchor="top">{r("By ")}{control("who", r("Acme Ltd"))}{r(" now")}</w:hyperlink>',
        r("By ") + control("who", r("Acme", "<w:b/>") + r(" Ltd")) + r(" now"),
        r("By ") + control("who", r("Acme Ltd", "<w:b/>")) + r(" now"),
    ],
    ids=["in a link", "partly bold", "bold"],
)
@pytest.mark.parametrize(
    ("op", "form"), [("replace", "{}"), ("append", "Acme Ltd{}"), ("prepend", "{}Acme Ltd")]
)
def test_a_space_at_the_edge_of_new_text_stays_in_its_control(load, content, value, track, op, form):
    driver = load(word(p(content)))
    driver.apply(fill("who", value, op), track=track)
    assert driver.texts("p1") == [f"By {form.format(value)} now"]
    held = driver.xml().find(".//{*}sdtContent").iter("{*}t", "{*}tab")
    assert "".join(own.text or "\t" for own in held) == form.format(value)
