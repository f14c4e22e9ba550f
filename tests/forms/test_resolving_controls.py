"""Word reloads a bound control from its XML, so resolving a tracked change must leave the right value there."""

from base64 import b64decode

import pytest

from forms.files import STORE, bound, date, order_form, put, stored, with_store
from support import build
from support.build import control, deleted, inserted, p, r
from support.driver import refused

REJECT, ACCEPT = {"op": "reject_revisions"}, {"op": "accept_revisions"}


def state(driver):
    paths = ("//w:date/@w:fullDate", "//w:dropDownList/@w:lastValue", "//w14:checked/@w14:val")
    return [*(stored(driver, name)[0] for name in ("start", "plan", "urgent")), *map(driver.xpath, paths)]


@pytest.mark.parametrize("resolving", [REJECT, ACCEPT], ids=["reject", "accept"])
def test_a_date_a_choice_and_a_checkbox_store_their_values(load, resolving):
    driver = load(order_form())
    driver.apply(put("start", "2026-03-05"), put("plan", "Premium"), put("urgent", True))
    old = state(driver)
    driver.apply(put("start", "2027-11-30"), put("plan", "Basic"), put("urgent", False), track=True)
    new = state(driver)
    driver.apply(resolving)
    assert old[:3] == ["2026-03-05T00:00:00", "p", "true"]
    assert state(driver) == (old if resolving is REJECT else new)


@pytest.mark.parametrize(
    ("picture", "language", "more", "value", "kept"),
    [
        ("dddd, MMMM dd, yyyy", "en-US", "", "2026-03-05", "2026-03-05T00:00:00"),
        ("d MMMM yyyy 'г.'", "ru-RU", "", "1926-03-15", "1926-03-15T00:00:00"),
        ("d MMM yyyy", "fr-FR", "", "2026-07-01", "2026-07-01T00:00:00"),
        ("EEEE年O月A日星期W", "zh-CN", "", "2026-11-21", "2026-11-21T00:00:00"),
        ("M/d/yy h:mm am/pm", "en-US", "", "1999-03-05T14:30", "1999-03-05T14:30:00"),
        ("M/d/yy h:mm:ss am/pm", "en-US", "", "2026-03-05T00:30:09", "2026-03-05T00:30:09"),
        ("yyyy-MM-dd HH:mm", "de-DE", "", "2026-03-05T12:30", "2026-03-05T12:30:00"),
        ("d/M/yyyy", "th-TH", '<w:calendar w:val="thai"/>', "2026-03-05", "2026-03-05T00:00:00"),
        ("", "en-GB", "", "2026-03-05", "2026-03-05T00:00:00"),
        ("MMMM yyyy", "en-GB", "", "2026-03-05", "2026-03-05T00:00:00"),
        ("d/M/yyyy", "en-GB", '<w:storeMappedDataAs w:val="date"/>', "2026-03-05", "2026-03-05"),
        ("d/M/yyyy", "en-GB", '<w:storeMappedDataAs w:val="text"/>', "2026-03-05", "5/3/2026"),
    ],
)
def test_a_restored_date_is_read_by_the_controls_picture(load, picture, language, more, value, kept):
    driver = load(with_store(p(date("d", picture, language, more))))
    driver.apply(put("d", value))
    driver.apply(put("d", "2031-12-24T18:45"), track=True)
    driver.apply(REJECT)
    assert stored(driver, "start") == [kept]


@pytest.mark.parametrize(
    ("old", "kept"),
    [("5 SEP 2026", "2026-09-05T00:00:00"), ("To be agreed",) * 2, ("31 Feb 2026",) * 2],
)
def test_what_a_person_had_typed_is_stored_as_a_date_only_if_it_is_one(load, old, kept):
    settings = '<w:date w:fullDate="2027-01-01T00:00:00Z"><w:dateFormat w:val="d MMM yyyy"/>'
    settings += '<w:lid w:val="en-GB"/></w:date>'
    content = deleted(old) + inserted(r("1 Jan 2027"))
    driver = load(with_store(p(control("d", content, bound("start[1]") + settings))))
    driver.apply(REJECT)
    assert stored(driver, "start") == [kept]
    assert driver.xpath("//w:date/@w:fullDate") == [kept + "Z"] * (kept != old)


@pytest.mark.parametrize("step", [1, -1])
def test_a_twin_that_shows_only_the_year_does_not_blur_the_date(load, step):
    driver = load(with_store(*[p(date("day", "d MMMM yyyy")), p(date("year", "yyyy"))][::step]))
    driver.apply(put("day", "2026-03-05"))
    driver.apply(put("day", "2027-11-30"), track=True)
    driver.apply(REJECT)
    assert stored(driver, "start") == ["2026-03-05T00:00:00"]


@pytest.mark.parametrize("resolving", [REJECT, ACCEPT], ids=["reject", "accept"])
@pytest.mark.parametrize(
    ("old", "changes"),
    [
        ("2026-03-05", ["2027-11-30"]),
        ("2026-03-05", ["2026-03-20"]),
        ("2026-03-01", ["2026-04-20", "2026-03-09"]),
        ("2026-03-05", [""]),
    ],
)
def test_a_date_keeps_the_day_that_no_control_shows(load, old, changes, resolving):
    driver = load(with_store(p(date("year", "yyyy")), p(date("month", "MMMM yyyy"))))
    driver.apply(put("month", old))
    for new in changes:
        driver.apply(put("month", new), track=True)
        assert (stored(driver, "start")[0] or "")[:10] == driver.rows("controls")[1]["value"] == new
    driver.apply(resolving)
    wanted = old if resolving is REJECT else new
    assert (stored(driver, "start")[0] or "")[:10] == driver.rows("controls")[1]["value"] == wanted


def test_a_date_keeps_its_day_when_its_changes_are_rejected_one_by_one(load):
    driver = load(with_store(p(date("d", "MMMM yyyy"))))
    driver.apply(put("d", "2026-03-05"))
    driver.apply(put("d", "2027-11-30"), track={"author": "Ann"})
    with refused("UNSUPPORTED_OPERATION", "Ann has a pending change of that date"):
        driver.apply(put("d", "2028-01-02"), track={"author": "Bob"})
    for _ in driver.rows("revisions"):
        driver.apply(REJECT | {"target": "rev1"})
    assert (driver.texts(), stored(driver, "start")) == (["March 2026"], ["2026-03-05T00:00:00"])


def test_a_restored_prompt_is_no_value(load):
    prompt = '<w:placeholder><w:docPart w:val="A1"/></w:placeholder><w:showingPlcHdr/>'
    choices = '<w:dropDownList><w:listItem w:displayText="Basic" w:value="b"/></w:dropDownList>'
    part = '<w:docPart><w:docPartPr><w:name w:val="A1"/></w:docPartPr>'
    part += f"<w:docPartBody>{p('[Plan]')}</w:docPartBody></w:docPart>"
    members = build.unzipped(with_store(p(control("plan", r("[Plan]"), prompt + bound("plan[1]") + choices))))
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    members["word/prompts.xml"] = (
        f"<w:glossaryDocument {namespace}><w:docParts>{part}</w:docParts></w:glossaryDocument>"
    )
    link = (
        f'<Relationship Id="g" Type="{build.OFFICE}/glossaryDocument" Target="prompts.xml"/></Relationships>'
    )
    links = "word/_rels/document.xml.rels"
    members[links] = members[links].replace(b"</Relationships>", link.encode())
    driver = load(build.zipped(members))
    driver.apply(put("plan", "Basic"), track=True)
    driver.apply(REJECT)
    assert (stored(driver, "plan"), driver.xpath("//@w:lastValue")) == ([None], [])
    assert driver.rows("controls")[0]["state"] == "placeholder bound"


def test_a_rejected_picture_leaves_the_bound_xml(load):
    driver = load(with_store(p("Logo")))
    for color in ("navy", "red"):
        (driver.folder / f"{color}.png").write_bytes(build.png(color=color))
    driver.apply({"op": "add_image", "target": "p1", "file": {"path": "navy.png"}})
    driver.apply({"op": "wrap_paragraph_with_content_control", "target": "p2", "tag": "logo"})
    members, settings = driver.members, f"{bound('client[1]')}<w:picture/></w:sdtPr>".encode()
    members["word/document.xml"] = members["word/document.xml"].replace(b"</w:sdtPr>", settings)
    driver = load(build.zipped(members))
    driver.apply(put("logo", {"path": "red.png"}), track=True)
    driver.apply(REJECT)
    assert b64decode(stored(driver, "client")[0]) == build.png(color="navy")


def test_rejected_items_leave_the_bound_xml(load):
    driver = load(order_form())
    paths, first = driver.xpath("//@w:xpath"), driver.rows("controls", "cc:lines")[1]["at"]
    adding = {"op": "add_repeating_item", "values": {"item": "Support"}}
    driver.apply(adding | {"target": first}, adding | {"target": "cc:lines"}, track=True)
    driver.apply(REJECT)
    assert (stored(driver, "item"), driver.xpath("//@w:xpath")) == (["Setup", "Hosting"], paths)
    assert len(driver.xml(STORE).findall("line")) == 2


def bound_rows(between=""):
    def row(number, text):
        cell = p(control("item", r(text), bound(f"line[{number}]/item[1]") + "<w:text/>"))
        return control("line", f"<w:tr><w:tc>{cell}</w:tc></w:tr>", "<w15:repeatingSectionItem/>")

    settings = bound("line[1]", "w15") + "<w15:repeatingSection/>"
    section = control("lines", row(1, "Setup") + between + row(2, "Hosting"), settings)
    return with_store(build.table(["Item"]).replace("</w:tbl>", section + "</w:tbl>"), p("End"))


def lines(driver):
    """The stored items, the number that each control is bound to, and how many items the section has."""
    paths = [path for path in driver.xpath("//w:dataBinding/@w:xpath") if "line" in path]
    return (
        stored(driver, "item"),
        "".join(path[-10] for path in paths),
        len(driver.xpath("//w15:repeatingSectionItem")),
    )


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize(
    ("build_file", "op", "target"),
    [(order_form, "delete_paragraph", "p5"), (bound_rows, "delete_table_row", "t1/r2")],
)
def test_a_deleted_item_leaves_the_bound_xml(load, build_file, op, target, track):
    driver = load(build_file())
    driver.apply({"op": op, "target": target}, track=track)
    if track:
        assert stored(driver, "item") == ["Setup", "Hosting"]
        driver.apply(ACCEPT)
    assert lines(driver) == (["Hosting"], "1", 1)


@pytest.mark.parametrize("track", [False, True])
def test_rows_inserted_among_bound_items_are_bound(load, track):
    driver = load(bound_rows())
    driver.apply({"op": "insert_table_row", "target": "t1/r2", "rows": [["Audit"], ["Care"]]}, track=track)
    assert lines(driver) == (["Setup", "Audit", "Care", "Hosting"], "1234", 4)
    if track:
        driver.apply(REJECT)
        assert lines(driver) == (["Setup", "Hosting"], "12", 2)


def test_an_unbound_row_among_items_shifts_no_binding(load):
    mark = '<w:trPr><w:ins w:id="70" w:author="Legal"/></w:trPr>'
    row = f"<w:tr>{mark}<w:tc>{p(build.inserted(r('Note')))}</w:tc></w:tr>"
    driver = load(bound_rows(control("line", row, "<w15:repeatingSectionItem/>")))
    first = driver.rows("controls", "cc:lines")[1]["at"]
    driver.apply({"op": "add_repeating_item", "target": first, "values": {"item": "Audit"}}, track=False)
    assert lines(driver) == (["Setup", "Audit", "Hosting"], "123", 4)
    driver.apply(REJECT)
    assert lines(driver) == (["Setup", "Audit", "Hosting"], "123", 3)


@pytest.mark.parametrize("track", [False, True])
def test_the_last_items_leave_the_bound_xml_too(load, track):
    driver = load(bound_rows())
    driver.apply({"op": "delete_table_row", "target": "t1/r2..t1/r3"}, track=track)
    if track:
        driver.apply(ACCEPT)
    assert stored(driver, "item") == []
