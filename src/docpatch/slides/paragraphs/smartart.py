"""SmartArt keeps its text twice: in its data, and in the drawing that programs show."""

from docpatch.drawing import values
from docpatch.drawing.reader import text_of
from docpatch.package import xml
from docpatch.package.namespaces import DGM, DSP, A, R
from docpatch.package.package import Package
from docpatch.package.xml import Element


def data_part(package: Package, part: str, shape: Element) -> str | None:
    return package.target(part, xml.attribute(shape, f"{A.graphic}/{A.graphicData}/{DGM.relIds}", R.dm))


def paragraphs(package: Package, data: str) -> list[Element]:
    """The text of the points that a person typed into."""
    points = package.xml(data).iterfind(f"{DGM.ptLst}/{DGM.pt}")
    return [
        paragraph
        for point in points
        if point.get("type", "node") != "pres"
        for paragraph in point.iterfind(f"{DGM.t}/{A.p}")
        if point.get("type", "node") in ("node", "asst") or text_of(paragraph)
    ]


def drawn(drawing: Element, paragraph: Element) -> list[Element]:
    """The paragraphs of the drawing that show a paragraph of the data."""
    data, text = paragraph.getroottree().getroot(), text_of(paragraph)
    points = {point.get("modelId"): point for point in data.iter(DGM.pt)}
    links = [link for link in data.iter(DGM.cxn) if link.get("type") == "presOf"]
    own = next(paragraph.iterancestors(DGM.pt)).get("modelId")
    shapes = {link.get("destId") for link in links if link.get("srcId") == own}
    found = []
    for shape in drawing.iter(DSP.sp):
        if (id_ := shape.get("modelId")) in shapes:
            # One shape may show several points, in the order of their links.
            sources = sorted(
                (k for k in links if k.get("destId") == id_), key=lambda k: values.number(k.get("destOrd"))
            )
            same = [
                p
                for k in sources
                if k.get("srcId") in points
                for p in points[k.get("srcId")].iter(A.p)
                if text_of(p) == text
            ]
            found += [p for p in shape.iter(A.p) if text_of(p) == text][same.index(paragraph) :][:1]
    if not found and text and sum(text_of(other) == text for other in data.iter(A.p)) == 1:
        return [other for other in drawing.iter(A.p) if text_of(other) == text]
    return found
