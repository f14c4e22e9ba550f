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
    return child is not None and child.get("val", "1") in ("1", "true")


def put(parent: Element, **settings: Setting) -> Element:
    for name, value in settings.items():
        text = value if isinstance(value, str) else number_text(value)
        order.put(parent, xml.make(C(name), {"val": text}))
    return parent


def make(name: str, **settings: Setting) -> Element:
    return put(xml.make(C(name)), **settings)


def drop(parent: Element | None, *names: str) -> None:
    order.drop(parent, *map(C, names))


def claim(edit: Edit, parent: Element, *names: str) -> None:
    edit.allow.properties(parent, *map(C, names))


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
