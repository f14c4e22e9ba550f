"""Compares the definitions of Word styles, one style at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docpatch.compare import matching
from docpatch.compare.difference import Difference
from docpatch.compare.facts import NAMING_A_STYLE, Facts, Side, apart, contrast
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element

STYLE_USE = re.compile(rb"""Style\s+\w+:val=["']([^"']*)""")
_PARTS_USING_STYLES = ("header", "footer", "footnotes", "endnotes", "comments", "numbering")
_LISTED_WITH_THEIR_LOOK = 5
_OF_THE_GALLERY = ("name", "type", "uiPriority", "qFormat", "semiHidden", "unhideWhenUsed", "customStyle")


class _Style(NamedTuple):
    name: str
    id: str
    facts: Facts
    element: Element


def compare(
    old: Side, new: Side, old_part: str | None, new_part: str | None, found: list[Difference]
) -> Iterator[Difference]:
    """Styles are paired by name, since ids differ with the language of Word. `found` may use new ones."""
    olds, news = _styles(old, old_part), _styles(new, new_part)
    counterparts = matching.by_keys(olds, news, lambda style: style.name, lambda style: style.id)
    base = Difference("styles", None, None, part=new_part or old_part or "", aspect="style")
    for j, i in sorted(counterparts.items()):
        if olds[i].facts != news[j].facts:
            before, after = contrast(olds[i].facts, news[j].facts)
            subjects = ((olds[i].element,), (news[j].element,))
            yield base._replace(
                before=_said(olds[i], before),
                after=_said(news[j], after),
                subjects=subjects,
                lines=apart(olds[i].facts, news[j].facts),
            )
    kept = set(counterparts.values())
    gone = [style for i, style in enumerate(olds) if i not in kept]
    come = [style for j, style in enumerate(news) if j not in counterparts]
    if new.purpose == "proof":
        for own in (*_showing(gone, new, news), *_showing(come, old, olds)):
            yield base._replace(after=_said(own, contrast((), own.facts)[1]))
        return
    for said, styles in _alone(gone, "deleted"):
        yield base._replace(before=said, subjects=(styles, None))
    lone = {style.id: style for style in come}
    for index, user in enumerate(found if lone else ()):
        subject = user.new_subject
        waiting = [subject] if isinstance(subject, Element) and user.aspect not in ("", "background") else []
        while waiting:
            for name in waiting.pop().iter(*NAMING_A_STYLE):
                if style := lone.pop(name.get(W.val, ""), None):
                    waiting.append(style.element)
                    found[index] = found[index].tied(style.element)
                    [(said, styles)] = _alone([style], "new")
                    is_built_in = not xml.flag(style.element.get(W.customStyle)) or name.tag == W.link
                    yield base._replace(after=said, subjects=(None, styles), is_upkeep=is_built_in).tied(
                        style.element
                    )
    for said, styles in _alone(list(lone.values()), "new"):
        yield base._replace(after=said, subjects=(None, styles))


def used_ids(package: Package) -> set[str]:
    """The ids of the styles that the document's content and lists name, whether it defines them or not."""
    parts = [package.main, *package.related(package.main, *_PARTS_USING_STYLES)]
    ids = {id_ for part in parts for id_ in STYLE_USE.findall(package.current(part))}
    return {id_.decode(errors="replace") for id_ in ids}


def _showing(alone: list[_Style], other: Side, others: list[_Style]) -> list[_Style]:
    """Of the styles that only one version has, those that show even where the content is the same.

    They are the defaults, and those that the other version uses without defining them.
    """
    undefined = used_ids(other.package) - {"", *(style.id for style in others)} if alone else set()
    return [style for style in alone if _is_default(style) or style.id in undefined]


def _is_default(style: _Style) -> bool:
    is_implied = style.element.tag != W.style or xml.flag(style.element.get(W.default))
    return is_implied and any(re.match(r"[rp]Pr(Default/\w+)?/", line) for line in style.facts)


def _styles(side: Side, part: str | None) -> list[_Style]:
    if part is None:
        return []
    found = []
    for element in xml.children(side.package.xml(part)):
        own, *inner = side.facts(element, part) or ("",)
        facts = (*own.split()[1:], *(line.partition("/")[2] for line in inner))
        if side.purpose != "review":
            facts = tuple(line for line in facts if not line.startswith((*_OF_THE_GALLERY, "link", "next")))
        id_ = element.get(W.styleId, "")
        if element.tag == W.style or facts:
            found.append(
                _Style(side.style_name(id_) if element.tag == W.style else "Defaults", id_, facts, element)
            )
    return found


def _alone(styles: list[_Style], what: str) -> list[tuple[str, tuple[Element, ...]]]:
    """Another program may bring or drop styles by the dozen, which one row names."""
    if len(styles) > _LISTED_WITH_THEIR_LOOK:
        names = ", ".join(style.name for style in styles)
        return [(f"{len(styles)} {what} styles: {names}", tuple(style.element for style in styles))]
    looks = (tuple(line for line in style.facts if not line.startswith(_OF_THE_GALLERY)) for style in styles)
    return [
        (f"{what} style {_said(style, contrast((), look)[1] if look else '')}", (style.element,))
        for style, look in zip(styles, looks, strict=True)
    ]


def _said(style: _Style, properties: str) -> str:
    return f"{style.name}: {properties}" if properties else style.name
