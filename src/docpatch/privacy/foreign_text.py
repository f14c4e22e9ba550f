"""Text in formats other than Office's XML: imported HTML, web archives and plain text, and SVG pictures."""

import codecs
from collections.abc import Callable

from docpatch.package.vocabulary import Syntax

Change = Callable[[str, Syntax], str]

_TYPES = ("html", "xml", "vmldrawing", "text/plain", "rfc822", "multipart")


def is_text(data: bytes, content_type: str) -> bool:
    subtype = content_type.lower().replace("openxmlformats", "")
    return any(word in subtype for word in _TYPES) and not data.startswith((b"PK", b"\x1f\x8b"))


def changed(data: bytes, content_type: str, change: Change) -> bytes | None:
    """The bytes with each text passed through `change`. None if they are of no such format."""
    if not is_text(data, content_type):
        return None
    if "rfc822" in content_type or "multipart" in content_type:
        return _changed_archive(data, change)
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        old = data.decode(encoding)
    except UnicodeDecodeError:
        old = data.decode(encoding := "latin-1")
    new = change(old, "prose" if content_type == "text/plain" else "markup")
    return data if new == old else new.encode(encoding, "xmlcharrefreplace")


def texts(data: bytes, content_type: str) -> list[tuple[str, Syntax]]:
    found: list[tuple[str, Syntax]] = []

    def note(text: str, syntax: Syntax) -> str:
        found.append((text, syntax))
        return text

    changed(data, content_type, note)
    return found


def _changed_archive(data: bytes, change: Change) -> bytes:
    from email import encoders, message_from_bytes

    message, is_changed = message_from_bytes(data), False
    for piece in message.walk():
        for name in ("Subject", "From", "To", "Content-Location"):
            syntax: Syntax = "address" if name == "Content-Location" else "prose"
            if (value := piece.get(name)) and (new_value := change(str(value), syntax)) != value:
                piece.replace_header(name, new_value)
                is_changed = True
        old = piece.get_payload(decode=True)
        if isinstance(old, bytes) and (new := changed(old, piece.get_content_type(), change)) not in (
            None,
            old,
        ):
            del piece["Content-Transfer-Encoding"]
            piece.set_payload(new or b"")
            encoders.encode_base64(piece)
            is_changed = True
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n")) if is_changed else data
