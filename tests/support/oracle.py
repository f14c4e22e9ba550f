"""An independent reading of Word and PowerPoint text. It shares no code with the product."""

import copy
import io
import itertools
import re
import zipfile
from xml.etree import ElementTree
from xml.parsers import expat

_MARKERS = {
    "drawing", "pict", "object", "bookmarkStart", "bookmarkEnd", "footnoteReference", "endnoteReference",
    "commentRangeStart", "commentRangeEnd", "commentReference", "fldChar", "fldSimple", "oMath", "sdt",
}  # fmt: skip
_BLOCKS = ("p", "tbl", "sdt", "altChunk")
_SEEN = ("drawing", "pict", "object", "footnoteReference", "endnoteReference", "break")
_SYMBOLS = {"tab": "\t", "ptab": "\t", "cr": "\v", "noBreakHyphen": "\u2011"}


def name(element):
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def get(element, attribute):
    return next((value for key, value in element.items() if key.rpartition("}")[2] == attribute), None)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {info.filename: archive.read(info) for info in archive.infolist()}


def changed_members(before, after):
    """Also checks that the members which both files have are in the same order."""
    old, new = members(before), members(after)
    assert [n for n in old if n in new] == [n for n in new if n in old]
    return {member for member in old.keys() | new.keys() if old.get(member) != new.get(member)}


def edited_members(before, after):
    """Those that changed, other than by the removal of the thumbnail or of the lists of titles and links."""
    old, new = members(before), members(after)
    changed = changed_members(before, after)
    if thumbnails := {name for name in changed if "thumbnail" in name.lower() and name not in new}:
        changed -= {*thumbnails, "_rels/.rels"}
        if _entries(old["[Content_Types].xml"], "thumbnail") == _entries(
            new["[Content_Types].xml"], "thumbnail"
        ):
            changed.discard("[Content_Types].xml")
    lists = ("HeadingPairs", "TitlesOfParts", "HLinks")
    if "docProps/app.xml" in changed and _entries(old["docProps/app.xml"], *lists) == _entries(
        new["docProps/app.xml"], *lists
    ):
        changed.remove("docProps/app.xml")
    return changed


def _entries(markup, *left_out):
    entries = [(e.tag, e.text, sorted(e.items())) for e in ElementTree.fromstring(markup)]
    return [entry for entry in entries if not any(word.lower() in str(entry).lower() for word in left_out)]


def blocks(data):
    """The bytes of each top-level block of a Word body."""
    parser, starts, depth = expat.ParserCreate(), [], 0

    def start(tag, _):
        nonlocal depth
        depth += 1
        if depth == 3:
            starts.append(parser.CurrentByteIndex)

    def end(tag):
        nonlocal depth
        depth -= 1
        if tag.rpartition(":")[2] == "body" and depth == 1:
            starts.append(parser.CurrentByteIndex)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(data, True)
    return [data[a:b].strip() for a, b in zip(starts, starts[1:], strict=False)]  # noqa: RUF007


def shape_of(element, without=()):
    """Canonical XML, as nested tuples."""
    children = tuple(
        shape_of(child, without) for child in element if name(child) and name(child) not in without
    )
    attributes = tuple(sorted((key, value) for key, value in element.items() if key not in without))
    return name(element), attributes, children


def look(run):
    for properties in run:
        if name(properties) == "rPr":
            _, attributes, children = shape_of(properties, ("rPrChange", "dirty", "err", "smtClean"))
            return attributes, children
    return (), ()


def paragraphs(root):
    """Every paragraph of a part in document order, with those of text boxes but not their second copies."""
    return [p for p in root.iter("{*}p") if not _is_second_copy(p)]


def _is_second_copy(element):
    return next(element.iterancestors("{*}Fallback"), None) is not None


def content(paragraph):
    """Each character with its look, and each marker as (name, None), with tracked changes accepted."""
    found = []
    for child in paragraph:
        kind = name(child)
        if kind in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "endParaRPr", "rt", "", "Fallback"):
            continue
        if kind in _MARKERS:
            found.append((kind, None))
        if kind == "t":
            found += zip(re.sub("[\r\n]", " ", child.text or ""), itertools.repeat(look(paragraph)))
        elif kind == "br":
            holder = child if name(paragraph) == "p" else paragraph
            found.append(
                ("\v", look(holder)) if get(child, "type") in (None, "textWrapping") else ("break", None)
            )
        elif kind in _SYMBOLS or kind == "sym":
            found.append((_SYMBOLS.get(kind) or chr(int(get(child, "char"), 16)), look(paragraph)))
        elif kind == "AlternateContent" and name(paragraph) == "r":
            emoji = "".join(child.xpath("*[local-name()='Fallback']/*[local-name()='t']/text()"))
            found += [(character, look(paragraph)) for character in emoji] or [("drawing", None)]
        elif kind not in ("drawing", "pict", "object", "oMath", "m"):
            found += content(child)
    return found


def characters(paragraph):
    return [item for item in content(paragraph) if item[1] is not None]


def markers(paragraph):
    return [kind for kind, style in content(paragraph) if style is None]


def text(paragraph):
    return "".join(character for character, _ in characters(paragraph))


def styled(paragraph):
    """The text with *italic* and **bold** marked, for short expectations."""
    stretches = []
    for character, (attributes, children) in characters(paragraph):
        on = {key for key, value in attributes if value == "1"} | {child[0] for child in children}
        mark = "*" * (2 * ("b" in on) + ("i" in on))
        if stretches and stretches[-1][0] == mark:
            stretches[-1][1] += character
        else:
            stretches.append([mark, character])
    return "".join(f"{mark}{words}{mark}" for mark, words in stretches)


def resolved(root, *, accept, author=None, ours=None):
    """A copy of a Word part with the tracked changes of `author` (or all) settled.

    Word may keep the last mark of a cell or story, so no edit may count on its going. Given `ours`, that
    holds only for this author's; what others left in the file is not under test.
    """
    root = copy.deepcopy(root)

    def own(*names):
        return [e for e in root.iter(*(f"{{*}}{n}" for n in names)) if author in (None, get(e, "author"))]

    going = ("del", "moveFrom") if accept else ("ins", "moveTo")
    for change in own(
        *(f"{owner}PrChange" for owner in ("r", "p", "sect", "tbl", "tr", "tc")), "tblGridChange"
    ):
        properties = change.getparent()
        properties.remove(change)
        if not accept:
            kept = [c for c in properties if name(c) in ("rPr", "sectPr", "ins", "del", "moveFrom", "moveTo")]
            references = [c for c in properties if name(c).endswith("Reference")]
            properties[:] = [*references, *(change[0] if len(change) else ()), *kept]
    removable = set()
    # A range around a control's start tag tracks the control itself.
    for start in own(*(f"customXml{kind[0].upper()}{kind[1:]}RangeStart" for kind in going)):
        control = next((s for s in start.itersiblings() if not name(s).endswith("Start")), None)
        if control is not None and name(control) == "sdt":
            removable.update(control.iter("{*}p"))
            for child in list(control[-1]):
                control.addprevious(child)
            control.getparent().remove(control)
    ending = []
    for revision in own("ins", "del", "moveFrom", "moveTo"):
        parent = revision.getparent()
        if name(revision) in going and name(parent) == "trPr":
            parent.getparent().getparent().remove(parent.getparent())
        elif name(revision) in going and name(parent) == "rPr" and name(parent.getparent()) == "pPr":
            ending.append(parent.getparent().getparent())
            removable.update(ending[-1:] if ours not in (None, get(revision, "author")) else ())
        elif name(revision) not in going:
            for leaf in revision.iter("{*}delText"):
                leaf.tag = leaf.tag.replace("delText", "t")
            for child in list(revision):
                revision.addprevious(child)
        parent.remove(revision)
    for table in list(root.iter("{*}tbl")):
        if table.find(".//{*}tr") is None:
            table.getparent().remove(table)
    for paragraph in dict.fromkeys(ending):
        following = next((s for s in paragraph.itersiblings() if name(s) in _BLOCKS), None)
        if following is not None and name(following) == "p":
            position = int(len(following) > 0 and name(following[0]) == "pPr")
            following[position:position] = [child for child in paragraph if name(child) != "pPr"]
        previous = next((s for s in paragraph.itersiblings(preceding=True) if name(s) in _BLOCKS), None)
        is_last = following is None and all(
            e is None or name(e) not in ("sdt", "sdtContent", "altChunk")
            for e in (paragraph.getparent(), previous)
        )
        is_last &= not (paragraph in removable and previous is not None and name(previous) == "p")
        if not characters(paragraph) and not is_last and paragraph.getparent() is not None:
            paragraph.getparent().remove(paragraph)
    return root


def reading(root):
    """Each paragraph's own formatting and content, and each table's, row's and cell's formatting, in order."""

    def properties(element):
        own = (child for child in element if name(child) == f"{name(element)}Pr")
        shapes = (
            shape
            for child in own
            for shape in shape_of(child, ("rPr", "pPrChange", "ins", "numberingChange"))[2]
        )
        # Word records cells that did not change too, and such a record says nothing.
        shapes = list(shapes)
        if (
            shapes
            and shapes[-1][0].endswith("PrChange")
            and [s[2] for s in shapes[-1][2]] == [tuple(shapes[:-1])]
        ):
            shapes.pop()
        # A merge shows in the cells that continue it.
        return tuple(
            s for s in shapes if s != ("numPr", (), ()) and not re.search("^.'vMerge.*restart", str(s))
        )

    def seen(paragraph):
        return [item for item in content(paragraph) if item[1] is not None or item[0] in _SEEN]

    blocks = (e for e in root.iter("{*}p", "{*}tbl", "{*}tr", "{*}tc") if not _is_second_copy(e))
    found = [(properties(e), seen(e) if name(e) == "p" else [(f"<{name(e)}>", None)]) for e in blocks]
    # Word shows an empty paragraph after a table that ends a header or footer.
    return found + [((), [])] * ([name(e) for e in root if name(e) in _BLOCKS][-1:] == ["tbl"])
