"""An independent reading of all that a Word document shows, free of ids. It shares no code with the product."""

import hashlib
import posixpath
import re
from itertools import groupby, zip_longest

from lxml import etree

from support import oracle
from support.oracle import get, name

_UNSEEN = {
    "proofErr", "lastRenderedPageBreak", "Fallback", "sdtPr", "sdtEndPr", "rsid", "nsid", "tmpl", "webHidden",
    "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "numberingChange", "tblPrExChange", "ctrlPr",
}  # fmt: skip
_IDS = re.compile(
    r"rsid.*|paraId|textId|anchorId|editId|id|spid|ShapeID|shapeid|gfxdata|space|dirty|tplc|history"
)
_HOLDERS = {
    "pPr",
    "rPr",
    "trPr",
    "tcPr",
    "tblPrEx",
    "hyperlink",
    "smartTag",
    "sdt",
    "sdtContent",
    "oMath",
    "oMathPara",
    "sectPr",
}


def first_difference(one, other, *, accept):
    """Between two files once all revisions are settled; None if they read the same."""
    pairs = zip_longest(*(_Reader(data, accept).lines() for data in (one, other)), fillvalue="")
    for first, second in pairs:
        if first != second:
            at = max(len(posixpath.commonprefix([first, second])) - 60, 0)
            return f"{first[at : at + 200]!r} for {second[at : at + 200]!r}"
    return None


class _Reader:
    def __init__(self, data, accept):
        self.members, self.accept, self.roots = oracle.members(data), accept, {}
        self.main = next(target for kind, target in self.links("").values() if kind == "officeDocument")

    def links(self, part):
        folder, file = posixpath.split(part)
        listed = self.members.get(posixpath.join(folder, "_rels", f"{file}.rels"), b"<none/>")
        return {
            own.get("Id"): (
                own.get("Type", "").rpartition("/")[2],
                own.get("Target")
                if own.get("TargetMode")
                else posixpath.normpath(posixpath.join("/", folder, own.get("Target", "")))[1:],
            )
            for own in etree.fromstring(listed)
        }

    def root(self, part):
        if part not in self.roots:
            root = etree.fromstring(self.members[part])
            for table in root.iter("{*}tbl") if self.accept else ():  # A column goes with its cells.
                columns, cells = table.findall("{*}tblGrid/{*}gridCol"), table.find("{*}tr").findall("{*}tc")
                for column, cell in zip(columns, cells, strict=False):
                    if cell.find("{*}tcPr/{*}cellDel") is not None:
                        column.getparent().remove(column)
            for mark in list(root.iter("{*}cellDel" if self.accept else "{*}cellIns")):
                (cell := mark.getparent().getparent()).getparent().remove(cell)
            for mark in list(root.iter("{*}cellDel", "{*}cellIns")):
                mark.getparent().remove(mark)
            for record in [] if self.accept else list(root.iter("{*}tblPrExChange")):
                record.getparent()[:] = list(record[0])
            self.roots[part] = oracle.resolved(root, accept=self.accept, ours="Compare")
        return self.roots[part]

    def entry(self, kind, tag, attribute, value):
        parts = [part for own, part in self.links(self.main).values() if own == kind and part in self.members]
        found = ((part, own) for part in parts for own in self.root(part).iterchildren(f"{{*}}{tag}"))
        return next(((part, own) for part, own in found if get(own, attribute) == value), (None, None))

    def lines(self):
        whole = "".join(self.read(self.root(self.main).find("{*}body"), self.main))
        # A form field's bookmark starts just before the field or just inside its code, and covers it either way.
        return re.sub(
            r"(<fldChar fldCharType=begin><ffData>(?:(?!</fldChar>).)*</fldChar>)(<bookmark [^>]*>)",
            r"\2\1",
            whole,
        ).split("\n")

    def read(self, element, part):
        kind = name(element)
        if not kind or kind in _UNSEEN or "Range" in kind:
            return
        if kind == "p":
            yield from self.paragraph(element, part)
        elif kind in ("footnoteReference", "endnoteReference", "commentReference"):
            own = kind.removesuffix("Reference")
            holder, story = self.entry(f"{own}s", own, "id", get(element, "id"))
            yield f"<{own} {'' if story is None else self.inside(story, holder)}>"
        elif kind in ("pStyle", "rStyle", "tblStyle"):
            _, style = self.entry("styles", "style", "styleId", get(element, "val"))
            called = (
                get(element, "val")
                if style is None
                else get(style.find("{*}name"), "val")
                if style.find("{*}name") is not None
                else ""
            )
            yield f"<style {called.lower()}>"
        elif kind == "numId":
            _, own = self.entry("numbering", "num", "numId", get(element, "val"))
            named = None if own is None else get(own.find("{*}abstractNumId"), "val")
            _, definition = self.entry("numbering", "abstractNum", "abstractNumId", named)
            levels = () if definition is None else definition.iter("{*}numFmt", "{*}lvlText")
            yield f"<list {[get(level, 'val') for level in levels]}>"
        elif kind in ("headerReference", "footerReference"):
            story = self.root(holder := self.links(part)[get(element, "id")][1])
            if any(name(own) in ("t", "drawing", "pict", "tbl", "fldChar") for own in story.iter()):
                yield f"<{kind} {get(element, 'type')} {self.inside(story, holder)}>"
        elif kind == "bookmarkStart":
            yield "" if get(element, "name").startswith("_") else f"<bookmark {get(element, 'name')}>"
        elif kind == "fldSimple":
            yield f"<fldChar fldCharType=begin>{get(element, 'instr').replace(' ', '')}<fldChar fldCharType=separate>"
            yield self.inside(element, part) + "<fldChar fldCharType=end>"
        elif kind in ("instrText", "delInstrText"):
            yield (element.text or "").replace(" ", "")
        elif kind == "r" and element.tag.endswith("main}r"):
            yield from self.run(element, part)
        else:
            yield from self.other(element, part)

    def other(self, element, part):
        kind, inner = name(element), self.inside(element, part)
        stated = []
        for key, value in sorted(element.items()):
            if "relationships}" in key or key.endswith("}relid"):
                target = self.links(part).get(value, ("", ""))[1]
                stated.append(
                    hashlib.sha256(self.members[target]).hexdigest()[:8]
                    if target in self.members and "diagram" not in target
                    else ""
                    if "diagram" in target
                    else target
                )
            elif "powertools" not in key and not _IDS.fullmatch(local := key.rpartition("}")[2]):
                stated.append(f"{local}={value}")
        if kind == "sectPr":  # The order of its headers says nothing.
            inner = "".join(sorted("".join(self.read(child, part)) for child in element))
        text = (element.text or "").strip()
        if inner or kind not in _HOLDERS or name(element.getparent()) + kind == "pPrsectPr":
            yield f"<{' '.join([kind, *stated])}>{text}{inner}" + f"</{kind}>" * bool(inner)

    def inside(self, element, part):
        return "".join(piece for child in element for piece in self.read(child, part))

    def run(self, run, part):
        look = "".join(piece for own in run.findall("{*}rPr") for piece in self.read(own, part))
        for leaf in run:
            if name(leaf) == "t":
                yield from (f"\0{look}\1{character}\2" for character in (leaf.text or "").replace("\n", " "))
            elif name(leaf) != "rPr":
                yield from self.read(leaf, part)

    def paragraph(self, paragraph, part):
        pieces = re.findall("\0(.*?)\1(.)\2|([^\0]+)", self.inside(paragraph, part), re.DOTALL)
        for look, same in groupby(pieces, lambda piece: piece[0]):
            yield f"[{look}]" * bool(look) + "".join(character + other for _, character, other in same)
        yield "\n"
