"""Makes a slide's notes page, and the notes master that the first one needs."""

from docpatch.drawing import presets
from docpatch.drawing.theme import SLOTS, USUAL_MAP, theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import P, R
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import slides_model
from docpatch.slides.objects import geometry, transforms
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.deck_parts import CONTENT_TYPE
from docpatch.slides.pages.related_parts import Copier

_LEVEL = """
<a:lvl{level}pPr marL="{margin}" algn="l"><a:defRPr sz="1200"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill>
<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/><a:cs typeface="+mn-cs"/></a:defRPr></a:lvl{level}pPr>"""


def writable(edit: Edit, slide: Node) -> Node:
    """The slide's notes, with a page and a text placeholder made where they are missing."""
    package, model = edit.package, slides_model(edit)
    part = package.first_related(slide.part, "notesSlide")
    if part is None:
        root = placeholders.new_page("notes")
        _add_slide_image(edit, root, {})
        part = edit.steps.add_part(
            "ppt/notesSlides/notesSlide{}.xml", root, CONTENT_TYPE.format("notesSlide")
        )
        edit.steps.relate(slide.part, "notesSlide", part)
        link(edit, part, slide.part)
    if not placeholders.with_role(package.xml(part), "body"):
        placeholders.add(edit, package.xml(part), xml.make(P.ph, {"type": "body", "idx": "1"}))
    return model.notes(slide)


def link(edit: Edit, part: str, slide: str) -> None:
    """Relate a new notes page to its master and its slide. Keynote rejects a deck without either."""
    edit.steps.relate(part, "notesMaster", master(edit))
    edit.steps.relate(part, "slide", slide)


def master(edit: Edit, kind: str = "notes") -> str:
    """The master of the "notes" or of the "handout", made and listed where it is not."""
    package, presentation, name = edit.package, slides_model(edit).presentation, f"{kind}Master"
    part, content_type = package.first_related(package.main, name), CONTENT_TYPE.format(name)
    part = part or next((p for p in package.reachable() if package.types.of(p) == content_type), None)
    if part is None:
        root = _new_master(edit) if kind == "notes" else _blank_master(name)
        part = edit.steps.add_part(f"ppt/{name}s/{name}{{}}.xml", root, content_type)
        if theme := theme_of(package, package.main).part:
            edit.steps.relate(part, "theme", Copier(edit, package).copy(theme))
    if presentation.find(f"{P(f'{name}IdLst')}/{P(f'{name}Id')}") is None:
        entry = xml.make(P(f"{name}Id"), {R.id: edit.steps.relate(package.main, name, part)})
        with edit.steps.supporting():
            edit.steps.add(edit.steps.ensure(presentation, P(f"{name}IdLst")), entry)
    return part


def _blank_master(name: str) -> Element:
    root = placeholders.new_page(name)
    root[0].insert(0, xml.fragment('<p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>'))
    root.append(xml.make(P.clrMap, USUAL_MAP | {slot: slot for slot in SLOTS[4:]}))
    return root


def _new_master(edit: Edit) -> Element:
    """The slide's picture in the upper half of the page, and the text in the lower."""
    width, height = geometry.paper_size(edit.package)
    slide_width, slide_height = geometry.slide_size(edit.package)
    scale = min(0.8 * width / slide_width, 0.36 * height / slide_height)
    root = _blank_master("notesMaster")
    image = _add_slide_image(edit, root, {"idx": "2"})
    body = placeholders.add(edit, root, xml.make(P.ph, {"type": "body", "sz": "quarter", "idx": "3"}))
    boxes = [(0.09, slide_width * scale, slide_height * scale), (0.48, 0.8 * width, 0.42 * height)]
    for shape, (top, across, down) in zip((image, body), boxes, strict=True):
        left, y, cx, cy = map(round, ((width - across) / 2, top * height, across, down))
        transforms.state(shape, geometry.Box(left, y, cx, cy))
        shape[1].append(presets.geometry("rect"))
    levels = (xml.fragment(_LEVEL.format(level=n + 1, margin=n * 457200)) for n in range(9))
    root.append(xml.make(P.notesStyle, None, *levels))
    return root


def _add_slide_image(edit: Edit, root: Element, attributes: dict[str, str]) -> Element:
    shape = placeholders.add(edit, root, xml.make(P.ph, {"type": "sldImg", **attributes}))
    order.drop(shape, P.txBody)
    return shape
