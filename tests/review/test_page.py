"""The review page, served over loopback and used in a real browser."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import uvicorn
from lxml import html
from playwright.sync_api import expect, sync_playwright

from docpatch.commands.source import Source
from docpatch.review.app import Review
from support import build
from support.build import p, table, word
from support.driver import refused

SCRIPT = "<script>document.title='run'</script><img src=x>"
CLAUSES = [
    "2.1 Fees are due in 30 days.",
    "😀 Notice is given in writing.",
    SCRIPT,
    "2.2 The term is one year.",
]
CONTRACT = word(*map(p, CLAUSES), table(["Item", "Price"], ["Desk", "10"]), p("Signed"))
JARGON = re.compile(r"\b(p|s|sh|t)\d+\b|\.xml|Pr\b|w:|docpatch|--\w|\w_\w")
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def replace(find, replacement):
    return {"op": "replace_text", "find": find, "replace": replacement}


@pytest.fixture(scope="module")
def browser():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield launched
        launched.close()


@pytest.fixture
def opened(browser, monkeypatch):
    """Serves a document's page in this process, and opens it."""

    @contextmanager
    def open_page(driver, *, office=False, is_frozen=False, **options):
        if not office:
            monkeypatch.setenv("DOCPATCH_SOFFICE", str(driver.folder / "missing"))
        listener, errors, asked = socket.create_server(("127.0.0.1", 0)), [], []
        port = listener.getsockname()[1]
        app = Review(Source(driver.path), ()).app("secret", port)
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", lifespan="off"))
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        page = browser.new_page(**options)
        try:
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("request", lambda request: asked.append(request.url))
            if is_frozen:
                page.route(
                    "**/stamp", lambda route: route.fulfill(json={"ok": True, "stamp": "x", "name": "x"})
                )
            page.goto(f"http://127.0.0.1:{port}/secret/")
            yield page
        finally:
            page.close()
            server.should_exit = True
            thread.join()
        assert not errors and all(url.startswith(f"http://127.0.0.1:{port}/") for url in asked)

    return open_page


def visible(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


@pytest.mark.browser
def test_choose_by_keyboard_leave_a_note_accept_twice_and_undo(load, opened):
    driver = load(CONTRACT)
    driver.apply(
        replace("in 30 days", "upon receipt"),
        {"op": "format_text", "target": "p4", "bold": True},
        {"op": "add_comment", "target": "p2", "text": "By post?"},
        replace("10", "12"),
    )
    candidate = driver.data
    with opened(driver) as page:
        expect(page.locator("article.card")).to_have_count(4)
        assert visible(page, "article h3") == [
            "Clause 2.1",
            "Paragraph 2",
            "Clause 2.2",
            "Table 1, row 2, column 2",
        ]
        assert visible(page, ".paper del, .paper ins") == ["in 30 days", "upon receipt", "10", "12"]
        assert (visible(page, "td ins"), visible(page, ".detail")) == (
            ["12"],
            [f"Words “{CLAUSES[3]}”", "After bold"],
        )
        assert visible(page, ".row:has(.commented) .comment p") == ["By post?"]
        expect(page.locator("[data-at=p3]")).to_have_text(SCRIPT)
        assert not JARGON.search(
            " ".join(visible(page, "header, article.card")).replace(driver.path.name, "")
        )
        for key in "pda":
            page.keyboard.press(key)
        page.keyboard.type("Keep it at 10.")
        page.dblclick("#accept")
        expect(page.locator("#notice")).to_contain_text("Accepted")
        assert driver.texts("p1", "t1/r2/c2") == ["2.1 Fees are due upon receipt.", "10"]
        assert driver.document.inspect()["feedback"][0]["note"] == "Keep it at 10."
        page.click("#undo")
        expect(page.locator("#state")).to_have_text("3 of 4 changes kept")
        assert driver.data == candidate and not driver.path.with_stem(f"{driver.path.stem}.agent").exists()

        driver.apply(replace("Signed", "Sealed"))
        expect(page.locator("#state")).to_have_text("4 of 5 changes kept")
        assert visible(page, ".is-fresh h3") == ["Paragraph 9New"]
        page.click("#discard")
        expect(page.locator("#notice")).to_contain_text("Discarded")
    assert driver.document.inspect()["version"] == "original"


@pytest.mark.browser
def test_a_decision_applies_only_to_the_candidate_on_screen(load, opened):
    driver = load(CONTRACT)
    driver.apply(replace("30", "45"))
    with opened(driver, is_frozen=True) as page:
        expect(page.locator(".paper ins")).to_have_text(["45"])
        driver.apply(replace("45", "900"))
        for button in ("#accept", "#discard"):
            with page.expect_response(f"**/{button[1:]}"):
                page.click(button)
            expect(page.locator("#notice.problem")).to_contain_text("has changed")
    assert "900" in driver.texts("p1")[0]


@pytest.mark.browser
def test_handing_over_adds_to_the_selection_and_shows_its_text(load, opened):
    driver = load(CONTRACT)
    with opened(driver) as page:
        select = "e => getSelection().setBaseAndExtent(e.firstChild, 3, e.firstChild, 9)"
        page.locator("[data-at=p2] .run").evaluate(select)
        page.click("#hand")
        expect(page.locator("#selection li")).to_have_count(1)
        page.click("#point")
        page.locator("[data-at=p4]").press("Enter")
        page.click("#hand")
        expect(page.locator("#selection li")).to_have_count(2)
        assert visible(page, "#selection li") == ["Paragraph 2 “Notice”", f"Clause 2.2 “{CLAUSES[3]}”"]
        for outside in (replace("30", "45"), replace("writing", "person")):
            with refused("NOT_GRANTED"):
                driver.apply(outside)
        page.click("#clear")
        expect(page.locator("#selection")).to_be_hidden()
    assert driver.apply(replace("30", "45"))["verified"]


@pytest.mark.browser
@pytest.mark.parametrize(
    ("way", "expected"), [("both", (True, True)), ("theirs", (False, True)), ("ours", (True, False))]
)
def test_a_conflict_shows_both_sides_and_each_way_on(load, opened, way, expected):
    driver, owner = load(CONTRACT), load(CONTRACT)
    driver.apply(replace("30", "45"))
    owner.apply(replace("Signed", "Sealed"))
    driver.path.write_bytes(owner.data)
    with opened(driver) as page:
        expect(page.locator(".sides ins")).to_have_text(["Sealed", "45"])
        page.click(f"[data-way={way}]")
        expect(page.locator("#conflict")).to_be_hidden()
    assert ("45" in driver.texts()[0], driver.texts()[-1] == "Sealed") == expected


@pytest.mark.browser
def test_a_deck_in_chinese_in_a_narrow_dark_window(load, opened):
    driver = load(build.sample_deck())
    driver.apply(
        {"op": "move_slide", "target": "s1", "after": "s3"},
        {
            "op": "set_chart_data",
            "target": "s3/sh3",
            "series": [{"values": [1, 2, 3]}, {"values": [2, 3, 40]}],
        },
    )
    with opened(driver, locale="zh-CN", color_scheme="dark", viewport={"width": 420, "height": 800}) as page:
        expect(page.locator("article.card")).to_have_count(2)
        assert visible(page, ".said")[1] == "幻灯片 1 移至第 3 张"
        assert visible(page, ".points tr")[1] == "South, Q3 4 40"
        page.click(".fold summary")
        expect(page.locator(".fold td").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 420
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"


@pytest.mark.browser
@pytest.mark.office
def test_pictures_arrive_without_moving_the_text_and_can_be_enlarged(load, opened):
    driver = load(build.sample_deck())
    driver.apply(
        {"op": "place_shape", "target": "s2/name:TextBox 4", "y": 710}, {"op": "delete_slide", "target": "s1"}
    )
    with opened(driver, office=True) as page:
        before = page.locator(".slide").last.bounding_box()
        expect(page.locator("#findings .error")).to_have_count(1)
        expect(page.locator(".frame img")).to_have_count(3)
        expect(page.locator(".frame img").first).to_have_js_property("naturalWidth", 960)
        assert (page.locator(".slide").last.bounding_box(), page.locator(".outline").count()) == (before, 2)
        page.locator(".frame").first.press("Enter")
        assert page.locator("#enlarged img").bounding_box()["width"] > 900


@pytest.mark.browser
@pytest.mark.office
def test_a_changed_page_is_drawn_with_the_changed_line_marked(load, opened):
    driver = load(CONTRACT)
    driver.apply(replace("30", "45"))
    with opened(driver, office=True) as page:
        expect(page.locator("#pictures figcaption")).to_have_text(["Page 1 · Before", "Page 1 · After"])
        assert (page.locator("#pictures img").count(), page.locator("#pictures .outline").count()) == (2, 2)


def test_the_secret_the_host_and_the_origin_are_checked(load):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "src")}
    command = [sys.executable, "-m", "docpatch", "review", load(CONTRACT).path, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            place = urlsplit(json.loads(server.stdout.readline())["url"])

            def status(path, method="GET", **headers):
                connection = http.client.HTTPConnection(place.netloc)
                connection.request(method, path, "{}" if method == "POST" else None, headers)
                return connection.getresponse().status

            ours = f"http://{place.netloc}"
            assert (status(place.path), status(place.path + "view", "POST", Origin=ours)) == (200, 200)
            assert status(place.path + "image/0") == 404
            assert {
                status("/"),
                status("/wrong/view", "POST", Origin=ours),
                status(place.path, Host="example.com"),
                status(place.path + "view", "POST"),
                status(place.path + "view", "POST", Origin="http://example.com"),
            } == {403}
        finally:
            server.terminate()


def test_the_comparison_as_one_file(load):
    driver = load(word(*(p(f"Clause {n}") for n in range(20)), p(SCRIPT)))
    driver.apply(replace("Clause 3", "Clause\vthree"), {"op": "delete_paragraph", "target": "p20"})
    out = driver.folder / "changes.html"
    assert driver.document.diff(html=out)["html"] == str(out.resolve())
    root = html.parse(out).getroot()
    assert root.xpath("//script | //img | //link | //button") == [] and SCRIPT in root.text_content()
    assert root.xpath("//*[@class='said']/*[@class='en']/text()") == ["Wording changed", "Paragraph removed"]
    assert root.xpath("//summary/*[@class='en']/text()") == ["10 unchanged paragraphs and tables"]
    assert root.xpath("//details//p//text()")[0] == "Clause 6"
    with refused("OUTPUT_EXISTS"):
        driver.document.diff(html=out)


def page_of(driver):
    driver.document.diff(html=(out := driver.folder / "changes.html"))
    return html.parse(out).getroot()


def test_the_unchanged_rows_of_a_long_table_are_folded(load):
    driver = load(word(table(*([f"Item {n}", "A" * 80] for n in range(1, 61))), p("End")))
    driver.apply(replace("Item 30", "Sofa"), {"op": "delete_table_row", "target": "t1/r60"})
    root = page_of(driver)
    assert root.xpath("//summary/*[@class='en']/text()") == ["24 unchanged rows", "24 unchanged rows"]
    first_cells = [cell.text_content() for cell in root.xpath("//tr/td[1]")]
    assert first_cells == [f"Item {n}" + "Sofa" * (n == 30) for n in range(1, 61)]


def test_comments_and_notes_do_not_mark_their_whole_slide(load):
    commented = load(build.sample_deck())
    commented.apply({"op": "add_comment", "target": "s1", "text": "Old remark"})
    driver = load(commented.data)
    driver.apply(
        {"op": "delete_comment", "target": "s1/comment1"},
        {"op": "add_comment", "target": "s2", "text": "Source?"},
        {"op": "add_slide", "layout": "Title Only", "title": "Outlook"},
        {"op": "set_notes", "target": "s3", "text": "Pause"},
        {"op": "set_slide", "target": "s3", "transition": {"effect": "fade"}},
    )
    root = page_of(driver)
    assert [own.text_content() for own in root.xpath("//*[@class='slide added']")] == ["Outlook"]
    assert (root.xpath("//del//text()"), root.xpath("//ins//text()")) == (
        ["Old remark"],
        ["Source?", "Pause"],
    )
    assert len(root.xpath("//figure")) == 1 and "effect “fade”" in root.text_content()
