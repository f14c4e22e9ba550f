"""The parts of the live page beside the document: the selection, layout findings, and a conflict."""

from collections.abc import Iterator, Sequence
from typing import Any

from lxml.html import HtmlElement

from docpatch.compare import wording
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.page.markup import plain_changes, tag
from docpatch.compare.phrases import Phrase, table
from docpatch.protocol.listing import Row
from docpatch.text.model import FormatModel

_MOST_LISTED = 200
_FAULTS = table("""
    text_overflow | Text does not fit its box | 文字超出文本框
    text_overlap | Text overlaps other text | 文字相互重叠
    text_covered | Text is covered by something | 文字被遮挡
    text_off_slide | Text runs off the slide | 文字超出幻灯片
    table_off_slide | A table runs off the slide | 表格超出幻灯片
    chart_off_slide | A chart runs off the slide | 图表超出幻灯片
    broken_reference | A reference leads nowhere | 引用已失效
    table_too_wide | A table is wider than the page | 表格宽于页面
    leftover_field | A blank is not filled in | 有占位符尚未填写
    empty_placeholder | An empty box is left | 留有空的占位符
    low_contrast | Text is hard to read on its background | 文字与背景对比度过低
    missing_alt_text | A picture has no description | 图片缺少替代文字
    skipped_heading_level | A heading level is skipped | 标题级别不连续
    stale_contents | The table of contents is out of date | 目录已过期
    stretched_picture | A picture is stretched | 图片变形
    tiny_text | Text is very small | 文字过小
    unfilled_control | A form field is not filled in | 内容控件尚未填写
    missing_title | The slide has no title | 幻灯片没有标题
""")
_OTHER_FAULT = Phrase("Worth a look: the layout may have suffered", "请查看：版面可能受到影响")


def selection(comparison: Comparison, report: dict[str, Any]) -> Iterator[HtmlElement]:
    """Each entry by its place and its text."""
    model, places = comparison.new, wording.Places(comparison)
    assert isinstance(model, FormatModel)
    if "selection_error" in report:
        yield tag("li", "", Phrase("What you handed over is no longer there.", "您交给助手的内容已不存在。"))
    for entry in report.get("selection", ()):
        node = model.resolve(entry if isinstance(entry, str) else entry["target"])
        text = model.text(node) if isinstance(entry, str) else entry["text"]
        yield tag(
            "li", "", tag("b", "", places.at(model, node.each[0])), " ", wording.quoted(text) if text else ""
        )


def findings(comparison: Comparison, rows: Sequence[Row]) -> Iterator[HtmlElement]:
    places = wording.Places(comparison)
    for row in rows:
        place = tag("b", "", places.at(comparison.new, row["at"]))
        yield tag("li", row["severity"], place, " ", _FAULTS.get(row["rule"], _OTHER_FAULT))


def conflict(ours: Comparison, theirs: Comparison, colliding: Sequence[Change]) -> Iterator[HtmlElement]:
    sides = [
        (theirs, Phrase("What you changed", "您的更改")),
        (ours, Phrase("What the agent changed", "助手的更改")),
    ]
    columns = []
    for comparison, title in sides:
        places = wording.Places(comparison)
        entries = [
            _entry(places, change, is_colliding=change in colliding and comparison is ours)
            for change in comparison.changes[:_MOST_LISTED]
        ]
        if (more := len(comparison.changes) - _MOST_LISTED) > 0:
            entries.append(tag("p", "", Phrase("and {} more", "另有 {} 项").of(more)))
        columns.append(tag("section", "margin", tag("h2", "", title), *entries))
    yield tag("div", "sides", *columns)


def _entry(places: wording.Places, change: Change, *, is_colliding: bool) -> HtmlElement:
    lead = wording.leading(change)
    badge = (
        tag("span", "badge risky", Phrase("You changed this too", "您也更改了此处")) if is_colliding else None
    )
    words = tag("p", "", *plain_changes(lead.before, lead.after), dir="auto") if lead.is_text else None
    return tag(
        "div",
        "card",
        tag("h3", "", places.of_change(change), badge),
        tag("p", "", wording.summary(places, change)),
        words,
    )
