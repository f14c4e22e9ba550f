"""The review page, served by a real process and used in a real browser."""

import http.client
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from support import build
from support.build import p, word
from support.driver import refused

SCRIPT = "<script>document.title='run'</script><img src=x>"
CONTRACT = word(p("Fees are due in 30 days."), p("😀 Notice is given in writing."), p(SCRIPT))
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def replace(find, replacement):
    return {"op": "replace_text", "find": find, "replace": replacement}


@contextmanager
def serving(driver, *, office=False):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "src")}
    environment |= {} if office else {"DOCPATCH_SOFFICE": str(driver.folder / "missing")}
    command = [sys.executable, "-m", "docpatch", "review", driver.path, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


@pytest.fixture
def page():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        opened = browser.new_page()
        opened.set_default_timeout(PATIENCE_MS)
        yield opened
        browser.close()


@pytest.mark.browser
def test_review_then_accept_by_keyboard_then_discard(load, page):
    driver, asked = load(CONTRACT), []
    driver.apply(replace("30", "45"))
    page.on("request", lambda request: asked.append(request.url))
    with serving(driver) as address:
        page.goto(address)
        expect(page.locator("#changes li")).to_have_text(["p1 textmedium riskFees are due in 3045 days."])
        expect(page.locator("#sides del, #sides ins")).to_have_text(["30", "45"])
        expect(page.locator("[data-at=p3]")).to_have_text(SCRIPT)
        expect(page.locator("#pictures p")).to_contain_text("No pictures")
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("Accepted")
        assert driver.document.inspect()["version"] == "accepted"

        driver.apply(replace("45", "60"))
        expect(page.locator("#sides ins")).to_have_text(["60"])
        page.click("#discard")
        expect(page.locator("#notice")).to_contain_text("Discarded")
    assert driver.texts("p1") == ["Fees are due in 45 days."]
    assert all(url.startswith(address) or url.endswith("/favicon.ico") for url in asked)


@pytest.mark.browser
@pytest.mark.parametrize("button", ["#accept", "#discard"])
def test_a_decision_applies_only_to_the_candidate_on_screen(load, page, button):
    driver = load(CONTRACT)
    driver.apply(replace("30", "45"))
    with serving(driver) as address:
        page.route("**/stamp", lambda route: route.fulfill(json={"ok": True, "stamp": "frozen", "name": "x"}))
        page.goto(address)
        expect(page.locator("#sides ins")).to_have_text(["45"])
        driver.apply(replace("45", "900"))
        page.click(button)
        expect(page.locator("#notice.problem")).to_be_visible()
    assert (driver.document.inspect()["version"], driver.texts("p1")) == (
        "candidate",
        ["Fees are due in 900 days."],
    )


@pytest.mark.browser
def test_a_selection_limits_patches_until_it_is_cleared(load, page):
    driver = load(CONTRACT)
    with serving(driver) as address:
        page.goto(address)
        page.check("input[value=p3]")
        page.locator("[data-at=p2]").evaluate(
            "e => getSelection().setBaseAndExtent(e.firstChild, 3, e.firstChild, 9)"
        )
        page.click("#hand")
        expect(page.locator("#selection li").last).to_contain_text("“Notice”")
        assert driver.document.inspect()["selection"][1]["range"] == [3, 9]
        for outside in (replace("30", "45"), replace("writing", "person")):
            with refused("NOT_GRANTED"):
                driver.apply(outside)
        driver.apply(replace("Notice", "Consent"))
        page.click("#clear")
        expect(page.locator("#selection")).to_be_hidden()
    assert driver.apply(replace("30", "45"))["verified"]


@pytest.mark.browser
@pytest.mark.office
def test_changed_slides_are_drawn_with_their_findings(load, page):
    driver = load(build.sample_deck())
    driver.apply(
        {"op": "place_shape", "target": "s2/name:TextBox 4", "y": 710}, {"op": "delete_slide", "target": "s1"}
    )
    with serving(driver, office=True) as address:
        page.goto(address)
        expect(page.locator("#high-risk p")).to_have_text("delete_slide")
        expect(page.locator("#findings .error")).to_have_count(1)
        expect(page.locator("#pictures img")).to_have_count(3)
        expect(page.locator("#pictures img").first).to_have_js_property("naturalWidth", 960)


def test_the_secret_the_host_and_the_origin_are_checked(load):
    with serving(load(CONTRACT)) as address:
        place = urlsplit(address)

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


def test_the_comparison_as_one_file(load):
    driver = load(word(*(p(f"Clause {n}") for n in range(20)), p(SCRIPT)))
    driver.apply(replace("Clause 3", "Clause\vthree"), {"op": "delete_paragraph", "target": "p20"})
    out = driver.folder / "changes.html"
    assert driver.document.diff(html=out)["html"] == str(out.resolve())
    root = html.parse(out).getroot()
    assert root.xpath("//script | //img | //link") == [] and SCRIPT in root.text_content()
    assert root.xpath("//*[contains(@class, 'risk')]/text()") == ["medium risk", "high risk"]
    assert root.xpath("//summary/text()") == ["11 unchanged"]
    with refused("OUTPUT_EXISTS"):
        driver.document.diff(html=out)
