"""Says what a content control is and holds."""

from docpatch.package import xml
from docpatch.package.namespaces import W14, W15, W
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader

_TYPES = {
    W.text: "text", W.date: "date", W.dropDownList: "dropdown", W.comboBox: "combo", W14.checkbox: "checkbox",
    W.picture: "picture", W.group: "group", W.docPartObj: "building_block", W.docPartList: "building_block",
    W15.repeatingSection: "repeating_section", W15.repeatingSectionItem: "repeating_item",
}  # fmt: skip


def settings(control: Element) -> Element | None:
    """The child of `w:sdtPr` that gives the control its type."""
    properties = control.find(W.sdtPr)
    return None if properties is None else next(properties.iterchildren(*_TYPES), None)


def type_of(control: Element) -> str:
    own = settings(control)
    return "rich_text" if own is None else _TYPES[xml.tag_of(own)]


def shows_placeholder(control: Element) -> bool:
    return reader.is_on(control.find(f"{W.sdtPr}/{W.showingPlcHdr}"))


def choices(control: Element) -> dict[str, str]:
    """A list's stored value for each text that it shows."""
    items = control.iterfind(f"{W.sdtPr}/*/{W.listItem}")
    return {item.get(W.displayText, item.get(W.value, "")): item.get(W.value, "") for item in items}


def is_checked(control: Element) -> bool:
    return xml.flag(xml.attribute(settings(control), W14.checked, W14.val))


def items(section: Element) -> list[Element]:
    inner = section.iterfind(f"{W.sdtContent}/{W.sdt}")
    return [control for control in inner if type_of(control) == "repeating_item"]
