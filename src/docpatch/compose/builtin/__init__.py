"""The templates that come with docpatch. They are built from the source in this package when asked for."""

_DESCRIPTIONS = {
    "light": "16:9 deck, dark text on white",
    "dark": "16:9 deck, light text on midnight blue",
    "document": "Word document with headings, lists, tables and page numbers",
}


def names() -> dict[str, str]:
    """Each template's name and description."""
    return dict(_DESCRIPTIONS)


def load(name: str) -> bytes | None:
    """The template as a .pptx without slides or an empty .docx; None if there is none of that name."""
    if name not in _DESCRIPTIONS:
        return None
    from docpatch.compose.builtin import deck, document

    return document.build() if name == "document" else deck.build(name)
