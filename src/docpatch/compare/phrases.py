"""What a person reads about a change, in English and Chinese. It names nothing of the file format."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Phrase(NamedTuple):
    en: str
    zh: str

    def of(self, *values: "Phrase | object") -> "Phrase":
        """With its blanks filled."""
        pairs = [value if isinstance(value, Phrase) else (value, value) for value in values]
        return Phrase(*(text.format(*(pair[n] for pair in pairs)) for n, text in enumerate(self)))


def joined(phrases: Iterable[Phrase], en: str = ", ", zh: str = "，") -> Phrase:
    own = list(dict.fromkeys(phrase for phrase in phrases if phrase.en))
    return Phrase(en.join(each.en for each in own), zh.join(each.zh for each in own))


def table(rows: str) -> dict[str, Phrase]:
    """From lines of "key | English | Chinese"."""
    cells = ([cell.strip() for cell in line.split(" | ")] for line in rows.strip().splitlines())
    return {key: Phrase(en, zh) for key, en, zh in cells}


_VALUES = table("""
    left | left | 左对齐
    l | left | 左对齐
    start | left | 左对齐
    right | right | 右对齐
    r | right | 右对齐
    end | right | 右对齐
    center | centred | 居中
    ctr | centred | 居中
    both | justified | 两端对齐
    just | justified | 两端对齐
    landscape | landscape | 横向
    portrait | portrait | 纵向
    superscript | superscript | 上标
    subscript | subscript | 下标
    baseline | on the line | 基线
    yellow | yellow | 黄色
    green | green | 绿色
    cyan | turquoise | 青绿色
    red | red | 红色
    blue | blue | 蓝色
    magenta | pink | 粉红色
    000000 | black | 黑色
    FFFFFF | white | 白色
    FF0000 | red | 红色
    C00000 | dark red | 深红色
    0000FF | blue | 蓝色
    FFFF00 | yellow | 黄色
    008000 | green | 绿色
""")


def _named(value: str) -> Phrase | str:
    return (
        _VALUES.get(value)
        or _VALUES.get(value.upper())
        or (f"#{value}" if re.fullmatch("[0-9A-Fa-f]{6}", value) else "")
    )


def _per(units: float) -> Callable[[str], object]:
    return lambda value: f"{round(float(value) / units, 1):g}"


_NUMBER = r"(-?\d{1,12}(?:\.\d+)?)"
_SWITCHES = table("""
    b | bold | 加粗
    i | italic | 斜体
    u | underlined | 下划线
    strike | struck through | 删除线
    caps | all capitals | 全部大写
    smallCaps | small capitals | 小型大写字母
    vanish | hidden | 隐藏
    keepNext | kept with the next paragraph | 与下段同页
    keepLines | kept on one page | 段中不分页
    pageBreakBefore | on a new page | 段前分页
    tblHeader | repeated as a heading row | 重复标题行
    titlePg | a different first page | 首页不同
    trackRevisions | changes are tracked | 修订已开启
    evenAndOddHeaders | different odd and even pages | 奇偶页不同
""")
_TERMS: list[tuple[str, str, str, Callable[[str], object]]] = [
    (rf"(?:^|/)sz {_NUMBER}$", "size {} pt", "字号 {} 磅", _per(2)),
    (rf"[rR]Pr .*\bsz={_NUMBER}", "size {} pt", "字号 {} 磅", _per(100)),
    (r"(?:rFonts .*?\b(?:ascii|eastAsia)|(?:latin|ea) .*?typeface)=([^+].*?)(?: \w+=|$)", "font {}", "字体 {}", str),
    (r"(?:shd .*fill=|(?:sp|tc|bg)Pr/solidFill/srgbClr )(\w+)", "fill {}", "填充 {}", _named),
    (r"(?:^|/)(?:ln\w?|\w+Borders|pBdr)[/ ]()", "border", "边框", str),
    (r"(?:/color (?:.* )?|Pr/solidFill/srgbClr )([0-9A-Fa-f]{6})$", "colour {}", "颜色 {}", _named),
    (r"clrScheme/\w+/srgbClr (\w+)", "colour {}", "颜色 {}", _named),
    (r"/transition/(?!sndAc|extLst)([a-z]+)[A-Za-z]*(?: |$)", "effect “{}”", "效果“{}”", str),
    (rf"/transition .*\badvTm={_NUMBER}", "moves on after {} s", "{} 秒后换片", _per(1000)),
    (r"schemeClr()|/color .*themeColor()", "a theme colour", "主题颜色", str),
    (r"highlight (\w+)", "highlight {}", "突出显示 {}", _named),
    (r"(?:/jc |\balgn=)(\w+)", "aligned {}", "对齐：{}", _named),
    (r"(?:vertAlign |orient=)(\w+)", "{}", "{}", _named),
    (r"(?:p|r|tbl)Style (.+)", "style “{}”", "样式“{}”", str),
    (rf"/spacing .*before={_NUMBER}", "{} pt before", "段前 {} 磅", _per(20)),
    (rf"/spacing .*after={_NUMBER}", "{} pt after", "段后 {} 磅", _per(20)),
    (rf"/spacing .*line={_NUMBER} lineRule=auto", "line spacing {}", "{} 倍行距", _per(240)),
    (r"/spacing .*lineRule=[ea][xt]()|/(?:lnSpc|spcBef|spcAft)/()", "spacing", "间距", str),
    (rf"/ind .*(?:left|start)={_NUMBER}", "indent {} pt", "缩进 {} 磅", _per(20)),
    (rf"/ind .*firstLine={_NUMBER}", "first line indent {} pt", "首行缩进 {} 磅", _per(20)),
    (r"/numId 0()$|buNone()", "not in a list", "无编号", str),
    (r"/numId [^0]()|/bu(?:Char|AutoNum)()", "in a list", "列表", str),
    (r"(?:/ilvl |\blvl=)(\d)", "list level {}", "列表级别 {}", lambda value: int(value) + 1),
    (r"(?:tcW|gridCol|tblW) ()", "width", "宽度", str),
    (r"gridSpan()|[vh]Merge()|rowSpan()", "merged cells", "合并单元格", str),
    (r"pgMar()", "page margins", "页边距", str),
    (r"(?:pgSz|sldSz) ()", "page size", "页面大小", str),
    (r"/cols .*num=(\d+)", "{} columns", "{} 栏", str),
    (r"(?:header|footer)Reference()", "header or footer", "页眉或页脚", str),
    (r"Pr .*\bdescr=(.*?)(?: \w+=|$)", "description “{}”", "替代文字“{}”", str),
    (r"\bshow=0()|\bhidden=1()", "hidden", "隐藏", str),
    (r"\b((?:https?|mailto):\S+)", "{}", "{}", str),
    (r"^(?:x|y) ()", "position", "位置", str),
    (r"^(?:width|height) ()|/extent ()", "size", "大小", str),
    (rf"^rotation {_NUMBER}", "turned {}°", "旋转 {}°", str),
    (r'^(?:section |\w*[pP]roperties/\S+ )"(.*)"', "“{}”", "“{}”", str),
    (r"^resolved()$", "resolved", "已解决", str),
    (r"/lang ()", "language", "语言", str),
]  # fmt: skip


def terms(lines: Iterable[str]) -> list[Phrase]:
    """The formatting that lines of facts state, as far as it has an everyday name."""
    found = []
    for line in (line for line in lines if "Change/" not in line.partition(" ")[0]):
        path, _, values = line.partition(" ")
        stated = [
            (path.rpartition("/")[2], values),
            *re.findall(r"\b(b|i|u|strike)=(\w+)", values * path.endswith("Pr")),
        ]
        for name, value in stated:
            if name in _SWITCHES:
                is_off = value in ("0", "none", "noStrike")
                found.append(Phrase("not {}", "取消{}").of(_SWITCHES[name]) if is_off else _SWITCHES[name])
        for pattern, en, zh, convert in _TERMS:
            if match := re.search(pattern, line):
                said = Phrase(en, zh).of(convert(match[match.lastindex or 0]))
                found.append(Phrase(said.en.strip(), said.zh.strip(" ：")))
                if en.startswith(("fill", "border")):
                    break
    return list(dict.fromkeys(phrase for phrase in found if phrase.en))
