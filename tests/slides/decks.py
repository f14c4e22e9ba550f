"""Decks with the features that these tests need, and ways to read them back."""

import io

import pptx
from lxml import etree

from support import build

P = "http://schemas.openxmlformats.org/presentationml/2006/main"
PREFIXES = f'xmlns:p="{P}" {build.NAMESPACES.partition(" mc:Ignorable")[0]}'
PRESENTATION, FIRST = "ppt/presentation.xml", "ppt/slides/slide1.xml"


def numbered(count):
    return build.deck(*(build.ap(f"Body {number + 1}") for number in range(count)))


def opened(data):
    return pptx.Presentation(io.BytesIO(data))


def changed(data, change):
    """A deck after `change` has had it as a python-pptx presentation."""
    presentation = opened(data)
    change(presentation)
    return build.saved(presentation)


def markup(text):
    return etree.fromstring(f"<x {PREFIXES}>{text}</x>")[0]


def replaced(data, part, old, new):
    members = build.unzipped(data)
    assert old.encode() in members[part]
    return build.zipped({**members, part: members[part].replace(old.encode(), new.encode())})


def titles(driver):
    return [row["title"].removeprefix("Title ") for row in driver.rows("outline")]


def column(driver, field, *targets, view="outline"):
    return [row[field] for row in driver.rows(view, *targets, fields=[field])]


def parts(driver, folder):
    return [name for name in driver.members if name.startswith(f"ppt/{folder}/") and "_rels" not in name]


def beside(driver, name, data):
    """Puts a file where a patch can name it."""
    (driver.folder / name).write_bytes(data)
    return {"path": name}
