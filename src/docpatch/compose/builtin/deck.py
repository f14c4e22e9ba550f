"""The built-in decks: one design, light or dark."""

from docpatch.compose.builtin import layouts, theme
from docpatch.compose.builtin.container import OFFICE_TYPE, Part, pack
from docpatch.compose.builtin.layouts import Layout, Palette
from docpatch.compose.builtin.shapes import level, page, solid
from docpatch.drawing.theme import ACCENTS
from docpatch.package.kinds import MAIN_TYPES

_INKS = {"light": Palette("tx2", "tx2", "bg1"), "dark": Palette("tx1", "bg2", "tx1")}
_COLOR_MAPS = {
    "light": 'bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"',
    "dark": 'bg1="dk1" tx1="lt1" bg2="dk2" tx2="lt2"',
}
_MASTER, _THEME = "ppt/slideMasters/slideMaster1.xml", "ppt/theme/theme1.xml"
_MASTER_ID = 2**31  # Masters and layouts share the ids from here up.
_TABLE_STYLE_ID = "{8D0C5B1E-47A3-4F92-B6D8-1E3A9C7F5024}"


def build(name: str) -> bytes:
    pages = [_layout(number, layout) for number, layout in enumerate(layouts.layouts(_INKS[name]), 1)]
    settings = {
        "presProps": _part("ppt/presProps.xml", "presProps", "<p:presentationPr/>"),
        "tableStyles": _part("ppt/tableStyles.xml", "tableStyles", _table_styles()),
    }
    markup = f"""
    <p:presentation>
      <p:sldMasterIdLst><p:sldMasterId id="{_MASTER_ID}" r:id="rId1"/></p:sldMasterIdLst>
      <p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>
      <p:defaultTextStyle>{"".join(level(n + 1, 18, "tx1", indent_px=48 * n) for n in range(9))}</p:defaultTextStyle>
    </p:presentation>"""
    links = [("slideMaster", _MASTER), ("theme", _THEME), *((k, part.name) for k, part in settings.items())]
    main = Part("ppt/presentation.xml", MAIN_TYPES[".pptx"], markup, links)
    return pack(main, _master(name, pages), *pages, theme.part(_THEME, name), *settings.values())


def _part(name: str, kind: str, markup: str, *links: tuple[str, str]) -> Part:
    return Part(name, OFFICE_TYPE.format(f"presentationml.{kind}"), markup, links)


def _master(name: str, pages: list[Part]) -> Part:
    shapes, styles = layouts.master(_INKS[name])
    unchanged = " ".join(f'{s}="{s}"' for s in (*ACCENTS, "hlink", "folHlink"))
    ids = "".join(f'<p:sldLayoutId id="{_MASTER_ID + n}" r:id="rId{n}"/>' for n in range(1, len(pages) + 1))
    markup = f"""
    <p:sldMaster>{shapes}<p:clrMap {_COLOR_MAPS[name]} {unchanged}/>
      <p:sldLayoutIdLst>{ids}</p:sldLayoutIdLst><p:hf hdr="0" dt="0"/>{styles}</p:sldMaster>"""
    return _part(_MASTER, "slideMaster", markup, *(("slideLayout", p.name) for p in pages), ("theme", _THEME))


def _layout(number: int, layout: Layout) -> Part:
    kind = f'type="{layout.type}"' if layout.type else 'userDrawn="1"'
    markup = f"""
    <p:sldLayout {kind} showMasterSp="{layout.shows_master:d}" preserve="1">
      {page(layout.name, layout.shapes, layout.background)}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
    </p:sldLayout>"""
    return _part(f"ppt/slideLayouts/slideLayout{number}.xml", "slideLayout", markup, ("slideMaster", _MASTER))


def _table_styles() -> str:
    """Rules between the rows and none at the sides, with the header in the accent colour."""

    def part(tag: str, color: str, rules: dict[str, tuple[int, str]], fill: str = "") -> str:
        lines = "".join(
            f'<a:{edge}><a:ln w="{width_emu}">{solid(ink) if ink else "<a:noFill/>"}</a:ln></a:{edge}>'
            for edge, (width_emu, ink) in rules.items()
        )
        bold = "" if tag == "wholeTbl" else ' b="on"'
        return f"""
        <a:{tag}><a:tcTxStyle{bold}><a:fontRef idx="minor"/><a:schemeClr val="{color}"/></a:tcTxStyle>
          <a:tcStyle><a:tcBdr>{lines}</a:tcBdr><a:fill>{solid(fill) if fill else "<a:noFill/>"}</a:fill></a:tcStyle>
        </a:{tag}>"""

    none, thin, strong = (0, ""), (6350, "accent4"), (19050, "accent1")
    edges = {"left": none, "right": none, "top": none, "bottom": thin, "insideH": thin, "insideV": none}
    return f"""
    <a:tblStyleLst def="{_TABLE_STYLE_ID}"><a:tblStyle styleId="{_TABLE_STYLE_ID}" styleName="Ruled">
      {part("wholeTbl", "tx1", edges)}{part("lastCol", "tx1", {})}{part("firstCol", "tx1", {})}
      {part("lastRow", "tx1", {"top": strong}, "bg2")}{part("firstRow", "accent1", {"bottom": strong}, "bg2")}
    </a:tblStyle></a:tblStyleLst>"""
