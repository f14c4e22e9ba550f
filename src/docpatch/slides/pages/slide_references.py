"""Removes what the rest of a deck says about slides that are deleted."""

from docpatch.drawing import picture_files
from docpatch.drawing.part_copies import LINKS
from docpatch.package import relationships, xml
from docpatch.package.namespaces import A, P, R, qualified
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import slides_model
from docpatch.slides.objects import removal, shapes
from docpatch.slides.pages import placeholders

# Office lists every slide's title and links here, and writes the lists anew when it saves.
_SUMMARIES = ("ep:HeadingPairs", "ep:TitlesOfParts", "ep:HLinks")


def remove(edit: Edit, slides: list[Node], ids: set[str]) -> None:
    """Call it once the slides, which had these ids, are out of the slide list."""
    package, going = edit.package, {slide.part for slide in slides}
    own = going | {notes for part in going for notes in package.related(part, "notesSlide")}
    by_source: dict[str, set[str]] = {}
    for slide in slides:
        for source, link in package.incoming.links_to(slide.part):
            if source not in own and source != ROOT and package.incoming.is_reachable(source):
                by_source.setdefault(source, set()).add(link.id)
    with edit.steps.supporting():
        for source, links in by_source.items():
            _remove_zooms(edit, source, ids)
            _blank_section_zooms(edit, source, links)
            _remove_links(edit, source, links)
        for part in package.related(ROOT, "extended-properties"):
            edit.steps.drop(package.xml(part), *map(qualified, _SUMMARIES))
    _forget_title(edit, slides)


def _remove_links(edit: Edit, source: str, ids: set[str]) -> None:
    """Hyperlinks, and entries of custom shows and of the outline view."""
    root, model = edit.package.xml(source), slides_model(edit)
    for node, name in relationships.ids_in(root, min(ids) if len(ids) == 1 else None):
        if node.get(name) in ids:
            if node.tag in LINKS:
                where = model.path(model.page(source)) if root.tag == P.sld else source
                edit.warn(f"A link to a deleted slide was removed from {where} as it then stood.")
            edit.steps.remove(node)
    for id_ in sorted(ids):
        edit.steps.unrelate(source, id_)


def _remove_zooms(edit: Edit, source: str, ids: set[str]) -> None:
    """A slide zoom is a picture of the slide that it leads to."""
    zooms = [zoom for zoom in edit.package.xml(source).iter("{*}sldZmObj") if zoom.get("sldId") in ids]
    frames: list[Element] = [frame for frame in map(shapes.holder, zooms) if frame is not None]
    for frame in frames:
        removal.delete(edit, Node("shape", source, frame))
        edit.warn("A zoom that showed a deleted slide was removed.")


def _blank_section_zooms(edit: Edit, source: str, links: set[str]) -> None:
    """Each tile stores a picture of its section's first slide, which only its second form links to.

    The section may live on, so the tile stays. A cover that someone chose shows no slide.
    """
    for frame in shapes.walk(edit.package.xml(source)):
        tiles = frame.findall(f"{A.graphic}/*/*/*/{{*}}zmPr")
        second = shapes.second_form(frame) if tiles else None
        for tile, picture in zip(tiles, () if second is None else second.iter(P.pic), strict=False):
            link = xml.attribute(picture, f".//{A.hlinkClick}", R.id)
            if link in links and tile.get("imageType") != "cover":
                for blip in (*tile.iter(A.blip), *picture.iter(A.blip)):
                    blank = picture_files.embed(edit, source, picture_files.blank())
                    edit.steps.remove(*xml.children(blip))
                    edit.steps.set(blip, {**dict.fromkeys(blip.keys()), R.embed: blank})
                edit.warn("A section zoom showed a deleted slide; it is blank until PowerPoint redraws it.")


def _forget_title(edit: Edit, slides: list[Node]) -> None:
    """PowerPoint copies the first slide's title into the file's properties, where it would outlive the slide."""
    package, model = edit.package, slides_model(edit)

    def has_title(slide: Node, words: list[str]) -> bool:
        titles = placeholders.with_role(slide.element, "title")
        return any(model.text(Node("shape", slide.part, shape)).split() == words for shape in titles)

    going = {slide.part for slide in slides}
    for part in package.related(ROOT, "core-properties"):
        for title in package.xml(part).findall(qualified("dc:title")):
            words = (title.text or "").split()
            if not words or not any(has_title(slide, words) for slide in slides):
                continue
            if not any(has_title(slide, words) for slide in model.slides() if slide.part not in going):
                with edit.steps.supporting():
                    edit.steps.remove(title)
                edit.warn(
                    "The file's title was that of a deleted slide, and went too. set_properties gives a new one."
                )
