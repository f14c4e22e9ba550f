"""Compares the definitions of Word styles, one style at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from docpatch.compare import matching
from docpatch.compare.change import Change
from docpatch.compare.facts import Facts, Side, contrast
from docpatch.package import xml
from docpatch.package.namespaces import W

_LISTED_WITH_THEIR_LOOK = 5
_OF_THE_GALLERY = ("name", "type", "uiPriority", "qFormat", "semiHidden", "unhideWhenUsed", "customStyle")


class _Style(NamedTuple):
    name: str
    id: str
    facts: Facts


def compare(old: Side, new: Side, old_part: str, new_part: str) -> Iterator[Change]:
    """Styles are paired by name, since ids differ with the language of Word."""
    olds, news = _styles(old, old_part), _styles(new, new_part)
    counterparts = matching.by_keys(olds, news, lambda style: style.name, lambda style: style.id)
    for j, i in sorted(counterparts.items()):
        if olds[i].facts != news[j].facts:
            before, after = contrast(olds[i].facts, news[j].facts)
            yield Change("styles", None, None, _said(olds[i], before), _said(news[j], after), part=new_part)
    kept = set(counterparts.values())
    for said in _alone([style for i, style in enumerate(olds) if i not in kept], "deleted"):
        yield Change("styles", None, None, said, "", part=new_part)
    for said in _alone([style for j, style in enumerate(news) if j not in counterparts], "new"):
        yield Change("styles", None, None, "", said, part=new_part)


def _styles(side: Side, part: str) -> list[_Style]:
    found = []
    for element in xml.children(side.package.xml(part)):
        own, *inner = side.facts(element, part) or ("",)
        facts = (*own.split()[1:], *(line.partition("/")[2] for line in inner))
        id_ = element.get(W.styleId, "")
        if element.tag == W.style or facts:
            found.append(_Style(side.style_name(id_) if element.tag == W.style else "Defaults", id_, facts))
    return found


def _alone(styles: list[_Style], what: str) -> list[str]:
    """Another program may bring or drop styles by the dozen, which one row names."""
    if len(styles) > _LISTED_WITH_THEIR_LOOK:
        return [f"{len(styles)} {what} styles: {', '.join(style.name for style in styles)}"]
    looks = (tuple(line for line in style.facts if not line.startswith(_OF_THE_GALLERY)) for style in styles)
    return [
        f"{what} style {_said(style, contrast((), look)[1] if look else '')}"
        for style, look in zip(styles, looks, strict=True)
    ]


def _said(style: _Style, properties: str) -> str:
    return f"{style.name}: {properties}" if properties else style.name
