"""Says when a style will not show because text states its own font, size or colour."""

from collections.abc import Iterable

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_STATED = {
    "font": (W.rFonts, W.ascii),
    "east_asian_font": (W.rFonts, W.eastAsia),
    "size": (W.sz, W.val),
    "color": (W.color, W.val),
}


def warn_of_paragraph(edit: Edit, model: WordModel, paragraph: Element) -> None:
    """For one that has been given a style."""
    styles = [own for own in model.styles.chain(model.styles.of(paragraph)) if own.get(W.default) is None]
    names = [
        name
        for name, (tag, _) in _STATED.items()
        if any(s.find(f"{W.rPr}/{tag}") is not None for s in styles)
    ]
    _warn(edit, names, [paragraph])


def warn_of_style(edit: Edit, model: WordModel, style: Element, changed: Iterable[str]) -> None:
    if names := [name for name in changed if name in _STATED]:
        stating = (xml.ancestor(own, W.p) for own in model.body.find(*{_STATED[name][0] for name in names}))
        id_ = style.get(W.styleId)
        _warn(
            edit,
            names,
            [own for own in dict.fromkeys(stating) if own is not None and model.styles.of(own) == id_],
        )


def _warn(edit: Edit, names: list[str], paragraphs: list[Element]) -> None:
    if hidden := [name for name in names if any(_states(own, *_STATED[name]) for own in paragraphs)]:
        listed = ",".join(f'"{name}"' for name in hidden)
        edit.warn(f'Direct formatting hides the style. format_text with "clear":[{listed}] lets it show.')


def _states(paragraph: Element, tag: str, attribute: str) -> bool:
    """Whether all of its text does."""
    runs = [run for run in reader.own(paragraph, W.r) if "".join(run.itertext(W.t)).strip()]
    return bool(runs) and all(xml.attribute(run, f"{W.rPr}/{tag}", attribute) for run in runs)
