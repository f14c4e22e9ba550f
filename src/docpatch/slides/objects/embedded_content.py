"""Names what a shape holds that is kept, not edited."""

from docpatch.package.namespaces import M
from docpatch.package.xml import Element
from docpatch.slides.objects import shapes

_KINDS = ("smartart", "ole", "ink", "model3d", "chartex", "slidezoom", "sectionzoom", "summaryzoom")


def name_of(shape: Element) -> str | None:
    kind = shapes.kind(shape)
    return kind if kind in _KINDS else "equation" if kind != "group" and equations(shape) else None


def equations(holder: Element) -> list[str]:
    """The symbols of each equation in reading order, without their layout."""
    return ["".join(leaf.text or "" for leaf in equation.iter(M.t)) for equation in holder.iter(M.oMath)]
