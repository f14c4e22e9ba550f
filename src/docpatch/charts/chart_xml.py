"""Chart markup keeps nearly every setting in the `val` of a child."""

from docpatch.package import order, xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

Setting = str | float | bool


def get(parent: Element | None, name: str) -> str | None:
    return xml.attribute(parent, C(name), "val")


def parse_int(parent: Element | None, name: str) -> int:
    value = get(parent, name) or ""
    return int(value) if value.isdecimal() else 0


def is_on(parent: Element | None, name: str) -> bool:
    child = None if parent is None else parent.find(C(name))
    return child is not None and xml.flag(child.get("val"), True)


def make(name: str, **settings: Setting) -> Element:
    element = xml.make(C(name))
    for child in _children(settings):
        order.insert(element, child)
    return element


def put(edit: Edit, parent: Element, **settings: Setting) -> Element:
    for child in _children(settings):
        edit.steps.put(parent, child)
    return parent


def drop(edit: Edit, parent: Element | None, *names: str) -> None:
    if parent is not None and names:
        edit.steps.remove(*parent.iterchildren(*map(C, names)))


def move_last(edit: Edit, element: Element, parent: Element) -> None:
    """Move an element of the chart into `parent`, after the others of its kind."""
    previous = order.previous(parent, xml.tag_of(element))
    if previous is not element:
        first = next(xml.children(parent), None) if previous is None else None
        edit.steps.move(element, after=previous, before=first, into=parent)


def _children(settings: dict[str, Setting]) -> list[Element]:
    return [
        xml.make(C(name), {"val": value if isinstance(value, str) else number_text(value)})
        for name, value in settings.items()
    ]


def number_text(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def number_in(text: str | None) -> float | None:
    """An integer where it is whole, to print short; None for anything but a finite number."""
    try:
        number = float(text or "")
    except ValueError:
        return None
    if number - number != 0:
        return None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
