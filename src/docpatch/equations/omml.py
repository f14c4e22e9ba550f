"""Writes LaTeX as an equation of Office's, by way of the MathML that latex2mathml makes of it."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element as MathML

from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import XML, A, M, W
from docpatch.package.xml import Element

_LONGEST = 10_000
_FONT = "Cambria Math"
_LARGE = "∑∏∐∫∬∭∮⋃⋂⋁⋀"
_RELATIONS = "=<>≤≥≠≈≡+−-→,;"
_ACCENTS = {
    "^": "\u0302", "~": "\u0303", "¯": "\u0305", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7", "ˇ": "\u030c",
    "˘": "\u0306", "´": "\u0301", "`": "\u0300",
}  # fmt: skip
_FENCES = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}
_SCRIPTS = {"msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup")}
_LIMITS = {"munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup")}
_STYLES = {"normal": "p", "bold": "b", "bold-italic": "bi"}


def equation(latex: str, was: Element | None, *, in_word: bool = True) -> Element:
    """An `m:oMath`; or, set as it was, one on a line of its own."""
    from latex2mathml.converter import convert_to_element

    limits.require("An equation's length", len(latex), _LONGEST)
    # Macros could multiply the work without bound.
    if re.search(r"\\(def|newcommand|renewcommand|newenvironment|DeclareMathOperator)\b", latex):
        raise _invalid(latex, "it defines a macro")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise _invalid(latex, "its braces do not pair up")
    try:
        parsed = convert_to_element(latex.strip().strip("$"))
    except Exception as error:  # The library's own have no common base.
        raise _invalid(latex, type(error).__name__) from None
    try:
        math = xml.make(M.oMath, None, *_lines(_flat([parsed])))
    except (ValueError, RecursionError) as error:
        raise _invalid(latex, str(error)) from None
    for run in math.iter(M.r):
        fonts = (
            xml.make(W.rFonts, {W.ascii: _FONT, W.hAnsi: _FONT})
            if in_word
            else xml.make(A.latin, {"typeface": _FONT})
        )
        run[-1].addprevious(xml.make(W.rPr if in_word else A.rPr, None, fonts))
    if was is None or was.tag != M.oMathPara:
        return math
    return xml.make(M.oMathPara, None, *map(xml.clone, was.findall(M.oMathParaPr)), math)


def _invalid(latex: str, why: str) -> DocpatchError:
    return DocpatchError(
        "INVALID_REQUEST", f"The equation {latex[:80]} is not LaTeX that can be written: {why}."
    )


def _flat(nodes: Sequence[MathML]) -> list[MathML]:
    return (
        _flat(list(nodes[0])) if len(nodes) == 1 and nodes[0].tag in ("math", "mrow", "mtd") else list(nodes)
    )


def _text(node: MathML) -> str:
    return re.sub("&#x([0-9A-Fa-f]+);", lambda code: chr(int(code[1], 16)), node.text or "")


def _made(name: str, settings: dict[str, str], *children: Element) -> Element:
    own = [xml.make(M(key), {M.val: value}) for key, value in settings.items()]
    return xml.make(M(name), None, *([xml.make(M(f"{name}Pr"), None, *own)] if own else []), *children)


def _slot(name: str, *nodes: MathML) -> Element:
    return xml.make(M(name), None, *_lines(_flat(nodes)))


def _lines(nodes: list[MathML]) -> list[Element]:
    lines: list[list[MathML]] = [[]]
    for node in nodes:
        lines.append([]) if node.get("linebreak") else lines[-1].append(node)
    if len(lines) == 1:
        return list(_row(nodes))
    return [_made("eqArr", {}, *(_slot("e", *line) for line in lines))]


def _row(nodes: list[MathML]) -> Iterator[Element]:
    """Brackets and large operators hold what follows them, where MathML merely puts them side by side."""
    if nodes and nodes[0].get("form") == "prefix" and nodes[0].get("fence"):
        is_closed = len(nodes) > 1 and nodes[-1].get("form") == "postfix"
        yield _fenced(
            _text(nodes[0]), _text(nodes[-1]) if is_closed else "", nodes[1 : len(nodes) - is_closed]
        )
        return
    index = 0
    while index < len(nodes):
        node, rest = nodes[index], nodes[index + 1 :]
        sign = _text(node[0] if node.tag in _SCRIPTS | _LIMITS else node)
        if (
            sign in _FENCES
            and rest[1:]
            and _is_tall(rest[0])
            and _text(rest[1]) == _FENCES[sign]
            and not len(node)
        ):
            yield _fenced(sign, _FENCES[sign], rest[:1])
            index += 2
        elif sign and sign in _LARGE:
            ends = (n for n, own in enumerate(rest) if n and own.tag == "mo" and _text(own) in _RELATIONS)
            count = 1 if rest and rest[0].tag == "mrow" else next(ends, len(rest))
            yield _large(node, sign, rest[:count])
            index += count
        else:
            yield from _one(node)
        index += 1


def _is_tall(node: MathML) -> bool:
    return node.tag in ("mtable", "mfrac")


def _fenced(opening: str, closing: str, nodes: list[MathML]) -> Element:
    return _made("d", {"begChr": opening, "endChr": closing}, _slot("e", *nodes))


def _large(node: MathML, sign: str, operand: list[MathML]) -> Element:
    limits_ = dict(zip((_SCRIPTS | _LIMITS).get(node.tag, ()), list(node)[1:], strict=True))
    settings = {"chr": sign, "limLoc": "subSup" if sign in "∫∬∭∮" else "undOvr"}
    settings |= {f"{name}Hide": "1" for name in ("sub", "sup") if name not in limits_}
    slots = (_slot(name, *([limits_[name]] if name in limits_ else [])) for name in ("sub", "sup"))
    return _made("nary", settings, *slots, _slot("e", *operand))


def _one(node: MathML) -> list[Element]:
    tag, parts = node.tag, list(node)
    if tag in ("mi", "mn", "mo", "mtext", "mspace"):
        return _run(node)
    if tag == "mfrac":
        above, below = parts
        is_bare = re.fullmatch("0[a-z]*", node.get("linethickness", ""))
        return [_made("f", {"type": "noBar"} if is_bare else {}, _slot("num", above), _slot("den", below))]
    if tag in ("msqrt", "mroot"):
        degree, inner = ([], parts) if tag == "msqrt" else (parts[1:], parts[:1])
        return [_made("rad", {} if degree else {"degHide": "1"}, _slot("deg", *degree), _slot("e", *inner))]
    if tag in _LIMITS or (tag == "msub" and _text(parts[0]) in ("lim", "max", "min", "sup", "inf")):
        return [_stacked(_slot("e", parts[0]), list(zip((_SCRIPTS | _LIMITS)[tag], parts[1:], strict=True)))]
    if tag in _SCRIPTS:
        slots = (_slot(name, part) for name, part in zip(_SCRIPTS[tag], parts[1:], strict=True))
        return [_made("s" + "".join(map(str.title, _SCRIPTS[tag])), {}, _slot("e", parts[0]), *slots)]
    if tag == "mtable":
        width = max(map(len, parts), default=0)
        rows = (
            [*(_slot("e", cell) for cell in row), *(_slot("e") for _ in range(width - len(row)))]
            for row in parts
        )
        return [_made("m", {}, *(_made("mr", {}, *row) for row in rows))]
    if tag in ("menclose", "mphantom"):
        name, settings = ("borderBox", {}) if tag == "menclose" else ("phant", {"show": "0"})
        return [_made(name, settings, _slot("e", *parts))]
    return _lines(parts)


def _stacked(base: Element, limits_: list[tuple[str, MathML]]) -> Element:
    (side, node), *others = limits_
    sign, position = _text(node), "top" if side == "sup" else "bot"
    if sign in _ACCENTS and side == "sup" and node.tag == "mo":
        made = _made("acc", {"chr": _ACCENTS[sign]}, base)
    elif sign == "―":
        made = _made("bar", {"pos": position}, base)
    elif sign in ("⏟", "⏞"):
        made = _made(
            "groupChr", {"chr": sign, "pos": position, "vertJc": "bot" if side == "sup" else "top"}, base
        )
    else:
        made = _made("limUpp" if side == "sup" else "limLow", {}, base, _slot("lim", node))
    return _stacked(xml.make(M.e, None, made), others) if others else made


def _run(node: MathML) -> list[Element]:
    text = _text(node)
    if node.tag == "mspace":
        width = node.get("width", "")
        text = "" if not width[:1].isdigit() else "\u2009" if width.startswith("0") else "\u2003"
    elif node.tag == "mtext":
        text = re.sub(r"\\([{}%#$_&])", r"\1", text.replace("\xa0", " "))
    elif len(text) > 1 and text.startswith("\\"):
        raise ValueError(f"{text} is unknown")
    style = _STYLES.get(node.get("mathvariant", ""), "p" if len(text) > 1 and text.isalpha() else "")
    settings = {"nor": "1"} if node.tag == "mtext" else {"sty": style} if style else {}
    leaf = xml.make(M.t, {XML.space: "preserve"} if " " in text else None, text=text)
    return [_made("r", settings, leaf)] if text else []
