"""A paragraph with many new breaks is halved first, which must give what splitting it line by line does."""

import re

import pytest

from docpatch.text import hunk_writer
from support import build
from support.build import ap, p

LINES = ["", "a", "", "", "b", "c", "d", "", "e", "f", "g", "", "", "", "h", "i", "j", "k", "l", "m", "", "n"]
WORD = build.word(p(build.r("Start X", "<w:b/>"), build.bookmark("Mark", build.r(" end"))), p("Last"))


@pytest.mark.parametrize(
    ("data", "track"), [(WORD, False), (WORD, True), (build.deck(ap("Start X", " end")), False)], ids=range(3)
)
def test_halving_changes_nothing(load, monkeypatch, data, track):
    def markup(few):
        monkeypatch.setattr(hunk_writer, "_FEW_BREAKS", few)
        driver = load(data)
        driver.apply({"op": "replace_text", "find": "X", "replace": "\n".join(LINES)}, track=track)
        assert "\n".join(LINES) in "\n".join(driver.texts())
        parts = [own for name, own in driver.members.items() if re.search("document.xml$|slide1.xml$", name)]
        return re.sub(rb' w\d*:(?:id|paraId|date)="[^"]*"', b"", parts[0])

    assert markup(1) == markup(100)
