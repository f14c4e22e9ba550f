"""Text outside placeholders takes its formatting from the presentation, which an imported page leaves behind."""

from docpatch.drawing.paragraph import level_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.slides.objects import shapes
from docpatch.slides.pages import design_digests

# What holds where a presentation says nothing.
_UNSTATED = """
<a:lvl1pPr marL="0" indent="0" algn="l" rtl="0">
<a:lnSpc><a:spcPct val="100000"/></a:lnSpc><a:spcBef><a:spcPts val="0"/></a:spcBef>
<a:spcAft><a:spcPts val="0"/></a:spcAft>
<a:defRPr sz="1800" b="0" i="0"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill>
<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/><a:cs typeface="+mn-cs"/></a:defRPr></a:lvl1pPr>"""


def of(presentation: Element) -> Element:
    """A detached list of all nine levels, with every property that matters stated."""
    levels = xml.make(A.lstStyle)
    for number in range(1, 10):
        level = xml.fragment(_UNSTATED)
        level.tag = A(f"lvl{number}pPr")
        if (stated := presentation.find(f"{P.defaultTextStyle}/{level.tag}")) is not None:
            _overlay(level, stated)
        levels.append(level)
    return levels


def pin(root: Element, theirs: Element, ours: Element) -> None:
    """State in each shape whatever it took from `theirs` that `ours` would give otherwise."""
    differences = [_difference(one, other) for one, other in zip(theirs, ours, strict=True)]
    for body in root.iter(P.txBody):
        shape = xml.parent_of(body)
        if shapes.placeholder(shape) is not None:
            continue
        for level in sorted({level_of(p) for p in body.iterfind(A.p)}):
            if (different := differences[level]) is not None:
                pinned = xml.clone(different)
                # The shape's style ranks above the presentation's, but would rank below what is stated here.
                if (style := shape.find(f"{P.style}/{A.fontRef}")) is not None:
                    order.drop(
                        pinned.find(A.defRPr), A.latin, A.ea, A.cs, *([A.solidFill] if len(style) else [])
                    )
                _underlay(order.ensure(body, A.lstStyle), pinned)


def _overlay(known: Element, stated: Element) -> None:
    known.attrib.update({name: stated.get(name, value) for name, value in known.items()})
    for child in list(known):
        if (other := stated.find(xml.tag_of(child))) is None:
            continue
        if child.tag == A.defRPr:
            _overlay(child, other)
        else:
            known.replace(child, xml.clone(other))


def _difference(theirs: Element, ours: Element) -> Element | None:
    found = xml.make(xml.tag_of(theirs), {name: v for name, v in theirs.items() if v != ours.get(name)})
    for child, other in zip(theirs, ours, strict=True):
        if child.tag == A.defRPr:
            found.extend(inner for inner in [_difference(child, other)] if inner is not None)
        elif design_digests.of_markup(child) != design_digests.of_markup(other):
            found.append(xml.clone(child))
    return found if len(found) or found.attrib else None


def _underlay(holder: Element, pinned: Element) -> None:
    own = next(holder.iterchildren(*order.rivals(xml.tag_of(holder), xml.tag_of(pinned))), None)
    if own is None:
        order.insert(holder, pinned)
    elif own.tag == A.defRPr or holder.tag == A.lstStyle:
        own.attrib.update({name: own.get(name, value) for name, value in pinned.items()})
        for child in list(pinned):
            _underlay(own, child)
