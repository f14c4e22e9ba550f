"""The master and layouts of the built-in decks, on a slide of 1280 by 720 pixels."""

from typing import NamedTuple

from docpatch.compose.builtin.shapes import Pixels, level, ornament, page, placeholder

_LEFT, _WIDTH, _TOP, _HEIGHT = 80, 1120, 172, 464
_CONTENT = (_LEFT, _TOP, _WIDTH, _HEIGHT)
_TILE = 180


class Palette(NamedTuple):
    """The theme slots that differ in use between a light and a dark design."""

    heading: str
    panel: str
    on_panel: str


class Layout(NamedTuple):
    name: str
    type: str
    shapes: list[str]
    background: str = ""
    shows_master: bool = True


def master(inks: Palette) -> tuple[str, str]:
    """Its `p:cSld` and its `p:txStyles`."""
    small, right = level(1, 12, "tx2"), level(1, 12, "tx2", alignment="r")
    shapes = [
        ornament((0, 72, 14, 52), "accent1"),
        placeholder("Title", 'type="title"', (_LEFT, 48, _WIDTH, 100), anchor="ctr"),
        placeholder("Text", 'type="body" idx="1"', _CONTENT),
        placeholder("Date", 'type="dt" sz="half" idx="2"', (900, 660, 200, 28), right, anchor="ctr"),
        placeholder("Footer", 'type="ftr" sz="quarter" idx="3"', (_LEFT, 660, 800, 28), small, anchor="ctr"),
        placeholder("Number", 'type="sldNum" sz="quarter" idx="4"', (1120, 660, 80, 28), right, anchor="ctr"),
    ]
    styles = f"""
    <p:txStyles><p:titleStyle>{_heading(30, inks.heading)}</p:titleStyle><p:bodyStyle>{_bullets(24)}</p:bodyStyle>
      <p:otherStyle>{level(1, 18, "tx1")}</p:otherStyle></p:txStyles>"""
    return page("", shapes, "bg1"), styles


def layouts(inks: Palette) -> list[Layout]:
    def usual(name: str, type_: str, *shapes: str) -> Layout:
        return Layout(name, type_, [placeholder("Title", 'type="title"'), *shapes, *_footers()])

    return [
        _cover(inks),
        _section(inks),
        usual("Bullets", "obj", placeholder("Content", 'idx="1"')),
        usual(
            "Two Columns",
            "twoObj",
            placeholder("Left", 'sz="half" idx="1"', (_LEFT, _TOP, 528, _HEIGHT), _bullets(22)),
            placeholder("Right", 'sz="half" idx="2"', (672, _TOP, 528, _HEIGHT), _bullets(22)),
        ),
        usual(
            "Picture with Text",
            "picTx",
            placeholder("Text", 'type="body" sz="half" idx="2"', (_LEFT, _TOP, 440, _HEIGHT), _bullets(22)),
            placeholder("Picture", 'type="pic" idx="1"', (568, _TOP, 632, _HEIGHT), level(1, 18, "tx2")),
        ),
        usual("Chart", "chart", placeholder("Chart", 'type="chart" idx="1"', _CONTENT, level(1, 18, "tx2"))),
        usual("Table", "tbl", placeholder("Table", 'type="tbl" idx="1"', _CONTENT, level(1, 18, "tx2"))),
        usual("Key Figures", "", *map(_figure, range(4))),
        _quote(inks),
        usual("Title Only", "titleOnly"),
        Layout("Blank", "blank", _footers(), shows_master=False),
    ]


def _heading(points: int, color: str) -> str:
    return level(1, points, color, bold=True, line_percent=95, font="mj")


def _bullets(points: int) -> str:
    first = level(1, points, "tx1", bullet="\u2022", indent_px=28, before_points=points - 4)
    return first + "".join(
        level(n, max(points - 2 * n, 14), "tx2", bullet="\u2013", indent_px=28 * n, before_points=6)
        for n in range(2, 10)
    )


def _footers(color: str = "") -> list[str]:
    left, right = (level(1, 12, color, alignment=side) if color else "" for side in "lr")
    return [
        placeholder("Date", 'type="dt" sz="half" idx="10"', levels=right),
        placeholder("Footer", 'type="ftr" sz="quarter" idx="11"', levels=left),
        placeholder("Number", 'type="sldNum" sz="quarter" idx="12"', levels=right),
    ]


def _tile(column: int, row: int) -> Pixels:
    return 920 + column * _TILE, row * _TILE, _TILE, _TILE


def _cover(inks: Palette) -> Layout:
    shapes = [
        ornament((920, 0, 360, 720), inks.panel),
        ornament(_tile(1, 0), f"{inks.on_panel} 10", "pieWedge", "V"),
        ornament(_tile(0, 1), f"{inks.on_panel} 10", "pieWedge"),
        ornament(_tile(1, 1), "accent2", "pieWedge", "HV"),
        ornament((920, 360, 360, 360), "accent1", "pieWedge"),
        ornament((1144, 584, 92, 92), "accent3", "ellipse"),
        placeholder(
            "Title", 'type="ctrTitle"', (_LEFT, 140, 780, 260), _heading(44, inks.heading), anchor="b"
        ),
        placeholder("Subtitle", 'type="subTitle" idx="1"', (_LEFT, 428, 780, 150), level(1, 22, "tx2")),
    ]
    return Layout("Title", "title", shapes, shows_master=False)


def _section(inks: Palette) -> Layout:
    text = inks.on_panel
    shapes = [
        ornament(_tile(1, 0), "accent1", "pieWedge", "V"),
        ornament(_tile(1, 1), f"{text} 10", "pieWedge"),
        placeholder("Title", 'type="title"', (_LEFT, 190, 940, 190), _heading(42, text), anchor="b"),
        placeholder("Subtitle", 'type="body" idx="1"', (_LEFT, 404, 940, 130), level(1, 22, text)),
        *_footers(text),
    ]
    return Layout("Section", "secHead", shapes, inks.panel, shows_master=False)


def _figure(index: int) -> str:
    """A card whose first level is the figure and whose second is its label."""
    levels = level(1, 54, "accent1", bold=True, font="mj") + level(2, 22, "tx1", before_points=8)
    box = (_LEFT + 286 * index, _TOP + 40, 262, 344)
    ph_attributes = f'type="body" sz="quarter" idx="{13 + index}"'
    return placeholder(
        f"Figure {index + 1}",
        ph_attributes,
        box,
        levels,
        fill="bg2",
        anchor="ctr",
        inset_px=26,
        prompt="00%\nLabel",
    )


def _quote(inks: Palette) -> Layout:
    """The quotation is the slide's title, so that outlines and screen readers have it."""
    words = level(1, 34, inks.heading, line_percent=110, font="mj")
    marks = [
        ornament((x, y, 36, 36), "accent1", preset)
        for x in (_LEFT, _LEFT + 46)
        for y, preset in ((216, "pieWedge"), (252, "rect"))
    ]
    shapes = [
        *marks,
        placeholder("Quotation", 'type="title"', (216, 208, 920, 248), words, prompt="Quotation"),
        placeholder(
            "Attribution", 'type="body" idx="1"', (216, 472, 920, 80), level(1, 20, "accent1", bold=True)
        ),
        *_footers(),
    ]
    return Layout("Quote", "", shapes, "bg2", shows_master=False)
