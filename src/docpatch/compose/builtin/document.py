"""The built-in Word document. Styles that it lacks are added when a paragraph first asks for them."""

from docpatch.compose.builtin import theme
from docpatch.compose.builtin.container import OFFICE_TYPE, Part, pack
from docpatch.package.kinds import MAIN_TYPES

_BODY = """
<w:document><w:body><w:p/><w:sectPr><w:pgSz w:w="11906" w:h="16838"/>
  <w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>
</w:sectPr></w:body></w:document>"""
# Without the compatibility mode, Word opens a file as if Word 2007 had made it.
_SETTINGS = """
<w:settings><w:defaultTabStop w:val="720"/><w:characterSpacingControl w:val="doNotCompress"/><w:compat>
  <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>
</w:compat><w:themeFontLang w:val="en-US" w:eastAsia="zh-CN"/></w:settings>"""
_THEME_COLORS = {"dk2": "text2", "accent1": "accent1"}


def build() -> bytes:
    parts = {
        kind: Part(f"word/{kind}.xml", OFFICE_TYPE.format(f"wordprocessingml.{kind}"), markup)
        for kind, markup in (("styles", _styles()), ("settings", _SETTINGS))
    } | {"theme": theme.part("word/theme/theme1.xml", "light")}
    links = [(kind, part.name) for kind, part in parts.items()]
    return pack(Part("word/document.xml", MAIN_TYPES[".docx"], _BODY, links), *parts.values())


def _styles() -> str:
    rule = f'<w:pBdr><w:bottom w:val="single" w:sz="8" w:space="8" {_ink("accent1", "color")}/></w:pBdr>'
    headings = "".join(
        _style(
            f"heading {depth + 1}",
            f'<w:keepNext/><w:keepLines/>{_spacing(before, 6)}<w:outlineLvl w:val="{depth}"/>',
            _look(points, slot, is_heading=True),
        )
        for depth, (points, slot, before) in enumerate(
            ((15, "dk2", 18), (12, "accent1", 14), (11, "dk2", 12))
        )
    )
    margins = "".join(f'<w:{side} w:w="108" w:type="dxa"/>' for side in ("left", "right"))
    return f"""
    <w:styles><w:docDefaults>
      <w:rPrDefault><w:rPr>{_fonts("minor")}{_size(10.5)}
        <w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>
      <w:pPrDefault><w:pPr><w:spacing w:after="140" w:line="276" w:lineRule="auto"/></w:pPr></w:pPrDefault>
      </w:docDefaults>
      <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
      <w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont">
        <w:name w:val="Default Paragraph Font"/><w:semiHidden/></w:style>
      <w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:semiHidden/>
        <w:tblPr><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr></w:style>
      {_style("Title", f"<w:keepNext/>{rule}{_spacing(0, 14)}", _look(24, "dk2", is_heading=True))}
      {_style("Subtitle", _spacing(0, 14), _look(13, "dk2"))}
      {headings}
      {_style("List Paragraph", '<w:spacing w:after="100"/><w:ind w:left="720"/>', "", following="ListParagraph")}
      {_style("caption", _spacing(0, 12), _look(9, "dk2"))}
      {"".join(_style(name, _spacing(0, 0), _look(9, "dk2")) for name in ("header", "footer"))}
    </w:styles>"""


def _style(name: str, paragraph: str, run: str, following: str = "Normal") -> str:
    return f"""
    <w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}"><w:name w:val="{name}"/>
      <w:basedOn w:val="Normal"/><w:next w:val="{following}"/><w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr>
    </w:style>"""


def _spacing(before_points: int, after_points: int) -> str:
    return f'<w:spacing w:before="{before_points * 20}" w:after="{after_points * 20}" w:line="240" w:lineRule="auto"/>'


def _look(points: float, slot: str, *, is_heading: bool = False) -> str:
    weight = f"{_fonts('major')}<w:b/><w:bCs/>" if is_heading else ""
    return f"{weight}<w:color {_ink(slot, 'val')}/>{_size(points)}"


def _ink(slot: str, attribute: str) -> str:
    return f'w:{attribute}="{theme.color("light", slot)}" w:themeColor="{_THEME_COLORS[slot]}"'


def _size(points: float) -> str:
    return f'<w:sz w:val="{points * 2:.0f}"/><w:szCs w:val="{points * 2:.0f}"/>'


def _fonts(kind: str) -> str:
    return (
        f'<w:rFonts w:asciiTheme="{kind}HAnsi" w:eastAsiaTheme="{kind}EastAsia" w:hAnsiTheme="{kind}HAnsi" '
        f'w:cstheme="{kind}Bidi"/>'
    )
