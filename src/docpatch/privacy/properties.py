"""Reads a file's properties: the standard ones, custom ones and sensitivity labels."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docpatch.package import xml
from docpatch.package.fields import arguments, read_fields
from docpatch.package.namespaces import W, local_name
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element

# As `set_properties` names them. Others are their element's name in lower case, with underscores.
_NAMES = {"creator": "author", "contentStatus": "status", "TitlesOfParts": "titles", "HLinks": "links"}
# Microsoft Purview with its markings, Boldon James and Titus.
_LABEL = re.compile(r"(?i)MSIP_Label_|Sensitivity$|Classification|bj[A-Z]|docIndexRef$|Titus")
_LABEL_NAMESPACE = re.compile(r"(?i)boldonjames|titus|mipLabelMetadata")


class Property(NamedTuple):
    name: str
    value: str
    kind: Literal["standard", "custom", "label"]
    part: str
    element: Element


def of(package: Package) -> Iterator[Property]:
    for kind in ("core-properties", "extended-properties"):
        for part in package.related(ROOT, kind):
            for element in xml.children(package.xml(part)):
                name = local_name(xml.tag_of(element))
                name = _NAMES.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()
                yield Property(name, _value(element), "standard", part, element)
    for part in package.related(ROOT, "custom-properties"):
        for element in xml.children(package.xml(part)):
            name = element.get("name", "")
            yield Property(name, _value(element), "label" if _LABEL.match(name) else "custom", part, element)
    for part in package.related(ROOT, "classificationlabels"):
        for label in package.xml(part).iter("{*}label"):
            value = " ".join(f"{name}={value}" for name, value in label.items() if name != "id")
            yield Property(label.get("id", ""), value, "label", part, label)


def is_label(root: Element) -> bool:
    """Whether a part of custom XML is a sensitivity label."""
    return _LABEL_NAMESPACE.search(xml.tag_of(root)) is not None


def shown(package: Package, field_name: str) -> set[str]:
    """The names, case-folded, in DOCPROPERTY or DOCVARIABLE fields, which turn into errors without their values."""
    kinds = ("header", "footer", "footnotes", "endnotes")
    parts = [package.main, *package.related(package.main, *kinds)]
    return {
        arguments(field.instruction).get("", "").casefold()
        for part in (parts if package.is_body(package.main) else ())
        for field in read_fields(package.xml(part).iter(W.fldChar, W.instrText, W.fldSimple))
        if field.name == field_name
    }


def unshown(package: Package) -> list[Property]:
    """The custom properties that a file can do without: no labels, and none that a field shows."""
    own = [found for found in of(package) if found.kind == "custom"]
    names = shown(package, "DOCPROPERTY") if own else set()
    return [found for found in own if found.name.casefold() not in names]


def _value(element: Element) -> str:
    is_list = element.find("{*}vector") is not None
    texts = (
        (leaf.text or "" for leaf in element.iter("{*}lpstr", "{*}lpwstr")) if is_list else element.itertext()
    )
    return "; ".join(filter(None, (str(text).strip() for text in texts)))
