"""The colours and fonts of the built-in templates."""

from docpatch.compose.builtin.container import OFFICE_TYPE, Part
from docpatch.drawing import theme_writer
from docpatch.drawing.theme import SLOTS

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
    return dict(zip(SLOTS, _COLORS[name].split(), strict=True))[slot]


def part(part_name: str, name: str) -> Part:
    markup = theme_writer.markup(f"docpatch {name}", _COLORS[name], _LATIN_FONT, _LATIN_FONT, _SCRIPT_FONTS)
    return Part(part_name, OFFICE_TYPE.format("theme"), markup)
