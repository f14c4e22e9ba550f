"""Watermarks as Word makes them: VML shapes in the headers, which it knows by their ids."""

from collections.abc import Callable
from unicodedata import east_asian_width

from docpatch.package import xml
from docpatch.package.namespaces import R, V, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.drawings import images, picture_runs, vml
from docpatch.word.paragraphs import reader

_TEXT, _PICTURE = "PowerPlusWaterMarkObject", "WordPictureWatermark"
_CENTRED = (
    "position:absolute;margin-left:0;margin-top:0;z-index:-251657216;mso-position-horizontal:center;"
    "mso-position-horizontal-relative:margin;mso-position-vertical:center;mso-position-vertical-relative:margin"
)
_TEXT_TYPE = """<v:shapetype id="_x0000_t136" coordsize="21600,21600" o:spt="136" adj="10800"
path="m@7,l@8,m@5,21600l@6,21600e"><v:formulas><v:f eqn="sum #0 0 10800"/><v:f eqn="prod #0 2 1"/>
<v:f eqn="sum 21600 0 @1"/><v:f eqn="sum 0 0 @2"/><v:f eqn="sum 21600 0 @3"/><v:f eqn="if @0 @3 0"/>
<v:f eqn="if @0 21600 @1"/><v:f eqn="if @0 0 @2"/><v:f eqn="if @0 @4 21600"/></v:formulas>
<v:path textpathok="t"/><v:textpath on="t" fitshape="t"/></v:shapetype>"""
_PICTURE_TYPE = """<v:shapetype id="_x0000_t75" coordsize="21600,21600" o:spt="75" o:preferrelative="t"
path="m,l,21600r21600,l21600,xe" filled="f" stroked="f"/>"""


def in_header(root: Element) -> list[Element]:
    """Its watermarks, each as the child of a run. Those whose deletion is tracked are left out."""
    shapes = (shape for shape in root.iter(V.shape) if shape.get("id", "").startswith((_TEXT, _PICTURE)))
    leaves = (next(e for e in shape.iterancestors() if xml.parent_of(e).tag == W.r) for shape in shapes)
    return [leaf for leaf in dict.fromkeys(leaves) if xml.ancestor(leaf, W.del_) is None]


def text_of(leaf: Element) -> str:
    return xml.attribute(leaf, f".//{V.shape}/{V.textpath}", "string") or "(picture)"


def word_art(node: Node) -> list[Element]:
    """What holds the words of each watermark or WordArt in a node."""
    found = (own for member in node.each for own in reader.own(member.element, V.textpath))
    return [own for own in found if own.get("string") and not reader.is_removed(own)]


def reword(edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
    """A watermark's letters are stretched to fill it, so it is widened or narrowed with its words."""
    edit.changing(node)
    for path in word_art(node):
        old, shape = path.get("string", ""), xml.parent_of(path)
        if (new := reworded(old)) != old:
            picture_runs.revise(edit, images.leaf_of(path))
            edit.steps.set(path, {"string": new})
            vml.forget_newer_form(edit, path)
            width, height = vml.size_emu(path)
            if shape.get("id", "").startswith(_TEXT) and new and width and height:
                share = _ems(new) / _ems(old)
                vml.resize(edit, path, (round(width * min(share, 1)), round(height / max(share, 1))))


def _ems(text: str) -> float:
    return sum(1 if east_asian_width(character) in "WF" else 0.62 for character in text)


def of_text(
    number: str, text: str, font: str, color: str, room_points: float, *, is_diagonal: bool
) -> Element:
    """The letters are stretched to fill the shape, so it gets about their own proportions."""
    ems = _ems(text)
    height = min(room_points * (1.05 if is_diagonal else 0.95) / ems, room_points * 0.4)
    style = f"{_CENTRED};width:{height * ems:.1f}pt;height:{height:.1f}pt" + ";rotation:315" * is_diagonal
    family = "".join(character for character in font if character not in '";')
    path = xml.make(V.textpath, {"style": f'font-family:"{family}";font-size:1pt', "string": text})
    attributes = {
        "id": _TEXT + number,
        "type": "#_x0000_t136",
        "style": style,
        "fillcolor": f"#{color}",
        "stroked": "f",
    }
    shape = xml.make(V.shape, attributes, xml.make(V.fill, {"opacity": ".5"}), path)
    return xml.make(W.pict, None, xml.fragment(_TEXT_TYPE), shape)


def of_picture(number: str, id_: str, width_points: float, height_points: float) -> Element:
    style = f"{_CENTRED};width:{width_points:.1f}pt;height:{height_points:.1f}pt"
    washed = xml.make(V.imagedata, {R.id: id_, "gain": "19661f", "blacklevel": "22938f"})
    shape = xml.make(V.shape, {"id": _PICTURE + number, "type": "#_x0000_t75", "style": style}, washed)
    return xml.make(W.pict, None, xml.fragment(_PICTURE_TYPE), shape)
