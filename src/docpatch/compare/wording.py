"""Says where a change is and what it does, for someone who knows the document but not its format."""

import re
from bisect import bisect_right
from functools import cached_property

from docpatch.compare.changes import Change, Comparison
from docpatch.compare.difference import Difference
from docpatch.compare.phrases import Phrase, joined, table, terms
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.model import Model, Node
from docpatch.text.words import phrases

_LONGEST_QUOTE = 60
_STEPS = table("""
    s | Slide {} | 幻灯片 {}
    layout | Layout {} | 版式 {}
    master | Slide master {} | 母版 {}
    t | Table {} | 表格 {}
    r | row {} | 第 {} 行
    c | column {} | 第 {} 列
    fn | Footnote {} | 脚注 {}
    en | Endnote {} | 尾注 {}
    header | Header | 页眉
    footer | Footer | 页脚
    box | Text box {} | 文本框 {}
    comment | Comment {} | 批注 {}
    sec | Section {} | 第 {} 节
    notes | speaker notes | 备注
    ff | Form field {} | 窗体域 {}
""")
_THINGS = table("""
    paragraph | Paragraph | 段落
    table | Table | 表格
    row | Row | 行
    cell | Cell | 单元格
    control | Form field | 内容控件
    note | Note | 注释
    comment | Comment | 批注
    comment anchor | Commented text | 批注范围
    header | Header | 页眉
    footer | Footer | 页脚
    box | Text box | 文本框
    text box | Text box | 文本框
    text_box | Text box | 文本框
    slide | Slide | 幻灯片
    layout | Layout | 版式
    master | Slide master | 母版
    shape | Shape | 形状
    picture | Picture | 图片
    chart | Chart | 图表
    smartart | Diagram | 图示
    link | Link | 链接
    field | Automatic text | 域
    bookmark | Bookmark | 书签
    break | Break | 分隔符
    equation | Equation | 公式
    section | Section | 节
    revision | Tracked change | 修订
    format | Formatting | 格式
    style | Style | 样式
    styles | Style | 样式
    numbering | List numbering | 编号
    geometry | Position or size | 位置或大小
    order | Stacking order | 叠放次序
    group | Group | 组合
    animation | Animation | 动画
    transition | Transition | 切换效果
    background | Background | 背景
    theme | Theme | 主题
    settings | Document settings | 文档设置
    deck | Presentation settings | 演示文稿设置
    properties | File properties | 文件属性
    macros | Macros | 宏
    data | Stored form data | 表单数据
    permission | Editing permission | 编辑权限
    part | Hidden file content | 文件中的隐藏内容
    object | Object | 对象
""")
_ADDED, _REMOVED = Phrase("{} added", "新增{}"), Phrase("{} removed", "删除{}")
_CHANGED = Phrase("{} changed", "{}已更改")
_ROLES = table("""
    title | title | 标题
    subtitle | subtitle | 副标题
    body | text | 正文
""")


class Places:
    """Names places as a reader would: "Clause 2.2", "Slide 3, title"."""

    def __init__(self, comparison: Comparison) -> None:
        self.old, self.new = comparison.old, comparison.new
        self._word: dict[Model, _WordPlaces] = {}

    def of_change(self, change: Change) -> Phrase:
        """A comment is where its words are."""
        lead = leading(change)
        anchors = (each for each in change.differences if each.aspect == "anchors" and lead.kind == "comment")
        return self.of(next(anchors, lead))

    def of(self, each: Difference) -> Phrase:
        model = self.new if each.new or self.old is None else self.old
        return (
            self.at(model, each.node)
            if each.kind not in ("part", "body")
            else Phrase("Whole document", "整个文档")
        )

    def at(self, model: Model, node: Node) -> Phrase:
        if model.format == "word" and node.kind in ("paragraph", "control", "form_field"):
            if (own := self._word.get(model)) is None:
                own = self._word[model] = _WordPlaces(model)
            if found := own.of(node):
                return found
        steps = (re.fullmatch(r"([a-z]+)(\d*)", step) for step in model.path(node).split("/"))
        said = [_STEPS[step[1]].of(step[2]) for step in steps if step and step[1] in _STEPS]
        if model.format == "slides":
            from docpatch.slides.objects import shapes

            if (shape := shapes.holder(node.element)) is not None and node.kind != "shape" and len(said) == 1:
                said.append(_ROLES.get(shapes.role(shape) or "", Phrase("", "")))
        return joined(said) if said else Phrase("Whole document", "整个文档")


class _WordPlaces:
    def __init__(self, model: Model) -> None:
        from docpatch.word.model import WordModel

        assert isinstance(model, WordModel)
        self._model = model

    @cached_property
    def _labels(self) -> dict[Element, str]:
        from docpatch.word.formatting import numbering

        return {
            p: own.strip(" .")
            for p, own in numbering.labels(self._model).items()
            if re.search(r"\w", own) and own != "o"
        }

    @cached_property
    def _headings(self) -> list[int]:
        return sorted(self._model.headings)

    def of(self, node: Node) -> Phrase | None:
        model, element = self._model, node.element
        paragraph = next(element.iter(W.p), xml.ancestor(element, W.p))
        if paragraph is None or model.story_of(paragraph) is not model.body:
            return None
        if (cell := xml.ancestor(paragraph, W.tc)) is not None:
            steps = re.findall(r"([trc])(\d+)", model.path(Node("cell", node.part, cell)))
            return joined(_STEPS[name].of(number) for name, number in steps)
        index = model.body.index(paragraph)
        typed = re.match(r"\s*(\d+(?:\.\d+)+|\d{1,2}(?=\.\s))", model.body.texts[index])
        if label := self._labels.get(paragraph) or (typed and typed[1]):
            is_worded = re.match(r"[^\W\d]{4}|第", label)
            return Phrase(label, label) if is_worded else Phrase("Clause {}", "第 {} 条").of(label)
        if not (count := bisect_right(self._headings, index)):
            return Phrase("Paragraph {}", "第 {} 段").of(index + 1)
        heading = quoted(model.body.texts[self._headings[count - 1]])
        is_own = self._headings[count - 1] == index
        return (Phrase("Heading {}", "标题{}") if is_own else Phrase("Under {}", "{}之下")).of(heading)


def quoted(text: str) -> str:
    return f"“{excerpt(' '.join(text.split()), _LONGEST_QUOTE)}”"


def describe(places: Places, change: Change) -> Phrase:
    """One line: the place of its first difference, and what it does."""
    lead = leading(change)
    if lead.kind == "slide" and lead.change == "moved":
        return action(places, lead)
    detail = _gist(lead)
    said = Phrase("{}: {}", "{}：{}").of(places.of_change(change), summary(places, change))
    return Phrase("{}: {}", "{}：{}").of(said, detail) if detail.en else said


def leading(change: Change) -> Difference:
    return next((each for each in change.shown if each.is_text), change.shown[0])


def summary(places: Places, change: Change) -> Phrase:
    cells = [each for each in change.shown if each.kind == "cell" and each.aspect == "whole"]
    if len(cells) > 1:
        return (_ADDED if cells[0].new else _REMOVED).of(Phrase("Column", "列"))
    return joined((action(places, each) for each in (leading(change), *change.shown[:3])), "; ", "；")


def action(places: Places, each: Difference) -> Phrase:
    if each.change in ("text", "tracked"):
        return (
            Phrase("Wording changed", "文字已更改")
            if each.change == "text"
            else Phrase("Tracked edit", "修订")
        )
    if each.change == "moved" and each.old and each.new and places.old:
        if each.kind == "slide":
            numbers = (
                model.path(node)[1:] for model, node in ((places.old, each.old), (places.new, each.new))
            )
            return Phrase("Slide {} moved to {}", "幻灯片 {} 移至第 {} 张").of(*numbers)
        was = places.at(places.old, each.old)
        return Phrase("Moved here (was: {})", "移至此处（原位置：{}）").of(was)
    thing = _THINGS.get(
        each.kind if each.is_text else each.change, _THINGS["part" if each.kind == "part" else "object"]
    )
    if each.is_text:
        first = each.holds.partition(";")[0]
        is_bare = each.kind == "shape" or (each.kind == "paragraph" and not each.before + each.after)
        thing = _THINGS.get(first, thing) if is_bare else thing
        return (_ADDED if each.change == "added" else _REMOVED).of(thing)
    if each.change == "styles":
        name = re.sub(r"^(new|deleted) style |:.*", "", each.after or each.before)
        thing = (
            Phrase("Style {}", "样式{}").of(quoted(name))
            if not name[:1].isdigit()
            else Phrase("Styles", "样式")
        )
    is_counted = each.aspect in ("content", "anchors", "style") and each.change != "format"
    if is_counted and not (each.before and each.after):
        return (_ADDED if each.after else _REMOVED).of(thing)
    return _CHANGED.of(thing)


def contrast(each: Difference) -> tuple[Phrase, Phrase]:
    """What it was and what it is, in words. Either may be empty, as may both if there are no words for it."""
    before, after = map(terms, each.lines)
    if each.change in ("animation", "control") and all(
        "/" not in line.partition(" ")[0] for side in each.lines for line in side
    ):
        plain = (
            ", ".join(re.sub(r" sh\d\S*", "", line).replace("_", " ") for line in side) for side in each.lines
        )
        return (Phrase(own := next(plain), own), Phrase(own := next(plain), own))
    return joined(t for t in before if t not in after), joined(
        t for t in after if t not in before or not before[1:]
    )


def reformatted_words(each: Difference) -> str:
    """The words whose formatting differs, if it is not the whole paragraph's."""
    found = (
        re.search(r'(?: on|^gone from) "(.*)"$', each.after, re.DOTALL) if each.change == "format" else None
    )
    return found[1].replace('", "', " … ") if found else ""


def _gist(each: Difference) -> Phrase:
    if each.change in ("text", "tracked"):
        hunks = phrases(each.before, each.after)[:3]
        pairs = ((each.before[hunk.start : hunk.end], hunk.text) for hunk in hunks)
        text = "; ".join(
            f"{quoted(old)} → {quoted(new)}" if each.before else quoted(new) for old, new in pairs
        )
    elif each.is_text:
        text = quoted(own) if (own := each.after or each.before).strip() and each.kind != "part" else ""
    else:
        before, after = contrast(each)
        if (words := reformatted_words(each)) and after.en:
            return Phrase("{} on {}", "{1}设为{0}").of(after, quoted(words))
        return after if after.en else Phrase("no longer {}", "不再是{}").of(before) if before.en else before
    return Phrase(text, text)
