"""Names what a shape holds that is kept, not edited."""

from docpatch.package.namespaces import M
from docpatch.package.xml import Element
from docpatch.slides.objects import shapes

_KINDS = ("smartart", "ole", "ink", "model3d", "chartex", "slidezoom", "sectionzoom", "summaryzoom")


def name_of(shape: Element) -> str | None:
    kind = shapes.kind(shape)
    return kind if kind in _KINDS else "equation" if kind != "group" and equations(shape) else None


def equations(holder: Element) -> list[str]:
    """Each as LaTeX."""
    if not (found := list(holder.iter(M.oMath))):
        return []
    from docpatch.equations.latex import latex_of

    return [latex_of(equation) for equation in found]
