"""An independent reading of all that a Word document shows, free of ids. It shares no code with the product."""

import hashlib
import posixpath
import re
from functools import cache
from itertools import chain, groupby, zip_longest

from lxml import etree

from support import oracle
from support.oracle import get, name

# What Word keeps for itself, and the records that settling leaves behind.
_UNSEEN = {
    "proofErr", "lastRenderedPageBreak", "rsid", "nsid", "tmpl", "webHidden", "numberingChange", "tblPrExChange",
}  # fmt: skip
_OF_A_REVISION = re.compile(r"(move(From|To)|customXml\w+)Range(Start|End)")
_OWN_BOOKMARKS = ("_GoBack", "_Hlk", "_Toc", "OLE_LINK")
_IDS = re.compile(r"rsid.*|paraId|textId|anchorId|editId|id|spid|ShapeID|shapeid|gfxdata|dirty|tplc|history")
_TRACKED_IN_A_STYLE = ("pPr", "rPr")
_UNTRACKED_IN_A_STYLE = ("basedOn", "tblPr", "trPr", "tcPr", "tblStylePr")
_FORMATTED = ("tab", "sym", "noBreakHyphen", "footnoteReference", "endnoteReference")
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
    "ctrlPr",
    "numPr",
    "sdtEndPr",
}


def first_difference(one, other, *, accept):
    """Between two files once all revisions are settled; None if they read the same."""
    readers = [_Reader(data, accept) for data in (one, other)]
    lines = zip_longest(*(reader.lines() for reader in readers), fillvalue="")
    for first, second in chain(lines, _shared_styles(readers, _TRACKED_IN_A_STYLE)):
        if first != second:
            at = max(len(posixpath.commonprefix([first, second])) - 60, 0)
            return f"{first[at : at + 200]!r} for {second[at : at + 200]!r}"
    return None


def differ_untrackably(one, other):
    """Whether they differ in what Word cannot track: the theme, the defaults, the title, or the rest of a style."""
    readers = [_Reader(data, accept=True) for data in (one, other)]
    pairs = [[reader.settings() for reader in readers], *_shared_styles(readers, _UNTRACKED_IN_A_STYLE)]
    return any(first != second for first, second in pairs)


def _shared_styles(readers, settings):
    first, second = (reader.definitions(settings) for reader in readers)
    return [(first[called], second[called]) for called in first if called in second]


class _Reader:
    def __init__(self, data, accept):
        self.members, self.accept, self.roots = oracle.members(data), accept, {}
        self.links = cache(self._links)
        self.entries, self.lists, self.bookmarks, self.page_parts = {}, {}, {}, {}
        self.main = next(target for kind, target in self.links("").values() if kind == "officeDocument")

    def _links(self, part):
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
            for row in (table.find("{*}tr") for table in root.iter("{*}tbl")):
                # A comment that starts in a first row which goes still starts there.
                if (
                    row is not None
                    and row.find("{*}trPr/{*}" + ("del" if self.accept else "ins")) is not None
                ):
                    for start in row.findall(".//{*}commentRangeStart"):
                        row.getparent().addprevious(start)
            self.roots[part] = root = oracle.resolved(root, accept=self.accept, ours="Compare")
            referred = {get(own, "id") for own in root.iter("{*}commentReference")}
            for marker in list(root.iter("{*}commentRangeStart", "{*}commentRangeEnd")):
                if get(marker, "id") not in referred:  # A comment goes with its reference.
                    marker.getparent().remove(marker)
        return self.roots[part]

    def entry(self, kind, tag, attribute, value):
        if tag not in self.entries:
            parts = [
                part for own, part in self.links(self.main).values() if own == kind and part in self.members
            ]
            found = [(part, own) for part in parts for own in self.root(part).iterchildren(f"{{*}}{tag}")]
            self.entries[tag] = {get(own, attribute): (part, own) for part, own in reversed(found)}
        return self.entries[tag].get(value, (None, None))

    def style(self, id_):
        _, style = self.entry("styles", "style", "styleId", id_)
        called = None if style is None else style.find("{*}name")
        return (id_ if called is None else get(called, "val")).lower()

    def definitions(self, settings):
        """What each style states in these of its children, by the style's name."""
        self.style("")
        return {
            self.style(id_): self.style(id_)
            + "".join(piece for own in style if name(own) in settings for piece in self.read(own, part))
            for id_, (part, style) in self.entries["style"].items()
            if id_
        }

    def settings(self):
        wanted = {"theme": "themeElements", "styles": "docDefaults", "core-properties": "title"}
        links = [*self.links("").values(), *self.links(self.main).values()]
        parts = sorted((kind, part) for kind, part in links if kind in wanted and part in self.members)
        found = ((own, part) for kind, part in parts for own in self.root(part).iter(f"{{*}}{wanted[kind]}"))
        return ["".join(self.read(own, part)) for own, part in found if len(own) or own.text]

    def levels(self, id_):
        part, own = self.entry("numbering", "num", "numId", id_)
        named = None if own is None else get(own.find("{*}abstractNumId"), "val")
        _, definition = self.entry("numbering", "abstractNum", "abstractNumId", named)
        if id_ not in self.lists:
            levels = (
                level
                for holder in (definition, own)
                if holder is not None
                for level in holder.iter("{*}lvl", "{*}startOverride")
            )
            settings = (
                child
                for level in levels
                for child in (level if len(level) else [level])
                if name(child) != "pStyle"
            )
            self.lists[id_] = ""
            stated = "".join(piece for child in settings for piece in self.read(child, part))
            self.lists[id_] = hashlib.sha256(stated.encode()).hexdigest()[:6]
        return self.lists[id_]

    def section(self, section, part):
        """With the headers and footers that it shows, be they its own or those of an earlier section."""
        for own in section.iterchildren("{*}headerReference", "{*}footerReference"):
            story = self.root(holder := self.links(part)[get(own, "id")][1])
            shows = any(name(each) in ("t", "drawing", "pict", "tbl", "fldChar") for each in story.iter())
            self.page_parts[name(own), get(own, "type")] = self.inside(story, holder) if shows else ""
        shown = (f"<{slot} {content}>" for slot, content in sorted(self.page_parts.items()) if content)
        rest = (own for own in section if not name(own).endswith("Reference"))
        return "".join([*shown, *(piece for own in rest for piece in self.read(own, part))])

    def lines(self):
        whole = "".join(self.read(self.root(self.main).find("{*}body"), self.main))
        whole = re.sub(
            "\3(.*?)\4", lambda code: " ".join(code[1].split()), whole.replace("\4\3", ""), flags=re.DOTALL
        )
        # A form field's bookmark starts just before the field or just inside its code, and covers it either way.
        return re.sub(
            r"(<fldChar fldCharType=begin><ffData>(?:(?!</fldChar>).)*</fldChar>)(<bookmarkStart [^>]*>)",
            r"\2\1",
            whole,
        ).split("\n")

    def read(self, element, part):
        kind = name(element)
        if not kind or kind in _UNSEEN or _OF_A_REVISION.fullmatch(kind):
            return
        if kind == "Fallback":  # The second copy of a text box, which is what some programs show.
            yield f"<fallback {''.join(map(oracle.text, element.iter('{*}p')))}>"
        elif kind == "p":
            yield from self.paragraph(element, part)
        elif kind in ("footnoteReference", "endnoteReference", "commentReference"):
            own = kind.removesuffix("Reference")
            holder, story = self.entry(f"{own}s", own, "id", get(element, "id"))
            yield (
                f"<{own}>"
                if story is None
                else f"<{own} {get(story, 'author')} {self.inside(story, holder)}>"
            )
        elif kind in ("commentRangeStart", "commentRangeEnd"):
            yield f"<{kind}>"
        elif kind in ("pStyle", "rStyle", "tblStyle", "basedOn"):
            yield f"<style {self.style(get(element, 'val'))}>"
        elif kind == "numId":
            yield f"<list {self.levels(get(element, 'val'))}>"
        elif kind in ("bookmarkStart", "bookmarkEnd"):
            if kind == "bookmarkStart":
                self.bookmarks[get(element, "id")] = get(element, "name")
            called = self.bookmarks.get(get(element, "id"), "_GoBack")
            yield "" if called.startswith(_OWN_BOOKMARKS) else f"<{kind} {called}>"
        elif kind == "fldSimple":
            yield f"<fldChar fldCharType=begin>\3{get(element, 'instr')}\4<fldChar fldCharType=separate>"
            yield self.inside(element, part) + "<fldChar fldCharType=end>"
        elif kind in ("instrText", "delInstrText"):
            yield f"\3{element.text or ''}\4"
        elif kind == "id" and name(element.getparent()) == "sdtPr":
            return
        elif kind == "r" and element.tag.endswith("main}r"):
            yield from self.run(element, part)
        else:
            yield from self.other(element, part)

    def other(self, element, part):
        kind = name(element)
        inner = self.section(element, part) if kind == "sectPr" else self.inside(element, part)
        stated = []
        for key, value in sorted(element.items()):
            if "relationships}" in key or key.endswith("}relid"):
                stated.append(self.linked(self.links(part).get(value, ("", ""))[1]))
            elif not re.search("powertools|XML/1998", key) and not _IDS.fullmatch(
                local := key.rpartition("}")[2]
            ):
                stated.append(f"{local}={value}")
        text = (element.text or "").strip()
        if inner or kind not in _HOLDERS or name(element.getparent()) + kind == "pPrsectPr":
            yield f"<{' '.join([kind, *stated])}>{text}{inner}" + f"</{kind}>" * bool(inner)

    def linked(self, target):
        if target not in self.members:
            return target
        if "diagram" in target:  # A diagram's markup holds ids that a copy renews, so its words are read.
            return "".join(own.text or "" for own in etree.fromstring(self.members[target]).iter("{*}t"))
        return hashlib.sha256(self.members[target]).hexdigest()[:8]

    def inside(self, element, part):
        return "".join(piece for child in element for piece in self.read(child, part))

    def run(self, run, part):
        look = "".join(piece for own in run.findall("{*}rPr") for piece in self.read(own, part))
        for leaf in run:
            if name(leaf) == "t":
                yield from (f"\0{look}\1{character}\2" for character in (leaf.text or "").replace("\n", " "))
            elif name(leaf) != "rPr":
                yield look * (name(leaf) in _FORMATTED)
                yield from self.read(leaf, part)

    def paragraph(self, paragraph, part):
        pieces = re.findall("\0(.*?)\1(.)\2|([^\0]+)", self.inside(paragraph, part), re.DOTALL)
        for look, same in groupby(pieces, lambda piece: piece[0]):
            yield f"[{look}]" * bool(look) + "".join(character + other for _, character, other in same)
        yield "\n"
