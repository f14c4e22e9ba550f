"""Runs the patches of docs/contracts.md."""

import json
import re
from pathlib import Path

from support.build import deleted, inserted, p, r, unzipped, word

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "contracts.md").read_text(encoding="utf-8")


def commented(id_, content):
    start, end, reference = (
        f'<w:comment{name} w:id="{id_}"/>' for name in ("RangeStart", "RangeEnd", "Reference")
    )
    return f"{start}{content}{end}<w:r>{reference}</w:r>"


def agreement():
    said = ("Our cycle is 60 days.", "Is this the right entity?")
    return word(
        p("Payment", style="Titre1"),
        p("Fees are due within ", commented(1, deleted("30", id_=11) + inserted(r("60"), id_=12)), " days."),
        p(
            "Invoices go to ",
            commented(2, r("the Customer")),
            inserted(r(" by email"), "Procurement", 13),
            ".",
        ),
        p("Liability", style="Titre1"),
        p("Liability is ", deleted("capped", id_=14), inserted(r("unlimited"), id_=15), "."),
        comments="".join(
            f'<w:comment w:id="{n}" w:author="Counsel">{p(t)}</w:comment>' for n, t in enumerate(said, 1)
        ),
    )


def test_the_guide(load, tmp_path):
    driver = load(ROOT / "examples" / "agreement.docx")
    assert driver.members == unzipped(agreement())
    assert f"```text\n{driver.rows('markup', 'p2')[0]['text']}\n```" in GUIDE
    for patch in re.findall(r"```json\n(.*?)```", GUIDE, re.DOTALL):
        driver.document.apply(json.loads(patch.replace("REVISION", driver.revision)))
    driver.document.accept(driver.document.diff()["review_token"], out=tmp_path / "v2.docx")
    sent = load(tmp_path / "v2.docx")
    assert sent.texts("p1..p6") == [
        "Payment",
        "Fees are due within 45 days.",
        "Invoices go to the Customer by email.",
        "Late payments bear interest.",
        "Liability",
        "Liability is capped.",
    ]
    assert {row["author"] for row in sent.rows("revisions")} == {"Counsel", "Legal"}
    assert [
        (row["author"], bool(row["reply_to"]), bool(row["resolved"])) for row in sent.rows("comments")
    ] == [
        ("Counsel", False, False),
        ("Legal", True, False),
        ("Counsel", False, True),
        ("Legal", False, False),
    ]
