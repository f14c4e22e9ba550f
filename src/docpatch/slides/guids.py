"""The GUIDs of comments, sections and fields. The same patch on the same file gives the same ones."""

import uuid

from docpatch.protocol.digests import digest
from docpatch.protocol.edit import Edit


def guid(edit: Edit, *telling_apart: object) -> str:
    return f"{{{uuid.UUID(digest(edit.package.revision, *telling_apart)[:32], version=4)}}}".upper()
