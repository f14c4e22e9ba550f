"""The six jobs of the token benchmark, each done both ways and checked the same way."""

import io
import re
import zipfile

import docx
import openpyxl
import pptx

MAIN, LINKS, TYPES = "ppt/presentation.xml", "ppt/_rels/presentation.xml.rels", "[Content_Types].xml"
WORDS = r"(?<=<a:t>)[^<]+"
SLIDE_LIST = r"<p:sldIdLst.*</p:sldIdLst>"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Summarize:
    title, name, source = "Summarize a deck", "deck.pptx", "pptx/poi-bug62513.pptx"

    def with_docpatch(self, agent):
        agent.read_all("--view", "text")

    def by_hand(self, agent):
        agent.unzip()
        order, links = agent.read(MAIN, SLIDE_LIST), agent.read(LINKS, r'Id="\w+"|slides/\w+')
        for id_ in re.findall(r'<p:sldId [^>]*r:id="(\w+)"', order):
            agent.read("ppt/" + re.search(rf'Id="{id_}"[^>]*Target="([^"]+)', links)[1], WORDS)

    def check(self, path, transcript):
        assert all(words in transcript for words in ("November 24, 2011", "Jurisdictional", "New Business"))


class FixWording:
    title, name, source = "Fix wording", "deck.pptx", "pptx/poi-aascu.org_hbcu_leadershipsummit_cooper.pptx"

    def with_docpatch(self, agent):
        found = agent.run("search", "EDUCTION")
        edit = {
            "op": "replace_text",
            "target": found["rows"][0][0],
            "find": "EDUCTION",
            "replace": "EDUCATION",
        }
        agent.apply(found, edit)

    def by_hand(self, agent):
        agent.unzip()
        agent.read(slide := agent.slide_with("EDUCTION"), WORDS)
        agent.replace(slide, "EDUCTION", "EDUCATION")

    def check(self, path, transcript):
        assert "HIGHER EDUCATION" in pptx.Presentation(path).slides[2].shapes.title.text


class UpdateChart:
    title, name, source = "Update a chart", "deck.pptx", FixWording.source
    values = ((34, 24), (29, 31), (32, 38), (5, 7))

    def with_docpatch(self, agent):
        charts = agent.run("inspect", "s7", "--view", "charts")
        at, _, _, old = charts["rows"][0][:4]
        series = [
            {"name": one["name"], "values": values} for one, values in zip(old, self.values, strict=True)
        ]
        agent.apply(charts, {"op": "set_chart_data", "target": at, "series": series})

    def by_hand(self, agent):
        agent.unzip()
        chart = (
            "ppt/"
            + re.search(r"charts/[\w.]+", agent.read(links_of("ppt/slides/slide7.xml"), r"charts/[\w.]+"))[0]
        )
        book = "ppt/" + re.search(r"embeddings/[\w.]+", agent.read(links_of(chart), r"embeddings/[\w.]+"))[0]
        markup = agent.read(chart, r"<c:(?:tx|cat|val)>.*?</c:(?:tx|cat|val)>")
        agent.unzip(book)
        cells = agent.read(sheet := f"{book}/xl/worksheets/sheet1.xml", r"<sheetData>.*</sheetData>")
        for column, (first, second) in zip("BCDE", self.values, strict=True):
            point = re.search(rf'>{first}</c:v></c:pt><c:pt idx="1"><c:v>(?=\d)', markup)
            agent.replace(chart, point[0] + re.match(r"\d+", markup[point.end() :])[0], f"{point[0]}{second}")
            cell = re.search(rf'("{column}3"[^>]*><v>)\d+', cells)
            agent.replace(sheet, cell[0], f"{cell[1]}{second}")
        agent.parts[book] = agent.zip(book)

    def check(self, path, transcript):
        chart = next(shape.chart for shape in pptx.Presentation(path).slides[6].shapes if shape.has_chart)
        assert tuple(series.values for series in chart.series) == self.values
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
        assert [cell.value for cell in sheet[3][1:5]] == [second for _, second in self.values]


class Restructure:
    """Move the agenda up, delete one slide and add a last one."""

    title, name, source = "Restructure slides", "deck.pptx", Summarize.source
    last = ("Next steps", ["Approve the budget", "Elect the board"])

    def with_docpatch(self, agent):
        outline = agent.run("inspect")
        at = {row[1]: row[0] for row in outline["rows"]}
        agent.apply(
            outline,
            {"op": "move_slide", "target": at["Agenda"], "after": outline["rows"][0][0]},
            {"op": "delete_slide", "target": at["Key Projects"]},
            {"op": "add_slide", "title": self.last[0], "body": self.last[1]},
        )

    def by_hand(self, agent):
        agent.unzip()
        agenda, doomed = agent.slide_with(">Agenda<"), agent.slide_with("Key Projects")
        order, links = agent.read(MAIN, SLIDE_LIST), agent.read(LINKS, r"<[^<]*slide(?:3|10)\.xml[^>]*>")
        types = agent.read(TYPES, r"<[^<]*slide10\.xml[^>]*>")
        layout = re.search(r"slideLayout\d+", agent.read(links_of(doomed), r'Target="[^"]*'))[0]
        agent.read(f"ppt/slideLayouts/{layout}.xml", r"<p:ph[^>]*>")

        def link(part):
            return re.search(rf'<Relationship Id="(\w+)"[^>]*{part.removeprefix("ppt/")}"/>', links)

        def entry(part):
            return re.search(rf'<p:sldId [^>]*"{link(part)[1]}"/>', order)[0]

        first = re.search("<p:sldId [^>]*>", order)[0]
        agent.replace(MAIN, entry(agenda), "")
        agent.replace(MAIN, first, first + entry(agenda))
        agent.replace(MAIN, entry(doomed), "")
        agent.replace(LINKS, link(doomed)[0], "")
        agent.replace(TYPES, re.search(rf'<Override PartName="/{doomed}"[^>]*>', types)[0], "")
        agent.remove(doomed, links_of(doomed))
        add_slides(agent, [(layout, *self.last)], "</p:sldIdLst>", "{}</p:sldIdLst>")

    def check(self, path, transcript):
        titles = [slide.shapes.title.text for slide in pptx.Presentation(path).slides]
        assert (titles[1], titles[-1], len(titles)) == (
            "Agenda",
            "Next steps",
            19,
        ) and "Key Projects" not in titles


class BuildDeck:
    """The XML side starts from an empty deck with a theme and layouts, which costs it nothing."""

    title, name, source = "Build a deck", "deck.pptx", None
    slides = (
        ("Quarterly review", ["Operations, third quarter"]),
        ("Revenue grew by a tenth", ["Renewals rose to 94%", "Two large accounts signed", "Prices held"]),
        ("Costs stayed flat", ["Hosting fell after the move", "Travel rose", "Hiring is on plan"]),
        ("Support is faster", ["First reply within two hours", "The backlog has halved", "Ratings are up"]),
        ("Three risks remain", ["One supplier is late", "The audit starts in May", "Two roles are open"]),
        ("Decisions for today", ["Approve the budget", "Choose a second supplier", "Fix the launch date"]),
    )

    def with_docpatch(self, agent):
        (title, (subtitle,)), *rest = self.slides
        slides = [
            {"title": title, "subtitle": subtitle},
            *({"title": t, "bullets": body} for t, body in rest),
        ]
        agent.run("create", "--spec", "-", given={"slides": slides})

    def by_hand(self, agent):
        pptx.Presentation().save(agent.path)
        agent.unzip()
        agent.read(MAIN, "</p:sldMasterIdLst>.{20}")
        agent.read(LINKS, r'Id="\w+"')
        for number in (1, 2):
            agent.read(f"ppt/slideLayouts/slideLayout{number}.xml", r"<p:ph[^>]*>")
        slides = [(f"slideLayout{min(index, 1) + 1}", *slide) for index, slide in enumerate(self.slides)]
        add_slides(agent, slides, "<p:sldSz", "<p:sldIdLst>{}</p:sldIdLst><p:sldSz")

    def check(self, path, transcript):
        made = pptx.Presentation(path).slides
        for slide, (title, lines) in zip(made, self.slides, strict=True):
            text = "\n".join(shape.text for shape in slide.shapes if shape.has_text_frame)
            assert slide.shapes.title.text == title and all(line in text for line in lines)


class Redline:
    """Read the whole contract, and track two changes and a new clause."""

    title, name = "Redline a contract", "contract.docx"
    source = "docx/openagreements-common-paper-pilot-agreement-template.docx"
    changes = (("continue for more than ", "60", "90"), ("delete Customer Content within ", "60", "30"))
    clause = "Provider will confirm the deletion in writing."

    def with_docpatch(self, agent):
        read = agent.read_all("--view", "text")
        edits = [
            {"op": "replace_text", "target": row[0], "find": old, "replace": new}
            for words, old, new in self.changes
            for row in read["rows"]
            if len(row) > 1 and words in row[1]
        ]
        insert = {"op": "insert_paragraph_after", "target": edits[-1]["target"], "text": self.clause}
        agent.apply(read, *edits, insert, track={"author": "Legal"})

    def by_hand(self, agent):
        part, by = "word/document.xml", 'w:id="{}" w:author="Legal" w:date="2026-01-01T00:00:00Z"'
        agent.unzip()
        agent.read(part, r"<w:t[ >][^<]*")
        for number, (words, old, new) in enumerate(self.changes):
            pattern = rf"<w:p[ >](?:(?!</w:p>).)*{words}.*?</w:p>"
            paragraph = re.search(pattern, agent.read(part, pattern, again=True))[0]
            look = re.findall("<w:rPr>.*?</w:rPr>", paragraph.partition(words)[0])[-1]
            marked = (
                f"</w:t></w:r><w:del {by.format(9000 + number)}><w:r>{look}<w:delText>{old}</w:delText></w:r></w:del>"
                f"<w:ins {by.format(9100 + number)}><w:r>{look}<w:t>{new}</w:t></w:r></w:ins>"
                f'<w:r>{look}<w:t xml:space="preserve">'
            )
            end = paragraph.partition(words + old)[2] if number else ""
            properties = re.search("<w:pPr>(.*?)(<w:rPr>|</w:pPr>)", paragraph)[1]
            clause = (
                f"<w:p><w:pPr>{properties}<w:rPr><w:ins {by.format(9200)}/></w:rPr></w:pPr>"
                f"<w:ins {by.format(9201)}><w:r>{look}<w:t>{self.clause}</w:t></w:r></w:ins></w:p>"
            )
            agent.replace(part, words + old + end, words + marked + (end and end + clause))

    def check(self, path, transcript):
        with zipfile.ZipFile(path) as archive:
            assert archive.read("word/document.xml").count(b">60</w:delText>") == 2
        inserted = docx.Document(path).element.xpath("//w:ins//w:t/text()")
        assert inserted == ["90", "30", self.clause]


def links_of(part):
    folder, _, name = part.rpartition("/")
    return f"{folder}/_rels/{name}.rels"


def add_slides(agent, slides, old, new):
    """The least markup that PowerPoint's schema allows."""
    entries = links = types = ""
    for number, (layout, title, lines) in enumerate(slides, 900):
        marks = (
            ('type="ctrTitle"', 'type="subTitle" idx="1"')
            if layout == "slideLayout1"
            else ('type="title"', 'idx="1"')
        )
        shapes = "".join(
            f'<p:sp><p:nvSpPr><p:cNvPr id="{id_}" name=""/><p:cNvSpPr/><p:nvPr><p:ph {mark}/></p:nvPr></p:nvSpPr>'
            "<p:spPr/><p:txBody><a:bodyPr/>"
            + "".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in text)
            + "</p:txBody></p:sp>"
            for id_, mark, text in zip((2, 3), marks, ([title], lines), strict=True)
        )
        agent.write(
            part := f"ppt/slides/slide{number}.xml",
            '<p:sld xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
            'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"><p:cSld><p:spTree><p:nvGrpSpPr>'
            f'<p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{shapes}'
            "</p:spTree></p:cSld></p:sld>",
        )
        agent.write(
            links_of(part),
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="rId1" Type="{OFFICE}/slideLayout" Target="../slideLayouts/{layout}.xml"/>'
            "</Relationships>",
        )
        entries += f'<p:sldId id="{number}" r:id="rId{number}"/>'
        links += f'<Relationship Id="rId{number}" Type="{OFFICE}/slide" Target="slides/slide{number}.xml"/>'
        kind = "application/vnd.openxmlformats-officedocument.presentationml.slide+xml"
        types += f'<Override PartName="/{part}" ContentType="{kind}"/>'
    agent.replace(MAIN, old, new.format(entries))
    agent.replace(LINKS, "</Relationships>", links + "</Relationships>")
    agent.replace(TYPES, "</Types>", types + "</Types>")


JOBS = [Summarize(), FixWording(), UpdateChart(), Restructure(), BuildDeck(), Redline()]
