"""The colours and fonts of the built-in templates."""

from docpatch.compose.builtin.container import OFFICE_TYPE, Part

_SLOTS = "dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink"
_COLORS = {
    "light": "1C2433 FFFFFF 14284B F1F4F9 2457C5 12968A E39B1B 7C8AA5 C8503C 7A55B8 2457C5 7A55B8",
    "dark": "0E1628 F5F7FB 1B2842 B7C3D9 6EA8FF 3CCBB5 F4BC55 8796B3 F0826E B49AF0 8DBBFF B49AF0",
}
_LATIN_FONT = "Arial"  # It comes with Windows and macOS, and Linux has a twin of the same widths.
_SCRIPT_FONTS = {
    "Hans": "Microsoft YaHei",
    "Hant": "Microsoft JhengHei",
    "Jpan": "Yu Gothic",
    "Hang": "Malgun Gothic",
    "Arab": "Arial",
    "Hebr": "Arial",
    "Thai": "Tahoma",
}


def color(name: str, slot: str) -> str:
    return dict(zip(_SLOTS.split(), _COLORS[name].split(), strict=True))[slot]


def part(part_name: str, name: str) -> Part:
    colors = "".join(f'<a:{s}><a:srgbClr val="{color(name, s)}"/></a:{s}>' for s in _SLOTS.split())
    # An empty `a:ea` lets each language take its own font; one name there would set Japanese in Chinese forms.
    fonts = f'<a:latin typeface="{_LATIN_FONT}"/><a:ea typeface=""/><a:cs typeface=""/>' + "".join(
        f'<a:font script="{script}" typeface="{font}"/>' for script, font in _SCRIPT_FONTS.items()
    )
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    lines = "".join(f'<a:ln w="{width}">{fill}</a:ln>' for width in (9525, 19050, 28575))
    title = f"docpatch {name}"
    markup = f"""
    <a:theme name="{title}"><a:themeElements>
      <a:clrScheme name="{title}">{colors}</a:clrScheme>
      <a:fontScheme name="{title}"><a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>
      <a:fmtScheme name="Flat">
        <a:fillStyleLst>{fill * 3}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst>
        <a:effectStyleLst>{"<a:effectStyle><a:effectLst/></a:effectStyle>" * 3}</a:effectStyleLst>
        <a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst>
      </a:fmtScheme>
    </a:themeElements></a:theme>"""
    return Part(part_name, OFFICE_TYPE.format("theme"), markup)
