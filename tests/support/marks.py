"""Documents with links and notes, and a reading of where those lie that shares nothing with the product."""

from itertools import groupby

from lxml import etree

from support import build, oracle
from support.build import p, r
from support.oracle import get, name

LINKS = "".join(
    f'<Relationship Id="{own}" Type="{build.OFFICE}/hyperlink" '
    f'Target="https://example.com/{own}" TargetMode="External"/>'
    for own in ("web", "other")
)
NOTES = "".join(
    f'<w:footnote w:id="{n}">{p(text)}</w:footnote>' for n, text in ((2, "One"), (3, "Two"), (4, "Three"))
)
_SIGNS = {"b": "**", "i": "*", "superscript": "^", "subscript": "~", "vanish": "?"}


def note(id_):
    return f'<w:r><w:footnoteReference w:id="{id_}"/></w:r>'


def link(*content, to="web"):
    return (
        f'<w:hyperlink r:id="{to}">{"".join(own if "<" in own else r(own) for own in content)}</w:hyperlink>'
    )


class Reader:
    """Gives each character and note mark of a part's paragraphs with its emphasis and what lies around it."""

    def __init__(self, members, part, *, accept=True):
        folder, _, file = part.rpartition("/")
        related = etree.fromstring(members.get(f"{folder}/_rels/{file}.rels", b"<x/>"))
        self._targets = {own.get("Id"): own.get("Target") for own in related}
        self._notes = {
            (f"{kind}Reference", get(own, "id")): "".join(
                own.xpath(".//*[local-name()='t' or local-name()='delText']/text()")
            )
            for kind in ("footnote", "endnote")
            for own in etree.fromstring(members.get(f"word/{kind}s.xml", b"<x/>"))
        }
        self.paragraphs = oracle.paragraphs(oracle.resolved(etree.fromstring(members[part]), accept=accept))

    def read(self, paragraph):
        self._comments, self._fields = [], []
        return list(self._walk(paragraph, (), frozenset()))

    def _walk(self, element, around, emphasis):
        for child in element:
            kind = name(child)
            if kind in ("commentRangeStart", "commentRangeEnd"):
                self._comments = sorted({*self._comments} ^ {f"#{get(child, 'id')}"})
            elif kind == "fldChar" and (edge := get(child, "fldCharType")) != "separate":
                self._fields = [*self._fields, ""] if edge == "begin" else self._fields[:-1]
            elif kind in ("instrText", "delInstrText") and self._fields:
                self._fields[-1] += child.text or ""
            elif kind == "tab" or (kind == "br" and get(child, "type") in (None, "textWrapping")):
                yield " ", emphasis, around
            elif kind == "noBreakHyphen":
                yield "\u2011", emphasis, around
            elif kind in ("t", "footnoteReference", "endnoteReference", "drawing", "pict", "object", "oMath"):
                linked = [own.split('"')[1] for own in self._fields if own.strip().startswith('HYPERLINK "')]
                units = (
                    child.text or ""
                    if kind == "t"
                    else [f"[{self._notes.get((kind, get(child, 'id')), kind)}]"]
                )
                own = emphasis if kind == "t" else frozenset()
                yield from ((unit, own, (*self._comments, *around, *linked)) for unit in units)
            elif kind == "r":
                click = child.find("{*}rPr/{*}hlinkClick")
                own = () if click is None else (self._targets.get(get(click, "id"), "action"),)
                yield from self._walk(child, around + own, _emphasis(child.find("{*}rPr")))
            elif kind == "hyperlink":
                target = self._targets.get(get(child, "id")) or get(child, "anchor") or ""
                yield from self._walk(child, (*around, target), emphasis)
            elif kind == "sdt":
                tags = [get(own, "val") for own in child.iterfind("{*}sdtPr/{*}tag")]
                yield from self._walk(child, around + tuple(t for t in tags if "goog_rdk" not in t), emphasis)
            elif kind not in ("pPr", "rPr", "sdtPr", "Fallback", "rt", ""):
                yield from self._walk(child, around, emphasis)


def _emphasis(properties):
    if properties is None:
        return frozenset()
    stated = {name(own): get(own, "val") or "1" for own in properties} | dict(properties.items())
    found = {key for key in ("b", "i", "u", "vanish") if stated.get(key, "0") not in ("0", "false", "none")}
    return frozenset(found | {stated.get("vertAlign")} & {"superscript", "subscript"})


def shown(driver, *, accept=True, part="word/document.xml"):
    """With **bold**, *italic*, ^raised^, ~lowered~, ?hidden?, [a note's text] and {a link, #comment or control}."""
    reader, lines = Reader(driver.members, part, accept=accept), []
    for paragraph in reader.paragraphs:
        line = ""
        for around, units in groupby(reader.read(paragraph), lambda unit: unit[2]):
            inner = ""
            for emphasis, own in groupby(units, lambda unit: unit[1]):
                signs = "".join(sign for key, sign in _SIGNS.items() if key in emphasis)
                inner += signs + "".join(unit[0] for unit in own) + signs[::-1]
            line += f"{{{' '.join(own.rpartition('/')[2] for own in around)} {inner}}}" if around else inner
        lines.append(line)
    return "\n".join(lines)
