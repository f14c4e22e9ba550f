"""A contract and a deck with a client's name in every place that can hold one."""

import base64
import functools
import io

import docx
import openpyxl
import pptx
from PIL import Image, PngImagePlugin
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from support import build
from support.build import OFFICE, bookmark, control, deleted, field, inserted, p, r

NAME = "Zorblatt"
STORE = "{11111111-1111-1111-1111-111111111111}"
HIDDEN = "<w:vanish/>"
MICROSOFT = "http://schemas.microsoft.com/office/2011/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument."


def with_parts(data, *parts):
    """Adds parts, each as its source, its kind of relationship, its name, its content type and its content."""
    members = build.unzipped(data)
    for source, kind, name, type_, content in parts:
        folder, slash, file = source.rpartition("/")
        links = f"{folder}{slash}_rels/{file}.rels"
        kind = kind if "/" in kind else f"{OFFICE}/{kind}"
        link = f'<Relationship Id="a{len(members)}" Type="{kind}" Target="/{name}"/>'
        listed = members.get(links, build.relationships("").encode())
        members[links] = listed.replace(b"</Relationships>", f"{link}</Relationships>".encode())
        override = f'<Override PartName="/{name}" ContentType="{type_}"/></Types>'
        members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
            b"</Types>", override.encode()
        )
        members[name] = content
    return build.zipped(members)


def core(**values):
    names = {"title": "dc:title", "author": "dc:creator", "editor": "cp:lastModifiedBy"}
    inner = "".join(f"<{names[name]}>{value}</{names[name]}>" for name, value in values.items())
    space = "http://schemas.openxmlformats.org/package/2006/"
    return (
        "", f"{space}relationships/metadata/core-properties", "docProps/core.xml",
        "application/vnd.openxmlformats-package.core-properties+xml",
        f'<cp:coreProperties xmlns:cp="{space}metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"{inner}</cp:coreProperties>",
    )  # fmt: skip


def custom(**values):
    space = "http://schemas.openxmlformats.org/officeDocument/2006/"
    inner = "".join(
        f'<property fmtid="{{D5CDD505-2E9C-101B-9397-08002B2CF9AE}}" pid="{id_}" name="{name}">'
        f"<vt:lpwstr>{value}</vt:lpwstr></property>"
        for id_, (name, value) in enumerate(values.items(), 2)
    )
    markup = (
        f'<Properties xmlns="{space}custom-properties" xmlns:vt="{space}docPropsVTypes">{inner}</Properties>'
    )
    return "", "custom-properties", "docProps/custom.xml", f"{_TYPES}custom-properties+xml", markup


def store(markup):
    properties = (
        f'<ds:datastoreItem ds:itemID="{STORE}" '
        'xmlns:ds="http://schemas.openxmlformats.org/officeDocument/2006/customXml"/>'
    )
    return (
        ("word/document.xml", "customXml", "customXml/item1.xml", "application/xml", markup),
        ("customXml/item1.xml", "customXmlProps", "customXml/itemProps1.xml",
         f"{_TYPES}customXmlProperties+xml", properties),
    )  # fmt: skip


def bound(path, text, prefixes=""):
    binding = (
        f'<w:dataBinding w:prefixMappings="{prefixes}" w:xpath="{path}" w:storeItemID="{STORE}"/><w:text/>'
    )
    return control("bound", r(text), binding)


def people(*names):
    inner = "".join(
        f'<w15:person w15:author="{name}"><w15:presenceInfo w15:providerId="AD" '
        f'w15:userId="{name.lower().replace(" ", ".")}@example.com"/></w15:person>'
        for name in names
    )
    markup = f"<w15:people {build.NAMESPACES}>{inner}</w15:people>"
    return (
        "word/document.xml",
        f"{MICROSOFT}/people",
        "word/people.xml",
        f"{build.WORD_TYPE}people+xml",
        markup,
    )


def commented(content, id_=1):
    start, end, mark = (
        f'<w:comment{name} w:id="{id_}"/>' for name in ("RangeStart", "RangeEnd", "Reference")
    )
    return f"{start}{content}{end}<w:r>{mark}</w:r>"


def photo(kind="JPEG", note=f"At {NAME}'s", size=(40, 20), **options):
    """Its left half is red and its right half blue."""
    image, exif, out = Image.new("RGB", size, "red"), Image.Exif(), io.BytesIO()
    image.paste("blue", (size[0] // 2, 0, *size))
    exif[0x010E], exif[0x8825] = note, {1: "N", 2: (10.0, 20.0, 0.0)}
    exif.update(options)
    (text := PngImagePlugin.PngInfo()).add_text("Comment", note, zip=True)
    extras = {"PNG": {"pnginfo": text, "exif": exif}, "GIF": {"comment": note}, "TIFF": {"description": note}}
    image.save(out, kind, **extras.get(kind, {"exif": exif, "comment": note}))
    return out.getvalue()


@functools.cache
def contract():
    citation = base64.b64encode(f"<EndNote><Author>{NAME}</Author></EndNote>".encode()).decode()
    data = build.word(
        p("Agreement with ", r("Zor", "b"), '<w:proofErr w:type="spellStart"/>', r("blatt"), style="ZorblattBody"),
        p(bookmark(f"{NAME}_fees", r("Fees")), " are ", deleted(f"as {NAME} asked"), inserted(r("fixed")), "."),
        p("Zor", deleted("blatt", "Ann Lee", 70), inserted(r("ba"), "Ann Lee", 71), " pays."),
        p("Zor", "<w:r><w:softHyphen/></w:r>", "bl\u200batt signs.", r(f" Tell {NAME} no.", HIDDEN)),
        p(field(f" REF {NAME}_fees \\h ", "Fees"), field(' HYPERLINK "mailto:zorblatt@example.com" ', "Write")),
        p(f'<w:hyperlink r:id="site" w:tooltip="{NAME}">{r("Site")}</w:hyperlink>', commented(r("Term"))),
        p(bound(f"/z:deal/z:{NAME}Fee", f"Fee of {NAME}", "xmlns:z='urn:zorblatt:deal'")),
        p(build.text_box(p(f"Boxed {NAME}")), f"<m:oMath><m:r><m:t>{NAME}</m:t></m:r></m:oMath>"),
        p(r("Our floor is 90.", HIDDEN), properties=f"<w:rPr>{HIDDEN}</w:rPr>"),
        p(field(" ADDIN EN.CITE ", "[1]").replace("/>", f"><w:fldData>{citation}</w:fldData></w:fldChar>", 1)),
        p("Signed.").replace("<w:p>", '<w:p w:rsidR="00AB12CD">'),
        header=p(f"{NAME} confidential"),
        comments=f'<w:comment w:id="1" w:author="Bo {NAME}" w:initials="BZ">{p(f"Ask {NAME}.")}</w:comment>',
        styles=build.STYLES + f'<w:style w:type="paragraph" w:customStyle="1" w:styleId="{NAME}Body">'
        f'<w:name w:val="{NAME} Body"/></w:style>',
        settings='<w:attachedTemplate r:id="template"/>'
        f'<w:docVars><w:docVar w:name="client" w:val="{NAME}"/></w:docVars>'
        '<w:rsids><w:rsidRoot w:val="00AB12CD"/></w:rsids>',
        links=f'<Relationship Id="site" Type="{OFFICE}/hyperlink" '
        'Target="https://example.com/%5Aorblatt%20Inc" TargetMode="External"/>',
        members={
            "word/_rels/settings.xml.rels": build.relationships(
                f'<Relationship Id="template" Type="{OFFICE}/attachedTemplate" '
                f'Target="file:///C:/Clients/{NAME}/Deal.dotx" TargetMode="External"/>'
            )
        },
    )  # fmt: skip
    return with_parts(
        data,
        core(title=f"{NAME} deal", author="Cy Moss", editor="Ann Lee"),
        custom(Matter=f"{NAME} 14", MSIP_Label_1_Name="Confidential"),
        *store(
            f'<deal xmlns="urn:zorblatt:deal" by="Cy Moss"><!-- {NAME} --><{NAME}Fee>Fee of {NAME}</{NAME}Fee></deal>'
        ),
        people("Ann Lee", "Counsel", f"Bo {NAME}"),
    )


def _with_private_sheet(workbook):
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    book.active["F9"], book.properties.creator = "Aside", "Cy Moss"
    book.create_sheet("Costing", 0).append(["Floor price", 90, 2])
    book.worksheets[1]["B3"] = "=Costing!C1"
    book.worksheets[1].title = f"{NAME} data"
    book.save(out := io.BytesIO())
    members = build.unzipped(out.getvalue())
    sheet = "xl/worksheets/sheet2.xml"
    members[sheet] = (
        members[sheet]
        .replace(b"</f><v></v>", b"</f><v>2</v>")
        .replace(b"</f><v/>", b"</f><v>2</v>")
        .replace(b"</f><v />", b"</f><v>2</v>")
    )
    return build.zipped(members)


@functools.cache
def deck():
    made = pptx.Presentation()
    made.core_properties.title, made.core_properties.author = f"Pitch to {NAME}", "Cy Moss"
    cover, figures, spare = (made.slides.add_slide(made.slide_layouts[5]) for _ in range(3))
    for slide, title in zip(made.slides, (f"Pitch to {NAME}", "Figures", "Fallback offer"), strict=True):
        slide.shapes.title.text = title
    spare._element.set("show", "0")
    cover.notes_slide.notes_text_frame.text = f"{NAME} will pay more."
    picture = cover.shapes.add_picture(io.BytesIO(photo()), Inches(1), Inches(2))
    picture.crop_right, picture.name = 0.5, f"{NAME} office"
    picture._element[0][0].set("descr", f"C:\\Users\\cy\\{NAME}.jpg")
    for left, text in ((-5, "Parked remark"), (5, "Unseen remark")):
        (
            box := cover.shapes.add_textbox(Inches(left), Inches(1), Inches(2), Inches(1))
        ).text_frame.text = text
    box._element[0][0].set("hidden", "1")
    cover.shapes.add_shape(1, 0, 0, 9000, 9000)._element[0][0].set("hidden", "1")
    made.slide_layouts[5].placeholders[0].text_frame.text = f"Title for {NAME}"
    made.slide_master.placeholders[3].text_frame.text = f"For {NAME} only"
    data = CategoryChartData()
    data.categories = [NAME, "Others"]
    data.add_series("Sales", (1500000, 2))
    chart = figures.shapes.add_chart(XL_CHART_TYPE.PIE, 0, Inches(2), Inches(5), Inches(4), data).chart
    workbook = chart.part.chart_workbook.xlsx_part
    workbook._blob = _with_private_sheet(workbook.blob)
    workbook.partname = type(workbook.partname)(f"/ppt/embeddings/{NAME}.xlsx")
    for formula in chart._chartSpace.iter("{*}f"):
        formula.text = formula.text.replace("Sheet1", f"'{NAME} data'")
    return build.saved(made)


def illustrated(picture, name="site.jpg"):
    made = docx.Document()
    made.add_paragraph("Text")
    shown = made.add_picture(io.BytesIO(picture))
    shown._inline.docPr.set("descr", name)
    next(shown._inline.iter("{*}cNvPr")).set("name", name)
    return build.saved(made)


def workbook_of(data):
    members = build.unzipped(data)
    return openpyxl.load_workbook(
        io.BytesIO(next(members[n] for n in members if n.endswith(".xlsx"))), data_only=True
    )
