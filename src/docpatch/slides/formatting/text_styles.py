"""Formatting a placeholder of a master or layout sets the style that slides inherit, level by level.

PowerPoint shows that style through the placeholder's prompt, whose own formatting reaches no slide.
"""

from collections.abc import Iterator

from docpatch.drawing import text_format
from docpatch.drawing.paragraph import level_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.model import slides_model
from docpatch.slides.objects import shapes
from docpatch.text.format_settings import Settings

_BY_LEVEL = ("size", *text_format.INDENTS, *text_format.SPACINGS)
_BULLET = ("buClrTx", "buClr", "buFontTx", "buFont", "buNone", "buAutoNum", "buChar", "buBlip")


def placeholder_of(paragraph: Element) -> Element | None:
    """The placeholder of a master or layout whose prompt a paragraph is."""
    if (
        paragraph.getroottree().getroot().tag not in shapes.DESIGNS
        or (shape := shapes.holder(paragraph)) is None
    ):
        return None
    return shape if shape.tag == P.sp and shapes.placeholder(shape) is not None else None


def format_runs(edit: Edit, paragraph: Element, settings: Settings) -> None:
    settings = text_format.resolved(settings)
    for level, own in _levels(edit, paragraph, settings):
        with edit.steps.properties(level, *(f"a:defRPr/{path}" for path in text_format.claimed(own))):
            text_format.write_run(edit, order.ensure(level, A.defRPr), own)
    _warn_of_overrides(edit, paragraph, settings)


def format_paragraph(edit: Edit, paragraph: Element, settings: Settings) -> None:
    settings = text_format.resolved(settings)
    for level, own in _levels(
        edit, paragraph, {name: value for name, value in settings.items() if name != "level"}
    ):
        with edit.steps.properties(level, *text_format.claimed(own)):
            text_format.write_paragraph(edit, level, own)
    _warn_of_overrides(edit, paragraph, settings)


def take_bullet(edit: Edit, paragraph: Element) -> None:
    """Make the bullet and the indents that a prompt was given those of its level."""
    stated = paragraph.find(A.pPr)
    for level, _ in _levels(edit, paragraph, {"left_indent": 0}) if stated is not None else ():
        assert stated is not None
        edit.steps.set(
            level, {name: stated.get(name) for name in ("marL", "indent") if name in stated.attrib}
        )
        for child in stated.iterchildren(*map(A, _BULLET)):
            edit.steps.put(level, xml.clone(child))


def _levels(edit: Edit, paragraph: Element, settings: Settings) -> Iterator[tuple[Element, Settings]]:
    """The `a:lvlNpPr` that a prompt stands for. A whole placeholder also stands for its unseen levels."""
    shape, root = placeholder_of(paragraph), paragraph.getroottree().getroot()
    if shape is None or not settings:
        return
    body, role = order.ensure(shape, P.txBody), shapes.role(shape)
    prompts, wanted = body.findall(A.p), {level_of(paragraph): settings}
    shared = {name: value for name, value in settings.items() if name not in _BY_LEVEL}
    is_whole = edit.optional_target is not None and edit.optional_target.element in (shape, root)
    if shared and is_whole and role == "body" and paragraph is prompts[-1] and edit.package.part_of(root):
        wanted |= {level: shared for level in range(9) if level not in map(level_of, prompts)}
    styles = {
        (P.sldMaster, "title"): (P.txStyles, P.titleStyle),
        (P.sldMaster, "body"): (P.txStyles, P.bodyStyle),
        (P.notesMaster, "body"): (P.notesStyle,),
    }
    for number, own in wanted.items():
        tag, path = A(f"lvl{number + 1}pPr"), styles.get((xml.tag_of(root), role or ""))
        if path:
            yield edit.steps.ensure(root, *path, tag), own
        if not path or body.find(f"{A.lstStyle}/{tag}") is not None:
            yield edit.steps.ensure(body, A.lstStyle, tag), own


def _warn_of_overrides(edit: Edit, paragraph: Element, settings: Settings) -> None:
    """Name the layouts in use that state the same thing for themselves."""
    shape, root = placeholder_of(paragraph), paragraph.getroottree().getroot()
    if shape is None or root.tag != P.sldMaster or not (claimed := text_format.claimed(settings)):
        return
    model, package = slides_model(edit), edit.package
    used = {package.first_related(slide, "slideLayout") for slide in model.parts("slide")}
    names = []
    for part in (
        part for part in package.related(package.part_of(root) or "", "slideLayout") if part in used
    ):
        levels = [
            level
            for heir in shapes.walk(package.xml(part))
            if shapes.role(heir) == shapes.role(shape)
            for level in heir.iterfind(f"{P.txBody}/{A.lstStyle}/{A(f'lvl{level_of(paragraph) + 1}pPr')}")
        ]
        holders = [holder for level in levels for holder in (level, *level.iterchildren(A.defRPr))]
        if any(
            name[1:] in h.attrib if name[0] == "@" else h.find(qualified(name)) is not None
            for h in holders
            for name in claimed
        ):
            names.append(model.path(model.page(part)))
    if names:
        edit.warn(
            f'That is overridden on {", ".join(names[:12])}. Format the placeholder there too, or "clear" that field.'
        )
