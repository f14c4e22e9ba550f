"""After `sanitize` took people's names from where they belong: the other places that give them."""

import re
from collections.abc import Collection

from docpatch.package import limits, xml
from docpatch.package.namespaces import W
from docpatch.privacy import passages, remains, unparsed
from docpatch.privacy.finder import Finder
from docpatch.privacy.metadata import ANONYMOUS
from docpatch.privacy.passages import Passage
from docpatch.privacy.redaction import Redaction
from docpatch.protocol.claims import NewPart
from docpatch.protocol.edit import Edit
from docpatch.text.needle import Needle
from docpatch.word.forms import bindings

_NOBODY = re.compile(
    r"(?i)(?:an? |unknown )?(?:author|user|admin\w*|owner|unknown|guest|test|office|microsoft|\[.*\]|.{0,2})"
)
_LOCAL = re.compile(r"(?i)file:|[a-z]:[\\/]|[\\/]")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def follow(edit: Edit, names: Collection[str]) -> None:
    """Take them out of custom XML, other properties and linked files' paths, and say where else they stand."""
    every = sorted({own.strip() for listed in names for own in listed.split(";")})
    limits.require("The number of people that the file names", len(every), limits.PEOPLE)
    finders = [
        Finder(Needle(name, whole_word=True), loose=False) for name in every if not _NOBODY.fullmatch(name)
    ]
    if not finders:
        return
    found = remains.anywhere(edit.package, finders)
    for number, finder in enumerate(finders):
        if stored := {
            id(own.passage): own.passage for own in found[finder] if _is_only_stored(edit, own.passage)
        }:
            Redaction(edit, finder, ANONYMOUS).change(edit.steps, list(stored.values()))
            found |= remains.anywhere(edit.package, finders[number:])  # Those passages read otherwise now.
        _blank_in_objects(edit, finder.literal)
    for finder, traces in unparsed.traces(edit.package, finders).items():
        if places := remains.listed(edit.model, found[finder], traces):
            edit.warn(
                f'"{finder.literal}" still stands in: {places}. redact removes words from the whole file.'
            )


def _is_only_stored(edit: Edit, passage: Passage) -> bool:
    """Whether the document shows nothing of it, and can do without."""
    package, element = edit.package, passage.slots[0].element
    if passage.place == "link address":
        return _LOCAL.match(passage.text) is not None
    # The custom properties that are left are labels, or are shown by fields.
    is_standard = passage.place == "property" and xml.ancestor(element, "{*}property") is None
    if not (is_standard or passage.place == "custom XML") or "bibliography" in str(element.tag):
        return False
    parts = (part for part in package.reachable() if "wordprocessingml" in (package.types.of(part) or ""))
    roots = (root for part in parts if (root := passages.tree(package, part)) is not None)
    stores = (bindings.store_of(package, control) for root in roots for control in root.iter(W.sdt))
    return not any(store and store.element is element for store in stores)


def _blank_in_objects(edit: Edit, name: str) -> None:
    """Overwrite the name where an object of Office 97's formats records its authors. Its content and size stay."""
    package, blank = edit.package, ANONYMOUS.ljust(len(name))[: len(name)]
    narrow, wide = name.encode("cp1252", "replace"), name.encode("utf-16-le")
    # A property's string, a workbook's last writer, and an entry of a document's tables of names.
    places = [
        (rb"\x1e\0\0\0.\0\0\0|\x5c\0\x70\0.\0\0", narrow, blank.encode()),
        (
            rb"[\x1e\x1f]\0\0\0.\0\0\0|\x5c\0\x70\0.\0\x01|" + re.escape(bytes([len(name) % 256, 0])),
            wide,
            blank.encode("utf-16-le").ljust(len(wide), b"\0"),
        ),
    ]
    for part in {part for source in package.reachable() for part in package.related(source, "oleObject")}:
        if (old := package.read(part)).startswith(_COMPOUND_FILE):
            new = old
            for start, stored, other in places:
                new = re.sub(rb"(?s)(%s)%s" % (start, re.escape(stored)), rb"\g<1>" + other, new)
            if new != old:
                edit.steps.write_part(NewPart(part, new))
