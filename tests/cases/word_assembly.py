from cases.word_structure import body_words
from support import build
from support.contract import Trial, case


@case("import_content", "docx")
def import_content(driver):
    if not (found := body_words(driver)):
        return None
    noted = build.p("Zebra & <yak>", '<w:r><w:footnoteReference w:id="1"/></w:r>', style="Aside")
    style = (
        '<w:style w:type="paragraph" w:styleId="Aside"><w:name w:val="Aside"/><w:rPr><w:i/></w:rPr></w:style>'
    )
    note = f'<w:footnote w:id="1">{build.p("Striped")}</w:footnote>'
    source = build.word(noted, build.table(["Okapi", "Gnu"]), build.p("Last"), styles=style, footnotes=note)
    (driver.folder / "source.docx").write_bytes(source)

    def check(driver):
        texts = driver.texts()
        assert texts[(start := texts.index("Zebra & <yak>")) : start + 4] == [
            "Zebra & <yak>",
            "Okapi",
            "Gnu",
            "Last",
        ]
        assert "Striped" in [row["text"] for row in driver.rows("notes")]

    request = {
        "op": "import_content",
        "file": {"path": "source.docx"},
        "source": "p1..p4",
        "target": found[0],
    }
    return Trial([request], check, True)
