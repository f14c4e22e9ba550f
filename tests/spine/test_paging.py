"""Answers stay within their budget, and nothing is cut silently."""

import json

import pytest

from support.build import p, word
from support.driver import refused

TEXTS = ["short", "😀合" * 2500, *(f'Line "{n}"' for n in range(150)), "x" * 5000]


@pytest.mark.parametrize("budget", [{"max_chars": 2048}, {"max_bytes": 2500}])
def test_pages_and_fragments_add_up_to_the_whole(load, budget):
    document = load(word(*map(p, TEXTS))).document
    found, cursor = [], None
    while True:
        answer = document.inspect(view="text", cursor=cursor, **budget)
        printed = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
        assert len(printed) < budget.get("max_chars", 20_000) and len(printed.encode()) < budget.get(
            "max_bytes", 10**6
        )
        assert answer == document.inspect(view="text", cursor=cursor, **budget)
        if answer.get("fragment", {}).get("offset"):
            assert answer["fragment"]["offset"] == len(found[-1].encode("utf-16-le")) // 2
            found[-1] += answer["rows"][0][1]
        else:
            found += [row[1] for row in answer["rows"]]
        if (cursor := answer.get("next")) is None:
            break
    assert found == TEXTS


def test_a_cursor_fits_only_its_own_query(load):
    driver = load(word(*map(p, TEXTS)))
    cursor = driver.document.inspect(view="text", max_chars=2048)["next"]
    for targets, options in (
        ((), {"max_chars": 4096}),
        (("p1..p9",), {}),
        ((), {"view": "parts"}),
        ((), {"cursor": "zz"}),
    ):
        with refused("CURSOR_STALE"):
            driver.document.inspect(
                *targets, **{"view": "text", "max_chars": 2048, "cursor": cursor, **options}
            )
    driver.apply({"op": "replace_text", "find": "short", "replace": "long"})
    with refused("CURSOR_STALE"):
        driver.document.inspect(view="text", max_chars=2048, cursor=cursor)


@pytest.mark.parametrize(
    "options", [{"max_chars": 100}, {"max_chars": 10**6}, {"fields": ["txt"]}, {"view": "txet"}]
)
def test_bad_options_are_refused(load, options):
    with refused("INVALID_REQUEST"):
        load(word(p("a"))).document.inspect("p1", **options)


def test_the_template_is_a_patch_that_applies(load):
    driver = load(word(p("One")))
    template = driver.document.inspect("p1", for_edit=True)["patch_template"]
    template["operations"][0]["text"] = "Two"
    assert driver.document.apply(template)["changes"][0]["after"] == "Two"
