import re

from cases.text import path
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


@case("apply_template", "docx")
def apply_template(driver):
    styles = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="26"/></w:rPr></w:rPrDefault></w:docDefaults>'
        '<w:style w:type="paragraph" w:styleId="T1"><w:name w:val="heading 1"/>'
        '<w:rPr><w:sz w:val="62"/></w:rPr></w:style>'
    )
    section = '<w:pgSz w:w="11000" w:h="15000"/>'
    (driver.folder / "brand.docx").write_bytes(build.word(build.p("Sample"), styles=styles, section=section))
    before = driver.texts()

    def check(driver):
        assert driver.xpath(
            "w:style[w:name/@w:val='heading 1' or w:name/@w:val='Heading 1']/w:rPr/w:sz/@w:val",
            styles_part(driver),
        ) == ["62"]
        assert {min(row["width"], row["height"]) for row in driver.rows("sections")} == {733.33}
        assert unnumbered(driver.texts()) == unnumbered(before)

    def unnumbered(texts):
        """The template's headings have no numbers, and the entries of a table of contents follow them."""
        return [re.sub(r"^[\d.]+\s(?=.*\t\d+$)", "", text) for text in texts]

    return Trial([{"op": "apply_template", "file": {"path": "brand.docx"}, "include": ["page_setup"]}], check)


def styles_part(driver):
    return next(name for name in driver.members if re.fullmatch(r"word/styles\d*\.xml", name))


@case("copy_format", "docx")
def copy_format(driver):
    if not (found := body_words(driver)):
        return None
    model = {"alignment": "right", "runs": [{"text": "Model", "size": 31}]}
    made = {"op": "insert_paragraph_after", "target": found[0], "text": [model], "result": "model"}

    def check(driver):
        direct = driver.rows("format", driver.results["copy"])[0]["format"]["direct"]
        assert (direct["alignment"], direct["size"]) == ("right", 31)

    copy = {"op": "copy_format", "target": found[0], "source": "$model", "result": "copy"}
    return Trial([made, copy], check, True)


@case("delete_style", "docx")
def delete_style(driver):
    if not (found := body_words(driver)):
        return None
    earlier = [
        {"op": "define_style", "name": "Doomed", "size": 31},
        {"op": "format_paragraph", "target": found[0], "style": "Doomed", "result": "styled"},
    ]

    def check(driver):
        assert b"Doomed" not in b"".join(driver.members.values())
        assert driver.rows("format", driver.results["styled"])[0]["style"] == "Quote"

    return Trial([*earlier, {"op": "delete_style", "name": "Doomed", "replace_with": "Quote"}], check)


@case(
    "delete_break",
    "docx",
    sample=lambda: build.word(build.p("One", '<w:r><w:br w:type="page"/></w:r>', " two"), build.p("Three")),
)
def delete_break(driver):
    breaks = "//*[local-name()='br'][@*='page'][not(ancestor::*[local-name()='del'])]"
    if not (count := len(driver.xpath(breaks))):
        return None

    def check(driver):
        assert len(driver.xpath(breaks)) < count

    last = sum(bool(re.fullmatch(r"p\d+", path(row["at"]))) for row in driver.rows())
    return Trial([{"op": "delete_break", "target": f"p1..p{last}", "kind": "page"}], check, True)
