"""Makes a theme, and changes its colours and fonts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from docpatch.drawing import colors, fills
from docpatch.drawing.theme import NO_THEME, SLOTS
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation

# The twelve slots in their usual order, then the heading and body fonts.
PRESETS = {
    "office": (
        "000000 FFFFFF 44546A E7E6E6 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72",
        "Calibri Light",
        "Calibri",
    ),
    "ocean": (
        "14212B FFFFFF 12395B E8F1F7 15608F 0E7C86 B8531B 5B6BB0 3C7D4F 66737F 0B5FA5 6B4E9B",
        "Arial",
        "Arial",
    ),
    "forest": (
        "1C231D FFFFFF 24452F EEF2E8 2F6B43 6F7A1F A65E22 2B7480 7B5544 667066 1D6A8A 705088",
        "Cambria",
        "Calibri",
    ),
    "ember": (
        "26201E FFFFFF 5A2318 F7EFE8 B23A1E A86400 7A2E4D 2F6672 666E2C 756A64 A3340F 6E4A7E",
        "Georgia",
        "Calibri",
    ),
    "graphite": (
        "1A1A1A FFFFFF 33383D F0F1F2 3D4650 1F64B0 6C757E 9A6A00 A33B3B 2F7563 1F64B0 63558F",
        "Arial",
        "Arial",
    ),
}

Hex = Annotated[str, Meta(pattern="^#?[0-9A-Fa-f]{6}$")]
Name = Annotated[str, Meta(min_length=1, max_length=100)]
Slot = Literal[
    "dk1", "lt1", "dk2", "lt2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink",
]  # fmt: skip


class ThemeFields(Operation, kw_only=True):
    risk = "high"
    needs_target = False

    preset: Literal["office", "ocean", "forest", "ember", "graphite"] | None = None
    colors: dict[Slot, Hex] | None = None
    heading_font: Name | None = None
    body_font: Name | None = None
    name: Name | None = None

    def write(self, edit: Edit, root: Element, overrides: Sequence[Element] = ()) -> None:
        """A chart or slide may override the theme. What an override shares with the theme changes there too."""
        if not (self.preset or self.colors or self.heading_font or self.body_font or self.name):
            raise DocpatchError("INVALID_REQUEST", 'Say what to change, such as "colors" or "preset".')
        palette, heading, body = PRESETS.get(self.preset or "", ("", "", ""))
        wanted = dict(zip(SLOTS, palette.split(), strict=False))
        wanted |= {slot: digits.lstrip("#").upper() for slot, digits in (self.colors or {}).items()}
        fonts = {A.majorFont: self.heading_font or heading, A.minorFont: self.body_font or body}
        for slot, digits in wanted.items():
            for holder in _alike(edit, root, overrides, f"{A.clrScheme}/{A(slot)}", _digits):
                with edit.steps.properties(holder, *colors.TAGS):
                    holder[:] = [fills.color(edit.package, digits)]
                edit.confirm(_digits(holder) == digits, f"{slot} is {digits}")
        for tag, family in fonts.items():
            path = f"{A.fontScheme}/{tag}/{A.latin}"
            for font in (
                _alike(edit, root, overrides, path, lambda own: own.get("typeface")) if family else ()
            ):
                # The other attributes describe the old font, for finding a substitute.
                edit.steps.set(font, dict.fromkeys(font.keys()) | {"typeface": family})
        if self.name:
            edit.steps.set(root, {"name": self.name})


def markup(
    title: str, palette: str, heading: str, body: str, scripts: Mapping[str, str] | None = None
) -> str:
    """A whole theme with flat fills. `palette` is as in `PRESETS`, and `scripts` gives fonts by script."""
    pairs = zip(SLOTS, palette.split(), strict=True)
    slots = "".join(f'<a:{slot}><a:srgbClr val="{digits}"/></a:{slot}>' for slot, digits in pairs)
    # An empty `a:ea` lets each language take its own font; one name there would set Japanese in Chinese forms.
    others = '<a:ea typeface=""/><a:cs typeface=""/>' + "".join(
        f'<a:font script="{script}" typeface="{font}"/>' for script, font in (scripts or {}).items()
    )
    major, minor = (f'<a:latin typeface="{font}"/>{others}' for font in (heading, body))
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    lines = "".join(f'<a:ln w="{width}">{fill}</a:ln>' for width in (9525, 19050, 28575))
    return f"""
    <a:theme name="{title}"><a:themeElements>
      <a:clrScheme name="{title}">{slots}</a:clrScheme>
      <a:fontScheme name="{title}"><a:majorFont>{major}</a:majorFont><a:minorFont>{minor}</a:minorFont></a:fontScheme>
      <a:fmtScheme name="Flat">
        <a:fillStyleLst>{fill * 3}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst>
        <a:effectStyleLst>{"<a:effectStyle><a:effectLst/></a:effectStyle>" * 3}</a:effectStyleLst>
        <a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst>
      </a:fmtScheme>
    </a:themeElements></a:theme>"""


def _alike(
    edit: Edit, root: Element, overrides: Sequence[Element], path: str, value: Callable[[Element], str | None]
) -> list[Element]:
    """A colour or font of the theme, and that of each override where it has the same value."""
    found = root.find(f"{A.themeElements}/{path}")
    if found is None:
        raise DocpatchError("DAMAGED_FILE", "The theme lacks a colour or a font. Save the file from Office.")
    others = [own for override in overrides for own in override.iterfind(path)]
    alike = [own for own in others if value(own) == value(found)]
    if alike != others:
        edit.warn("Some charts or slides were given colours or fonts other than the theme's, and keep those.")
    return [found, *alike]


def _digits(holder: Element) -> str | None:
    color = colors.resolve(holder, NO_THEME)
    return None if color is None else color.hex
