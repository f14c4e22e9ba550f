"""Sound little files in which the tests plant faults, and Word bodies with one fault each."""

from docpatch.package.namespaces import URIS
from package.archives import MAIN, WORD_TYPE, paragraph, rels, types

NAMES = " ".join(
    f'xmlns:{p}="{URIS[p]}"' for p in ["a", "a16", "c", "mc", "p", "p14", "r", "w", "w14", "w15", "wp"]
)
SLIDES_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
TEXT = paragraph("Text")


def root(tag, content=""):
    return f"<{tag} {NAMES}>{content}</{tag}>"


def word(body, **stories):
    """Each story is named by its kind of relationship."""
    stories = {"styles": '<w:style w:styleId="Quote"/>', "header": TEXT, **stories}
    tags = {"header": "w:hdr", "commentsExtended": "w15:commentsEx"}
    kinds = {f"word/{kind}.xml": WORD_TYPE.format(kind) for kind in stories}
    return {
        "[Content_Types].xml": types({MAIN: WORD_TYPE.format("document.main"), **kinds}),
        "_rels/.rels": rels(("officeDocument", MAIN)),
        MAIN: root("w:document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": rels(("image", "a.png"), *((k, f"{k}.xml") for k in stories)),
        "word/a.png": "picture",
        **{f"word/{kind}.xml": root(tags.get(kind, f"w:{kind}"), text) for kind, text in stories.items()},
    }


def run(content):
    return f"<w:p><w:r>{content}</w:r></w:p>"


def styled(properties):
    return f"<w:p><w:pPr>{properties}</w:pPr></w:p>"


def marker(role):
    return f'<w:r><w:fldChar w:fldCharType="{role}"/></w:r>'


def cell(properties="", content="<w:p/>"):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def table(columns, *rows):
    grid = "<w:gridCol/>" * columns
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def text_box(choice, fallback):
    return run(
        f'<mc:AlternateContent><mc:Choice Requires="w14"><w:txbxContent>{choice}</w:txbxContent></mc:Choice>'
        f"<mc:Fallback><w:txbxContent>{fallback}</w:txbxContent></mc:Fallback></mc:AlternateContent>"
    )


def bookmark(id_, name):
    return f'<w:bookmarkStart w:id="{id_}" w:name="{name}"/><w:bookmarkEnd w:id="{id_}"/>'


FAULTY_BODIES = [
    ("undeclared-prefix", run('<mc:AlternateContent><mc:Choice Requires="wps"/></mc:AlternateContent>')),
    ("missing-relationship", run('<a:blip r:embed="rId99"/>')),
    ("relationship-type", '<w:p><w:hyperlink r:id="rId1"/></w:p>'),
    ("fractional-measure", styled('<w:ind w:left="10.5"/>')),
    ("fractional-measure", run("<wp:posOffset>1.5</wp:posOffset>")),
    ("child-order", run("<w:rPr><w:sz/><w:b/></w:rPr>")),
    ("child-order", "<w:p><w:r/><w:pPr/></w:p>"),
    ("child-order", table(1, "<w:trPr><w:ins/><w:cantSplit/></w:trPr>" + cell())),
    ("repeated-child", run("<w:rPr><w:b/><w:b/></w:rPr>")),
    ("repeated-id", '<w:p w14:paraId="0000000A"/>' * 2),
    ("repeated-id", run('<wp:docPr id="4"/>') * 2),
    ("repeated-id", bookmark(1, "a") + bookmark(1, "b")),
    ("repeated-id", bookmark(1, "a") + bookmark(2, "a")),
    ("repeated-id", '<w:p><w:ins w:id="1"/><w:del w:id="1"/></w:p>'),
    ("repeated-id", '<w:sdt><w:sdtPr><w:id w:val="7"/></w:sdtPr></w:sdt>' * 2),
    ("id-range", '<w:p w14:paraId="80000000"/>'),
    ("text-box-copies", text_box(paragraph("new"), paragraph("old"))),
    ("final-paragraph", table(1, cell(content=""))),
    ("final-paragraph", table(1, cell(content="<w:p/>" + table(1, cell())))),
    ("final-paragraph", text_box("", "")),
    ("misplaced-content", "<w:p><w:p/></w:p>"),
    ("deleted-text", "<w:p><w:del><w:r><w:t>a</w:t></w:r></w:del></w:p>"),
    ("deleted-text", run("<w:delText>a</w:delText>")),
    ("revision-nesting", "<w:p><w:ins><w:ins/></w:ins></w:p>"),
    ("revision-nesting", run("<w:ins/>")),
    ("revision-nesting", "<w:p><w:del><w:hyperlink/></w:del></w:p>"),
    ("revision-nesting", styled("<w:pPrChange><w:pPr><w:rPr/></w:pPr></w:pPrChange>")),
    ("unclosed-field", f"<w:p>{marker('begin')}{marker('separate')}</w:p>"),
    ("unclosed-field", f"<w:p>{marker('end')}{marker('begin')}</w:p>"),
    ("unclosed-field", f"<w:p><w:del>{marker('begin')}</w:del>{marker('end')}</w:p>"),
    ("unpaired-range", '<w:bookmarkStart w:id="1" w:name="a"/>'),
    ("unpaired-range", '<w:bookmarkEnd w:id="1"/><w:bookmarkStart w:id="1" w:name="a"/>'),
    ("unpaired-range", '<w:moveToRangeEnd w:id="1"/>'),
    ("undefined-reference", styled('<w:pStyle w:val="Missing"/>')),
    ("undefined-reference", styled('<w:numPr><w:numId w:val="3"/></w:numPr>')),
    ("undefined-reference", run('<w:footnoteReference w:id="2"/>')),
    ("undefined-reference", run('<w:commentReference w:id="2"/>')),
    ("section-last", "<w:sectPr/><w:p/>"),
    ("table-grid", table(2, cell() * 2, cell())),
    ("table-grid", table(1)),
    ("table-merge", table(1, cell(), cell("<w:vMerge/>"))),
]

SLIDE, CHART, PRESENTATION = "ppt/slide1.xml", "ppt/chart1.xml", "ppt/presentation.xml"
_SHAPES = (
    '<p:sp><p:nvSpPr><p:cNvPr id="2"/></p:nvSpPr><p:spPr><a:xfrm><a:off x="10"/></a:xfrm>'
    '<a:solidFill><a:srgbClr val="FF0000"/></a:solidFill></p:spPr>'
    "<p:txBody><a:bodyPr/><a:p><a:r><a:t>Text</a:t></a:r><a:endParaRPr/></a:p></p:txBody></p:sp>"
    '<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="3"/><p:cNvCxnSpPr><a:stCxn id="2"/></p:cNvCxnSpPr></p:nvCxnSpPr>'
    '</p:cxnSp><p:graphicFrame><c:chart r:id="rId3"/></p:graphicFrame>'
    "<p:graphicFrame><a:tbl><a:tblGrid><a:gridCol/><a:gridCol/></a:tblGrid>"
    '<a:tr><a:tc gridSpan="2"/><a:tc hMerge="1"/><a:extLst><a16:rowId val="1"/></a:extLst></a:tr>'
    '<a:tr><a:tc/><a:tc/><a:extLst><a16:rowId val="2"/></a:extLst></a:tr></a:tbl></p:graphicFrame>'
)
_TIMING = (
    '<p:timing><p:tnLst><p:cTn id="1"/><p:cTn id="7"><p:tn val="1"/>'
    '<p:spTgt spid="2"><p:txEl><p:pRg st="0" end="0"/></p:txEl></p:spTgt></p:cTn></p:tnLst></p:timing>'
)
_PLOT = (
    '<c:barChart><c:grouping val="stacked"/><c:ser><c:idx val="0"/><c:order val="0"/>'
    '<c:dLbls><c:dLblPos val="ctr"/></c:dLbls><c:val><c:numLit><c:ptCount val="2"/><c:pt idx="0"/>'
    '<c:pt idx="1"/></c:numLit></c:val></c:ser><c:ser><c:idx val="1"/><c:order val="1"/></c:ser>'
    '<c:axId val="5"/><c:axId val="6"/></c:barChart>'
    '<c:catAx><c:axId val="5"/><c:crossAx val="6"/></c:catAx>'
    '<c:valAx><c:axId val="6"/><c:crossAx val="5"/></c:valAx>'
)
_LISTS = (
    '<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>'
    '<p:notesMasterIdLst><p:notesMasterId r:id="rId2"/></p:notesMasterIdLst>'
    '<p:sldIdLst><p:sldId id="256" r:id="rId3"/><p:sldId id="257" r:id="rId4"/></p:sldIdLst>'
    '<p:custShowLst><p:sld r:id="rId3"/></p:custShowLst>'
    '<p:extLst><p14:section><p14:sldId id="256"/><p14:sldId id="257"/></p14:section></p:extLst>'
)


def deck():
    parts = {
        "presentation": ("presentation.main", "p:presentation", _LISTS, "master notesMaster slide1 slide2"),
        "master": ("slideMaster", "p:sldMaster", '<p:sldLayoutId id="2147483649" r:id="rId1"/>',
                   "layout theme"),
        "layout": ("slideLayout", "p:sldLayout", "", "master"),
        "theme": ("theme", "a:theme", "", ""),
        "notesMaster": ("notesMaster", "p:notesMaster", "", "theme"),
        "slide1": ("slide", "p:sld", f"<p:cSld><p:spTree>{_SHAPES}</p:spTree></p:cSld>{_TIMING}",
                   "layout notes chart1"),
        "slide2": ("slide", "p:sld", "<p:cSld/>", "layout"),
        "notes": ("notesSlide", "p:notes", "", "notesMaster slide1"),
        "chart1": ("chart", "c:chartSpace", f"<c:chart><c:plotArea>{_PLOT}</c:plotArea></c:chart>", ""),
    }  # fmt: skip
    members = {
        "[Content_Types].xml": types({f"ppt/{n}.xml": SLIDES_TYPE.format(p[0]) for n, p in parts.items()}),
        "_rels/.rels": rels(("officeDocument", PRESENTATION)),
    }
    for name, (_, tag, content, targets) in parts.items():
        members[f"ppt/{name}.xml"] = root(tag, content)
        members[f"ppt/_rels/{name}.xml.rels"] = rels(*((parts[t][0], f"{t}.xml") for t in targets.split()))
    return members
