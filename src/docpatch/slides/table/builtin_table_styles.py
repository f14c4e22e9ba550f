"""Gives the id of a table style that a request names. A deck defines only those that it has used."""

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.protocol.edit import Edit
from docpatch.slides.pages import deck_parts
from docpatch.slides.table.style_definitions import definition
from docpatch.slides.table.style_ids import BUILTIN

_USUAL = "Medium Style 2 - Accent 1"


def ensure(edit: Edit, name: str | None) -> str:
    """Without a name, the deck's default. Other programs know a style only if the deck defines it."""
    package = edit.package
    styles = package.xml(
        deck_parts.ensure(edit, "tableStyles", xml.make(A.tblStyleLst, {"def": BUILTIN[_USUAL]}))
    )
    defined = {own.get("styleName", ""): own.get("styleId", "") for own in styles.iterchildren(A.tblStyle)}
    known = BUILTIN | defined
    wanted = (styles.get("def", "") if name is None else name).strip().casefold()
    id_ = next((id_ for own, id_ in known.items() if wanted in (own.casefold(), id_.casefold())), None)
    if id_ is None and name is not None:
        message = f'The deck has no table style "{name}".{nearest(name, known)}'
        message += ' Built-in ones also come in colours, as "Light Style 1 - Accent 2" does.'
        families = [own for own in BUILTIN if not own.endswith(tuple(f"Accent {n}" for n in range(2, 7)))]
        raise DocpatchError("INVALID_REQUEST", message, valid=list(dict.fromkeys([*defined, *families])))
    id_ = id_ or BUILTIN[_USUAL]
    if all(own.get("styleId") != id_ for own in styles):
        with edit.steps.supporting():
            edit.steps.add(styles, definition(package, next(own for own in BUILTIN if BUILTIN[own] == id_)))
    return id_
