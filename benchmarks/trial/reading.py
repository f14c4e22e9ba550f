"""What the trial's checks read from a file. It shares no code with docpatch."""

import re
import zipfile
from itertools import zip_longest

import docx
import pptx
from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STORIES = r"word/(document|header\d*|footer\d*|footnotes|endnotes)\.xml"


def same(found, wanted, what):
    for one, other in zip_longest(found, wanted):
        if one != other:
            start = next((n for n, (a, b) in enumerate(zip(str(one), str(other), strict=False)) if a != b), 0)
            start = max(0, start - 40)
            raise AssertionError(f"{what}: {str(one)[start:][:120]!r} should be {str(other)[start:][:120]!r}")


def plain(text):
    return " ".join(text.replace("’", "'").split())


def part(path, name="word/document.xml"):
    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read(name))


def text_of(element, without="del"):
    """With tracked changes accepted, or with `without="ins"` rejected."""
    gone = (W + without, W + ("moveFrom" if without == "del" else "moveTo"))
    leaves = element.iter(W + "t", W + "delText")
    return "".join(leaf.text or "" for leaf in leaves if next(leaf.iterancestors(*gone), None) is None)


def texts(path, without="del"):
    """Every story's paragraphs that have text."""
    docx.Document(str(path))
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if re.fullmatch(_STORIES, name))
    every = (plain(text_of(p, without)) for name in names for p in part(path, name).iter(W + "p"))
    return [text for text in every if text]


def rows(path):
    return [[plain(text_of(cell)) for cell in row.iter(W + "tc")] for row in part(path).iter(W + "tr")]


def bold_text(path):
    runs = (
        run
        for run in part(path).iter(W + "r")
        if (b := run.find(f"{W}rPr/{W}b")) is not None and b.get(W + "val") not in ("0", "false")
    )
    return "".join("".join(map(text_of, runs)).split())


def yellow_text(path):
    runs = part(path).iter(W + "r")
    return "".join(
        text_of(run) for run in runs if run.find(f"{W}rPr/{W}highlight[@{W}val='yellow']") is not None
    )


def text_in_color(path, color):
    """Without its spaces."""
    runs = (
        run for run in part(path).iter(W + "r") if run.find(f"{W}rPr/{W}color[@{W}val='{color}']") is not None
    )
    return "".join("".join(map(text_of, runs)).split())


def paragraph_with(path, words):
    (found,) = [p for p in part(path).iter(W + "p") if words in plain(text_of(p))]
    return found


def style_of(paragraph):
    named = paragraph.find(f"{W}pPr/{W}pStyle")
    return "Normal" if named is None else named.get(W + "val")


def list_format(path, paragraph):
    """Such as "bullet" or "decimal", for a python-docx paragraph at the first level of a list; otherwise None."""
    ids = paragraph._p.xpath("w:pPr/w:numPr/w:numId/@w:val") or paragraph.style.element.xpath(
        ".//w:numId/@w:val"
    )
    if ids in ([], ["0"]):
        return None
    numbering = part(path, "word/numbering.xml")
    abstract = numbering.find(f"{W}num[@{W}numId='{ids[0]}']/{W}abstractNumId").get(W + "val")
    return numbering.find(f"{W}abstractNum[@{W}abstractNumId='{abstract}']/{W}lvl/{W}numFmt").get(W + "val")


def formatting(path, name):
    """For each visible character: its paragraph's style, and the attributes of its property `name`."""
    styles = {own.get(W + "styleId"): own for own in part(path, "word/styles.xml").iter(W + "style")}

    def inherited(id_):
        while id_ in styles:
            yield styles[id_]
            base = styles[id_].find(W + "basedOn")
            id_ = None if base is None else base.get(W + "val")

    found = []
    for run in part(path).iter(W + "r"):
        style, own = style_of(next(run.iterancestors(W + "p"))), run.find(f"{W}rPr/{W}rStyle")
        layers = [run, *inherited(None if own is None else own.get(W + "val")), *inherited(style)]
        nearest = next((each for layer in layers for each in layer.iterfind(f"{W}rPr/{W}{name}")), {})
        values = {key.removeprefix(W): value for key, value in nearest.items()}
        found += [(style, values)] * len("".join(text_of(run).split()))
    return found


def revisions(path):
    """The kind, author and text of each tracked insertion and deletion."""
    marks = part(path).iter(W + "ins", W + "del")
    return [(mark.tag.removeprefix(W), mark.get(W + "author"), "".join(mark.itertext())) for mark in marks]


def comments(path):
    """Each comment's author and text, and the text of the paragraph that it is on."""
    places = {
        mark.get(W + "id"): text_of(next(mark.iterancestors(W + "p")))
        for mark in part(path).iter(W + "commentReference")
    }
    return [
        (each.get(W + "author"), plain(text_of(each)), places[each.get(W + "id")])
        for each in part(path, "word/comments.xml").iter(W + "comment")
    ]


def slides(path):
    with zipfile.ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist()), (
            "the package has two parts of one name"
        )
    return list(pptx.Presentation(str(path)).slides)


def hidden(path):
    return [n for n, slide in enumerate(slides(path), 1) if slide.element.get("show") in ("0", "false")]


def title(slide):
    return "" if slide.shapes.title is None else plain(slide.shapes.title.text)


def lines(slide):
    every = ("".join(t.text or "" for t in p.iter("{*}t")) for p in slide.element.iter("{*}p"))
    return [plain(text) for text in every if text.strip()]


def notes(slide):
    frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    return "" if frame is None else plain(frame.text)


def plot_of(slide):
    (plot,) = [shape.chart.plots[0] for shape in slide.shapes if getattr(shape, "has_chart", False)]
    return plot


def chart_data(slide):
    plot = plot_of(slide)
    return list(plot.categories), [list(series.values) for series in plot.series]


def table_rows(slide):
    (table,) = [shape.table for shape in slide.shapes if getattr(shape, "has_table", False)]
    return [[plain(cell.text) for cell in row.cells] for row in table.rows]


def characters(slide):
    """For each visible character: whether it is of the title, its size in points, and its own colour."""
    found = []
    for shape in slide.shapes:
        is_title = shape == slide.shapes.title
        for run in shape.element.iter("{*}r", "{*}fld"):
            color = run.find("{*}rPr/{*}solidFill/*")
            facts = (
                is_title,
                _size(slide, shape, run, is_title),
                None if color is None else color.get("val"),
            )
            found += [facts] * len("".join((run.findtext("{*}t") or "").split()))
    return found


def _size(slide, shape, run, is_title):
    paragraph, master = run.getparent(), slide.slide_layout.slide_master
    own = paragraph.find("{*}pPr")
    level = f"{{*}}lvl{1 + int(0 if own is None else own.get('lvl', 0))}pPr/{{*}}defRPr"
    lists = [paragraph.getparent().find("{*}lstStyle")]
    if shape.is_placeholder and shape.has_text_frame:
        base = shape
        while (base := getattr(base, "_base_placeholder", None)) is not None:
            lists.append(base.element.find("{*}txBody/{*}lstStyle"))
        lists.append(master.element.find(f"{{*}}txStyles/{{*}}{'title' if is_title else 'body'}Style"))
    layers = [run.find("{*}rPr"), *(each.find(level) for each in lists if each is not None)]
    return next((int(each.get("sz")) / 100 for each in layers if each is not None and each.get("sz")), 18)
