"""What the comment operations of both formats have in common."""

from typing import Annotated

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import DEFAULT_AUTHOR, Name
from docpatch.text import content
from docpatch.text.content import Content, WithText
from docpatch.text.text_matches import Range


class CommentText(WithText, kw_only=True):
    def contents(self) -> list[Content]:
        found = content.paragraphs(self.given)
        if not any(item.plain.strip() for item in found):
            raise DocpatchError(
                "INVALID_REQUEST", 'A comment needs some "text". To remove one, use delete_comment.'
            )
        return found

    def plain(self) -> str:
        return "\n".join(item.plain for item in self.contents())


class Signed(CommentText, kw_only=True):
    risk = "medium_high"

    author: Annotated[Name, Meta(description="Default: the author of tracked changes.")] | None = None

    def signature(self, edit: Edit) -> str:
        return self.author or edit.author or DEFAULT_AUTHOR


class Adding(Signed, kw_only=True):
    needs_target = False

    find: str | None = None
    range: Range | None = None

    def require_place(self) -> None:
        if self.target is None and self.find is None:
            raise DocpatchError(
                "INVALID_REQUEST", 'Say where the comment goes: give "target", "find" or both.'
            )


class Editing(CommentText, kw_only=True):
    risk = "medium"
    overwrites = True


class Resolving(Operation, kw_only=True):
    risk = "medium"

    resolved: bool = True


class Deleting(Operation, kw_only=True):
    risk = "high"
    overwrites = True


def initials(author: str) -> str:
    return "".join(word[0] for word in author.split() if word[0].isalnum()).upper()[:9]
